// The rules, skills and servers of the agents that are served from their documentation and source.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse as parseToml } from '@iarna/toml'
import { describe, expect, test } from 'vitest'
import { adapters } from '../../adapters/index.ts'
import { hasHooks } from '../../adapters/support.ts'
import { audit } from '../audit/support.ts'
import { installed, project, repository, skill, snapshot, writeFiles } from '../support.ts'

const LOCAL = { command: 'npx', args: ['docs-mcp'], env: { MODE: 'fast' } }
const REMOTE = { url: 'https://example.com/mcp', headers: { Team: 'web' } }
const BOTH = { docs: LOCAL, web: REMOTE }
const SHARED = '.agents/skills'

/** By agent: a file that shows its use, its folder of skills, and its file of servers with all that it should hold. */
const AGENTS = {
  amp: ['.amp/settings.json', SHARED, '.amp/settings.json', { 'amp.mcpServers': BOTH }],
  augment: [
    '.augment-guidelines',
    SHARED,
    '.augment/settings.json',
    { mcpServers: { docs: LOCAL, web: { type: 'http', ...REMOTE } } },
  ],
  antigravity: [
    '.agents/hooks.json',
    SHARED,
    '.agents/mcp_config.json',
    { mcpServers: { docs: LOCAL, web: { serverUrl: REMOTE.url, headers: REMOTE.headers } } },
  ],
  kiro: ['.kiro/steering/tech.md', '.kiro/skills', '.kiro/settings/mcp.json', { mcpServers: BOTH }],
  goose: ['.goosehints', SHARED, '.agents/plugins/kit/.mcp.json', { mcpServers: { docs: LOCAL } }],
  crush: [
    'CRUSH.md',
    SHARED,
    'crush.json',
    { mcp: { docs: { type: 'stdio', ...LOCAL }, web: { type: 'http', ...REMOTE } } },
  ],
  junie: ['.junie/config.json', '.junie/skills', '.junie/mcp/mcp.json', { mcpServers: BOTH }],
  zed: ['.zed/tasks.json', SHARED, '.zed/settings.json', { context_servers: BOTH }],
  warp: ['.warp/workflows/a.yaml', SHARED, '.warp/.mcp.json', { mcpServers: BOTH }],
  vibe: [
    '.vibe/prompts/a.md',
    SHARED,
    '.vibe/config.toml',
    {
      mcp_servers: [
        { name: 'docs', transport: 'stdio', ...LOCAL },
        { name: 'web', transport: 'streamable-http', ...REMOTE },
      ],
    },
  ],
  openhands: ['.openhands/setup.sh', SHARED],
}
const IDS = Object.keys(AGENTS)

const kit = (agents, manifest = {}) => ({
  '.kit/kit.yaml': { agents, mcp: BOTH, ...manifest },
  '.kit/AGENTS.md': 'Be brief.\n',
  '.kit/skills/tidy/SKILL.md': skill('tidy'),
})
const dataIn = (p, file) => (file.endsWith('.toml') ? parseToml(p.read(file)) : p.json(file))
const filesOutsideKit = (p) =>
  Object.entries(p.snapshot()).flatMap(([path, text]) => (text === 'folder' || /^\.(kit\/|git)/.test(path) ? [] : path))
const served = (p) => p.json('.kit/lock.json').resolved.agents

describe.each(IDS)('%s', (id) => {
  const [sign, skills, file, servers] = AGENTS[id]

  test('gets its rules, skills and servers and no other file, and an uninstall is exact', () => {
    const p = project(kit([id]))
    const before = p.snapshot()
    expect(p.install().stdout).toContain('unverified')
    const manifest = id === 'goose' ? '.agents/plugins/kit/plugin.json' : undefined
    expect(filesOutsideKit(p).sort()).toEqual(
      ['AGENTS.md', `${skills}/tidy/SKILL.md`, file, manifest].filter(Boolean).sort(),
    )
    expect(p.read('AGENTS.md')).toContain('Be brief.')
    if (file) expect(dataIn(p, file)).toEqual(servers)
    const lost = { goose: ['web'], openhands: ['docs', 'web'] }[id] ?? []
    expect(audit(p).gaps).toEqual(Object.fromEntries(lost.map((name) => [`mcp/${name}@${id}`, 'missing'])))
    p.kit('uninstall')
    expect(p.snapshot()).toEqual(before)
  })

  test('is served by a first install that finds it', () => {
    const p = installed({ [sign]: sign.endsWith('.json') ? {} : 'Text.\n', '.kit/kit.yaml': 'name: ours\n' })
    expect(served(p)).toEqual(['claude', 'codex', id])
  })

  test.runIf(file)('gives its servers to other agents through an import', () => {
    const written = installed(kit([id])).read(file)
    const p = project({ [file]: written })
    expect(p.kit('import').status).toBe(0)
    p.install('--agents', 'claude')
    const web = id === 'goose' ? undefined : { type: 'http', ...REMOTE }
    expect(p.json('.mcp.json').mcpServers).toEqual({ docs: LOCAL, web })
  })
})

test('a first install takes no file that agents share for a sign of one', () => {
  const p = installed({
    'AGENTS.md': 'Ours.\n',
    [`${SHARED}/tidy/SKILL.md`]: skill('tidy'),
    '.kit/kit.yaml': 'name: x\n',
  })
  expect(served(p)).toEqual(['claude', 'codex'])
})

test('an agent without hooks is one file of under 40 lines', () => {
  const lengths = adapters
    .filter((adapter) => !hasHooks(adapter))
    .map(({ id }) => readFileSync(join(repository, 'adapters/agents', id, 'index.ts'), 'utf8').split('\n').length - 1)
  expect(lengths).toHaveLength(7)
  expect(Math.max(...lengths)).toBeLessThan(40)
})

test('without hooks every handler and permission is missing, and a required one fails the audit', () => {
  const rules = {
    hooks: { guard: { on: 'PreToolUse', blocks: true, run: 'node --version' } },
    permissions: { root: { shell: 'sudo *', deny: 'No.' } },
  }
  const accept = ['hooks/*@zed', 'permissions/*@zed']
  const p = installed(kit(['zed'], { ...rules, accept }))
  expect(audit(p, '--strict')).toMatchObject({
    status: 0,
    gaps: { 'guard@zed': 'missing', 'permissions/root@zed': 'missing' },
  })
  p.write(kit(['zed'], { ...rules, accept, required: ['hooks/guard'] }))
  p.kit('install')
  expect(audit(p).status).toBe(1)
})

test('a variable is passed on only to those that expand it, and never as its value', () => {
  const p = project(kit(IDS, { mcp: { docs: { command: 'docs', env: { TOKEN: '${TOKEN}' } } } }))
  p.install({ env: { TOKEN: 'the-real-value' } })
  const files = p.snapshot()
  expect(IDS.filter((id) => files[AGENTS[id][2]]?.includes('${TOKEN}'))).toEqual([
    'amp',
    'augment',
    'kiro',
    'crush',
    'warp',
  ])
  expect(Object.keys(audit(p).gaps)).toEqual(
    ['antigravity', 'goose', 'junie', 'zed', 'vibe', 'openhands'].map((id) => `mcp/docs@${id}`),
  )
  expect(JSON.stringify(files)).not.toContain('the-real-value')
})

test.each(['two words', 'a;b', 'x&y', '$(whoami)', '${DIR:-a b}', ''])(
  'Augment gets no server with the argument %j',
  (arg) => {
    const p = installed(kit(['augment'], { mcp: { docs: { command: 'docs', args: [arg] } } }))
    expect(audit(p).cell('mcp/docs@augment')).toMatchObject({
      status: 'missing',
      reason: expect.stringContaining('shell code'),
    })
  },
)

test('Crush gets no server whose text it would run as shell code', () => {
  const p = installed(kit(['crush'], { mcp: { docs: { command: 'docs', args: ['$(whoami)'] } } }))
  expect(existsSync(p.path('crush.json'))).toBe(false)
  expect(audit(p).cell('mcp/docs@crush').reason).toContain('shell code')
})

test.each([
  [['settings.jsonc'], 'settings.jsonc'],
  [['settings.json', 'settings.jsonc'], 'settings.json'],
])('of %j, Amp reads %s', (there, read) => {
  const p = installed({ ...kit(['amp']), ...Object.fromEntries(there.map((name) => [`.amp/${name}`, '{}\n'])) })
  expect(there.filter((name) => p.read(`.amp/${name}`).includes('docs-mcp'))).toEqual([read])
})

test.each([{ servers: { mine: LOCAL } }, { mine: LOCAL }])("Warp's servers in the form %j are not hidden", (own) => {
  const p = installed({ ...kit(['warp']), '.warp/.mcp.json': own })
  expect(p.json('.warp/.mcp.json')).toEqual(own)
  expect(audit(p).cell('mcp/docs@warp')).toMatchObject({ status: 'missing', reason: expect.stringContaining('hide') })
})

test.each([
  ['an empty list', 'mcp_servers = []\ntheme = "dark"\n', []],
  ['tables', '\ufeff# Ours\r\n[[mcp_servers]]\r\nname = "mine"\r\ncommand = "mine"\r\n', ['mine']],
  ['an inline list', 'mcp_servers = [\n\t{ name = "mine", command = "mine" }, # Ours\n]\n', ['mine']],
])("Vibe's servers join %s, and leave it as it was", (_, text, own) => {
  const p = project({ ...kit(['vibe']), '.vibe/config.toml': text })
  const before = p.snapshot()
  p.install()
  const { mcp_servers: listed } = parseToml(p.read('.vibe/config.toml').replace(/[\ufeff\r]/g, ''))
  expect(listed.map(({ name }) => name)).toEqual([...own, 'docs', 'web'])
  p.kit('uninstall')
  expect(p.snapshot()).toEqual(before)
})

test("a server of the person's own in Vibe keeps its name to itself", () => {
  const own = '[[mcp_servers]]\nname = "docs"\ntransport = "stdio"\ncommand = "mine"\n'
  const p = installed({ ...kit(['vibe']), '.vibe/config.toml': own })
  expect(dataIn(p, '.vibe/config.toml').mcp_servers.map(({ name }) => name)).toEqual(['docs', 'web'])
  expect(audit(p).gaps).toEqual({ 'mcp/docs@vibe': 'missing' })
})

test('a server in Vibe is changed in its place, an edit of it is noticed, and it goes with its item', () => {
  const [file, own] = ['.vibe/config.toml', '# Ours\ntheme = "dark"\n']
  const p = installed({ ...kit(['vibe']), [file]: own })
  const commands = () => dataIn(p, file).mcp_servers.map(({ name, command }) => [name, command])
  p.write(kit(['vibe'], { mcp: { ...BOTH, docs: { command: 'newer' } } }))
  p.install()
  expect(commands()).toEqual([
    ['docs', 'newer'],
    ['web', undefined],
  ])
  p.edit(file, (text) => text.replace('newer', 'edited'))
  expect(p.kit('check').status).toBe(1)
  p.install('--force')
  expect(commands()).toEqual([
    ['docs', 'newer'],
    ['web', undefined],
  ])
  p.write(kit(['vibe'], { mcp: {} }))
  p.install()
  expect(p.read(file)).toBe(own)
})

test("Zed's settings keep their comments, and a server without arguments gets an empty list", () => {
  const own = '// Ours\n{\n  "tab_size": 2, // Always\n}\n'
  const p = installed({ ...kit(['zed'], { mcp: { docs: { command: 'docs' } } }), '.zed/settings.json': own })
  expect(p.read('.zed/settings.json')).toMatch(/^\/\/ Ours\n.*\/\/ Always.*"args": \[\]/s)
  p.kit('uninstall')
  expect(p.read('.zed/settings.json')).toBe(own)
})

test.each([
  ['zed', '.rules', 'missing'],
  ['zed', '.github/copilot-instructions.md', 'missing'],
  ['zed', '.clinerules/a.md', 'full'],
  ['zed', 'CLAUDE.md', 'degraded'],
  ['junie', '.junie/AGENTS.md', 'missing'],
  ['junie', '.junie/guidelines.md', 'degraded'],
  ['warp', 'WARP.md', 'missing'],
])('%s reads one file of rules, so beside %s they are %s', (id, file, status) => {
  const { items } = audit(installed({ ...kit([id]), [file]: 'Use tabs.\n' }))
  expect(items.find(({ part }) => part === 'rules').status).toBe(status)
})

test('a rule with paths is a steering file in Kiro, and is named in AGENTS.md for Amp', () => {
  const p = installed({
    ...kit(['kiro', 'amp']),
    '.kit/rules/web.md': '---\npaths: ["src/**/*.{ts,tsx}", "web/**"]\n---\nA rule for the web.\n',
  })
  expect(p.read('.kiro/steering/kit-web.md')).toBe(
    '---\ninclusion: fileMatch\nfileMatchPattern: ["src/**/*.{ts,tsx}","web/**"]\n---\n\nA rule for the web.\n',
  )
  expect(p.read('AGENTS.md')).toContain('web/**')
  expect(audit(p).gaps).toEqual({ 'rules/web@amp': 'degraded' })
})

test("a personal kit's servers go to each agent's own folder, and go again", () => {
  const p = project()
  writeFiles(p.home, { '.config/kit/kit.yaml': { agents: IDS, mcp: { docs: LOCAL } } })
  p.install('--global')
  const holders = () =>
    Object.entries(snapshot(p.home)).flatMap(([path, text]) =>
      text.includes('docs-mcp') && !/^\.(config\/kit|local)\//.test(path) ? path : [],
    )
  expect(holders().sort()).toEqual([
    '.agents/plugins/kit-user/.mcp.json',
    '.augment/settings.json',
    '.config/amp/settings.json',
    '.config/crush/crush.json',
    '.config/zed/settings.json',
    '.gemini/config/mcp_config.json',
    '.junie/mcp/mcp.json',
    '.kiro/settings/mcp.json',
    '.openhands/mcp.json',
    '.vibe/config.toml',
    '.warp/.mcp.json',
  ])
  p.kit('uninstall', '--global')
  expect(holders()).toEqual([])
})
