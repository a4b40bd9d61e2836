// Reads both its own payloads and the snake_case ones that it sends to a registration in Claude Code's format.
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { EventName, Verdict } from '../../../kit/event.ts'
import type { Codec } from '../../../runtime/host.ts'
import type { HookCall } from '../../../runtime/protocol.ts'
import { sleep } from '../../../runtime/sleep.ts'
import type { Decision } from '../../../runtime/verdicts.ts'
import { type Payload, recordOf, textOf } from '../../../system/values.ts'
import { decodeCall } from '../../families/claude-hooks/protocol.ts'
import { latestRecords } from '../../families/transcript.ts'
import type { Facts } from '../../self.ts'
import { replaceable, toolAfter, toolBefore, unblankedOf } from './tools.ts'

const TRANSCRIPT_WAIT = 600

/** A subagent has a session id of its own, and names its parent's. */
function inSnakeCase(payload: Payload): Payload {
  return {
    ...payload,
    session_id: payload.parentAgentId ?? payload.parent_agent_id ?? payload.sessionId ?? payload.session_id,
    agent_id: payload.agentId ?? payload.agent_id,
    agent_type: payload.agentType ?? payload.agent_type,
    tool_name: payload.toolName ?? payload.tool_name,
    last_assistant_message: payload.response ?? payload.last_assistant_message,
  }
}

/** Only the transcript has it, and that is written a moment after the stop. */
function lastMessage(payload: Payload): string | undefined {
  const file = textOf(payload.transcriptPath ?? payload.transcript_path)
  if (!file || !existsSync(dirname(file))) return undefined
  const time = (record: Payload | undefined): number => new Date(record?.timestamp as string).getTime()
  for (const end = Date.now() + TRANSCRIPT_WAIT; Date.now() < end; ) {
    const records = latestRecords(file)
    if (time(records[0]) >= time(payload)) {
      const message = records.find(({ type, agentId }) => type === 'assistant.message' && !agentId)
      return textOf(recordOf(message?.data).content)
    }
    sleep(10)
  }
  return undefined
}

/** Finished background jobs, and what autopilot says to keep the model going. */
const NOT_TYPED = /^\s*(?:<system_(?:notification|reminder)>|You have not yet marked the task as complete)/

/** Plan mode marks each prompt, and a skill that the person called arrives as its whole text. */
function typed(given: string): string | undefined {
  const prompt = given.replace(/^\[\[PLAN\]\] /, '')
  if (NOT_TYPED.test(prompt)) return undefined
  const skill = /^The user explicitly invoked the "(\/[^"]+)" skill\./.exec(prompt)?.[1]
  const rest = /\nARGUMENTS: ([\s\S]*)\n<\/skill-context>/.exec(prompt)?.[1]
  return skill ? [skill, rest].filter(Boolean).join(' ') : prompt
}

/** A rewrite comes with no decision of its own. */
function changes({ input, result }: Decision): object | undefined {
  if (input !== undefined) return { modifiedArgs: input }
  return result === undefined ? undefined : { modifiedResult: result }
}

/** No objection is no decision: an explicit `allow` would skip the person's own approval prompt. */
function decision({ deny, ask, context }: Verdict, event: EventName): object | undefined {
  const reason = deny && context ? `${deny}\n\n${context}` : (deny ?? ask)
  if (!reason) return context ? { additionalContext: context } : undefined
  if (event === 'PermissionRequest') return { behavior: 'deny', message: reason }
  if (event !== 'PreToolUse') return { decision: 'block', reason }
  return deny
    ? { permissionDecision: 'deny', permissionDecisionReason: reason }
    : { permissionDecision: 'ask', permissionDecisionReason: reason, additionalContext: context }
}

/** What can be done about the call's output. */
function reach(call: HookCall, payload: Payload): object | undefined {
  if (call.type === 'PreToolUse') return { unblanked: unblankedOf(call.tool) }
  return call.type === 'PostToolUse' ? { result: replaceable(payload) } : undefined
}

export const codec = (facts: Facts): Codec => ({
  decode(payload, event) {
    const common = inSnakeCase(payload)
    const decoded = decodeCall(common, event, (name, cwd) => {
      const tool = toolBefore(facts, name, payload.toolArgs ?? payload.toolInput ?? payload.tool_input, cwd)
      return event === 'PostToolUse' ? toolAfter(tool, payload) : tool
    })
    // Only an interactive run has that variable. It is undocumented, so its absence proves nothing.
    const call = {
      ...decoded,
      ...reach(decoded, payload),
      raw: payload,
      ownSession: textOf(common.agent_id),
      attended: process.env.COPILOT_LOADER_PID ? true : undefined,
    }
    if (call.type !== 'UserPromptSubmit' && call.type !== 'Stop') return call
    // A subagent fires both of these too. Its prompt reaches no handler, but tells the dispatcher whose subagent it is.
    if (call.subagent) return call.type === 'Stop' ? undefined : call
    if (call.type === 'Stop') return { ...call, lastMessage: lastMessage(payload) }
    const prompt = typed(call.prompt)
    return prompt === undefined ? undefined : { ...call, prompt }
  },

  encode(verdict, event) {
    // A progress line is the only way to the person.
    const decided = decision(verdict, event)
    const changed = changes(verdict)
    const lines = [
      verdict.warn && { type: 'progress', message: verdict.warn },
      changed ? { ...decided, ...changed } : decided,
    ]
    return lines.flatMap((line) => (line ? JSON.stringify(line) : [])).join('\n')
  },
})
