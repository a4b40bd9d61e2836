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
  rmSync,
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
import {
  commit,
  discard,
  isAsPlanned,
  readJournal,
  removeEmpty,
  type Step,
  saveJournal,
  stagedPath,
} from './journal.ts'
import { acquire } from './mutex.ts'

/** A run that stopped part of the way. Unlike a refusal, it has changed files. */
export class Unfinished extends Error {}

let changed = false

/** Whether the latest `exclusively` has changed the project, so that no later failure may pass for a refusal. */
export const hasChangedFiles = (): boolean => changed

const journalOf = (project: string): string => join(projectState(project), 'journal.json')

/** Runs with different state folders share nothing but the project, so they take turns at writing by a file there. */
const turnToWrite = (project: string): (() => void) => acquire(project, '.writer.kit-staged')

function recover(project: string): void {
  const journal = readJournal(journalOf(project))
  if (!journal) return
  const release = turnToWrite(project)
  try {
    if (journal.phase === 'commit') {
      changed = true
      commit(journal)
    } else journal.steps.forEach(discard)
  } finally {
    release()
  }
  unlinkSync(journalOf(project))
}

function turnToWork(project: string): () => void {
  const folder = join(projectState(project), 'mutex')
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    return acquire(folder, '.pid')
  } catch (error) {
    if (error instanceof Refusal) throw error
    const message = `cannot keep kit's state here (${(error as NodeJS.ErrnoException).code}).`
    throw new Refusal({ file: folder, message, next: 'Set XDG_STATE_HOME to a folder that you can write.' })
  }
}

/** Runs `work` as the only kit process in this project, after finishing what a killed one left. */
export async function exclusively<T>(project: string, work: () => Promise<T>): Promise<T> {
  changed = false
  const release = turnToWork(project)
  try {
    recover(project)
    return await work()
  } finally {
    try {
      release()
    } catch {
      // The next run sees that this process has ended.
    }
  }
}

/** The outermost folder above a new file that does not exist yet, else the file itself. One rename puts it in place. */
function outermostNew(disk: Disk, { real, path }: Change, removed: Set<string>): string {
  for (let target = real; ; target = dirname(target)) {
    const above = dirname(target)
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

/** One step for each rename or removal, with the changes that it makes. */
function stepsOf(disk: Disk, changes: Change[]): Map<Step, Change[]> {
  const removed = new Set(changes.flatMap(({ real, after }) => (after ? [] : real)))
  const steps = new Map<Step, Change[]>()
  const additions = new Map<string, Change[]>()
  for (const change of changes) {
    const { real, before, after } = change
    if (before) {
      steps.set({ target: real, before: hashOf(before), remove: !after }, [change])
      continue
    }
    const target = outermostNew(disk, change, removed)
    const group = additions.get(target) ?? []
    if (group.length === 0) {
      const succeeds = removed.has(target) || disk.locateAbsolute(target).kind === 'folder'
      steps.set({ target, remove: !after, succeeds }, group)
      additions.set(target, group)
    }
    group.push(change)
  }
  return steps
}

function cannotWrite(file: string, error: unknown): unknown {
  const { code } = error as NodeJS.ErrnoException
  if (!code) return error
  const cure = code === 'ENOSPC' || code === 'EDQUOT' ? 'Free some space' : 'Check its permissions'
  return new Refusal({ file, message: `cannot write here (${code}).`, next: `${cure}, then run this again.` })
}

/** Refuses what `apply` would, as far as that can be told without writing. */
export function rehearse(disk: Disk, changes: Change[]): void {
  for (const [{ target }, [change]] of stepsOf(disk, changes)) {
    try {
      if (change?.before) refuseReadOnly(change)
      else accessSync(dirname(target), constants.W_OK)
    } catch (error) {
      throw cannotWrite(relative(disk.root, target), error)
    }
  }
}

const CHANGED_MEANWHILE = 'changed while kit was working, and was not overwritten.'

/** Changes are committed in the order given, so the lock goes last. Call it inside `exclusively`. */
export function apply(disk: Disk, changes: Change[], emptied: string[] = []): void {
  if (changes.length === 0) {
    removeEmpty(emptied)
    return
  }
  const groups = stepsOf(disk, changes)
  const steps = [...groups.keys()]
  const file = journalOf(disk.root)

  let current = disk.root
  let release: (() => void) | undefined
  try {
    release = turnToWrite(disk.root)
    current = file
    saveJournal(file, { phase: 'staging', steps, emptied })
    for (const [step, group] of groups) {
      current = relative(disk.root, step.target)
      stage(step, group)
    }
    const stale = steps.find((step) => !step.succeeds && !isAsPlanned(step))
    if (stale) {
      const message = `this ${CHANGED_MEANWHILE}`
      throw new Refusal({ file: relative(disk.root, stale.target), message, next: 'Run the command again.' })
    }
    current = file
    saveJournal(file, { phase: 'commit', steps, emptied })
  } catch (error) {
    if (release) {
      steps.forEach(discard)
      release()
      rmSync(file, { force: true })
    }
    throw cannotWrite(current, error)
  }

  changed = true
  let skipped: string[]
  try {
    try {
      skipped = commit({ phase: 'commit', steps, emptied })
    } finally {
      release()
    }
    unlinkSync(file)
  } catch (error) {
    throw new Unfinished(`${(error as Error).message}. No file is half-written; run the command again to complete it.`)
  }
  if (skipped.length > 0) throw new Unfinished(`${skipped.join(', ')} ${CHANGED_MEANWHILE} Run the command again.`)
}
