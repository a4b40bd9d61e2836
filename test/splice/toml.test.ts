import { describe, expect, test } from 'vitest'
import { lineOf, readValue, splice } from '../../installer/splice/index.ts'
import type { Edit } from '../../installer/splice/types.ts'
import { problemOf } from './support.ts'

const FILE = 'config.toml'
const DOCS = ['mcp_servers', 'docs']
const HOOKS = ['features', 'hooks']

function edit(text: string, ...edits: Edit[]): string {
  return splice(FILE, text, edits, {}).text
}

describe('reading', () => {
  test('covers TOML 1.1, a BOM and CRLF', () => {
    const text = '\uFEFFa = {\r\n b = "\\e", # c\r\n}\r\nt = 07:32\r\nn = [0xff, 30.0, -inf]\r\n[[l]]\r\n[l.m]\r\n[[l]]'
    expect(readValue(FILE, text)).toEqual({ a: { b: '\x1b' }, t: '07:32', n: [255, 30, -Infinity], l: [{ m: {} }, {}] })
  })

  test('`__proto__` is a key', () => {
    expect(JSON.stringify(readValue(FILE, '[__proto__]\npolluted = 1'))).toBe('{"__proto__":{"polluted":1}}')
    expect({}).not.toHaveProperty('polluted')
  })

  test.each([
    'b = hunter2',
    'b = "hunter2',
    'b =',
    'b = [1,',
    'b = {',
    '[b',
    'a = 2',
    '["a"]',
    `b = ${'['.repeat(1e6)}`,
    `${'b.'.repeat(20_000)}c = 1`,
    `b = "${'hunter2'.repeat(100_000)}"`,
  ])('refuses bad input %# with its line and none of its values', (line) => {
    const problem = problemOf(() => readValue(FILE, `a = 1\n${line}`))
    expect(problem).toMatchObject({ file: FILE, line: 2 })
    expect(JSON.stringify(problem)).not.toContain('hunter2')
  })

  test('finds the line of a value in any spelling', () => {
    const text = 'a.b = 1\n[c.d]\ne = { f = [\n1] }\n[[g]]\n[[g]]\n'
    const paths = [['a'], ['c'], ['c', 'd', 'e', 'f', 0], ['g', 1], ['none']]
    expect(paths.map((at) => lineOf(FILE, text, at))).toEqual([1, 2, 4, 6, undefined])
  })
})

describe('splicing', () => {
  test.each([
    ['', '[features]\nhooks = true\n'],
    ['a = 1', 'a = 1\n\n[features]\nhooks = true'],
    ['["features"] # c\r\n\r\n[b]\r\n', '["features"] # c\r\nhooks = true\r\n\r\n[b]\r\n'],
    ['features.a = 1\nb = 2\n', 'features.a = 1\nfeatures.hooks = true\nb = 2\n'],
    ['features = { a = 1 }\n', 'features = { a = 1, hooks = true }\n'],
    ['features = {}\n', 'features = { hooks = true }\n'],
    ['[features.a]\n', '[features.a]\n\n[features]\nhooks = true\n'],
  ])('sets a scalar in %j, and gives it back', (before, after) => {
    const { text, traces } = splice(FILE, before, [{ op: 'set', at: HOOKS, value: true }], {})
    expect(text).toBe(after)
    expect(splice(FILE, text, [{ op: 'remove', at: HOOKS }], traces)).toEqual({ text: before, traces: {} })
  })

  test.each([
    '[mcp_servers."docs"]\nurl = "u"\n',
    '[mcp_servers]\ndocs = { url = "u" }\n',
    'mcp_servers.docs.url = "u"\n',
    'mcp_servers = { docs.url = "u" }\n',
  ])('never declares %j twice', (text) => {
    expect(edit(text, { op: 'set', at: DOCS, value: { url: 'v' } })).toBe(text.replace('"u"', '"v"'))
  })

  test('puts a root key before the first header and its comment', () => {
    expect(edit('# top\n\n# on a\n[a]\n', { op: 'set', at: ['k'], value: 1 })).toBe('# top\nk = 1\n\n# on a\n[a]\n')
  })

  test('a foreign table between ours stays', () => {
    const foreign = '[hooks.state."x"]\nhash = "h"\n'
    const text = `[mcp_servers.docs]\nurl = "u"\n\n${foreign}\n[mcp_servers.docs.env]\nA = "b"\n`
    expect(edit(text, { op: 'set', at: DOCS, value: { url: 'v' } })).toBe(`[mcp_servers.docs]\nurl = "v"\n\n${foreign}`)
    expect(edit(text, { op: 'remove', at: DOCS })).toBe(foreign)
  })

  test('30.0 is 30', () => {
    const text = '[mcp_servers.docs]\ntimeout = 30.0\n'
    expect(edit(text, { op: 'set', at: DOCS, value: { timeout: 30 } })).toBe(text)
  })

  test('keeps a table of ours that holds a comment', () => {
    const { text, traces } = splice(FILE, undefined, [{ op: 'set', at: HOOKS, value: true }], {})
    expect(splice(FILE, `${text}# mine\n`, [{ op: 'remove', at: HOOKS }], traces).text).toBe('[features]\n# mine\n')
  })

  test.each(['features = 1', '[[features]]'])('refuses %j as a parent', (line) => {
    expect(problemOf(() => edit(`\n${line}`, { op: 'set', at: HOOKS, value: true }))).toMatchObject({ line: 2 })
  })
})
