// Changes one top-level key of a YAML file by source range, because printing it again would restyle the user's lines.
import { isDeepStrictEqual } from 'node:util'
import { Document, isMap, isNode, isScalar, isSeq, type Pair, visit } from 'yaml'
import { Refusal } from '../../kit/errors.ts'
import { parseYaml, readYaml } from '../../kit/load/yaml.ts'
import { listOf } from '../../kit/text.ts'
import { asStored } from '../../system/values.ts'

type Values = Record<string, unknown>

const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n')
const put = (text: string, start: number, end: number, part: string): string =>
  text.slice(0, start) + part + text.slice(end)
const indentAt = (text: string, offset: number): string => text.slice(text.lastIndexOf('\n', offset) + 1, offset)

/** On one line, as a person would type it. */
export function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`
  if (typeof value === 'object' && value !== null) {
    const members = Object.entries(value).map(([key, member]) => `${key}: ${inline(member)}`)
    return `{ ${members.join(', ')} }`
  }
  return /^(?!(true|false|null)$)([a-z]|\.\.?\/)[\w@./-]*$/.test(`${value}`) ? `${value}` : JSON.stringify(value)
}

function block(value: Values, indent: string): string {
  const document = new Document(value)
  visit(document, {
    Seq(_, list) {
      list.flow = true
    },
  })
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).replace(/^(?=.)/gm, indent)
}

/** `start` is where the map's brace is. */
function intoFlowMap(text: string, start: number, added: Values, isEmpty: boolean): string {
  const members = Object.entries(added).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`)
  return put(text, start + 1, start + 1, members.join(', ') + (isEmpty ? '' : ', '))
}

function afterLine(text: string, offset: number, lines: string): string {
  const end = text.indexOf('\n', offset) + 1 || text.length
  const open = end > 0 && text[end - 1] !== '\n'
  return put(text, end, end, `${open ? '\n' : ''}${lines}`.replaceAll('\n', newlineOf(text)))
}

interface Edit {
  key: string
  /** What the key is to hold. */
  value: unknown
  /** The lines for a file that lacks the key. */
  lines: string
  /** The new text of a file that has it. */
  change(pair: Pair): string
  /** What to do by hand, if the result would mean something else. */
  next: string
}

function edited(file: string, text: string, before: Values, { key, value, lines, change, next }: Edit): string {
  const root = parseYaml(text).contents
  const pair = isMap(root) ? root.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined
  let result: string
  if (pair) result = change(pair)
  else if (isMap(root) && root.flow)
    result = intoFlowMap(text, root.range[0], { [key]: value }, root.items.length === 0)
  else result = afterLine(text, text.length, lines)
  const after = parseYaml(result)
  if (after.errors.length === 0 && isDeepStrictEqual(after.toJS(), { ...before, [key]: value })) return result
  throw new Refusal({ file, message: `kit cannot edit \`${key}\` as it is written here.`, next })
}

const valuesIn = (file: string, text: string): Values => (readYaml(file, text).value ?? {}) as Values

/** The YAML library does not take a lone CR for a line break. */
function withLineFeeds(text: string, edit: (text: string) => string): string {
  const isCr = text.includes('\r') && !text.includes('\n')
  return isCr ? edit(text.replaceAll('\r', '\n')).replaceAll('\n', '\r') : edit(text)
}

/** The first `kept` items stay as they are written. */
function withItems(text: string, { value }: Pair, list: unknown[], kept: number): string {
  const [start = 0, end = 0] = (isNode(value) && value.range) || []
  if (!isSeq(value))
    return put(text, start, end, `${text[start - 1] === ':' ? ' ' : ''}${inline(list)}${text[end] === '#' ? ' ' : ''}`)
  const keptEnd = (value.items[kept - 1] as typeof value | undefined)?.range?.[1]
  const added = list.slice(kept).map(inline)
  if (value.flow)
    return keptEnd ? put(text, keptEnd, keptEnd, `, ${added.join(', ')}`) : put(text, start, end, inline(list))
  const bullet = `${newlineOf(text)}${indentAt(text, start)}- `
  const lastLineEnd = text.slice(0, end).trimEnd().length
  const lineEnd = lastLineEnd + text.slice(lastLineEnd).search(/\r?\n|$/)
  return keptEnd
    ? put(text, lineEnd, lineEnd, bullet + added.join(bullet))
    : put(text, start, lastLineEnd, `- ${added.join(bullet)}`)
}

/** `text` with the list under `key` changed. */
export function withList<T>(file: string, saved: string, key: string, change: (current: T[]) => T[]): string {
  return withLineFeeds(saved, (text) => {
    const before = valuesIn(file, text)
    const current = listOf((before[key] ?? undefined) as T | T[] | undefined) ?? []
    const list = change(current)
    if (isDeepStrictEqual(list, current)) return text
    const kept = isDeepStrictEqual(list.slice(0, current.length), current) ? current.length : 0
    return edited(file, text, before, {
      key,
      value: list,
      lines: `${key}: ${inline(list)}\n`,
      change: (pair) => withItems(text, pair, list, kept),
      next: `Set it to ${inline(list)} yourself.`,
    })
  })
}

function withMembers(text: string, { key, value }: Pair, added: Values): string {
  if (!isMap(value)) return afterLine(text, (isNode(key) && key.range?.[1]) || 0, block(added, '  '))
  const [start = 0, end = 0] = value.range ?? []
  if (value.flow) return intoFlowMap(text, start, added, value.items.length === 0)
  return afterLine(text, end - 1, block(added, indentAt(text, start)))
}

/** `text` with `entries`, which are new, added to the map under `key`. */
export function withEntries(file: string, saved: string, key: string, entries: Values): string {
  if (Object.keys(entries).length === 0) return saved
  const added: Values = asStored(entries)
  return withLineFeeds(saved, (text) => {
    const before = valuesIn(file, text)
    return edited(file, text, before, {
      key,
      value: { ...(before[key] as Values | null), ...added },
      lines: block({ [key]: added }, ''),
      change: (pair) => withMembers(text, pair, added),
      next: 'Write it as a plain block of keys, then run this again.',
    })
  })
}
