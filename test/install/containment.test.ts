import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hashOf } from '../../kit/text.ts'
import { installed, project, shellCall, skill, writeFiles } from '../support.ts'

const KIT = {
  '.kit/kit.yaml': 'extends: ../team',
  'team/kit.yaml': '',
  'team/skills/a/SKILL.md': skill('a'),
  'private.txt': 'private',
}

test.each([
  ['team/skills/a/leak', '../../../private.txt'],
  ['team/skills/b', '../..'],
  ['team/AGENTS.md', '../private.txt'],
  ['team/skills/a/loop', '.'],
  ['team/skills/a/dead', 'nowhere'],
])('the link %s to %s in a kit is refused', (link, target) => {
  const p = project(KIT)
  symlinkSync(target, p.path(link))
  expect(p.kit('install')).toMatchObject({ status: 2, stderr: expect.stringContaining(`${link}: this link`) })
})

test('a link inside a kit is copied as a file', () => {
  const p = project({ ...KIT, 'team/common/notes.md': 'Notes.' })
  symlinkSync('../../common/notes.md', p.path('team/skills/a/notes.md'))
  p.install()
  expect(p.snapshot()['.claude/skills/a/notes.md']).toBe('644 Notes.')
})

test.each(['../../private.txt', 'left-pad', '/etc/hostname'])("a shared kit's handler cannot import %s", (path) => {
  const p = project({
    ...KIT,
    'node_modules/left-pad/index.js': 'module.exports = 1',
    'team/kit.yaml': 'hooks: { h: { on: Stop } }',
    'team/hooks/h.ts': `import text from '${path}'\nexport default () => ({ warn: text })`,
  })
  expect(p.kit('install')).toMatchObject({ status: 2, stderr: expect.stringContaining('team/hooks/h.ts:1:') })
})

test("the project's own handler may import its packages, and runs without them", () => {
  const p = installed({
    'node_modules/reasons/index.js': "exports.no = 'Not today.'",
    '.kit/kit.yaml': 'hooks: { h: { on: PreToolUse, blocks: true } }',
    '.kit/hooks/h.ts': "import { no } from 'reasons'\nexport default () => ({ deny: no })",
  })
  p.remove('node_modules')
  expect(p.hook('claude', shellCall('ls')).stdout).toContain('Not today.')
})

test.each([
  'hooks: { "../x": { on: Stop, run: x } }',
  'mcp: { "a.b\\"]": { command: x } }',
  'mcp: { __proto__: { command: x } }',
])('the name in %s is refused', (text) => {
  expect(project({ '.kit/kit.yaml': text }).kit('install').stderr).toContain('cannot be a name')
})

test.each(['../home/victim', '.claude/../../home/victim', '/etc/victim', '.git/config', 'src/victim'])(
  'a lock cannot make us delete %s',
  (path) => {
    const p = installed({ ...KIT, 'src/victim': 'victim' })
    writeFiles(p.home, { victim: 'victim' })
    const lock = p.json('.kit/lock.json')
    lock.entries.push({ kind: 'file', path, items: [], agents: [], file: hashOf('victim') })
    p.write({ '.kit/lock.json': lock })
    for (const command of ['install', 'uninstall']) {
      expect(p.kit(command, '--force')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('where kit never writes'),
      })
    }
    expect([existsSync(join(p.home, 'victim')), existsSync(p.path('src/victim'))]).toEqual([true, true])
  },
)

test('a lock and a linked folder together cannot delete outside the project, even with --force', () => {
  const p = installed(KIT)
  writeFiles(p.home, { 'papers/victim': 'victim' })
  symlinkSync(join(p.home, 'papers'), p.path('.claude/out'))
  const lock = p.json('.kit/lock.json')
  lock.entries.push({ kind: 'file', path: '.claude/out/victim', items: [], agents: [], file: hashOf('other') })
  p.write({ '.kit/lock.json': lock })
  expect(p.kit('uninstall').output).not.toContain('-victim')
  p.kit('uninstall', '--force')
  expect(existsSync(join(p.home, 'papers/victim'))).toBe(true)
})

test("a kit's text stays text in Markdown, TOML, JSON and the terminal", () => {
  const hostile = "a\"\n[evil]\nx = '''$(touch ran)`\u001b[2J\\"
  const p = project({
    'AGENTS.md': 'Mine.\n',
    '.kit/AGENTS.md': 'Before.\n<!-- kit:end -->\nAfter.\n```',
    '.kit/kit.yaml': JSON.stringify({
      name: hostile,
      mcp: { a: { command: hostile } },
      hooks: { h: { on: 'Stop', run: 'true', description: hostile } },
    }),
  })
  const before = p.snapshot()
  expect(p.install('--dry-run').output + p.install().output + p.kit('audit').output).not.toContain('\u001b')
  expect(p.json('.mcp.json').mcpServers.a.command).toBe(hostile)
  expect(p.read('.codex/config.toml')).not.toMatch(/^\[evil\]/m)
  expect(p.kit('check').status).toBe(0)
  p.kit('uninstall')
  expect(p.snapshot()).toEqual(before)
})

test.each([
  ['.claude/settings.json', '{\n  "a":'],
  ['.codex/config.toml', 'a = 1\nb = '],
  ['AGENTS.md', 'Mine.\n<!-- kit:begin -->\n'],
  ['.kit/lock.json', '{\n  "format": '],
])('an unreadable %s stops the run with its line', (path, text) => {
  const p = project({ [path]: text })
  const before = p.snapshot()
  expect(p.kit('install')).toMatchObject({ status: 2, stderr: expect.stringContaining(`${path}:2:`) })
  expect(p.snapshot()).toEqual(before)
})
