// A plugin's hooks as `run:` handlers.
import { posix } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import { EVENTS, type EventName, TOOL_EVENTS, TOOL_KINDS, type ToolKind } from '../../kit/event.ts'
import type { Findings } from '../../kit/load/findings.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import type { HookEntry } from '../../kit/load/layer.ts'
import { hookSettings } from '../../kit/load/specs.ts'
import { type ConfiguredHook, configuredHooks } from '../shared/hook-lists.ts'
import { itemsOf, type Payload, textOf } from '../shared/payload.ts'
import { matches } from './matcher.ts'
import { tools } from './runtime.ts'

export interface Config {
  file: string
  entries: Payload
}

export const PLUGIN_ROOT = /CLAUDE_PLUGIN_ROOT/
const NOT_CODE = /^(\.|(skills|agents|commands|docs?|tests?|assets|examples)$)|\.md$|lock/i
/** Seconds, for a hook that names no timeout. */
const USUAL_TIMEOUT = 60

/** A program may load any file of its plugin. It gets all the code, and of the rest what it spells out. */
function programPaths(folder: KitFolder, commands: string): string[] {
  const isFile = (path: string): boolean => {
    try {
      return folder.kind(path) === 'file'
    } catch (error) {
      // A link that leads out of the plugin.
      if (error instanceof Refusal) return false
      throw error
    }
  }
  const below = (tops: string[]): string[] =>
    tops.flatMap((top) => [top, ...folder.paths(top, `${top}/`)]).filter(isFile)
  const pathsIn = (text: string): string[] =>
    [...text.matchAll(/[\w.-]+(?:\/[\w.-]+){1,16}/g)].flatMap(([path]) =>
      path.split('/').map((_, start, steps) => steps.slice(start).join('/')),
    )
  const folders = [...folder.list('')].flatMap(([name, kind]) => (kind === 'folder' ? name : []))
  const loose = [...folder.list('').keys()].filter((name) => !NOT_CODE.test(name) && isFile(name))
  const programs = pathsIn(commands).filter(isFile)
  const beside = below([...new Set(programs.map(posix.dirname))].filter((dir) => dir !== '.'))
  const spelt = beside.flatMap((path) => pathsIn(folder.file(path).bytes.toString('latin1', 0, 1 << 18))).filter(isFile)
  const code = below(folders.filter((name) => !NOT_CODE.test(name)))
  return [...new Set([...loose, ...code, ...programs, ...beside, ...spelt])].sort()
}

/** Undefined unless the matcher is a list of names that each have a kind. */
function kindsOf(matcher: string): ToolKind[] | undefined {
  const kinds = matcher.split('|').map((name) => {
    if (name.startsWith('mcp__')) return 'mcp'
    return name === 'MultiEdit' ? 'edit' : TOOL_KINDS.find((kind) => tools[kind]?.names.includes(name))
  })
  return kinds.every((kind) => kind !== undefined) ? [...new Set(kinds)] : undefined
}

function whyNotCarried({ event, group, hook }: ConfiguredHook): string | undefined {
  if (!EVENTS.includes(event as EventName)) return 'a kit has no such event'
  if (hook.type !== 'command' || !textOf(hook.command)) return 'it is not a command'
  if (hook.if) return 'a kit has no form for its `if`'
  if (/CLAUDE_PLUGIN_DATA|\$\{user_config\./.test(JSON.stringify(hook))) return "it needs the plugin's data or settings"
  try {
    matches(textOf(group.matcher) ?? '', 'any')
    return undefined
  } catch {
    return 'its matcher is not a valid expression'
  }
}

/** With `args`, no shell reads the words, and only the variables for folders are filled in. */
function commandOf({ command, args }: Payload): string {
  const quoted = (word: unknown): string => `"${`${word}`.replace(/["\\`]|\$(?!\{CLAUDE_\w+\})/g, '\\$&')}"`
  return args ? [command, ...itemsOf(args)].map(quoted).join(' ') : `${command}`
}

export function pluginHooks(plugin: string, configs: Config[], folder: KitFolder, findings: Findings): HookEntry[] {
  const carried = configs.flatMap(({ file, entries }) =>
    configuredHooks({ hooks: entries }).flatMap((one) => {
      const why = whyNotCarried(one)
      if (why) findings.warn({ file }, `a ${one.event} hook is not carried: ${why}.`)
      else if (one.hook.async) findings.warn({ file }, `a ${one.event} hook is \`async\`, but will be waited for.`)
      return why ? [] : { ...one, file, run: commandOf(one.hook) }
    }),
  )
  const commands = carried.map(({ run }) => run).join('\n')
  const prefix = plugin.replace(/[^a-z\d-]/g, '').slice(0, 40) || 'plugin'
  const program = {
    folder: `${prefix}.plugin`,
    paths: PLUGIN_ROOT.test(commands) ? programPaths(folder, commands) : [],
  }
  return carried.map(({ event, group, hook, file, run }, index) => {
    const nth = carried.slice(0, index + 1).filter((other) => other.event === event).length
    const matcher = group.matcher === '*' ? undefined : textOf(group.matcher) || undefined
    const on = event as EventName
    const spec = {
      on,
      run,
      tools: matcher && TOOL_EVENTS.includes(on) ? kindsOf(matcher) : undefined,
      timeout: Number(hook.timeout) > 0 ? Number(hook.timeout) : USUAL_TIMEOUT,
      ...(matcher && { options: { matcher } }),
    }
    const given = JSON.parse(JSON.stringify(spec))
    return {
      name: `${prefix}${event.replace(/[A-Z]/g, '-$&').toLowerCase()}${nth > 1 ? `-${nth}` : ''}`,
      settings: { ...hookSettings(given, () => ({ file }), findings), program },
    }
  })
}
