import { join, posix } from 'node:path'
import { valuesIn } from '../../../kit/load/prompts.ts'
import { define } from '../../define.ts'
import { outsideGit } from '../../doctor.ts'
import { type ToolCall, underscored } from '../../driver.ts'
import { ourPlugin } from '../../families/plugin.ts'
import { explainingArguments } from '../../formats/commands.ts'
import { plainFields } from '../../formats/subagents.ts'
import { type Found, frontmatterOf, type HandMade, nameBelow, rule } from '../../importer.ts'
import type { Self } from '../../self.ts'
import { driver } from './driver.ts'
import { encode } from './runtime.ts'
import { pluginAndScripts, scriptGaps } from './scripts.ts'

const HOOK_FOLDERS = ['hooks', '/.clinerules/hooks']
const USER_SETTINGS = 'data/settings/global-settings.json'
/** The first is a folder or a single file. */
const RULES = ['/.clinerules', 'rules']
const limit = 3000
const UNMARKED = "{name}'s editor extensions do not say when a subagent starts or stops."

const withHooks = (hooks: string): string => `{ name: 'kit', manifest: { capabilities: ['hooks'] }, hooks: ${hooks} }`

interface Exported {
  setup?(api: object, context: object): void
  hooks?: { beforeTool?(event: object): Promise<{ skip?: boolean; reason?: string } | undefined> }
}

const host = async (
  exports: { default: Exported },
  { tool, input }: ToolCall,
  cwd: string,
): Promise<string | undefined> => {
  exports.default.setup?.({ registerRule() {} }, { session: { sessionId: 'verify' }, cwd })
  const toolCall = { toolName: tool, toolCallId: 'verify', input }
  const answer = await exports.default.hooks?.beforeTool?.({ toolCall, input, snapshot: {} })
  return answer?.skip ? answer.reason : undefined
}

const findRules = (project: HandMade, { name, path }: Self): Found[] =>
  RULES.map((place) => path(place)).flatMap((folder) =>
    project.files(folder).flatMap((file): Found[] => {
      if (file !== folder && !(posix.dirname(file) === folder && /\.(md|txt)$/i.test(file)))
        return [{ file, reason: `${name} does not read it as a rule.` }]
      const { data, body } = frontmatterOf(file, project)
      if (data.disabled === true) return [{ file, reason: 'it is turned off.' }]
      return rule(file, nameBelow(folder, file), body, valuesIn(data.paths))
    }),
  )

export const cline = define({
  id: 'cline',
  name: 'Cline',
  folders: {
    project: '.cline',
    user: '~/.cline',
    movedBy: { '~/.cline/data': 'CLINE_DATA_DIR', '~/.cline': 'CLINE_DIR' },
  },
  signs: ['.cline', '.clinerules'],
  release: { package: 'cline', versions: ['3.0.76'] },
  notes: () => [
    'It never shows a warning to the person.',
    'Three denied calls in a row end a one-shot run.',
    '`cline --act "prompt"` does not show that nobody is there: set KIT_ATTENDED=0.',
    'A command reaches handlers already expanded.',
    'No hook sees the text that `search_codebase` finds.',
    'A hook that takes over 3 s is ignored, and the call goes on: so is one that loops for ever after an `await`.',
    'Unverified: its VS Code and JetBrains extensions are served by scripts in .clinerules/hooks, which follow their source and have not run in an editor.',
    "In those extensions a denial ends the turn, text for the model waits for its next tool call, and no hook sees a command's output or exit code.",
  ],
  user: {
    hooksFromSubfolder: true,
    approvals: [],
    servers: 'data/settings/cline_mcp_settings.json',
    caveat: "{name}'s editor extensions load no plugin, so personal handlers run only in its command-line program.",
  },

  family: pluginAndScripts,
  hooks: {
    runtime: 'agents/cline/runtime.ts',
    encode,
    folder: 'plugins',
    programs: HOOK_FOLDERS,
    exported: 'export default',
    denying: withHooks('{ beforeTool: () => ({ skip: true, reason }) }'),
    idle: withHooks('{ beforeRun() {} }'),
    host,
  },
  events: {
    // It shares one hook call with the first prompt.
    SessionStart: { native: 'beforeRun', context: true, limit: 2000 },
    UserPromptSubmit: {
      native: 'beforeRun',
      deny: true,
      context: true,
      limit,
      denyCaveat: '{name} drops a denied prompt without showing why.',
    },
    PreToolUse: {
      native: 'beforeTool',
      deny: true,
      rewrite: true,
      context: true,
      limit,
      rewriteCaveat: "Cline's editor extensions cannot rewrite a command, so there the call is denied.",
    },
    PostToolUse: {
      native: 'afterTool',
      context: true,
      limit,
      leaks: "{name}'s editor extensions let no hook blank a result.",
    },
    SubagentStart: { native: 'beforeRun', context: true, limit, caveat: UNMARKED },
    SubagentStop: { native: 'afterRun', limit, caveat: UNMARKED },
    Stop: {
      native: 'afterRun',
      deny: true,
      limit,
      denyCaveat: '{name} cannot be sent back to work in a one-shot `--act` run, or in its editor extensions.',
    },
    SessionEnd: {
      native: 'onDispose',
      limit,
      caveat:
        'Under its hub, {name} ends a conversation only when the hub stops, and for an ACP client or in an editor never.',
    },
  },
  // The plugin brings the skills' descriptions, and the rules to a subfolder.
  ownEvents: () => ['SessionStart'],
  hookFiles: { project: ['plugins', ...HOOK_FOLDERS], user: ['plugins', USER_SETTINGS] },

  // Its tools for reading and for commands take lists, in many shapes: see tools.ts.
  tools: {
    editor: { kind: 'edit', path: 'path', written: 'new_text', replaced: 'old_text' },
    apply_patch: { kind: 'edit', patch: 'input' },
    read_files: { kind: 'read' },
    run_commands: { kind: 'shell' },
    spawn_agent: { kind: 'subagent' },
    'subagent_.*': { kind: 'subagent' },
    team_spawn_teammate: { kind: 'subagent' },
    team_run_task: { kind: 'subagent' },
    ask_question: { kind: 'question' },
    '.+__.+': { kind: 'mcp', spelt: '{server}__{tool}' },
  },
  spelling: {
    read: (path) => ({ tool: 'read_files', input: { files: [{ path }] } }),
    shell: (command) => ({ tool: 'run_commands', input: { commands: [command] } }),
    subagent: {
      start: ({ subagent, type }) =>
        type
          ? { tool: `subagent_${underscored(type)}`, input: { prompt: subagent } }
          : { tool: 'spawn_agent', input: { systemPrompt: 'Do the task.', task: subagent } },
    },
  },

  skills: {
    alsoInProject: ['/.claude/skills', '/.clinerules/skills'],
    clash: "it uses yours in place of the project's",
  },
  rules: { files: ['/AGENTS.md'], find: findRules },
  servers: { key: 'mcpServers' },
  subagents: {
    folder: 'agents',
    ending: '.yml',
    fields: plainFields,
    toolNames: {
      Read: ['read_files'],
      Grep: ['search_codebase'],
      Glob: ['search_codebase'],
      Edit: ['editor', 'apply_patch'],
      Write: ['editor', 'apply_patch'],
      Bash: ['run_commands'],
      WebFetch: ['fetch_web_content'],
    },
  },
  commands: {
    folder: 'workflows',
    // The arguments are put after the text.
    finish: explainingArguments((text) => `${text}\n\n$ARGUMENTS above stands for the text that follows.`),
  },

  settings: [
    {
      files: [['user', USER_SETTINGS]],
      switches: [
        {
          keys: ['disabledPlugins'],
          off: (entry, project, { path }) => entry === join(project, path(ourPlugin('plugins'))),
        },
      ],
      copy: [],
    },
  ],
  onlyAtGitRoot: ['hooks', 'skills', 'subagents', 'commands'],
  configGaps: scriptGaps,
  doctor: { subfolder: outsideGit },
  importer: { alsoReads: RULES, unread: ['hooks'] },
  driver,
})
