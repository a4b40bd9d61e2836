import path from 'node:path'
import { published, startsUnknown } from './unknown.ts'

const MAX_PATH = 4096

/** The absolute path that `file` names, or undefined when not even its start is known. */
export function locate(cwd: string | undefined, file: string, flavour: path.PlatformPath = path): string | undefined {
  if (startsUnknown(file)) return undefined
  // Git Bash spells `C:\x` as `/c/x`. Elsewhere a drive is at least no part of the current folder.
  const spelled =
    flavour.sep === '/' ? file.replace(/^[a-z]:(\/|$)/i, '/$&') : file.replace(/^\/([a-z])(\/|$)/i, '$1:/')
  const start = flavour.isAbsolute(spelled) ? flavour.sep : cwd
  const located = start === undefined ? undefined : flavour.resolve(start, spelled)
  return located === undefined || located.length > MAX_PATH ? undefined : published(located)
}

/** `/usr/bin/git` and `git.exe` are both `git`. */
export function programName(word: string): string {
  return word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).replace(/\.(exe|cmd)$/i, '')
}

export function tempFolder(): string {
  return process.env.TMPDIR || process.env.TEMP || '/tmp'
}
