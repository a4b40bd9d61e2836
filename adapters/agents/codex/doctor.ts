import { join, relative } from 'node:path'
import { type Payload, recordOf } from '../../../system/values.ts'
import {
  type Check,
  type Doctor,
  folderTrust,
  type Machine,
  ok,
  outsideGit,
  problem,
  recordedFor,
} from '../../doctor.ts'
import { layersOf } from '../../formats/settings.ts'
import { userPath } from '../../places.ts'
import type { Self } from '../../self.ts'
import { isOlder } from '../../support.ts'
import { HOOK_TRUST_MINOR } from './list-hooks.ts'
import { CONFIG, config, HOOKS } from './settings.ts'
import { hookTrust } from './trust.ts'

const userConfig = (machine: Machine, { folders }: Self): Payload => machine.data(userPath(folders, CONFIG, machine))

const UNAPPROVED = {
  untrusted: ['are untrusted, and it skips them', 'approve them'],
  modified: ['are untrusted since they changed or moved', 'approve them again'],
  disabled: ['are switched off', 'switch them on'],
} as const

function trust(machine: Machine, self: Self): Check {
  const { project, gitRoot, mainCheckout } = machine
  const level = [project, gitRoot, mainCheckout]
    .flatMap((folder) => (folder ? recordedFor(machine, recordOf(userConfig(machine, self).projects), folder) : []))
    .map((entry) => recordOf(entry).trust_level)
    .find(Boolean)
  const loss = `it ignores the hooks and settings in ${self.folders.project}/${level === 'untrusted' ? ', and AGENTS.md too' : ''}`
  return folderTrust(self, level === 'trusted', loss)
}

/** In a linked worktree Codex reads the main checkout's file, and keeps its trust under that name. */
function hooksFile({ project, gitRoot = project, mainCheckout }: Machine, { path }: Self): string {
  return join(mainCheckout ?? gitRoot, relative(gitRoot, project), path(HOOKS))
}

function worktree(machine: Machine, self: Self): Check[] {
  if (!machine.mainCheckout) return []
  const file = hooksFile(machine, self)
  const eventsIn = (one: string): string[] => hookTrust(one, machine.data(one), {}).map(({ event }) => event)
  const inForce = eventsIn(file)
  const absent = eventsIn(join(machine.project, self.path(HOOKS))).filter((event) => !inForce.includes(event))
  if (inForce.length > 0 && absent.length === 0) return []
  const which = inForce.length > 0 ? ` for ${absent.join(', ')}` : ''
  const message = `${self.name} runs unguarded in this linked worktree: it reads ${file}, which lacks the kit's hooks${which}.`
  return [problem('worktree', message, 'Bring the same install into the main checkout.')]
}

/** Of our hooks in `file`. `whose` is the kit that they belong to, and `name` that of the checks. */
function approvalsIn(file: string, whose: string, name: string, machine: Machine, self: Self): Check[] {
  const { version, data } = machine
  const hooks = hookTrust(file, data(file), userConfig(machine, self)).filter(({ event }) =>
    Object.values(self.events).some(({ native, since }) => native === event && !isOlder(version, since)),
  )
  if (hooks.length === 0 || isOlder(version, `0.${HOOK_TRUST_MINOR}.0`)) return []
  if (hooks.every(({ status }) => status === 'trusted'))
    return [ok(name, `Each hook of ${whose.toLowerCase()} is trusted.`)]
  return Object.entries(UNAPPROVED).flatMap(([status, [what, step]]) => {
    const fix = `Start \`${self.program}\` here, and ${step} in /hooks.`
    const events = hooks.flatMap((hook) => (hook.status === status ? hook.event : []))
    return events.length > 0 ? problem(name, `${whose}'s hooks for ${events.join(', ')} ${what}.`, fix) : []
  })
}

const approvals = (machine: Machine, self: Self): Check[] => [
  ...worktree(machine, self),
  ...approvalsIn(hooksFile(machine, self), 'The kit', 'hook trust', machine, self),
]

/** It merges two servers of one name key by key, and refuses one that then has both a command and a URL. */
function mergedServers(machine: Machine, self: Self): Check[] {
  const ours = join(machine.project, self.path(CONFIG))
  const users = userPath(self.folders, CONFIG, machine)
  const keyOf = (file: string, name: string): string | undefined =>
    ['command', 'url'].find((key) => key in recordOf(recordOf(machine.data(file).mcp_servers)[name]))
  const lead =
    trust(machine, self).level === 'ok' ? 'It cannot start here' : 'Once it trusts this folder, it cannot start here'
  return Object.keys(recordOf(machine.data(ours).mcp_servers)).flatMap((name) => {
    const here = keyOf(ours, name)
    const there = keyOf(users, name)
    if (!here || !there || here === there) return []
    const message = `${lead}: the server ${name} has a ${here} in ${self.path(CONFIG)} and a ${there} in ${users}, and it merges the two.`
    return problem('servers', message, 'Rename or remove yours.')
  })
}

function offByDefault(machine: Machine, self: Self): Check[] {
  const { version } = machine
  const isSet = layersOf(config, machine, self).some(({ values }) =>
    ['hooks', 'codex_hooks'].some((key) => key in recordOf(values.features)),
  )
  if (isSet || !isOlder(version, '0.124.0')) return []
  const fix = `Upgrade ${self.name}, or serve ${self.id}@${version} in \`agents\` and run \`kit install\`.`
  return [problem('settings', `Hooks are off by default in ${version}.`, fix)]
}

export const doctor: Doctor = {
  trust,
  examine: (machine, self) => (machine.hasHooks ? [...approvals(machine, self), ...offByDefault(machine, self)] : []),
  userApprovals: (machine, self) =>
    approvalsIn(userPath(self.folders, HOOKS, machine), 'Your personal kit', 'personal', machine, self),
  bothLevels: mergedServers,
  worktree,
  subfolder: outsideGit,
}
