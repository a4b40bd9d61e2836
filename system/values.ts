// Narrows values that came from outside, such as a payload or a config file.
import { literalPattern } from './escapes.ts'

export type Payload = Record<string, unknown>

export function isRecord(value: unknown): value is Payload {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
export const recordOf = (value: unknown): Payload => (isRecord(value) ? value : {})
export const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)
export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

/** Each text in `value`, however deep. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}

/** `value` in the same shape, with each text changed. `key` is the name of the field that holds it. */
export function mapTexts<T>(value: T, change: (text: string, key: string) => string, key = ''): T {
  if (typeof value === 'string') return change(value, key) as T
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, key)) as T
  if (!isRecord(value) || Object.prototype.toString.call(value) !== '[object Object]') return value
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapTexts(item, change, name)])) as T
}

/** A pattern for any of these texts. Of two that start alike, it takes the longer. */
export function anyOf(texts: string[]): RegExp {
  const longestFirst = texts.toSorted((a, b) => b.length - a.length)
  return new RegExp(longestFirst.map(literalPattern).join('|'), 'g')
}

/** Past this length, one pass with a pattern costs less than a pass for each part. */
const LONG_TEXT = 100_000

/** Those of `parts` that `text` holds. In a long text, one that stands only within another is left out. */
export function partsIn(text: string, parts: string[]): string[] {
  if (text.length < LONG_TEXT || parts.length < 2) return parts.filter((part) => text.includes(part))
  return [...new Set(text.match(anyOf(parts)))]
}

/** The JSON object that `text` is. Undefined for any other text or value. */
export function parsedRecord(text: unknown): Payload | undefined {
  try {
    const value: unknown = JSON.parse(textOf(text) ?? '')
    return isRecord(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** Whether a variable or a setting says yes, as most programs read one. */
export const isOn = (value: unknown): boolean => /^(1|true|yes|on)$/i.test(`${value}`)

/** A copy as it would be read back from a JSON file, and so without the keys that are undefined. */
export const asStored = <T>(value: T): T => JSON.parse(JSON.stringify(value))
