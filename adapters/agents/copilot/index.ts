import { degraded } from '../../../kit/gap.ts'
import { withFrontmatter } from '../../../kit/load/frontmatter.ts'
import { valuesIn } from '../../../kit/load/prompts.ts'
import type { SkillListing } from '../../../kit/model.ts'
import { upwards } from '../../../system/upwards.ts'
import { itemsOf, recordOf } from '../../../system/values.ts'
import type { Budget, ConfigGap, Layout } from '../../adapter.ts'
import { define } from '../../define.ts'
import { type Check, folderTrust, type Machine, outsideGit, windowsKey } from '../../doctor.ts'
import { HEADLESS_UNTOLD } from '../../driver.ts'
import { jsonFile } from '../../exporter.ts'
import { commandHooks } from '../../families/commands.ts'
import { seconds } from '../../families/hook-lists.ts'
import type { ToolForm } from '../../families/tools.ts'
import { commandsAsSkills } from '../../formats/commands.ts'
import { commaSeparated, importsAgentsFile } from '../../formats/rules.ts'
import type { SettingsForm } from '../../formats/settings.ts'
import { describedBeyond, listed } from '../../formats/skills.ts'
import { type Found, frontmatterOf, type HandMade, nameBelow, rule } from '../../importer.ts'
import { userPath } from '../../places.ts'
import { REHEARSED_SESSION } from '../../rehearsal.ts'
import type { Self } from '../../self.ts'
import { claude } from '../claude/index.ts'
import { drop } from '../claude/settings.ts'
import { driver } from './driver.ts'
import { codec } from './runtime.ts'

const HOOKS = 'hooks/kit.json'
const SETTINGS = { project: 'copilot/settings.json', user: 'settings.json' }
const PERSONAL = 'copilot/settings.local.json'
const SERVERS = '.mcp.json'
const OWN_SERVERS = 'mcp.json'
const INSTRUCTIONS = 'copilot-instructions.md'
const SCOPED = { folder: 'instructions', ending: '.instructions.md' }

const switches: SettingsForm['switches'] = [{ keys: ['disableAllHooks'], off: true, inAnyFile: true }]
const copy = ['version', 'hooks', 'disableAllHooks', 'disabledSkills']

/** Under Claude Code's names for them, its edit tools cannot be told apart, so each takes the fields of all. */
const FILE = { kind: 'edit', path: ['path', 'file_path'], patch: ['input', 'patch'] } satisfies ToolForm
const CHANGE: ToolForm = { ...FILE, written: ['new_str', 'file_text'], replaced: 'old_str' }
const SEARCH: ToolForm = { kind: 'read', path: ['paths', 'path', 'file_path'], searches: true }

const LIST_CHARACTERS = 15_000
/** The tags around each skill in the list. */
const LISTING_CHARACTERS = 93

function budget(skills: SkillListing[]): Budget {
  const costs = listed(skills).map(({ name, description }) => name.length + description.length + LISTING_CHARACTERS)
  const used = costs.reduce((sum, cost) => sum + cost, 0)
  const beyond = describedBeyond(costs, LIST_CHARACTERS)
  const drops = beyond > 0 ? `the descriptions of about ${beyond} skills` : undefined
  return { name: 'skill list', used, limit: LIST_CHARACTERS, unit: 'characters', drops }
}

function hiddenServers({ project }: Layout, { name, path }: Self): ConfigGap[] {
  const file = path(OWN_SERVERS)
  const serversIn = (one: string): string[] => Object.keys(recordOf(project.data(one)?.mcpServers))
  const hidden = project.exists(SERVERS) ? serversIn(file).filter((one) => !serversIn(SERVERS).includes(one)) : []
  const reason = `Beside ${SERVERS}, ${name} does not read ${file}, and so lacks ${hidden.join(', ')}.`
  return hidden.length > 0 ? [{ part: 'mcp', file, ...degraded(reason, `Move those servers to ${SERVERS}.`) }] : []
}

function findRules(project: HandMade, { path }: Self): Found[] {
  const scoped = project.files(path(SCOPED.folder)).filter((file) => file.endsWith(SCOPED.ending))
  return [
    ...rule(path(INSTRUCTIONS), 'copilot-instructions', project.text(path(INSTRUCTIONS))),
    ...scoped.flatMap((file): Found[] => {
      const { data, body } = frontmatterOf(file, project)
      const paths = valuesIn(data.applyTo)
      if (!paths) return [{ file, reason: 'it has no `applyTo`, so only a person brings it in.' }]
      return rule(file, nameBelow(path(SCOPED.folder), file), body, paths)
    }),
  ]
}

function trust(machine: Machine, self: Self): Check {
  const { project, mainCheckout = project, env, data } = machine
  const comparable = (path: unknown): string => windowsKey(machine, machine.real(`${path}`))
  const folders = [...upwards(project), ...upwards(mainCheckout)].map(comparable)
  const recorded = itemsOf(data(userPath(self.folders, 'config.json', machine)).trustedFolders)
  const trusted = env.COPILOT_ALLOW_ALL === 'true' || recorded.some((one) => folders.includes(comparable(one)))
  return folderTrust(self, trusted, 'it skips hooks and MCP servers', 'trust the folder for good')
}

export const copilot = define({
  id: 'copilot',
  name: 'Copilot CLI',
  folders: {
    project: '.github',
    user: '~/.copilot',
    movedBy: { '~/.copilot': 'COPILOT_HOME' },
    managed: { linux: '/etc/github-copilot', win32: 'C:\\ProgramData\\GitHub\\Copilot' },
  },
  signs: [INSTRUCTIONS, SCOPED.folder, 'hooks', 'agents', OWN_SERVERS].map((name) => `.github/${name}`),
  managed: { file: 'policy.d/kit.json', content: jsonFile },
  release: { package: '@github/copilot', versions: ['1.0.102'] },
  guest: { of: claude.id, alsoOf: ['vscode'], env: 'COPILOT_PROJECT_DIR' },
  trust: { first: 'trust the folder (`copilot -p` skips hooks and servers in an untrusted one without a word)' },
  notes: ({ project }) => [
    HEADLESS_UNTOLD,
    'When several hooks answer a prompt with context, it keeps only the last.',
    'Started in a subfolder, it starts MCP servers there, so a relative script path breaks.',
    ...(importsAgentsFile(project.usersText('CLAUDE.md'))
      ? ['CLAUDE.md imports AGENTS.md, so it loads the rules twice. With kit installed, that line can go.']
      : []),
  ],
  user: {
    movesSkills: true,
    hooksFromSubfolder: true,
    approvals: [['config.json', String.raw`"trustedFolders":\s*\[[^\]]*"{project}"`]],
  },

  family: commandHooks,
  hooks: {
    runtime: 'agents/copilot/runtime.ts',
    codec,
    file: HOOKS,
    folder: 'hooks',
    alsoIn: [SETTINGS],
    // A matcher covers the whole name, and `*` matches nothing. A permission request has other names for the tools.
    matcher: (names, event) => (event === 'PermissionRequest' ? undefined : names?.join('|')),
    entry: ({ matcher, command, timeout }) => ({ type: 'command', matcher, command, timeoutSec: seconds(timeout) }),
    needs: (_, { path }) => [{ kind: 'value', path: path(HOOKS), at: ['version'], value: 1 }],
    covers: (matcher, tool) => new RegExp(`^(?:${matcher})$`).test(tool),
    payload: ({ tool, input }, cwd) => ({ sessionId: REHEARSED_SESSION, cwd, toolName: tool, toolArgs: input }),
    projectVariables: ['COPILOT_PROJECT_DIR', 'CLAUDE_PROJECT_DIR'],
    denial: (answer) => answer.permissionDecision === 'deny' && answer.permissionDecisionReason,
  },
  events: {
    SessionStart: { native: 'sessionStart', context: true },
    UserPromptSubmit: { native: 'userPromptSubmitted', deny: true, context: true },
    PreToolUse: { native: 'preToolUse', deny: true, rewrite: true, ask: true, context: true },
    PostToolUse: {
      native: 'postToolUse',
      onFailure: 'postToolUseFailure',
      context: true,
      leaks:
        '{name} shows the model the output of a command that ends in the background, and the error of a tool that fails, with no way to blank them.',
    },
    PermissionRequest: {
      native: 'permissionRequest',
      deny: true,
      caveat: '{name} also fires PermissionRequest for calls that it then approves without asking.',
    },
    PreCompact: { native: 'preCompact' },
    SubagentStart: { native: 'subagentStart', context: true },
    SubagentStop: { native: 'subagentStop', deny: true },
    Stop: { native: 'agentStop', deny: true },
    SessionEnd: { native: 'sessionEnd' },
  },
  hookFiles: { project: ['hooks', SETTINGS, PERSONAL], user: ['hooks', 'config.json', SETTINGS] },

  tools: {
    create: { ...FILE, written: 'file_text' },
    edit: CHANGE,
    apply_patch: { ...FILE, freeForm: true },
    str_replace: CHANGE,
    view: { kind: 'read', path: ['path', 'paths', 'file_path'] },
    grep: SEARCH,
    rg: SEARCH,
    str_replace_editor: { ...CHANGE, alsoKind: 'read' },
    bash: { kind: 'shell', command: 'command', dialect: 'bash', also: { description: 'Run a command' } },
    powershell: { kind: 'shell', command: 'command', dialect: 'powershell' },
    // None of its own tools has a hyphen.
    '.+-.+': { kind: 'mcp', spelt: '{server}-{tool}' },
    task: {
      kind: 'subagent',
      prompt: 'prompt',
      type: 'agent_type',
      also: { agent_type: 'general-purpose', name: 'task', description: 'Do a task', mode: 'sync' },
    },
    exit_plan_mode: { kind: 'plan' },
    ask_user: { kind: 'question' },
  },

  permissions: { allow: "a hook's allow would beat the person's --deny-tool" },
  skills: { alsoInProject: ['/.claude/skills'], personOnly: {}, takes: ['allowed-tools'], budget },
  rules: {
    files: ['/AGENTS.md', '/CLAUDE.md', '/GEMINI.md', INSTRUCTIONS],
    expandsImports: true,
    scoped: {
      ...SCOPED,
      alsoReads: ['/.claude/rules'],
      text: ({ paths, text }) => withFrontmatter({ applyTo: commaSeparated(paths) }, text),
    },
    find: findRules,
  },
  servers: {
    file: { project: `/${SERVERS}`, user: 'mcp-config.json' },
    // A new .mcp.json would hide the servers that the project keeps in Copilot's own file.
    choose: ({ project, served }, { path }) =>
      project.exists(path(OWN_SERVERS)) && !project.exists(SERVERS) && !served.includes(claude.id)
        ? path(OWN_SERVERS)
        : undefined,
    key: 'mcpServers',
    keys: { cwd: 'cwd', timeout: ['timeout', 'ms'], tools: 'tools' },
    approval: 'person decides',
    importedFrom: [OWN_SERVERS],
  },
  subagents: {
    folder: 'agents',
    ending: '.agent.md',
    fields: ({ name, description }, { tools }) => ({
      name,
      description,
      tools,
      // Without this a subagent does not get AGENTS.md.
      'include-custom-instructions': true,
    }),
    toolNames: {
      Read: ['read'],
      Grep: ['search'],
      Glob: ['glob'],
      Edit: ['edit'],
      Write: ['edit'],
      Bash: ['execute'],
      WebFetch: ['web_fetch'],
      WebSearch: ['web_search'],
      Agent: ['agent'],
      Skill: ['skill'],
    },
    serverTool: (server, tool) => (server === '*' ? undefined : `${server}/${tool}`),
  },
  // It loads Claude Code's commands as skills.
  commands: { ...commandsAsSkills(), takes: ['allowed-tools'], sharedWith: { id: claude.id, place: claude.command } },

  // In the user's own settings, `disableAllHooks` leaves a repository's hooks running.
  settings: [
    { files: [['project', HOOKS]], onMistake: 'discards', switches, copy },
    {
      files: [
        ['personal', PERSONAL],
        ['project', SETTINGS],
      ],
      switches,
      copy,
    },
    {
      files: [
        ['personal', '/.claude/settings.local.json'],
        ['project', '/.claude/settings.json'],
      ],
      switches,
      copy: drop,
    },
  ],
  policy: { serverFiles: [OWN_SERVERS] },
  ownSettings: { file: SETTINGS, ignored: ['disabledSkills'] },
  onlyAtGitRoot: ['hooks'],
  configGaps: hiddenServers,
  doctor: { trust, subfolder: outsideGit },
  importer: {
    alsoReads: ['/.claude/settings.json', '/.claude/agents', '/.claude/commands'],
    unread: ['prompts'],
  },
  driver,
  verify: { compact: { prompt: '/compact' } },
})
