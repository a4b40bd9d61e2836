// Finds what the store's index does not have yet.
import { accessSync, constants, lstatSync, readdirSync, type Stats } from 'node:fs'
import { type CheckpointStore, type Name, onDisk, parentsOf } from './format.ts'
import { fields, listed, OutOfTime, storeGit } from './git.ts'

export const LARGEST_FILE = 50 << 20

export interface WalkResult {
  /** Files and links. */
  files: Map<Name, Stats>
  folders: Map<Name, Stats>
  unsaved: Name[]
  /** Those of `unsaved` that are too large. */
  huge: Name[]
}

export interface Rules {
  /** Saved, whatever ignores them. */
  wanted: Set<Name>
  skipped: Set<Name>
  /** Notes a nested repository, and returns its files that are wanted. */
  nested(folder: Name): Name[]
  /** The files at or below these ignored names that are wanted, and not known to be yet. */
  forcedAmong(ignored: Name[]): Name[]
}

export function statsOf(store: CheckpointStore, name: Name): Stats | undefined {
  try {
    return lstatSync(onDisk(store, name), { throwIfNoEntry: false })
  } catch {
    // A file has taken the place of its folder, or the folder may not be read.
    return undefined
  }
}

export function canSave(store: CheckpointStore, name: Name, stats: Stats): boolean {
  if (!stats.isFile() || stats.size > LARGEST_FILE) return stats.isSymbolicLink()
  try {
    if ((stats.mode & 0o444) !== 0o444) accessSync(onDisk(store, name), constants.R_OK)
    return true
  } catch {
    return false
  }
}

export function want(wanted: Set<Name>, names: Name[]): Set<Name> {
  for (const name of names) for (const part of [...parentsOf(name), name]) wanted.add(part)
  return wanted
}

export function namesIn(store: CheckpointStore, folder: Name): Name[] | undefined {
  try {
    return readdirSync(onDisk(store, folder), 'latin1').map((name) => `${folder}/${name}`)
  } catch {
    return undefined
  }
}

/** Whether only real folders lead to `name`. */
export const isReachable = (store: CheckpointStore, name: Name): boolean =>
  parentsOf(name).every((parent) => statsOf(store, parent)?.isDirectory())

export function ignoredOf(store: CheckpointStore, names: Name[]): Name[] {
  // Without the dot, a leading colon would start a pathspec's options.
  const asked = listed(names.map((name) => `./${name}`))
  return fields(storeGit(store, ['check-ignore', '--no-index', '-z', '--stdin'], asked)).map((name) => name.slice(2))
}

/** Adds `name` to what is found, and returns what lies in it. */
function visit(store: CheckpointStore, name: Name, rules: Rules, found: WalkResult): Name[] {
  if (Date.now() > store.deadline) throw new OutOfTime()
  const stats = statsOf(store, name)
  if (!stats) return []
  const inside = stats.isDirectory() ? namesIn(store, name) : undefined
  if (inside) {
    found.folders.set(name, stats)
    if (inside.includes(`${name}/.git`)) want(rules.wanted, rules.nested(name))
    return inside.filter((one) => one !== `${name}/.git`)
  }
  if (canSave(store, name, stats)) found.files.set(name, stats)
  else found.unsaved.push(name)
  if (stats.size > LARGEST_FILE) found.huge.push(name)
  return []
}

/** Git names only the top of each new folder. Going down by ourselves also covers empty folders and nested repositories. */
export function findNew(store: CheckpointStore, rules: Rules): WalkResult {
  const found: WalkResult = { files: new Map(), folders: new Map(), unsaved: [], huge: [] }
  let level = fields(storeGit(store, ['ls-files', '-zo', '--directory'])).map((name) => name.replace(/\/$/, ''))
  while (level.length > 0) {
    const ignored = new Set(ignoredOf(store, level))
    want(rules.wanted, rules.forcedAmong([...ignored]))
    level = level.flatMap((name) => {
      const isLeftOut = rules.skipped.has(name) || (ignored.has(name) && !rules.wanted.has(name))
      if (!isLeftOut) return visit(store, name, rules, found)
      found.unsaved.push(name)
      return []
    })
  }
  return found
}
