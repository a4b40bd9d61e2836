import matter from 'gray-matter'
import { stringify } from 'yaml'
import { type Problem, Refusal } from '../errors.ts'
import { PastLimit, readYaml } from './yaml.ts'

export interface Frontmatter {
  data: Record<string, unknown>
  body: string
  /** Set when the YAML was invalid and had to be read line by line. */
  flaw?: Problem
}

/** Lines of `key: words` that YAML can only read as strings. Most skills have no others, and need no parser. */
const PLAIN = /^---((?:\n[a-z][\w-]*: (?!(?:true|false|null)\n)[a-z][^:#\p{Cc}\u2028\u2029]*(?<! ))+)\n---\n/iu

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

/** Takes each top-level `key:` by itself, and as text where it is not valid YAML. */
function readByLine(file: string, yaml: string): Record<string, unknown> {
  const fields = [...yaml.matchAll(/^([\w-]+):(.*(?:\n(?![\w-]+:).*)*)/gm)].map(([whole, key = '', rest = '']) => {
    try {
      return [key, (readYaml(file, whole).value as Record<string, unknown>)[key] ?? rest.trim()]
    } catch {
      return [key, looseList(rest) ?? rest.trim().replace(/\s+/g, ' ')]
    }
  })
  return Object.fromEntries(fields)
}

export function readFrontmatter(file: string, text: string): Frontmatter {
  const [head, lines] = PLAIN.exec(text) ?? []
  if (head && lines) {
    const pairs = lines
      .slice(1)
      .split('\n')
      .map((line) => line.split(': '))
    return { data: Object.fromEntries(pairs), body: text.slice(head.length) }
  }
  let flaw: Problem | undefined
  const yaml = (block: string): object => {
    try {
      const { value } = readYaml(file, block)
      return typeof value === 'object' && value !== null ? value : {}
    } catch (error) {
      if (!(error instanceof Refusal) || error instanceof PastLimit) throw error
      flaw = error.problems[0]
      return readByLine(file, block)
    }
  }
  const start = text.replace(/^\s+(?=---[ \t]*\n[\w-]+:)/, '')
  // Without a closing line, the dashes are a Markdown rule.
  if (!start.startsWith('---') || !start.includes('\n---', 3)) return { data: {}, body: text }
  const language = /^---[ \t]*([^\s-].*)/.exec(start)?.[1]?.trim()
  if (language && language !== 'yaml') {
    throw new Refusal({ file, line: 1, message: 'frontmatter must be YAML.', next: 'Start the file with a bare ---.' })
  }
  // By default the library runs `---js` frontmatter as code.
  const { data, content } = matter(start, { engines: { yaml, javascript: yaml } })
  return { data, body: content, flaw }
}

export function withFrontmatter(data: Record<string, unknown>, body: string): string {
  return `---\n${stringify(data, { lineWidth: 0, version: '1.1' })}---\n\n${body.trim()}\n`
}
