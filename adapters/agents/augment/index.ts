import { missing } from '../../../kit/gap.ts'
import { type Payload, recordOf } from '../../../system/values.ts'
import { HEADLESS_UNTOLD } from '../../driver.ts'
import { CLAUDE_HOOKS, WHOLE_NAMES } from '../../families/claude-hooks/form.ts'
import { commandHooks } from '../../families/commands.ts'
import { loadingBy } from '../../formats/rule-folders.ts'
import { serverValue, VARIABLE } from '../../formats/servers.ts'
import { plain } from '../../plain.ts'
import { REHEARSED_SESSION } from '../../rehearsal.ts'
import { codec } from './runtime.ts'

const SETTINGS = 'settings.json'
const LOCAL = 'settings.local.json'
const MCP = 'MCP:.*'

const allowsAnyCommand = ({ toolName, shellInputRegex = '', permission }: Payload): boolean =>
  recordOf(permission).type === 'allow' &&
  /^(\*|launch-process|bash|shell)$/.test(`${toolName}`) &&
  /^\^?(\.\*)?$/.test(`${shellInputRegex}`)

const isPlainWord = (word: string): boolean => /^[\w@+=:,./-]+$/.test(word.replace(VARIABLE, '_$2'))

export const augment = plain({
  id: 'augment',
  name: 'Augment',
  folders: { project: '.augment', user: '~/.augment' },
  programs: ['auggie'],
  signs: ['.augment', '.augment-guidelines'],
  caveat: "{name} runs kit's command only in its CLI on Linux and macOS, as far as is known.",
  // Its CLI hands the command to cmd.exe with a backslash before each quote.
  onWindows: "It cannot start kit's command, so no handler runs.",
  notes: () => [
    HEADLESS_UNTOLD,
    'Version 1 renames its tools. Guards judge those by their fields, and other handlers may miss them.',
  ],

  family: commandHooks,
  hooks: {
    ...CLAUDE_HOOKS,
    ...WHOLE_NAMES,
    runtime: 'agents/augment/runtime.ts',
    codec,
    file: SETTINGS,
    // A pattern of names never matches a server's tool.
    matcher: (names, event) => (names?.includes(MCP) ? undefined : WHOLE_NAMES.matcher(names, event)),
    // Its timeouts are in milliseconds. The agent's last message comes only on request.
    entry: ({ event, matcher, command, timeout }) => ({
      matcher,
      hooks: [{ type: 'command', command, timeout }],
      metadata: event === 'Stop' ? { includeConversationData: true } : undefined,
    }),
    payload: ({ tool, input }, project, event) => ({
      hook_event_name: event,
      conversation_id: REHEARSED_SESSION,
      workspace_roots: [project],
      tool_name: tool,
      tool_input: input,
    }),
    launch: { briefDenial: (reason) => ({ continue: false, systemMessage: reason }) },
    denial: (answer) => CLAUDE_HOOKS.denial(answer) || (answer.continue === false && answer.systemMessage),
    projectVariables: ['AUGMENT_PROJECT_DIR'],
  },
  events: {
    SessionStart: { context: true },
    // It goes on without waiting for the answer.
    UserPromptSubmit: { native: 'PromptSubmit' },
    PreToolUse: { deny: true, rewrite: true },
    PostToolUse: { context: true, leaks: '{name} lets no hook change a result.' },
    Stop: { deny: true },
    SessionEnd: {},
  },
  hookFiles: { project: [SETTINGS, LOCAL], user: [SETTINGS] },
  tools: {
    'save-file': { kind: 'edit', path: 'path', written: 'file_content' },
    'str-replace-editor': { kind: 'edit', path: 'path', written: 'new_str', replaced: 'old_str', action: 'change' },
    'remove-files': { kind: 'edit', path: 'file_paths', action: 'delete' },
    apply_patch: { kind: 'edit', patch: ['input', 'patch'] },
    view: { kind: 'read', path: 'path' },
    'grep-search': { kind: 'read', path: 'directory_absolute_path', searches: true },
    'launch-process': { kind: 'shell', command: 'command', folder: 'cwd' },
    [MCP]: { kind: 'mcp' },
    'sub-agent.*': { kind: 'subagent' },
  },

  permissions: { unseen: { mcp: 'Augment does not tell a hook which server a tool belongs to.' } },
  skills: { alsoReads: ['/.claude/skills'], clash: 'it looks in your folder first' },
  rules: {
    files: ['/AGENTS.md', '/CLAUDE.md', '/.augment-guidelines'],
    folders: {
      places: ['rules'],
      loading: loadingBy('type', { always_apply: 'always', agent_requested: 'fitting', manual: 'named' }, 'always'),
    },
  },
  servers: {
    file: SETTINGS,
    value: serverValue,
    // Version 0.36 joins the words with spaces, unquoted, and hands the line to a shell.
    refusal: ({ command, args = [] }, { name }) =>
      command && ![command, ...args].every(isPlainWord)
        ? missing(`${name} would take a space or a sign in its command for shell code.`, 'Start it from a script.')
        : undefined,
  },
  policy: {
    serverFiles: [LOCAL],
    bypasses: [{ files: [SETTINGS, LOCAL], keys: [['toolPermissions', allowsAnyCommand, 'approvals']] }],
  },
  settings: [{ files: [['project', SETTINGS]], copy: ['hooks'] }],
  importer: { unread: ['agents', 'commands'] },
})
