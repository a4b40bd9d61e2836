// Where a file stops being the JSON that an agent accepts. Our own reader is more lenient than most of theirs.
import { type Leniency, walkJson } from '../../kit/json.ts'
import { attempt } from '../../system/attempt.ts'

const isPlainJson = (text: string): boolean => attempt(() => JSON.parse(text)) !== undefined

/** The line of the first error, such as a comment or a trailing comma. A blank or absent file has none. */
export function jsonError(text: string | undefined, leniency: Leniency = {}): number | undefined {
  if (!text?.trim() || isPlainJson(text)) return undefined
  const mistake = walkJson(text, leniency)
  return mistake && text.slice(0, mistake.offset).split(/\r\n?|\n/).length
}
