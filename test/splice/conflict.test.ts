import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { spliceBlock } from '../../installer/splice/block.ts'
import { conflictSides } from '../../installer/splice/conflict.ts'

const HUNK = '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n'

function merge(versions: Record<'ours' | 'base' | 'theirs', string>, flags: string[]): string {
  const cwd = mkdtempSync(join(tmpdir(), 'kit-conflict-'))
  for (const [name, text] of Object.entries(versions)) writeFileSync(join(cwd, name), text)
  const { stdout } = spawnSync('git', ['merge-file', '-p', ...flags, 'ours', 'base', 'theirs'], {
    cwd,
    encoding: 'utf8',
  })
  rmSync(cwd, { recursive: true })
  return stdout
}

test.each([[[]], [['--diff3']], [['--zdiff3']], [['--marker-size=12']]])('reads what git writes with %j', (flags) => {
  for (const eol of ['\n', '\r\n']) {
    const version = (word: string): string =>
      `Heading\n=======\n${word}\nk\nl\nm\nn\no\n${word} again\n`.replaceAll('\n', eol)
    const [ours, base, theirs] = [version('ours'), version('base'), version('theirs')]
    expect(conflictSides(merge({ ours, base, theirs }, flags))).toEqual({ line: 3, ours, theirs })
  }
})

test.each([
  'Heading\n=======\n',
  '<<<<<<< HEAD\na\n',
  `\`\`\`\n${HUNK}\`\`\`\n`,
  spliceBlock('AGENTS.md', undefined, HUNK, {}).text,
])('finds none in %j', (text) => {
  expect(conflictSides(text)).toBeUndefined()
})

test('keeps a quoted conflict on both sides of a real one', () => {
  const quote = `~~~\n${HUNK}~~~\n`
  expect(conflictSides(quote + HUNK)).toEqual({ line: 8, ours: `${quote}a\n`, theirs: `${quote}b\n` })
})

test("a heading's underline does not divide the sides", () => {
  expect(conflictSides(HUNK.replace('a\n', 'Heading\n=======\na\n'))?.theirs).toBe('b\n')
})

test('finds one in a code example of our own block', () => {
  const version = (code: string): string => spliceBlock('AGENTS.md', undefined, `\`\`\`\n${code}\n\`\`\``, {}).text
  const [ours, base, theirs] = [version('a'), version('b'), version('c')]
  expect(conflictSides(merge({ ours, base, theirs }, []))).toMatchObject({ ours, theirs })
})
