// What each agent gets of each item of a kit, going by the lockfile and by the files as they are.

import type { ConfigGap, ProjectFiles } from '../../adapters/adapter.ts'
import { currentScope, type Target, targetIds, targetsOf } from '../../adapters/index.ts'
import { handlerGap, takesRulesByHook, worst } from '../../adapters/support.ts'
import type { EventName } from '../../kit/event.ts'
import { type Gap, type GapCode, leftOut, missing } from '../../kit/gap.ts'
import { type Hook, type Item, reaches } from '../../kit/model.ts'
import { PARTS, type Part } from '../../kit/parts.ts'
import { asHandler, handlersOf, type Permission } from '../../kit/permission.ts'
import { grouped } from '../../system/grouped.ts'
import { RULE_CARRIER } from '../compile/rule-carrier.ts'
import { routesOf } from '../compile/rules.ts'
import { SUBAGENT_GUARD } from '../compile/subagent-guard.ts'
import type { Lockfile, ResolvedHook } from '../project/lockfile.ts'
import type { HandlerInAgent } from './edited-hook.ts'
import { helpingEvents, itemGap, registrationGaps, runtimeGaps, softened } from './effects.ts'
import type { EntryProblem } from './entry-problems.ts'

export type Status = 'full' | Gap['status']

export interface Cell {
  part: Part
  name: string
  agent: string
  status: Status
  /** The cause of a gap. With several causes, the first of those that set the status. */
  code?: GapCode
  /** Empty when the status is `full`. */
  reason: string
  remedy: string
  /** The kit it came from. */
  kit: string
  required: boolean
  /** It is a gap, and `accept` lists it, or an import has left the agent to its own instructions. */
  accepted: boolean
  /** No test has run this agent, so the status is what its documentation lets one expect. */
  unverified?: true
  /** Where the cause of a gap is, if a file has it. */
  file?: string
  line?: number
}

export interface Coverage {
  cells: Cell[]
  configGaps: (ConfigGap & { agent: string })[]
  /** The gaps that only an agent's editor extensions have. */
  onlyInEditor: Set<Cell>
}

type Cause = Gap & Partial<Pick<Cell, 'file' | 'line' | 'accepted'>> & Pick<ConfigGap, 'inEditor'>

const causedBy = ({ file, place, accepted }: EntryProblem, gaps: Gap[]): Cause[] =>
  gaps.map((gap) => ({ ...gap, code: 'broken-install', file, accepted, ...place }))

/** All that stands between the kit and one agent. */
class Reach {
  readonly target: Target
  readonly configGaps: ConfigGap[]
  private readonly lockfile: Lockfile
  private readonly project: ProjectFiles
  private readonly served: string[]
  private readonly targets: Target[]
  /** Both by item: `skills/x`, `events/Stop`, `rules`, `runtime`… */
  private readonly gaps: Map<string, Gap[]>
  private readonly entryProblems: Map<string, EntryProblem[]>
  /** The paths of the entries that have no problem. Worked out only where some entry has one. */
  private readonly intact: Set<string>

  constructor(
    target: Target,
    served: string[],
    lockfile: Lockfile,
    project: ProjectFiles,
    entryProblems: EntryProblem[],
  ) {
    const { id, configGaps } = target.adapter
    this.target = target
    this.lockfile = lockfile
    this.project = project
    this.served = served
    this.targets = targetsOf(lockfile.resolved.agents)
    this.configGaps = configGaps({ project, version: target.version, served }).map((gap) => ({
      ...gap,
      code: 'agent-setting',
    }))
    this.gaps = grouped(lockfile.resolved.gaps, ({ item, agent }) => (agent === id ? item : []))
    this.entryProblems = grouped(entryProblems, ({ entry }) => (entry.agents.includes(id) ? entry.items : []))
    this.intact = new Set(entryProblems.length > 0 ? lockfile.entries.map(({ path }) => path) : [])
    for (const { entry } of entryProblems) this.intact.delete(entry.path)
  }

  causes(part: Part, item: Item): Cause[] {
    const { id } = this.target.adapter
    if (!reaches(item, id)) return [leftOut(id)]
    const key = `${part}/${item.name}`
    const unplaced = this.gaps.get(key) ?? []
    if (part === 'hooks') return [...this.ofHandler(item as ResolvedHook), ...this.ofEntries(key), ...unplaced]
    if (part === 'permissions') return [...this.ofPermission(item as Permission, key), ...unplaced]
    if (part === 'rules') return [...this.ofRule(item), ...unplaced]
    const settings = this.ofEntries(part).map(softened)
    const own = this.ofEntries(key)
    const spared = part === 'skills' && own.length > 0 && this.hasSecondCopy(key)
    return [...unplaced, ...this.blocking(part), ...(spared ? [] : own), ...settings, ...this.ofLimits(item)]
  }

  /** A subagent that a hook holds to its tools has more of them while that hook does not run. */
  private ofLimits({ limited }: Item & { limited?: boolean }): Cause[] {
    if (!limited || !this.target.adapter.guardsSubagents) return []
    return [...this.ofRuntime(), ...this.ofEvent('PreToolUse', SUBAGENT_GUARD)].map((cause) =>
      softened({ ...cause, reason: `${cause.reason} A hook holds this subagent to its tools.` }),
    )
  }

  private blocking(part: Part): Cause[] {
    return this.configGaps.filter((configGap) => configGap.part === part)
  }

  private ofEntries(key: string): Cause[] {
    return this.entryProblems.get(key)?.flatMap((problem) => causedBy(problem, [itemGap(problem)])) ?? []
  }

  /** Whether the skill is gone from this agent's folder, and whole in another that it reads. */
  private hasSecondCopy(key: string): boolean {
    const gone = this.entryProblems.get(key)?.some((problem) => itemGap(problem).status === 'missing')
    const name = key.slice('skills/'.length)
    return !!gone && this.target.adapter.skills.reads.some((folder) => this.intact.has(`${folder}/${name}`))
  }

  private ofRuntime(hook?: Hook): Cause[] {
    const entryProblems = this.entryProblems.get('runtime') ?? []
    return [
      ...this.blocking('hooks'),
      ...entryProblems.flatMap((problem) => causedBy(problem, runtimeGaps(problem, this.target, this.project, hook))),
    ]
  }

  private ofEvent(event: EventName, hook: Hook): Cause[] {
    const { target, lockfile } = this
    const broken = (this.entryProblems.get(`events/${event}`) ?? []).flatMap((problem) => {
      const hooks = handlersOf(lockfile.resolved).filter((one) => reaches(one, target.adapter.id))
      const listener: HandlerInAgent = { hook, target, hooks }
      return causedBy(problem, registrationGaps(problem, event, listener, lockfile.entries))
    })
    return [...(this.gaps.get(`events/${event}`) ?? []), ...broken]
  }

  private ofScript({ script }: ResolvedHook): Cause[] {
    if (typeof script !== 'string' || this.project.exists(script)) return []
    return [
      {
        ...missing(`Its program ${script} is missing.`, 'Restore it, or correct `run:`.', 'broken-install'),
        file: script,
      },
    ]
  }

  private ofHandler(hook: ResolvedHook): Cause[] {
    const own = hook.on.flatMap((event, index) => this.ofEvent(event, hook).map((one) => (index ? softened(one) : one)))
    const prompted = !this.ofEvent('UserPromptSubmit', hook).some(({ status }) => status === 'missing')
    const inherent = handlerGap(prompted ? hook : { ...hook, description: undefined }, this.target)
    if (inherent?.status === 'missing') return [inherent]
    const helping = (this.entryProblems.size + this.gaps.size > 0 ? helpingEvents(hook, this.target) : []).flatMap(
      ([event, loss]) =>
        this.ofEvent(event, hook).flatMap((cause) =>
          cause.status === 'missing' ? softened({ ...cause, reason: `${cause.reason} ${loss}` }) : [],
        ),
    )
    return [...(inherent ? [inherent] : []), ...this.ofRuntime(hook), ...this.ofScript(hook), ...own, ...helping]
  }

  /** The dispatcher enforces it, and the agent's own rule only backs that up. An `allow` is that rule alone. */
  private ofPermission(permission: Permission, key: string): Cause[] {
    if (permission.verdict === 'allow') return [...this.blocking('permissions'), ...this.ofEntries(key)]
    return [...this.ofHandler({ ...asHandler(permission), hash: '' }), ...this.ofEntries(key).map(softened)]
  }

  /** For a rule that only a hook could bring. */
  private undelivered(key: string, remedy: string): Cause[] {
    const { id, name } = this.target.adapter
    const reason = `${name} takes no rule from a hook, and no file can hold this one.`
    return [missing(reason, `${remedy}, or add ${key}@${id} to \`accept\`.`)]
  }

  private ofScopedRule(rule: Item, key: string): Cause[] {
    const { id, events } = this.target.adapter
    if (!routesOf(rule, this.targets, this.project).byHook.includes(id)) return this.ofEntries(key)
    const causes = [...this.ofRuntime(), ...this.ofEvent('PostToolUse', RULE_CARRIER)]
    // A line in AGENTS.md still points to a rule that is for every agent.
    if (this.served.every((one) => reaches(rule, one)))
      return events.PostToolUse?.context ? causes.map(softened) : [...causes.map(softened), ...this.blocking('rules')]
    return events.PostToolUse?.context ? causes : this.undelivered(key, 'Remove its `agents`')
  }

  private ofRule(rule: Item & { paths?: string[] }): Cause[] {
    const key = `rules/${rule.name}`
    const byHook = takesRulesByHook(this.target.adapter)
    if (currentScope() === 'user' && !byHook) return this.undelivered(key, "Put it in the agent's own file")
    if (rule.paths) return this.ofScopedRule(rule, key)
    // A rule that is not for every agent is delivered by the run time.
    if (!this.target.adapter.rules.ownFile && !this.served.every((id) => reaches(rule, id))) {
      if (!byHook) return this.undelivered(key, 'Remove its `agents`')
      const event = this.target.adapter.events.SessionStart?.context ? 'SessionStart' : 'UserPromptSubmit'
      const carrier: Hook = { ...rule, kind: 'code', paths: undefined, on: [event] }
      return [
        ...this.ofRuntime(),
        ...this.ofEvent(event, carrier),
        ...this.ofEvent('SubagentStart', carrier).map(softened),
      ]
    }
    return [...(this.gaps.get('rules') ?? []), ...this.blocking('rules'), ...this.ofEntries('rules')]
  }
}

export function coverage(lockfile: Lockfile, project: ProjectFiles, entryProblems: EntryProblem[]): Coverage {
  const { resolved } = lockfile
  const targets = targetsOf(resolved.agents)
  const served = targetIds(targets)
  const agents = targets.map((target) => new Reach(target, served, lockfile, project, entryProblems))
  const accept = new Set(resolved.accept)
  const onlyInEditor = new Set<Cell>()

  /** A setting belongs to one agent, and the others miss nothing. */
  const agentsFor = (part: Part, item: Item): Reach[] =>
    part === 'settings' ? agents.filter(({ target }) => reaches(item, target.adapter.id)) : agents

  function cellOf(part: Part, item: Item, reach: Reach): Cell {
    const { name, from: kit } = item
    const agent = reach.target.adapter.id
    const required = item.required !== undefined
    const cell: Cell = { part, name, agent, status: 'full', reason: '', remedy: '', kit, required, accepted: false }
    if (!reach.target.adapter.tested) cell.unverified = true
    const causes = reach.causes(part, item)
    const gap = causes.length > 0 && worst(causes)
    if (!gap) return cell
    const { file, line } = causes.find((cause) => cause.status === gap.status && cause.file) ?? {}
    const keys = [`${part}/${name}`, `${part}/${name}@${agent}`, ...(required ? [] : [`${part}/*@${agent}`])]
    const accepted = keys.some((key) => accept.has(key)) || causes.every((cause) => cause.accepted)
    const withGap = { ...cell, ...gap, accepted, file, line }
    if (causes.every(({ inEditor }) => inEditor)) onlyInEditor.add(withGap)
    return withGap
  }

  return {
    cells: PARTS.flatMap((part) =>
      resolved[part].flatMap((item) => agentsFor(part, item).map((reach) => cellOf(part, item, reach))),
    ),
    configGaps: agents.flatMap(({ configGaps, target }) =>
      configGaps.map((one) => ({ ...one, agent: target.adapter.id })),
    ),
    onlyInEditor,
  }
}
