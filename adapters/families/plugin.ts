// The family of agents that load a plugin file into their own process.
import type { Adapter, Layout, ListedHook, ProjectFiles } from '../adapter.ts'
import type { ToolCall } from '../driver.ts'
import { type Entry, fileEntry } from '../entries.ts'
import { GENERATED } from '../formats/generated.ts'
import { fromHome, type Place } from '../places.ts'
import type { PluginDelivery } from '../rehearsal.ts'
import type { Self } from '../self.ts'
import type { Family } from './family.ts'
import { ENTRY, RUNTIME } from './hook-command.ts'
import { inPersonalRuntime, USER_ENTRY } from './user-entry.ts'

export const NO_RUNTIME = `[kit] ${ENTRY} is missing or broken, so no handler can run. Restore it from git, or run kit install.`
const NO_PERSONAL_RUNTIME = '[kit] Your personal kit is broken, so no handler can run. Run kit install --global.'
/** How 0.1.0 began a plugin file. */
const FIRST_HEADER = '// Generated: edit .kit/ and run kit install.'

function isOurPlugin(text = ''): boolean {
  const starts = [GENERATED, FIRST_HEADER].some((header) => text.replaceAll('\r', '').trimStart().startsWith(header))
  return starts && (text.includes(ENTRY) || text.includes(NO_PERSONAL_RUNTIME))
}

export interface PluginForm extends Pick<Adapter, 'encode'>, Pick<PluginDelivery, 'host'> {
  /** The module, from `adapters/`, that exports `plugin`. */
  runtime: string
  /** Where our plugin file goes. */
  folder: string
  /** Other folders whose scripts it loads. */
  alsoIn?: Place[]
  /** Lists of further plugins: a file, and the key in it. */
  lists?: [Place, string][]
  /** Folders with programs that are named after their event. */
  programs?: Place[]
  /** Source text: how the file exports the plugin, one that denies every tool call with `reason`, and an idle one. */
  exported: string
  denying: string
  idle: string
}

type Listener = (event: object, context: object) => Promise<{ block?: boolean; reason?: string } | undefined>

/** The extension interface that Pi defined, as the base of a profile's `hooks`. */
export const EXTENSION: Omit<PluginForm, 'runtime' | 'encode'> = {
  folder: 'extensions',
  exported: 'export default',
  denying: "(pi) => pi.on('tool_call', () => ({ block: true, reason }))",
  idle: '() => {}',
  host: async (exports: { default(api: object): void }, { tool, input }: ToolCall, cwd: string) => {
    const listeners = new Map<string, Listener>()
    exports.default({ on: (event: string, listener: Listener) => listeners.set(event, listener), sendMessage() {} })
    const answer = await listeners.get('tool_call')?.(
      { type: 'tool_call', toolName: tool, toolCallId: 'verify', input },
      {
        cwd,
        mode: 'rpc',
        hasUI: true,
        isIdle: () => false,
        sessionManager: { getSessionId: () => 'verify', getEntries: () => [], getHeader: () => null },
        ui: { notify() {}, setStatus() {}, confirm: async () => false },
      },
    )
    return answer?.block ? answer.reason : undefined
  },
}

/** The place of our file, for an agent that keeps its plugins in this folder. */
export const ourPlugin = (folder: string): string => `${folder}/kit.js`

/** An error while it loads would stop the agent, or be ignored. */
function pluginFile(id: string, path: string, { exported, denying, idle }: PluginForm): Entry {
  const toRoot = '../'.repeat(path.split('/').length - 1)
  return fileEntry(
    path,
    `${GENERATED}
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'

const inProject = (path) => fileURLToPath(new URL(\`${toRoot}\${path}\`, import.meta.url))

function load() {
  try {
    const entry = {}
    const source = readFileSync(inProject('${ENTRY}'), 'utf8')
    // To require it, Node would first parse the project's package.json, and fail while that has a merge conflict.
    Function('module', 'require', '__dirname', source)(entry, createRequire(import.meta.url), inProject('${RUNTIME}'))
    return entry.exports.plugin('${id}')
  } catch {
    if (!existsSync(inProject('.kit/kit.yaml'))) return ${idle}
    const reason = '${NO_RUNTIME}'
    return ${denying}
  }
}

${exported} load()
`,
  )
}

/** Its name differs from the project's, since an agent may load only one of two plugins with the same. */
function userPluginFile({ id, path, user }: Self, { folder, exported, denying, idle }: PluginForm): Entry {
  const runtime = fromHome(inPersonalRuntime('.'))
  const steps = runtime.startsWith('~/') ? `homedir(), ${JSON.stringify(runtime.slice(2))}` : JSON.stringify(runtime)
  const plugin = user?.isHost ? `(api) => (${user.isHost} ? load()(api) : undefined)` : 'load()'
  const renamed = (source: string): string => source.replace("name: 'kit'", "name: 'kit-user'")
  return fileEntry(
    path(`${folder}/kit-user-${id}.js`),
    `${GENERATED}
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { join } from 'node:path'

const runtime = join(${steps})

function load() {
  try {
    const entry = {}
    const source = readFileSync(join(runtime, '${USER_ENTRY}'), 'utf8')
    Function('module', 'require', '__dirname', source)(entry, createRequire(import.meta.url), runtime)
    return entry.exports.plugin('${id}')
  } catch {
    if (!existsSync(join(runtime, '../kit.yaml'))) return ${renamed(idle)}
    const reason = '${NO_PERSONAL_RUNTIME}'
    return ${renamed(denying)}
  }
}

${exported} ${plugin}
`,
  )
}

export const IN_PROCESS =
  'Handlers run inside the agent: one that loops for ever after an `await` cannot be stopped, and freezes it.'

/** Whether an `AGENTS.md` with nothing but our block would hide the user's `CLAUDE.md`. */
export const hidesClaudeFile = ({ project }: Layout): boolean =>
  project.usersText('CLAUDE.md').trim() !== '' && project.usersText('AGENTS.md').trim() === ''

/** The scripts in a folder, and the subfolders, which are loaded by their index file. */
function pluginsIn(project: ProjectFiles, folder: string): ListedHook[] {
  return project
    .list(folder)
    .map((name) => `${folder}/${name}`)
    .filter((file) => /\.[jt]s$/.test(file) || project.list(file).some((name) => /^index\.[jt]s$/.test(name)))
    .map((file) => ({ file, event: 'plugin', command: isOurPlugin(project.text(file)) ? ENTRY : file }))
}

/** The plugins that a config file names in a list. */
function pluginsNamed(project: ProjectFiles, file: string, key: string): ListedHook[] {
  const named = project.data(file)?.[key]
  return (Array.isArray(named) ? named : []).map((one) => ({
    file,
    event: 'plugin',
    command: typeof one === 'string' ? one : JSON.stringify(one),
  }))
}

function programsIn(project: ProjectFiles, folder: string): ListedHook[] {
  return project
    .list(folder)
    .map((name) => ({ file: `${folder}/${name}`, event: name.replace(/\..*/, ''), command: `${folder}/${name}` }))
}

export const pluginHooks: Family<PluginForm> = (form, self) => {
  const { id, path } = self
  const { folder, alsoIn = [], lists = [], programs = [], host } = form
  const plugin = path(ourPlugin(folder))
  return {
    runtime: { module: form.runtime, export: 'plugin' },
    place: folder,
    encode: form.encode,
    register: () => [self.scope === 'user' ? userPluginFile(self, form) : pluginFile(id, plugin, form)],
    listHooks: (project) => [
      ...[folder, ...alsoIn].flatMap((place) => pluginsIn(project, path(place))),
      ...lists.flatMap(([file, key]) => pluginsNamed(project, path(file), key)),
      ...programs.flatMap((place) => programsIn(project, path(place))),
    ],
    deliver: (call) => ({ plugin, call, host }),
  }
}
