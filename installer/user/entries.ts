// What a user-level install wants beyond the entries that any kit compiles to.

import type { ProjectFiles } from '../../adapters/adapter.ts'
import type { Agent } from '../../adapters/define.ts'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import { LAUNCHER, USER_ENTRY } from '../../adapters/families/user-entry.ts'
import { guestsOf, hostsOf, signOf } from '../../adapters/guests.ts'
import { projectAdapters, type Target, targetsOf } from '../../adapters/index.ts'
import { ownHooksOf } from '../../adapters/user.ts'
import type { EventName, Verdict } from '../../kit/event.ts'
import type { Hook, Kit, KitFiles } from '../../kit/model.ts'
import { kitFile } from '../../kit/text.ts'
import type { PermissionPlan, RuntimePlan } from '../../runtime/protocol.ts'
import { permissionsIn } from '../../runtime/user/project-kit.ts'
import type { UserAgent, UserPlan } from '../../runtime/user/protocol.ts'
import { unique } from '../../system/grouped.ts'
import { textOf } from '../../system/values.ts'
import { builtRuntimeFile } from '../cli/package.ts'
import { registrationsFor } from '../compile/registrations.ts'
import { joinedRules } from '../compile/rules.ts'
import type { Fingerprint, Wanted } from '../plan/types.ts'
import { launcher } from './launcher.ts'

interface Runtime {
  plan: RuntimePlan
  permissions: PermissionPlan[]
}

const BEFORE_TOOL: EventName[] = ['PreToolUse']
const BROKEN = '[kit] Your personal kit is broken: run kit install --global'

/** What holds for the agent whatever the kit. */
function traitsOf(agent: Agent, project: ProjectFiles): Omit<UserAgent, 'events' | 'timeouts'> {
  const output = (verdict: Verdict): string => textOf(agent.encode(verdict, 'PreToolUse')) ?? ''
  const hosts = projectAdapters.filter(({ id }) => hostsOf(agent).includes(id))
  const registered = [agent, ...hosts].flatMap(({ id, register }) =>
    register({ event: 'PreToolUse', timeout: 0 }, { project, served: [id] }),
  )
  return {
    startVariable: agent.startVariable,
    ownHooks: ownHooksOf(agent, unique(registered.map(({ path }) => path))),
    silence: output({}),
    brokenDenial: output({ deny: BROKEN }),
  }
}

/** What the personal kit itself asks of the agent, by the run time that was compiled from it. */
function needsOf(runtime: Runtime, { adapter }: Target, project: ProjectFiles): Pick<UserAgent, 'events' | 'timeouts'> {
  const { id } = adapter
  const items = [
    ...runtime.plan.handlers.map((one) => ({ ...one, item: `hooks/${one.name}` })),
    ...runtime.permissions.map((one) => ({ ...one, item: `permissions/${one.name}`, on: BEFORE_TOOL, timeout: 0 })),
  ].filter(({ agents }) => agents?.includes(id) ?? true)
  const hooks = items.map(({ name, on }): Hook => ({ kind: 'code', name, on, from: '' }))
  const target = { adapter: { ...adapter, ownEvents: undefined } }
  const hasRules = runtime.plan.agents[id]?.rules !== undefined
  const events = registrationsFor(hooks, hasRules, target, { project, served: [id] }).map(({ event }) => event)
  const listening = (event: EventName): [string, number][] =>
    items.filter(({ on }) => on.includes(event)).map(({ item, timeout }) => [item, timeout])
  return { events, timeouts: Object.fromEntries(events.map((event) => [event, Object.fromEntries(listening(event))])) }
}

function userPlan(runtime: Runtime, targets: Target[], project: ProjectFiles): UserPlan {
  const targetOf = ({ id }: Agent): Target | undefined => targets.find(({ adapter }) => adapter.id === id)
  const guests = ({ id }: Agent): UserAgent['guests'] =>
    guestsOf(id, projectAdapters).map((one) => ({ ...signOf(one), ...traitsOf(one, project), served: !!targetOf(one) }))
  const agents = projectAdapters.flatMap((agent) => {
    const target = targetOf(agent)
    if (!target || !agent.runtime) return []
    return [[agent.id, { ...traitsOf(agent, project), ...needsOf(runtime, target, project), guests: guests(agent) }]]
  })
  return { agents: Object.fromEntries(agents) }
}

function userFiles(kit: Kit, files: Record<string, Fingerprint>, project: ProjectFiles): KitFiles {
  const targets = targetsOf(kit.agents)
  const text = (name: string): string => files[name]?.bytes?.toString() ?? ''
  const runtime = { plan: JSON.parse(text('manifest.json')), permissions: permissionsIn(text('permissions.jsonl')) }
  const plan = userPlan(runtime, targets, project)
  const commanded = targets.map(({ adapter }) => adapter).filter(({ runtime }) => runtime?.export === 'codec')
  const built = [USER_ENTRY, 'levels.cjs', 'personal.cjs'].map((name) => [name, builtRuntimeFile(name)])
  return {
    ...Object.fromEntries(built),
    [LAUNCHER]: { ...kitFile(launcher(commanded)), executable: true },
    'user.json': kitFile(`${JSON.stringify(plan)}\n`),
    'rules.json': kitFile(`${JSON.stringify(kit.rules.map((rule) => joinedRules([rule])))}\n`),
  }
}

/** The README speaks of a project's `.kit/`. */
export function userEntries(wanted: Wanted[], kit: Kit, project: ProjectFiles): Wanted[] {
  return wanted
    .filter(({ path }) => path !== '.kit/README.md')
    .map((entry) =>
      entry.kind === 'folder' && entry.path === RUNTIME
        ? { ...entry, files: { ...entry.files, ...userFiles(kit, entry.files, project) } }
        : entry,
    )
}
