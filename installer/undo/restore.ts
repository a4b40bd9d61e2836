// Carries out an undo: all of it, or none.
import { chmodSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs'
import {
  type Checkpoint,
  type CheckpointStore,
  type Name,
  onDisk,
  parentsOf,
  type SavedChange,
  type SavedFile,
  saveCheckpoint,
  textOf,
} from '../../hooks/checkpoint/store/format.ts'
import { NoGit, storeGit, storeGitBytes } from '../../hooks/checkpoint/store/git.ts'
import { isReachable, statsOf } from '../../hooks/checkpoint/store/walk.ts'
import { Refusal } from '../../kit/errors.ts'
import { Unfinished } from '../apply/index.ts'
import { planUndo } from './plan.ts'
import { bytesAt } from './present.ts'

const BATCH_BYTES = 64 << 20

const lines = (ids: string[]): string => ids.map((id) => `${id}\n`).join('')
const idsOf = (steps: SavedChange[], side: 'before' | 'after'): string[] =>
  steps.flatMap((step) => step[side]?.id ?? [])

/** Of those objects that the store has. */
function sizesOf(store: CheckpointStore, ids: string[]): Map<string, number> {
  const answers = storeGit(store, ['cat-file', '--batch-check'], lines(ids)).split('\n')
  const found = answers.map((line) => line.split(' ')).filter(([, type]) => type === 'blob')
  return new Map(found.map(([id = '', , size]) => [id, Number(size)]))
}

/** The bytes of each object in turn, without holding them all at once. */
function* contentsOf(store: CheckpointStore, ids: string[]): Generator<Buffer, undefined> {
  const sizes = sizesOf(store, ids)
  for (let from = 0, to = 0; from < ids.length; from = to) {
    for (let bytes = 0; to < ids.length && bytes < BATCH_BYTES; to++) bytes += sizes.get(ids[to] as string) ?? 0
    const output = storeGitBytes(store, ['cat-file', '--batch'], lines(ids.slice(from, to)))
    let at = 0
    for (const id of ids.slice(from, to)) {
      const size = sizes.get(id)
      if (size === undefined) throw new Error('a saved file is missing from the store')
      const start = output.indexOf(10, at) + 1
      at = start + size + 1
      yield output.subarray(start, start + size)
    }
  }
}

const stagedFor = (name: Name): Name => [...parentsOf(name).slice(-1), '.undo.kit-staged'].join('/')

/** By a rename, so that it never writes through a link, and never leaves half a file. */
function put(store: CheckpointStore, name: Name, { kind, mode }: SavedFile, bytes: Buffer): void {
  const staged = onDisk(store, stagedFor(name))
  if (kind === 'link') symlinkSync(bytes, staged)
  else {
    writeFileSync(staged, bytes, { flag: 'wx', mode: 0o600 })
    chmodSync(staged, mode)
  }
  renameSync(staged, onDisk(store, name))
}

function carryOut(store: CheckpointStore, steps: SavedChange[]): void {
  for (const { name, before, after } of steps.toReversed()) {
    if (before?.kind === 'folder') rmdirSync(onDisk(store, name))
    else if (before && !after?.id) unlinkSync(onDisk(store, name))
  }
  const contents = contentsOf(store, idsOf(steps, 'after'))
  for (const { name, after } of steps) {
    if (after?.kind === 'folder') mkdirSync(onDisk(store, name), { mode: after.mode | 0o700 })
    else if (after) put(store, name, after, contents.next().value as Buffer)
  }
  // Last, because a folder may be read-only.
  for (const { name, after } of steps.toReversed())
    if (after?.kind === 'folder') chmodSync(onDisk(store, name), after.mode)
}

/** Saves what is about to be replaced, and refuses unless all that is to be put back is at hand. */
function prepare(store: CheckpointStore, steps: SavedChange[]): void {
  const saved = sizesOf(store, [...idsOf(steps, 'before'), ...idsOf(steps, 'after')])
  for (const { name, before, after } of steps) {
    if (after?.id && !saved.has(after.id)) {
      const next = 'Name the other files after --, and restore this one by hand.'
      throw new Refusal({ file: textOf(name), message: 'its saved copy is missing from the store.', next })
    }
    if (!before?.id || saved.has(before.id)) continue
    storeGit(
      store,
      ['hash-object', '-w', '--no-filters', '--stdin'],
      bytesAt(store, name, before.kind).toString('latin1'),
    )
  }
}

/** Takes back as much of an unfinished undo as was done, and forgets it. */
export function rollBack(store: CheckpointStore, { number, changes }: Checkpoint): void {
  for (const staged of new Set(changes.map(({ name }) => stagedFor(name)))) {
    if (isReachable(store, staged) && statsOf(store, staged)?.isDirectory() === false) unlinkSync(onDisk(store, staged))
  }
  // A file and a folder change places in two steps, with nothing there in between.
  const done = changes.map((one) =>
    statsOf(store, one.name) && isReachable(store, one.name) ? one : { ...one, after: undefined },
  )
  carryOut(store, planUndo(store, done, false).steps)
  rmSync(`${store.folder}/${number}.json`)
}

/** `undo` is saved first. If this process is killed, that is what lets the next one start again. */
export function restore(store: CheckpointStore, undo: Checkpoint): void {
  try {
    prepare(store, undo.changes)
  } catch (error) {
    if (error instanceof Refusal || error instanceof NoGit) throw error
    const message = `the checkpoints cannot be used (${(error as Error).message}).`
    throw new Refusal({ file: store.folder, message, next: 'Put that right, or delete this folder to start afresh.' })
  }
  saveCheckpoint(store, { ...undo, unfinished: true })
  try {
    carryOut(store, undo.changes)
  } catch (error) {
    const { message } = error as Error
    try {
      rollBack(store, undo)
    } catch {
      throw new Unfinished(`the undo stopped part of the way (${message}). Put that right, then run it again.`)
    }
    throw new Refusal({
      message: `the files cannot be put back (${message}).`,
      next: 'Put that right, then run this again.',
    })
  }
  saveCheckpoint(store, undo)
}
