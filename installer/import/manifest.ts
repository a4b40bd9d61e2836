// Adds handlers and servers to the project's `kit.yaml`, and leaves every other byte as it is.
import { isDeepStrictEqual } from 'node:util'
import { Document, isMap, isNode, isScalar, parseDocument, visit } from 'yaml'
import { Refusal } from '../../kit/errors.ts'
import { readYaml } from '../../kit/load/yaml.ts'
import { MANIFEST } from '../project.ts'

export const NEW_MANIFEST =
  "# This project's kit. Edit it, then run `kit install`. `kit install default` adds the default kit.\n"

type Entries = Record<string, object>

function block(value: object, indent: string): string {
  const document = new Document(value)
  visit(document, {
    Seq(_, list) {
      list.flow = true
    },
  })
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).replace(/^(?=.)/gm, indent)
}

function spliced(text: string, key: string, added: Entries): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const inFlow = (start: number, value: object, alone: boolean): string =>
    text.slice(0, start + 1) + JSON.stringify(value).slice(1, -1) + (alone ? '' : ', ') + text.slice(start + 1)
  const afterLine = (offset: number, lines: string): string => {
    const end = text.indexOf('\n', offset) + 1 || text.length
    const head = text.slice(0, end)
    return head + (/[^\n]$/.test(head) ? newline : '') + lines.replaceAll('\n', newline) + text.slice(end)
  }
  const root = parseDocument(text).contents
  const pair = isMap(root) ? root.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined
  if (!pair && isMap(root) && root.flow) return inFlow(root.range[0], { [key]: added }, root.items.length === 0)
  if (!pair) return afterLine(text.length, block({ [key]: added }, ''))
  const { value } = pair
  if (!isMap(value)) return afterLine(isNode(pair.key) ? pair.key.range[1] : 0, block(added, '  '))
  const [start, end] = value.range
  if (value.flow) return inFlow(start, added, value.items.length === 0)
  return afterLine(end - 1, block(added, text.slice(text.lastIndexOf('\n', start) + 1, start)))
}

export function withEntries(text: string, key: 'hooks' | 'mcp', entries: Entries): string {
  if (Object.keys(entries).length === 0) return text
  const added: Entries = JSON.parse(JSON.stringify(entries))
  const before = (readYaml(MANIFEST, text).value ?? {}) as Record<string, Entries | null>
  const result = spliced(text, key, added)
  const after = parseDocument(result, { merge: true })
  const wanted = { ...before, [key]: { ...before[key], ...added } }
  if (after.errors.length === 0 && isDeepStrictEqual(after.toJS(), wanted)) return result
  throw new Refusal({
    file: MANIFEST,
    message: `kit cannot add to \`${key}\` as it is written here.`,
    next: 'Write it as a plain block of keys, then run this again.',
  })
}
