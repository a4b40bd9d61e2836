// Comma-separated items between brackets: JSON's objects and lists, TOML's inline tables and arrays.
// A value stays source text until an edit reaches into it, and opening one loses no byte.
import type { Path, Traces } from './types.ts'
import { startsWith } from './values.ts'

/** Where a parser found a value. A list's entries have no keys; a dotted TOML key has several. */
export interface Span {
  start: number
  end: number
  entries?: { keys: string[]; start: number; value: Span }[]
}

export interface Value {
  text: string
  span?: Span
  opened?: Brackets
}

export interface BracketItem {
  /** White space and comments since the last comma or the opening bracket. */
  before: string
  keys: string[]
  /** The key and what follows it, up to the value. */
  head: string
  value: Value
  /** White space and comments between the value and its comma. */
  after: string
}

export interface Brackets {
  list: boolean
  items: BracketItem[]
  trailingComma: boolean
  /** White space and comments before the closing bracket. */
  tail: string
  created?: boolean
  /** The spaces that closed it while it was empty, or a line feed if a line break did, which is still in `tail`. */
  emptySpace?: string
}

/** A global pattern for a format's strings, its comments (group 1) and commas. */
export type Tokens = RegExp

export function commentsIn(text: string, tokens: Tokens): string[] {
  return [...text.matchAll(tokens)].flatMap((match) => match[1] ?? [])
}

export function sourceValue(text: string, span: Span): Value {
  return { text: text.slice(span.start, span.end), span }
}

export function emptyValue(list: boolean): Value & { opened: Brackets } {
  return { text: '', opened: { list, items: [], trailingComma: false, tail: '' } }
}

/** The value's items, or nothing if it is a scalar. */
export function open(value: Value, tokens: Tokens): Brackets | undefined {
  const { text, span } = value
  if (value.opened || !span?.entries) return value.opened
  const slice = (from: number, to: number): string => text.slice(from - span.start, to - span.start)
  const items: BracketItem[] = []
  let position = span.start + 1
  let comma = -1
  const gapUpTo = (end: number): string => {
    const gap = slice(position, end)
    const last = items.at(-1)
    comma = commaIn(gap, tokens)
    if (last && comma > 0) last.after = gap.slice(0, comma)
    return gap.slice(comma + 1)
  }
  for (const { keys, start, value: inner } of span.entries) {
    const before = gapUpTo(start)
    const child = { text: slice(inner.start, inner.end), span: inner }
    items.push({ before, keys, head: slice(start, inner.start), value: child, after: '' })
    position = inner.end
  }
  const tail = gapUpTo(span.end - 1)
  value.opened = { list: text[0] === '[', items, trailingComma: comma !== -1, tail }
  return value.opened
}

function commaIn(gap: string, tokens: Tokens): number {
  if (gap[0] === ',') return 0
  return [...gap.matchAll(tokens)].find((match) => match[0] === ',')?.index ?? -1
}

export function print({ text, opened }: Value): string {
  if (!opened) return text
  const items = opened.items.map((item) => item.before + item.head + print(item.value) + item.after)
  const inside = items.join(',') + (opened.trailingComma ? ',' : '') + opened.tail
  return opened.list ? `[${inside}]` : `{${inside}}`
}

/** The item that holds `at` or is it. Of duplicate keys the last counts. */
export function itemToward({ list, items }: Brackets, at: Path): BracketItem | undefined {
  if (list) return typeof at[0] === 'number' ? items[at[0]] : undefined
  return items.findLast((item) => startsWith(at, item.keys))
}

export function offsetIn(span: Span, at: Path): number | undefined {
  const [key] = at
  if (key === undefined) return span.start
  const entry =
    typeof key === 'number'
      ? span.entries?.[key]
      : (span.entries?.findLast(({ keys }) => keys.length > 0 && startsWith(at, keys)) ??
        span.entries?.find(({ keys }) => startsWith(keys, at)))
  if (!entry || (typeof key === 'number' && entry.keys.length > 0)) return undefined
  return offsetIn(entry.value, at.slice(entry.keys.length || 1))
}

/** Notes each trace on its brackets, where it follows them as list indexes shift. One that fits nothing is dropped. */
export function attachTraces(traces: Traces, find: (at: Path) => Brackets | undefined): void {
  const inUse = (at: unknown): Brackets | undefined => {
    const brackets = Array.isArray(at) ? find(at) : undefined
    return brackets?.items.length ? brackets : undefined
  }
  for (const at of traces.containers ?? []) {
    const brackets = inUse(at)
    if (brackets) brackets.created = true
  }
  for (const [key, space] of Object.entries(traces.separators ?? {})) {
    const brackets = /^(?:\n|[ \t]*)$/.test(space) ? inUse(parseKey(key)) : undefined
    if (brackets) brackets.emptySpace = space
  }
}

function parseKey(key: string): unknown {
  try {
    return JSON.parse(key)
  } catch {
    return undefined
  }
}

export function collectTraces({ opened }: Value, at: Path, traces: Required<Traces>): void {
  if (!opened?.items.length) return
  if (opened.created) traces.containers.push(at)
  if (opened.emptySpace !== undefined) traces.separators[JSON.stringify(at)] = opened.emptySpace
  opened.items.forEach(({ keys, value }, index) => {
    if (value.opened) collectTraces(value, [...at, ...(opened.list ? [index] : keys)], traces)
  })
}
