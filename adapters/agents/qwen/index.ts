import { withFrontmatter } from '../../../kit/load/frontmatter.ts'
import { isOn } from '../../../system/values.ts'
import { define } from '../../define.ts'
import { type Check, folderTrust, type Machine, onlyAtRoot, turnedOffByVariable } from '../../doctor.ts'
import { DUMMY_KEY, HEADLESS_UNTOLD, STAND_IN, userFiles } from '../../driver.ts'
import { fileEntry } from '../../entries.ts'
import { blocking, CLAUDE_HOOKS, WHOLE_NAMES } from '../../families/claude-hooks/form.ts'
import { commandHooks } from '../../families/commands.ts'
import { stamp } from '../../formats/own-settings.ts'
import { readPermissions } from '../../formats/permission-rules.ts'
import { fileText } from '../../formats/prompts.ts'
import { rulesFinder } from '../claude/importer.ts'
import { permissionLists } from '../claude/permissions.ts'
import { commands } from '../gemini/commands.ts'
import { listedAsTrusted, trustSwitch } from '../gemini/doctor.ts'
import { servers } from '../gemini/servers.ts'
import { codec } from './runtime.ts'

const SETTINGS = 'settings.json'
const SUBFOLDER = 'Started in a subfolder, it loads the rules but no hooks, skills, servers, subagents or commands.'
/** It reads a timeout of 1000 or more as milliseconds. */
const LONGEST_HOOK = 999_000
/** It ignores a subagent with a shorter prompt. */
const SHORTEST_PROMPT = 10
const needs = stamp('$version', 4)

/** It takes a tool under several names, and a command without a star for the start of one. */
const usualRule = (rule: string): string =>
  rule
    .replace(/^(Shell|run_shell_command)\(/, 'Bash(')
    .replace(/^(ReadFile|read_file)\(/, 'Read(')
    .replace(/^(WriteFile|write_file)\(/, 'Edit(')
    .replace(/^Bash\(([^*]+)\)$/, 'Bash($1 *)')

/** What `--bare` and `--safe-mode` set. */
const bareModes = ({ env }: Machine): Check[] =>
  ['QWEN_CODE_SIMPLE', 'QWEN_CODE_SAFE_MODE'].flatMap((name) => (isOn(env[name]) ? turnedOffByVariable(name) : []))

export const qwen = define({
  id: 'qwen',
  name: 'Qwen Code',
  folders: {
    project: '.qwen',
    user: '~/.qwen',
    movedBy: { '~/.qwen': 'QWEN_HOME' },
    managed: {
      linux: '/etc/qwen-code',
      darwin: '/Library/Application Support/QwenCode',
      win32: 'C:\\ProgramData\\qwen-code',
    },
  },
  signs: ['.qwen', 'QWEN.md'],
  release: { package: '@qwen-code/qwen-code', versions: ['0.24.4'] },
  notes: () => [
    SUBFOLDER,
    HEADLESS_UNTOLD,
    "Outside yolo mode, it starts a project's server only once a person has approved it.",
    "It reads Claude Code's .mcp.json too, and expands no variable there.",
  ],
  user: { approvals: [] },

  family: commandHooks,
  hooks: {
    ...CLAUDE_HOOKS,
    runtime: 'agents/qwen/runtime.ts',
    codec,
    file: SETTINGS,
    launch: { briefDenial: blocking },
    matcher: WHOLE_NAMES.matcher,
    entry: (hook) => CLAUDE_HOOKS.entry({ ...hook, timeout: Math.min(hook.timeout, LONGEST_HOOK) }),
    needs: (_, { path }) => needs(path(SETTINGS)),
    projectVariables: ['QWEN_PROJECT_DIR'],
  },
  events: {
    SessionStart: { context: true },
    UserPromptSubmit: { deny: true, context: true },
    // It ignores a changed input, whatever its manual says.
    PreToolUse: { deny: true, ask: true, limit: LONGEST_HOOK },
    PostToolUse: {
      onFailure: 'PostToolUseFailure',
      context: true,
      leaks: '{name} lets no hook blank the output of a call that fails.',
    },
    PermissionRequest: { deny: true, ask: true },
    PreCompact: {},
    PostCompact: {},
    SubagentStart: {},
    SubagentStop: { deny: true },
    Stop: { deny: true },
    SessionEnd: { caveat: '{name} reports no end of a headless run.' },
  },
  hookFiles: { project: [SETTINGS], user: [SETTINGS, 'trustedFolders.json'] },

  tools: {
    write_file: { kind: 'edit', path: 'file_path', written: 'content' },
    edit: { kind: 'edit', path: 'file_path', written: 'new_string', replaced: 'old_string' },
    notebook_edit: { kind: 'edit', path: 'notebook_path', written: 'new_source', action: 'change' },
    read_file: { kind: 'read', path: 'file_path' },
    grep_search: { kind: 'read', path: 'path', searches: true },
    run_shell_command: { kind: 'shell', command: 'command', folder: 'directory' },
    monitor: { kind: 'shell', command: 'command', folder: 'directory', notifies: true },
    'mcp__.*': { kind: 'mcp' },
    agent: {
      kind: 'subagent',
      prompt: 'prompt',
      type: 'subagent_type',
      also: { description: 'Do a task', subagent_type: 'general-purpose', run_in_background: false },
    },
    exit_plan_mode: { kind: 'plan' },
    ask_user_question: { kind: 'question', questions: 'questions' },
  },

  permissions: {
    // A rule without a star covers longer commands too. Under the name `Bash`, an allow does nothing in a headless run.
    ...permissionLists({
      root: '/',
      needs,
      command: (words, isOpen) => (isOpen ? `run_shell_command(${words} *)` : undefined),
    }),
    cannotSay: 'a command that does not end in *',
  },
  skills: { personOnly: {} },
  rules: {
    files: ['/AGENTS.md', '/QWEN.md'],
    scoped: { folder: 'rules', ending: '.md', text: ({ paths, text }) => withFrontmatter({ paths }, text) },
    find: rulesFinder('QWEN.md'),
  },
  servers: {
    ...servers,
    // A `url` is taken for SSE.
    value({ command, args, env, url, headers, sse, approval }) {
      const address = url ? { [sse ? 'url' : 'httpUrl']: url, headers } : { command, args, env }
      return { ...address, trust: approval === 'approve' || undefined }
    },
    usual: (member) => ({ ...servers.usual(member), ...(member.url && !member.type ? { type: 'sse' } : {}) }),
    variable: '${NAME}',
    more: (server, path, project, self) => ({ ...servers.more(server, path, project, self), entries: needs(path) }),
  },
  subagents: {
    folder: 'agents',
    // An empty list would give it every tool.
    fields: ({ name, description }, { tools }) => ({
      name,
      description,
      tools: tools?.length === 0 ? ['none'] : tools,
    }),
    entries({ prompt, ...keys }, { description }, path) {
      const text = `${prompt}`.length < SHORTEST_PROMPT ? `Your job: ${description}\n\n${prompt}` : prompt
      return [fileEntry(path, fileText({}, { ...keys, prompt: text }))]
    },
    toolNames: {
      Read: ['read_file'],
      Grep: ['grep_search'],
      Glob: ['glob'],
      Edit: ['edit'],
      Write: ['write_file'],
      Bash: ['run_shell_command'],
      WebFetch: ['web_fetch'],
      Skill: ['skill'],
      Agent: ['agent'],
    },
    serverTool: (server, tool) => (server === '*' || tool === '*' ? undefined : `mcp__${server}__${tool}`),
  },
  commands: { ...commands, ending: '.md', textKey: undefined },

  policy: {
    bypasses: [
      {
        files: [SETTINGS],
        keys: [
          ['tools.approvalMode', /^yolo$/, 'approvals'],
          ['permissions.allow', /^(\*|(Bash|Shell|run_shell_command)(\(\**\))?)$/, 'approvals'],
          ['tools.allowed', /^(\*|run_shell_command|ShellTool)$/, 'approvals'],
          ['tools.sandbox', /^false$/, 'the sandbox'],
        ],
      },
    ],
    serverFiles: ['/.mcp.json'],
  },
  settings: [
    {
      files: [
        ['managed', SETTINGS],
        ['project', SETTINGS],
        ['user', SETTINGS],
      ],
      onMistake: 'discards',
      takes: { comments: true, bom: true },
      switches: [{ keys: ['disableAllHooks'], off: true }],
      copy: ['$version', 'hooks', 'disableAllHooks', 'context.fileName'],
    },
  ],
  ownSettings: { file: SETTINGS, needs },
  doctor: {
    // Folder trust is off unless the person has turned it on.
    trust: (machine, self) =>
      trustSwitch(machine, self) === true
        ? folderTrust(self, listedAsTrusted(machine, self) === true, 'it loads no hooks, rules or servers')
        : undefined,
    examine: bareModes,
    subfolder: onlyAtRoot(SUBFOLDER),
  },
  importer: {
    find: (project, { path }) => readPermissions(path(SETTINGS), project, 'project', usualRule),
    alsoReads: ['/.mcp.json'],
  },
  driver: {
    unfired: ['SessionEnd'],
    // By default there is no trust gate.
    launch: ({ url, prompt, resume, servers: mcpServers }, self) => ({
      files: userFiles(self, {
        [SETTINGS]: {
          security: { auth: { selectedType: 'openai' } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false },
          // It would start a second conversation after the first, to take notes.
          memory: { enableManagedAutoMemory: false },
          mcpServers,
        },
      }),
      args: ['--approval-mode=yolo', ...(resume ? ['--continue'] : []), '--prompt', prompt],
      // Otherwise the real work happens in a second process.
      env: {
        OPENAI_BASE_URL: `${url}/v1`,
        OPENAI_API_KEY: DUMMY_KEY,
        OPENAI_MODEL: STAND_IN,
        QWEN_CODE_NO_RELAUNCH: 'true',
      },
    }),
    tools: {
      mcp: ({ mcp, tool, input }, { tools }) => {
        const name = `mcp__${mcp}__${tool}`
        return tools.includes(name) ? { tool: name, input } : { tool: 'tool_call', input: { name, arguments: input } }
      },
    },
  },
})
