// Droid keeps hooks in its settings, and in a file of their own that has no `hooks` key. An event in that file takes the
// place of the same event in the settings, so ours go beside the user's, event by event.
import { missing } from '../../../kit/gap.ts'
import { type Payload, recordOf } from '../../../system/values.ts'
import type { ConfigGap, Layout, ProjectFiles } from '../../adapter.ts'
import type { Entry } from '../../entries.ts'
import { type CommandHookForm, commandHooks } from '../../families/commands.ts'
import type { Family } from '../../families/family.ts'
import { containsOurCommand } from '../../families/hook-command.ts'
import { listedIn } from '../../families/hook-lists.ts'
import { readHooks } from '../../families/own-hooks.ts'
import type { HandMade } from '../../importer.ts'
import type { Self } from '../../self.ts'

export const SETTINGS = 'settings.json'

/** It reads only the first of these that is there. */
export const HOOK_FILES = ['hooks.json', 'hooks/hooks.json']

function ownFile(project: ProjectFiles, { path }: Self): { file: string; events: Payload } {
  const file = path(HOOK_FILES.find((place) => project.exists(path(place))) ?? 'hooks.json')
  return { file, events: project.data(file) ?? {} }
}

const inSettings = (project: ProjectFiles, { path }: Self): Payload => recordOf(project.data(path(SETTINGS))?.hooks)

/** The project as if each of its files held these hooks, in the usual form. */
const holding = <Files>(project: Files, hooks: Payload): Files => ({ ...project, data: () => ({ hooks }) })

export const inEitherFile: Family<CommandHookForm> = (form, self) => {
  const usual = commandHooks(form, self)
  function placed(entries: Entry[], { project }: Layout): Entry[] {
    const { file, events } = ownFile(project, self)
    return entries.map((entry) =>
      entry.kind === 'item' && `${entry.at[1]}` in events ? { ...entry, path: file, at: entry.at.slice(1) } : entry,
    )
  }
  return {
    ...usual,
    register: (registration, layout) => placed(usual.register(registration, layout), layout),
    registerOwn: (hook, layout) => placed(usual.registerOwn?.(hook, layout) ?? [], layout),
    listHooks(project) {
      const { file, events } = ownFile(project, self)
      const inForce = usual.listHooks(project).filter(({ event }) => !(event in events))
      return [...inForce, ...listedIn(holding(project, events), [file])]
    },
    read(_, project) {
      const { file, events } = ownFile(project.whole, self)
      const settings = self.path(SETTINGS)
      const inForce = Object.entries(recordOf(project.data(settings).hooks)).filter(([event]) => !(event in events))
      const atTop: HandMade = {
        ...holding(project, project.data(file)),
        lineOf: (_, at) => project.lineOf(file, at.slice(1)),
      }
      const stays = `without it, the same event in ${settings} would come into force.`
      return [
        ...readHooks(form, [settings], holding(project, Object.fromEntries(inForce)), self),
        ...readHooks(form, [file], atTop, self).map((found) => ({
          ...found,
          at: found.at?.map((at) => at.slice(1)),
          stays,
        })),
      ]
    },
    deliver(call, { project, files }) {
      const inForce = { ...inSettings(files, self), ...ownFile(files, self).events }
      return usual.deliver(call, { project, files: holding(files, inForce) })
    },
  }
}

/** Events that were added to the file of hooks after the install. */
export function displacedEvents({ project }: Layout, self: Self): ConfigGap[] {
  const { file, events } = ownFile(project, self)
  return Object.entries(inSettings(project, self)).flatMap(([event, groups]) => {
    if (!(event in events) || !containsOurCommand(groups) || containsOurCommand(events[event])) return []
    const reason = `${event} in ${file} takes the place of the kit's in ${self.path(SETTINGS)}.`
    return { part: 'hooks', file, line: project.lineOf(file, [event]), ...missing(reason, 'Run `kit install`.') }
  })
}
