// For agents whose config has `hooks: { <event>: [ <group or entry> ] }`.
import type { ToolKind } from '../../kit/event.ts'
import { unique } from '../../system/grouped.ts'
import { itemsOf, recordOf } from '../../system/values.ts'
import type { Adapter, ListedHook, ProjectFiles } from '../adapter.ts'

/** The agent's tool names for these kinds, each a regular expression for a whole name. */
export function toolNames(tools: Adapter['tools'], kinds: ToolKind[]): string[] {
  return unique(kinds.flatMap((kind) => tools[kind]?.names ?? []))
}

export const seconds = (milliseconds: number): number => Math.ceil(milliseconds / 1000)

/** A name for a hook: after its script if it has one, else after its program. */
export function hookName(run: string): string {
  const word =
    /([\w-]+)\.(?:py|sh|bash|[mc]?[jt]s|rb|pl|php)\b/.exec(run) ?? /^(?:\w+=\S*\s+)*\S*?([\w-]+)["']?(?:\s|$)/.exec(run)
  return word?.[1]?.replace(/^[_-]+/, '').slice(0, 40) || 'hook'
}

export interface ConfiguredHook {
  event: string
  at: (string | number)[]
  /** The list member that holds the matcher. The same as `hook` where entries are flat. */
  group: Record<string, unknown>
  hook: Record<string, unknown>
}

export function configuredHooks(config: Record<string, unknown> | undefined): ConfiguredHook[] {
  return Object.entries(recordOf(config?.hooks)).flatMap(([event, groups]) =>
    itemsOf(groups)
      .map(recordOf)
      .flatMap((group, index) => {
        const at = ['hooks', event, index]
        if (!Array.isArray(group.hooks)) return { event, at, group, hook: group }
        return group.hooks.map((hook, inner) => ({ event, at: [...at, 'hooks', inner], group, hook: recordOf(hook) }))
      }),
  )
}

export function listedIn(project: ProjectFiles, files: string[]): ListedHook[] {
  return files.flatMap((file) =>
    configuredHooks(project.data(file)).map(({ event, hook }) => ({
      file,
      event,
      command: [hook.command ?? hook.bash ?? hook.url ?? hook.prompt ?? hook.type, hook.args ?? []].flat().join(' '),
    })),
  )
}
