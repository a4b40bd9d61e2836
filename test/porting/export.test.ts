import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { denial, project, shellCall, skill } from '../support.ts'

const KIT = {
  'kit.yaml': `name: Acme Kit
hooks:
  guard: { on: PreToolUse, tools: [shell], run: ./scripts/guard.sh }
  line: { on: StatusLine, run: echo hi }
mcp:
  docs: { command: docs-mcp, env: { TOKEN: "\${TOKEN}" }, approval: approve }
`,
  'scripts/guard.sh': '#!/bin/sh\ngrep -q forbidden || exit 0\necho "No, in $CLAUDE_PROJECT_DIR." >&2\nexit 2\n',
  'AGENTS.md': 'Be brief.\n',
  'skills/ship/SKILL.md': skill('ship'),
  'subagents/critic.md': 'Find faults.\n',
  'commands/greet.md': 'Greet $ARGUMENTS.\n',
}

/** Sends a payload through the plugin's registered command, from a subfolder of another project. */
function call(team, agent, payload) {
  const user = project({ 'sub/a.txt': '' })
  const { command } = team.json(`kit-export/${agent}/hooks/hooks.json`).hooks[payload.hook_event_name][0].hooks[0]
  const root = team.path(`kit-export/${agent}`)
  const options = {
    cwd: user.path('sub'),
    input: JSON.stringify(payload),
    env: { CLAUDE_PLUGIN_ROOT: root, PLUGIN_ROOT: root },
  }
  return { user, answer: user.start('/bin/sh', ['-c', command], options) }
}

test('each plugin holds what its agent can take, and the rest is reported', () => {
  const team = project(KIT)
  const { json } = team.kit('export', '--json', { env: { TOKEN: 'abc123' } })
  const gaps = json.plugins.flatMap(({ gaps }) => gaps.map(({ agent, item, status }) => `${agent} ${item} ${status}`))
  expect(gaps).toEqual([
    'claude mcp/docs degraded',
    'claude hooks/line missing',
    'codex subagents/critic missing',
    'codex hooks/line missing',
    'pi subagents/critic missing',
  ])
  const expected = [
    'claude/agents/critic.md',
    'claude/commands/greet.md',
    'codex/skills/greet/SKILL.md',
    'pi/prompts/greet.md',
    'pi/skills/ship/SKILL.md',
  ]
  expect(expected.filter((path) => !existsSync(team.path(`kit-export/${path}`)))).toEqual([])
  expect(team.json('kit-export/codex/.mcp.json').mcpServers.docs.env_vars).toEqual(['TOKEN'])
  expect(team.json('kit-export/.claude-plugin/marketplace.json').plugins).toMatchObject([
    { name: 'acme-kit', source: './claude' },
  ])
  expect(JSON.stringify(team.snapshot())).not.toMatch(/abc123|kit-test-/)
})

test.for(['claude', 'codex'])('the plugin for %s works without its kit, and denies without its run time', (agent) => {
  const team = project(KIT)
  team.kit('export')
  team.remove('scripts')
  const { user, answer } = call(team, agent, shellCall('echo forbidden'))
  expect(denial(answer)).toContain(`No, in ${user.dir}.`)
  expect(call(team, agent, shellCall('ls')).answer.output).toBe('')
  expect(call(team, agent, { hook_event_name: 'SessionStart' }).answer.stdout).toContain('Be brief.')
  team.remove(`kit-export/${agent}/runtime`)
  expect(denial(call(team, agent, shellCall('ls')).answer)).toContain('missing or broken')
})

test("a project's kit brings its own programs along, and no other file", () => {
  const team = project({
    '.kit/kit.yaml': { hooks: { guard: { on: 'PreToolUse', run: 'sh "$CLAUDE_PROJECT_DIR"/tools/guard.sh' } } },
    'tools/guard.sh': KIT['scripts/guard.sh'],
    'tools/private.json': '{}',
  })
  expect(team.kit('export', '--json').json.name).toBe('my-project')
  team.remove('tools')
  expect(denial(call(team, 'codex', shellCall('echo forbidden')).answer)).toContain('No, in')
  expect(Object.keys(team.snapshot()).join()).not.toContain('private.json')
})

test('a second export replaces only its own output', () => {
  const team = project(KIT)
  const version = () => team.json('kit-export/claude/.claude-plugin/plugin.json').version
  team.kit('export')
  expect(team.kit('export', '--json').json.changed).toBe(0)
  const first = version()

  team.write({ 'kit-export/claude/NOTES.md': 'Mine.\n' })
  team.remove('skills')
  team.kit('export', '--agents', 'claude')
  expect(version()).not.toBe(first)
  const present = ['claude/NOTES.md', 'claude/skills', 'pi/skills'].map((path) =>
    existsSync(team.path(`kit-export/${path}`)),
  )
  expect(present).toEqual([true, false, true])

  team.write({ 'kit-export/pi/package.json': '{}\n', 'other/pi/package.json': '{}\n' })
  const before = team.snapshot()
  expect(team.kit('export')).toMatchObject({ status: 2, stderr: expect.stringContaining('edited after') })
  expect(team.kit('export', '--out', 'other')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not from an earlier'),
  })
  expect(team.snapshot()).toEqual(before)
  expect(team.kit('export', '--force').status).toBe(0)
  expect(existsSync(team.path('kit-export/pi/skills'))).toBe(false)
})

test('it takes a named source, and refuses what it cannot build', () => {
  const team = project(KIT, { name: 'team' })
  team.commit()
  const user = project()
  const before = user.snapshot()
  expect(user.kit('export')).toMatchObject({ status: 2, stderr: expect.stringContaining('no kit here') })
  expect(user.kit('export', 'default', '--agents', 'cline').status).toBe(2)
  expect(user.kit('export', './absent').status).toBe(2)
  expect(user.snapshot()).toEqual(before)
  expect(user.kit('export', `git+file://${team.dir}`, '--json').json.name).toBe('acme-kit')
  expect(user.kit('export', 'default', '--out', 'a/b', '--json').json.out).toBe(user.path('a/b'))
})
