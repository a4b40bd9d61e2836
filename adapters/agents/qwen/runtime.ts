import type { Codec } from '../../../runtime/host.ts'
import type { Decision } from '../../../runtime/verdicts.ts'
import { itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import { decodePlain, type ToolOutcome } from '../../families/claude-hooks/plain-codec.ts'
import { encodeAnswer, eventAnswered } from '../../families/claude-hooks/protocol.ts'
import { contentText, dialog, resultAsReason } from '../../families/payload.ts'
import { formOf } from '../../families/tools.ts'
import { lastRecordWith } from '../../families/transcript.ts'
import type { Facts } from '../../self.ts'

/** A command's report without its start, and without the process ids, which differ on every run. */
const printed = (report: string): string =>
  report.replace(/^Command: [\s\S]*?\nDirectory: .*\nOutput: /, '').replace(/\nProcess Group PGID: .*$/, '')

function outcomeOf({ tool_response: response, error }: Payload): ToolOutcome {
  if (error !== undefined) return { output: printed(contentText(error)), failed: true }
  const { llmContent, returnDisplay } = recordOf(response)
  const { message, plan, answers } = recordOf(returnDisplay)
  const picked = itemsOf(answers).map(recordOf)
  const result = contentText(llmContent)
  return {
    output: printed(result),
    result,
    failed: false,
    ...(message === 'User approved.' && { answer: textOf(plan) }),
    ...(picked.length > 0 &&
      dialog(
        picked.map(({ question }) => question),
        picked.map(({ answer }) => answer),
      )),
  }
}

/**
 * The event fires before every request to the model. A prompt from history, from Vim mode or from an editor has no
 * `submitted_prompt`, and differs from the reason of a stop only in that its turn is not yet in the transcript.
 */
function typedPrompt({
  submitted_prompt: typed,
  prompt,
  prompt_id: turn,
  transcript_path: file,
}: Payload): string | undefined {
  if (textOf(typed)) return `${typed}`
  if (!textOf(prompt)?.trim() || !textOf(turn) || !textOf(file)) return undefined
  return lastRecordWith(file, `"prompt_id":${JSON.stringify(turn)}`).type ? undefined : `${prompt}`
}

export const codec = (facts: Facts): Codec => ({
  decode(payload, event) {
    const call = decodePlain(facts, payload, event, outcomeOf)
    if (call?.type === 'PreToolUse' && !formOf(facts.toolTable, call.tool.name)?.notifies)
      return { ...call, unblanked: 'on-failure' }
    if (call?.type !== 'UserPromptSubmit') return call
    const prompt = call.subagent ? undefined : typedPrompt(payload)
    return prompt === undefined ? undefined : { ...call, prompt }
  },

  encode(decision: Decision, event, payload) {
    const { result, context, warn } = decision
    if (result === undefined) return encodeAnswer(decision, event, eventAnswered(event, payload))
    // The model gets the reason as the tool's error, and the turn goes on.
    return JSON.stringify({ continue: false, stopReason: resultAsReason(`${result}`, context), systemMessage: warn })
  },
})
