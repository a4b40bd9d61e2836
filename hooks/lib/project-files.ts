import { basename, dirname, join } from 'node:path'
import { type Event, realPath, type ShellCommand } from 'behavior-kit'
import { notIgnored } from './git.ts'
import { isBelow, namesOf } from './glob.ts'
import { realNames } from './real-names.ts'

/** The real name of `file` itself. If it is a link, that is the link's name, which is what a deletion removes. */
export function entryPath(file: string): string {
  const entry = join(realPath(dirname(file)), basename(file))
  const real = realPath(file)
  return real.toLowerCase() === entry.toLowerCase() ? real : entry
}

/** The way down from `folder` to `file` with forward slashes, by their names alone. Undefined if there is none. */
export function wayDown(folder: string, file: string): string | undefined {
  return isBelow(folder, file) ? namesOf(file.slice(folder.length)).join('/') : undefined
}

/** Those of the absolute `files` that lie in the project, by name or through a link, relative to it. */
export function projectFiles(project: string, files: string[]): string[] {
  if (files.length === 0) return files
  const realProject = realPath(project)
  const real = realNames(files)
  const inside = files.flatMap((file, at) => {
    const direct = wayDown(realProject, real[at] ?? file) ?? wayDown(project, file)
    const way = direct ?? (real[at] === file ? undefined : wayDown(realProject, entryPath(file)))
    return way === '' ? '.' : (way ?? [])
  })
  return [...new Set(inside)]
}

/** The project files that `commands` change. Logs and caches that git ignores do not count; all of `.kit/` does. */
export function shellChanges(event: Pick<Event, 'project' | 'timeout'>, commands: ShellCommand[]): string[] {
  const files = projectFiles(
    event.project,
    commands.flatMap(({ writes }) => writes),
  )
  const kept = new Set(notIgnored(event, files))
  return files.filter((file) => kept.has(file) || `${file.toLowerCase()}/`.startsWith('.kit/'))
}
