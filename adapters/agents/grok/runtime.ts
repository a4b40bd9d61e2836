// Reads its payloads, which are the same whether they come to its own registration or to Claude Code's.
import { basename, dirname } from 'node:path'
import type { EventName, Tool } from '../../../kit/event.ts'
import type { Codec } from '../../../runtime/host.ts'
import type { HookCall } from '../../../runtime/protocol.ts'
import type { Decision } from '../../../runtime/verdicts.ts'
import { isInside } from '../../../system/paths.ts'
import { type Payload, recordOf, textOf } from '../../../system/values.ts'
import {
  changes,
  decodeCall,
  encodeAnswer,
  eventAnswered,
  refuseCutInput,
} from '../../families/claude-hooks/protocol.ts'
import { decodeTool, formOf, orPlan } from '../../families/tools.ts'
import { userPath } from '../../places.ts'
import type { Facts } from '../../self.ts'
import { outcome, readableResult, sentResult } from './results.ts'
import { isHeadless, rootOf } from './sessions.ts'

/** The id of a prompt that it submits by itself starts with the cause, such as `task-completed-`. */
const NOT_TYPED = /^(?:\w+-completed|notifications|goal-|scheduler-fired|plan-resume)/

/** It then approves whatever a hook asks about. */
const neverAsks = ({ permissionMode }: Payload = {}): boolean => permissionMode === 'bypassPermissions'

/** Whether it is no such event of the conversation, although it has that name. */
function isOther({ subagentType, promptId, reason }: Payload, event: EventName): boolean {
  if (event === 'UserPromptSubmit') return Boolean(subagentType) || NOT_TYPED.test(`${promptId}`)
  if (event === 'SessionEnd') return Boolean(subagentType)
  // One more stop follows the end of the session.
  return event === 'Stop' && (reason === 'shutdown' || reason === 'channel_closed')
}

function toolBefore({ toolTable, folders }: Facts, name: string, input: unknown, cwd: string): Tool {
  const form = formOf(toolTable, name)
  const tool = decodeTool(form, name, form?.kind === 'mcp' ? (recordOf(input).tool_input ?? input) : input, cwd)
  return orPlan(tool, (path) => basename(path) === 'plan.md' && isInside(userPath(folders, 'sessions'), path))
}

/** The conversation that the call belongs to, and whether a person is there. */
function conversation({ folders }: Facts, payload: Payload, event: EventName): Pick<HookCall, 'session' | 'attended'> {
  const [id = '', transcript] = [textOf(payload.session_id), textOf(payload.transcript_path)]
  const own = transcript
    ? dirname(transcript)
    : userPath(folders, `sessions/${encodeURIComponent(`${payload.cwd}`)}/${id}`)
  const root = payload.subagentType && event !== 'SubagentStart' ? rootOf(own) : own
  // Nobody could ever confirm a goal in a subagent's own conversation.
  if (!root) return { session: id, attended: false }
  const headless = isHeadless(root)
  return {
    session: root === own ? id : basename(root),
    attended: headless ? false : (headless === false && !neverAsks(payload)) || undefined,
  }
}

function decode(facts: Facts, payload: Payload, event: EventName): HookCall | undefined {
  if (isOther(payload, event)) return undefined
  refuseCutInput(payload, event)
  const { session, attended } = conversation(facts, payload, event)
  const result = readableResult(payload)
  const common = {
    ...payload,
    agent_id: payload.subagentType,
    source: payload.source === 'load' ? 'resume' : payload.source,
    last_assistant_message: payload.lastAssistantMessage,
    stop_hook_active: payload.stopHookActive,
  }
  const call = decodeCall(common, event, (name, cwd) => {
    const tool = toolBefore(facts, name, payload.tool_input, cwd)
    if (event !== 'PostToolUse') return tool
    // Headless, it approves a plan by itself.
    return { ...tool, ...outcome(tool, payload, result), ...(attended === false && { answer: undefined }) }
  })
  return {
    ...call,
    ...(event === 'PreToolUse' && payload.tool_name === 'monitor' && { unblanked: 'always' as const }),
    ...(event === 'PostToolUse' && { result }),
    raw: payload,
    session,
    attended,
  }
}

export const codec = (facts: Facts): Codec => ({
  decode: (payload, event) => decode(facts, payload, event),
  encode(decision: Decision, event, payload = {}) {
    const { input, result, ask, deny = neverAsks(payload) ? ask : undefined } = decision
    const changed = changes(result === undefined ? { input } : { result: sentResult(result, payload) })
    return encodeAnswer({ ...decision, deny }, event, eventAnswered(event, payload), changed)
  },
})
