// The codec of an agent whose hook calls are Claude Code's but for some names, and whose answers are its own.
import type { EventName, Tool } from '../../kit/event.ts'
import type { Codec } from '../../runtime/host.ts'
import type { HookCall } from '../../runtime/protocol.ts'
import type { Decision } from '../../runtime/verdicts.ts'
import { type Payload, recordOf } from '../../system/values.ts'
import { decodeCall } from './claude-hooks/protocol.ts'
import { decodeTool, folderOf, formOf, type ToolForm, type ToolTable } from './tools.ts'

export interface HookDialect {
  /** What the payload says under other names, under Claude Code's. Undefined for a call that is not to be answered. */
  fields?(payload: Payload, event: EventName): Payload | undefined
  /** For a tool whose input decides what it does. */
  form?(form: ToolForm, input: Payload): ToolForm
  /** How a call ended. */
  outcome?(payload: Payload): Pick<Tool, 'output' | 'failed'>
  /** It may send no prompts. */
  mayLackPrompts?: true
  /** `deny` also stands for `ask`. Where the answer is empty, the hook prints nothing. */
  answer(decision: Decision, event: EventName): Payload | undefined
}

function decode(dialect: HookDialect, table: ToolTable, raw: Payload, event: EventName): HookCall | undefined {
  const fields = dialect.fields ? dialect.fields(raw, event) : {}
  if (!fields) return undefined
  const payload = { ...raw, ...fields }
  const decoded = decodeCall(payload, event, (name, cwd) => {
    const listed = formOf(table, name)
    const input = recordOf(payload.tool_input)
    const form = listed && (dialect.form?.(listed, input) ?? listed)
    return {
      ...decodeTool(form, name, raw.tool_input, cwd, input),
      ...(event === 'PostToolUse' && dialect.outcome?.(raw)),
    }
  })
  const call = { ...decoded, raw, mayLackPrompts: dialect.mayLackPrompts }
  if (call.type !== 'PreToolUse') return call
  // None of these agents lets a hook replace a result.
  return { ...call, unblanked: 'always', cwd: folderOf(formOf(table, call.tool.name), raw.tool_input, call.cwd) }
}

export const dialectCodec = (dialect: HookDialect, table: ToolTable): Codec => ({
  decode: (payload, event) => decode(dialect, table, payload, event),
  encode(decision, event) {
    const answer = JSON.stringify(dialect.answer({ ...decision, deny: decision.deny ?? decision.ask }, event) ?? {})
    return answer === '{}' ? '' : answer
  },
})
