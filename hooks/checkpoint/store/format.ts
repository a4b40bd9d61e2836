// What the checkpoint store holds. The `checkpoint` handler and `kit undo` reach it only through this folder.
//
//   git/            a repository of our own. Its objects are the saved bytes, and its index is the last scan
//   scan.json       the rest of that scan
//   unsaved         what the scan passed over, with a NUL around each name
//   writer          the number of the turn that made the latest call, while that turn lasts
//   <n>.json        checkpoint n
//   <n>.calls       when the calls of that turn began and ended, while it lasts
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { jsonObject } from '../../lib/folders.ts'

export interface CheckpointStore {
  project: string
  folder: string
  /** The time by which the work must be done. */
  deadline: number
}

/** A path below the project with forward slashes, one character for each byte, since a name need not be UTF-8. */
export type Name = string

export interface SavedFile {
  kind: 'file' | 'link' | 'folder'
  /** Permission bits. 0 for a link. */
  mode: number
  /** The git object with a file's bytes or a link's target. */
  id?: string
}

export interface SavedChange {
  name: Name
  before?: SavedFile
  after?: SavedFile
  /** Someone else may have had a hand in it. */
  shared?: boolean
}

export interface Checkpoint {
  number: number
  time: number
  /** `kit` for an undo. */
  agent: string
  prompt: string
  changes: SavedChange[]
  /** What the turn changed or removed, and was not saved before. */
  lost?: Name[]
  /** The project's commit before and after. */
  commits?: [before: string | undefined, after: string | undefined]
  /** For an undo: the checkpoints that it took back in full. */
  undid?: number[]
  /** For an undo: it has not been carried out to its end. */
  unfinished?: boolean
}

export const storeAt = (stateFolder: string, project: string, deadline: number): CheckpointStore => ({
  project,
  folder: `${stateFolder}/checkpoints`,
  deadline,
})

export const nameOf = (text: string): Name =>
  Buffer.byteLength(text) === text.length ? text : Buffer.from(text).toString('latin1')
export const textOf = (name: Name): string => Buffer.from(name, 'latin1').toString()
export const onDisk = ({ project }: CheckpointStore, name: Name): Buffer =>
  Buffer.from(`${nameOf(project)}/${name}`, 'latin1')

/** The folders that lead to `name`, outermost first. */
export function parentsOf(name: Name): Name[] {
  const parents: Name[] = []
  for (let at = name.indexOf('/'); at >= 0; at = name.indexOf('/', at + 1)) parents.push(name.slice(0, at))
  return parents
}

export const isWithin = (names: Set<Name>, name: Name): boolean =>
  names.has(name) || parentsOf(name).some((parent) => names.has(parent))

/** A folder's mode is put back with the folder, and is no change by itself. */
export const isSame = (one?: SavedFile, other?: SavedFile): boolean =>
  one?.kind === other?.kind && one?.id === other?.id && (one?.kind !== 'file' || one.mode === other?.mode)

/** The net effect of `changes`, oldest first. */
export function netChanges(changes: SavedChange[]): SavedChange[] {
  const net = new Map<Name, SavedChange>()
  for (const change of changes) {
    const earlier = net.get(change.name)
    const shared = earlier?.shared || change.shared || (earlier && !isSame(earlier.after, change.before))
    net.set(change.name, { ...change, before: (earlier ?? change).before, shared: shared || undefined })
  }
  return [...net.values()].filter(({ before, after }) => !isSame(before, after))
}

/** Empty for a file that is missing or cannot be read. */
export function readStored({ folder }: CheckpointStore, file: string): string {
  try {
    return readFileSync(`${folder}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

/** Only while the store is held. A kill leaves the old text or the new. */
export function writeStored({ folder }: CheckpointStore, file: string, text: string): void {
  writeFileSync(`${folder}/staged`, text, { mode: 0o600 })
  renameSync(`${folder}/staged`, `${folder}/${file}`)
}

/** In rising order. */
export function numbersIn({ folder }: CheckpointStore, ending: 'json' | 'calls'): number[] {
  return readdirSync(folder)
    .filter((file) => file === `${Number.parseInt(file, 10)}.${ending}`)
    .map((file) => Number.parseInt(file, 10))
    .sort((one, other) => one - other)
}

export const nextNumber = (store: CheckpointStore): number => (numbersIn(store, 'json').at(-1) ?? 0) + 1

export function readCheckpoint(store: CheckpointStore, number: number): Checkpoint | undefined {
  const found = jsonObject<Checkpoint>(readStored(store, `${number}.json`))
  return found.number === number && Array.isArray(found.changes) ? (found as Checkpoint) : undefined
}

/** Oldest first. */
export const allCheckpoints = (store: CheckpointStore): Checkpoint[] =>
  numbersIn(store, 'json').flatMap((number) => readCheckpoint(store, number) ?? [])

export function saveCheckpoint(store: CheckpointStore, checkpoint: Checkpoint): void {
  writeStored(store, `${checkpoint.number}.json`, JSON.stringify(checkpoint))
}
