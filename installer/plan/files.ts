// Plans the files that are wholly ours.
import { dirname } from 'node:path'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import { hashOf } from '../../kit/text.ts'
import type { Disk, Spot } from '../project/disk.ts'
import { conflictSides } from '../splice/conflict.ts'
import { intactFolders } from './intact.ts'
import type { Difference, Draft, FilesEntry, Fingerprint } from './types.ts'

export function filesOf(entry: FilesEntry): [path: string, print: Fingerprint][] {
  if (entry.kind === 'file') return [[entry.path, entry.file]]
  return Object.entries(entry.files).map(([name, print]) => [`${entry.path}/${name}`, print])
}

interface Owned {
  entry: FilesEntry
  path: string
  /** Two after a merge in which both sides changed the file. */
  prints: Fingerprint[]
}

const matches = (found: Buffer, print: Fingerprint): boolean =>
  print.bytes?.equals(found) || hashOf(found) === print.hash

/** Whether a file of ours that no longer matches any record was changed by a person, and not by a merge. */
function handEdited(found: Buffer, { prints }: Owned): boolean {
  return new Set(prints.map(({ hash }) => hash)).size === 1 && !conflictSides(found.toString())
}

function stateOf(found: Buffer, owned: Owned, untouched: Difference['state']): Difference['state'] {
  if (owned.prints.some((print) => matches(found, print))) return untouched
  return handEdited(found, owned) ? 'edited' : 'unknown'
}

/** Whether this is a folder of ours that the plan leaves empty. */
function isVacated(path: string, draft: Draft): boolean {
  const { disk, emptied, changes } = draft
  const goes = (child: string): boolean => {
    const { real, linked } = disk.locate(child)
    return !linked && (changes.has(real) ? !changes.get(real)?.after : isVacated(child, draft))
  }
  return emptied.has(disk.locate(path).real) && disk.list(path).every((name) => goes(`${path}/${name}`))
}

/** One wanted file, and what is in its place. */
interface WantedFile {
  path: string
  print: Fingerprint
  spot: Spot
  found?: Buffer
  owned?: Owned
  same: boolean
}

function look(entry: FilesEntry, owners: Map<string, Owned>, disk: Disk): WantedFile[] {
  return filesOf(entry).map(([path, print]) => {
    const spot = disk.locate(path)
    const found = disk.read(path)
    // What a link leads to is not ours to change, wherever the link came from.
    const owned = spot.linked ? undefined : owners.get(spot.real)
    return { path, print, spot, found, owned, same: found !== undefined && matches(found, print) }
  })
}

/** Whether we may have written here with no record of it: the lockfile is lost, or a killed run wrote none. */
const lacksRecord = ({ real }: Spot, { claims, disk }: Draft): boolean => claims || disk.isLeftover(real)

/** Whether the entry's place is ours: the lockfile says so, nothing is there, or only what we wrote without a record. */
function isOurs(entry: FilesEntry, files: WantedFile[], draft: Draft): boolean {
  if (entry.path === RUNTIME || files.some(({ owned }) => owned)) return true
  return files.every(({ spot, same }) => !(spot.kind || spot.linked) || (same && lacksRecord(spot, draft)))
}

/** Whether the user has something in the place of one file, within an entry that is ours. */
function isTaken(entry: FilesEntry, { path, spot, found, owned }: WantedFile, draft: Draft): boolean {
  if (spot.linked) return true
  if (!spot.kind) return false
  return found ? !(owned || entry.path === RUNTIME || lacksRecord(spot, draft)) : !isVacated(path, draft)
}

/** A checkout can make every file executable, so only the loss of the bit counts, or a change in the kit. */
function hasRightMode({ print, spot, owned }: WantedFile): boolean {
  const runs = process.platform === 'win32' ? !!print.executable : (spot.mode & 0o100) !== 0
  return print.executable ? runs : !(runs && owned?.prints.some(({ executable }) => executable))
}

function whyWritten({ found, same, owned }: WantedFile): Difference['state'] {
  if (!found) return 'absent'
  if (same) return 'outdated'
  return owned ? stateOf(found, owned, 'outdated') : 'unknown'
}

function planFile(entry: FilesEntry, file: WantedFile, { differences, changes }: Draft): void {
  const { path, print, spot, found, same } = file
  if (same && hasRightMode(file)) return
  // A commit from Windows has no executable bits. Only a hook's program stops working without its own.
  if (!same || path.startsWith(`${RUNTIME}/programs/`))
    differences.push({ state: whyWritten(file), entry, file: path, found, expected: print.bytes })
  changes.set(spot.real, { path, real: spot.real, before: found, after: print.bytes, executable: print.executable })
}

/** The lockfile records the entry without the files whose place the user has taken. */
function record(entry: FilesEntry, taken: Set<string>, { recorded }: Draft): void {
  if (taken.size === 0) recorded.set(entry, entry.theirs ? { ...entry, theirs: undefined } : entry)
  else if (entry.kind === 'folder') {
    const kept = Object.entries(entry.files).filter(([name]) => !taken.has(`${entry.path}/${name}`))
    recorded.set(entry, { ...entry, files: Object.fromEntries(kept) })
  }
}

function planEntry(entry: FilesEntry, owners: Map<string, Owned>, draft: Draft): void {
  const files = look(entry, owners, draft.disk)
  if (!isOurs(entry, files, draft)) {
    if (files.every(({ same }) => same)) draft.recorded.set(entry, { ...entry, theirs: true })
    else draft.differences.push({ state: 'clash', entry, file: entry.path })
    return
  }
  const taken = new Set<string>()
  for (const file of files) {
    if (isTaken(entry, file, draft)) {
      taken.add(file.path)
      if (!file.same) draft.differences.push({ state: 'clash', entry, file: file.path })
    } else planFile(entry, file, draft)
  }
  record(entry, taken, draft)
}

/** The files that the lockfile has as ours, by real path. */
function ownersOf(last: FilesEntry[], disk: Disk): Map<string, Owned> {
  const owners = new Map<string, Owned>()
  for (const entry of last.filter(({ theirs }) => !theirs)) {
    for (const [path, print] of filesOf(entry)) {
      const { real, linked } = disk.locate(path)
      if (!linked) owners.set(real, { entry, path, prints: [...(owners.get(real)?.prints ?? []), print] })
    }
  }
  return owners
}

function planRemoval(real: string, owned: Owned, { disk, differences, changes, emptied }: Draft): void {
  const { entry, path } = owned
  const found = disk.read(path)
  if (found) {
    differences.push({ state: stateOf(found, owned, 'unwanted'), entry, file: path, found })
    changes.set(real, { path, real, before: found })
  }
  if (entry.kind !== 'folder') return
  for (let folder = dirname(path); folder.length >= entry.path.length; folder = dirname(folder)) {
    const spot = disk.locate(folder)
    if (!spot.linked) emptied.add(spot.real)
  }
}

/** On a disk that ignores letter case, a file that the kit has only respelled is still the recorded one. */
function followRespellings(owners: Map<string, Owned>, kept: Set<string>, disk: Disk): void {
  const dropped = [...owners].filter(([real]) => !kept.has(real))
  if (dropped.length === 0) return
  const spellings = new Map([...kept].map((real) => [real.toLowerCase(), real]))
  for (const [real, owned] of dropped) {
    const respelled = spellings.get(real.toLowerCase())
    const { inode } = disk.locateAbsolute(real)
    if (!respelled || !inode || disk.locateAbsolute(respelled).inode !== inode) continue
    owners.delete(real)
    owners.set(respelled, owned)
  }
}

function planEach(wanted: FilesEntry[], last: FilesEntry[], draft: Draft): void {
  const owners = ownersOf(last, draft.disk)
  const kept = new Set(wanted.flatMap((entry) => filesOf(entry).map(([path]) => draft.disk.locate(path).real)))
  followRespellings(owners, kept, draft.disk)
  // Removals come first, since a new file may need their place.
  for (const [real, owned] of owners) if (!kept.has(real)) planRemoval(real, owned, draft)
  for (const entry of wanted) planEntry(entry, owners, draft)
}

export function planFiles(wanted: FilesEntry[], last: FilesEntry[], draft: Draft): void {
  const intact = intactFolders(wanted, last, draft.disk)
  const doubtful = (entries: FilesEntry[]): FilesEntry[] => entries.filter((_, index) => !intact.has(index))
  for (const [index, entry] of wanted.entries()) if (intact.has(index)) draft.recorded.set(entry, entry)
  planEach(doubtful(wanted), doubtful(last), draft)
}
