// What an agent's capabilities mean for one handler.

import { mayDeny } from '../kit/blocking.ts'
import { type EventName, TOOL_EVENTS, TOOL_KINDS, type ToolKind } from '../kit/event.ts'
import { degraded, type Gap, leftOut, missing, toAccept } from '../kit/gap.ts'
import { type Hook, modeFor, reaches } from '../kit/model.ts'
import { itemOf } from '../kit/permission.ts'
import { kindsSeen, toolsOn } from '../kit/tool-filter.ts'
import { unique } from '../system/grouped.ts'
import type { Adapter, Target } from './adapter.ts'

/** An undefined version is the current one. */
export function isOlder(version: string | undefined, than: string | undefined): boolean {
  if (!version || !than) return false
  const [a, b] = [version, than].map((text) => text.split('.').map((part) => Number.parseInt(part, 10)))
  const differences = [0, 1, 2].map((index) => (a?.[index] ?? 0) - (b?.[index] ?? 0))
  return (differences.find(Boolean) ?? 0) < 0
}

export const hasHooks = ({ events }: Pick<Adapter, 'events'>): boolean => Object.keys(events).length > 0

/** By how far kit is known to work in them. Those `withoutHooks` are unverified too. */
export const byStanding = (agents: Adapter[]): Record<'proved' | 'unverified' | 'withoutHooks', Adapter[]> => ({
  proved: agents.filter(({ tested }) => tested),
  unverified: agents.filter((one) => !one.tested && hasHooks(one)),
  withoutHooks: agents.filter((one) => !one.tested && !hasHooks(one)),
})

/** Whether a hook can give the model rules, at the start of a conversation or with its first prompt. */
export const takesRulesByHook = ({ events }: Pick<Adapter, 'events'>): boolean =>
  Boolean(events.SessionStart?.context || events.UserPromptSubmit?.context)

/** On any other event a denial is a warning in every agent, so none of them falls short. */
const DENIABLE: EventName[] = ['UserPromptSubmit', 'PreToolUse', 'PermissionRequest', 'SubagentStop', 'Stop']

export function toolKindsOf(hook: Hook, event: EventName): readonly ToolKind[] {
  return kindsSeen(hook, event) ?? TOOL_KINDS
}

/** `advised` marks a gap that takes away a denial, so that the handler's description must stand in for it. */
type HandlerGap = Gap & { advised?: boolean }

const accepting = (hook: Hook, { adapter }: Target): string => toAccept(`${itemOf(hook)}@${adapter.id}`)
const raising = ({ adapter }: Target, since: string | undefined): string =>
  `Serve ${adapter.id}@${since} or later in \`agents\`.`

/** Whether the oldest version to serve runs a shell command as a hook has changed it. */
export function canRewrite({ adapter, version }: Target): boolean {
  const { rewrite = false, rewriteSince } = adapter.events.PreToolUse ?? {}
  return rewrite && !isOlder(version, rewriteSince)
}

/** What a handler that rewrites or redacts does not get. */
function changeGaps(hook: Hook, target: Target): HandlerGap[] {
  const { name, events } = target.adapter
  const since = events.PreToolUse?.rewriteSince
  const leaks = events.PostToolUse?.leaks
  const found = hook.redacts && leaks ? [degraded(leaks, accepting(hook, target))] : []
  const caveat = events.PreToolUse?.rewriteCaveat
  if (!hook.rewrites) return found
  if (canRewrite(target)) return caveat ? [...found, degraded(caveat, accepting(hook, target))] : found
  const reason = `${since ? `${name} before ${since}` : name} cannot rewrite a command, so the call is denied and the model is told what to run.`
  return [...found, degraded(reason, since ? raising(target, since) : accepting(hook, target))]
}

function eventGaps(hook: Hook, event: EventName, target: Target): HandlerGap[] {
  const { id, name, events } = target.adapter
  const support = events[event]
  const denies = DENIABLE.includes(event) && mayDeny(hook, event)
  const accept = accepting(hook, target)
  // A handler's first event is the one that it cannot do without.
  const absent = event === hook.on[0] ? missing : degraded
  if (!support) return [{ ...absent(`${name} has no ${event} event.`, accept), advised: denies }]
  if (isOlder(target.version, support.since)) {
    const reason = `${name} ${target.version} has no ${event} event (it came in ${support.since}).`
    return [{ ...absent(reason, raising(target, support.since)), advised: denies }]
  }
  const { deny, denyCaveat, caveat, limit = Number.POSITIVE_INFINITY } = support
  const narrow = hook.on.length > 1 ? `If it never denies there, list the events where it does in \`blocks\`.` : accept
  const found: HandlerGap[] = []
  if (denies && !deny) found.push({ ...degraded(`${name} cannot deny at ${event}.`, narrow), advised: true })
  if (denies && denyCaveat) found.push(degraded(denyCaveat, accept))
  if (caveat) found.push(degraded(caveat, accept))
  if ((hook.timeout ?? 0) > limit) {
    const remedy = `Lower its \`timeout\`, or accept ${itemOf(hook)}@${id}.`
    found.push(degraded(`${name} gives a ${event} hook ${limit / 1000} s at most.`, remedy))
  }
  return TOOL_EVENTS.includes(event) ? [...found, ...toolGaps(hook, event, target, denies)] : found
}

function toolGaps(hook: Hook, event: EventName, target: Target, denies: boolean): HandlerGap[] {
  const { adapter, version } = target
  const { name, tools } = adapter
  const accept = accepting(hook, target)
  const kinds = toolKindsOf(hook, event)
  const named = toolsOn(event, hook.tools)
  const unguarded = (reason: string, remedy: string): HandlerGap => ({ ...degraded(reason, remedy), advised: denies })
  const found = (named ?? kinds).flatMap((kind) => {
    const { since, via, unseen } = tools[kind] ?? {}
    if (!kinds.includes(kind))
      return degraded(
        `Calls of ${kind} tools name no file, so they never match \`paths\`.`,
        'Give it a handler without `paths`.',
      )
    if (isOlder(version, since))
      return unguarded(
        `${name} ${version} fires no hook for ${kind} tools (that came in ${since}).`,
        raising(target, since),
      )
    if (via && !kinds.includes(via))
      return unguarded(
        `${name} has no ${kind} tool: it uses the ${via}.`,
        `Have the handler judge \`${via}\` calls too.`,
      )
    return unseen ? unguarded(unseen, accept) : []
  })
  if (event !== hook.on[0] || kinds.some((kind) => tools[kind]?.names.length)) return found
  // Where the agent lacks only some of the tools, there is no call that the handler misses.
  const reasons = found.length > 0 ? found : [degraded(`${name} has no ${kinds.join(' or ')} tool.`, accept)]
  return reasons.map((reason) => ({ ...reason, status: 'missing' }))
}

/** A wildcard in `accept` covers no required item. */
function withoutHooks(hook: Hook, { adapter: { id, name } }: Target): Gap {
  const key = hook.required ? itemOf(hook) : itemOf(hook).replace(/\/.*/, '/*')
  return missing(
    `${name} gets no hooks from kit.`,
    `Take the agent out of \`agents\`, or add ${key}@${id} to \`accept\`.`,
  )
}

function handlerGaps(hook: Hook, target: Target): HandlerGap[] {
  const { id, caveat } = target.adapter
  if (!hasHooks(target.adapter)) return [withoutHooks(hook, target)]
  const found = hook.on.flatMap((event) => eventGaps(hook, event, target))
  found.push(...changeGaps(hook, target))
  if (caveat) found.push(degraded(caveat, accepting(hook, target)))
  const warns = degraded('It is in `mode: warn`, so it warns and does not deny.', 'Remove `mode: warn`.', 'warn-only')
  return modeFor(hook, id) === 'warn' ? [...found, { ...warns, advised: true }] : found
}

/** Whether the handler's description goes to the model with each prompt. */
export function isAdvised(hook: Hook, target: Target): boolean {
  return handlerGaps(hook, target).some(({ advised }) => advised)
}

export function worst(gaps: Gap[]): Gap | undefined {
  const total = gaps.filter(({ status }) => status === 'missing')
  const counted = total.length > 0 ? total : gaps
  const joined = (texts: string[]): string => unique(texts).join(' ')
  return (
    counted[0] && {
      status: counted[0].status,
      code: counted[0].code,
      reason: joined(counted.map(({ reason }) => reason)),
      remedy: joined(counted.map(({ remedy }) => remedy)),
    }
  )
}

/** What the agent cannot give this handler, however well it is installed. */
export function handlerGap(hook: Hook, target: Target): Gap | undefined {
  if (!reaches(hook, target.adapter.id)) return leftOut(target.adapter.id)
  const found = handlerGaps(hook, target)
  const gap = worst(found)
  const { UserPromptSubmit: prompt, PostToolUse: afterTool } = target.adapter.events
  const canInstruct = prompt && (prompt.context || afterTool?.context)
  const instructed = canInstruct && hook.description && found.some(({ advised }) => advised)
  return gap && instructed ? { ...gap, reason: `${gap.reason} The model gets its description as an instruction.` } : gap
}
