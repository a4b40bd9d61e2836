// Written from Cursor's documentation, the hook executor of its SDK and other projects' reports. None of it was seen on a real Cursor.
import type { EventName, Tool } from '../../../kit/event.ts'
import { editTool } from '../../../kit/patch.ts'
import type { Codec } from '../../../runtime/host.ts'
import type { HookCall } from '../../../runtime/protocol.ts'
import type { Decision } from '../../../runtime/verdicts.ts'
import { absolutePath, isInside } from '../../../system/paths.ts'
import { isRecord, itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import { decodeCall } from '../../families/claude-hooks/protocol.ts'
import { contentText, plainTool } from '../../families/payload.ts'
import { refusal } from '../../families/plugin-calls.ts'
import { decodeTool, formOf, orPlan } from '../../families/tools.ts'
import { latestRecords } from '../../families/transcript.ts'
import { userPath } from '../../places.ts'
import type { Facts } from '../../self.ts'
import { againstDisk } from './edits.ts'

/** Longer context is dropped whole. */
export const CONTEXT_LIMIT = 10_000
const CUT = '\n[kit] The rest did not fit.'

/** What a registration in Claude Code's format is sent is not documented, so its names are understood too. */
const OWN_NAMES = new Map([
  ['Bash', 'Shell'],
  ['Edit', 'Write'],
  ['Agent', 'Task'],
])

/** Some fields hold JSON as text. */
function unpacked(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value
  } catch {
    return value
  }
}

function workspaceOf({ cwd, workspace_roots: roots }: Payload): string {
  const folder = textOf(cwd) || process.env.CURSOR_PROJECT_DIR || textOf(itemsOf(roots)[0]) || process.cwd()
  // On Windows a root looks like /C:/work.
  return folder.replace(/^\/(?=[a-z]:[\\/])/i, '')
}

function toolBefore({ toolTable, folders }: Facts, name: string, input: Payload, cwd: string): Tool {
  if (name.startsWith('mcp__')) return plainTool('mcp', name, input)
  const changes = itemsOf(input.edits ?? [input]).map(recordOf)
  const joined = (key: string): string | undefined =>
    changes.flatMap((change) => textOf(change[key]) ?? []).join('\n') || undefined
  const fields = { ...input, new_string: joined('new_string'), old_string: joined('old_string') }
  const tool = decodeTool(formOf(toolTable, OWN_NAMES.get(name) ?? name), name, input, cwd, fields)
  return orPlan(tool, (path) => isInside(userPath(folders, 'plans'), path))
}

/** What a call that has not run yet would really change or read. */
function narrowed(tool: Tool, input: Payload): Tool {
  if (tool.kind === 'edit') return editTool(tool.name, input, (tool.edits ?? []).map(againstDisk))
  const glob = tool.kind === 'read' && textOf(input.glob)
  if (!glob || /^!|^[*/]*$/.test(glob)) return tool
  return { ...tool, paths: tool.paths.flatMap((folder) => [folder, absolutePath(folder, glob)]) }
}

function toolAfter(tool: Tool, payload: Payload): Tool {
  if (payload.error_message !== undefined) return { ...tool, output: contentText(payload.error_message), failed: true }
  const given = payload.tool_output ?? payload.tool_response
  const result = unpacked(given)
  const { exitCode, output, stdout, stderr } = recordOf(result)
  const streams = [output, stdout, stderr].flatMap((text) => textOf(text) ?? [])
  return {
    ...tool,
    output: streams.length > 0 ? streams.filter(Boolean).join('\n') : contentText(result) || contentText(given),
    failed: typeof exitCode === 'number' ? exitCode !== 0 : tool.kind === 'shell' ? undefined : false,
  }
}

function lastMessage({ transcript_path: file }: Payload): string | undefined {
  const message = latestRecords(file).find(({ role }) => role === 'assistant')
  return isRecord(message) ? contentText(message.message ?? message) : undefined
}

const fitted = (context: string | undefined): string | undefined =>
  context && context.length > CONTEXT_LIMIT ? context.slice(0, CONTEXT_LIMIT - CUT.length) + CUT : context

function response(verdict: Decision, event: EventName): Payload {
  const { deny, ask, warn, input, result } = verdict
  const context = fitted(verdict.context)
  const reason = event === 'PreToolUse' ? refusal(verdict) : (deny ?? ask)
  const shown = [reason, warn].filter(Boolean).join('\n') || undefined
  switch (event) {
    case 'PreToolUse':
      // The documentation says that the model gets `agent_message`, and the SDK gives it `user_message`.
      if (reason) return { permission: 'deny', agent_message: reason, user_message: shown }
      return { user_message: warn, updated_input: input, additional_context: context }
    case 'UserPromptSubmit':
      return { continue: !reason, user_message: shown, additional_context: context }
    case 'Stop':
    case 'SubagentStop':
      return { followup_message: reason }
    case 'PreCompact':
      return { user_message: warn }
    default:
      return { additional_context: context, updated_mcp_tool_output: result }
  }
}

/** A call that was denied has not run. A turn that the person broke off, or that failed, must not be continued. */
function isBrokenOff({ failure_type: failure, status }: Payload, event: EventName): boolean {
  return failure === 'permission_denied' || (event.endsWith('Stop') && (status ?? 'completed') !== 'completed')
}

function decode(facts: Facts, payload: Payload, event: EventName): HookCall | undefined {
  if (isBrokenOff(payload, event)) return undefined
  const input = recordOf(unpacked(payload.tool_input))
  const subagent = payload.subagent_type ?? payload.subagent_id
  const common = {
    ...payload,
    cwd: workspaceOf(payload),
    session_id: payload.parent_conversation_id ?? payload.conversation_id ?? payload.session_id,
    agent_id: subagent ?? payload.agent_id,
    last_assistant_message: event === 'Stop' ? lastMessage(payload) : payload.summary,
    stop_hook_active: Number(payload.loop_count) > 0 || payload.stop_hook_active,
  }
  const decoded = decodeCall(common, event, (name, cwd) => {
    const tool = toolBefore(facts, name, input, cwd)
    return event === 'PostToolUse' ? toolAfter(tool, payload) : narrowed(tool, input)
  })
  if (decoded.subagent && (event === 'Stop' || event === 'UserPromptSubmit')) return undefined
  const background = payload.is_background_agent === true
  return {
    ...decoded,
    ...(event === 'PreToolUse' && { unblanked: 'always' as const }),
    // Only an MCP tool's result can be replaced.
    ...(decoded.type === 'PostToolUse' && decoded.tool.kind === 'mcp' && { result: unpacked(payload.tool_output) }),
    raw: payload,
    cwd: absolutePath(decoded.cwd, textOf(input.working_directory) ?? '.'),
    attended: background ? false : undefined,
    mayLackPrompts: true,
  }
}

export const codec = (facts: Facts): Codec => ({
  decode: (payload, event) => decode(facts, payload, event),
  // Always one JSON object, since an empty answer is reported to block. It never holds `allow`.
  encode: (verdict, event) => JSON.stringify(response(verdict, event)),
})
