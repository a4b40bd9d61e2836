// Edits a value in brackets, and writes what is new as JSON: a whole JSON file, or a flow collection in YAML.
import { type BracketItem, type Brackets, emptyValue, itemToward, open, type Value } from './brackets.ts'
import { addItem, type BracketLayout, layoutOf, removeItem, replaceValue } from './items.ts'
import { isBlank } from './text.ts'
import type { Path } from './types.ts'
import { lastKey } from './values.ts'

interface Level {
  brackets: Brackets
  layout: BracketLayout
}

/** Paths start at `root`. */
export class BracketEditor {
  private readonly root: Value
  private readonly layout: BracketLayout
  private readonly unclear: (at: Path) => Error

  /** `unclear` refuses a path that does not lead to just one value. */
  constructor(root: Value, layout: BracketLayout, unclear: (at: Path) => Error) {
    this.root = root
    this.layout = layout
    this.unclear = unclear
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

  find(at: Path): Brackets | undefined {
    let brackets = open(this.root, this.layout.tokens)
    for (const key of at) {
      const item: BracketItem | undefined = brackets && itemToward(brackets, [key])
      brackets = item && open(item.value, this.layout.tokens)
    }
    return brackets
  }

  /** The container at `at`, made if missing, as is each object on the way. */
  private descend(at: Path, list: boolean): Level {
    let level = this.enter(this.root, this.layout, [])
    at.forEach((key, depth) => {
      const way = at.slice(0, depth + 1)
      const item = this.itemAt(level.brackets, way)
      const value = item?.value ?? createdValue(list && depth === at.length - 1)
      if (!item) add(level, key, value)
      level = this.enter(value, level.layout, way)
    })
    return level
  }

  private enter(value: Value, outer: BracketLayout, at: Path): Level {
    const brackets = open(value, outer.tokens)
    if (!brackets) throw this.unclear(at)
    return { brackets, layout: layoutOf(brackets, outer) }
  }

  private itemAt(parent: Brackets, at: Path): BracketItem | undefined {
    const key = lastKey(at)
    const item = itemToward(parent, [key])
    if (parent.list || !item || item === parent.items.find(({ keys }) => keys[0] === key)) return item
    throw this.unclear(at)
  }
}

export function createdValue(list: boolean): Value {
  const value = emptyValue(list)
  value.opened.created = true
  return value
}

/** Whether we made these brackets and nothing is left in them, not even a comment. */
export function isSpent({ created, items, tail }: Brackets): boolean {
  return created === true && items.length === 0 && isBlank(tail)
}

function add({ brackets, layout }: Level, key: string | number, value: Value): void {
  addItem(brackets, layout, brackets.list ? [] : [String(key)], JSON.stringify(key), value)
}

function render(data: unknown, outer: BracketLayout): Value {
  if (typeof data !== 'object' || data === null) return { text: JSON.stringify(data) }
  const value = emptyValue(Array.isArray(data))
  const level = { brackets: value.opened, layout: layoutOf(value.opened, outer) }
  for (const [key, child] of Object.entries(data)) add(level, key, render(child, level.layout))
  return value
}
