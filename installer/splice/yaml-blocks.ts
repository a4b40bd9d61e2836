// YAML's indented maps and lists. `dropEntry` undoes `addEntry` exactly.

import { unicodeEscape } from '../../system/escapes.ts'
import { print, type Value } from './brackets.ts'
import { isBlank } from './text.ts'

export interface BlockMember {
  /** Comments and blank lines, then the indentation. */
  before: string
  /** Undefined in a list. */
  key?: string
  /** From the key or dash to the value. For a block on lines of its own, to the end of this line. */
  head: string
  value: Block | Value
  /** The rest of the value's last line. A block has none. */
  after: string
}

export interface Block {
  list: boolean
  column: number
  /** Its first entry shares a line with a dash. */
  compact: boolean
  entries: BlockMember[]
  /** The comments of entries that were the last, and are gone. */
  tail: string
  created?: boolean
}

export interface YamlStyle {
  eol: string
  /** How much further in than its key a map is, and a list. */
  mapStep: number
  listStep: number
}

export const isBlock = (node: Block | Value): node is Block => 'entries' in node

export function printNode(node: Block | Value, eol: string): string {
  if (!isBlock(node)) return print(node)
  const entries = node.entries.map(({ before, head, value, after }, index) => {
    const sharesLine = node.compact && index === 0
    const lead = !sharesLine ? before : before.includes('\n') ? eol + before : ''
    const isEmpty = isBlock(value) && value.entries.length === 0
    return lead + (isEmpty ? emptied(head, value, eol) : head) + printNode(value, eol) + after
  })
  return entries.join('') + node.tail
}

/** Indentation cannot spell an empty map or list. */
function emptied(head: string, { list, compact, column }: Block, eol: string): string {
  const brackets = (list ? '[]' : '{}') + eol
  if (compact) return head + brackets
  return head.includes('#') ? `${head}${' '.repeat(column + 1)}${brackets}` : `${head.trimEnd()} ${brackets}`
}

/** Words that YAML 1.1 or 1.2 takes for something other than text. */
const RESERVED = /^(y|n|yes|no|on|off|true|false|null)$/i

function scalar(value: unknown): string {
  if (typeof value === 'string' && /^[A-Za-z][\w./@-]*$/.test(value) && !RESERVED.test(value)) return value

  return JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029\ufeff]/g, unicodeEscape)
}

/** Adds an empty block, which is to be filled at once. */
export function addBlock(parent: Block, key: string | undefined, list: boolean, style: YamlStyle): Block {
  const step = parent.list ? 2 : list ? style.listStep : style.mapStep
  const value = { list, column: parent.column + step, compact: parent.list, entries: [], tail: '' }
  const head = parent.list ? '- ' : `${scalar(key)}:${style.eol}`
  push(parent, { key, head, value, after: '' })
  return value
}

function push(block: Block, entry: Omit<BlockMember, 'before'>): void {
  block.entries.push({ ...entry, before: block.tail + ' '.repeat(block.column) })
  block.tail = ''
}

export function addEntry(parent: Block, key: string | undefined, data: unknown, style: YamlStyle): void {
  const children = typeof data === 'object' && data !== null ? Object.entries(data) : []
  if (children.length === 0) {
    push(parent, {
      key,
      head: parent.list ? '- ' : `${scalar(key)}: `,
      value: { text: scalar(data) },
      after: style.eol,
    })
    return
  }
  const block = addBlock(parent, key, Array.isArray(data), style)
  for (const [name, child] of children) addEntry(block, block.list ? undefined : name, child, style)
}

/** Those of a value's own text, where a block scalar's lines are none. */
function commentsOf({ head, value, after }: BlockMember, comments: (text: string) => string[]): string[] {
  const inner = isBlock(value)
    ? [
        ...value.entries.flatMap((one) => [...comments(one.before), ...commentsOf(one, comments)]),
        ...comments(value.tail),
      ]
    : comments(print(value).replace(/^([|>][^\n]*).*/s, '$1'))
  return [...comments(head), ...inner, ...comments(after)]
}

/** What must stay of an entry that goes: the lines before it, and each comment in it. */
function remains(block: Block, entry: BlockMember, comments: (text: string) => string[], eol: string): string {
  const lines = commentsOf(entry, comments).map((comment) => ' '.repeat(block.column) + comment + eol)
  return entry.before.slice(0, entry.before.lastIndexOf('\n') + 1) + lines.join('')
}

export function dropEntry(
  block: Block,
  entry: BlockMember,
  comments: (text: string) => string[],
  { eol }: YamlStyle,
): void {
  const index = block.entries.indexOf(entry)
  const kept = remains(block, entry, comments, eol)
  block.entries.splice(index, 1)
  const next = block.entries[index]
  if (next) next.before = kept + next.before
  else block.tail = kept + block.tail
}

/** A scalar on one line keeps the comment behind it. Other comments move to just before the entry. */
export function replaceEntry(
  block: Block,
  entry: BlockMember,
  data: unknown,
  comments: (text: string) => string[],
  style: YamlStyle,
): void {
  const made: Block = { ...block, entries: [], tail: '' }
  addEntry(made, entry.key, data, style)
  const fresh = made.entries[0] as BlockMember
  const isSimple = !isBlock(entry.value) && /^[^|>[{][^\n]*$/.test(entry.value.text) && !entry.head.includes('!')
  if (isSimple && !isBlock(fresh.value)) entry.value = fresh.value
  else Object.assign(entry, fresh, { before: remains(block, entry, comments, style.eol) + fresh.before })
}

/** Whether we made this block and nothing is left in it, not even a comment. */
export const isSpentBlock = ({ created, entries, tail }: Block): boolean =>
  created === true && entries.length === 0 && isBlank(tail)
