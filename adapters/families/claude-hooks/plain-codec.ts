// For an agent that speaks Claude Code's hook protocol, and takes a replaced result as text. Its tool table says the rest.
import type { EventName, Tool } from '../../../kit/event.ts'
import type { Codec } from '../../../runtime/host.ts'
import type { HookCall } from '../../../runtime/protocol.ts'
import { isInside } from '../../../system/paths.ts'
import { type Payload, recordOf, textOf, textsIn } from '../../../system/values.ts'
import { userPath } from '../../places.ts'
import type { Facts } from '../../self.ts'
import { contentText } from '../payload.ts'
import { decodeTool, folderOf, formOf, orPlan, type ToolForm } from '../tools.ts'
import { changes, decodeCall, encodeAnswer, eventAnswered, wakeUpPrompts } from './protocol.ts'

/** How the prompts start that the agent submits by itself. */
const OWN_PROMPT = /^(Stop hook feedback:|<task-notification>)/

/** What a call gave. `result` is all that the model is shown of it, and undefined where no hook can replace that. */
export type ToolOutcome = Pick<Tool, 'output' | 'failed' | 'question' | 'answer'> & { result?: string }

function usualOutcome({ tool_response: response, error, permission_mode: mode }: Payload): ToolOutcome {
  if (error !== undefined) return { output: contentText(error), result: contentText(error), failed: true }
  const { stdout, stderr, exitCode, is_error: isError, plan } = recordOf(response)
  const failed = isError === true
  if (stdout === undefined) {
    const output = contentText(response) || textsIn(response).join('\n')
    // In that mode a plan passes without a person.
    return { output, result: output, failed, answer: mode === 'bypassPermissions' ? undefined : textOf(plan) }
  }
  const output = [stdout, stderr].map(textOf).filter(Boolean).join('\n')
  return { output, result: failed ? `${output}\nExit code: ${exitCode}` : output, failed }
}

function answersIn(output = '', { answers }: Partial<ToolForm> = {}): string | undefined {
  return answers && [...output.matchAll(new RegExp(answers, 'gm'))].map(([, answer]) => answer).join('\n')
}

/** A tool call, or any other event. Undefined for a call that is only passed on. */
export function decodePlain(
  { toolTable, folders }: Facts,
  payload: Payload,
  event: EventName,
  outcomeOf: (payload: Payload) => ToolOutcome,
): HookCall | undefined {
  const form = formOf(toolTable, `${payload.tool_name}`)
  if (form?.relays) return undefined
  const input = recordOf(payload.tool_input)
  const call = decodeCall(payload, event, (name, cwd) =>
    orPlan(decodeTool(form, name, input, cwd), (path) => isInside(userPath(folders, 'plans'), path)),
  )
  const scheduled = wakeUpPrompts(payload.session_crons ?? payload.crons)
  if (scheduled) return { ...call, scheduled }
  if (!('tool' in call)) return call
  const cwd = folderOf(form, input, call.cwd)
  if (event !== 'PostToolUse') return { ...call, cwd, ...(form?.notifies && { unblanked: 'always' }) }
  const { result, ...outcome } = outcomeOf(payload)
  const answer = outcome.answer || answersIn(outcome.output, form) || undefined
  const isRunning = call.tool.kind === 'shell' && !outcome.failed && (input.run_in_background || input.is_background)
  const tool = { ...call.tool, ...outcome, answer, ...((isRunning || form?.notifies) && { failed: undefined }) }
  return { ...call, cwd, tool, result } as HookCall
}

export const codec = (facts: Facts): Codec => ({
  decode(payload, event) {
    const call = decodePlain(facts, payload, event, usualOutcome)
    if (call?.type !== 'UserPromptSubmit') return call
    return call.subagent || payload.is_internal_continuation === true || OWN_PROMPT.test(call.prompt) ? undefined : call
  },
  encode: (decision, event, payload) => encodeAnswer(decision, event, eventAnswered(event, payload), changes(decision)),
})
