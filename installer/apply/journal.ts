// A change to a project is staged beside its targets, then committed by renames. The journal says which of the two
// phases a killed run was in: the next run discards a staging, and completes a commit.
import { existsSync, lstatSync, readFileSync, renameSync, rmdirSync, rmSync, unlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isInside } from '../../kit/paths.ts'
import { writeWhole } from '../../kit/runtime/store.ts'
import { hashOf } from '../../kit/text.ts'

export interface Step {
  /** A file, or a folder that is new as a whole. */
  target: string
  /** The hash of the file that was there when the change was planned. */
  before?: string
  remove?: boolean
  /** Earlier steps clear its place: a file becomes a folder, or a folder a file. */
  succeeds?: boolean
}

export interface Journal {
  phase: 'staging' | 'commit'
  steps: Step[]
  emptied: string[]
}

export const stagedPath = (target: string): string => join(dirname(target), `.${basename(target)}.kit-staged`)

export function isAsPlanned({ target, before }: Step): boolean {
  const stats = lstatSync(target, { throwIfNoEntry: false })
  return stats ? stats.isFile() && hashOf(readFileSync(target)) === before : before === undefined
}

export function saveJournal(file: string, journal: Journal): void {
  writeWhole(file, JSON.stringify(journal))
}

export function discard({ target, remove }: Step): void {
  if (!remove) rmSync(stagedPath(target), { recursive: true, force: true })
}

export function removeEmpty(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      rmdirSync(folder)
    } catch {
      // The user has something in it, or it is gone.
    }
  }
}

/** A file that someone has changed since the plan stays as they left it. Returns those files. */
export function commit({ steps, emptied }: Journal): string[] {
  const skipped: string[] = []
  for (const step of steps) {
    const { target, remove, succeeds } = step
    if (!existsSync(remove ? target : stagedPath(target))) continue
    if (succeeds) removeEmpty(emptied.filter((folder) => isInside(target, folder)))
    if (!isAsPlanned(step)) {
      skipped.push(target)
      discard(step)
    } else if (remove) unlinkSync(target)
    else renameSync(stagedPath(target), target)
  }
  removeEmpty(emptied)
  return skipped
}

export function readJournal(file: string): Journal | undefined {
  // A power cut can leave it empty.
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8') || '{"steps":[]}') : undefined
}
