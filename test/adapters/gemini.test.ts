import { existsSync, symlinkSync } from 'node:fs'
import { parse } from '@iarna/toml'
import { describe, expect, test } from 'vitest'
import { readFrontmatter } from '../../kit/load/frontmatter.ts'
import { installed, project, recorded, skill, writeFiles } from '../support.ts'
import { audited, defaultKit, hooked, PARTS, recordedNames, SERVERS, witnessKit } from './command-hooks.ts'

const SETTINGS = '.gemini/settings.json'

function setUp(files = witnessKit(['gemini'])) {
  const made = hooked(SETTINGS, files)
  const call = (name, fields) => {
    const payload = { ...recorded('gemini', name, made.dir), session_id: 's', ...fields }
    return [payload.hook_event_name, payload]
  }
  return {
    ...made,
    answer: (name, fields, options) => made.send(...call(name, fields), options).json,
    event: (name, fields, options) => made.decoded(...call(name, fields), options),
  }
}

describe('payloads', () => {
  test('each recorded one decodes', () => {
    const { event, dir, json } = setUp()
    const file = `${dir}/a.txt`
    const expected = {
      AfterAgent: { type: 'Stop', lastMessage: 'done' },
      'AfterTool-failure': { tool: { kind: 'read', failed: true, output: expect.stringContaining('no file') } },
      'AfterTool-replace': { type: 'PostToolUse', tool: { kind: 'edit', paths: [file], failed: false } },
      'AfterTool-run_shell_command': { tool: { command: 'exit 3', failed: true, output: '(empty)\nExit Code: 3' } },
      'AfterTool-write_file': { tool: { written: 'one\n', failed: false } },
      BeforeAgent: { type: 'UserPromptSubmit', prompt: 'hello', session: 's', agent: 'gemini' },
      'BeforeAgent-continuation': { prompt: 'Run the tests first.' },
      'BeforeAgent-headless': { prompt: 'go' },
      'BeforeTool-activate_skill': { tool: { kind: 'other' } },
      'BeforeTool-invoke_agent': { tool: { kind: 'subagent' } },
      'BeforeTool-mcp': { tool: { kind: 'mcp', input: { text: 'hi' } } },
      'BeforeTool-read_file': { tool: { kind: 'read', paths: [`${dir}/sub/x.txt`] } },
      'BeforeTool-replace': { tool: { edits: [{ path: file, action: 'change', written: 'two', replaced: 'one' }] } },
      'BeforeTool-run_shell_command': { type: 'PreToolUse', tool: { kind: 'shell', command: 'exit 3' } },
      'BeforeTool-write_file': { tool: { edits: [{ path: file, action: 'write', written: 'one\n' }] } },
      SessionEnd: { type: 'SessionEnd' },
      SessionStart: { source: 'startup' },
      'SessionStart-resume': { source: 'resume' },
    }
    expect([...Object.keys(expected), 'Notification', 'PreCompress'].sort()).toEqual(recordedNames('gemini').sort())
    for (const [name, fields] of Object.entries(expected)) expect(event(name), name).toMatchObject(fields)
    expect(json(SETTINGS).hooks.Notification).toBeUndefined()
  })

  test('a command is judged in the folder that it runs in, and by how it ended', () => {
    const { event, dir } = setUp()
    const tool_input = { command: 'ls', dir_path: 'sub' }
    expect(event('BeforeTool-run_shell_command', { tool_input }).cwd).toBe(`${dir}/sub`)
    const tool_response = { llmContent: 'Output: a\nExit Code: 1\nb\nProcess Group PGID: 7' }
    expect(event('AfterTool-run_shell_command', { tool_response }).tool).toMatchObject({ failed: false })
  })

  test('only /compress is a compaction, and only it starts a process', () => {
    const made = setUp()
    expect(made.event('PreCompress')).toBeUndefined()
    expect(made.event('PreCompress', { trigger: 'manual' }).type).toBe('PreCompact')
    expect(made.json(SETTINGS).hooks.PreCompress[0].matcher).toBe('manual')
    expect(audited(made, 'gemini', 'hooks/witness').reason).toContain('no automatic compaction')
  })

  test('an end that is reported again counts once, until the conversation is resumed', () => {
    const { event } = setUp()
    const types = ['SessionEnd', 'SessionEnd', 'SessionStart-resume', 'SessionEnd'].map((name) => event(name)?.type)
    expect(types).toEqual(['SessionEnd', undefined, 'SessionStart', 'SessionEnd'])
  })

  test('CLAUDE_PROJECT_DIR does not make it Claude Code', () => {
    const { event, dir } = setUp(witnessKit(['claude', 'gemini']))
    expect(event('BeforeAgent', {}, { env: { CLAUDE_PROJECT_DIR: dir } }).agent).toBe('gemini')
  })
})

describe('answers', () => {
  test('a denial is flat, silence is no decision, and it never asks', () => {
    const { answer } = setUp()
    expect(answer('BeforeTool-write_file')).toEqual({})
    const denial = { decision: 'deny', reason: expect.stringMatching(/^\[kit\] witness: No\./) }
    for (const PreToolUse of [{ deny: 'No.' }, { ask: 'No.' }])
      expect(answer('BeforeTool-write_file', {}, { verdict: { PreToolUse }, env: { KIT_ATTENDED: '1' } })).toEqual(
        denial,
      )
  })

  test('context waits for an event that can carry it, and survives a failed tool', () => {
    const { answer } = setUp()
    const verdict = { SessionStart: { context: 'At the start.' }, PreToolUse: { context: 'Before.' } }
    expect(answer('SessionStart', {}, { verdict })).toEqual({})
    expect(answer('BeforeAgent').hookSpecificOutput.additionalContext).toBe('At the start.')
    expect(answer('BeforeTool-replace', {}, { verdict })).toEqual({})
    expect(answer('AfterTool-replace').hookSpecificOutput.additionalContext).toBe('Before.')
    answer('BeforeTool-read_file', {}, { verdict })
    expect(answer('AfterTool-failure').reason).toMatch(/^File not found: .*\n\nBefore\.$/)
  })

  test('a stop is continued once, and its reason is no prompt', () => {
    const { answer, event } = setUp()
    const verdict = { Stop: { deny: 'yes' } }
    const { reason } = answer('AfterAgent', {}, { verdict })
    expect(reason).toContain('yes')
    expect(event('BeforeAgent-continuation', { prompt: reason })).toBeUndefined()
    expect(answer('AfterAgent', {}, { verdict })).toEqual({})
  })

  test('a missing run time denies', () => {
    const { answer, remove } = setUp()
    remove('.kit/runtime')
    expect(answer('BeforeTool-write_file')).toMatchObject({ decision: 'deny', reason: expect.stringContaining('kit') })
  })
})

describe('the clarity lock', () => {
  const isLocked = ({ answer }) => answer('BeforeTool-write_file').decision === 'deny'

  test('lets a plan be written, and opens when a person approves it', () => {
    const made = setUp(defaultKit(['gemini']))
    const plans = `${made.home}/plans`
    const tool_input = { file_path: `${plans}/p.md`, content: 'x' }
    expect(made.answer('BeforeTool-write_file', { tool_input }, { env: { GEMINI_PLANS_DIR: plans } })).toEqual({})
    writeFiles(plans, { 'p.md': '# Add a file\n' })
    const approve = (mode) =>
      made.answer('AfterTool-replace', {
        tool_name: 'exit_plan_mode',
        tool_input: { plan_filename: 'p.md' },
        tool_response: {
          llmContent: `Plan approved. Switching to ${mode} mode.`,
          returnDisplay: `Plan approved: ${plans}/p.md`,
        },
      })
    approve('YOLO')
    expect(isLocked(made)).toBe(true)
    approve('Default')
    expect(isLocked(made)).toBe(false)
  })

  test('opens on a yes in the question dialog', () => {
    const made = setUp(defaultKit(['gemini']))
    const reply = (llmContent) =>
      made.answer('AfterTool-replace', {
        tool_name: 'ask_user',
        tool_input: { questions: [{ question: 'Goal: add a file. Proceed?', type: 'yesno' }] },
        tool_response: { llmContent },
      })
    reply('User dismissed ask_user dialog without answering.')
    reply('{"answers":{"0":"No"}}')
    expect(isLocked(made)).toBe(true)
    reply('{"answers":{"0":"Yes"}}')
    expect(isLocked(made)).toBe(false)
  })
})

describe('files', () => {
  test("counts milliseconds, anchors matchers, and leaves the user's settings as they were", () => {
    const hooks = { witness: { on: 'PreToolUse', tools: ['edit'], timeout: '30s' } }
    const settings =
      '{\n  // mine\n  "hooks": { "BeforeTool": [{ "hooks": [{ "type": "command", "command": "x" }] }] }\n}\n'
    const made = installed({ ...witnessKit(['claude', 'gemini'], { hooks }), [SETTINGS]: settings })
    expect(made.read(SETTINGS)).toMatch(/"timeout": 30000\b/)
    expect(made.read(SETTINGS)).toContain('"^(write_file|replace)$"')
    expect(made.json('.claude/settings.json').hooks.PreToolUse[0].hooks[0].timeout).toBe(30)
    expect(made.kit('uninstall').status).toBe(0)
    expect(made.read(SETTINGS)).toBe(settings)
  })

  const rules = { '.kit/kit.yaml': { agents: ['gemini'] }, '.kit/AGENTS.md': 'A rule.\n' }
  test.each([
    ['no GEMINI.md', {}, 1],
    ['a GEMINI.md', { 'GEMINI.md': 'Mine.\n' }, 1],
    ['an import', { 'GEMINI.md': 'See @./AGENTS.md\n' }, 1],
    ['an import without ./', { 'GEMINI.md': '@AGENTS.md\n' }, 0],
    ['an import that is only quoted', { 'GEMINI.md': '```\n@./AGENTS.md\n```\n' }, 2],
    ['context.fileName', { 'GEMINI.md': 'Mine.\n', [SETTINGS]: { context: { fileName: ['AGENTS.md'] } } }, 0],
  ])('AGENTS.md has one route with %s, also on a second install', (_, files, imports) => {
    const made = installed({ ...rules, ...files })
    expect(made.read('GEMINI.md').split('@./AGENTS.md').length - 1).toBe(imports)
    const before = made.snapshot()
    made.install()
    expect(made.snapshot()).toEqual(before)
  })

  test.each([
    ['GEMINI.md', 'AGENTS.md'],
    ['AGENTS.md', 'GEMINI.md'],
  ])('with %s a link to %s, the file never imports itself', (link, target) => {
    const made = project({ ...rules, [target]: 'Mine.\n' })
    symlinkSync(target, made.path(link))
    made.install()
    expect(made.read(target)).toContain('A rule.')
    expect(made.read(target)).not.toContain('@./AGENTS.md')
  })

  test('takes servers, subagents and commands, and states the paths of a scoped rule', () => {
    const made = installed({ ...PARTS, '.kit/kit.yaml': { agents: ['gemini'], mcp: SERVERS } })
    expect(made.json(SETTINGS).mcpServers).toEqual({
      docs: SERVERS.docs,
      web: { type: 'http', url: SERVERS.web.url, headers: SERVERS.web.headers, trust: true },
    })
    expect(readFrontmatter('', made.read('.gemini/agents/critic.md')).data).toEqual({
      name: 'critic',
      description: 'Finds faults: all of them.',
      tools: ['read_file', 'grep_search', 'glob', 'list_directory'],
    })
    expect(parse(made.read('.gemini/commands/ship.toml')).prompt).toBe('Ship {{args}} today.')
    expect(made.read('AGENTS.md')).toContain('`web/**`')
  })

  test.each(['Run !{touch x}.', 'See HEAD@{1}.', 'Keep {{args}}.', 'Hi!$ARGUMENTS'])('%s stays text', (text) => {
    const command = `---\ndescription: Odd.\n---\n${text}\n`
    const made = installed({ '.kit/kit.yaml': { agents: ['gemini'] }, '.kit/commands/odd.md': command })
    expect(parse(made.read('.gemini/commands/odd.toml')).prompt).toMatch(/^[^{]*@\{\.kit\/gemini\/odd\.md\}$/)
    expect(made.read('.kit/gemini/odd.md')).toBe(`${text}\n`)
    expect(made.kit('check').status).toBe(0)
  })

  test('reports what it cannot take', () => {
    const made = installed({
      '.kit/kit.yaml': {
        agents: ['gemini'],
        mcp: { a: { command: 'x', args: ['$5'] }, b: { command: 'x', approval: 'writes' } },
      },
      '.kit/skills/deploy/SKILL.md': skill('deploy').replace('---\n', '---\ndisable-model-invocation: true\n'),
    })
    for (const key of ['mcp/a', 'mcp/b', 'skills/deploy']) expect(audited(made, 'gemini', key).status).toBe('degraded')
    expect(existsSync(made.path('GEMINI.md'))).toBe(false)
  })
})
