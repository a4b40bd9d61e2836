// Puts files into the store. Where there are too many for one call, uncommitted work goes first.
import type { Stats } from 'node:fs'
import { type CheckpointStore, isWithin, type Name, parentsOf } from './format.ts'
import { listed, OutOfTime, storeGit, uncommitted } from './git.ts'
import type { WalkResult } from './walk.ts'

const BATCH = { files: 4000, bytes: 16 << 20 }
const LARGEST_NEW_FOLDER = { files: 10_000, bytes: 200 << 20 }
const WORTH_A_PACK = 100
const ADD = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin']

type Files = Map<Name, Stats>

function batchesOf(names: Name[], files: Files): Name[][] {
  const batches: Name[][] = []
  let bytes = Number.POSITIVE_INFINITY
  for (const name of names) {
    if (bytes > BATCH.bytes || batches.at(-1)?.length === BATCH.files) {
      batches.push([])
      bytes = 0
    }
    batches.at(-1)?.push(name)
    bytes += files.get(name)?.size ?? 0
  }
  return batches
}

/** The innermost new folders that hold too much that git does not track. */
function hugeFolders(untracked: Name[], { files, folders }: WalkResult): Name[] {
  const totals = new Map<Name, { files: number; bytes: number }>()
  for (const name of untracked) {
    for (const folder of parentsOf(name)) {
      const total = totals.get(folder) ?? { files: 0, bytes: 0 }
      totals.set(folder, { files: total.files + 1, bytes: total.bytes + (files.get(name)?.size ?? 0) })
    }
  }
  const huge = [...totals]
    .filter(([, total]) => total.files > LARGEST_NEW_FOLDER.files || total.bytes > LARGEST_NEW_FOLDER.bytes)
    .map(([folder]) => folder)
  const outer = new Set(huge.flatMap(parentsOf))
  return huge.filter((folder) => folders.has(folder) && !outer.has(folder))
}

/** One pack is many times faster than a file for each object. Before 2.38, git would write a pack for each. */
function packing(store: CheckpointStore): string[] {
  const [major = 0, minor = 0] = storeGit(store, ['version']).match(/\d+/g)?.map(Number) ?? []
  return major > 2 || minor >= 38 ? ['-c', 'core.bigFileThreshold=1', '-c', 'core.fsync=none'] : []
}

export interface Added {
  skippedFolders: Name[]
  /** Committed files that there was no time for. The next scan goes on with them. */
  postponed: Name[]
}

/** `changed` are files that the index has already. Throws unless they and all uncommitted work are saved in time. */
export function addFiles(store: CheckpointStore, found: WalkResult, changed: Files, wanted: Set<Name>): Added {
  const files = new Map([...changed, ...found.files])
  const batches = batchesOf([...files.keys()], files)
  const add = files.size > WORTH_A_PACK ? [...packing(store), ...ADD] : ADD
  if (batches.length <= 1) {
    if (files.size > 0) storeGit(store, add, listed([...files.keys()]))
    return { skippedFolders: [], postponed: [] }
  }
  const names = [...found.files.keys()]
  const status = uncommitted(store, ['.']) ?? names.map((name) => ({ name, isNew: true }))
  const untracked = new Set(status.filter(({ isNew }) => isNew).map(({ name }) => name))
  const skippedFolders = hugeFolders(
    names.filter((name) => isWithin(untracked, name)),
    found,
  )
  const skipped = new Set(skippedFolders)
  const work = new Set(status.map(({ name }) => name))
  const urgent = new Set(changed.keys())
  const committed: Name[] = []
  for (const name of names) {
    if (isWithin(skipped, name)) continue
    if (isWithin(work, name) || wanted.has(name)) urgent.add(name)
    else committed.push(name)
  }
  for (const batch of batchesOf([...urgent], files)) storeGit(store, add, listed(batch))
  return { skippedFolders, postponed: addWhileTimeLasts(store, add, batchesOf(committed.sort(), files)) }
}

/** Leaves a part of the time for the rest of the scan. Returns what is left over. */
function addWhileTimeLasts(store: CheckpointStore, add: string[], batches: Name[][]): Name[] {
  const deadline = store.deadline - Math.max(600, (store.deadline - Date.now()) / 5)
  for (const [index, batch] of batches.entries()) {
    try {
      storeGit({ ...store, deadline }, add, listed(batch))
    } catch (error) {
      if (error instanceof OutOfTime) return batches.slice(index).flat()
      throw error
    }
  }
  return []
}
