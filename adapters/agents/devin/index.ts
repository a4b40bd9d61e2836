// Devin's CLI and desktop app, written from its documentation. None of it was seen on a real Devin.

import { HEADLESS_UNTOLD } from '../../driver.ts'
import { CLAUDE_HOOKS, WHOLE_NAMES } from '../../families/claude-hooks/form.ts'
import { commandHooks } from '../../families/commands.ts'
import { byTrigger } from '../../formats/rule-folders.ts'
import { plain } from '../../plain.ts'
import { claude } from '../claude/index.ts'
import { codec } from './runtime.ts'

const CONFIG = 'config.json'
const LOCAL = 'config.local.json'
const PATH = ['file_path', 'path']

export const devin = plain({
  id: 'devin',
  name: 'Devin',
  folders: { project: '.devin', user: '~/.config/devin' },
  signs: ['.devin', '.windsurf', '.windsurfrules'],
  // A Claude Code that was started from Devin may have the variable too, but names its transcript.
  guest: { of: claude.id, env: 'DEVIN_PROJECT_DIR', without: ['transcript_path'] },
  notes: () => [HEADLESS_UNTOLD],

  family: commandHooks,
  hooks: {
    ...CLAUDE_HOOKS,
    ...WHOLE_NAMES,
    runtime: 'agents/devin/runtime.ts',
    codec,
    // Unlike hooks.v1.json, this file exists in both scopes.
    file: CONFIG,

    projectVariables: ['DEVIN_PROJECT_DIR'],
    denial: ({ decision, reason }) => decision === 'block' && reason,
  },
  events: {
    SessionStart: { context: true },
    UserPromptSubmit: { context: true },
    PreToolUse: { deny: true, rewrite: true },
    PostToolUse: { context: true, leaks: '{name} lets no hook blank a result.' },
    PermissionRequest: { deny: true },
    PostCompact: { native: 'PostCompaction' },
    Stop: { deny: true },
    SessionEnd: {},
  },
  hookFiles: { project: [CONFIG, LOCAL, 'hooks.v1.json'], user: [CONFIG] },

  tools: {
    write: { kind: 'edit', path: PATH, written: 'content' },
    edit: { kind: 'edit', path: PATH, written: 'new_string', replaced: 'old_string' },
    'apply_patch|notebook_edit': { kind: 'edit' },
    read: { kind: 'read', path: PATH },
    notebook_read: { kind: 'read' },
    grep: { kind: 'read', path: PATH, searches: true },
    exec: { kind: 'shell', command: 'command' },
    'mcp__.*': { kind: 'mcp' },
    run_subagent: { kind: 'subagent' },
  },
  toolKinds: {
    plan: { unseen: 'It is not documented what a hook in {name} sees of the approval of a plan.' },
    question: { unseen: 'It is not documented what a hook in {name} sees of a question dialog.' },
  },

  skills: { alsoInProject: ['/.claude/skills', '/.windsurf/skills', '/.github/skills'] },
  rules: {
    files: ['/AGENTS.md', '/CLAUDE.md', '/.windsurfrules'],
    folders: { places: ['rules', '/.windsurf/rules'], loading: byTrigger },
  },
  servers: {
    file: 'mcp_config.json',
    key: 'mcpServers',
    value: ({ command, args, env, url, headers, sse }) =>
      url ? { url, transport: sse ? 'sse' : 'http', headers } : { command, args, env },
    usual: ({ transport }) => ({ type: transport }),
    variable: '${env:NAME}',
    approval: 'person decides',
  },
  policy: {
    bypasses: [{ files: [CONFIG, LOCAL], keys: [['permissions.allow', /^(exec|Exec(\(\**\))?)$/, 'approvals']] }],
    // Older releases keep their servers among the settings.
    serverFiles: ['mcp_config.local.json', CONFIG, LOCAL],
  },
  ownSettings: { file: CONFIG },
  settings: [{ files: [['project', CONFIG]], copy: ['hooks'] }],
  importer: {
    alsoReads: ['/.claude/settings.json', '/.mcp.json'],
    unread: ['hooks.v1.json', 'agents', '/.windsurf/workflows', '/.windsurf/hooks.json'],
  },
})
