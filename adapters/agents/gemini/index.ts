import { recordOf } from '../../../system/values.ts'
import type { Layout } from '../../adapter.ts'
import { define } from '../../define.ts'
import { HEADLESS_UNTOLD } from '../../driver.ts'
import type { Entry } from '../../entries.ts'
import { CLAUDE_HOOKS, WHOLE_NAMES } from '../../families/claude-hooks/form.ts'
import { commandHooks } from '../../families/commands.ts'
import { importsAgentsFile } from '../../formats/rules.ts'
import { isAnyOf } from '../../importer.ts'
import type { Self } from '../../self.ts'
import { commands } from './commands.ts'
import { doctor } from './doctor.ts'
import { driver } from './driver.ts'
import { policy } from './policy.ts'
import { codec } from './runtime.ts'
import { servers } from './servers.ts'

const SETTINGS = 'settings.json'
const HOOK_NAME = 'kit'
const RULES = 'GEMINI.md'

/** Two routes to AGENTS.md would load it twice. Our own block does not count as one, or a second install would drop it. */
function bridge({ project }: Layout, { path }: Self): Entry[] {
  const prose = project.usersText(RULES).replace(/(`+)[\s\S]*?\1/g, '')
  const imported = importsAgentsFile(prose)
  const named = [recordOf(project.data(path(SETTINGS))?.context).fileName].flat().includes('AGENTS.md')
  return imported || named || project.same(RULES, 'AGENTS.md')
    ? []
    : [{ kind: 'block', path: RULES, text: '@./AGENTS.md' }]
}

export const gemini = define({
  id: 'gemini',
  name: 'Gemini CLI',
  folders: {
    project: '.gemini',
    user: '~/.gemini',
    movedBy: { '~/.gemini/trustedFolders.json': 'GEMINI_CLI_TRUSTED_FOLDERS_PATH', '~': 'GEMINI_CLI_HOME' },
    managed: {
      linux: '/etc/gemini-cli',
      darwin: '/Library/Application Support/GeminiCli',
      win32: 'C:\\ProgramData\\gemini-cli',
    },
  },
  signs: ['.gemini', RULES],
  release: { package: '@google/gemini-cli', versions: ['0.72.0'] },
  trust: { first: 'trust the folder, and acknowledge each subagent when it asks' },
  notes: () => [
    'Started in a subfolder, it loads the rules but no hooks, skills, servers, subagents or commands.',
    `${HEADLESS_UNTOLD} An \`ask\` is always a denial.`,
    "A subagent's tool calls are guarded, but look like the main agent's.",
    'A subagent does not exist until a person has acknowledged it, and again after each change.',
    'No hook sees a file that a prompt names with @, and a command reaches hooks as its whole text.',
    'In plan mode, a plan that the model saves under a bare file name looks like an edit of the project.',
  ],
  user: { movesSkills: true, approvals: [['trustedFolders.json', String.raw`"{project}":\s*"TRUST_`]] },

  family: commandHooks,
  hooks: {
    runtime: 'agents/gemini/runtime.ts',
    codec,
    file: SETTINGS,
    matcher: (names, event) => (event === 'PreCompact' ? 'manual' : WHOLE_NAMES.matcher(names, event)),
    // Its timeouts are in milliseconds. Without a name, it shows the person the whole command.
    entry: ({ matcher, command, timeout }) => ({
      matcher,
      hooks: [{ name: HOOK_NAME, type: 'command', command, timeout }],
    }),
    covers: (matcher, tool) => matcher === '*' || new RegExp(matcher).test(tool),
    payload: CLAUDE_HOOKS.payload,
    projectVariables: ['GEMINI_PROJECT_DIR'],
    denial: ({ decision, reason }) => decision === 'deny' && reason,
  },
  events: {
    // Headless, context here makes a resumed conversation lose the person's first message.
    SessionStart: {},
    UserPromptSubmit: { native: 'BeforeAgent', deny: true, context: true },
    // There is no ask: headless that answer hangs, and nothing shows that a run is interactive.
    PreToolUse: { native: 'BeforeTool', deny: true, rewrite: true },
    PostToolUse: { native: 'AfterTool', context: true },
    PreCompact: { native: 'PreCompress', caveat: '{name} reports /compress, but no automatic compaction.' },
    Stop: { native: 'AfterAgent', deny: true },
    SessionEnd: {},
  },
  hookFiles: { project: [SETTINGS], user: [SETTINGS, 'trustedFolders.json'] },

  tools: {
    write_file: { kind: 'edit', path: 'file_path', written: 'content' },
    replace: {
      kind: 'edit',
      path: 'file_path',
      written: 'new_string',
      replaced: 'old_string',
      also: { instruction: 'Edit the file' },
    },
    read_file: { kind: 'read', path: 'file_path' },
    read_many_files: { kind: 'read', path: 'include' },
    grep_search: { kind: 'read', path: 'dir_path', searches: true },
    run_shell_command: { kind: 'shell', command: 'command', folder: 'dir_path' },
    'mcp_.*': { kind: 'mcp', spelt: 'mcp_{server}_{tool}' },
    invoke_agent: {
      kind: 'subagent',
      prompt: 'prompt',
      type: 'agent_name',
      also: { agent_name: 'generalist' },
      finish: { tool: 'complete_task', input: { result: { response: 'done' } } },
    },
    exit_plan_mode: { kind: 'plan' },
    ask_user: { kind: 'question', questions: 'questions' },
  },

  permissions: { allow: "a project's allow would beat the person's own denials" },
  skills: {},
  rules: { files: [`/${RULES}`], bridge },
  servers,
  subagents: {
    folder: 'agents',
    // A key that it does not know, a capital in the name or `tools` as one string makes it reject the file.
    fields: ({ name, description }, { tools }) => ({ name: name.toLowerCase(), description, tools }),
    toolNames: {
      Read: ['read_file'],
      Grep: ['grep_search'],
      Glob: ['glob', 'list_directory'],
      Edit: ['replace'],
      Write: ['write_file'],
      Bash: ['run_shell_command'],
      WebFetch: ['web_fetch'],
      WebSearch: ['google_web_search'],
      TodoWrite: ['write_todos'],
      Skill: ['activate_skill'],
    },
    // A name that it cannot parse would make it reject the file.
    serverTool(server, tool) {
      if (server === '*') return 'mcp_*'
      return /^[a-z\d-]+$/i.test(server) && /^(\*|[a-z\d][\w.-]*)$/i.test(tool) ? `mcp_${server}_${tool}` : undefined
    },
  },
  commands,

  policy,
  settings: [
    {
      files: [
        ['project', SETTINGS],
        ['user', SETTINGS],
      ],
      onMistake: 'does not start',
      takes: { comments: true },
      mistake: (_, text) => (text.trim() ? undefined : { why: 'there is no content', line: 1 }),
      switches: [
        { keys: ['hooksConfig.enabled'], off: false },
        { keys: ['hooksConfig.disabled'], off: (name) => name === HOOK_NAME, inAnyFile: true },
        { part: 'skills', keys: ['skills.enabled'], off: false },
        { part: 'subagents', keys: ['experimental.enableAgents'], off: false },
      ],
      copy: ['hooks', 'hooksConfig', 'skills', 'context.fileName'],
    },
  ],
  ownSettings: { file: SETTINGS },
  doctor,
  importer: {
    gets({ part, file }, project, { path }) {
      if (part !== 'rules') return undefined
      const names = [recordOf(project.data(path(SETTINGS)).context).fileName ?? RULES].flat().map(String)
      const words = names.flatMap((name) => project.text(name).split(/\s+/))
      return isAnyOf(names, file, project) || words.includes(`@${file}`) || words.includes(`@./${file}`)
    },
    unread: [`/${RULES}`],
  },
  driver,
  verify: { alsoCopies: ['/.geminiignore'], compact: { prompt: '/compress' } },
})
