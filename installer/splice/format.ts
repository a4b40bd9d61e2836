import { lineAt, Refusal } from '../../kit/errors.ts'
import { LIMITS } from '../../kit/limits.ts'
import type { Path, Traces } from './types.ts'

export type Table = Record<string, unknown>

/** A file's name, for messages, and its text without a byte order mark. */
export interface SourceText {
  file: string
  text: string
}

export interface Format {
  /** What it calls keys with their values. */
  mapName: string
  read(source: SourceText): Table
  offsetOf(source: SourceText, at: Path): number | undefined
  edit(source: SourceText, traces: Traces): Editor
}

/** A parsed file that takes edits. The caller has checked each path against the file's values. */
export interface Editor {
  /** `old` is the value there now, if any. */
  set(at: Path, value: unknown, old: unknown): void
  append(at: Path, value: unknown): void
  /** Returns the outermost path that is gone: `at`, or a parent that went with it. */
  remove(at: Path): Path
  print(): string
  traces(): Required<Traces>
}

export function refusalAt(
  { file, text }: SourceText,
  offset: number | undefined,
  message: string,
  next: string,
): Refusal {
  return new Refusal({ file, line: offset === undefined ? undefined : lineAt(text, offset), message, next })
}

export function syntaxRefusal(source: SourceText, offset: number, message: string): Refusal {
  return refusalAt(source, offset, message, 'Fix the file, then run the command again.')
}

export function nestingRefusal(source: SourceText, offset: number): Refusal {
  return syntaxRefusal(source, offset, `values are nested more than ${LIMITS.nesting} levels deep`)
}

/** A plan reads a file, asks for lines in it and edits it: this parses it once for all three. */
export function keepLast<Parsed>(parse: (source: SourceText) => Parsed): (source: SourceText) => Parsed {
  let last: { text: string; parsed: Parsed } | undefined
  return (source) => {
    if (last?.text !== source.text) last = { text: source.text, parsed: parse(source) }
    return last.parsed
  }
}
