// What an agent's capabilities mean for one handler.
import { type EventName, TOOL_EVENTS, TOOL_KINDS, type ToolKind } from '../kit/event.ts'
import { type Hook, modeFor, reaches } from '../kit/model.ts'
import { toolsOn } from '../kit/tool-filter.ts'
import type { Lack } from './adapter.ts'
import type { Target } from './index.ts'

/** An undefined version is the current one. */
export function isOlder(version: string | undefined, than: string | undefined): boolean {
  if (!version || !than) return false
  const [a, b] = [version, than].map((text) => text.split('.').map((part) => Number.parseInt(part, 10)))
  const differences = [0, 1, 2].map((index) => (a?.[index] ?? 0) - (b?.[index] ?? 0))
  return (differences.find(Boolean) ?? 0) < 0
}

const DENIABLE: EventName[] = ['UserPromptSubmit', 'PermissionRequest', 'SubagentStop', 'Stop']

/** The events on which a handler is taken to deny. One that guards tools uses its other events to keep state. */
function denyingEvents({ blocks, run, on }: Hook): EventName[] {
  if (!(blocks ?? run !== undefined)) return []
  return on.includes('PreToolUse') ? ['PreToolUse'] : on.filter((event) => DENIABLE.includes(event))
}

export function toolKindsOf({ tools, paths }: Hook, event: EventName): readonly ToolKind[] {
  return toolsOn(event, tools) ?? (paths ? ['edit', 'read'] : TOOL_KINDS)
}

/** `advised` marks a lack that takes away a denial, so that the handler's description must stand in for it. */
type Shortfall = Lack & { advised?: boolean }

function shortfalls(hook: Hook, { adapter, version }: Target): Shortfall[] {
  const { id, name, events, tools } = adapter
  const found: Shortfall[] = []
  const denying = denyingEvents(hook)
  const accept = `If that is fine, add hooks/${hook.name}@${id} to \`accept\`.`
  const raise = (since: string | undefined): string => `Serve ${id}@${since} or later in \`agents\`.`
  const degraded = (reason: string, remedy = accept, advised = false): number =>
    found.push({ status: 'degraded', reason, remedy, advised })

  hook.on.forEach((event, index) => {
    const support = events[event]
    const denies = denying.includes(event)
    if (!support || isOlder(version, support.since)) {
      const reason = support
        ? `${name} ${version} has no ${event} event (it came in ${support.since}).`
        : `${name} has no ${event} event.`
      found.push({
        status: index === 0 ? 'missing' : 'degraded',
        reason,
        remedy: support ? raise(support.since) : accept,
        advised: denies,
      })
      return
    }
    if (denies && !support.deny) degraded(`${name} cannot deny at ${event}.`, accept, true)
    if (denies && support.denyCaveat) degraded(support.denyCaveat)
    if (support.caveat) degraded(support.caveat)
    if (support.limit && (hook.timeout ?? 0) > support.limit) {
      degraded(
        `${name} gives a ${event} hook ${support.limit / 1000} s at most.`,
        `Lower its \`timeout\`, or accept hooks/${hook.name}@${id}.`,
      )
    }
  })

  for (const event of hook.on.filter((one) => TOOL_EVENTS.includes(one))) {
    const kinds = toolKindsOf(hook, event)
    for (const kind of kinds) {
      const { since, via } = tools[kind] ?? {}
      if (isOlder(version, since)) {
        degraded(
          `${name} ${version} fires no hook for ${kind} tools (that came in ${since}).`,
          raise(since),
          denying.length > 0,
        )
      } else if (via && (hook.paths || !kinds.includes(via))) {
        degraded(
          `${name} has no ${kind} tool: it uses the ${via}.`,
          `Have the handler judge \`${via}\` calls too.`,
          denying.length > 0,
        )
      }
    }
  }
  if (modeFor(hook, id) === 'warn')
    degraded('It is in `mode: warn`, so it warns and does not deny.', 'Remove `mode: warn`.', true)
  return found
}

/** Whether the handler's description goes to the model with each prompt. */
export function isAdvised(hook: Hook, target: Target): boolean {
  return shortfalls(hook, target).some(({ advised }) => advised)
}

export function worst(lacks: Lack[]): Lack | undefined {
  const missing = lacks.filter(({ status }) => status === 'missing')
  const counted = missing.length > 0 ? missing : lacks
  const joined = (texts: string[]): string => [...new Set(texts)].join(' ')
  return (
    counted[0] && {
      status: counted[0].status,
      reason: joined(counted.map(({ reason }) => reason)),
      remedy: joined(counted.map(({ remedy }) => remedy)),
    }
  )
}

export function leftOut(agent: string): Lack {
  return {
    status: 'missing',
    reason: 'Its `agents` list leaves this agent out.',
    remedy: `Unless it reads an original of its own, add ${agent} to that list.`,
  }
}

/** What the agent cannot give this handler, however well it is installed. */
export function handlerLack(hook: Hook, target: Target): Lack | undefined {
  if (!reaches(hook, target.adapter.id)) return leftOut(target.adapter.id)
  const found = shortfalls(hook, target)
  const lack = worst(found)
  const instructed = hook.description && found.some(({ advised }) => advised)
  return lack && instructed
    ? { ...lack, reason: `${lack.reason} The model gets its description as an instruction.` }
    : lack
}
