import type { EventName, Tool } from '../../../kit/event.ts'
import type { Codec } from '../../../runtime/host.ts'
import type { HookCall } from '../../../runtime/protocol.ts'
import type { Decision } from '../../../runtime/verdicts.ts'
import { isInside } from '../../../system/paths.ts'
import { isRecord, type Payload, parsedRecord, recordOf, textOf } from '../../../system/values.ts'
import { decodeCall } from '../../families/claude-hooks/protocol.ts'
import { contentText, dialog } from '../../families/payload.ts'
import { decodeTool, folderOf, formOf, orPlan } from '../../families/tools.ts'
import { userPath } from '../../places.ts'
import type { Facts } from '../../self.ts'

/** A hook is shown only this many characters of a result. */
const SHOWN = 2000
const CUT = `[kit] Only the first ${SHOWN} characters of this result could be checked for secrets, so the rest is left out.`
const APPROVED = '## Approved Plan:\n'
/** Their results are text alone, so nothing is lost where one is written anew. */
const TEXT_ONLY = /^(Bash|Read|Write|Edit|Grep)$/

function picked(output: string): Pick<Tool, 'question' | 'answer'> | undefined {
  const answers = parsedRecord(output)?.answers
  return isRecord(answers) ? dialog(Object.keys(answers), Object.values(answers)) : undefined
}

function outcome({ kind, input }: Tool, { tool_output: result, error }: Payload): Partial<Tool> {
  if (error) return { failed: true, output: textOf(recordOf(error).message) }
  const output = textOf(result) ?? ''
  return {
    output,
    failed: recordOf(input).run_in_background === true ? undefined : false,
    ...(kind === 'question' && picked(output)),
    ...(kind === 'plan' && output.includes(APPROVED) && { answer: output.split(APPROVED)[1] }),
  }
}

function toolOf({ toolTable, folders }: Facts, payload: Payload, name: string, cwd: string): Tool {
  const isPlan = (path: string): boolean =>
    /[/\\]plans[/\\][^/\\]+$/.test(path) && isInside(userPath(folders, 'sessions'), path)
  const { tool_input: input } = payload
  // Appending leaves what the file holds.
  const fields = { ...recordOf(input), ...(recordOf(input).mode === 'append' && { old_string: '' }) }
  return orPlan(decodeTool(formOf(toolTable, name), name, input, cwd, fields), isPlan)
}

/** It drops context after a tool. That can only join a result which the hook has whole, and may write anew. */
function afterTool(call: HookCall & { type: 'PostToolUse' }, payload: Payload): HookCall | undefined {
  const tool = { ...call.tool, ...outcome(call.tool, payload) }
  // A call that we denied is reported as one that failed.
  if (tool.failed) return tool.output?.startsWith('[kit] ') ? undefined : { ...call, tool, dropsContext: true }
  const isWhole = TEXT_ONLY.test(tool.name) && `${tool.output}`.length < SHOWN
  return { ...call, tool, result: tool.output, dropsContext: !isWhole }
}

function decode(facts: Facts, payload: Payload, event: EventName): HookCall | undefined {
  const own = decodeCall(payload, event, (name, cwd) => toolOf(facts, payload, name, cwd))
  const call = { ...own, subagent: textOf(payload.agent_name) ?? (own.subagent === 'main' ? undefined : own.subagent) }
  if ('tool' in call) call.cwd = folderOf(formOf(facts.toolTable, call.tool.name), payload.tool_input, call.cwd)
  switch (call.type) {
    case 'UserPromptSubmit':
      return { ...call, prompt: contentText(payload.prompt) }
    case 'PreToolUse':
      return { ...call, unblanked: 'always' }
    case 'PostToolUse':
      return afterTool(call, payload)
    case 'SubagentStop':
      return { ...call, lastMessage: textOf(payload.response) }
    case 'Stop':
      // A subagent fires it too.
      return call.subagent ? undefined : { ...call, lastMessage: textOf(payload.response_text) }
    default:
      return call
  }
}

const joined = (...texts: unknown[]): string | undefined => texts.filter(Boolean).join('\n\n') || undefined

function newResult({ result, context }: Decision, payload: Payload = {}): string | undefined {
  const shown = textOf(payload.tool_output)
  if (shown === undefined || (result === undefined && !context)) return undefined
  return joined(result ?? shown, shown.length >= SHOWN && CUT, context)
}

function specificOf(decision: Decision, event: EventName, payload: Payload | undefined): Payload {
  const { deny = decision.ask, context, warn, input } = decision
  // This is the one denial that it takes in JSON, at a prompt and a stop too.
  if (deny) return { permissionDecision: 'deny', permissionDecisionReason: joined(deny, context) }
  if (event === 'PostToolUse') return { updatedToolOutput: newResult(decision, payload) }
  // It shows a person nothing of a hook's answer but the message for a prompt.
  const passedOn = event === 'SessionStart' && warn && `Tell the person: ${warn}`
  return {
    updatedInput: input,
    additionalContext: joined(context, passedOn),
    message: event === 'UserPromptSubmit' ? warn : undefined,
  }
}

export const codec = (facts: Facts): Codec => ({
  decode: (payload, event) => decode(facts, payload, event),
  encode(decision, event, payload) {
    const answer = JSON.stringify({ hookSpecificOutput: specificOf(decision, event, payload) })
    return answer === '{"hookSpecificOutput":{}}' ? '' : answer
  },
})
