import { readFileSync } from 'node:fs'
import type { EventName, Tool } from '../../../kit/event.ts'
import type { Codec } from '../../../runtime/host.ts'
import type { HookCall } from '../../../runtime/protocol.ts'
import { isInside } from '../../../system/paths.ts'
import { type Payload, recordOf, textOf } from '../../../system/values.ts'
import {
  changes,
  decodeCall,
  encodeAnswer,
  eventAnswered,
  refuseCutInput,
  wakeUpPrompts,
} from '../../families/claude-hooks/protocol.ts'
import { contentText, plainTool } from '../../families/payload.ts'
import { decodeTool, formOf, orPlan } from '../../families/tools.ts'
import { lastRecordWith } from '../../families/transcript.ts'
import { userPath } from '../../places.ts'
import type { Facts } from '../../self.ts'

function toolBefore({ toolTable, folders }: Facts, name: string, input: Payload, cwd: string): Tool {
  // Other hosts name a server's tool `<server>__<tool>`.
  if (name.includes('__')) return plainTool('mcp', name, input)
  // Monitor can also watch a socket, with no command.
  if (name === 'Monitor' && input.command === undefined) return plainTool('other', name, input)
  return orPlan(decodeTool(formOf(toolTable, name), name, input, cwd), (path) =>
    isInside(userPath(folders, 'plans'), path),
  )
}

/** Answers count only after the call: before it, the model can fill them in itself. */
function outcome({ tool_name: name, tool_response: result, error }: Payload): Partial<Tool> {
  if (error !== undefined) return { output: contentText(error), failed: true }
  const response = recordOf(result)
  const answers = Object.entries(name === 'AskUserQuestion' ? recordOf(response.answers) : {})
  return {
    failed: false,
    output:
      [response.stdout, response.stderr].map(textOf).filter(Boolean).join('\n') || contentText(response.file ?? result),
    ...(name === 'ExitPlanMode' && { answer: textOf(response.plan) ?? '' }),
    ...(answers.length > 0 && {
      question: answers.map(([question]) => question).join('\n'),
      answer: answers.map(([, answer]) => answer).join('\n'),
    }),
  }
}

/** A project's status line takes the place of the user's own, so ours runs theirs too. */
function usersStatusLine({ folders }: Facts, payload: Payload): string {
  try {
    const { command } = JSON.parse(readFileSync(userPath(folders, 'settings.json'), 'utf8').trim()).statusLine
    if (process.env.KIT_CHAINED) return ''
    const { spawnSync } = require('node:child_process') as typeof import('node:child_process')
    const options = { input: JSON.stringify(payload), env: { ...process.env, KIT_CHAINED: '1' }, timeout: 5000 }
    return spawnSync(command, { ...options, shell: true, encoding: 'utf8' }).stdout.trimEnd()
  } catch {
    // They have none.
    return ''
  }
}

const OTHER_HOST =
  'This agent runs the hooks that kit registered for Claude Code, but kit does not know it. Its tool calls are judged ' +
  'by their commands and paths. Other handlers may not work, and `kit audit` does not speak for it.'

/** Claude Code sends neither of these fields. Grok Build and VS Code, which run its hooks too, do. */
const isOtherHost = (payload: Payload): boolean => 'hookEventName' in payload || 'timestamp' in payload

/** What only the transcript tells of where a conversation comes from. */
function origin({
  transcript_path: file,
  source,
}: Payload): Pick<HookCall, 'approved' | 'branchOf'> & { source?: 'resume' } {
  // `/goal` typed during a turn, and a plan that is approved with "clear context", fire no prompt event.
  const approved = (): string | undefined =>
    textOf(recordOf(lastRecordWith(file, '"type":"goal_status","met":false,"sentinel":true').attachment).condition) ??
    textOf(lastRecordWith(file, '"planContent":"').planContent)
  if (source !== 'fork') return { approved }
  const { sessionId } = recordOf(lastRecordWith(file, '"forkedFrom":{').forkedFrom)
  return { approved, source: 'resume', branchOf: textOf(sessionId) }
}

/** What can be done about this call's command and result. Another host may ignore either answer. */
function reach(payload: Payload, event: EventName): object | undefined {
  const isOther = isOtherHost(payload)
  if (event === 'PostToolUse') return { result: isOther ? undefined : payload.tool_response }
  if (event !== 'PreToolUse') return undefined
  // What Monitor prints arrives as notices, which pass no hook.
  return { keepsCommand: isOther, unblanked: isOther || payload.tool_name === 'Monitor' ? 'always' : 'on-failure' }
}

function decode(facts: Facts, payload: Payload, event: EventName): HookCall | undefined {
  refuseCutInput(payload, event)
  const call = decodeCall(payload, event, (name, cwd) => ({
    ...toolBefore(facts, name, recordOf(payload.tool_input), cwd),
    ...(event === 'PostToolUse' && outcome(payload)),
  }))
  if (call.type === 'UserPromptSubmit' && (call.subagent || call.prompt.startsWith('<task-notification>')))
    return undefined
  // Compaction runs as a subagent without a type.
  if (call.type === 'SubagentStop' && payload.agent_type === '') return undefined
  const attended = process.env.CLAUDE_CODE_SESSION_ATTENDED
  return {
    ...call,
    ...origin(payload),
    ...reach(payload, event),
    // Grok Build's subagent is a conversation of its own, in which no person can answer.
    attended: payload.subagentType ? false : attended ? attended === '1' : undefined,
    // Such a host may drop what is said at the start or with a prompt.
    ...(event === 'PreToolUse' && isOtherHost(payload) && { notice: OTHER_HOST }),
    scheduled: wakeUpPrompts(payload.session_crons),
  }
}

export const codec = (facts: Facts): Codec => ({
  decode: (payload, event) => decode(facts, payload, event),
  encode(verdict, event, payload) {
    if (event === 'StatusLine')
      return [payload && usersStatusLine(facts, payload), verdict.status ?? verdict.warn].filter(Boolean).join('\n')
    // Only plain text joins the request for the summary.
    if (event === 'PreCompact' && verdict.context) return verdict.context
    return encodeAnswer(verdict, event, eventAnswered(event, payload), changes(verdict))
  },
})
