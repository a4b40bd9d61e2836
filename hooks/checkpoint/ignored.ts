// The small ignored files that a call is about to overwrite or remove.
import { join } from 'node:path'
import { covers, hasWildcard } from '../lib/glob.ts'
import { type CheckpointStore, type Name, parentsOf, readStored, textOf } from './store/format.ts'
import { namesIn, statsOf } from './store/walk.ts'

const LARGEST_IGNORED_FILE = 1 << 20
/** An ignored folder with more in it holds build output or packages. */
const MOST_IN_FOLDER = 100

function smallFiles(store: CheckpointStore, top: Name): Name[] {
  const queue = [top]
  const files: Name[] = []
  for (const name of queue) {
    const stats = statsOf(store, name)
    if (stats?.isDirectory()) queue.push(...(namesIn(store, name) ?? []).slice(0, MOST_IN_FOLDER + 1))
    else if (stats && stats.size <= LARGEST_IGNORED_FILE) files.push(name)
    if (queue.length > MOST_IN_FOLDER + 1) return []
  }
  return files
}

/** `names` may be folders, and may have wildcards. */
export function ignoredAmong(store: CheckpointStore, names: Name[]): Name[] {
  if (names.length === 0) return names
  const unsaved = readStored(store, 'unsaved')
  const isUnsaved = (name: Name): boolean => unsaved.includes(`\0${name}\0`)
  const absolute = (name: Name): string => join(store.project, textOf(name))
  const reached = names.flatMap((name) => {
    const parent = parentsOf(name).find(isUnsaved)
    if (!hasWildcard(name) && (parent || isUnsaved(name))) return name
    if (!hasWildcard(name) && !unsaved.includes(`\0${name}/`)) return []
    const candidates = parent ? smallFiles(store, parent) : unsaved.split('\0').filter(Boolean)
    return candidates.filter(
      (one) => one === name || [...parentsOf(one), one].some((part) => covers(absolute(name), absolute(part))),
    )
  })
  return [...new Set(reached)].flatMap((name) => smallFiles(store, name))
}
