import {
  attachTraces,
  type Brackets,
  collectTraces,
  emptyValue,
  type Item,
  itemToward,
  offsetIn,
  open,
  print,
  sourceValue,
  type Value,
} from './brackets.ts'
import { type Editor, refusalAt, type Source } from './format.ts'
import { addItem, type Layout, layoutOf, PLAIN, removeItem, replaceValue } from './items.ts'
import { jsonSpan } from './json-read.ts'
import { eolOf, isBlank, withoutEol } from './text.ts'
import type { Path, Traces } from './types.ts'
import { describePath, lastKey } from './values.ts'

const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|(\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)|,/g

interface Level {
  brackets: Brackets
  layout: Layout
}

export class JsonEditor implements Editor {
  private readonly source: Source
  private readonly root: Value
  private readonly layout: Layout
  private readonly before: string
  private readonly after: string

  constructor(source: Source, traces: Traces) {
    const { text } = source
    const span = jsonSpan(source)
    const eol = eolOf(text)
    this.source = source
    if (span) {
      this.root = sourceValue(text, span)
      this.before = text.slice(0, span.start)
      this.after = text.slice(span.end)
    } else {
      const endsLine = text === '' || text.endsWith('\n')
      this.root = createdValue(false)
      this.before = endsLine ? text : text + eol
      this.after = endsLine ? eol : ''
    }
    const indentStep = /\n([ \t]+)"/.exec(this.root.text)?.[1] ?? PLAIN.indentStep
    this.layout = { ...PLAIN, tokens: TOKENS, eol, indentStep }
    attachTraces(traces, (at) => this.find(at))
  }

  set(at: Path, value: unknown): void {
    const parent = this.descend(at.slice(0, -1), false)
    const item = this.itemAt(parent.brackets, at)
    if (item) replaceValue(item, parent.layout, render(value, parent.layout))
    else add(parent, lastKey(at), render(value, parent.layout))
  }

  append(at: Path, value: unknown): void {
    const list = this.descend(at, true)
    add(list, 0, render(value, list.layout))
  }

  remove(at: Path): Path {
    const parent = at.slice(0, -1)
    const { brackets, layout } = this.descend(parent, false)
    const item = this.itemAt(brackets, at)
    if (item) removeItem(brackets, layout, item)
    return parent.length > 0 && isSpent(brackets) ? this.remove(parent) : at
  }

  print(): string {
    const { before, root, after } = this
    if (!root.opened || !isSpent(root.opened)) return before + print(root) + after
    return after ? before + after.replace(/^\r?\n/, '') : withoutEol(before)
  }

  traces(): Required<Traces> {
    const traces = { containers: [], separators: {} }
    collectTraces(this.root, [], traces)
    return traces
  }

  private find(at: Path): Brackets | undefined {
    let brackets = open(this.root, TOKENS)
    for (const key of at) {
      const item: Item | undefined = brackets && itemToward(brackets, [key])
      brackets = item && open(item.value, TOKENS)
    }
    return brackets
  }

  /** The container at `at`, made if missing, as is each object on the way. */
  private descend(at: Path, list: boolean): Level {
    let level = enter(this.root, this.layout)
    at.forEach((key, depth) => {
      const item = this.itemAt(level.brackets, at.slice(0, depth + 1))
      const value = item?.value ?? createdValue(list && depth === at.length - 1)
      if (!item) add(level, key, value)
      level = enter(value, level.layout)
    })
    return level
  }

  private itemAt(parent: Brackets, at: Path): Item | undefined {
    const key = lastKey(at)
    const item = itemToward(parent, [key])
    if (parent.list || !item || item === parent.items.find(({ keys }) => keys[0] === key)) return item
    const offset = this.root.span && offsetIn(this.root.span, at)
    const message = `${describePath(at)} is there twice, so it is not clear which one to edit`
    throw refusalAt(this.source, offset, message, 'Merge the two into one, then run the command again.')
  }
}

function createdValue(list: boolean): Value {
  const value = emptyValue(list)
  value.opened.created = true
  return value
}

/** Whether we made these brackets and nothing is left in them, not even a comment. */
function isSpent({ created, items, tail }: Brackets): boolean {
  return created === true && items.length === 0 && isBlank(tail)
}

function enter(value: Value, outer: Layout): Level {
  const brackets = open(value, TOKENS)
  if (!brackets) throw new Error('An edit reached into a scalar')
  return { brackets, layout: layoutOf(brackets, outer) }
}

function add({ brackets, layout }: Level, key: string | number, value: Value): void {
  addItem(brackets, layout, brackets.list ? [] : [String(key)], JSON.stringify(key), value)
}

function render(data: unknown, outer: Layout): Value {
  if (typeof data !== 'object' || data === null) return { text: JSON.stringify(data) }
  const value = emptyValue(Array.isArray(data))
  const level = enter(value, outer)
  for (const [key, child] of Object.entries(data)) add(level, key, render(child, level.layout))
  return value
}
