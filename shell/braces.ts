import type { WorkLimit } from './budget.ts'
import { UNKNOWN } from './unknown.ts'

// Unquoted braces and commas are swapped for these while a word is put together, to tell them from quoted ones.
const OPEN = '\uF8F1'
const COMMA = '\uF8F2'
const CLOSE = '\uF8F3'
const MAX_SEQUENCE = 32

export function markBraces(text: string): string {
  return text.replaceAll('{', OPEN).replaceAll(',', COMMA).replaceAll('}', CLOSE)
}

/** The words that a word with marked braces stands for. */
export function expandBraces(word: string, budget: WorkLimit): string[] {
  const close = word.indexOf(CLOSE)
  const open = close < 0 ? -1 : word.lastIndexOf(OPEN, close)
  if (open < 0) return [word]
  const words = choices(word.slice(open + 1, close)).flatMap((choice) =>
    budget.descend(() => expandBraces(word.slice(0, open) + choice + word.slice(close + 1), budget), word.length + 200),
  )
  return [...new Set(words)]
}

function choices(inside: string): string[] {
  if (inside.includes(COMMA)) return inside.split(COMMA)
  if (!inside.includes('..')) return [`{${inside}}`]
  const [, from, to] = /^(0|[1-9]\d*)\.\.(\d+)$/.exec(inside) ?? []
  const length = Number(to) - Number(from) + 1
  return length > 0 && length <= MAX_SEQUENCE ? Array.from({ length }, (_, i) => `${Number(from) + i}`) : [UNKNOWN]
}
