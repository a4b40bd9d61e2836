// A TOML file as sections of whole lines. `dropSection` undoes `addSection` exactly, blank line included.
import { commentsIn, print, sourceValue, type Value } from './brackets.ts'
import type { SourceText } from './format.ts'
import { eolOf, indentOf, isBlank, splitLines, withoutEol } from './text.ts'
import { keysOf, spanOf, TOKENS, tomlSections } from './toml-read.ts'
import { renderKey, renderValue } from './toml-render.ts'
import type { Path } from './types.ts'

export interface Pair {
  keys: Path
  /** From the start of the line to the value, and from the value to the end of its last line. */
  head: string
  value: Value
  rest: string
}

/** A string is a blank line or a comment line. */
export type TomlLine = Pair | string

export interface TomlSection {
  path: Path
  /** The header's whole line. The root has none. */
  header: string
  lines: TomlLine[]
  created?: boolean
}

export function isPair(line: TomlLine | undefined): line is Pair {
  return typeof line === 'object'
}

function isComment(line: TomlLine | undefined): line is string {
  return typeof line === 'string' && !isBlank(line)
}

function isBlankLine(line: TomlLine | undefined): boolean {
  return typeof line === 'string' && isBlank(line)
}

function printLine(line: TomlLine): string {
  return isPair(line) ? line.head + print(line.value) + line.rest : line
}

export class TomlLines {
  readonly sections: TomlSection[] = []
  readonly eol: string
  private readonly finalNewline: boolean

  constructor(source: SourceText) {
    this.eol = eolOf(source.text)
    this.finalNewline = source.text === '' || source.text.endsWith('\n')
    const text = this.finalNewline ? source.text : source.text + this.eol
    let position = 0
    const take = (end: number): string => {
      const taken = text.slice(position, end)
      position = end
      return taken
    }
    const takeLinesBefore = (offset: number): void => {
      const lines = splitLines(take(text.lastIndexOf('\n', offset) + 1))
      for (const line of lines) this.sections.at(-1)?.lines.push(line)
    }
    const takeRestOfLine = (offset: number): string => take(text.indexOf('\n', offset) + 1)

    for (const { path, header, pairs } of tomlSections(source)) {
      if (header) takeLinesBefore(header.start)
      const section: TomlSection = { path, header: header ? takeRestOfLine(header.end) : '', lines: [] }
      this.sections.push(section)
      for (const pair of pairs) {
        const span = spanOf(pair.value)
        takeLinesBefore(pair.range[0])
        const head = take(span.start)
        position = span.end
        section.lines.push({ keys: keysOf(pair), head, value: sourceValue(text, span), rest: takeRestOfLine(span.end) })
      }
    }
    takeLinesBefore(text.length)
  }

  print(): string {
    const text = this.sections.map(({ header, lines }) => header + lines.map(printLine).join('')).join('')
    return this.finalNewline ? text : withoutEol(text)
  }

  addSection(path: Path): TomlSection {
    const last = this.sections.at(-1)
    if (last?.header || last?.lines.length) last.lines.push(this.eol)
    const header = typeof path.at(-1) === 'number' ? `[[${renderKey(path.slice(0, -1))}]]` : `[${renderKey(path)}]`
    const section = { path, header: header + this.eol, lines: [] }
    this.sections.push(section)
    return section
  }

  /** Comments in the section stay, as lines of the section before it. */
  dropSection(section: TomlSection): void {
    const index = this.sections.indexOf(section)
    const previous = this.sections[index - 1]
    if (!previous) return
    const end = section.lines.findLastIndex(isPair) + 1
    const comments = this.commentLines(section.header + section.lines.slice(0, end).map(printLine).join(''))
    const left = [...comments, ...section.lines.slice(end)]
    if (comments.length === 0) {
      if (isBlankLine(previous.lines.at(-1))) previous.lines.pop()
      else if (isBlankLine(left[0]) && !previous.header) left.shift()
    }
    previous.lines = previous.lines.concat(left)
    this.sections.splice(index, 1)
  }

  /** Adds a key after `sibling`, or else after the section's last key. */
  addPair(section: TomlSection, keys: Path, value: unknown, sibling = section.lines.findLast(isPair)): void {
    const index = sibling ? section.lines.indexOf(sibling) + 1 : section.header ? 0 : this.endOfPreamble(section)
    const assign = sibling && /\S=$/.test(sibling.head) ? '=' : ' = '
    const head = indentOf(sibling?.head ?? section.header) + renderKey(keys) + assign
    section.lines.splice(index, 0, { keys, head, value: renderValue(value), rest: this.eol })
  }

  /** Comments inside the old value move to just above the key. */
  replaceValue(section: TomlSection, pair: Pair, value: unknown): void {
    section.lines = section.lines.flatMap((line) =>
      line === pair ? [...this.commentLines(print(pair.value)), pair] : line,
    )
    pair.value = renderValue(value)
  }

  /** Takes out keys but not their comments, and the header too if we wrote it and nothing is left under it. */
  dropPairs(section: TomlSection, unwanted: (pair: Pair) => boolean): void {
    const { header, lines } = section
    const isSpent = section.created && lines.every((line) => !isPair(line) || unwanted(line))
    if (isSpent && commentsIn(header + this.ownLines(section).map(printLine).join(''), TOKENS).length === 0) {
      this.dropSection(section)
    } else {
      section.lines = lines.flatMap((line) =>
        isPair(line) && unwanted(line) ? this.commentLines(printLine(line)) : line,
      )
    }
  }

  /** Without what follows a blank line after the last key, or introduces the next header. */
  private ownLines(section: TomlSection): TomlLine[] {
    const { lines } = section
    const lastPair = lines.findLastIndex(isPair)
    const blank = lines.findIndex((line, index) => index > lastPair && isBlankLine(line))
    return lines.slice(0, blank === -1 ? this.startOfNextIntro(section) : blank)
  }

  /** Where the comments that sit directly on the next header start. `#:schema` is about the file, not a table. */
  private startOfNextIntro(section: TomlSection): number {
    if (section === this.sections.at(-1)) return section.lines.length
    return section.lines.findLastIndex((line) => !isComment(line) || line.startsWith('#:')) + 1
  }

  private endOfPreamble(root: TomlSection): number {
    return root.lines.slice(0, this.startOfNextIntro(root)).findLastIndex(isComment) + 1
  }

  private commentLines(text: string): string[] {
    return commentsIn(text, TOKENS).map((comment) => comment + this.eol)
  }
}
