// Turns changes into the steps of a journal, and writes what each will put in place beside its target.
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs'
import { relative } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import { hashOf } from '../../kit/text.ts'
import { parentOf } from '../../system/paths.ts'
import type { Change } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import { discard, type JournalStep, stagedPath } from './journal.ts'

/** The outermost folder above a new file that does not exist yet, else the file itself. One rename puts it in place. */
function outermostNew(disk: Disk, { real, path }: Change, removed: Set<string>): string {
  for (let target = real; ; target = parentOf(target)) {
    const above = parentOf(target)
    const { kind, size } = disk.locateAbsolute(above)
    if (kind === 'folder') return target
    if (kind && !removed.has(above)) {
      throw new Refusal({
        file: relative(disk.root, above),
        message: `this is ${size === 0 ? 'an empty' : 'a'} file, but ${path} needs a folder here.`,
        next: size === 0 ? 'Delete it, then run this again.' : 'Move it out of the way.',
      })
    }
  }
}

export function refuseReadOnly({ real, path }: Change): void {
  // The mode is looked at too, because root may write anything.
  if ((statSync(real).mode & 0o222) === 0) {
    throw new Refusal({
      file: path,
      message: 'this file is read-only.',
      next: `Make it writable (chmod u+w), then run this again.`,
    })
  }
  accessSync(real, constants.W_OK)
  accessSync(parentOf(real), constants.W_OK)
}

function stageFile(
  staged: string,
  { real, before, after, executable, shared }: Change,
  { inPlace }: JournalStep,
): void {
  const kept = before && shared ? statSync(real) : undefined
  const descriptor = openSync(staged, 'wx', kept ? 0o600 : executable ? 0o777 : 0o666)
  try {
    writeFileSync(descriptor, after ?? '')
    if (!kept) return
    const { uid, gid } = fstatSync(descriptor)
    if (!inPlace && (uid !== kept.uid || gid !== kept.gid)) fchownSync(descriptor, kept.uid, kept.gid)
    fchmodSync(descriptor, kept.mode & 0o7777)
    // The user's bytes must not be lost to a power cut after the rename either.
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

export function stage(step: JournalStep, changes: Change[]): void {
  discard(step)
  const root = stagedPath(step.target)
  const made = new Set([parentOf(root)])
  const ensure = (folder: string): void => {
    if (made.has(folder)) return
    ensure(parentOf(folder))
    mkdirSync(folder)
    made.add(folder)
  }
  for (const change of changes) {
    if (change.before) refuseReadOnly(change)
    if (!change.after) continue
    const staged = root + change.real.slice(step.target.length)
    ensure(parentOf(staged))
    stageFile(staged, change, step)
  }
}

/** Whether this process can make a file with the same owner and group. */
function canOwnLike({ uid, gid }: Stats): boolean {
  const user = process.getuid?.()
  return !user || (user === uid && !!process.getgroups?.().includes(gid))
}

/** The step for a file that is there already. */
function replacing({ real, after, shared }: Change, before: Buffer): JournalStep {
  const step = { target: real, before: hashOf(before) }
  if (!after) return { ...step, remove: true }
  const stats = shared ? statSync(real) : undefined
  const inPlace = stats && (stats.nlink > 1 || !canOwnLike(stats)) ? stats.ino : undefined
  return { ...step, sizes: { '': after.length }, inPlace }
}

/** Whether an earlier step already writes these bytes into this file, under another of its names. */
function isWrittenAlready(change: Change, { inPlace }: JournalStep, steps: Map<JournalStep, Change[]>): boolean {
  const twin = inPlace && [...steps].find(([step]) => step.inPlace === inPlace)?.[1][0]
  if (!twin) return false
  if (change.after && twin.after?.equals(change.after)) return true
  throw new Refusal({
    file: change.path,
    message: `this is a hard link to ${twin.path}, and kit has different things to write into the two.`,
    next: 'Replace one of them with a copy, then run this again.',
  })
}

/** One step for each rename or removal, with the changes that it makes. */
export function stepsOf(disk: Disk, changes: Change[]): Map<JournalStep, Change[]> {
  const removed = new Set(changes.flatMap(({ real, after }) => (after ? [] : real)))
  const steps = new Map<JournalStep, Change[]>()
  const additions = new Map<string, { sizes: Record<string, number>; group: Change[] }>()
  const add = (change: Change): void => {
    const { real, after } = change
    const target = outermostNew(disk, change, removed)
    const { sizes, group } = additions.get(target) ?? { sizes: {} as Record<string, number>, group: [] }
    if (group.length === 0) {
      const succeeds = removed.has(target) || disk.locateAbsolute(target).kind === 'folder'
      steps.set({ target, sizes, remove: !after, succeeds }, group)
      additions.set(target, { sizes, group })
    }
    group.push(change)
    if (after) sizes[real.slice(target.length)] = after.length
  }
  for (const change of changes) {
    const step = change.before && replacing(change, change.before)
    if (!step) add(change)
    else if (!isWrittenAlready(change, step, steps)) steps.set(step, [change])
  }
  return steps
}
