import { describe, expect, test } from 'vitest'
import { lineOf, readValue, splice } from '../../installer/splice/index.ts'
import type { Edit } from '../../installer/splice/types.ts'
import { problemOf } from './support.ts'

const FILE = 'settings.json'
const ADD: Edit[] = [{ op: 'append', at: ['hooks', 'Stop'], value: 'kit' }]
const REMOVE: Edit[] = [{ op: 'remove', at: ['hooks', 'Stop', 0] }]
const PRETTY = '{\n  "hooks": {\n    "Stop": [\n      "kit"\n    ]\n  }\n}'

describe('reading', () => {
  test.each(['', ' \n', '// c', '\uFEFF/* c */\r\n', '\uFEFF{}'])('%j is empty', (text) => {
    expect(readValue(FILE, text)).toEqual({})
  })

  test.each([
    ['{"a":', 1],
    ['{\n"a": 1\n', 2],
    ['{\n"a": hunter2\n}', 2],
    ['{}\n{}', 2],
    ['\n["hunter2"]', 2],
    ['null', 1],
    ['{,}', 1],
    ['{}\n/* open', 2],
    [`{\n"a":${'['.repeat(1e6)}`, 2],
    [`{\n"a":${'['.repeat(64)}${']'.repeat(64)}}`, 2],
  ])('refuses bad input %# with its line and none of its values', (text, line) => {
    const problem = problemOf(() => readValue(FILE, text))
    expect(problem).toMatchObject({ file: FILE, line })
    expect(JSON.stringify(problem)).not.toContain('hunter2')
  })

  test('a duplicate key is refused only on the way to an edit', () => {
    expect(readValue(FILE, '{"a":1,"a":2,}')).toEqual({ a: 2 })
    expect(splice(FILE, '{"a":1,"a":2}', ADD, {}).text).toBe('{"a":1,"a":2,"hooks":{"Stop":["kit"]}}')
    expect(problemOf(() => splice(FILE, '{"hooks":{},\n"hooks":{}}', ADD, {}))).toMatchObject({ line: 2 })
  })

  test('finds the line of a value', () => {
    const paths = [['hooks'], ['hooks', 'Stop', 0], ['hooks', 0], ['hooks', 'Stop', 'x'], ['none']]
    expect(paths.map((at) => lineOf(FILE, PRETTY, at))).toEqual([2, 4, undefined, undefined, undefined])
  })
})

describe('splicing', () => {
  test.each([
    ['', `${PRETTY}\n`],
    ['{ }', PRETTY],
    ['{\n}\n', `${PRETTY}\n`],
    ['// c', `// c\n${PRETTY}`],
    ['{"model":"x"}', '{"model":"x","hooks":{"Stop":["kit"]}}'],
    ['{ "model": "x" }', '{ "model": "x", "hooks": { "Stop": ["kit"] } }'],
    ['{\n  "a": 1, // note\n}', '{\n  "a": 1, // note\n  "hooks": {\n    "Stop": [\n      "kit",\n    ],\n  },\n}'],
    ['\uFEFF{\r\n\t"hooks": {}\r\n}', '\uFEFF{\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n\t\t\t"kit"\r\n\t\t]\r\n\t}\r\n}'],
  ])('follows the style of %j, and gives it back', (before, after) => {
    const { text, traces } = splice(FILE, before, ADD, {})
    expect(text).toBe(after)
    expect(splice(FILE, text, REMOVE, traces)).toEqual({ text: before, traces: {} })
  })

  test('a new file comes back blank, also from a CRLF checkout', () => {
    const { text, traces } = splice(FILE, undefined, ADD, {})
    expect(splice(FILE, text.replaceAll('\n', '\r\n'), REMOVE, traces).text).toBe('')
  })

  test("updates in place between the user's hooks", () => {
    const edit: Edit = { op: 'set', at: ['Stop', 1], value: { b: 2 } }
    expect(splice(FILE, '{"Stop": [1, {"a": 1}, 22]}', [edit], {}).text).toBe('{"Stop": [1, {"b": 2}, 22]}')
  })

  test('keeps a container of ours that holds a comment', () => {
    const { text, traces } = splice(FILE, '{}', ADD, {})
    const commented = text.replace('"kit"', '"kit" // mine')
    expect(splice(FILE, commented, REMOVE, traces).text).toBe(PRETTY.replace('"kit"', '// mine'))
  })

  test('ignores traces that do not fit', () => {
    const traces = { containers: [['gone'], ['hooks', 3]], separators: { '["hooks","Stop"]': '1', nonsense: ' ' } }
    expect(splice(FILE, PRETTY, REMOVE, traces)).toEqual({
      text: '{\n  "hooks": {\n    "Stop": []\n  }\n}',
      traces: {},
    })
  })

  test.each(['[]', 'null', '"x"', '{"Stop": {}}'])('refuses "hooks": %s', (value) => {
    expect(problemOf(() => splice(FILE, `{\n"hooks": ${value}}`, ADD, {}))).toMatchObject({ file: FILE, line: 2 })
  })
})
