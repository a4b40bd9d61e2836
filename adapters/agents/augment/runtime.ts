import type { Codec } from '../../../runtime/host.ts'
import { itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import { dialectCodec, type HookDialect } from '../../families/dialect.ts'
import type { Facts } from '../../self.ts'

/** One call makes several changes, in `old_str_1`, `new_str_1`, `old_str_2` and so on. */
function withChangesJoined(input: Payload): Payload {
  const joined = (key: string): string | undefined => {
    const texts = Object.keys(input).flatMap((name) => (name.replace(/_\d+$/, '') === key ? [input[name]] : []))
    return texts.length > 0 ? texts.join('\n') : undefined
  }
  return { ...input, old_str: joined('old_str'), new_str: joined('new_str') }
}

const dialect: HookDialect = {
  mayLackPrompts: true,
  // A turn that the person broke off must not be continued.
  fields: (payload) =>
    (payload.agent_stop_cause ?? 'end_turn') !== 'end_turn'
      ? undefined
      : {
          session_id: payload.conversation_id,
          cwd: itemsOf(payload.workspace_roots)[0],
          prompt: payload.user_prompt,
          last_assistant_message: recordOf(payload.conversation).agentTextResponse,
          tool_name: payload.is_mcp_tool === true ? `MCP:${payload.tool_name}` : payload.tool_name,
          tool_input: withChangesJoined(recordOf(payload.tool_input)),
        },
  outcome: ({ tool_output: output, tool_error: error }) => ({
    output: textOf(error) || textOf(output),
    failed: Boolean(error) || undefined,
  }),
  answer({ deny, context, warn, input }, event) {
    const specific =
      event === 'PreToolUse'
        ? { permissionDecision: deny && 'deny', permissionDecisionReason: deny, updatedInput: input }
        : { decision: deny && 'block', reason: deny, additionalContext: context }
    const says = Object.values(specific).some(Boolean)
    return { hookSpecificOutput: says ? { hookEventName: event, ...specific } : undefined, systemMessage: warn }
  },
}

export const codec = ({ toolTable }: Facts): Codec => dialectCodec(dialect, toolTable)
