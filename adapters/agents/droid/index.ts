import { define } from '../../define.ts'
import { CLAUDE_HOOKS, WHOLE_NAMES } from '../../families/claude-hooks/form.ts'
import { withHint } from '../../formats/commands.ts'
import { typedValue } from '../../formats/servers.ts'
import { driver } from './driver.ts'
import { displacedEvents, HOOK_FILES, inEitherFile, SETTINGS } from './hooks.ts'
import { codec } from './runtime.ts'
import { settings } from './settings.ts'

const REGISTERS = [SETTINGS, ...HOOK_FILES]

export const droid = define({
  id: 'droid',
  name: 'Factory Droid',
  folders: { project: '.factory', user: '~/.factory', movedBy: { '~': 'FACTORY_HOME_OVERRIDE' } },
  release: { package: 'droid', versions: ['0.215.0'] },
  notes: () => [
    'A plain `droid exec` reports no prompt, so nobody is taken to be there: the clarity lock is off.',
    'No hook fires after a call that fails, so no handler learns of a failing test.',
  ],
  user: { approvals: [], hooksFromSubfolder: true },

  family: inEitherFile,
  hooks: {
    ...CLAUDE_HOOKS,
    ...WHOLE_NAMES,
    runtime: 'agents/droid/runtime.ts',
    codec,
    file: SETTINGS,
    // It ignores a `decision` here, and its usual denial does not fit the command. This one also ends the turn.
    launch: { briefDenial: (stopReason) => ({ continue: false, stopReason }) },
    projectVariables: ['FACTORY_PROJECT_DIR'],
  },
  events: {
    SessionStart: { context: true },
    UserPromptSubmit: { deny: true, context: true },
    PreToolUse: { deny: true, rewrite: true },
    PostToolUse: {
      context: true,
      caveat: '{name} reports no call that fails.',
      leaks: '{name} lets no hook blank a result.',
    },
    PreCompact: {},
    SubagentStop: {},
    Stop: { deny: true },
    SessionEnd: {},
  },
  hookFiles: { project: REGISTERS, user: REGISTERS },
  configGaps: displacedEvents,

  tools: {
    Create: { kind: 'edit', path: 'file_path', written: 'content' },
    Edit: { kind: 'edit', path: 'file_path', written: 'new_str', replaced: 'old_str', action: 'change' },
    ApplyPatch: { kind: 'edit', patch: 'input' },
    Read: { kind: 'read', path: 'file_path' },
    Grep: { kind: 'read', path: 'path', searches: true },
    Execute: {
      kind: 'shell',
      command: 'command',
      also: { summary: 'Run a command', riskLevel: 'low', riskLevelReason: 'Scripted' },
    },
    '.*___.*': { kind: 'mcp', spelt: '{server}___{tool}' },
    Task: {
      kind: 'subagent',
      prompt: 'prompt',
      type: 'subagent_type',
      also: { description: 'Do a task', subagent_type: 'worker', await: true },
    },
    ExitSpecMode: { kind: 'plan' },
    AskUser: { kind: 'question' },
  },

  permissions: { allow: "a project's list of commands could take the place of the person's own" },
  skills: { personOnly: {} },
  rules: { files: ['/AGENTS.md', '/CLAUDE.md'] },
  servers: {
    file: 'mcp.json',
    key: 'mcpServers',
    value: typedValue,
    keys: { timeout: ['timeout', 'ms'], tools: 'enabledTools', disabledTools: 'disabledTools' },
    noVariableInCommand: 'Pass it in `env`, or in `headers`.',
    approval: 'person decides',
  },
  subagents: {
    folder: 'droids',
    fields: ({ name, description }, { tools }) => ({ name: name.toLowerCase(), description, tools }),
    toolNames: {
      Read: ['Read'],
      Grep: ['Grep'],
      Glob: ['Glob', 'LS'],
      Edit: ['Edit'],
      Write: ['Create'],
      Bash: ['Execute'],
      WebFetch: ['FetchUrl'],
      WebSearch: ['WebSearch'],
    },
  },
  commands: { folder: 'commands', fields: withHint },

  policy: {
    bypasses: [
      {
        files: [SETTINGS, 'settings.local.json'],
        keys: [
          ['sessionDefaultSettings.autonomyLevel', /^high$/, 'approvals'],
          ['sessionDefaultSettings.autonomyMode', /^auto-high$/, 'approvals'],
          ['autonomyMode', /^auto-high$/, 'approvals'],
          ['commandAllowlist', /^\*$/, 'approvals'],
          ['sandbox.enabled', /^false$/, 'the sandbox'],
        ],
      },
    ],
  },
  settings,
  ownSettings: { file: SETTINGS },
  driver,
})
