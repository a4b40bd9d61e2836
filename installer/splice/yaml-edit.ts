// Edits a YAML settings file. What is new is indented like the rest, or goes between the brackets that are there.
import { BracketEditor, isSpent } from './bracket-edit.ts'
import { attachTraces, collectTraces, commentsIn, type Value } from './brackets.ts'
import { type Editor, refusalAt, type SourceText } from './format.ts'
import { PLAIN } from './items.ts'
import { eolOf, withoutEol } from './text.ts'
import type { Path, Traces } from './types.ts'
import { describePath } from './values.ts'
import {
  addBlock,
  addEntry,
  type Block,
  type BlockMember,
  dropEntry,
  isBlock,
  isSpentBlock,
  printNode,
  replaceEntry,
  type YamlStyle,
} from './yaml-blocks.ts'
import { sharingCheck, TOKENS, type Tree, yamlOffset, yamlTree } from './yaml-read.ts'

/** The innermost block or brackets on the way to a path, and the rest of the way. */
interface Place {
  node: Block | Value
  rest: Path
  /** Of the block around `node`. */
  column: number
}

const comments = (text: string): string[] => commentsIn(text, TOKENS)

const entryAt = ({ list, entries }: Block, step: string | number | undefined): BlockMember | undefined =>
  list ? entries[Number(step)] : entries.find(({ key }) => key === step)

/** How much further in than its key the first map or list in the file is. */
function stepIn(node: Block | Value, list: boolean): number | undefined {
  if (!isBlock(node)) return undefined
  for (const { value } of node.entries) {
    const step = !node.list && isBlock(value) && value.list === list ? value.column - node.column : stepIn(value, list)
    if (step !== undefined) return step
  }
  return undefined
}

function collect(node: Block | Value, at: Path, traces: Required<Traces>): void {
  if (!isBlock(node)) {
    collectTraces(node, at, traces)
    return
  }
  if (node.created && node.entries.length > 0) traces.containers.push(at)
  for (const [index, { key, value }] of node.entries.entries()) collect(value, [...at, key ?? index], traces)
}

export class YamlEditor implements Editor {
  private readonly source: SourceText
  private readonly tree: Tree
  private readonly style: YamlStyle
  private readonly endsLine: boolean
  private readonly refuseShared: (at: Path) => void

  constructor({ file, text }: SourceText, traces: Traces) {
    const eol = eolOf(text)
    this.endsLine = text === '' || text.endsWith('\n')
    this.source = { file, text: this.endsLine ? text : text + eol }
    this.tree = yamlTree(this.source)
    this.refuseShared = sharingCheck(this.source)
    const mapStep = stepIn(this.tree.root, false) ?? 2
    this.style = { eol, mapStep, listStep: stepIn(this.tree.root, true) ?? mapStep }
    for (const at of traces.containers ?? []) {
      const { node, rest } = this.locate(at)
      if (isBlock(node) && rest.length === 0) node.created = true
    }
    attachTraces(traces, (at) => {
      const place = this.locate(at)
      return this.inBrackets(place, at)?.find(place.rest)
    })
  }

  set(at: Path, value: unknown): void {
    this.refuseShared(at)
    const place = this.locate(at.slice(0, -1))
    const [last] = at.slice(-1) as [string | number]
    const brackets = this.inBrackets(place, at.slice(0, -1))
    if (brackets) {
      brackets.set([...place.rest, last], value)
      return
    }
    const block = this.made(place, false)
    const entry = entryAt(block, last)
    if (entry) replaceEntry(block, entry, value, comments, this.style)
    else addEntry(block, `${last}`, value, this.style)
  }

  append(at: Path, value: unknown): void {
    this.refuseShared(at)
    const place = this.locate(at)
    const brackets = this.inBrackets(place, at)
    if (brackets) brackets.append(place.rest, value)
    else addEntry(this.made(place, true), undefined, value, this.style)
  }

  remove(at: Path): Path {
    this.refuseShared(at)
    const parent = at.slice(0, -1)
    const place = this.locate(parent)
    const { node, rest } = place
    const outside = parent.slice(0, parent.length - rest.length)
    if (isBlock(node)) {
      dropEntry(node, entryAt(node, at.at(-1)) as BlockMember, comments, this.style)
      return parent.length > 0 && isSpentBlock(node) ? this.remove(parent) : at
    }
    const gone = this.inBrackets(place, parent)?.remove(at.slice(outside.length)) ?? []
    return outside.length > 0 && node.opened && isSpent(node.opened) ? this.remove(outside) : [...outside, ...gone]
  }

  print(): string {
    const { before, root, after } = this.tree
    const text = before + printNode(root, this.style.eol) + after
    return this.endsLine ? text : withoutEol(text)
  }

  traces(): Required<Traces> {
    const traces = { containers: [], separators: {} }
    collect(this.tree.root, [], traces)
    return traces
  }

  private locate(at: Path): Place {
    let place: Place = { node: this.tree.root, rest: at, column: 0 }
    while (isBlock(place.node) && place.rest.length > 0) {
      const entry = entryAt(place.node, place.rest[0])
      if (!entry) break
      place = { node: entry.value, rest: place.rest.slice(1), column: place.node.column }
    }
    return place
  }

  /** Undefined for a block. `at` is the path that led to the place. */
  private inBrackets({ node, rest, column }: Place, at: Path): BracketEditor | undefined {
    if (isBlock(node)) return undefined
    const indent = ' '.repeat(column)
    const layout = {
      ...PLAIN,
      tokens: TOKENS,
      eol: this.style.eol,
      multiline: false,
      commentGap: ' ',
      indent: `${indent} `,
    }
    return new BracketEditor(node, layout, (inner) => {
      const way = [...at.slice(0, at.length - rest.length), ...inner]
      const next = 'Write it as plain keys and values, then run the command again.'
      const message = `${describePath(way)} cannot be edited as it is written`
      return refusalAt(this.source, yamlOffset(this.source, way), message, next)
    })
  }

  /** The block at the end of the way, made if missing, as is each map before it. */
  private made({ node, rest }: Place, list: boolean): Block {
    return rest.reduce((parent: Block, key, depth) => {
      const block = addBlock(parent, `${key}`, list && depth === rest.length - 1, this.style)
      block.created = true
      return block
    }, node as Block)
  }
}
