// A change to a project is staged beside its targets, then committed by renames. The journal lists those steps, so
// that the next run can tell how far a killed one came.
import {
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { hashOf } from '../../kit/text.ts'
import { projectState } from '../../runtime/state.ts'
import { writeWhole } from '../../runtime/store.ts'
import { isInside } from '../../system/paths.ts'
import { gitFolder, gitRoot } from '../../system/repository.ts'
import { textIn } from '../../system/text-in.ts'

export interface JournalStep {
  /** A file, or a folder that is new as a whole. */
  target: string
  /** The hash of the file, or of the link's text, that was there when the change was planned. */
  before?: string
  /** The size of each file that it puts in place, by what follows `target` in the file's path. */
  sizes?: Record<string, number>
  remove?: boolean
  /** Earlier steps clear its place: a file becomes a folder, or a folder a file. */
  succeeds?: boolean
  /** The inode to write into, where a rename would cost the file its hard links or its owner. */
  inPlace?: number
}

export interface Journal {
  phase: 'staging' | 'commit'
  /** What `checkedOut` gave when the journal was written. */
  head?: string
  steps: JournalStep[]
  emptied: string[]
}

export const journalOf = (project: string): string => join(projectState(project), 'journal.json')

export const stagedPath = (target: string): string => join(dirname(target), `.${basename(target)}.kit-staged`)

/** The branch, or the commit where there is no branch. Empty outside a repository. */
export function checkedOut(project: string): string {
  const root = gitRoot(project)
  return root ? textIn(`${gitFolder(root)}/HEAD`) : ''
}

export function isAsPlanned({ target, before }: JournalStep): boolean {
  const stats = lstatSync(target, { throwIfNoEntry: false })
  if (stats?.isSymbolicLink()) return hashOf(readlinkSync(target, 'buffer')) === before
  return stats ? stats.isFile() && hashOf(readFileSync(target)) === before : before === undefined
}

export function saveJournal(file: string, journal: Journal): void {
  writeWhole(file, JSON.stringify(journal))
}

export function discard({ target, remove }: JournalStep): void {
  if (!remove && existsSync(stagedPath(target))) rmSync(stagedPath(target), { recursive: true })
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

/** The staged copy goes last, so that a write that is cut short can be made again. */
export function writeInPlace(target: string): void {
  const bytes = readFileSync(stagedPath(target))
  const descriptor = openSync(target, 'w')
  try {
    writeFileSync(descriptor, bytes)
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
  unlinkSync(stagedPath(target))
}

/** A file that someone has changed since the plan stays as they left it. Returns those files. */
export function commit(steps: JournalStep[], emptied: string[]): string[] {
  const skipped: string[] = []
  for (const step of steps) {
    const { target, remove, succeeds, inPlace } = step
    if (!existsSync(remove ? target : stagedPath(target))) continue
    if (succeeds) removeEmpty(emptied.filter((folder) => isInside(target, folder)))
    if (!isAsPlanned(step)) {
      skipped.push(target)
      discard(step)
    } else if (remove) unlinkSync(target)
    else if (inPlace) writeInPlace(target)
    else renameSync(stagedPath(target), target)
  }
  removeEmpty(emptied)
  return skipped
}

/** A journal that cannot be read, as after a power cut, has no steps. */
export function readJournal(file: string): Journal | undefined {
  if (!existsSync(file)) return undefined
  try {
    const { phase, head, steps, emptied } = JSON.parse(readFileSync(file, 'utf8')) as Journal
    return { phase, head, steps: steps.filter(({ target }) => typeof target === 'string'), emptied: [...emptied] }
  } catch {
    return { phase: 'staging', steps: [], emptied: [] }
  }
}
