// The audit of one folder. It reads files, and runs nothing.
import { statSync } from 'node:fs'
import { posix } from 'node:path'
import type { ProjectFiles } from '../../adapters/adapter.ts'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import { adapters, alwaysServed, type Target, targetIds, targetsOf } from '../../adapters/index.ts'
import { type Problem, Refusal } from '../../kit/errors.ts'
import { modeFor, reaches } from '../../kit/model.ts'
import { PARTS } from '../../kit/parts.ts'
import { handlersOf, itemOf } from '../../kit/permission.ts'
import { redactSecrets } from '../../kit/secrets.ts'
import { groupsOf, unique } from '../../system/grouped.ts'
import { itemsOf, recordOf } from '../../system/values.ts'
import { describeDifferences, type FileProblem } from '../check/changes.ts'
import { withOriginals } from '../import/read-originals.ts'
import { type Breach, breaches } from '../policy/breaches.ts'
import { blanked, serversInUse } from '../policy/servers.ts'
import { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'
import { type Lockfile, type Resolved, readLockfile } from '../project/lockfile.ts'
import { ownSkills } from '../project/own-skills.ts'
import { remains } from '../project/remains.ts'
import { LOCKFILE, MANIFEST } from '../project/root.ts'
import { describeTotals } from '../report/summary.ts'
import { type Budgets, budgets } from './budgets.ts'
import { type Cell, coverage } from './coverage.ts'
import { findEntryProblems } from './entry-problems.ts'
import { ignoredFiles } from './ignored.ts'
import { inputProblems } from './inputs.ts'
import { type OtherHook, otherHooks } from './other-hooks.ts'
import type { Standing } from './required-kit.ts'

export interface AuditedAgent {
  id: string
  name: string
  /** The oldest version to serve. */
  version?: string
  /** Whether kit's tests have run the real agent. */
  verified: boolean
  notes: string[]
  /** What keeps its hooks from running there. */
  onWindows?: string
}

export interface OptOut {
  kind: 'disable' | 'warn' | 'agents' | 'accept'
  item: string
  /** The agents that it concerns. Undefined for all. */
  agents?: string[]
}

export interface Audit {
  dir: string
  state: 'installed' | 'no-kit' | 'lock-conflict' | 'lock-lost' | 'broken'
  /** The version of kit that made the install. */
  version?: string
  /** The kits that it is made of, each with its pin if it has one. `inPart` marks one that the project takes only in part. */
  sources: { source: string; pin?: string; inPart?: true }[]
  totals?: string
  agents: AuditedAgent[]
  cells: Cell[]
  budgets?: Budgets
  optOuts: OptOut[]
  drift: FileProblem[]
  otherHooks: OtherHook[]
  /** Every MCP server, with secrets blanked. `kit` is undefined for a hand-written one. */
  servers: { names: string[]; address: string; kit?: string; files: string[] }[]
  breaches: Breach[]
  /** For each kit that `--require` names. */
  requiredKits?: Standing[]
  /** What is wrong and belongs to no item. */
  problems: Problem[]
  /** The run time holds a `required` handler that this audit can say nothing of. */
  unvouched?: boolean
}

const blank = (dir: string, state: Audit['state'], problems: Problem[] = []): Audit => ({
  dir,
  state,
  sources: [],
  agents: [],
  cells: [],
  optOuts: [],
  drift: [],
  otherHooks: [],
  servers: [],
  breaches: [],
  problems,
})

function problemsOf(error: unknown): Problem[] {
  const all =
    error instanceof Refusal ? error.problems : [{ message: `this cannot be read: ${(error as Error).message}` }]
  return all.map((problem) => ({ ...problem, message: redactSecrets(problem.message) }))
}

function describeAgents(targets: Target[], project: ProjectFiles, withNotes: boolean): AuditedAgent[] {
  const served = targetIds(targets)
  return targets.map(({ adapter: { id, name, tested, notes, onWindows }, version }) => ({
    id,
    name,
    version,
    verified: tested !== undefined,
    notes: withNotes ? notes({ project, version, served }) : [],
    onWindows: withNotes ? onWindows : undefined,
  }))
}

function optOuts(resolved: Resolved, served: string[]): OptOut[] {
  const some = (kind: OptOut['kind'], item: string, test: (agent: string) => boolean): OptOut[] => {
    const agents = served.filter(test)
    return agents.length > 0 ? [{ kind, item, agents: agents.length < served.length ? agents : undefined }] : []
  }
  const accepted = groupsOf(
    resolved.accept.map((key) => key.split('@') as [string, string?]),
    ([item]) => item,
  )
  return [
    ...resolved.disabled.map((item): OptOut => ({ kind: 'disable', item })),
    ...handlersOf(resolved).flatMap((hook) => some('warn', itemOf(hook), (id) => modeFor(hook, id) === 'warn')),
    ...PARTS.flatMap((part) =>
      resolved[part].flatMap((item) =>
        item.agents && part !== 'settings' ? some('agents', `${part}/${item.name}`, (id) => !reaches(item, id)) : [],
      ),
    ),
    ...accepted.flatMap((keys) => some('accept', keys[0][0], (id) => keys.some(([, agent = id]) => agent === id))),
  ]
}

/** The lockfile's reader checks what an install relies on. A report also prints these. */
function checkTexts({ kit, resolved }: Lockfile): void {
  const { agents, accept, disabled, layers, gaps, skills, skillBudget } = resolved
  const texts = [
    kit.version,
    ...[agents, accept, disabled, layers].flat(),
    ...PARTS.flatMap((part) => resolved[part].map(({ from }) => from)),
    ...skills.map(({ description }) => description),
    ...gaps.flatMap(({ reason, remedy }) => [reason, remedy]),
  ]
  const hasStatuses = gaps.every(({ status }) => status === 'missing' || status === 'degraded')
  if (hasStatuses && typeof skillBudget === 'number' && texts.every((text) => typeof text === 'string')) return
  throw new Refusal({
    file: LOCKFILE,
    message: 'this is not a lockfile as kit writes it.',
    next: 'Restore it from git.',
  })
}

function listServers(project: ProjectFiles, ours: Resolved['mcp']): Audit['servers'] {
  return serversInUse(project, ours).map(({ address, from, copies }) => ({
    names: unique(copies.map(({ name }) => redactSecrets(name))),
    address: blanked(address),
    kit: from,
    files: unique(copies.map(({ file }) => file)),
  }))
}

/** The entries of the project's `extends` that have `skills` or `paths`, by the labels that the lockfile gives them. */
function takenInPart(project: ProjectFiles): string[] {
  if (!project.text(MANIFEST)?.includes('source')) return []
  return itemsOf(project.data(MANIFEST)?.extends).flatMap((entry) => {
    const { source, skills, paths } = recordOf(entry)
    return (skills ?? paths) ? [`${source}`, posix.join('.kit', `${source}`)] : []
  })
}

function auditInstall(disk: Disk, project: ProjectFiles, lockfile: Lockfile): Audit {
  checkTexts(lockfile)
  const { resolved, entries } = lockfile
  const targets = targetsOf(resolved.agents)
  const served = targetIds(targets)
  const { entryProblems, differences, unreadable } = findEntryProblems(disk, lockfile)
  const ignored = ignoredFiles(disk, project, lockfile)
  const { cells: covered, configGaps } = coverage(lockfile, project, [...entryProblems, ...ignored])
  const cells = withOriginals(covered, disk, project, lockfile)
  const reasons = unique(cells.map(({ reason }) => reason)).join('\n')
  const unshown = [
    ...configGaps,
    ...ignored.filter(({ accepted }) => !accepted).map(({ place, ...problem }) => ({ ...problem, ...place })),
  ].filter(({ reason }) => !reasons.includes(reason))
  const conflict = { file: LOCKFILE, message: 'this file has a merge conflict.', next: 'Run `kit install`.' }
  const inPart = takenInPart(project)
  return {
    ...blank(disk.root, lockfile.conflicted ? 'lock-conflict' : 'installed'),
    version: lockfile.kit.version,
    sources: resolved.layers.map((source) => {
      const { version, commit } = recordOf(lockfile.sources[source])
      return {
        source,
        pin: [version, commit].find((pin) => typeof pin === 'string'),
        inPart: inPart.includes(source) || undefined,
      }
    }),
    totals: describeTotals(resolved.hooks),
    agents: describeAgents(targets, project, true),
    cells,
    budgets: budgets(resolved, ownSkills(disk, project, targets, entries), project),
    optOuts: optOuts(resolved, served),
    drift: [
      ...unreadable.map(({ file = '', line, message }) => ({ file, line, items: [], message })),
      ...describeDifferences(disk, differences),
      ...inputProblems(disk, lockfile),
    ].map((change) => ({ ...change, message: redactSecrets(change.message) })),
    otherHooks: otherHooks(project, served, entries),
    servers: listServers(project, resolved.mcp),
    breaches: breaches({ root: disk.root, project, lockfile }),
    problems: [...(lockfile.conflicted ? [conflict] : []), ...asProblems(unshown)],
  }
}

function asProblems(causes: { file?: string; line?: number; reason: string; remedy: string }[]): Problem[] {
  return groupsOf(causes, ({ reason }) => reason).map(([{ file, line, reason, remedy }]) => ({
    file,
    line,
    message: reason,
    next: remedy,
  }))
}

/** All that can be told without a lockfile: the hooks that are not ours, and what keeps them from running. */
function auditBare(disk: Disk, project: ProjectFiles, state: Audit['state'], problems: Problem[]): Audit {
  const found = adapters
    .filter((one) => alwaysServed.includes(one) || one.signs.some(project.exists))
    .map(({ id }) => id)
  const hooks = otherHooks(project, found, [])
  const served = unique([...found, ...hooks.flatMap(({ agents, lacking }) => [...agents, ...lacking])])
  const targets = targetsOf(served)
  const configGaps = targets.flatMap(({ adapter }) => adapter.configGaps({ project, served }))
  return {
    ...blank(disk.root, state, [...problems, ...asProblems(configGaps.filter(({ part }) => part === 'hooks'))]),
    agents: describeAgents(targets, project, false),
    otherHooks: hooks,
    servers: listServers(project, []),
  }
}

function auditFiles(disk: Disk, project: ProjectFiles): Audit {
  try {
    const lockfile = readLockfile(disk)
    if (lockfile) return auditInstall(disk, project, lockfile)
    if (!project.exists(MANIFEST) && !remains(disk)) return auditBare(disk, project, 'no-kit', [])
  } catch (error) {
    return auditBare(disk, project, 'broken', problemsOf(error))
  }
  const message = 'this file is missing, so what each agent gets cannot be told.'
  return auditBare(disk, project, 'lock-lost', [
    { file: LOCKFILE, message, next: 'Restore it from git, or run `kit install`.' },
  ])
}

/** Never throws: whatever is wrong with the folder is in the result. */
export function auditProject(dir: string): Audit {
  let unvouched = false
  try {
    const stats = statSync(dir, { throwIfNoEntry: false })
    if (!stats?.isDirectory())
      return blank(dir, 'broken', [{ message: stats ? 'this is not a folder.' : 'there is no such folder.' }])
    const disk = new Disk(dir)
    const project = projectFiles(disk)
    const handlers = project.data(`${RUNTIME}/manifest.json`)?.handlers
    unvouched = Array.isArray(handlers) && handlers.some((handler) => recordOf(handler).required)
    const audit = auditFiles(disk, project)
    return audit.version === undefined ? { ...audit, unvouched } : audit
  } catch (error) {
    return { ...blank(dir, 'broken', problemsOf(error)), unvouched }
  }
}
