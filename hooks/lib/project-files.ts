import { existsSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Event, isInside, relativePath, type ShellCommand } from 'behavior-kit'
import { notIgnored } from './git.ts'

/** `file` with the links resolved in as much of it as exists. */
export function realPath(file: string): string {
  for (let known = file; known !== dirname(known); known = dirname(known)) {
    try {
      if (existsSync(known)) return join(realpathSync.native(known), file.slice(known.length))
    } catch {}
  }
  return file
}

/** Those of the absolute `files` that lie in the project, by name or through a link, relative to it. */
export function projectFiles(project: string, files: string[]): string[] {
  if (files.length === 0) return files
  const realProject = realPath(project)
  const inside = files.flatMap((file) => {
    const real = realPath(file)
    if (isInside(realProject, real)) return relativePath(realProject, real) || '.'
    return isInside(project, file) ? relativePath(project, file) : []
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
