import { posix } from 'node:path'
import { withFrontmatter } from '../../../kit/load/frontmatter.ts'
import { itemsOf } from '../../../system/values.ts'
import { define } from '../../define.ts'
import { fileEntry } from '../../entries.ts'
import { blocking, CLAUDE_HOOKS } from '../../families/claude-hooks/form.ts'
import { commandHooks } from '../../families/commands.ts'
import type { HookStart } from '../../families/hook-command.ts'
import { readPlugin } from '../../formats/claude-plugin.ts'
import { withHint } from '../../formats/commands.ts'
import { skillBudget, USUAL_LIST_SHARE } from './budgets.ts'
import { doctor } from './doctor.ts'
import { driver } from './driver.ts'
import { exporter } from './exporter.ts'
import { findRules, INSTRUCTIONS, importer, readHooks } from './importer.ts'
import { managed } from './managed.ts'
import { permissions } from './permissions.ts'
import { policy } from './policy.ts'
import { codec } from './runtime.ts'
import { PERSONAL, SETTINGS, settings } from './settings.ts'

/** The share of the context window for the skill list that we set. On a small model, its own 1% leaves no room. */
const LIST_SHARE = 0.03

export const claude = define({
  id: 'claude',
  name: 'Claude Code',
  folders: {
    project: '.claude',
    user: '~/.claude',
    // The variable also takes in `~/.claude.json`.
    movedBy: { '~/.claude': 'CLAUDE_CONFIG_DIR', '~': 'CLAUDE_CONFIG_DIR' },
    managed: {
      linux: '/etc/claude-code',
      darwin: '/Library/Application Support/ClaudeCode',
      win32: 'C:\\Program Files\\ClaudeCode',
    },
  },
  signs: ['.claude', 'CLAUDE.md'],
  managed,
  release: { package: '@anthropic-ai/claude-code', versions: ['2.1.358'] },
  trust: { first: 'trust the folder when it asks' },
  notes: (_, { path }) => [
    `Started in a subfolder, it runs hooks only once \`kit install\`, or one start at the root, has written ${path(PERSONAL)}.`,
  ],
  user: { approvals: [] },

  family: commandHooks,
  hooks: {
    ...CLAUDE_HOOKS,
    runtime: 'agents/claude/runtime.ts',
    codec,
    file: SETTINGS,
    // The hook's working folder follows the model's `cd`. This variable stays where the agent started.
    launch: { startVariable: 'CLAUDE_PROJECT_DIR', briefDenial: blocking } as HookStart,
    ownKeys: ({ if: rule, async }) => ({
      if: rule,
      [async === 'rewake' ? 'asyncRewake' : 'async']: async ? true : undefined,
    }),
    projectVariables: ['CLAUDE_PROJECT_DIR'],
    read: readHooks,
  },
  events: {
    SessionStart: { context: true },
    UserPromptSubmit: { deny: true, context: true },
    PreToolUse: { deny: true, rewrite: true, ask: true, context: true },
    PostToolUse: {
      onFailure: 'PostToolUseFailure',
      context: true,
      leaks: '{name} lets no hook blank the output of a call that fails.',
    },
    PermissionRequest: { deny: true, ask: true },
    PreCompact: { context: true },
    PostCompact: {},
    SubagentStart: { context: true },
    SubagentStop: { deny: true },
    // Context on Stop would continue the turn.
    Stop: { deny: true },
    SessionEnd: { limit: 60_000 },
    StatusLine: { native: 'statusLine' },
  },
  hookFiles: { project: [SETTINGS, PERSONAL], user: [SETTINGS] },
  // Started in a subfolder, it ignores the root's settings.json but loads this. Identical commands run once.
  personalHooks: PERSONAL,
  contextLimit: 10_000,

  tools: {
    Write: { kind: 'edit', path: 'file_path', written: 'content' },
    Edit: { kind: 'edit', path: 'file_path', written: 'new_string', replaced: 'old_string', action: 'change' },
    NotebookEdit: { kind: 'edit', path: 'notebook_path', written: 'new_source', action: 'change' },
    Read: { kind: 'read', path: 'file_path' },
    Grep: { kind: 'read', path: 'path', searches: true },
    Bash: { kind: 'shell', command: 'command', dialect: 'bash' },
    PowerShell: { kind: 'shell', command: 'command', dialect: 'powershell' },
    Monitor: { kind: 'shell', command: 'command', dialect: 'bash' },
    'mcp__.*': { kind: 'mcp' },
    Agent: {
      kind: 'subagent',
      prompt: 'prompt',
      type: 'subagent_type',
      also: { description: 'Do a task', subagent_type: 'general-purpose', run_in_background: false },
    },
    ExitPlanMode: { kind: 'plan' },
    AskUserQuestion: { kind: 'question' },
  },

  permissions,
  skills: {
    folder: 'skills',
    personOnly: {},
    takes: 'all',
    setting: { file: SETTINGS, at: ['skillListingBudgetFraction'], value: LIST_SHARE, usual: USUAL_LIST_SHARE },
    budget: (skills, project, { path }) => skillBudget(skills, project.data(path(SETTINGS))),
    clash: "it uses yours in place of the project's",
  },
  rules: {
    files: INSTRUCTIONS,
    otherwise: ['AGENTS.md'],
    // Any CLAUDE.md turns its own reading of AGENTS.md off. A rule file is always read, and nothing loads twice.
    bridge: (_, { path }) => [fileEntry(path('rules/kit.md'), `@${posix.relative(path('rules'), 'AGENTS.md')}\n`)],
    scoped: { folder: 'rules', ending: '.md', text: ({ paths, text }) => withFrontmatter({ paths }, text) },
    find: findRules,
  },
  servers: {
    file: { project: '/.mcp.json', user: '/.claude.json' },
    key: 'mcpServers',
    approval: 'all tools or none',
    more({ name, approval = 'auto' }, _file, _project, { path }) {
      const at = ['permissions', approval === 'approve' ? 'allow' : 'ask']
      return { entries: approval === 'auto' ? [] : [{ kind: 'item', path: path(SETTINGS), at, value: `mcp__${name}` }] }
    },
    keys: { timeout: ['timeout', 'ms'] },
    whyOff: (name, project, { path }) =>
      itemsOf(project.data(path(SETTINGS)).disabledMcpjsonServers).includes(name)
        ? `${path(SETTINGS)} turns it off.`
        : undefined,
  },
  subagents: {
    folder: 'agents',
    takes: 'all',
    fields: ({ name, description, readonly }, { powers }) => ({
      name,
      description,
      tools: readonly ? powers.only?.join(', ') || [] : undefined,
    }),
  },
  commands: { folder: 'commands', takes: 'all', fields: withHint, firstArgument: 0, shell: 'runs what is allowed' },

  policy,
  settings: [settings],
  ownSettings: { file: SETTINGS },
  doctor,
  importer,
  exporter,
  readPlugin,
  transcripts: async () => (await import('./transcript.ts')).transcripts,
  driver,
  verify: { alsoCopies: ['AGENTS.md', 'rules/*.md'], compact: { prompt: '/compact' } },
})
