import type { EventName } from '../../../kit/event.ts'
import type { Codec } from '../../../runtime/host.ts'
import type { Decision } from '../../../runtime/verdicts.ts'
import { itemsOf, recordOf, textOf } from '../../../system/values.ts'
import { decodeCall, encodeAnswer } from '../../families/claude-hooks/protocol.ts'
import { contentText, resultAsReason } from '../../families/payload.ts'
import { decodeTool, formOf } from '../../families/tools.ts'
import { lastRecordWith, startOf } from '../../families/transcript.ts'
import type { Facts } from '../../self.ts'

/** The Python SDK talks to the same server as the editors do, and differs from them only by its name. */
const BY_PROGRAM = ['"source":"exec"', '"source":"mcp"', '"originator":"codex_python_sdk"']

/**
 * Only the first line of the transcript says how Codex was started. A program that drives it, such as an SDK, names
 * itself as the `originator`, but cannot change the `source`. The format is internal, so doubt is "unknown".
 */
function attendance(transcript: unknown): boolean | undefined {
  const start = textOf(transcript) ? startOf(transcript, 4096) : ''
  if (start.includes('"originator":"codex-tui"')) return true
  return BY_PROGRAM.some((sign) => start.includes(sign)) ? false : undefined
}

/** `/goal` fires no prompt event. The model can set a goal too, but only the person's is recorded as `user.goal`. */
function goalSet(transcript: unknown): string | undefined {
  const { content } = recordOf(lastRecordWith(transcript, '"content_item_kinds":["user.goal"]').payload)
  return /^User set the goal: "(.*)"$/m.exec(textOf(recordOf(itemsOf(content)[0]).text) ?? '')?.[1]
}

function encode(decision: Decision, event: EventName): string {
  const { input, result, context, warn } = decision
  // Only a block replaces a result. The exit status is lost with it, and the end of a long reason may be.
  if (result !== undefined)
    return encodeAnswer({ deny: resultAsReason(contentText(result) || JSON.stringify(result), context), warn }, event)
  // Without `allow` the original runs. Here that word skips neither an approval nor the sandbox.
  const rewrite = input === undefined ? undefined : { permissionDecision: 'allow', updatedInput: input }
  return encodeAnswer(decision, event, event, rewrite)
}

export const codec = ({ toolTable }: Facts): Codec => ({
  decode(payload, event) {
    const call = decodeCall(payload, event, (name, cwd) => {
      const tool = decodeTool(formOf(toolTable, name), name, payload.tool_input, cwd)
      if (event !== 'PostToolUse') return tool
      // A shell result has no exit status, and a patch that fails fires no event.
      const failed = tool.kind === 'shell' ? undefined : recordOf(payload.tool_response).isError === true
      return { ...tool, output: contentText(payload.tool_response), failed }
    })
    // A subagent's task fires the prompt event too.
    if (call.type === 'UserPromptSubmit' && call.subagent) return undefined
    const file = payload.transcript_path
    return {
      ...call,
      ...(event === 'PreToolUse' && { unblanked: 'while-running' as const }),
      ...(event === 'PostToolUse' && { result: payload.tool_response }),
      attended: attendance(file),
      approved: () => goalSet(file),
    }
  },
  encode,
})
