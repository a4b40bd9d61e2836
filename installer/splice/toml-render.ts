import stringify from '@iarna/toml/stringify.js'
import { unicodeEscape } from '../../system/escapes.ts'
import { emptyValue, type Value } from './brackets.ts'
import { addItem, type BracketLayout, PLAIN } from './items.ts'
import { TOKENS } from './toml-read.ts'
import type { Path } from './types.ts'

export const INLINE: BracketLayout = { ...PLAIN, tokens: TOKENS, multiline: false, assign: ' = ', padding: ' ' }

export function renderKey(keys: Path): string {
  return keys.map((key) => (/^[\w-]+$/.test(String(key)) ? key : renderScalar(key))).join('.')
}

/** A value on one line, in syntax that TOML 1.0 has too. */
export function renderValue(data: unknown): Value {
  if (data === null) throw new Error('TOML has no null')
  if (typeof data !== 'object') return { text: renderScalar(data as string | number | boolean) }
  const value = emptyValue(Array.isArray(data))
  for (const [key, child] of Object.entries(data)) {
    addItem(value.opened, INLINE, value.opened.list ? [] : [key], renderKey([key]), renderValue(child))
  }
  return value
}

// @iarna/toml 3.0 writes 1e-7 as `1e-7.undefined`, and escapes only a string's first control character.
// It escapes none in the literal strings that it picks for a table's values, so it is given one scalar at a time.
function renderScalar(value: string | number | boolean): string {
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    return Number.isInteger(value) ? value.toExponential() : String(value)
  }
  return stringify.value(value).replace(/\p{Cc}/gu, unicodeEscape)
}
