// An install in a repository whose rules ignore agent folders. Git is the judge.
import { symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { IgnoreRules } from '../../installer/plan/other-tools/git-rules.ts'
import { unignoreLines } from '../../installer/plan/other-tools/unignore.ts'
import { denial, installed, project, projectAt, shellCall, skill } from '../support.ts'

const kit = (more = {}) => ({
  '.kit/kit.yaml': {
    agents: ['claude', 'codex'],
    hooks: { g: { on: 'PreToolUse', tools: ['shell'], blocks: true } },
    ...more,
  },
  '.kit/hooks/g.ts': "export default () => ({ deny: 'Not here.' })\n",
  '.kit/skills/review/SKILL.md': skill('review'),
})
const PRIVATE = {
  '.claude/notes.md': 'private',
  '.claude/skills/mine/SKILL.md': skill('mine'),
  '.codex/log/a.json': '',
}
const OWN_SETTINGS = { '.gitignore': '.claude/\n', '.claude/settings.json': { env: { KEY: 'private' } } }

const ignoredIn = (p) => p.git('ls-files', '-z', '-oi', '--exclude-standard').split('\0').filter(Boolean)

function committed(files) {
  const p = project(files)
  p.git('add', '--force', ...Object.keys(files).filter((path) => path.endsWith('.gitignore')))
  return p
}

test.each([
  [{ '.gitignore': '.claude/\n.codex\n.agents/\n' }],
  [{ '.gitignore': '.*' }],
  [{ '.gitignore': '\ufeff*.json\r\n*.cjs\r\n.claude/*\r\n!.claude/skills/\r\n.claude/skills/*\r\n' }],
  [{ '.gitignore': 'skills/\n!.kit/skills/\n', '.claude/.gitignore': '*\n!.gitignore\n' }],
])('under %j a clone is guarded, and nothing else is exposed', (rules) => {
  const p = committed({ ...kit(), ...PRIVATE, ...rules })
  const [before, hidden] = [p.snapshot(), ignoredIn(p).filter((path) => !path.startsWith('.kit/'))]
  expect(p.install().output).not.toContain('warning')
  expect(ignoredIn(p)).toEqual([...hidden, '.claude/settings.local.json'].sort())
  expect(p.install('--json').json.changes).toEqual([])

  p.commit()
  const clone = p.clone()
  expect(denial(clone.hook('claude', shellCall('ls')))).toContain('Not here.')
  expect(clone.kit('check', '--rebuild')).toMatchObject({ status: 0 })
  p.kit('uninstall')
  expect(p.snapshot()).toEqual(before)
})

test('for any rules, git comes to see our files and no other', () => {
  const ours = ['.a/hooks.json', '.a/skills/x/SKILL.md', '.b/x [1]/run.js']
  const theirs = ['.a/key.json', '.a/skills/x/.env', '.a/skills/y/SKILL.md', '.b/notes.md', '.b/x 1/run.js', 'run.js']
  const p = project(Object.fromEntries([...ours, ...theirs].map((path) => [path, ''])))
  const places = [...ours, ...theirs].map((path) => ({ path }))
  const pattern = fc.constantFrom(
    '.a',
    '.a/',
    '.a/*',
    '/.b/**',
    '.[ab]',
    'skills/',
    'x*',
    '*.md',
    '*.js*',
    '**/x/*',
    '/.a/',
    '/.a/skills',
    '/.a/hooks.json',
    '*',
    '*/',
    '.a/**/',
  )
  const text = fc
    .array(fc.tuple(fc.constantFrom('', '', '!'), pattern), { maxLength: 4 })
    .map((lines) => lines.map((line) => `${line.join('')}\n`).join(''))
  const property = fc.property(text, fc.oneof(fc.constant(''), text), (root, nested) => {
    const files = { '.gitignore': root, '.a/.gitignore': nested }
    p.write(files)
    const before = ignoredIn(p)
    const read = (file) => files[file] ?? ''
    for (const [file, lines] of unignoreLines(p.dir, ours, new IgnoreRules(p.dir, places, read), read))
      p.write({ [file]: `${read(file)}${lines.join('\n')}\n` })
    const after = ignoredIn(p)
    const all = [...ours, ...theirs].sort()
    const rules = new IgnoreRules(p.dir, places, (file) => (file in files ? p.read(file) : ''))
    expect(all.filter((path) => rules.covering(path))).toEqual(all.filter((path) => after.includes(path)))
    const others = (paths) => paths.filter((path) => !ours.includes(path))
    expect(others(after)).toEqual(others(before))
    // A .gitignore that is ignored itself may stand in the way.
    if (Object.keys(files).every((file) => !files[file] || !before.includes(file)))
      expect(after).toEqual(others(before))
  })
  fc.assert(property, {
    seed: 12,
    numRuns: 100,
    examples: [
      ['x*\n', '!**/x/*\n'],
      ['skills/\n', '**/x/*\n'],
    ],
  })
})

test("a shared file with the user's content stays ignored, and check fails until it is tracked", () => {
  const p = project({ ...kit(), ...OWN_SETTINGS })
  const said = '.gitignore:1: ".claude/" makes git ignore .claude/settings.json, so clones are unguarded.'
  expect(p.install().output).toContain(said)
  expect(ignoredIn(p)).toEqual(['.claude/settings.json', '.claude/settings.local.json'])
  expect(p.kit('check')).toMatchObject({ status: 1, stdout: expect.stringContaining(said) })

  p.git('add', '--force', '.claude/settings.json')
  expect(p.kit('check').status).toBe(0)
  expect(p.kit('audit', '--strict').status).toBe(0)
  expect(p.install('--json').json).toMatchObject({ changes: [], warnings: [] })
})

test('a shared file is let in once the user has moved their part out, and stays so when they add to it', () => {
  const p = installed({ ...kit(), ...OWN_SETTINGS })
  const { env, ...rest } = p.json('.claude/settings.json')
  p.write({ '.claude/settings.json': rest })
  p.install()
  expect(ignoredIn(p)).toEqual(['.claude/settings.local.json'])
  p.write({ '.claude/settings.json': { ...rest, model: 'any' } })
  expect(p.install('--json').json.changes).toEqual([])
})

test('a file that we made is not let in if the user has since put something in it', () => {
  const p = installed(kit())
  p.write({ '.gitignore': '.claude/\n', '.claude/settings.json': { ...p.json('.claude/settings.json'), env: {} } })
  expect(p.install().output).toContain('clones are unguarded')
  expect(ignoredIn(p)).toContain('.claude/settings.json')
})

test.each(['ignored/.claude/settings.json', 'ignored/.claude/', 'hooks/g@claude skills/review'])(
  'with %s under accept, check passes here and in a clone',
  (key) => {
    const p = project({ ...kit({ accept: key.split(' ') }), ...OWN_SETTINGS })
    expect(p.install().output).not.toContain('clones')
    expect(ignoredIn(p).includes('.claude/skills/review/SKILL.md')).toBe(key === 'ignored/.claude/')
    expect(p.kit('audit', '--strict').status).toBe(0)
    expect(p.kit('check').status).toBe(0)
    p.commit()
    expect(p.clone().kit('check')).toMatchObject({ status: 0 })
  },
)

test.each([
  { required: ['hooks/g'] },
  { required: ['permissions/asks'], permissions: { asks: { shell: 'sudo *', ask: 'Sure?' } } },
])('a path under accept does not excuse what is required: $required', (more) => {
  const p = installed({ ...kit({ accept: ['ignored/.claude'], ...more }), ...OWN_SETTINGS })
  expect(p.kit('check').status).toBe(1)
})

test.each([
  [{ '.git/info/exclude': '.codex/\n' }],
  [{ '../home/.config/git/ignore': '.codex/\n' }],
  [{ '../home/.gitconfig': '[core]\n\texcludesFile = ~/mine\n', '../home/mine': '.codex/\n' }],
  [{ '.codex/.gitignore': '*\n' }],
])("one machine's rules in %j are reported, and shape no committed byte", (rules) => {
  const p = project({ ...kit(), ...rules })
  expect(p.install().output).toMatch(/makes git ignore .*\.codex\/hooks\.json.*, so clones are unguarded/)
  expect(p.read('.kit/lock.json')).not.toContain('!/')
  expect(p.kit('check').status).toBe(1)
  p.git('add', '--force', '.codex/hooks.json', '.codex/config.toml')
  expect(p.kit('check').status).toBe(0)
  p.commit()
  expect(p.clone().kit('check', '--rebuild')).toMatchObject({ status: 0 })
})

test("a rule above the project is answered in the project's own .gitignore", () => {
  const root = committed({ '.gitignore': '.*\n' })
  const p = projectAt(root.path('apps/web'), root.home)
  p.write({ ...kit(), ...PRIVATE })
  const before = root.snapshot()
  expect(p.install().output).not.toContain('warning')
  expect(ignoredIn(p)).toEqual(Object.keys(PRIVATE))
  p.kit('uninstall')
  expect(root.snapshot()).toEqual(before)
})

test('a rule that is added below our block is named, with the way to mend it', () => {
  const p = installed({ ...kit(), '.gitignore': '.codex/\n' })
  p.edit('.gitignore', (text) => `${text}hooks.json\n`)
  expect(p.kit('check')).toMatchObject({ status: 1, stdout: expect.stringContaining('Move that rule above') })
})

test('a .prettierignore that is a link to .gitignore does not make git ignore our files', () => {
  const p = project({ ...kit(), '.gitignore': 'dist\n' })
  symlinkSync('.gitignore', p.path('.prettierignore'))
  p.install()
  expect(p.read('.gitignore')).toBe('dist\n')
})
