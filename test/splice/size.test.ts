import { expect, test } from 'vitest'
import { splice } from '../../installer/splice/index.ts'
import type { Edit } from '../../installer/splice/types.ts'

const names = Array.from({ length: 8000 }, (_, index) => `server${index}`)
const url = 'x'.repeat(100)

test.each([
  ['a.json', JSON.stringify({ mcp: Object.fromEntries(names.map((name) => [name, { url }])) }, null, 2)],
  ['a.toml', names.map((name) => `[mcp.${name}]\nurl = "${url}"\n`).join('\n')],
])('300 edits of a megabyte of %s do not parse it 300 times', { timeout: 30_000 }, (file, original) => {
  const paths = names.slice(0, 300).map((name) => ['mcp', `our-${name}`])
  const { text, traces } = splice(
    file,
    original,
    paths.map((at): Edit => ({ op: 'set', at, value: { url } })),
    {},
  )
  expect(text.length).toBeGreaterThan(original.length + 300 * url.length)
  expect(
    splice(
      file,
      text,
      paths.map((at): Edit => ({ op: 'remove', at })),
      traces,
    ).text === original,
  ).toBe(true)
})
