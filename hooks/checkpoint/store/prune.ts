// Keeps the store within its age and size.
import { readdirSync, rmSync } from 'node:fs'
import { jsonObject } from '../../lib/folders.ts'
import { allCheckpoints, type Checkpoint, type CheckpointStore, readStored, writeStored } from './format.ts'
import { storeGit } from './git.ts'
import { lastSnapshot } from './scan.ts'
import { release } from './turns.ts'

const DAY = 86_400_000
export const LIMITS = { days: 14, checkpoints: 200, bytes: 1 << 30 }
const LOOK_EVERY = { milliseconds: DAY, checkpoints: 10 }

const idsOf = ({ changes }: Checkpoint): string[] =>
  changes.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat())

/** The newest of `checkpoints` that fit the limits, and the objects that they need. */
function fitting(
  store: CheckpointStore,
  checkpoints: Checkpoint[],
  limits: typeof LIMITS,
): { kept: Checkpoint[]; ids: string[] } {
  const young = checkpoints.filter(({ time }) => time > Date.now() - limits.days * DAY).slice(-limits.checkpoints)
  const asked = young.flatMap(idsOf).map((id) => `${id}\n`)
  const lines = storeGit(store, ['cat-file', '--batch-check=%(objectname) %(objectsize:disk)'], asked.join(''))
  const sizes = new Map(lines.split('\n').map((line) => [line.slice(0, 40), Number(line.slice(41))]))
  const kept: Checkpoint[] = []
  const ids = new Set<string>()
  let bytes = 0
  for (const checkpoint of young.reverse()) {
    const own = [...new Set(idsOf(checkpoint))].filter((id) => !ids.has(id) && sizes.get(id))
    bytes += own.reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0)
    if (bytes > limits.bytes && kept.length > 0) break
    kept.push(checkpoint)
    for (const id of own) ids.add(id)
  }
  return { kept, ids: [...ids] }
}

/** Packs the objects that are still needed, and only then removes all others. */
function keepOnly(store: CheckpointStore, ids: string[]): void {
  const objects = `${store.folder}/git/objects`
  const pack = ['pack-objects', '-q', '--revs', '--indexed-objects', '--window=0', `${objects}/pack/pack`]
  const name = storeGit(store, pack, ids.map((id) => `${id}\n`).join('')).trim()
  for (const file of readdirSync(`${objects}/pack`).sort())
    if (!file.includes(name)) rmSync(`${objects}/pack/${file}`, { force: true })
  for (const folder of readdirSync(objects)) if (folder !== 'pack') rmSync(`${objects}/${folder}`, { recursive: true })
}

export function prune(store: CheckpointStore, limits = LIMITS): void {
  const checkpoints = allCheckpoints(store)
  const { kept, ids } = fitting(store, checkpoints, limits)
  const tree = lastSnapshot(store)?.tree
  for (const { number } of checkpoints.filter((one) => !kept.includes(one))) {
    release(store, number)
    rmSync(`${store.folder}/${number}.json`)
  }
  if (tree) keepOnly(store, [tree, ...ids])
}

/** `number` is the turn that has just ended. */
export function pruneIfDue(store: CheckpointStore, number: number): void {
  const last = jsonObject<{ time: number; number: number }>(readStored(store, 'pruned'))
  const isRecent = Date.now() - (last.time ?? 0) < LOOK_EVERY.milliseconds
  if (isRecent && number - (last.number ?? 0) < LOOK_EVERY.checkpoints) return
  writeStored(store, 'pruned', JSON.stringify({ time: Date.now(), number }))
  if (last.time) prune(store)
}
