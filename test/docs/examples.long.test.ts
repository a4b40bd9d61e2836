// The examples in the manual, run as a new user would.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { asGithub, published, teamKit } from '../sources/support.ts'
import { cli, denial, installed, project, promptCall, repository, shellCall, skill, writeFiles } from '../support.ts'

const read = (page) => readFileSync(join(repository, page), 'utf8')
const allBlocks = (page) => [...read(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)]
const blocks = (page, language) => allBlocks(page).flatMap(([, tag, text]) => (tag === language ? text : []))

const pages = readdirSync(join(repository, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`)

function runAll(p, script) {
  const { status, output } = p.start('/bin/sh', ['-ec', `kit() { node "$CLI" "$@"; }\n${script}`], {
    env: { CLI: cli },
  })
  expect(status, output).toBe(0)
  return output
}

test('the commands page', () => {
  const output = runAll(project(), blocks('docs/commands.md', 'sh').join(''))
  for (const part of ['Dry run', 'The files match', 'git-force-push', 'no objection', 'kit orientation'])
    expect(output).toContain(part)
})

/** Has git find the repositories that the examples name on this disk. */
function withSources(p) {
  const acme = published({ ...teamKit(), 'web/kit.yaml': 'name: web\n', 'web/AGENTS.md': 'Use the design system.\n' })
  for (const tag of ['v2', 'v2.1']) acme.git('tag', tag)
  asGithub(p, acme, 'kit')
  const others = {
    'acme/house-rules': { 'apm.yml': 'name: house\n', '.apm/skills/style/SKILL.md': skill('style') },
    'anthropics/skills': { 'skills/pdf/SKILL.md': skill('pdf'), 'skills/docx/SKILL.md': skill('docx') },
    'anthropics/claude-plugins-official': {
      'plugins/ralph-loop/.claude-plugin/plugin.json': { name: 'ralph-loop' },
      'plugins/ralph-loop/commands/loop.md': 'Go on.\n',
      'plugins/ralph-loop/hooks/stop-hook.sh': '#!/bin/sh\n',
      'plugins/ralph-loop/hooks/hooks.json': {
        hooks: { Stop: [{ hooks: [{ type: 'command', command: '$CLAUDE_PLUGIN_ROOT/hooks/stop-hook.sh' }] }] },
      },
    },
  }
  for (const [name, files] of Object.entries(others)) {
    const repo = published(files)
    repo.git('tag', 'v2')
    p.git('config', '--global', `url.file://${repo.dir}.insteadOf`, `https://github.com/${name}.git`)
  }
  return p
}

// The rollout guide's YAML is workflows, which test/sources/rollout.test.ts runs.
const manifests = pages
  .filter((page) => page !== 'docs/rollout.md')
  .flatMap((page) => blocks(page, 'yaml').map((text, at) => [page, at + 1, text]))

test.each(manifests)('%s: kit.yaml %i installs, and its cases hold', (page, _, text) => {
  const { hooks = {}, extends: sources } = parse(text)
  const code = blocks(page, 'ts')[0] ?? blocks('docs/handlers.md', 'ts')[0]
  const own = Object.keys(hooks).filter((name) => hooks[name].on && !hooks[name].run && !hooks[name].check)
  const source = page === 'docs/plugins.md' ? 'github:anthropics/claude-plugins-official/plugins/ralph-loop' : 'default'
  const p = project({
    '.kit/kit.yaml': sources ? text : `extends: ["${source}"]\n${text}`,
    ...Object.fromEntries(own.map((name) => [`.kit/hooks/${name}.ts`, code])),
  })
  if (p.read('.kit/kit.yaml').includes('github:')) withSources(p)
  p.install()
  if (text.includes('cases:')) expect(p.kit('try').stdout).toMatch(/(\d+) of \1 cases hold/)
  expect(p.kit('check').output).toContain('The files match the kit.')
})

const handMade = () => project({ 'CLAUDE.md': 'Be brief.\n', '.claude/skills/ship/SKILL.md': skill('ship') })

function afterTurns() {
  const p = installed({}, '--agents', 'claude')
  for (let turn = 1; turn <= 12; turn++) {
    p.hook('claude', promptCall(`goal: step ${turn}`))
    p.hook('claude', shellCall('sh step.sh'))
    p.write({ 'a.txt': `${turn}`, 'src/b.txt': `${turn}` })
    p.hook('claude', { hook_event_name: 'Stop' })
  }
  return p
}

function besideOthers() {
  const p = installed({ '.kit/kit.yaml': 'extends: [default]\naccept: [hooks/secret-guard]\nagents: [claude]\n' })
  const message = { role: 'user', content: 'hello' }
  const record = { type: 'user', sessionId: 's', uuid: 'u', cwd: p.dir, timestamp: new Date().toISOString(), message }
  p.write({ 'from-a-teammate/s.jsonl': `${JSON.stringify(record)}\n` })
  writeFiles(p.home, { 'src/app/.kit/kit.yaml': 'extends: [default]\n' })
  return p
}

/** For each page, the project that its commands assume, and something that they must print. */
const SESSIONS = {
  agents: [project, 'gemini'],
  audit: [besideOthers, 'The audit passes'],
  'doctor-verify': [() => installed({}, '--agents', 'cursor'), 'This machine'],
  export: [() => project({ '.kit/kit.yaml': 'name: acme\n', '.kit/skills/ship/SKILL.md': skill('ship') }), 'acme@acme'],
  import: [handMade, 'skills/ship'],
  managed: [() => withSources(project()), 'sudo install'],
  permissions: [
    () => project({ '.kit/kit.yaml': blocks('docs/permissions.md', 'yaml')[0] }),
    'Ask the person to run it.',
  ],
  plugins: [() => withSources(project()), '1 command'],
  policy: [
    () => {
      const p = withSources(project())
      p.install('github:acme/kit#v2')
      return p
    },
    'The files match',
  ],
  'replay-log': [besideOthers, '1 conversation'],
  rollout: [() => withSources(project()), 'guard'],
  sources: [() => withSources(project()), '2 skills'],
  switching: [() => withSources(handMade()), '2 skills'],
  undo: [afterTurns, 'a.txt'],
  'user-level': [() => installed({ '.kit/kit.yaml': 'hooks: {}\n' }), '.config/kit'],
}
/** Those of `kit` itself. npm's are run by test/package.test.ts, and a <placeholder> cannot be. */
const commandsOf = (page) =>
  blocks(page, 'sh').flatMap((text) => text.split('\n').filter((line) => /^kit [^<]*$/.test(line)))

test.each(Object.entries(SESSIONS))('docs/%s.md: its commands run', (name, [start, printed]) => {
  expect(runAll(start(), commandsOf(`docs/${name}.md`).join('\n'))).toContain(printed)
})

test('no page has commands that no test runs', () => {
  const tested = [...Object.keys(SESSIONS), 'commands', 'handlers', 'tutorial'].map((name) => `docs/${name}.md`)
  expect(pages.filter((page) => commandsOf(page).length > 0).sort()).toEqual(tested.sort())
})

test('the handlers page', () => {
  const [noProd] = blocks('docs/handlers.md', 'ts')
  const noPublish = blocks('docs/handlers.md', 'ts').find((code) => code.includes('publish'))
  const p = project({ '.kit/kit.yaml': blocks('docs/handlers.md', 'yaml')[0], '.kit/hooks/no-prod.ts': noProd })
  expect(runAll(p, blocks('docs/handlers.md', 'sh')[0])).toContain('Production is deployed from CI.')
  p.write({ '.kit/hooks/no-prod.ts': noPublish })
  p.install()
  expect(
    ['sudo npm publish', 'echo npm publish'].map((command) => Boolean(denial(p.hook('claude', shellCall(command))))),
  ).toEqual([true, false])
})

test('the subagents page', () => {
  const [finder, explain] = blocks('docs/subagents.md', 'markdown')
  const kit = (more) => ({
    '.kit/kit.yaml': `agents: [claude, codex]\n${more}`,
    '.kit/subagents/finder.md': finder,
    '.kit/commands/explain.md': explain,
  })
  const p = installed(kit(''))
  expect(p.read('.claude/commands/explain.md')).toContain('Explain $ARGUMENTS')
  expect(p.read('.claude/agents/finder.md')).toContain('Read, Grep, Glob')
  expect(existsSync(p.path('.codex/agents/finder.toml'))).toBe(false)
  const unsearching = installed(kit('settings: { codex: { web_search: disabled } }\n'))
  expect(unsearching.read('.codex/agents/finder.toml')).toContain('Answer with files and lines.')
})

test('the rules of the format and scoped rules pages', () => {
  const p = installed({
    '.kit/kit.yaml': 'hooks:\n  no-prod: { on: PreToolUse }\n',
    '.kit/hooks/no-prod.ts': blocks('docs/handlers.md', 'ts')[0],
    '.kit/AGENTS.md': `- Be brief.\n${blocks('docs/kit-format.md', 'markdown')[0]}`,
    '.kit/rules/api.md': blocks('docs/scoped-rules.md', 'markdown')[0],
  })
  expect(p.read('AGENTS.md')).toContain('against production')
  expect(p.read('AGENTS.md')).not.toContain('Version every route.')
  expect(Object.values(p.snapshot()).join()).toContain('Version every route.')
  p.edit('.kit/kit.yaml', (text) => `${text}disable: [hooks/no-prod]\n`)
  p.install()
  expect(p.read('AGENTS.md')).not.toContain('against production')
})

test.each([
  ['db:seed', 'npm run db:seed', 'Seeding empties the shared database.'],
  ['rewrite', 'npm test', 'pnpm test'],
])('the handler with %s on the handlers page', (word, command, said) => {
  const p = project({
    '.kit/kit.yaml': 'hooks:\n  mine: { on: PreToolUse, blocks: true }\n',
    '.kit/hooks/mine.ts': blocks('docs/handlers.md', 'ts').find((code) => code.includes(word)),
  })
  expect(p.kit('try', '--shell', command).stdout).toContain(said)
})

test('the report on the audit page', () => {
  const p = installed()
  p.edit('.claude/settings.json', (text) => {
    const settings = JSON.parse(text)
    settings.hooks.PreToolUse[0].matcher = 'Edit|Write|MultiEdit|NotebookEdit'
    return JSON.stringify(settings)
  })
  const squeezed = (text) => text.replace(/\s+/g, ' ')
  const report = squeezed(p.kit('audit').stdout)
  for (const line of blocks('docs/audit.md', 'text')[0].split('\n')) expect(report).toContain(squeezed(line).trim())
})

test('the handler on the redaction page', () => {
  const [[manifest], [code]] = [blocks('docs/redaction.md', 'yaml'), blocks('docs/redaction.md', 'ts')]
  const p = installed({ '.kit/kit.yaml': manifest, '.kit/hooks/customers.ts': code })
  const tool_response = { stdout: 'paid by cus_0123456789abcd', stderr: '' }
  const { stdout } = p.hook('claude', { ...shellCall('./report'), hook_event_name: 'PostToolUse', tool_response })
  expect(stdout).toContain('paid by [kit:redacted]')
})

test("the README's kit says what the README shows", () => {
  const p = installed({ '.kit/kit.yaml': blocks('README.md', 'yaml')[0] })
  const [told] = blocks('README.md', 'text')
  for (const agent of ['claude', 'codex'])
    for (const command of ['npm test', "sudo sh -c 'npm test'"])
      expect(denial(p.hook(agent, shellCall(command)))).toBe(told.trim())
})

test('the tutorial, step by step', () => {
  const p = project()
  let output = ''
  const steps = {
    sh: (script) => {
      output = runAll(p, script)
    },
    text: (shown) => expect(output).toContain(shown.trim()),
    yaml: (added) => p.edit('.kit/kit.yaml', (text) => text + added),
    ts: (code) => p.write({ '.kit/hooks/no-todo.ts': code }),
  }
  for (const [, language, text] of allBlocks('docs/tutorial.md')) steps[language](text)
  expect(readdirSync(p.dir).sort()).toEqual(['.git', '.kit'])
})

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test('every link leads to a file and a heading, and the README lists every page', () => {
  const broken = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      const isThere = existsSync(join(repository, target)) && (!anchor || anchorsOf(target).includes(anchor))
      return isThere ? [] : `${page}: ${link}`
    }),
  )
  expect(broken).toEqual([])
  expect(pages.filter((page) => !read('README.md').split('## Docs')[1].includes(`(${page})`))).toEqual([])
})
