// Decides how a file is formatted: as the project's own command does it, or else by the nearest config.

import { extname } from 'node:path'
import { nearest } from '../lib/folders.ts'
import { wayDown } from '../lib/project-files.ts'
import { isOneOf } from '../lib/text.ts'
import { commandsIn } from './commands.ts'
import { BY_ENDING, type Formatter, manifestOf, type Use } from './formatters.ts'

export interface FormatJob extends Use, Pick<Formatter, 'name' | 'sees'> {
  /** Rewrites the file when it is run in `cwd`. Its paths are relative, so it can be run in a mirror too. */
  command: string[]
}

function jobOf({ name, sees, command: commandFor }: Formatter, use: Use): FormatJob | undefined {
  // By name alone: a way through a link would lead out of the mirror, to the real file.
  const way = wayDown(use.cwd, use.file)
  const command = way ? commandFor(`./${way}`, use) : undefined
  return command && { ...use, name, sees, command }
}

/** A quick look, which is all that a project without a formatter pays for. */
function isPresent(formatter: Formatter, folders: string[]): boolean {
  return formatter.package
    ? !!nearest(folders, [manifestOf(formatter.package)])
    : folders.some(formatter.isConfiguredIn)
}

/** `folders` lead from the file's own to the root. */
export function jobFor(file: string, folders: string[]): FormatJob | undefined {
  const ending = extname(file)
  const formatters = BY_ENDING.find(([endings]) => isOneOf(ending, endings))?.[1] ?? []
  if (!formatters.some((formatter) => isPresent(formatter, folders))) return undefined

  const commands = folders.flatMap((dir) => commandsIn(dir, formatters, file))
  if (commands.length > 0) {
    const own = commands.find(({ reachesFile, flags }) => reachesFile && flags)
    return own && jobOf(own.formatter, { file, folders, cwd: own.cwd, flags: own.flags })
  }
  for (const cwd of folders) {
    const formatter = formatters.find(({ isConfiguredIn }) => isConfiguredIn(cwd))
    if (formatter) return jobOf(formatter, { file, folders, cwd })
  }
  return undefined
}
