import { define } from '../../define.ts'
import { type Check, type Machine, turnedOffByVariable } from '../../doctor.ts'
import type { ToolCall } from '../../driver.ts'
import { hidesClaudeFile, IN_PROCESS, pluginHooks } from '../../families/plugin.ts'
import type { Place } from '../../places.ts'
import type { Self } from '../../self.ts'
import { driver } from './driver.ts'
import { permissions } from './permissions.ts'
import { policyFor } from './policy.ts'
import { encode } from './runtime.ts'
import { CONFIGS, importerFor, ownSettings, servers, settings, subagentGaps } from './settings.ts'
import { subagents } from './subagents.ts'
import { variableOf } from './variables.ts'

type Exports = { Kit(input: object): Promise<Record<string, (input: object, output: object) => Promise<void>>> }

const host = async ({ Kit }: Exports, { tool, input }: ToolCall, directory: string): Promise<string | undefined> => {
  const nothing = async (): Promise<object> => ({})
  const client = { session: { get: nothing, messages: nothing }, tui: { showToast: nothing } }
  const hooks = await Kit({ client, directory })
  return hooks['tool.execute.before']?.({ tool, sessionID: 'verify', callID: 'verify' }, { args: input }).then(
    () => undefined,
    (error: Error) => error.message,
  )
}

/** What each variable takes away. */
const SWITCHES = {
  PURE: 'plugins',
  DISABLE_PROJECT_CONFIG: "the project's plugins and rules",
  DISABLE_EXTERNAL_SKILLS: "the kit's skills",
}

const variableChecks = ({ env }: Machine, self: Self): Check[] =>
  Object.entries(SWITCHES)
    .map(([name, lost]) => [variableOf(self, name), lost] as const)
    .filter(([name]) => /^(1|true)$/i.test(env[name] ?? ''))
    .map(([name, lost]) => turnedOffByVariable(name, lost))

export const opencode = define({
  id: 'opencode',
  name: 'OpenCode',
  folders: {
    project: '.opencode',
    user: '~/.config/opencode',
    movedBy: { '~/.config': 'XDG_CONFIG_HOME' },
    managed: {
      linux: '/etc/opencode',
      darwin: '/Library/Application Support/opencode',
      win32: 'C:\\ProgramData\\opencode',
    },
  },
  signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  release: { package: 'opencode-ai', versions: ['1.19.5'] },
  notes: () => [
    '`opencode --pure` runs no hooks. With a plugin in the project, its first start waits for an npm install.',
    '`opencode run` shows no warnings, and does not print the turn that a Stop handler asks for.',
    'It starts MCP servers in the folder where it was started, so a relative path fails in a subfolder.',
    IN_PROCESS,
  ],
  user: { hooksFromSubfolder: true, approvals: [] },

  family: pluginHooks,
  hooks: {
    runtime: 'agents/opencode/runtime.ts',
    encode,
    folder: 'plugins',
    alsoIn: ['plugin'],
    lists: CONFIGS.map((place): [Place, string] => [place, 'plugin']),
    // One export that is not a function would turn the file off.
    exported: 'export const Kit =',
    denying: "async () => ({ 'tool.execute.before': () => Promise.reject(new Error(reason)) })",
    idle: 'async () => ({})',
    host,
  },
  events: {
    SessionStart: { native: 'session.created', context: true },
    UserPromptSubmit: {
      native: 'chat.message',
      deny: true,
      context: true,
      denyCaveat: '{name} reports a denied prompt as a server error.',
    },
    PreToolUse: { native: 'tool.execute.before', deny: true, rewrite: true },
    PostToolUse: { native: 'tool.execute.after', context: true },
    PreCompact: { native: 'experimental.session.compacting', context: true },
    PostCompact: { native: 'session.compacted', context: true },
    SubagentStart: { native: 'session.created', context: true },
    SubagentStop: { native: 'session.idle' },
    Stop: { native: 'session.idle', deny: true },
    SessionEnd: { native: 'dispose', caveat: '{name} ends a conversation only when it exits, not at /new.' },
  },
  ownEvents: (layout) => (hidesClaudeFile(layout) ? ['SessionStart'] : []),
  hookFiles: { project: ['plugins', 'plugin', ...CONFIGS], user: ['.'] },

  tools: {
    write: { kind: 'edit', path: 'filePath', written: 'content' },
    edit: { kind: 'edit', path: 'filePath', written: 'newString', replaced: 'oldString' },
    apply_patch: { kind: 'edit', patch: 'patchText' },
    read: { kind: 'read', path: 'filePath' },
    grep: { kind: 'read', path: 'path', searches: true },
    bash: { kind: 'shell', command: 'command', also: { description: 'Run a command' } },
    task: {
      kind: 'subagent',
      prompt: 'prompt',
      type: 'subagent_type',
      also: { description: 'Do a task', subagent_type: 'general' },
    },
    plan_exit: { kind: 'plan' },
    question: { kind: 'question', questions: 'questions' },
    '.+_.+': { kind: 'mcp', spelt: '{server}_{tool}' },
  },

  permissions,
  skills: { alsoReads: ['/.claude/skills'], clash: 'it may use either' },
  // Where an install's AGENTS.md comes to hide CLAUDE.md, the plugin passes that on.
  rules: { files: ['/AGENTS.md', '/CLAUDE.md'], onlyFirst: true },
  servers,
  subagents,
  commands: { folder: 'commands', alsoIn: ['command'], firstArgument: 1, shell: 'runs unasked' },

  policy: policyFor(CONFIGS),
  settings: [settings],
  ownSettings,
  configGaps: subagentGaps,
  doctor: { examine: variableChecks },
  importer: importerFor(CONFIGS),
  driver,
  // One subagent's file that it cannot read keeps it from starting.
  verify: { alsoCopies: ['agents/*.md', 'agent/*.md'] },
})
