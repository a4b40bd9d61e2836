// What only the real Gemini CLI and Copilot CLI can show.
import { createHash } from 'node:crypto'
import { describe, expect, test } from 'vitest'
import { agentIds } from '../../adapters/index.ts'
import { audited, PARTS, witnessed, witnessKit } from '../adapters/command-hooks.ts'
import { projectAt, skill, writeFiles } from '../support.ts'
import { agents, describeAgents, echoServer, workspace } from './support.ts'

const only = (...ids) => agents.filter(({ id }) => ids.includes(id))
const times = (text, part) => text.split(part).length - 1
const outline = (events) =>
  events.map(({ type, tool, subagent }) => [type, tool?.kind, subagent && 'inner'].join(' ').trim())

function setUp(agent, files) {
  const space = workspace()
  const project = projectAt(space.project, space.home)
  project.write(files)
  project.install()
  const run = async ({ verdict = {}, env, ...options } = {}) => {
    const result = await space.run(agent, { ...options, env: { VERDICT: JSON.stringify(verdict), ...env } })
    return { ...result, first: result.shown[0], last: result.shown.at(-1), events: witnessed(project) }
  }
  return { ...project, run, status: (key) => audited(project, agent.id, key).status }
}

/** What a person does when Gemini CLI asks about a new subagent. */
function acknowledge({ dir, home, read }, name) {
  const hash = createHash('sha256')
    .update(read(`.gemini/agents/${name}.md`))
    .digest('hex')
  writeFiles(home, { '.gemini/acknowledgments/agents.json': { [dir]: { [name]: hash } } })
}

const BOM = '\uFEFF'
const startingWith = (text) => (json) => (text === BOM ? text + json : json.replace('{', `{${text}`))

/** Audit says that the handler is missing exactly when the agent does not run it. */
async function expectAgreement(made) {
  const { events } = await made.run()
  expect(made.status('hooks/witness') === 'missing').toBe(events.length === 0)
}

describeAgents(
  (agent) => {
    test.each([[agentIds], [[agent.id]]])('each part shows once, with %j served', async (served) => {
      const made = setUp(agent, {
        ...PARTS,
        '.kit/kit.yaml': { agents: served },
        '.kit/skills/tidy/SKILL.md': skill('tidy'),
        'src/a.tsx': 'x\n',
      })
      if (agent.id === 'gemini') acknowledge(made, 'critic')
      const { last, requests } = await made.run({
        steps: [{ subagent: 'the inner task', type: 'critic' }, { read: 'src/a.tsx' }],
      })
      for (const part of [
        'A rule for all files.',
        'A rule for the web.',
        'Use for tidy.',
        'Finds faults: all of them.',
      ])
        expect(times(last, part), part).toBe(1)
      const inner = requests.find(({ text }) => text.includes('Find the faults.'))
      expect(inner.text).toContain('A rule for all files.')
      expect(inner.tools.join()).toMatch(/view|read_file/)
      expect(inner.tools.join()).not.toMatch(/bash|shell|create|edit|patch|write|replace|task\b(?<!complete_task)/)
    })

    test('a handler is told how a tool ended, and its context arrives either way', async () => {
      const { run } = setUp(agent, witnessKit([agent.id]))
      const { events, last } = await run({
        steps: [{ shell: 'echo out; exit 3' }, { shell: 'true' }, { read: 'absent.txt' }, { text: 'The last word.' }],
        verdict: { PostToolUse: { context: 'After the tool.' } },
      })
      const after = events.filter(({ type }) => type === 'PostToolUse').map(({ tool }) => tool)
      expect(after.map(({ failed }) => failed)).toEqual([true, false, true])
      expect(after[0].output).toMatch(/^out/)
      expect(times(last, 'After the tool.')).toBe(3)
      expect(events.find(({ type }) => type === 'Stop').lastMessage).toBe('The last word.')
    })

    test('a denied prompt never reaches the model', async () => {
      const { run } = setUp(agent, witnessKit([agent.id]))
      const { shown, events } = await run({ verdict: { UserPromptSubmit: { deny: 'No.' } } })
      expect(outline(events)).toContain('UserPromptSubmit')
      expect(shown).toEqual([])
    })

    test("a server gets its variable's value", async () => {
      const mcp = { docs: { ...echoServer, command: 'sh', env: { SEEN: '${TOKEN}' } } }
      mcp.docs.args = ['-c', `printenv SEEN > seen.txt; exec node '${echoServer.args[0]}'`]
      const made = setUp(agent, { '.kit/kit.yaml': { agents: [agent.id], mcp } })
      const { last } = await made.run({
        env: { TOKEN: 'abc123' },
        steps: [{ mcp: 'docs', tool: 'echo', input: { text: 'ping' } }],
      })
      expect(last).toContain('echo:ping')
      expect(made.read('seen.txt')).toBe('abc123\n')
    })
  },
  only('gemini', 'copilot'),
)

describeAgents((agent) => {
  const SETTINGS = '.gemini/settings.json'

  test('context from the start of a session does not cost a resumed one its first prompt', async () => {
    const { run } = setUp(agent, witnessKit(['gemini']))
    const { first, events } = await run({
      prompt: 'the first prompt',
      verdict: { SessionStart: { context: 'Early.' } },
    })
    expect(first).toContain('Early.')
    expect(outline(events)).toEqual(['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd'])
    expect((await run({ prompt: 'the second', resume: true })).first).toContain('the first prompt')
  })

  test('started in a subfolder, it keeps the rules and loses the hooks', async () => {
    const { run } = setUp(agent, { ...witnessKit(['gemini']), ...PARTS, 'sub/a.txt': '' })
    const { first, events } = await run({ cwd: 'sub' })
    expect([times(first, 'A rule for all files.'), events]).toEqual([1, []])
  })

  test('a command takes its arguments, and its text is never run or expanded', async () => {
    const text = 'Compare HEAD@{1} with !{echo ran} and {{args}} for $ARGUMENTS.'
    const odd = { '.kit/commands/odd.md': `---\ndescription: Odd.\n---\n${text}\n` }
    const { run } = setUp(agent, {
      ...PARTS,
      ...odd,
      '.gitignore': '.gemini/\n',
      '.kit/kit.yaml': { agents: ['gemini'] },
    })
    expect((await run({ prompt: '/ship v2' })).first).toContain('Ship v2 today.')
    const { first } = await run({ prompt: '/odd v2' })
    expect(first).toContain(text)
    expect(first).toContain('/odd v2')
  })

  test('a plan that it approves by itself, headless, is no answer of a person', async () => {
    const { run } = setUp(agent, witnessKit(['gemini']))
    const { events, last } = await run({
      steps: [
        { tool: 'enter_plan_mode', input: {} },
        { tool: 'write_file', input: { file_path: 'p.md', content: '# A plan' } },
        { tool: 'exit_plan_mode', input: { plan_filename: 'p.md' } },
      ],
    })
    expect(last).toContain('Plan approved')
    const plans = events.filter(({ type, tool }) => type === 'PostToolUse' && tool.kind === 'plan')
    expect(plans.map(({ tool }) => tool.answer)).toEqual([undefined, undefined])
  })

  test.each([
    '"hooksConfig": { "enabled": false },',
    '"hooksConfig": { "disabled": ["kit"] },',
    '"ui": { "theme": "Default", },',
    '// a comment, }\n',
    BOM,
  ])('audit and the agent agree on %j', async (text) => {
    const made = setUp(agent, witnessKit(['gemini'], { hooks: { witness: { on: 'UserPromptSubmit' } } }))
    made.edit(SETTINGS, startingWith(text))
    await expectAgreement(made)
  })

  test.each([{ allowed: ['other'] }, { excluded: ['docs'] }, { allowed: [] }])(
    'audit and the agent agree on a server under %j',
    async (mcp) => {
      const manifest = { agents: ['gemini'], mcp: { docs: echoServer } }
      const made = setUp(agent, { '.kit/kit.yaml': manifest, [SETTINGS]: { mcp } })
      expect((await made.run()).first.includes('mcp_docs_echo')).toBe(made.status('mcp/docs') === 'full')
    },
  )

  test('audit and the agent agree on switched-off skills and subagents', async () => {
    const made = setUp(agent, {
      ...PARTS,
      '.kit/kit.yaml': { agents: ['gemini'] },
      '.kit/skills/tidy/SKILL.md': skill('tidy'),
      [SETTINGS]: { skills: { enabled: false }, experimental: { enableAgents: false } },
    })
    acknowledge(made, 'critic')
    expect((await made.run()).first).not.toMatch(/Use for tidy|Finds faults/)
    expect(['skills/tidy', 'subagents/critic'].map(made.status)).toEqual(['missing', 'missing'])
  })
}, only('gemini'))

describeAgents((agent) => {
  describe.each([
    ['served', agentIds],
    ['not served', ['claude']],
  ])("beside Claude Code's two settings files, %s", (_, served) => {
    test('each handler fires once for each event', async () => {
      const made = setUp(agent, witnessKit(served))
      expect(made.command('.claude/settings.local.json', 'PreToolUse')).toBeDefined()
      const { events, last } = await made.run({
        steps: [{ shell: 'true' }, { subagent: 'the inner task', steps: [{ read: 'absent.txt' }] }, { text: 'Done.' }],
        verdict: Object.fromEntries(
          ['SessionStart', 'UserPromptSubmit', 'PostToolUse'].map((type) => [type, { context: `From ${type}.` }]),
        ),
      })
      expect(outline(events).sort()).toEqual(
        [
          ...['SessionStart', 'UserPromptSubmit', 'PreToolUse shell', 'PermissionRequest shell', 'PostToolUse shell'],
          ...['PreToolUse subagent', 'SubagentStart  inner', 'PreToolUse read inner', 'PostToolUse read inner'],
          ...['SubagentStop  inner', 'PostToolUse subagent', 'Stop', 'SessionEnd'],
        ].sort(),
      )
      expect(new Set(events.map(({ agent, session }) => agent + session)).size).toBe(1)
      expect(events.find(({ type }) => type === 'Stop').lastMessage).toBe('Done.')
      const counts = ['SessionStart', 'UserPromptSubmit', 'PostToolUse'].map((type) => times(last, `From ${type}.`))
      expect(counts).toEqual([1, 1, 2])
    })

    test('a patch is denied, from a subfolder too, and a stop is continued once', async () => {
      const made = setUp(agent, { ...witnessKit(served), 'sub/a.txt': 'before\n' })
      const { events, last } = await made.run({
        cwd: 'sub',
        model: agent.driver.patchModel,
        steps: [{ edit: 'sub/a.txt', from: 'before', to: 'after' }],
        verdict: { PreToolUse: { deny: 'Not that.', warn: 'Mind.' }, Stop: { deny: 'Go on.' } },
      })
      expect(made.read('sub/a.txt')).toBe('before\n')
      expect(events.find(({ tool }) => tool).tool.paths).toEqual([made.path('sub/a.txt')])
      expect([times(last, 'Not that.'), times(last, 'Go on.')]).toEqual([1, 1])
      expect(outline(events).filter((line) => /Prompt|Stop/.test(line))).toEqual(['UserPromptSubmit', 'Stop', 'Stop'])
    })
  })

  test("a subagent's subagent shares the root's session, and can be sent back to work", async () => {
    const { run } = setUp(agent, witnessKit(['copilot']))
    const { events, shown } = await run({
      steps: [{ subagent: 'the task', steps: [{ subagent: 'the task within', steps: [{ shell: 'true' }] }] }],
      verdict: { SubagentStop: { deny: 'Go on.' }, SubagentStart: { context: 'A briefing.' } },
    })
    expect(outline(events)).toContain('PreToolUse shell inner')
    expect(new Set(events.map(({ session }) => session)).size).toBe(1)
    expect(shown.join()).toMatch(/A briefing\..*Go on\./)
  })

  test('a permission request can be denied', async () => {
    const made = setUp(agent, { ...witnessKit(['copilot']), 'a.txt': 'before\n' })
    const { events, last } = await made.run({
      steps: [{ edit: 'a.txt', from: 'before', to: 'after' }],
      verdict: { PermissionRequest: { deny: 'Not that.' } },
    })
    const { tool } = events.find(({ type }) => type === 'PermissionRequest')
    expect(tool).toMatchObject({ paths: [made.path('a.txt')], written: 'after\n' })
    expect([made.read('a.txt'), times(last, 'Not that.')]).toEqual(['before\n', 1])
  })

  test.each([[agentIds], [['copilot']]])('it lists a command once, with %j served', async (served) => {
    const made = setUp(agent, { ...PARTS, '.kit/kit.yaml': { agents: served } })
    const launch = (setup) => ({ ...agent.driver.launch(setup), args: ['skill', 'list'] })
    const { stdout } = await workspace().run({ ...agent, driver: { ...agent.driver, launch } }, { project: made.dir })
    expect(times(stdout, 'Ships a release.')).toBe(1)
  })

  test.each([
    ['.github/hooks/kit.json', '// a comment\n'],
    ['.github/hooks/kit.json', BOM],
    ['.github/hooks/kit.json', '"disableAllHooks": true,'],
    ['.github/copilot/settings.json', '"disableAllHooks": true,'],
    ['.claude/settings.json', '"disableAllHooks": true,'],
  ])('audit and the agent agree on %s with %j', async (file, text) => {
    const other = { companyAnnouncements: [] }
    const made = setUp(agent, {
      ...witnessKit(['copilot']),
      '.github/copilot/settings.json': other,
      '.claude/settings.json': other,
    })
    made.edit(file, startingWith(text))
    await expectAgreement(made)
  })
}, only('copilot'))
