import { fork, instead } from '../../define.ts'
import { onlyAtRoot } from '../../doctor.ts'
import { DUMMY_KEY, HEADLESS_UNTOLD, STAND_IN, userFiles } from '../../driver.ts'
import { PLAIN_HOOKS } from '../../families/claude-hooks/plain-form.ts'
import { readPermissions } from '../../formats/permission-rules.ts'
import { COMMON_TOOLS, plainFields, sameNames } from '../../formats/subagents.ts'
import { rulesFinder } from '../claude/importer.ts'
import { claude } from '../claude/index.ts'
import { permissionLists } from '../claude/permissions.ts'
import { BYPASSES } from '../claude/policy.ts'
import { SETTINGS, settings } from '../claude/settings.ts'

const SUBFOLDER = 'Started in a subfolder, it loads nothing but CODEBUDDY.md, or without one AGENTS.md.'

const MODEL = { id: STAND_IN, apiKey: DUMMY_KEY, supportsToolCall: true }
const approving = (trustAll: boolean): string => JSON.stringify({ enableAllProjectMcpServers: true, trustAll })
const LENIENT = { comments: true, trailingCommas: true, bom: true } as const
const files = settings.files.filter(([level]) => level !== 'managed' && level !== 'repository')
/** In each scope it reads only the first of these that is there. */
const SERVERS = [
  { project: '/.mcp.json', user: '.mcp.json' },
  { project: '/mcp.json', user: 'mcp.json' },
  { project: '/.mcp.json', user: '/.codebuddy.json' },
]

export const codebuddy = fork(claude, {
  id: 'codebuddy',
  name: 'CodeBuddy',
  folders: { project: '.codebuddy', user: '~/.codebuddy', movedBy: { '~/.codebuddy': 'CODEBUDDY_CONFIG_DIR' } },
  signs: ['.codebuddy', 'CODEBUDDY.md'],
  release: { package: '@tencent-ai/codebuddy-code', versions: ['2.192.0'] },
  trust: undefined,
  onWindows: 'It starts hooks with Git Bash, so none runs without that.',
  notes: () => [SUBFOLDER, HEADLESS_UNTOLD, 'Until a person trusts the folder, it reads no skill in .agents/skills.'],
  doctor: instead({ subfolder: onlyAtRoot(SUBFOLDER) }),
  hooks: PLAIN_HOOKS,
  events: {
    PreToolUse: { deny: true, rewrite: true, ask: true },
    PreCompact: {},
    SubagentStart: {},
    SubagentStop: {},
    PostToolUse: { onFailure: 'PostToolUseFailure', context: true },
    SessionEnd: { caveat: '{name} reports no end of a headless run.' },
    StatusLine: undefined,
  },
  personalHooks: undefined,
  tools: instead({
    ...claude.toolTable,
    Monitor: { kind: 'shell', command: 'command', dialect: 'bash', notifies: true },
    AskUserQuestion: { kind: 'question', questions: 'questions', answers: '^ ?· .* → (.+)$' },
    DeferExecuteTool: { kind: 'other', relays: ['toolName', 'params'] },
  }),
  // Its `x *` does not match a bare `x`.
  permissions: permissionLists({ root: '', command: (words, isOpen) => `Bash(${words}${isOpen ? ':*' : ''})` }),
  skills: instead({ folder: 'skills', alsoReads: ['/.agents/skills'], personOnly: {} }),
  rules: { files: ['/CODEBUDDY.md', '/AGENTS.md'], onlyFirst: true, find: rulesFinder('CODEBUDDY.md') },
  servers: {
    file: SERVERS[0],
    keys: {}, // Its `timeout` limits only the start.
    choose: ({ project: { exists }, served }, { path }) =>
      SERVERS.map((one) => path(one)).find((one) => exists(one) || (one === '.mcp.json' && served.includes('claude'))),
  },
  subagents: { takes: [], toolNames: sameNames([...COMMON_TOOLS, 'Skill', 'Agent']), fields: plainFields },
  commands: { takes: ['allowed-tools'], firstArgument: 1, shell: 'runs unasked' },
  policy: { bypasses: [BYPASSES], serverFiles: SERVERS },
  settings: [{ files, onMistake: 'discards', takes: LENIENT, copy: ['hooks'] }],
  importer: instead({ find: (project, { path }) => readPermissions(path(SETTINGS), project, 'disk') }),
  driver: {
    unfired: ['SessionEnd'],
    launch: ({ url, prompt, resume, trust, servers }, self) => ({
      files: userFiles(self, {
        'models.json': { models: [{ ...MODEL, url: `${url}/v1/chat/completions` }] },
        '.mcp.json': { mcpServers: servers },
      }),
      args: ['--model', STAND_IN, '-y', '--settings', approving(trust), ...(resume ? ['-c'] : []), '-p', prompt],
      env: { DISABLE_AUTOUPDATER: '1', DISABLE_TELEMETRY: '1' },
    }),
  },
})
