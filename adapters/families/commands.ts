// The family of agents that run a command for each hook, from lists in a JSON file.

import type { Codec } from '../../runtime/host.ts'
import { type Payload, textOf } from '../../system/values.ts'
import type { Layout, ProjectFiles } from '../adapter.ts'
import type { ToolCall } from '../driver.ts'
import type { Entry } from '../entries.ts'
import type { Place } from '../places.ts'
import { answerOf } from '../rehearsal.ts'
import type { Facts, Self } from '../self.ts'
import type { Family } from './family.ts'
import { type HookStart, hookCommand, isOurCommand } from './hook-command.ts'
import { configuredHooks, listedIn, toolNames } from './hook-lists.ts'
import { type HookListForm, ownHookEntries, readHooks } from './own-hooks.ts'
import { userCommand } from './user-entry.ts'

export interface CommandHookForm extends HookListForm {
  /** The module, from `adapters/`, that exports `codec`. */
  runtime: string
  codec(facts: Facts): Codec
  /** Other files that hold hooks. */
  alsoIn?: Place[]
  launch?: HookStart
  /** What else must be set for any hook to run. */
  needs?(layout: Layout, self: Self): Entry[]

  /** Whether the agent takes this matcher to cover the tool. */
  covers(matcher: string, tool: string): boolean
  /** What it sends before a tool call. `event` is its own name for that moment. */
  payload(call: ToolCall, project: string, event: string): Payload
  /** The variables in which it tells a hook of the project. */
  projectVariables?: string[]
  /** The reason, if it takes this answer for a denial. */
  denial(answer: Payload): unknown
}

function accepts({ covers }: CommandHookForm, matcher: string | undefined, tool: string): boolean {
  try {
    return matcher === undefined || covers(matcher, tool)
  } catch {
    // It is no regular expression.
    return false
  }
}

function filesWithHooks(
  { file, folder, alsoIn = [] }: CommandHookForm,
  project: ProjectFiles,
  { path }: Self,
): string[] {
  const own = folder ? project.list(path(folder)).map((name) => `${path(folder)}/${name}`) : [path(file)]
  return [...own.filter((name) => !folder || name.endsWith('.json')), ...alsoIn.map((place) => path(place))]
}

export const commandHooks: Family<CommandHookForm> = (form, self) => {
  const path = self.path(form.file)
  const { encode } = form.codec(self)
  return {
    runtime: { module: form.runtime, export: 'codec' },
    place: form.folder ?? form.file,
    read: (_, project) => readHooks(form, filesWithHooks(form, project.whole, self), project, self),
    startVariable: form.projectVariables?.[0],
    encode,
    listHooks: (project) => listedIn(project, filesWithHooks(form, project, self)),

    register({ event, tools, timeout }, layout) {
      const { native = event, onFailure } = self.events[event] ?? {}
      const command =
        self.scope === 'user' ? userCommand(self.id, event) : hookCommand({ id: self.id, encode }, event, form.launch)
      if (event === 'StatusLine') return [{ kind: 'value', path, at: [native], value: { type: 'command', command } }]
      const matcher = form.matcher(tools && toolNames(self.tools, tools), event)
      const value = form.entry({ event, matcher, command, timeout })
      const lists = onFailure ? [native, onFailure] : [native]
      return [
        ...(form.needs?.(layout, self) ?? []),
        ...lists.map((list): Entry => ({ kind: 'item', path, at: ['hooks', list], value })),
      ]
    },

    registerOwn: (hook, layout) => [...(form.needs?.(layout, self) ?? []), ...ownHookEntries(form, hook, self)],

    deliver(call, { project, files }) {
      const native = `${self.events.PreToolUse?.native}`
      const commands = configuredHooks(files.data(path))
        .filter(({ event, group }) => event === native && accepts(form, textOf(group.matcher), call.tool))
        .flatMap(({ hook }) => textOf([hook.command, hook.bash].find(isOurCommand)) ?? [])
      return {
        commands,
        payload: form.payload(call, project, native),
        env: Object.fromEntries((form.projectVariables ?? []).map((name) => [name, project])),
        denial: (exit) => textOf(form.denial(answerOf(exit))),
      }
    },
  }
}
