// Reads the YAML that most manifests and frontmatter are written in. Loading and first running the library takes a sixth of a
// small install. Anything else is left to the library, and so is every mistake.
import { LIMITS } from '../limits.ts'
import type { Yaml } from './yaml.ts'

type Path = (string | number)[]

const UNUSUAL_CHARACTER = /[^\n -~\xa1-\u2027\u202a-\ufefe\uff00-\ufffd]/
const MOST_LEVELS = 12

const KEY = /([A-Za-z][\w./-]{0,99}):(?: +|$)/y
const QUOTED = /"([^"\\]*)"|'([^']*)'/y
/** These start no number, and mean nothing else to YAML. */
const TEXT_START = /^(?:[A-Za-z/$]|[.~]\/|\.\.\/|--?[A-Za-z])/
const WHOLE_NUMBER = /^(?:0|[1-9]\d{0,14})$/
const RESERVED = /^(?:true|false|null)$/i
const UNQUOTED = { block: /(?:[^ :]|:(?=[^ ])| +(?=[^ #]))+/y, flow: /(?:[^ :,[\]{}]|:(?=[\w/])| +(?=[^ #,[\]{}]))+/y }
const BLOCK_TEXT = /([|>])(-?)$/y
const LINE_END = /(?:(?: +|(?<= ))#.*| *)$/y
const MOST_COLUMNS = 5000

const UNUSUAL = Symbol()

function giveUp(): never {
  throw UNUSUAL
}

const indentOf = (line: string): number => line.search(/[^ ]/)

class Reader {
  /** The line of each key and item, by its path. */
  readonly places = new Map<string, number>()
  private readonly lines: string[]
  private row = -1
  private column = 0
  /** Where the key or dash stands whose value is being read. */
  private indent = 0

  constructor(text: string) {
    this.lines = text.split('\n')
    if (this.lines.some((line) => line.length > MOST_COLUMNS)) giveUp()
    this.nextLine()
  }

  whole(): unknown {
    const value = this.column === 0 && !this.isAtItem() ? this.block([]) : giveUp()
    return this.column < 0 ? value : giveUp()
  }

  private get line(): string {
    return this.lines[this.row] ?? ''
  }

  /** Goes to the start of the next that is neither empty nor a comment. After the last, `column` is -1. */
  private nextLine(): void {
    do {
      this.row++
      this.column = indentOf(this.line)
    } while (this.row < this.lines.length && (this.column < 0 || this.line[this.column] === '#'))
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.column
    const found = pattern.exec(this.line)
    if (found) this.column = pattern.lastIndex
    return found
  }

  private skipSpaces(): void {
    while (this.line[this.column] === ' ') this.column++
  }

  /** With the spaces around it. */
  private takeSign(sign: string): boolean {
    this.skipSpaces()
    if (this.line[this.column] !== sign) return false
    this.column++
    this.skipSpaces()
    return true
  }

  private isAtItem(): boolean {
    return this.line.startsWith('- ', this.column)
  }

  private enter(parent: Path, step: string | number): Path {
    const at = [...parent, step]
    if (at.length > MOST_LEVELS || this.places.has(at.join(':'))) giveUp()
    this.places.set(at.join(':'), this.row + 1)
    return at
  }

  private entry(parent: Path, read: (at: Path) => unknown): [string, unknown] {
    const key = this.take(KEY)?.[1]
    return key && !RESERVED.test(key) ? [key, read(this.enter(parent, key))] : giveUp()
  }

  private block(at: Path): unknown {
    const indent = this.column
    const isList = this.isAtItem()
    const members: unknown[] = []
    while (this.column === indent && this.isAtItem() === isList) {
      this.indent = indent
      members.push(isList ? this.item(this.enter(at, members.length)) : this.entry(at, (of) => this.value(of)))
    }
    if (this.column > indent) giveUp()
    return isList ? members : Object.fromEntries(members as [string, unknown][])
  }

  private item(at: Path): unknown {
    this.takeSign('-')
    KEY.lastIndex = this.column
    return KEY.test(this.line) ? this.block(at) : this.restOfLine(at)
  }

  private value(at: Path): unknown {
    const [, style, strip] = this.take(BLOCK_TEXT) ?? []
    if (style) return this.textLines().join(style === '|' ? '\n' : ' ') + (strip ? '' : '\n')
    if (!this.take(LINE_END)) return this.restOfLine(at)
    this.nextLine()
    if (this.column < this.indent || (this.column === this.indent && !this.isAtItem())) return null
    return this.line[this.column] === '[' ? this.restOfLine(at) : this.block(at)
  }

  /** Those of one paragraph, which all start in the same column. */
  private textLines(): string[] {
    const start = indentOf(this.lines[this.row + 1] ?? '')
    if (start <= this.indent) giveUp()
    const lines: string[] = []
    while (indentOf(this.lines[this.row + 1] ?? '') === start) lines.push(`${this.lines[++this.row]}`.slice(start))
    const end = this.row + 1
    this.nextLine()
    const goesOn = this.lines.slice(end, this.row + 1).some((line) => line.startsWith(' '.repeat(this.indent + 1)))
    return goesOn ? giveUp() : lines
  }

  private restOfLine(at: Path): unknown {
    const value = this.inline(at, UNQUOTED.block)
    if (!this.take(LINE_END)) giveUp()
    this.nextLine()
    return value
  }

  private inline(at: Path, unquoted = UNQUOTED.flow): unknown {
    if (this.takeSign('[')) return this.members(']', (index) => this.inline(this.enter(at, index)))
    if (this.takeSign('{')) return Object.fromEntries(this.members('}', () => this.entry(at, (of) => this.inline(of))))
    const quoted = this.take(QUOTED)
    if (quoted) return quoted[1] ?? quoted[2]
    const text = this.take(unquoted)?.[0] ?? giveUp()
    if (text === 'true' || text === 'false' || WHOLE_NUMBER.test(text)) return JSON.parse(text)
    return TEXT_START.test(text) && !RESERVED.test(text) ? text : giveUp()
  }

  private members<T>(end: string, read: (index: number) => T): T[] {
    const members: T[] = []
    for (let mayGoOn = true; !this.takeEnd(end); mayGoOn = this.takeSign(','))
      members.push(mayGoOn ? read(members.length) : giveUp())
    return members
  }

  /** Inside brackets, a line may break between members. */
  private takeEnd(sign: string): boolean {
    if (this.column === this.line.length) {
      this.row++
      this.column = indentOf(this.line)
      if (this.column <= this.indent) giveUp()
    }
    return this.takeSign(sign)
  }
}

/** What the library would give, or undefined. */
export function readSimpleYaml(text: string): Yaml | undefined {
  if (text.length > LIMITS.yamlBytes || UNUSUAL_CHARACTER.test(text)) return undefined
  try {
    const reader = new Reader(text)
    const lineOf: Yaml['lineOf'] = (at) =>
      at.length === 0 ? 1 : (reader.places.get(at.join(':')) ?? lineOf(at.slice(0, -1)))
    return { value: reader.whole(), lineOf }
  } catch (error) {
    if (error === UNUSUAL) return undefined
    throw error
  }
}
