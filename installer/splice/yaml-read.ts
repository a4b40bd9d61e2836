// Reads a YAML settings file: its values, and its text as a tree that loses no byte.
import { isAlias, isCollection, isMap, isNode, isPair, isScalar, isSeq, type Node, type Pair, visit } from 'yaml'
import { parseYaml, readYaml } from '../../kit/load/yaml.ts'
import { isRecord } from '../../system/values.ts'
import { type Span, sourceValue, type Value } from './brackets.ts'
import { keepLast, refusalAt, type SourceText, syntaxRefusal, type Table } from './format.ts'
import type { Path } from './types.ts'
import { describePath } from './values.ts'
import type { Block, BlockMember } from './yaml-blocks.ts'

export const TOKENS = /(?<![^\s[{,:])(?:"[^"\\]*(?:\\.[^"\\]*)*"|'(?:[^']|'')*')|((?<!\S)#[^\r\n]*)|,/gs

export function readYamlFile(source: SourceText): Table {
  const loneReturn = source.text.search(/\r(?!\n)/)
  if (loneReturn >= 0)
    throw refusalAt(
      source,
      loneReturn,
      'a line ends in a carriage return alone',
      'Save it with LF or CRLF line endings.',
    )
  const value = readYaml(source.file, source.text).value ?? {}
  if (!isRecord(value)) throw syntaxRefusal(source, 0, 'the file must hold a map of keys')
  return value
}

const documentOf = keepLast(({ text }) => parseYaml(text))

const rangeOf = (node: unknown): [number, number, number] | undefined => (isNode(node) && node.range) || undefined
const keyOf = ({ key }: Pair): string => (isScalar(key) ? `${key.value === null ? '' : key.source}` : '')

function childOf(node: unknown, step: string | number): { start?: number; node: unknown } | undefined {
  if (isSeq(node)) return { start: rangeOf(node.items[Number(step)])?.[0], node: node.items[Number(step)] }
  const pair = isMap(node) ? node.items.find((one) => keyOf(one) === step) : undefined
  return pair && { start: rangeOf(pair.key)?.[0], node: pair.value }
}

/** Of a value that comes by an alias or a merge key, where the nearest one around it starts. */
export function yamlOffset(source: SourceText, at: Path): number | undefined {
  let found: ReturnType<typeof childOf> = { start: 0, node: documentOf(source).contents }
  for (const step of at) found = childOf(found.node, step) ?? { start: found.start, node: undefined }
  return found.start
}

/** Gives the check that refuses to edit a value which stands in several places, as the edit would change them all. */
export function sharingCheck(source: SourceText): (at: Path) => void {
  const document = documentOf(source)
  const used = new Set<string>()
  visit(document, { Alias: (_, alias) => void used.add(alias.source) })
  const isShared = (node: unknown): boolean => isAlias(node) || (isNode(node) && used.has(`${node.anchor}`))
  const isMergedIn = (node: unknown, key: string | number): boolean =>
    isMap(node) && node.items.some((pair) => keyOf(pair) === '<<') && Object.hasOwn(node.toJS(document), key)
  return (at) => {
    let node: unknown = document.contents
    for (const [depth, step] of used.size > 0 ? at.entries() : []) {
      const child = childOf(node, step)
      if (child ? isShared(child.node) : isMergedIn(node, step)) {
        const way = at.slice(0, depth + 1)
        const message = `${describePath(way)} is shared through an anchor, so an edit would change other keys too`
        throw refusalAt(source, yamlOffset(source, way), message, 'Write it out in full, then run the command again.')
      }
      node = child?.node
    }
  }
}

/** A collection with a key that has no value, such as `{ a }`, cannot be opened. */
function spanOf(node: unknown): Span {
  const [start = 0, end = 0] = rangeOf(node) ?? []
  if (!isCollection(node)) return { start, end }
  const entries = node.items.map((item) => {
    const value = spanOf(isPair(item) ? item.value : item)
    return isPair(item)
      ? { keys: [keyOf(item)], start: rangeOf(item.key)?.[0] ?? 0, value }
      : { keys: [], start: value.start, value }
  })
  return { start, end, entries: entries.every(({ value }) => value.end > 0) ? entries : undefined }
}

const isBlock = (node: unknown): node is Node & { items: unknown[] } => isCollection(node) && !node.flow

/** Cuts the text into entries, from front to back. */
class Cutter {
  private readonly text: string
  position = 0

  constructor(text: string) {
    this.text = text
  }

  block(node: Node & { items: unknown[] }): Block {
    const compact = this.position > 0 && this.text[this.position - 1] !== '\n'
    const first = this.entryStart()
    const column = first - (this.text.lastIndexOf('\n', first - 1) + 1)
    const entries = node.items.map((item) => this.entry(item))
    return { list: isSeq(node), column, compact, entries, tail: '' }
  }

  value(node: unknown): Value {
    const span = spanOf(node)
    this.position = span.end
    return sourceValue(this.text, span)
  }

  take(end: number): string {
    const start = this.position
    this.position = Math.max(start, end)
    return this.text.slice(start, this.position)
  }

  /** Past blank lines, comments, indentation and what starts the document. */
  private entryStart(): number {
    const filler = /(?:\s|#.*|^%.*|^---(?=\s))*/my
    filler.lastIndex = this.position
    filler.test(this.text)
    return filler.lastIndex
  }

  private restOfLine(): string {
    return this.text[this.position - 1] === '\n' ? '' : this.take(this.text.indexOf('\n', this.position) + 1)
  }

  private entry(item: unknown): BlockMember {
    const [key, node] = isPair(item) ? [keyOf(item), item.value] : [undefined, item]
    const before = this.take(this.entryStart())
    const start = rangeOf(node)?.[0] ?? rangeOf(isPair(item) && item.key)?.[1] ?? this.position
    if (isBlock(node)) {
      const lineEnd = this.text.indexOf('\n', this.position) + 1
      const head = this.take(Math.min(start, lineEnd))
      return { before, key, head, value: this.block(node), after: '' }
    }
    const head = this.take(start)
    return { before, key, head, value: rangeOf(node) ? this.value(node) : { text: '' }, after: this.restOfLine() }
  }
}

export interface Tree {
  before: string
  root: Block | Value
  after: string
}

/** The text ends in a line break, or is empty. */
export function yamlTree(source: SourceText): Tree {
  const { text } = source
  const { contents } = documentOf(source)
  const cutter = new Cutter(text)
  if (!isCollection(contents)) {
    const end = /^\.\.\.\s/m.exec(text)?.index ?? text.length
    const root = { list: false, column: 0, compact: false, entries: [], tail: '' }
    return { before: text.slice(0, end), root, after: text.slice(end) }
  }
  const before = contents.flow ? cutter.take(contents.range[0]) : ''
  const root = contents.flow ? cutter.value(contents) : cutter.block(contents)
  return { before, root, after: cutter.take(text.length) }
}
