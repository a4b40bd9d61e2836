// The one reader and writer of a Markdown file's frontmatter.
import matter from 'gray-matter'
import { type Alias, isMap, type Node, parseDocument, stringify, visit } from 'yaml'
import { type Problem, Refusal, unlessRefused } from '../errors.ts'
import { readSimpleYaml } from './simple-yaml.ts'
import { PastLimit, RepeatedKey, readYaml } from './yaml.ts'

type Fields = Record<string, unknown>

export interface Frontmatter {
  /** A number that would print differently, such as 1.0, is the text that was typed. */
  data: Fields
  /** The same as valid YAML, spelt as in the file. */
  yaml: string
  body: string
  /** Set when the YAML was invalid and had to be read line by line. */
  yamlProblem?: Problem
  /** Set where that was only for a key that is there twice. */
  repeatedKey?: string
}

/** Quotes whatever YAML 1.1 or 1.2 would take for something other than text. */
const toYaml = (data: Fields): string => stringify(data, { lineWidth: 0, version: '1.1' })

function readFields(file: string, yaml: string): Fields {
  const { value } = readYaml(file, yaml, () => true)
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {}
}

/** YAML takes an unquoted glob that starts with `*` for an alias. */
function looseList(text: string): string[] | undefined {
  const inline = /^\s*\[([^[\]]*\*[^[\]]*)\]\s*$/.exec(text)?.[1]?.split(/,(?![^{]*\})/)
  const lines = text.split('\n').filter((line) => !/^\s*(#|$)/.test(line))
  const bulleted = lines.every((line) => /^\s*- /.test(line)) ? lines.map((line) => line.trim().slice(2)) : undefined
  return (inline ?? bulleted)?.map((item) =>
    item
      .trim()
      .replace(/\s#.*/, '')
      .trimEnd()
      .replace(/^(["'])(.*)\1$/, '$2'),
  )
}

/** Takes each top-level `key:` by itself, and quotes it where it is not valid YAML. Of a repeated key, the last counts. */
function mended(file: string, yaml: string): string {
  const fields = [...yaml.matchAll(/^([\w-]+):(.*(?:\n(?![\w-]+:).*)*)/gm)].map(([whole, key = '', rest = '']) => {
    const isValid = unlessRefused(() => Object.keys(readFields(file, whole)).length === 1)
    if (isValid) return [key, `${whole}\n`] as const
    return [key, toYaml({ [key]: looseList(rest) ?? rest.trim().replace(/\s+/g, ' ') })] as const
  })
  return [...new Map(fields).values()].join('')
}

/** Most frontmatter needs neither library. */
export function readPlain(text: string): Frontmatter | undefined {
  const end = text.indexOf('\n---')
  if (!text.startsWith('---\n') || !text.startsWith('\n---\n', end)) return undefined
  const yaml = text.slice(3, end)
  const data = readSimpleYaml(yaml)?.value as Fields | undefined
  return data && { data, yaml, body: text.slice(end + 5) }
}

function readBlock(file: string, block: string): Omit<Frontmatter, 'body'> {
  try {
    return { data: readFields(file, block), yaml: block }
  } catch (error) {
    if (!(error instanceof Refusal) || error instanceof PastLimit) throw error
    const yaml = mended(file, block)
    const repeatedKey = error instanceof RepeatedKey ? error.key : undefined
    return { data: readFields(file, yaml), yaml, yamlProblem: error.problems[0], repeatedKey }
  }
}

export function readInFull(file: string, text: string): Frontmatter {
  let read: Omit<Frontmatter, 'body'> = { data: {}, yaml: '' }
  const start = text.replace(/^\s+(?=---[ \t]*\n[\w-]+:)/, '')
  // Without a closing line, the dashes are a Markdown rule.
  if (!start.startsWith('---') || !start.includes('\n---', 3)) return { ...read, body: text }
  const language = /^---[ \t]*([^\s-].*)/.exec(start)?.[1]?.trim()
  if (language && language !== 'yaml') {
    throw new Refusal({ file, line: 1, message: 'frontmatter must be YAML.', next: 'Start the file with a bare ---.' })
  }
  const yaml = (block: string): Fields => {
    read = readBlock(file, block)
    return read.data
  }
  // By default the library runs `---js` frontmatter as code.
  const { content } = matter(start, { engines: { yaml, javascript: yaml } })
  return { ...read, body: content }
}

/** `text` has no BOM, and LF line endings. */
export const readFrontmatter = (file: string, text: string): Frontmatter => readPlain(text) ?? readInFull(file, text)

/** For a file that is only looked at, as it was saved. One that cannot be read has no fields. */
export function fieldsOf(text: string): Fields {
  const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  return unlessRefused(() => readFrontmatter('', clean).data) ?? {}
}

const joined = (yaml: string, body: string): string => `---\n${yaml}---\n\n${body.trim()}\n`

export const withFrontmatter = (data: Fields, body: string): string => joined(toYaml(data), body)

/** The file with these fields set, or removed where undefined. Every other value stays as it was typed. */
export function withFields({ data, yaml, body }: Frontmatter, fields: Fields): string {
  if (Object.keys(data).length === 0) return withFrontmatter(fields, body)
  // In this schema every value is text, so none is spelt anew.
  const asTyped = (text: string): ReturnType<typeof parseDocument> => parseDocument(text, { schema: 'failsafe' })
  const document = asTyped(yaml)
  const changed = asTyped(toYaml(fields))
  // An alias may lead into a value that is about to go.
  const aliased = new Map<Alias, Node | undefined>()
  visit(document, { Alias: (_, alias) => void aliased.set(alias, alias.resolve(document)) })
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) document.delete(key)
    else if (value !== data[key] || key === 'name') document.set(key, changed.get(key, true))
  }
  visit(document, { Alias: (_, alias) => (alias.resolve(document) ? undefined : aliased.get(alias)) })
  if (isMap(document.contents)) document.contents.flow = false
  return joined(document.toString({ lineWidth: 0, flowCollectionPadding: false }).trimStart(), body)
}
