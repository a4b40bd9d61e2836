// What the work tree holds now, read without following a link.
import { createHash } from 'node:crypto'
import { readFileSync, readlinkSync } from 'node:fs'
import { type CheckpointStore, type Name, onDisk, type SavedFile } from '../../hooks/checkpoint/store/format.ts'
import { canSave, isReachable, statsOf } from '../../hooks/checkpoint/store/walk.ts'

/** Something that the store cannot hold, such as a socket or a huge file. It is never replaced. */
export const UNSAVABLE: SavedFile = { kind: 'file', mode: 0, id: 'unsavable' }

export const bytesAt = (store: CheckpointStore, name: Name, kind: SavedFile['kind']): Buffer =>
  kind === 'link' ? readlinkSync(onDisk(store, name), 'buffer') : readFileSync(onDisk(store, name))

export function entryAt(store: CheckpointStore, name: Name): SavedFile | undefined {
  const stats = isReachable(store, name) ? statsOf(store, name) : undefined
  if (!stats) return undefined
  if (stats.isDirectory()) return { kind: 'folder', mode: stats.mode & 0o7777 }
  if (!canSave(store, name, stats)) return UNSAVABLE
  const kind = stats.isFile() ? 'file' : 'link'
  const bytes = bytesAt(store, name, kind)
  const id = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
  return { kind, mode: kind === 'file' ? stats.mode & 0o7777 : 0, id }
}
