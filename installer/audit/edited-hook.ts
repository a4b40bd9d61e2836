// What a hand edit of one of our hook registrations means for a handler.

import type { Gap } from '../../adapters/adapter.ts'
import { isOurCommand } from '../../adapters/families/hook-command.ts'
import { toolNames } from '../../adapters/families/hook-lists.ts'
import type { Target } from '../../adapters/index.ts'
import { toolKindsOf } from '../../adapters/support.ts'
import { type EventName, TOOL_EVENTS } from '../../kit/event.ts'
import { degraded, missing } from '../../kit/gap.ts'
import { DEFAULT_TIMEOUT, type Hook } from '../../kit/model.ts'
import { textMatches } from '../../system/glob.ts'
import { recordOf } from '../../system/values.ts'
import { sameValue } from '../plan/values.ts'
import type { EntryProblem } from './entry-problems.ts'

export interface HandlerInAgent {
  hook: Hook
  target: Target
  /** All the handlers that this agent gets. */
  hooks: Hook[]
}

const LABELS = ['name', 'description', 'comment', 'statusMessage', 'padding']

/** The keys of a group and of its one hook, side by side. */
function flattened(value: unknown): Record<string, unknown> {
  const { hooks, ...group } = recordOf(value)
  return { ...group, ...recordOf(Array.isArray(hooks) ? hooks[0] : undefined) }
}

/** A matcher comes from the repository and may take for ever as a pattern, so it is only taken apart. */
function alternatives(matcher: unknown): string[] | undefined {
  if (matcher === undefined || matcher === '' || matcher === '*') return ['.*']
  if (typeof matcher !== 'string') return undefined
  const names = matcher.replace(/^\^?(\((\?:)?)?|\)?\$?$/g, '').split(/[|,]/)
  return names.every((name) => /^[\w -]*$/.test(name.replaceAll('.*', '')))
    ? names.map((name) => name.trim())
    : undefined
}

/** `pattern` is plain text but for `.*`. */
const covers = (pattern: string, name: string): boolean => textMatches(pattern.replaceAll('.*', '*'), name)

function matcherGap(
  ours: unknown,
  now: unknown,
  event: EventName,
  problem: EntryProblem,
  listener: HandlerInAgent,
): Gap[] {
  const { file, remedy } = problem
  const { hook, target } = listener
  const kept = alternatives(now)
  if (kept?.includes('.*')) return []
  if (!kept || !TOOL_EVENTS.includes(event))
    return [degraded(`The matcher of kit's ${event} hook in ${file} was changed, and may keep it from firing.`, remedy)]
  const before = alternatives(ours) ?? ['.*']
  const wanted = toolNames(target.adapter.tools, [...toolKindsOf(hook, event)]).filter((name) =>
    before.some((pattern) => covers(pattern, name)),
  )
  const spellings = (name: string): string[] => [
    name,
    ...(Object.values(target.adapter.tools).find(({ names }) => names.includes(name))?.aliases ?? []),
  ]
  const lost = wanted.filter((name) => !kept.some((pattern) => spellings(name).some((one) => covers(pattern, one))))
  if (lost.length === 0) return []
  const seesSome = lost.length < wanted.length || lost.some((name) => kept.some((pattern) => covers(name, pattern)))
  const reason = `The ${event} matcher in ${file} was narrowed, and misses ${lost.join(', ')}.`
  return [(seesSome ? degraded : missing)(reason, remedy)]
}

/** The dispatcher goes by the timeout that we wrote. An agent that gives up sooner goes on without an answer. */
function timeoutGap(
  ours: unknown,
  now: unknown,
  event: EventName,
  problem: EntryProblem,
  listener: HandlerInAgent,
): Gap[] {
  const { adapter } = listener.target
  const subject = `The timeout of kit's ${event} hook in ${problem.file}`
  if (now !== undefined && !(typeof now === 'number' && now > 0))
    return [missing(`${subject} leaves it no time.`, problem.remedy)]
  const needed = listener.hooks
    .filter(({ on }) => on.includes(event))
    .reduce((sum, { timeout = DEFAULT_TIMEOUT }) => sum + timeout, 0)
  const limit = adapter.fixedTimeout && adapter.events[event]?.limit
  const enough = Number(ours) * (limit ? Math.min(1, needed / limit) : 1)
  if (now !== undefined && now >= enough) return []
  const change = now === undefined ? 'was removed' : `was cut from ${ours} to ${now}`
  return [degraded(`${subject} ${change}, so ${adapter.name} may go on without a slow answer.`, problem.remedy)]
}

/** `missing` here speaks of this one event. */
export function editedHookGaps(problem: EntryProblem, event: EventName, listener: HandlerInAgent): Gap[] {
  const { entry, file, reason, remedy, found } = problem
  const ours = flattened('value' in entry && entry.value)
  const now = flattened(found)
  if (!Object.values(ours).some(isOurCommand)) return [missing(reason, remedy)]
  const changed = Object.keys({ ...ours, ...now }).filter(
    (key) => !LABELS.includes(key) && !sameValue(ours[key], now[key]),
  )
  return changed.flatMap((key) => {
    if (key === 'matcher') return matcherGap(ours[key], now[key], event, problem, listener)
    if (key.startsWith('timeout')) return timeoutGap(ours[key], now[key], event, problem, listener)
    const stops = ['type', 'args', 'enabled', 'disabled'].includes(key) || isOurCommand(ours[key])
    return (stops ? missing : degraded)(`"${key}" was changed in kit's ${event} hook in ${file}.`, remedy)
  })
}
