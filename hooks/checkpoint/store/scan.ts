// Saves the work tree as it is now. Git finds what has changed and keeps the bytes; the rest is noted beside it.
import { rmSync, type Stats } from 'node:fs'
import { relative, sep } from 'node:path'
import { jsonObject } from '../../lib/folders.ts'
import { addFiles } from './add.ts'
import { type CheckpointStore, isWithin, type Name, nameOf, parentsOf, readStored, writeStored } from './format.ts'
import { fields, listed, NoGit, OutOfTime, storeGit } from './git.ts'
import { forcedFinder, type Repository, repositoryAt } from './repositories.ts'
import { canSave, findNew, statsOf, want } from './walk.ts'

export interface Snapshot {
  time: number
  tree: string
  commit?: string
  umask: number
  /** The permissions that the umask and git's executable bit do not give. */
  modes: [Name, number][]
  /** Folders without a saved file. */
  bare: Name[]
  /** Files and folders that were there, and are not in the tree. */
  unsaved: Name[]
}

/** What one scan leaves for the next. */
interface Memory {
  /** The last scan that came to its end. */
  snapshot?: Snapshot
  /** Kept apart from the snapshot's, because the index moves on even if a scan does not end. */
  modes: [Name, number][]
  /** Git compares times by the second, so it can miss another change to a file that had just been changed. */
  recent: [Name, number][]
  repositories: [Name, Repository][]
  /** Ignored files that a call of the present turn has named. */
  named: Name[]
  huge: Name[]
}

export interface Scan {
  previous?: Snapshot
  snapshot: Snapshot
  /** Too large, and not reported yet. */
  newlyHuge: Name[]
  postponed: number
  left: Memory
}

export interface ScanRequest {
  /** Ignored files to save as well. */
  named?: Name[]
  /** No turn is under way, so the ignored files that earlier calls named are let go. */
  isFresh?: boolean
}

const EMPTY: Memory = { modes: [], recent: [], repositories: [], named: [], huge: [] }

const readMemory = (store: CheckpointStore): Memory => ({
  ...EMPTY,
  ...jsonObject<Memory>(readStored(store, 'scan.json')),
})
export const lastSnapshot = (store: CheckpointStore): Snapshot | undefined => readMemory(store).snapshot
export const usualMode = (isExecutable: boolean, umask: number): number => (isExecutable ? 0o777 : 0o666) & ~umask

/** Takes out of the index what is gone or must be read anew, and returns the other files that have changed. */
function refreshIndex(store: CheckpointStore, { recent }: Memory, dropped: Name[]): Map<Name, Stats> {
  const changed = new Map<Name, Stats>()
  const gone = new Set(dropped)
  const report = fields(storeGit(store, ['diff-files', '-z', '--name-status', '--ignore-submodules=none']))
  for (let at = 0; at < report.length; at += 2) {
    const name = report[at + 1] as Name
    const stats = report[at] === 'D' || gone.has(name) ? undefined : statsOf(store, name)
    if (stats && canSave(store, name, stats)) changed.set(name, stats)
    else gone.add(name)
  }
  for (const [name, time] of recent) {
    if (!changed.has(name) && statsOf(store, name)?.ctimeMs !== time) gone.add(name)
  }
  if (gone.size > 0) storeGit(store, ['update-index', '--force-remove', '-z', '--stdin'], listed([...gone]))
  return changed
}

function modesWith(known: Memory['modes'], seen: [Name, Stats][], umask: number): Memory['modes'] {
  const modes = new Map(known)
  for (const [name, stats] of seen) {
    const mode = stats.mode & 0o7777
    if (stats.isSymbolicLink() || mode === usualMode(stats.isDirectory() || (mode & 0o100) > 0, umask))
      modes.delete(name)
    else modes.set(name, mode)
  }
  return [...modes]
}

function scanOnce(store: CheckpointStore, { named = [], isFresh }: ScanRequest, memory: Memory): Scan {
  const time = Date.now()
  const umask = memory.snapshot?.umask ?? process.umask()
  const known = new Map(memory.repositories)
  const repositories = new Map<Name, Repository>()
  const nested = (folder: Name): Name[] => {
    const repository = repositories.get(folder) ?? repositoryAt(store, folder, known.get(folder))
    if (repository) repositories.set(folder, repository)
    return repository?.forced ?? []
  }
  const allNamed = [...new Set([...(isFresh ? [] : memory.named), ...named])]
  const wanted = want(new Set(), [...allNamed, ...[...new Set(['', ...known.keys()])].flatMap(nested)])
  const ownFolder = nameOf(relative(store.project, `${store.folder}/../../..`).replaceAll(sep, '/'))
  const skipped = new Set([ownFolder, ...memory.huge.filter((name) => statsOf(store, name)?.isDirectory())])

  const changed = refreshIndex(store, memory, isFresh ? memory.named : [])
  const found = findNew(store, { wanted, skipped, nested, forcedAmong: forcedFinder(store, repositories.get('')) })
  const files = [...changed, ...found.files]
  const times = new Map([...memory.recent, ...files.map(([name, { ctimeMs }]) => [name, ctimeMs] as const)])
  const next: Memory = {
    ...memory,
    modes: modesWith(memory.modes, [...files, ...found.folders], umask),
    recent: [...times].filter(([, changedAt]) => changedAt > time - 1100),
    repositories: [...repositories],
    named: allNamed,
  }
  if (files.length > 0) writeStored(store, 'scan.json', JSON.stringify(next))
  const { skippedFolders, postponed } = addFiles(store, found, changed, wanted)
  // Left by a git that ran out of time.
  if (postponed.length > 0) rmSync(`${store.folder}/git/index.lock`, { force: true })
  const tree = storeGit(store, ['write-tree']).trim()

  const late = new Set([...skippedFolders, ...postponed])
  const filled = new Set([...found.files.keys()].filter((name) => !isWithin(late, name)).flatMap(parentsOf))
  const bare = [...found.folders.keys()].filter((name) => !filled.has(name) && !isWithin(late, name))
  const unsaved = [...found.unsaved, ...late]
  const snapshot = { time, tree, commit: repositories.get('')?.commit, umask, modes: next.modes, bare, unsaved }
  const newlyHuge = [...found.huge, ...skippedFolders].filter((name) => !memory.huge.includes(name))
  const left = { ...next, snapshot, huge: [...memory.huge, ...newlyHuge] }
  return { previous: memory.snapshot, snapshot, newlyHuge, postponed: postponed.length, left }
}

/** `use` runs before the scan counts as the last one, so that a kill loses none of the changes since the one before. */
export function scan(store: CheckpointStore, request: ScanRequest, use?: (scan: Scan) => void): Scan {
  const memory = readMemory(store)
  let result: Scan
  try {
    result = scanOnce(store, request, memory)
  } catch (error) {
    if (error instanceof OutOfTime || error instanceof NoGit) throw error
    // The index is only a cache, and may be what is broken.
    rmSync(`${store.folder}/git/index`, { force: true, recursive: true })
    result = scanOnce(store, request, { ...EMPTY, snapshot: memory.snapshot, named: memory.named })
  }
  use?.(result)
  writeStored(store, 'scan.json', JSON.stringify(result.left))
  const unsaved = `\0${listed(result.snapshot.unsaved)}`
  if (unsaved !== readStored(store, 'unsaved')) writeStored(store, 'unsaved', unsaved)
  return result
}
