import { define } from '../../define.ts'
import { outsideGit } from '../../doctor.ts'
import { blocking, CLAUDE_HOOKS } from '../../families/claude-hooks/form.ts'
import { commandHooks } from '../../families/commands.ts'
import { withHint } from '../../formats/commands.ts'
import { untypedValue } from '../../formats/servers.ts'
import { COMMON_TOOLS, plainFields, sameNames } from '../../formats/subagents.ts'
import { claude } from '../claude/index.ts'
import { disabledHooks, trust } from './doctor.ts'
import { driver } from './driver.ts'
import { CONFIG, permissions, toolRule } from './permissions.ts'
import { policy } from './policy.ts'
import { codec } from './runtime.ts'

const HOOKS = 'hooks/kit.json'

const LATE = '{name} takes no context at the start or with a prompt, so the model gets it after its next tool call.'

export const grok = define({
  id: 'grok',
  name: 'Grok Build',
  folders: { project: '.grok', user: '~/.grok', movedBy: { '~/.grok': 'GROK_HOME' }, managed: { linux: '/etc/grok' } },
  release: { package: '@xai-official/grok', versions: ['1.0.41'] },
  guest: { of: claude.id, field: 'workspaceRoot' },
  trust: { first: 'trust the folder, or it drops hooks, servers, skills and rules without a word' },
  notes: () => [
    'The model is shown only the first 256 characters of a denial.',
    'It cuts the arguments of a call at 128 KB, and the guards deny a call that was cut.',
  ],
  user: {
    hooksFromSubfolder: true,
    approvals: [['trusted_folders.toml', String.raw`\[folders\."{project}"\]\s*trusted = true`]],
  },

  family: commandHooks,
  hooks: {
    ...CLAUDE_HOOKS,
    runtime: 'agents/grok/runtime.ts',
    codec,
    file: HOOKS,
    folder: 'hooks',
    launch: { briefDenial: blocking },
    projectVariables: ['GROK_WORKSPACE_ROOT', 'CLAUDE_PROJECT_DIR'],
  },
  events: {
    SessionStart: { caveat: LATE },
    UserPromptSubmit: { deny: true, caveat: LATE },
    PreToolUse: { deny: true, rewrite: true, ask: true, context: 'unless denied' },
    PostToolUse: {
      onFailure: 'PostToolUseFailure',
      context: true,
      leaks: '{name} lets no hook blank a result of over 128 KB, the error of an MCP tool, or what a monitor prints.',
    },
    PreCompact: {},
    PostCompact: {},
    SubagentStart: { caveat: '{name} cannot give a subagent context.' },
    SubagentStop: { deny: true },
    Stop: { deny: true },
    SessionEnd: { limit: 60_000 },
  },
  hookFiles: { project: ['hooks'], user: ['hooks', CONFIG, 'disabled-hooks', 'trusted_folders.toml'] },
  contextLimit: 10_000,

  tools: {
    write: { kind: 'edit', path: 'file_path', written: 'content' },
    search_replace: { kind: 'edit', path: 'file_path', written: 'new_string', replaced: 'old_string' },
    read_file: { kind: 'read', path: 'target_file' },
    grep: { kind: 'read', path: 'path', searches: true },
    run_terminal_command: { kind: 'shell', command: 'command', also: { description: 'Run a command' } },
    monitor: { kind: 'shell', command: 'command' },
    '.+__.+': { kind: 'mcp', spelt: '{server}__{tool}' },
    spawn_subagent: {
      kind: 'subagent',
      prompt: 'prompt',
      type: 'subagent_type',
      also: { description: 'Do a task', background: false },
    },
    exit_plan_mode: { kind: 'plan' },
    ask_user_question: { kind: 'question', questions: 'questions' },
  },

  permissions,
  skills: { alsoReads: ['/.claude/skills'], personOnly: {} },
  rules: {
    files: ['/AGENTS.md', '/CLAUDE.md'],
    ownFile: 'rules/kit.md',
    alwaysLoads: ['/.claude/rules'],
    folders: { places: ['rules'] },
  },
  servers: {
    file: CONFIG,
    key: 'mcp_servers',
    value: untypedValue,
    // It takes `type = "sse"`, but then speaks streamable HTTP. It ignores `cwd` too.
    noSse: true,
    keys: { timeout: ['tool_timeout_sec', 's'] },
    approval: 'all tools or none',
    more: ({ name, approval = 'auto' }, _file, _project, self) => ({
      entries: approval === 'auto' ? [] : toolRule(approval === 'approve' ? 'allow' : 'ask', name, self),
    }),
  },
  subagents: {
    folder: 'agents',
    caveat: '{name} runs it by name, but does not list it to the model, so a skill or a prompt has to name it.',
    fields: plainFields,
    // With one name that it does not know, a subagent gets every tool. It knows these.
    toolNames: sameNames(COMMON_TOOLS),
    // A subagent keeps the MCP tools of its conversation, whatever its list says.
    guard: {},
  },
  // It lists commands to the model as skills.
  commands: {
    folder: 'commands',
    fields: (command) => ({ ...withHint(command), 'disable-model-invocation': true }),
    firstArgument: 0,
  },

  settings: [
    { files: [['project', HOOKS]], onMistake: 'discards', copy: ['hooks'] },
    {
      files: [
        ['managed', 'requirements.toml'],
        ['managed', 'managed_config.toml'],
        ['user', 'requirements.toml'],
        ['user', 'managed_config.toml'],
      ],
      switches: ['allow_managed_hooks_only', 'allowManagedHooksOnly'].map((key) => ({
        keys: [key],
        off: true,
        inAnyFile: true,
      })),
      copy: [],
    },
  ],
  policy,
  ownSettings: { file: CONFIG, onlyInProject: ['permission', 'plugins', 'mcp'] },
  onlyAtGitRoot: ['hooks'],
  doctor: { trust, examine: disabledHooks, subfolder: outsideGit },
  importer: {
    alsoReads: [
      '/.claude/settings.json',
      '/.claude/agents',
      '/.claude/commands',
      '/.claude/rules',
      '/.mcp.json',
      'rules',
    ],
    unread: ['plugins', 'workflows'],
  },
  driver,
})
