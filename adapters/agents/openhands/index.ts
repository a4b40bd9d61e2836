import type { ProjectFiles } from '../../adapter.ts'
import { onlyAtRoot } from '../../doctor.ts'
import { HEADLESS_UNTOLD } from '../../driver.ts'
import { CLAUDE_HOOKS, WHOLE_NAMES } from '../../families/claude-hooks/form.ts'
import { type CommandHookForm, commandHooks } from '../../families/commands.ts'
import type { Family } from '../../families/family.ts'
import { plain } from '../../plain.ts'
import { codec } from './runtime.ts'

const HOOKS = 'hooks.json'
const SUBFOLDER = "Started in a subfolder, it loads none of the project's hooks."

const eventOf = (key: string): string => key.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase())

/**
 * Events stand under `hooks` or at the top of the file, as `PreToolUse` or as `pre_tool_use`. A `hooks` key hides those at
 * the top, and two spellings of one event are an error, so ours follow what the file has.
 */
const inEitherForm: Family<CommandHookForm> = (form, self) => {
  const protocol = commandHooks(form, self)
  const listsIn = (project: ProjectFiles): { at: string[]; lists: [string, unknown][] } => {
    const { hooks, ...top } = project.data(self.path(HOOKS)) ?? {}
    const isBare = !hooks && Object.keys(top).length > 0
    return { at: isBare ? [] : ['hooks'], lists: Object.entries(isBare ? top : (hooks ?? {})) }
  }
  const asUsual = (project: ProjectFiles): ProjectFiles => ({
    ...project,
    data: () => ({ hooks: Object.fromEntries(listsIn(project).lists.map(([key, list]) => [eventOf(key), list])) }),
  })
  return {
    ...protocol,
    registerOwn: undefined,
    register(registration, layout) {
      const { at, lists } = listsIn(layout.project)
      const key = lists.find(([one]) => eventOf(one) === registration.event)?.[0] ?? registration.event
      return protocol.register(registration, layout).map((entry) => ({ ...entry, at: [...at, key] }))
    },
    listHooks: (project) => protocol.listHooks(asUsual(project)),
    deliver: (call, stage) => protocol.deliver(call, { ...stage, files: asUsual(stage.files) }),
  }
}

export const openhands = plain({
  id: 'openhands',
  name: 'OpenHands',
  folders: { project: '.openhands', user: '~/.openhands' },
  notes: () => [
    SUBFOLDER,
    "A project's hooks.json hides the person's own, and a `hooks` key in it hides the events beside that key.",
    'It shows no warnings.',
    HEADLESS_UNTOLD,
  ],
  user: { servers: 'mcp.json' },

  family: inEitherForm,
  hooks: {
    ...CLAUDE_HOOKS,
    ...WHOLE_NAMES,
    runtime: 'agents/openhands/runtime.ts',
    codec,
    file: HOOKS,
    payload: (call, project, event) => ({ ...CLAUDE_HOOKS.payload(call, project, event), working_dir: project }),
    projectVariables: ['OPENHANDS_PROJECT_DIR'],
    denial: ({ decision, reason }) => decision === 'deny' && reason,
  },
  events: {
    SessionStart: {},
    UserPromptSubmit: { deny: true, context: true },
    PreToolUse: { deny: true },
    PostToolUse: {
      caveat: '{name} takes text from a hook only with the next prompt.',
      leaks: '{name} lets no hook change a result.',
    },
    Stop: { deny: true },
    SessionEnd: {},
  },
  hookFiles: { project: [HOOKS], user: [HOOKS] },
  tools: {
    file_editor: {
      kind: 'edit',
      alsoKind: 'read',
      path: 'path',
      written: ['file_text', 'new_str'],
      replaced: 'old_str',
      also: { command: 'create' },
    },
    write_file: { kind: 'edit', path: 'file_path', written: 'content' },
    edit: { kind: 'edit', path: 'file_path', written: 'new_string', replaced: 'old_string' },
    read_file: { kind: 'read', path: 'file_path' },
    apply_patch: { kind: 'edit', patch: 'patch' },
    grep: { kind: 'read', path: 'path', searches: true },
    terminal: { kind: 'shell', command: 'command' },
    task: { kind: 'subagent' },
  },
  toolKinds: { mcp: { unseen: "{name} does not tell a hook that a tool is a server's." } },
  spelling: { read: (path) => ({ tool: 'file_editor', input: { command: 'view', path } }) },

  skills: { personOnly: {} },
  rules: { files: ['/AGENTS.md', '/CLAUDE.md', '/GEMINI.md', '/.cursorrules'] },
  settings: [{ files: [['project', HOOKS]], copy: 'whole' }],
  doctor: { subfolder: onlyAtRoot(SUBFOLDER) },
  importer: { unread: ['microagents'] },
})
