import { recordOf } from '../../../system/values.ts'
import { define } from '../../define.ts'
import { HEADLESS_UNTOLD } from '../../driver.ts'
import { fileEntry } from '../../entries.ts'
import { commandsAsSkills } from '../../formats/commands.ts'
import { fileText } from '../../formats/prompts.ts'
import { bearerHeader, bearerOf, literal, lostVariables, tableOf } from '../../formats/server-variables.ts'
import { sameNames } from '../../formats/subagents.ts'
import { doctor } from './doctor.ts'
import { driver } from './driver.ts'
import { CONFIG, inUserConfig } from './hooks.ts'

/** A subagent's text is its whole system prompt, and it gets the rules only through one of these. */
const withRules = (prompt: string): string =>
  /\$\{(agents_md|base_prompt)\}/.test(prompt) ? prompt : `${prompt}\n\n\${agents_md}`

const SAME_NAMES = ['Read', 'Grep', 'Glob', 'Edit', 'Write', 'Bash', 'WebSearch', 'Skill', 'Agent']

export const kimi = define({
  id: 'kimi',
  name: 'Kimi Code',
  folders: { project: '.kimi-code', user: '~/.kimi-code', movedBy: { '~/.kimi-code': 'KIMI_CODE_HOME' } },
  release: { package: '@moonshot-ai/kimi-code', versions: ['2.11.1'] },
  caveat: '{name} runs no hooks of a project, so each person needs `kit install --global`, and `kit trust` here.',
  notes: () => [
    `${HEADLESS_UNTOLD} An \`ask\` is always a denial.`,
    'A note after a tool waits for the next result that succeeds and has under 2,000 characters, or for the next prompt.',
    'A skill or command that a person starts fires no prompt hook.',
    "A person sees a handler's warning only if it comes with a prompt.",
  ],
  user: { isOnlyPlace: true, settings: CONFIG },

  family: inUserConfig,
  hooks: undefined,
  events: {
    SessionStart: { context: true },
    UserPromptSubmit: { deny: true, context: true },
    PreToolUse: { deny: true, rewrite: true },
    PostToolUse: {
      onFailure: 'PostToolUseFailure',
      context: true,
      lateContext: 'After a long result a hook can add no text, so the rule may come some calls later.',
      leaks: '{name} shows a hook only the first 2,000 characters of a result, and lets none blank a call that fails.',
    },
    PreCompact: {},
    PostCompact: {},
    SubagentStart: {},
    SubagentStop: {},
    Stop: { deny: true, caveat: 'With --prompt, {name} ends before it reports a stop.' },
    SessionEnd: { caveat: 'With --prompt, {name} reports no end.' },
  },
  hookFiles: { project: [], user: [CONFIG] },

  tools: {
    Edit: { kind: 'edit', path: 'path', written: 'new_string', replaced: 'old_string', action: 'change' },
    Write: { kind: 'edit', path: 'path', written: 'content', replaced: 'old_string' },
    Read: { kind: 'read', path: 'path' },
    Grep: { kind: 'read', path: 'path', searches: true },
    Bash: { kind: 'shell', command: 'command', dialect: 'bash', folder: 'cwd' },
    'mcp__.*': { kind: 'mcp' },
    Agent: { kind: 'subagent', prompt: 'prompt', type: 'subagent_type', also: { description: 'Do a task' } },
    AgentSwarm: { kind: 'subagent' },
    ExitPlanMode: { kind: 'plan' },
    AskUserQuestion: { kind: 'question', questions: 'questions' },
  },

  permissions: { allow: "it takes rules only from each person's own config" },
  skills: { prefix: '/skill:', personOnly: {} },
  rules: { files: ['/AGENTS.md', 'AGENTS.md'] },
  servers: {
    file: 'mcp.json',
    key: 'mcpServers',
    // It expands no variable, but a server inherits them all.
    value: ({ command, args, env = {}, url, headers = {}, sse }) => ({
      transport: sse ? 'sse' : undefined,
      command,
      args,
      env: tableOf(env, literal),
      url,
      headers: tableOf(headers, literal),
      bearerTokenEnvVar: bearerOf(headers),
    }),
    usual: ({ transport, headers, bearerTokenEnvVar }) => ({
      type: transport,
      headers: { ...recordOf(headers), ...bearerHeader(bearerTokenEnvVar) },
    }),
    keys: { cwd: 'cwd', timeout: ['toolTimeoutMs', 'ms'], tools: 'enabledTools', disabledTools: 'disabledTools' },
    noVariableInCommand: 'Pass it in `env` under its own name.',
    approval: 'person decides',
    more: (server, _file, _project, self) => ({ gaps: lostVariables(server, self) }),
  },
  subagents: {
    folder: 'agents',
    alsoIn: ['/.agents/agents'],
    // It rejects any other name.
    fields: ({ name, description }, { tools }) => ({
      name: name
        .toLowerCase()
        .match(/[a-z\d]+/g)
        ?.join('-'),
      description,
      tools,
    }),
    toolNames: { ...sameNames(SAME_NAMES), WebFetch: ['FetchURL'] },
    serverTool: (server, tool) => (server === '*' ? 'mcp__*' : `mcp__${server}__${tool}`),
    entries: (keys, _, path) => [fileEntry(path, fileText({}, { ...keys, prompt: withRules(`${keys.prompt}`) }))],
  },
  commands: { ...commandsAsSkills(), firstArgument: 0, finish: undefined },

  policy: { serverFiles: ['/.mcp.json'] },
  settings: [],
  doctor,
  importer: { alsoReads: ['/.mcp.json'] },
  driver,
})
