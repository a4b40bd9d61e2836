import { realpathSync } from 'node:fs'
import path from 'node:path'

/** `file` with links followed. The file itself need not exist yet. */
export function realPath(file: string): string {
  for (const existing of [file, path.dirname(file)]) {
    try {
      return realpathSync.native(existing) + file.slice(existing.length)
    } catch {}
  }
  return file
}
