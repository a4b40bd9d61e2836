// Edits inside a TOML inline table or array. Paths start at that value.
import { type BracketItem, type Brackets, itemToward, open, type Value } from './brackets.ts'
import { addItem, type BracketLayout, layoutOf, removeItem, replaceValue } from './items.ts'
import { TOKENS } from './toml-read.ts'
import { renderKey, renderValue } from './toml-render.ts'
import type { Path } from './types.ts'
import { startsWith } from './values.ts'

/** The innermost brackets that hold a path, the rest of the path, and the item that is exactly that, if any. */
interface Place {
  brackets: Brackets
  layout: BracketLayout
  rest: Path
  item?: BracketItem
}

function locate(value: Value, at: Path, outer: BracketLayout): Place | undefined {
  const brackets = open(value, TOKENS)
  if (!brackets) return undefined
  const layout = layoutOf(brackets, outer)
  const item = itemToward(brackets, at)
  const deeper = at.slice(item?.keys.length || 1)
  // Only TOML 1.1 lets an inline table span lines, so none does unless the user's already did.
  if (item && deeper.length > 0) return locate(item.value, deeper, { ...layout, multiline: false })
  return { brackets, layout, rest: at, item }
}

export function findInline(value: Value, at: Path, outer: BracketLayout): Brackets | undefined {
  const found = at.length > 0 ? locate(value, at, outer)?.item?.value : value
  return found && open(found, TOKENS)
}

/** Missing parents become parts of a dotted key. */
export function setInline(value: Value, at: Path, data: unknown, outer: BracketLayout): void {
  const place = locate(value, at, outer)
  if (!place) return
  if (place.item) replaceValue(place.item, place.layout, renderValue(data))
  else {
    removeInline(value, at, outer)
    const { brackets, layout, rest } = locate(value, at, outer) ?? place
    addItem(brackets, layout, rest.map(String), renderKey(rest), renderValue(data))
  }
}

/** `at` leads to a list. */
export function appendInline(value: Value, at: Path, data: unknown, outer: BracketLayout): void {
  const place = locate(value, [...at, -1], outer)
  if (place) addItem(place.brackets, place.layout, [], '', renderValue(data))
}

export function removeInline(value: Value, at: Path, outer: BracketLayout): void {
  const place = locate(value, at, outer)
  if (place) for (const item of itemsAt(place)) removeItem(place.brackets, place.layout, item)
}

export function hasInline(value: Value, at: Path, outer: BracketLayout): boolean {
  const place = locate(value, at, outer)
  return place !== undefined && itemsAt(place).length > 0
}

function itemsAt({ brackets, rest, item }: Place): BracketItem[] {
  return item ? [item] : brackets.items.filter(({ keys }) => startsWith(keys, rest))
}
