// The only module that changes a project: all of a plan, or none of it.
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import { projectState } from '../../kit/runtime/state.ts'
import { hashOf } from '../../kit/text.ts'
import type { Disk } from '../disk.ts'
import type { Change } from '../plan/types.ts'
import { commit, discard, isAsPlanned, type Journal, recover, type Step, saveJournal, stagedPath } from './journal.ts'
import { acquire } from './mutex.ts'

const journalOf = (project: string): string => join(projectState(project), 'journal.json')

/** Runs `work` as the only kit process in this project, after finishing what a killed one left. */
export async function exclusively<T>(project: string, work: (recovered: boolean) => Promise<T>): Promise<T> {
  const release = await acquire(join(projectState(project), 'mutex'))
  try {
    return await work(recover(journalOf(project)))
  } finally {
    release()
  }
}

/** The outermost folder above a new file that does not exist yet, else the file itself. One rename puts it in place. */
function outermostNew(disk: Disk, { real, path }: Change): string {
  let target = real
  for (;;) {
    const { kind } = disk.locateAbsolute(dirname(target))
    if (kind === 'folder') return target
    if (kind) {
      const file = relative(disk.root, dirname(target))
      throw new Refusal({
        file,
        message: `this is a file, but ${path} needs a folder here.`,
        next: 'Move it out of the way.',
      })
    }
    target = dirname(target)
  }
}

function refuseReadOnly({ real, path }: Change): void {
  // The mode is looked at too, because root may write anything.
  if ((statSync(real).mode & 0o222) === 0) {
    throw new Refusal({
      file: path,
      message: 'this file is read-only.',
      next: `Make it writable (chmod u+w), then run this again.`,
    })
  }
  accessSync(real, constants.W_OK)
  accessSync(dirname(real), constants.W_OK)
}

function stageFile(staged: string, { real, before, after, executable, shared }: Change): void {
  const kept = before && shared ? statSync(real) : undefined
  const descriptor = openSync(staged, 'wx', kept ? 0o600 : executable ? 0o777 : 0o666)
  try {
    writeFileSync(descriptor, after ?? '')
    if (!kept) return
    if (process.getuid?.() === 0) fchownSync(descriptor, kept.uid, kept.gid)
    fchmodSync(descriptor, kept.mode & 0o7777)
    // The user's bytes must not be lost to a power cut after the rename either.
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

function stage(step: Step, changes: Change[]): void {
  discard(step)
  const root = stagedPath(step.target)
  const made = new Set([dirname(root)])
  const ensure = (folder: string): void => {
    if (made.has(folder)) return
    ensure(dirname(folder))
    mkdirSync(folder)
    made.add(folder)
  }
  for (const change of changes) {
    if (change.before) refuseReadOnly(change)
    if (!change.after) continue
    const staged = root + change.real.slice(step.target.length)
    ensure(dirname(staged))
    stageFile(staged, change)
  }
}

const changedMeanwhile = (file: string): Refusal =>
  new Refusal({
    file,
    message: 'this changed while kit was working, and was not overwritten.',
    next: 'Run the command again.',
  })

/** Changes are committed in the order given, so the lock goes last. Call it inside `exclusively`. */
export function apply(disk: Disk, changes: Change[], emptied: string[] = []): void {
  if (changes.length === 0) {
    commit({ phase: 'commit', steps: [], emptied })
    return
  }
  const groups = new Map<string, Change[]>()
  for (const change of changes) {
    const target = change.before ? change.real : outermostNew(disk, change)
    const group = groups.get(target) ?? []
    groups.set(target, group)
    group.push(change)
  }
  const steps = [...groups].map(
    ([target, [first]]): Step => ({ target, before: first?.before && hashOf(first.before), remove: !first?.after }),
  )
  const journal: Journal = { phase: 'staging', steps, emptied }
  const file = journalOf(disk.root)

  let current = file
  try {
    saveJournal(file, journal)
    for (const step of steps) {
      current = relative(disk.root, step.target)
      stage(step, groups.get(step.target) ?? [])
    }
    const stale = steps.find((step) => !isAsPlanned(step))
    if (stale) throw changedMeanwhile(relative(disk.root, stale.target))
    current = file
    saveJournal(file, { ...journal, phase: 'commit' })
  } catch (error) {
    recover(file)
    const { code } = error as NodeJS.ErrnoException
    if (!code) throw error
    const next =
      code === 'ENOSPC' || code === 'EDQUOT'
        ? 'Free some space, then run this again.'
        : 'Check its permissions, then run this again.'
    throw new Refusal({ file: current, message: `cannot write here (${code}).`, next })
  }

  let skipped: string[]
  try {
    skipped = commit(journal)
    unlinkSync(file)
  } catch (error) {
    throw new Unfinished(`${(error as Error).message}. No file is half-written; run the command again to complete it.`)
  }
  if (skipped.length > 0)
    throw new Unfinished(
      `${skipped.join(', ')} changed while kit was working, and was not overwritten. Run the command again.`,
    )
}

/** A commit that stopped part of the way. Unlike a refusal, it has changed files. */
export class Unfinished extends Error {}
