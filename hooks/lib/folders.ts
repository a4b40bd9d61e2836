import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { gitRoot, realPath } from 'behavior-kit'
import { isBelow } from './glob.ts'

const MOST_BYTES = 1 << 20

/** A regular file's text. Undefined when it is missing, unreadable or over a megabyte. */
export function readText(...parts: string[]): string | undefined {
  const file = join(...parts)
  try {
    const stats = existsSync(file) ? statSync(file) : undefined
    return stats?.isFile() && stats.size <= MOST_BYTES ? readFileSync(file, 'utf8') : undefined
  } catch {
    return undefined
  }
}

/** Empty for a folder that is missing, or closed to listing. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

/** The object that `text` holds, or an empty one. */
export function jsonObject<T extends object>(text: string | undefined): Partial<T> {
  try {
    return Object(JSON.parse(text?.replace(/^\ufeff/, '') ?? '{}'))
  } catch {
    return {}
  }
}

/** The folders from `start` up to the project, and on to its git root where the project is part of a repository. */
export function foldersUp(project: string, start: string): string[] {
  const folders: string[] = []
  const root = realPath(project)
  const from = realPath(start)
  const top = gitRoot(root) ?? root
  for (let dir = isBelow(root, from) ? from : root; ; dir = dirname(dir)) {
    folders.push(dir)
    if (dir === top || dir === dirname(dir)) return folders
  }
}

/** The first of `folders` that has one of `names`, and that name. */
export function nearest(folders: string[], names: string[]): { dir: string; name: string } | undefined {
  for (const dir of folders) {
    const name = names.find((candidate) => existsSync(`${dir}${sep}${candidate}`))
    if (name) return { dir, name }
  }
  return undefined
}
