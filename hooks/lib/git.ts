import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Event } from 'behavior-kit'

type Place = Pick<Event, 'project' | 'timeout'>

/** What git prints, or undefined when it is missing, fails or is slow. */
export function git({ project, timeout }: Place, args: string[], input?: string): string | undefined {
  const { status, stdout } = spawnSync('git', ['--no-optional-locks', ...args], {
    cwd: project,
    input,
    encoding: 'utf8',
    timeout: Math.ceil(Math.min(timeout / 3, 1500)),
    maxBuffer: 16 << 20,
    windowsHide: true,
  })
  return status === 0 ? stdout : undefined
}

/** Those of the project-relative `files` that git does not ignore. Without git, all of them. */
export function notIgnored(place: Place, files: string[]): string[] {
  if (files.length === 0) return files
  // A pattern such as `dist/` matches a path that does not exist only when it is spelled as a folder.
  const spelled = files.map((file) => `./${file}${existsSync(join(place.project, file)) ? '' : '/'}`)
  const ignored = new Set(git(place, ['check-ignore', '-z', '--stdin'], spelled.join('\0'))?.split('\0'))
  return files.filter((_, index) => !ignored.has(spelled[index] ?? ''))
}
