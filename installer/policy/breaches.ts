// Where a project goes against the policy of a kit that it extends.
import type { ProjectFiles } from '../../adapters/adapter.ts'
import { adapters, targetIds, targetsOf } from '../../adapters/index.ts'
import { isOlder } from '../../adapters/support.ts'
import type { Problem } from '../../kit/errors.ts'
import { allowsServer, listInWords, type Policy } from '../../kit/policy.ts'
import { tracked } from '../../system/git.ts'
import { groupsOf } from '../../system/grouped.ts'
import type { Lockfile } from '../project/lockfile.ts'
import { MANIFEST } from '../project/root.ts'
import { offList, remoteNamed } from '../sources/allowed.ts'
import { blanked, serversInUse } from './servers.ts'

export interface Breach extends Problem {
  /** The key of `policy` that it goes against, or the flag. */
  rule: 'agents' | 'sources' | 'servers' | 'bypass' | 'require' | 'min'
  file: string
}

export interface Inspected {
  root: string
  project: ProjectFiles
  lockfile: Pick<Lockfile, 'resolved' | 'sources'>
}

function manifestLine(project: ProjectFiles, test: (line: string) => boolean): Pick<Breach, 'file' | 'line'> {
  const index = (project.text(MANIFEST) ?? '').split('\n').findIndex(test)
  return { file: MANIFEST, line: index + 1 || undefined }
}

function unserved({ kit, agents = [] }: Policy, { project, lockfile }: Inspected): Breach[] {
  const served = targetsOf(lockfile.resolved.agents)
  return agents.flatMap((target): Breach[] => {
    const [id, oldest] = target.split('@')
    const found = served.find(({ adapter }) => adapter.id === id)
    if (found && (!oldest || (found.version && !isOlder(oldest, found.version)))) return []
    const place = manifestLine(project, (line) => line.startsWith('agents:'))
    const message = `the kit "${kit}" requires that ${target} is served.`
    return [{ rule: 'agents', ...place, message, next: `Add ${target} to \`agents\`, and run \`kit install\`.` }]
  })
}

function otherSources(policy: Policy, { project, lockfile }: Inspected): Breach[] {
  return Object.keys(policy.sources ? lockfile.sources : {}).flatMap((label): Breach[] => {
    const remote = remoteNamed(label)
    const problem = remote && offList([policy], remote)
    return problem ? [{ rule: 'sources', ...problem, ...manifestLine(project, (line) => line.includes(label)) }] : []
  })
}

function otherServers(policy: Policy, { project, lockfile }: Inspected): Breach[] {
  const { kit, servers } = policy
  if (!servers) return []
  return serversInUse(project, lockfile.resolved.mcp).flatMap(({ address, from, copies }) => {
    if (allowsServer(policy, address)) return []
    // A kit's server is one breach, however many agents get it.
    return (from ? [copies[0]] : copies).map(
      ({ name, file, at }): Breach => ({
        rule: 'servers',
        file,
        line: at ? project.lineOf(file, at) : undefined,
        message: `the server "${name}" (${blanked(address)}) is not among those that the kit "${kit}" allows: ${listInWords(servers)}.`,
        next: `${from ? `Remove or \`disable\` mcp/${name}` : 'Remove it'}, or ask that kit's owners.`,
      }),
    )
  })
}

/** A person's own file is their own business, until it is committed. */
function committedOnly(root: string, breaches: Breach[]): Breach[] {
  const isPersonal = (file: string): boolean => /\.local\.\w+$/.test(file)
  const committed = tracked(root, breaches.map(({ file }) => file).filter(isPersonal))
  return breaches.filter(({ file }) => !isPersonal(file) || committed.has(file))
}

/** The settings that turn hooks off and that `configGaps` does not report, as they lie outside what audit reads. */
export function hiddenHookSwitches({ root, project, lockfile }: Inspected): Breach[] {
  const targets = targetsOf(lockfile.resolved.agents)
  const served = targetIds(targets)
  const found = targets.flatMap(({ adapter: { name, inspector }, version }) =>
    [
      ...inspector.personalGaps({ project, version, served }).filter(({ part }) => part === 'hooks'),
      ...inspector
        .bypasses(project)
        .flatMap((one) => (one.safeguard === 'hooks' ? { ...one, reason: `It has ${one.setting}.` } : [])),
    ].map(({ file, line, reason }) => hooksAreOff(name, { file, line, reason, remedy: 'Remove that key.' })),
  )
  return committedOnly(root, found)
}

function hooksAreOff(agent: string, cause: { file: string; line?: number; reason: string; remedy: string }): Breach {
  const { file, line, reason, remedy } = cause
  return { rule: 'bypass', file, line, message: `hooks are off in ${agent}. ${reason}`, next: remedy }
}

/** All that keeps a served agent from running hooks. */
export function hooksOff(inspected: Inspected): Breach[] {
  const { project, lockfile } = inspected
  const targets = targetsOf(lockfile.resolved.agents)
  const served = targetIds(targets)
  const gaps = targets.flatMap(({ adapter, version }) =>
    adapter
      .configGaps({ project, version, served })
      .flatMap((gap) => (gap.part === 'hooks' && gap.status === 'missing' ? hooksAreOff(adapter.name, gap) : [])),
  )
  return [...gaps, ...hiddenHookSwitches(inspected)]
}

function bypasses({ kit, bypass }: Policy, inspected: Inspected): Breach[] {
  if (bypass !== false) return []
  const found = adapters.flatMap(({ name, inspector }) =>
    inspector.bypasses(inspected.project).flatMap(({ file, line, setting, safeguard }): Breach[] => {
      const message = `${setting} turns ${safeguard} off in ${name}, which the kit "${kit}" forbids.`
      return safeguard === 'hooks'
        ? []
        : [{ rule: 'bypass', file, line, message, next: 'Remove it, or keep it in your own user settings.' }]
    }),
  )
  return [...committedOnly(inspected.root, found), ...hooksOff(inspected)]
}

export const keyOf = ({ file, message }: Problem): string => `${file}\0${message}`
export const distinct = <T extends Problem>(problems: T[]): T[] => groupsOf(problems, keyOf).map(([first]) => first)

export function breaches(inspected: Inspected): Breach[] {
  const policies = inspected.lockfile.resolved.policy ?? []
  return distinct(
    policies.flatMap((policy) =>
      [unserved, otherSources, otherServers, bypasses].flatMap((find) => find(policy, inspected)),
    ),
  )
}
