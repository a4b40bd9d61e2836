// Written from Cursor's documentation and the hook executor of its SDK. None of it was seen on a real Cursor.

import { valuesIn } from '../../../kit/load/prompts.ts'
import { define } from '../../define.ts'
import { note, onlyAsWorkspace } from '../../doctor.ts'
import { seconds } from '../../families/hook-lists.ts'
import { explainingArguments } from '../../formats/commands.ts'
import { commaSeparated } from '../../formats/rules.ts'
import { LIST } from '../../formats/shapes.ts'
import { allOrReadOnly, isLimited } from '../../formats/subagents.ts'
import { rule } from '../../importer.ts'
import { REHEARSED_SESSION } from '../../rehearsal.ts'
import { claude } from '../claude/index.ts'
import { codex } from '../codex/index.ts'
import { cursorHooks, mistakeInHooks } from './hooks-file.ts'
import { policy } from './policy.ts'
import { CONTEXT_LIMIT, codec } from './runtime.ts'

const HOOKS = 'hooks.json'
const PATH = ['file_path', 'path', 'target_file']

export const cursor = define({
  id: 'cursor',
  name: 'Cursor',
  folders: {
    project: '.cursor',
    user: '~/.cursor',
    managed: { linux: '/etc/cursor', darwin: '/Library/Application Support/Cursor', win32: 'C:\\ProgramData\\Cursor' },
  },
  programs: ['cursor', 'cursor-agent'],
  signs: ['.cursor', '.cursorrules'],
  guest: { of: claude.id, env: 'CURSOR_VERSION', field: 'cursor_version' },
  trust: { first: 'trust the workspace, and enable each MCP server' },
  notes: ({ served }) => [
    'Until a prompt reaches a hook, a conversation counts as unattended and the clarity lock stands down.',
    "It is not documented whether a subagent's tool calls carry its parent's conversation.",
    'No hook sees Tab completions, or the text that is typed into a running command.',
    'After an edit, a hook is given the whole file, and cannot tell which lines were changed.',
    ...(served.includes(claude.id)
      ? ['Each skill shows twice in its menu, because it reads both .agents/skills and .claude/skills.']
      : []),
  ],

  contextLimit: CONTEXT_LIMIT,
  family: cursorHooks,
  hooks: {
    runtime: 'agents/cursor/runtime.ts',
    codec,
    file: HOOKS,
    launch: { briefDenial: (reason) => ({ permission: 'deny', agent_message: reason }) },
    matcher: (names) => names?.join('|'),
    entry: ({ command, matcher, timeout }) => ({ command, matcher, timeout: seconds(timeout) }),
    needs: (_, { path }) => [{ kind: 'value', path: path(HOOKS), at: ['version'], value: 1, soft: true }],
    covers: (matcher, tool) => new RegExp(matcher).test(tool),
    payload: ({ tool, input }, project, event) => ({
      conversation_id: REHEARSED_SESSION,
      hook_event_name: event,
      workspace_roots: [project],
      tool_name: tool,
      tool_input: input,
    }),
    projectVariables: ['CURSOR_PROJECT_DIR'],
    denial: (answer) => answer.permission === 'deny' && answer.agent_message,
  },
  events: {
    SessionStart: { native: 'sessionStart', context: true },
    UserPromptSubmit: {
      native: 'beforeSubmitPrompt',
      deny: true,
      context: true,
      caveat: "{name}'s `agent -p` reports no prompts.",
    },
    // There is no ask: that answer is not enforced.
    PreToolUse: { native: 'preToolUse', deny: true, rewrite: true, context: true },
    PostToolUse: {
      native: 'postToolUse',
      onFailure: 'postToolUseFailure',
      context: true,
      leaks: '{name} lets a hook blank only the result of an MCP tool.',
    },
    PreCompact: { native: 'preCompact' },
    SubagentStart: { native: 'subagentStart', context: true },
    SubagentStop: { native: 'subagentStop', deny: true },
    Stop: { native: 'stop', deny: true, caveat: "{name}'s `agent -p` reports no stops." },
    SessionEnd: { native: 'sessionEnd' },
  },
  hookFiles: { project: [HOOKS], user: [HOOKS] },

  tools: {
    Write: { kind: 'edit', path: PATH, written: ['content', 'contents', 'new_string'], replaced: 'old_string' },
    Delete: { kind: 'edit', path: PATH, action: 'delete' },
    Read: { kind: 'read', path: PATH },
    Grep: { kind: 'read', path: PATH, searches: true },
    Shell: { kind: 'shell', command: 'command' },
    'MCP:.*': { kind: 'mcp' },
    Task: { kind: 'subagent' },
  },
  toolKinds: {
    plan: { unseen: 'No hook in {name} sees the approval of a plan.' },
    question: { unseen: 'No hook in {name} sees a question dialog.' },
  },

  permissions: {
    allow: "a project's allow list would replace the person's own",
    unseen: { mcp: 'Cursor does not tell a hook which server a tool belongs to.' },
  },
  skills: { alsoReads: ['/.claude/skills', '/.codex/skills'], personOnly: {}, clash: 'it lists both' },
  rules: {
    files: ['/AGENTS.md', '/CLAUDE.md', '/.cursorrules'],
    scoped: {
      folder: 'rules',
      ending: '.mdc',
      // Its frontmatter is not YAML: quotes would become part of the globs.
      text: ({ paths, text }) => `---\nglobs: ${commaSeparated(paths)}\nalwaysApply: false\n---\n\n${text}\n`,
    },
    find: (project) => rule('.cursorrules', 'cursorrules', project.text('.cursorrules')),
    folders: {
      places: ['rules'],
      loading({ alwaysApply, globs, description }) {
        if (`${alwaysApply}` === 'true') return 'always'
        if (valuesIn(globs)?.some(Boolean)) return 'matching'
        return description ? 'fitting' : 'named'
      },
    },
  },
  servers: {
    file: 'mcp.json',
    key: 'mcpServers',
    value: ({ command, args, env, url, headers }) => (url ? { url, headers } : { type: 'stdio', command, args, env }),
    variable: '${env:NAME}',
    editorVariables: true,
    filter: 'impossible',
    approval: 'person decides',
  },
  subagents: {
    folder: 'agents',
    fields: ({ name, description }, { powers }) => ({
      name,
      description,
      readonly: isLimited(powers) || undefined,
    }),
    limitKey: 'readonly',
    limitGap: allOrReadOnly,
    readLimits: ({ readonly }) => (readonly === true ? { readonly } : {}),
  },
  commands: {
    folder: 'commands',
    bare: true,
    finish: explainingArguments((text) => `${text}\n\n$ARGUMENTS stands for the rest of the person's message.`),
    // It lists the skill that stands for a command in Codex.
    sharedWith: { id: codex.id, place: codex.command },
  },

  policy,
  settings: [
    {
      files: [['project', HOOKS]],
      onMistake: 'discards',
      takes: { bom: true, comments: true },
      shapes: () => ({ 'hooks.*': LIST }),
      mistake: mistakeInHooks,
      copy: 'whole',
    },
  ],
  ownSettings: { file: { project: 'cli.json', user: 'cli-config.json' } },
  doctor: {
    trust: () => note('trust', 'Its record of trusted workspaces cannot be read. Its Hooks tab shows what has loaded.'),
    subfolder: onlyAsWorkspace,
  },
  importer: { alsoReads: ['/.claude/settings.json', '/.claude/agents'] },
})
