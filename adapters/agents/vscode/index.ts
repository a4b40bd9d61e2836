// The agent built into VS Code, written from its documentation and source. None of it was seen on a real VS Code.
import { missing } from '../../../kit/gap.ts'
import { note, onlyAsWorkspace } from '../../doctor.ts'
import { CLAUDE_HOOKS } from '../../families/claude-hooks/form.ts'
import { commandHooks } from '../../families/commands.ts'
import { seconds } from '../../families/hook-lists.ts'
import { commandsAsSkills } from '../../formats/commands.ts'
import { typedValue } from '../../formats/servers.ts'
import { plainFields } from '../../formats/subagents.ts'
import type { Place } from '../../places.ts'
import { plain } from '../../plain.ts'
import { claude } from '../claude/index.ts'
import { copilot } from '../copilot/index.ts'
import { codec } from './runtime.ts'
import { policy, SETTINGS, settings } from './settings.ts'

/** It shares Copilot CLI's folders, in both scopes. What people keep there is imported as that agent's. */
const shared = (path: string): Place => ({ project: path, user: `/.copilot/${path}` })
const HOOKS = shared('hooks/kit-vscode.json')
const SERVERS = '/.vscode/mcp.json'
const EDIT = { kind: 'edit', path: 'filePath' } as const
const { rules, subagents } = copilot.profile

export const vscode = plain({
  id: 'vscode',
  name: 'VS Code',
  folders: { project: '.github', user: '~/.vscode' },
  programs: ['code'],
  signs: ['.vscode/mcp.json', '.github/prompts'],
  // It sets no variable. Each call of Copilot CLI has a `sessionId`, and each tool call of Claude Code a `permission_mode`.
  guest: { of: claude.id, alsoOf: [copilot.id], field: 'timestamp', without: ['sessionId', 'permission_mode'] },
  trust: { first: 'trust the workspace, and each MCP server' },
  notes: () => [
    'This is its Local agent. Its Copilot, Claude and Codex agents are served as those programs.',
    "An organization can turn hooks off, and so can each person's own chat.useHooks.",
    "A subagent's tool calls do not name the subagent, and no hook hears of a call that fails.",
  ],

  family: commandHooks,
  hooks: {
    ...CLAUDE_HOOKS,
    runtime: 'agents/vscode/runtime.ts',
    codec,
    file: HOOKS,
    launch: { briefDenial: (stopReason) => ({ continue: false, stopReason }) },
    // It ignores matchers.
    matcher: () => undefined,
    entry: ({ command, timeout }) => ({ type: 'command', command, timeout: seconds(timeout) }),
    // Copilot CLI loads this file too.
    needs: (_, { path }) => [{ kind: 'value', path: path(HOOKS), at: ['version'], value: 1 }],
  },
  events: {
    SessionStart: { context: true },
    UserPromptSubmit: { deny: true, context: true },
    PreToolUse: { deny: true, rewrite: true, ask: true, context: true },
    PostToolUse: { context: true, leaks: '{name} lets no hook blank a result.' },
    PreCompact: {},
    SubagentStart: { context: true },
    SubagentStop: { deny: true },
    Stop: { deny: true },
  },
  hookFiles: { project: [HOOKS, 'hooks', SETTINGS], user: [shared('hooks')] },

  tools: {
    create_file: { ...EDIT, written: 'content' },
    replace_string_in_file: { ...EDIT, written: 'newString', replaced: 'oldString' },
    // Each of its replacements names a file, so it is judged by its fields.
    multi_replace_string_in_file: { kind: 'edit' },
    insert_edit_into_file: { ...EDIT, written: 'code', action: 'change' },
    edit_notebook_file: { ...EDIT, written: 'newCode', action: 'change' },
    apply_patch: { kind: 'edit', patch: 'input' },
    read_file: { kind: 'read', path: 'filePath' },
    grep_search: { kind: 'read', path: 'includePattern', searches: true },
    run_in_terminal: { kind: 'shell', command: 'command' },
    send_to_terminal: { kind: 'shell', command: 'command' },
    'mcp_.*': { kind: 'mcp', spelt: 'mcp_{server}_{tool}' },
    runSubagent: { kind: 'subagent', prompt: 'prompt', type: 'agentName' },
  },
  toolKinds: {
    plan: { unseen: 'It is not documented what a hook in {name} sees of the approval of a plan.' },
    question: { unseen: 'It is not documented what a hook in {name} sees of a question dialog.' },
  },

  permissions: { unseen: { mcp: "VS Code puts a server's own, shortened name into the name of its tool." } },
  skills: { alsoReads: ['/.claude/skills', shared('skills')], personOnly: {} },
  rules: { files: rules.files.filter((file) => file !== '/GEMINI.md'), scoped: rules.scoped, find: () => [] },
  servers: {
    file: SERVERS,
    key: 'servers',
    value: typedValue,
    keys: { cwd: 'cwd' },
    variable: '${env:NAME}',
    editorVariables: true,
    filter: 'impossible',
    approval: 'person decides',
    refusal: (_, { name, scope }) =>
      scope === 'user'
        ? missing(`${name} keeps a person's servers in each of their profiles.`, 'Add it with "MCP: Add Server".')
        : undefined,
  },
  subagents: subagents && {
    ...subagents,
    folder: shared('agents'),
    fields: plainFields,
    sharedWith: { id: copilot.id, place: copilot.subagent },
    read: () => [],
  },
  commands: { ...commandsAsSkills(), folder: shared('skills') },

  policy,
  settings: [settings],
  doctor: {
    trust: () => note('trust', 'Its record of trusted workspaces cannot be read. Its Hooks output shows what has run.'),
    subfolder: onlyAsWorkspace,
  },
  importer: { alsoReads: ['/.claude/agents', 'hooks', 'agents'] },
})
