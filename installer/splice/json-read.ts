import { walkJson } from '../../kit/json.ts'
import { LIMITS } from '../../kit/limits.ts'
import { isRecord } from '../../system/values.ts'
import type { Span } from './brackets.ts'
import { keepLast, type SourceText, syntaxRefusal, type Table } from './format.ts'
import { setChild } from './values.ts'

export function readJson(source: SourceText): Table {
  return readStrict(source.text) ?? ((parse(source).value ?? {}) as Table)
}

/** Where the root object and all in it are. A file of only white space and comments has none. */
export const jsonSpan: (source: SourceText) => Span | undefined = keepLast((source) => parse(source).span)

function readStrict(text: string): Table | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return isRecord(value) && fitsIn(value, LIMITS.nesting) ? value : undefined
  } catch {
    return undefined
  }
}

function fitsIn(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return levels > 0 && Object.values(value).every((child) => fitsIn(child, levels - 1))
}

interface Parsed {
  value?: unknown
  span?: Span
}

const NO_KEYS: string[] = []
const LENIENT = { comments: true, trailingCommas: true }

function parse(source: SourceText): Parsed {
  const root: Parsed = {}
  const parents: Required<Parsed>[] = []
  let key = ''
  let keyStart = 0

  const add = (value: unknown, span: Span): void => {
    const parent = parents.at(-1)
    if (!parent) {
      if (!isRecord(value)) throw syntaxRefusal(source, span.start, 'the file must hold an object, `{ … }`')
      Object.assign(root, { value, span })
    } else if (Array.isArray(parent.value)) {
      parent.value.push(value)
      parent.span.entries?.push({ keys: NO_KEYS, start: span.start, value: span })
    } else {
      setChild(parent.value, key, value)
      parent.span.entries?.push({ keys: [key], start: keyStart, value: span })
    }
  }
  const begin = (value: unknown, start: number): void => {
    const span = { start, end: start, entries: [] }
    add(value, span)
    parents.push({ value, span })
  }
  const end = (offset: number): void => {
    const closed = parents.pop()
    if (closed) closed.span.end = offset + 1
  }

  const mistake = walkJson(source.text, LENIENT, {
    begin,
    end,
    key(name, offset) {
      key = name
      keyStart = offset
    },
    literal: (value, start, length) => add(value, { start, end: start + length }),
  })
  if (mistake) throw syntaxRefusal(source, mistake.offset, mistake.message)
  return root
}
