import { type AST, ParseError, parseTOML } from 'toml-eslint-parser'
import { LIMITS } from '../../kit/limits.ts'
import { offsetIn, type Span } from './brackets.ts'
import { keepLast, nestingRefusal, type SourceText, syntaxRefusal, type Table } from './format.ts'
import type { Path } from './types.ts'
import { containerAt, setAt, startsWith } from './values.ts'

/** Strings (a missing end runs on, which keeps the scan linear), comments (group 1), commas and brackets. */
export const TOKENS =
  /"""(?:\\[\s\S]?|[^\\])*?(?:"{3,5}|$)|'''[\s\S]*?(?:'{3,5}|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\n]*'?|(#[^\r\n]*)|[,[\]{}]/g

/** The root's keys, or a header and its keys. A path counts through `[[lists]]` by index. */
export interface ParsedSection {
  path: Path
  header?: Span
  pairs: AST.TOMLKeyValue[]
}

export const tomlSections: (source: SourceText) => ParsedSection[] = keepLast((source) => {
  const root: ParsedSection = { path: [], pairs: [] }
  const sections = [root]
  for (const node of parse(source).body[0].body) {
    if (node.type === 'TOMLKeyValue') root.pairs.push(node)
    else {
      const header = { start: node.range[0], end: node.key.range[1] }
      sections.push({ path: node.resolvedKey, header, pairs: node.body })
    }
  }
  return sections
})

function parse(source: SourceText): AST.TOMLProgram {
  const loneReturn = source.text.search(/\r(?!\n)/)
  if (loneReturn !== -1) throw syntaxRefusal(source, loneReturn, 'not valid TOML: carriage return with no line feed')
  const longestToken = scan(source)
  try {
    return parseTOML(source.text, { tomlVersion: '1.1' })
  } catch (error) {
    // toml-eslint-parser 1.0 passes a string's characters as arguments, which overflows past about 120,000.
    if (error instanceof RangeError) throw syntaxRefusal(source, longestToken, 'a value is too long to read')
    if (!(error instanceof ParseError)) throw error
    const problem = error.message.replace(/code point.*/s, 'character').replace(/^./, (first) => first.toLowerCase())
    throw syntaxRefusal(source, error.index, `not valid TOML: ${problem}`)
  }
}

/** Refuses deep brackets before the parser recurses into them. Returns the offset of the longest token. */
function scan(source: SourceText): number {
  let depth = 0
  let longest = { length: 0, index: 0 }
  for (const { 0: token, index } of source.text.matchAll(TOKENS)) {
    if (token === '[' || token === '{') depth++
    else if (token === ']' || token === '}') depth--
    else if (token.length > longest.length) longest = { length: token.length, index }
    if (depth > LIMITS.nesting) throw nestingRefusal(source, index)
  }
  return longest.index
}

export function keysOf(pair: AST.TOMLKeyValue): string[] {
  return pair.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value))
}

export function spanOf(node: AST.TOMLContentNode): Span {
  const [start, end] = node.range
  if (node.type === 'TOMLValue') return { start, end }
  const entries =
    node.type === 'TOMLArray'
      ? node.elements.map((element) => ({ keys: [], start: element.range[0], value: spanOf(element) }))
      : node.body.map((pair) => ({ keys: keysOf(pair), start: pair.range[0], value: spanOf(pair.value) }))
  return { start, end, entries }
}

/** Dates and times are read as their text. The parser's own converter would follow a `__proto__` key. */
export function readToml(source: SourceText): Table {
  const checkDepth = (level: number, offset: number): void => {
    if (level > LIMITS.nesting) throw nestingRefusal(source, offset)
  }
  const fill = (table: Table, pairs: AST.TOMLKeyValue[], level: number): Table => {
    for (const pair of pairs) {
      const keys = keysOf(pair)
      checkDepth(level + keys.length - 1, pair.range[0])
      setAt(table, keys, convert(pair.value, level + keys.length))
    }
    return table
  }
  const convert = (node: AST.TOMLContentNode, level: number): unknown => {
    if (node.type === 'TOMLValue') return 'datetime' in node ? node.datetime : node.value
    checkDepth(level, node.range[0])
    return node.type === 'TOMLArray'
      ? node.elements.map((item) => convert(item, level + 1))
      : fill({}, node.body, level)
  }

  const root: Table = {}
  for (const { path, header, pairs } of tomlSections(source)) {
    checkDepth(path.length + 1, header?.start ?? 0)
    fill(containerAt(root, path, false) as Table, pairs, path.length + 1)
  }
  return root
}

/** Where a section speaks of `at`. Unless it is `exact`, that is only of something inside it. */
function mentionIn({ path, header, pairs }: ParsedSection, at: Path): { offset?: number; exact: boolean } {
  if (startsWith(path, at)) return { offset: header?.start ?? 0, exact: path.length === at.length }
  if (!startsWith(at, path)) return { exact: false }
  const rest = at.slice(path.length)
  const holder = pairs.find((pair) => startsWith(rest, keysOf(pair)))
  if (holder) return { offset: offsetIn(spanOf(holder.value), rest.slice(keysOf(holder).length)), exact: true }
  return { offset: pairs.find((pair) => startsWith(keysOf(pair), rest))?.range[0], exact: false }
}

export function tomlOffset(source: SourceText, at: Path): number | undefined {
  let firstMention: number | undefined
  for (const section of tomlSections(source)) {
    const { offset, exact } = mentionIn(section, at)
    if (exact) return offset
    firstMention ??= offset
  }
  return firstMention
}
