// A plugin's hooks as `run:` handlers.

import { posix } from 'node:path'
import { TOOL_EVENTS, type ToolKind } from '../../kit/event.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import type { HookEntry } from '../../kit/load/items.ts'
import type { Problems } from '../../kit/load/problems.ts'
import { hookSettings } from '../../kit/load/specs.ts'
import type { Payload } from '../../system/values.ts'
import { asStored } from '../../system/values.ts'
import { namesIn } from '../families/claude-hooks/matcher.ts'
import { matchedKinds, translateHooks } from '../families/claude-hooks/translate.ts'
import type { RunSpec } from '../importer.ts'
import { copyName, kindIn, pathsIn, prefixOf, programPaths } from './claude-plugin-files.ts'
import { withPlainTools } from './claude-plugin-names.ts'

export interface PluginConfig {
  file: string
  entries: Payload
}

const NEEDS_SETTINGS = /\$\{user_config\./

/** Undefined unless the matcher only lists tools that each have a kind. */
function kindsOf({ on, options }: RunSpec): Exclude<ToolKind, 'other'>[] | undefined {
  const names = options?.matcher?.flatMap((matcher) => namesIn(matcher) ?? '') ?? ['']
  const known = (name: string): boolean => name !== '' && matchedKinds([name]).length > 0
  return TOOL_EVENTS.includes(on) && names.every(known) ? matchedKinds(names) : undefined
}

/** The last script that the command names, since many plugins start each through one launcher. */
function scriptName(run: string, folder: KitFolder): string | undefined {
  const script = pathsIn(run).findLast((path) => kindIn(folder, path) === 'file')
  const name = script && posix.parse(script).name
  return name?.replace(/[^\w-]/g, '-').slice(0, 36)
}

export function pluginHooks(
  plugin: string,
  configs: PluginConfig[],
  folder: KitFolder,
  problems: Problems,
): HookEntry[] {
  const carried = configs.flatMap(({ file, entries }) =>
    translateHooks({ hooks: JSON.parse(withPlainTools(JSON.stringify(entries), plugin)) }).flatMap((hook) => {
      const subject = `the ${hook.at[1]} hook "${hook.name}"`
      if (!hook.spec || NEEDS_SETTINGS.test(hook.spec.run)) {
        problems.warn({ file }, `${subject} is not carried: ${hook.reason ?? "it needs the plugin's settings."}`)
        return []
      }
      for (const key of hook.lost) problems.warn({ file }, `"${key}" of ${subject} is not carried.`)
      return { ...hook, file, name: scriptName(hook.spec.run, folder) ?? hook.name }
    }),
  )
  const commands = carried.map(({ spec }) => spec.run).join('\n')
  const prefix = prefixOf(plugin)
  const program = { folder: copyName(plugin), paths: programPaths(folder, commands) }
  return carried.map(({ name, spec, file }, index) => {
    const nth = carried.slice(0, index + 1).filter((other) => other.name === name).length
    const given = asStored({ ...spec, tools: kindsOf(spec) })
    return {
      name: `${prefix}-${name}${nth > 1 ? `-${nth}` : ''}`,
      settings: { ...hookSettings(given, () => ({ file }), problems), program },
    }
  })
}
