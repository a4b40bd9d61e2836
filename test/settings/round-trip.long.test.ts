// Import, then install: each agent gets its own originals back, with equal values.
import { readdirSync, rmSync } from 'node:fs'
import stringifyToml from '@iarna/toml/stringify.js'
import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { agentIds } from '../../adapters/index.ts'
import { readValue } from '../../installer/splice/index.ts'
import { mapValues } from '../../kit/text.ts'
import { check, Dice, LONG, rolls } from '../splice/support.ts'
import { project } from '../support.ts'

const TEXTS = [
  'Review it.',
  'Fix $1 in $2, then $ARGUMENTS.',
  "Run awk '{print $0}' and $@.",
  'See !`git status`.',
  'Use {{args}} and !{ls} and @{a.md}.',
  '# Title\n\n- a: b',
]
const DESCRIPTIONS = ['Finds faults: all.', 'yes', '1.10']
const CLAUDE_TOOLS = ['Read, Bash', ['Read', 'Write'], 'Bash(git *), mcp__docs__find', '*']
const STDIO = { command: ['node'], args: [['a.js', '--port', '1']], env: [{ LEVEL: 'info' }] }
const REMOTE = { url: ['https://example.com/mcp'], headers: [{ 'X-Team': 'web' }] }
const OAUTH = [{ clientId: 'abc', callbackPort: 8080 }]

/** For each place: the keys that a file always has, and the keys that it may have, each with its possible values. */
const PROMPTS = {
  '.claude/agents/*.md': [
    { name: 1 },
    {
      tools: CLAUDE_TOOLS,
      disallowedTools: ['Write'],
      model: ['opus', 'inherit'],
      color: ['blue'],
      maxTurns: [5],
      novel: [{ a: [1] }],
    },
  ],
  '.claude/commands/*.md': [
    {},
    {
      'allowed-tools': ['Bash(git status:*)', ['Read']],
      'argument-hint': ['[file]', ['file']],
      model: ['haiku'],
      novel: [true],
    },
  ],
  '.codex/agents/*.toml': [
    { name: 1 },
    { model: ['gpt-5'], sandbox_mode: ['read-only', 'workspace-write'], model_reasoning_effort: ['high'] },
  ],
  '.gemini/agents/*.md': [
    { name: 1 },
    { tools: [['read_file'], ['glob', 'mcp_*', 'replace'], ['*']], temperature: [0.2], model: ['flash'] },
  ],
  '.gemini/commands/*.toml': [{}, {}],
  '.opencode/agents/*.md': [
    {},
    {
      mode: ['primary', 'subagent'],
      permission: [{ edit: 'deny' }, { bash: { 'git *': 'allow', '*': 'ask' } }],
      tools: [{ write: false }],
      temperature: [0.1],
    },
  ],
  '.opencode/commands/*.md': [{}, { agent: ['plan'], subtask: [true], model: ['a/b'] }],
  '.github/agents/*.agent.md': [{ name: 1 }, { tools: [['read', 'shell'], ['docs/*'], []], model: ['gpt-5'] }],
  '.cursor/agents/*.md': [{ name: 1 }, { readonly: [true, false], model: ['fast'], is_background: [true] }],
  '.omp/agents/*.md': [{ name: 1 }, { tools: ['read, lsp', ['bash']], blocking: [true] }],
  '.omp/commands/*.md': [{}, {}],
  '.pi/prompts/*.md': [{}, { 'argument-hint': ['<file>'] }],
  '.cline/agents/*.yml': [{ name: 1 }, { tools: [['read_files', 'editor']], modelId: ['m'] }],
  '.cline/workflows/*.md': [{}, {}],
  '.qwen/agents/*.md': [{ name: 1 }, { tools: [['read_file', 'run_shell_command']], color: ['blue'] }],
  '.qwen/commands/*.md': [{}, {}],
  '.kilo/agents/*.md': [{}, { mode: ['primary', 'subagent'], permission: [{ edit: 'deny' }] }],
  '.kilo/commands/*.md': [{}, { agent: ['plan'] }],
  '.codebuddy/agents/*.md': [{ name: 1 }, { tools: CLAUDE_TOOLS, model: ['m'] }],
  '.codebuddy/commands/*.md': [{}, { 'allowed-tools': ['Bash(git status:*)'] }],
  '.factory/droids/*.md': [{ name: 1 }, { tools: [['Read', 'Execute'], 'read-only'], reasoningEffort: ['high'] }],
  '.factory/commands/*.md': [{}, { 'argument-hint': ['<file>'] }],
  '.grok/agents/*.md': [{ name: 1 }, { model: ['m'] }],
  '.grok/commands/*.md': [{}, {}],
}

const SERVERS = {
  '.mcp.json mcpServers': [
    [STDIO, { type: ['stdio'], timeout: [1500] }],
    [
      { ...REMOTE, type: ['http', 'sse'] },
      { oauth: OAUTH, headersHelper: ['./h.sh'] },
    ],
  ],
  '.codex/config.toml mcp_servers': [
    [
      STDIO,
      {
        cwd: ['tools'],
        env_vars: [['HOME']],
        startup_timeout_sec: [20],
        tool_timeout_sec: [1.5, 60],
        enabled_tools: [['a']],
        disabled_tools: [['b']],
        enabled: [true],
      },
    ],
    [
      { url: REMOTE.url },
      {
        bearer_token_env_var: ['TOKEN'],
        env_http_headers: [{ 'X-Key': 'KEY' }],
        scopes: [['read']],
        default_tools_approval_mode: ['writes'],
      },
    ],
  ],
  '.gemini/settings.json mcpServers': [
    [STDIO, { cwd: ['tools'], timeout: [30_000], includeTools: [['a']], excludeTools: [['b']], trust: [true, false] }],
    [{ httpUrl: REMOTE.url }, { oauth: OAUTH }],
    [REMOTE, { type: ['sse'] }],
  ],
  'opencode.json mcp': [
    [
      { type: ['local'], command: [['node', 'a.js']] },
      { environment: [{ A: '{env:A}' }], timeout: [9000], enabled: [true] },
    ],
    [{ ...REMOTE, type: ['remote'] }, { oauth: [false, ...OAUTH] }],
  ],
  '.cursor/mcp.json mcpServers': [
    [
      { command: ['node'], args: [['${workspaceFolder}/a.js', '${env:A}']] },
      { type: ['stdio'], envFile: ['.env'] },
    ],
    [REMOTE, { auth: [{ CLIENT_ID: 'abc' }] }],
  ],
  '.pi/mcp.json mcpServers': [
    [
      STDIO,
      {
        cwd: ['tools'],
        timeout: [90],
        exposure: ['hidden', 'deferred'],
        toolExposure: [{ a: 'direct' }, { 'del*': 'hidden' }],
      },
    ],
    [REMOTE, { oauth: OAUTH }],
  ],
  '.qwen/settings.json mcpServers': [
    [STDIO, { cwd: ['tools'], trust: [true] }],
    [{ httpUrl: REMOTE.url }, { oauth: OAUTH }],
  ],
  '.factory/mcp.json mcpServers': [
    [STDIO, { type: ['stdio'], disabled: [false] }],
    [{ ...REMOTE, type: ['http'] }, {}],
  ],
  '.kimi-code/mcp.json mcpServers': [
    [STDIO, { cwd: ['tools'], enabledTools: [['a']] }],
    [REMOTE, {}],
  ],
  '.grok/config.toml mcp_servers': [
    [STDIO, { startup_timeout_sec: [20] }],
    [REMOTE, {}],
  ],
  '.vscode/mcp.json servers': [
    [STDIO, { type: ['stdio'], envFile: ['.env'] }],
    [{ ...REMOTE, type: ['http', 'sse'] }, {}],
  ],
  '.devin/mcp_config.json mcpServers': [
    [STDIO, {}],
    [REMOTE, { transport: ['http', 'sse'] }],
  ],
  '.kiro/settings/mcp.json mcpServers': [
    [STDIO, { autoApprove: [['a'], ['*']], disabledTools: [['b']] }],
    [REMOTE, {}],
  ],
  '.agents/mcp_config.json mcpServers': [
    [STDIO, {}],
    [{ serverUrl: REMOTE.url }, { headers: REMOTE.headers }],
  ],
  '.junie/mcp/mcp.json mcpServers': [
    [STDIO, {}],
    [REMOTE, {}],
  ],
  '.amp/settings.json amp.mcpServers': [
    [STDIO, {}],
    [REMOTE, {}],
  ],
  '.zed/settings.json context_servers': [
    [STDIO, {}],
    [REMOTE, {}],
  ],
  '.warp/.mcp.json mcpServers': [
    [STDIO, { working_directory: ['tools'] }],
    [REMOTE, {}],
  ],
  '.omp/mcp.json mcpServers': [
    [STDIO, { cwd: ['tools'], timeout: [500] }],
    [{ ...REMOTE, type: ['sse'] }, { oauth: OAUTH }],
  ],
}

function keysFrom(dice, [always, maybe]) {
  const keys = [...Object.entries(always), ...dice.some(Object.entries(maybe), 9)]
  return Object.fromEntries(keys.map(([key, values]) => [key, dice.pick(values)]))
}

function promptFile(dice, file, name, [always, maybe]) {
  const keys = keysFrom(dice, [{ ...(always.name && { name: [name] }), description: DESCRIPTIONS }, maybe])
  const text = dice.pick(TEXTS)
  if (!file.endsWith('.toml')) return `---\n${stringify(keys)}---\n${text}\n`
  return stringifyToml({ ...keys, [always.name ? 'developer_instructions' : 'prompt']: text })
}

function valuesOf(file, text) {
  if (/\.(toml|json)$/.test(file)) return readValue(file, text)
  const [, head, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(text)
  return { ...parse(head), body: body.trim() }
}

function originals(dice) {
  let count = 0
  const files = {}
  for (const [pattern, keys] of Object.entries(PROMPTS)) {
    for (const name of [`item${count++}`, `item${count++}`])
      files[pattern.replace('*', name)] = promptFile(dice, pattern, name, keys)
  }
  for (const [place, kinds] of Object.entries(SERVERS)) {
    const [file, key] = place.split(' ')
    const values = { [key]: Object.fromEntries(kinds.map((kind) => [`server${count++}`, keysFrom(dice, kind)])) }
    files[file] = file.endsWith('.toml') ? stringifyToml(values) : JSON.stringify(values)
  }
  return files
}

/** Takes the originals away, and has the kit serve their agents too. */
function leaveOnlyTheKit(made) {
  for (const name of readdirSync(made.dir).filter((one) => !/^\.(git|kit)$/.test(one)))
    rmSync(made.path(name), { recursive: true })
  for (const file of Object.keys(made.snapshot()).filter((one) => /^\.kit\/.*\.(md|yaml)$/.test(one)))
    made.edit(file, (text) => text.replace(/^ *agents: .*\n/gm, ''))
}

test('subagents, commands and servers come back to their own agents', LONG, () =>
  check(
    rolls,
    (numbers) => {
      const files = originals(new Dice(numbers))
      const made = project(files)
      expect(made.kit('import').status).toBe(0)
      leaveOnlyTheKit(made)
      made.install('--agents', agentIds.join())
      for (const [file, text] of Object.entries(files)) {
        const [before, after] = [valuesOf(file, text), valuesOf(file, made.read(file))]
        const key = Object.keys(SERVERS)
          .find((place) => place.startsWith(`${file} `))
          ?.split(' ')[1]
        if (!key) expect(after, file).toEqual(before)
        for (const [name, server] of Object.entries(before[key] ?? {})) expect(after[key][name], file).toEqual(server)
      }
    },
    4,
    75,
  ),
)

/** For each file of hooks: its events, and the keys that a group and a hook may have. Without the first, hooks are flat. */
const HOOKS = {
  '.claude/settings.json': [
    ['PreToolUse', 'PostToolUse', 'Notification', 'PostToolUseFailure'],
    { matcher: ['Bash', 'WebFetch', 'Edit|Write'] },
    { if: ['Bash(git *)'], timeout: [5], statusMessage: ['A'], async: [true] },
  ],
  '.codex/hooks.json': [['PreToolUse'], { matcher: ['Bash', 'update_plan'] }, { timeout: [9], statusMessage: ['B'] }],
  '.gemini/settings.json': [
    ['BeforeTool', 'AfterAgent', 'BeforeModel'],
    { matcher: ['write_.*', '*'], sequential: [true] },
    { name: ['lint'], timeout: [1500], description: ['Checks.'], env: [{ LEVEL: 'info' }] },
  ],
  '.qwen/settings.json': [
    ['PreToolUse', 'Notification'],
    { matcher: ['write_file'] },
    { name: ['lint'], timeout: [1500] },
  ],
  '.codebuddy/settings.json': [['PreToolUse', 'Notification'], { matcher: ['Bash'] }, { timeout: [5] }],
  '.augment/settings.json': [['PreToolUse', 'Stop'], { matcher: ['launch-process'] }, { timeout: [5000] }],
  '.cursor/hooks.json': [
    ['beforeShellExecution', 'preToolUse', 'stop', 'afterAgentThought'],
    undefined,
    { matcher: ['git '], timeout: [3], failClosed: [true], loop_limit: [2, null] },
  ],
  '.github/hooks/team.json': [
    ['preToolUse', 'PreToolUse', 'errorOccurred'],
    undefined,
    { type: ['command'], powershell: ['./a.ps1'], cwd: ['tools'], timeoutSec: [15], matcher: ['bash'] },
  ],
}

function hookFiles(dice) {
  let count = 0
  const member = (file, groupKeys, keys) => {
    const commandKey = file.startsWith('.github') ? dice.pick(['command', 'bash']) : 'command'
    const hook = { [commandKey]: `echo ${count++}`, ...keysFrom(dice, [{}, keys]) }
    return groupKeys ? { ...keysFrom(dice, [{}, groupKeys]), hooks: [{ type: 'command', ...hook }] } : hook
  }
  return mapValues(HOOKS, ([events, groupKeys, keys], file) => ({
    ...(!groupKeys && { version: 1 }),
    hooks: Object.fromEntries(events.map((event) => [event, [0, 1].map(() => member(file, groupKeys, keys))])),
  }))
}

// Beside Claude Code, the agents that also run its hooks get those through the run time.
test.for(['claude,codex,gemini', 'codex,copilot,cursor', 'qwen,codebuddy,augment'])(
  'hooks come back to their own agents: %s',
  LONG,
  (served) =>
    check(
      rolls,
      (numbers) => {
        const isServed = ([file]) => served.includes(file.split('/')[0].slice(1).replace('github', 'copilot'))
        const files = Object.entries(hookFiles(new Dice(numbers))).filter(isServed)
        const made = project(Object.fromEntries(files))
        const { json, output } = made.kit('import', '--move', '--json', '--agents', served)
        expect(json.kept, output).toEqual([])
        expect(json.imported).toHaveLength(files.flatMap(([, { hooks }]) => Object.values(hooks).flat()).length)
        for (const [file, { hooks }] of files) {
          const after = made.json(file.replace('team', 'kit')).hooks
          for (const [event, list] of Object.entries(hooks))
            expect(after[event].filter((one) => JSON.stringify(one).includes('"echo '))).toEqual(list)
        }
      },
      2,
      75,
    ),
)
