import { missing } from '../../../kit/gap.ts'
import { CLAUDE_HOOKS, WHOLE_NAMES } from '../../families/claude-hooks/form.ts'
import { commandHooks } from '../../families/commands.ts'
import { seconds } from '../../families/hook-lists.ts'
import { serverTexts, typedValue, VARIABLE } from '../../formats/servers.ts'
import { plain } from '../../plain.ts'
import { codec } from './runtime.ts'

const CONFIG = { project: '/crush.json', user: 'crush.json' }
const HIDDEN_CONFIG = '/.crush.json'
const SCRIPTS = ['/crushrc', '/.crushrc']
const EDIT = { kind: 'edit', path: 'file_path', written: 'new_string', replaced: 'old_string' } as const

export const crush = plain({
  id: 'crush',
  name: 'Crush',
  folders: { project: '.crush', user: '~/.config/crush', movedBy: { '~/.config': 'XDG_CONFIG_HOME' } },
  signs: ['.crush', 'crush.json', '.crush.json', 'crushrc', '.crushrc', 'CRUSH.md'],
  notes: () => [
    'No prompt reaches a hook, so the clarity lock stands down, and `kit allow` and `kit skip` cannot be typed.',
    'It shows no warnings, and lists a skill for a person only with `user-invocable: true`.',
  ],

  family: commandHooks,
  hooks: {
    ...CLAUDE_HOOKS,
    ...WHOLE_NAMES,
    runtime: 'agents/crush/runtime.ts',
    codec,
    file: CONFIG,
    alsoIn: [HIDDEN_CONFIG],
    entry: ({ matcher, command, timeout }) => ({ name: 'kit', matcher, command, timeout: seconds(timeout) }),
    denial: ({ decision, reason }) => decision === 'deny' && reason,
  },
  events: {
    PreToolUse: {
      deny: true,
      context: true,
      rewrite: true,
      caveat: "{name} runs no hook for a subagent's tool calls.",
    },
  },
  hookFiles: { project: [CONFIG, HIDDEN_CONFIG, ...SCRIPTS], user: [CONFIG, 'crushrc'] },
  tools: {
    write: { kind: 'edit', path: 'file_path', written: 'content' },
    edit: EDIT,
    multiedit: { ...EDIT, changes: 'edits' },
    lsp_replace_symbol: { kind: 'edit', path: 'file_path', written: 'replacement', action: 'change' },
    download: { kind: 'edit', path: 'file_path' },
    view: { kind: 'read', path: 'file_path' },
    grep: { kind: 'read', path: 'path', searches: true },
    bash: { kind: 'shell', command: 'command', folder: 'working_dir', dialect: 'bash' },
    'mcp_.*': { kind: 'mcp', spelt: 'mcp_{server}_{tool}' },
    agent: { kind: 'subagent', prompt: 'prompt' },
    question: { kind: 'question' },
  },

  skills: { alsoReads: ['/.claude/skills'], alsoInProject: ['/.cursor/skills'], personOnly: {} },
  rules: {
    files: ['/AGENTS.md', '/CRUSH.md', '/CLAUDE.md', '/GEMINI.md', '/.cursorrules', '/.github/copilot-instructions.md'],
    alwaysLoads: ['/.cursor/rules'],
  },
  servers: {
    file: CONFIG,
    importedFrom: [CONFIG, HIDDEN_CONFIG],
    key: 'mcp',
    value: typedValue,
    keys: { timeout: ['timeout', 's'], tools: 'enabled_tools', disabledTools: 'disabled_tools' },
    refusal: (server, { name }) =>
      serverTexts(server).some((text) => /[$`]/.test(text.replace(VARIABLE, '$2')))
        ? missing(
            `${name} would take a $ or a backtick in it for shell code.`,
            'Pass that value in a variable, as in "${NAME}".',
          )
        : undefined,
  },
  policy: {
    serverFiles: [HIDDEN_CONFIG],
    bypasses: [
      { files: [CONFIG, HIDDEN_CONFIG], keys: [['permissions.allowed_tools', /^bash(:execute)?$/, 'approvals']] },
    ],
  },
  settings: [{ files: [['project', CONFIG]], copy: ['hooks'] }],
})
