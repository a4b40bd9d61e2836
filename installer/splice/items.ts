// Adds and removes items between brackets in the style of their neighbours. `removeItem` undoes `addItem` exactly.
import { type BracketItem, type Brackets, commentsIn, print, type Tokens, type Value } from './brackets.ts'
import { indentOf, isBlank } from './text.ts'

/** How the items of one pair of brackets are written. */
export interface BracketLayout {
  tokens: Tokens
  eol: string
  multiline: boolean
  /** Of the items' lines, and of the line that holds the opening bracket. */
  indent: string
  outerIndent: string
  indentStep: string
  trailingComma: boolean
  /** Between a key and its value. */
  assign: string
  /** On one line: after a comma, and just inside braces. */
  gap: string
  padding: string
  /** What must stand between a comment and what it follows. */
  commentGap: string
}

export const PLAIN: Omit<BracketLayout, 'tokens'> = {
  eol: '\n',
  multiline: true,
  indent: '',
  outerIndent: '',
  indentStep: '  ',
  trailingComma: false,
  assign: ': ',
  gap: ' ',
  padding: '',
  commentGap: '',
}

const LINE_BREAK = /[\r\n]/

const lastSpace = (text: string): string => (text.endsWith(' ') ? ' ' : '')

/** What the brackets' own items do not show is taken from the brackets around them. */
export function layoutOf({ list, items, tail, trailingComma }: Brackets, outer: BracketLayout): BracketLayout {
  const layout = { ...outer, outerIndent: outer.indent, indent: outer.indent + outer.indentStep }
  const [first] = items
  const last = items.at(-1)
  if (!first || !last) return { ...layout, multiline: outer.multiline || LINE_BREAK.test(tail) }

  layout.trailingComma = trailingComma
  layout.assign = /(?<![ \t])[ \t]?[:=][ \t]?$/.exec(last.head)?.[0] ?? outer.assign
  if (!list) layout.gap = lastSpace(layout.assign)
  const lineStart = last.before.lastIndexOf('\n') + 1
  if (lineStart) return { ...layout, multiline: true, indent: indentOf(last.before.slice(lineStart)) }
  if (LINE_BREAK.test(tail) && !isBlank(tail)) return { ...layout, multiline: true }

  if (last !== first) layout.gap = lastSpace(last.before)
  if (!list) layout.padding = first.before === ' ' ? ' ' : ''
  return { ...layout, multiline: false, indent: outer.indent }
}

/** Puts `tail` before the closing bracket of empty ones on one line, and remembers what stood there. */
function makeRoom(brackets: Brackets, hasComments: boolean, tail: string): void {
  brackets.emptySpace = hasComments || brackets.tail ? brackets.tail : undefined
  brackets.tail = tail
}

export function addItem(
  brackets: Brackets,
  layout: BracketLayout,
  keys: string[],
  keyText: string,
  value: Value,
): void {
  const { multiline, eol } = layout
  const isFirst = brackets.items.length === 0
  const padding = brackets.list ? '' : layout.padding
  // Comments before the closing bracket stay with what they follow, and so does the rest of their line.
  const commentsEnd = brackets.tail.trimEnd().length
  const lineBreak = brackets.tail.slice(commentsEnd).search(LINE_BREAK)
  const kept = brackets.tail.slice(0, commentsEnd + (multiline ? Math.max(lineBreak, 0) : 0))
  brackets.tail = brackets.tail.slice(kept.length)

  if (isFirst) {
    brackets.trailingComma = multiline && layout.trailingComma
    if (lineBreak !== -1) brackets.emptySpace = '\n'
    else makeRoom(brackets, kept !== '', multiline ? eol + layout.outerIndent : padding)
  }
  const before = kept + (multiline ? eol + layout.indent : isFirst ? padding : layout.gap)
  brackets.items.push({ before, keys, head: brackets.list ? '' : keyText + layout.assign, value, after: '' })
}

/** Comments inside the old value move to just before the item. */
export function replaceValue(item: BracketItem, layout: BracketLayout, value: Value): void {
  item.before += rescueComments(print(item.value), layout)
  item.value = value
}

export function removeItem(brackets: Brackets, layout: BracketLayout, item: BracketItem): void {
  const { items } = brackets
  const index = items.indexOf(item)
  const before = item.before + rescueComments(item.head + print(item.value) + item.after, layout)
  items.splice(index, 1)

  const next = items[index]
  if (next) {
    next.before = closeGap(before, next.before, false, layout)
    return
  }
  brackets.tail = closeGap(before, brackets.tail, true, layout)
  const last = items.at(-1)
  if (!last) restoreEmpty(brackets, layout)
  else if (!brackets.trailingComma) {
    brackets.tail = last.after + brackets.tail
    last.after = ''
  }
}

function rescueComments(text: string, { tokens, eol, indent, commentGap }: BracketLayout): string {
  return commentsIn(text, tokens)
    .map((comment) => commentGap + comment + eol + indent)
    .join('')
}

/** Joins what stood on either side of a removed item. */
function closeGap(before: string, after: string, atEnd: boolean, layout: BracketLayout): string {
  const rest = after.slice(indentOf(after).length)
  if (LINE_BREAK.test(rest.charAt(0))) return withoutLead(before) + after
  if (rest.startsWith('#') && !/\s$/.test(before)) return before + layout.commentGap + rest
  return atEnd && !rest && !endsInLineComment(before, layout) ? withoutLead(before) + after : before + rest
}

/** Drops the indent and line break, or the spaces, that led up to an item. */
function withoutLead(before: string): string {
  let end = before.length
  while (before[end - 1] === ' ' || before[end - 1] === '\t') end--
  if (before[end - 1] === '\n') end -= before[end - 2] === '\r' ? 2 : 1
  return before.slice(0, end)
}

function endsInLineComment(gap: string, { tokens }: BracketLayout): boolean {
  return commentsIn(gap, tokens).at(-1)?.startsWith('/*') === false
}

function restoreEmpty(brackets: Brackets, layout: BracketLayout): void {
  const space = brackets.emptySpace ?? (isBlank(brackets.tail) ? '' : '\n')
  if (space !== '\n' && !endsInLineComment(brackets.tail, layout)) brackets.tail = brackets.tail.trimEnd() + space
  brackets.trailingComma = false
  brackets.emptySpace = undefined
}
