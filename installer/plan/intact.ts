// A quick proof that a folder of ours is as the lockfile records it. Any doubt leaves it to be planned file by file.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'
import { hashOf } from '../../kit/text.ts'
import type { Disk } from '../project/disk.ts'
import { PendingDisk } from '../project/pending-disk.ts'
import type { FilesEntry, Fingerprint } from './types.ts'

/** By hash. Comparing bytes is far quicker than hashing them, and the projects of a fleet share most of theirs. */
const verified = new Map<string, Buffer>()
const MOST_VERIFIED = 500
const room = Buffer.allocUnsafe(1 << 18)

function hasHash(bytes: Buffer, hash: string): boolean {
  if (verified.get(hash)?.equals(bytes)) return true
  if (hashOf(bytes) !== hash) return false
  if (verified.size < MOST_VERIFIED) verified.set(hash, Buffer.from(bytes))
  return true
}

function isAsPrinted(file: string, { hash, executable, bytes }: Fingerprint): boolean {
  // A link is not ours, and a pipe must not be waited for.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    const size = readSync(descriptor, room, 0, room.length, 0)
    if (executable && !(fstatSync(descriptor).mode & 0o100)) return false
    const found = room.subarray(0, size)
    return size < room.length && (bytes?.equals(found) || hasHash(found, hash))
  } finally {
    closeSync(descriptor)
  }
}

function isIntactFolder(root: string, entry: FilesEntry): boolean {
  if (entry.kind !== 'folder' || entry.theirs || constants.O_NOFOLLOW === undefined) return false
  try {
    return Object.entries(entry.files).every(([name, print]) => isAsPrinted(`${root}/${entry.path}/${name}`, print))
  } catch {
    return false
  }
}

const samePrint = (a: Fingerprint, b: Fingerprint | undefined): boolean =>
  a.hash === b?.hash && !a.executable === !b.executable

/** Whether both have the same files. Of a folder, which may be passed over, the content must be the same too. */
function isAsRecorded(entry: FilesEntry, last: FilesEntry | undefined): boolean {
  if (entry === last) return true
  if (entry.path !== last?.path) return false
  if (entry.kind === 'file' || last.kind === 'file') return entry.kind === last.kind
  const files = Object.entries(entry.files)
  return (
    files.length === Object.keys(last.files).length &&
    files.every(([name, print]) => samePrint(print, last.files[name]))
  )
}

/**
 * The places in both lists of the folders that need no planning. There are none if any file is added or removed, since through a
 * link that file could lie in one of them.
 */
export function intactFolders(wanted: FilesEntry[], last: FilesEntry[], disk: Disk): Set<number> {
  const isRepeat = wanted.length === last.length && wanted.every((entry, index) => isAsRecorded(entry, last[index]))
  // The proof reads the real disk, which lacks the pending changes.
  if (!isRepeat || disk instanceof PendingDisk) return new Set()
  return new Set(
    wanted.flatMap((entry, index) => (!last[index]?.theirs && isIntactFolder(disk.root, entry) ? index : [])),
  )
}
