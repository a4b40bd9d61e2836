// Writes the project's `kit.yaml`, and makes the two changes to it that the command line can ask for.
import { isDeepStrictEqual } from 'node:util'
import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml'
import { Refusal } from '../kit/errors.ts'
import { readYaml } from '../kit/load/yaml.ts'
import { listOf } from '../kit/text.ts'
import { MANIFEST } from './project.ts'

export type Extension = string | { source: string; skills: string[] }

function inline(value: Extension | Extension[]): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`
  if (typeof value !== 'string') return `{ source: ${inline(value.source)}, skills: ${inline(value.skills)} }`
  return /^(?!(true|false|null)$)([a-z]|\.\.?\/)[\w@./-]*$/.test(value) ? value : JSON.stringify(value)
}

export function newManifest(extensions: Extension[], agents: string[]): string {
  return `# This project's kit. Edit it, then run \`kit install\`.\nextends: ${inline(extensions)}\nagents: ${inline(agents)}\n`
}

/** By source range, because printing the document again would restyle the user's lines. */
function spliced(text: string, key: string, list: Extension[], kept: number): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const put = (start: number, end: number, part: string): string => text.slice(0, start) + part + text.slice(end)
  const root = parseDocument(text).contents
  const pair = isMap(root) ? root.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined
  if (!pair && isMap(root) && root.flow) {
    const start = (root.range?.[0] ?? 0) + 1
    return put(start, start, `"${key}": ${JSON.stringify(list)}${root.items.length > 0 ? ', ' : ''}`)
  }
  if (!pair) return `${text}${text === '' || text.endsWith('\n') ? '' : newline}${key}: ${inline(list)}${newline}`

  const [start = 0, end = 0] = (isNode(pair.value) && pair.value.range) || []
  if (!isSeq(pair.value))
    return put(start, end, `${text[start - 1] === ':' ? ' ' : ''}${inline(list)}${text[end] === '#' ? ' ' : ''}`)
  const keptEnd = (pair.value.items[kept - 1] as typeof pair.value | undefined)?.range?.[1]
  const added = list.slice(kept).map(inline)
  if (pair.value.flow) return keptEnd ? put(keptEnd, keptEnd, `, ${added.join(', ')}`) : put(start, end, inline(list))
  const bullet = `${newline}${text.slice(text.lastIndexOf('\n', start) + 1, start)}- `
  const lastLineEnd = text.slice(0, end).trimEnd().length
  const lineEnd = lastLineEnd + text.slice(lastLineEnd).search(/\r?\n|$/)
  return keptEnd
    ? put(lineEnd, lineEnd, bullet + added.join(bullet))
    : put(start, lastLineEnd, `- ${added.join(bullet)}`)
}

/** `text` with the list under `key` changed. Every other byte stays. */
export function withList(
  text: string,
  key: 'extends' | 'agents',
  change: (current: Extension[]) => Extension[],
): string {
  const before = (readYaml(MANIFEST, text).value ?? {}) as Record<string, Extension | Extension[] | null>
  const current = listOf(before[key] ?? undefined) ?? []
  const list = change(current)
  if (isDeepStrictEqual(list, current)) return text
  const kept = isDeepStrictEqual(list.slice(0, current.length), current) ? current.length : 0
  const result = spliced(text, key, list, kept)
  const after = parseDocument(result)
  if (after.errors.length === 0 && isDeepStrictEqual(after.toJS(), { ...before, [key]: list })) return result
  throw new Refusal({
    file: MANIFEST,
    message: `kit cannot edit \`${key}\` as it is written here.`,
    next: `Set it to ${inline(list)} yourself.`,
  })
}
