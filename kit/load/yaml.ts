import { type Document, isMap, isNode, isPair, isScalar, isSeq, parseDocument, visit } from 'yaml'
import { lineAt, type Problem, Refusal } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { readSimpleYaml } from './simple-yaml.ts'

export interface Yaml {
  value: unknown
  /** The line of the key or item at this path, or of its nearest parent. */
  lineOf(at: readonly (string | number)[]): number
}

const DEEP = new RegExp(`(?:[[{]\\s*|[-?] +){${LIMITS.nesting + 1}}`)

function depthOf(value: unknown, depth = 0): number {
  if (typeof value !== 'object' || value === null || depth > LIMITS.nesting) return depth
  let deepest = depth
  for (const child of Object.values(value)) {
    deepest = Math.max(deepest, depthOf(child, depth + 1))
    if (deepest > LIMITS.nesting) break
  }
  return deepest
}

function offsetOf(document: Document, at: readonly (string | number)[]): number {
  let node: unknown = document.contents
  let offset = 0
  for (const step of at) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && `${key.value}` === `${step}`) : undefined
    node = isSeq(node) ? node.items[Number(step)] : pair?.value
    const start = pair?.key ?? node
    if (isNode(start)) offset = start.range?.[0] ?? offset
  }
  return offset
}

/** The library's own check for these takes quadratic time. */
function repeatedKeys(document: Document): { key: string; offset: number }[] {
  const repeated: { key: string; offset: number }[] = []
  visit(document, {
    Map(_, map) {
      const seen = new Set<unknown>()
      for (const { key } of map.items) {
        if (!isScalar(key)) continue
        if (seen.has(key.value)) repeated.push({ key: `${key.value}`, offset: key.range?.[0] ?? 0 })
        seen.add(key.value)
      }
    },
  })
  return repeated
}

function keepNumbersAsTyped(document: Document, isText: IsText): void {
  visit(document, {
    Scalar(_, node, ancestors) {
      if (typeof node.value !== 'number' || `${node.value}` === node.source) return
      if (isText(ancestors.filter(isPair).map(({ key }) => isScalar(key) && key.value))) node.value = node.source
    },
  })
}

export function parseYaml(text: string): Document.Parsed {
  return parseDocument(text, { prettyErrors: false, uniqueKeys: false, merge: true, logLevel: 'error' })
}

/** Input past a limit, which no repair should be tried on. */
export class PastLimit extends Refusal {}

/** Valid YAML, but for a key that one map has twice. `key` is the first such. */
export class RepeatedKey extends Refusal {
  readonly key: string

  constructor(key: string, problems: Problem[]) {
    super(problems)
    this.key = key
  }
}

/** Picks, by the keys that lead there, the places where 1.10 or 007 is meant as it was typed. */
type IsText = (keys: unknown[]) => boolean

export const readYaml = (file: string, text: string, isText?: IsText): Yaml =>
  readSimpleYaml(text) ?? readAnyYaml(file, text, isText)

export function readAnyYaml(file: string, text: string, isText?: IsText): Yaml {
  const pastLimit = (message: string): Refusal => new PastLimit({ file, line: 1, message, next: 'Simplify it.' })
  const tooDeep = `it nests deeper than the limit of ${LIMITS.nesting} levels.`
  if (text.length > LIMITS.yamlBytes) throw pastLimit(`its YAML is over the limit of ${LIMITS.yamlBytes >> 20} MiB.`)
  if (DEEP.test(text)) throw pastLimit(tooDeep)

  const document = parseYaml(text)
  const at = (offset: number, message: string, next: string): Problem => ({
    file,
    line: lineAt(text, offset),
    message,
    next,
  })
  // What follows the first syntax error is mostly its echo.
  const [error] = document.errors
  if (error?.code === 'RESOURCE_EXHAUSTION') throw pastLimit(tooDeep)
  const hardSpace = error ? text.search(/(?<=^[ -]*(?:[\w-]+:?)?)\u00a0/m) : -1
  if (hardSpace >= 0) {
    throw new Refusal(at(hardSpace, 'this line has a no-break space, as copied from a web page.', 'Type a plain one.'))
  }
  if (error?.code === 'TAB_AS_INDENT') {
    throw new Refusal(at(error.pos[0], 'YAML cannot be indented with a tab.', 'Indent with spaces.'))
  }
  if (error) {
    const next = 'Fix the syntax there. Quote any text that holds ": " or starts with a symbol.'
    throw new Refusal(at(error.pos[0], `invalid YAML: ${error.message.replace(/: ".*/s, '')}.`, next))
  }
  const repeated = repeatedKeys(document).slice(0, 20)
  if (repeated[0]) {
    const problems = repeated.map(({ key, offset }) => at(offset, `"${key}" is set twice.`, 'Keep one of them.'))
    throw new RepeatedKey(repeated[0].key, problems)
  }

  if (isText) keepNumbersAsTyped(document, isText)
  let value: unknown
  try {
    value = document.toJS({ maxAliasCount: LIMITS.yamlAliases })
  } catch (failure) {
    const { message } = failure as Error
    if (/alias count/.test(message)) throw pastLimit(`its aliases expand past the limit of ${LIMITS.yamlAliases}.`)
    const alias = text.search(/[\s[,]\*/) + 1
    throw new Refusal(at(alias, `invalid YAML: ${message}.`, 'Quote any text that starts with *.'))
  }
  if (depthOf(value) > LIMITS.nesting) throw pastLimit(tooDeep)
  return { value, lineOf: (path) => lineAt(text, offsetOf(document, path)) }
}
