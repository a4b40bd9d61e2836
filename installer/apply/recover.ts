// What a run does with the journal of a killed one. It completes the commit only in a project that is just as that
// run left it. Otherwise it drops what was staged, and the new plan starts from what is there.
import { existsSync, lstatSync, readFileSync, type Stats } from 'node:fs'
import { sep } from 'node:path'
import { print } from '../cli/terminal.ts'
import {
  checkedOut,
  commit,
  discard,
  isAsPlanned,
  type Journal,
  type JournalStep,
  stagedPath,
  writeInPlace,
} from './journal.ts'

export interface Recovery {
  changedFiles: boolean
  /** The new files and folders that a dropped commit had put in place. No lockfile records them. */
  leftovers: string[]
}

const statsOf = (path: string): Stats | undefined => (existsSync(path) ? lstatSync(path) : undefined)

/** Whether all that the step writes is at `place`: its target, or where it was staged. */
const isWholeAt = (place: string, { sizes = {} }: JournalStep): boolean =>
  existsSync(place) && Object.entries(sizes).every(([rest, size]) => statsOf(place + rest)?.size === size)

function isDone(step: JournalStep): boolean {
  const { target, remove } = step
  if (remove) return !statsOf(target)?.isFile() && !statsOf(target)?.isSymbolicLink()
  return !existsSync(stagedPath(target)) && isWholeAt(target, step) && !isAsPlanned(step)
}

function isStillToDo(step: JournalStep): boolean {
  if (step.remove) return existsSync(step.target) && isAsPlanned(step)
  return isWholeAt(stagedPath(step.target), step) && (step.succeeds || isAsPlanned(step))
}

/** Whether the run ended while it wrote into this file, so that only the staged copy has all of the user's bytes. */
function wasCutShort(step: JournalStep): boolean {
  const { target, inPlace } = step
  if (!inPlace || statsOf(target)?.ino !== inPlace || !isWholeAt(stagedPath(target), step)) return false
  const written = readFileSync(target)
  return !isAsPlanned(step) && written.equals(readFileSync(stagedPath(target)).subarray(0, written.length))
}

const removesLockfile = ({ remove, target }: JournalStep): boolean => !!remove && target.endsWith(`${sep}lock.json`)

/** Only an uninstall completes an uninstall: any other command needs the `kit.yaml` that it would take away. */
export function recover(project: string, journal: Journal, uninstalls: boolean): Recovery {
  const { phase, head, steps, emptied } = journal
  const cutShort = phase === 'commit' ? steps.filter(wasCutShort) : []
  for (const { target } of cutShort) writeInPlace(target)
  const done = phase === 'commit' ? steps.filter(isDone) : []
  // Steps are taken in order, so in an untouched project those that are done come first.
  const rest = steps.slice(done.length)
  const untouched = head === checkedOut(project) && rest.every(isStillToDo)
  if (done.length > 0 && untouched && (uninstalls || !rest.slice(-1).some(removesLockfile))) {
    commit(rest, emptied)
    return { changedFiles: true, leftovers: [] }
  }
  steps.forEach(discard)
  if (done.length > 0) print('An earlier run of kit was cut short. This one starts from the files as they are now.', 2)
  const added = done.filter(({ remove, before }) => !remove && before === undefined)
  return { changedFiles: cutShort.length > 0, leftovers: added.map(({ target }) => target) }
}
