// The JSON hook protocol that Claude Code defined and Codex follows.
import type { EventName, Tool, Verdict } from '../../../kit/event.ts'
import type { HookCall } from '../../../runtime/protocol.ts'
import type { Decision } from '../../../runtime/verdicts.ts'
import { itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import { sessionSource } from '../payload.ts'

export function decodeCall(payload: Payload, type: EventName, toolOf: (name: string, cwd: string) => Tool): HookCall {
  const cwd = textOf(payload.cwd) || process.cwd()
  const id = textOf(payload.agent_id)
  const base = {
    session: textOf(payload.session_id) ?? '',
    cwd,
    raw: payload,
    subagent: id && (textOf(payload.agent_type) || id),
  }
  switch (type) {
    case 'SessionStart':
      return { ...base, type, source: sessionSource(payload.source) }
    case 'UserPromptSubmit':
      return { ...base, type, prompt: textOf(payload.prompt) ?? '' }
    case 'PreToolUse':
    case 'PostToolUse':
    case 'PermissionRequest':
      if (!textOf(payload.tool_name)) throw new Error('it names no tool')
      return { ...base, type, tool: toolOf(`${payload.tool_name}`, cwd) }
    case 'Stop':
    case 'SubagentStop':
      return {
        ...base,
        type,
        lastMessage: textOf(payload.last_assistant_message),
        continued: payload.stop_hook_active === true,
      }
    default:
      return { ...base, type }
  }
}

function decision({ deny, ask, context }: Verdict, event: EventName, hookEventName: string): object | undefined {
  const reason = deny ?? ask
  if (!reason) return context ? { hookSpecificOutput: { hookEventName, additionalContext: context } } : undefined
  // Context rides in the reason: Codex before 0.129 lets a call through if its denial has any further field.
  const text = deny && context ? `${deny}\n\n${context}` : reason
  if (event === 'PermissionRequest') {
    return deny ? { hookSpecificOutput: { hookEventName, decision: { behavior: 'deny', message: text } } } : undefined
  }
  if (event !== 'PreToolUse') return { decision: 'block', reason: text }
  const answer = { hookEventName, permissionDecision: deny ? 'deny' : 'ask', permissionDecisionReason: text }
  return { hookSpecificOutput: deny ? answer : { ...answer, additionalContext: context } }
}

/** For `specific`. A rewrite comes with no decision, since `allow` would skip the person's approval. A result must keep its shape. */
export function changes({ input, result }: Decision): Payload | undefined {
  if (input !== undefined) return { updatedInput: input }
  return result === undefined ? undefined : { updatedToolOutput: result }
}

/** `specific` joins the answer's `hookSpecificOutput`. No objection is no output: an explicit `allow` would skip the person's own approval prompt. */
export function encodeAnswer(verdict: Verdict, event: EventName, native: string = event, specific?: Payload): string {
  const decided = recordOf(decision(verdict, event, native))
  const answer = {
    ...decided,
    ...(specific && {
      hookSpecificOutput: { hookEventName: native, ...recordOf(decided.hookSpecificOutput), ...specific },
    }),
    ...(verdict.warn && { systemMessage: verdict.warn }),
  }
  return Object.keys(answer).length > 0 ? JSON.stringify(answer) : ''
}

/** The agent's name for the event that is being answered. */
export const eventAnswered = (event: EventName, payload: Payload | undefined): string =>
  event === 'PostToolUse' && payload?.hook_event_name === 'PostToolUseFailure' ? 'PostToolUseFailure' : event

/** A wake-up arrives just like a typed prompt. Only the stop before it lists its text. */
export const wakeUpPrompts = (jobs: unknown): string[] | undefined =>
  jobs ? itemsOf(jobs).flatMap((job) => textOf(recordOf(job).prompt) ?? []) : undefined

/** A guard cannot judge a call of which it is shown only the start. */
export function refuseCutInput({ toolInputTruncated }: Payload, event: EventName): void {
  if (event === 'PreToolUse' && toolInputTruncated === true)
    throw new Error('its arguments are too large, and arrived cut short')
}
