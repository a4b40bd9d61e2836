// Takes back what an agent's turns did to the project's files.
import { existsSync } from 'node:fs'
import {
  allCheckpoints,
  type Checkpoint,
  type CheckpointStore,
  isWithin,
  type Name,
  netChanges,
  nextNumber,
  numbersIn,
  readCheckpoint,
  saveCheckpoint,
  storeAt,
  textOf,
} from '../../hooks/checkpoint/store/format.ts'
import { NoGit, projectGit } from '../../hooks/checkpoint/store/git.ts'
import { holding } from '../../hooks/checkpoint/store/hold.ts'
import { catchUp, releaseAll, writer } from '../../hooks/checkpoint/store/turns.ts'
import { Refusal } from '../../kit/errors.ts'
import { projectState } from '../../runtime/state.ts'
import { unique } from '../../system/grouped.ts'
import { print, printJson } from '../cli/terminal.ts'
import { findProject } from '../project/root.ts'
import { chosen, didSomething, readArguments, takenBack } from './choose.ts'
import { planUndo } from './plan.ts'
import { restore, rollBack } from './restore.ts'
import { fileChanges, type Listed, listed, listText, outcomeText, type UndoOutcome } from './show.ts'

interface Options {
  C?: string
  list?: boolean
  dryRun?: boolean
  force?: boolean
  json?: boolean
}

export interface UndoRequest extends Pick<Options, 'dryRun' | 'force'> {
  number?: number
  names?: Name[]
}

const LONGEST_RUN = 1_800_000

/** `work` is given the checkpoints, with all that a turn still under way has done so far. */
function withCheckpoints<T>(store: CheckpointStore, mayWrite: boolean, work: (checkpoints: Checkpoint[]) => T): T {
  if (!existsSync(store.folder)) return work([])
  try {
    return holding(store, () => {
      if (writer(store)) catchUp(store)
      const all = allCheckpoints(store)
      if (mayWrite) for (const killed of all.filter(({ unfinished }) => unfinished)) rollBack(store, killed)
      return work(all.filter(({ unfinished }) => !unfinished))
    })
  } catch (error) {
    if (!(error instanceof NoGit)) throw error
    throw new Refusal({ message: 'checkpoints are kept with git, which is not installed.', next: 'Install git.' })
  }
}

function commitsOf(
  store: CheckpointStore,
  { commits: [before, after] = [undefined, undefined] }: Checkpoint,
): UndoOutcome['commits'] {
  if (!after || before === after) return []
  const log = projectGit(store, [
    'log',
    '--no-show-signature',
    '-50',
    '--format=%H %s',
    before ? `${before}..${after}` : after,
    '--',
  ])
  const lines = textOf(log ?? '')
    .split('\n')
    .filter(Boolean)
  return lines.map((line) => ({ id: line.slice(0, line.indexOf(' ')), subject: line.slice(line.indexOf(' ') + 1) }))
}

/** Returns the undo's own checkpoint, if it changes any file. */
function takeBack(store: CheckpointStore, what: Pick<Checkpoint, 'prompt' | 'changes' | 'undid'>): number | undefined {
  // Otherwise the undo's own changes would count as those of a turn that is under way.
  releaseAll(store)
  const own = { number: nextNumber(store), time: Date.now(), agent: 'kit', ...what }
  if (own.changes.length > 0) {
    restore(store, own)
    return own.number
  }
  if (own.undid?.length) saveCheckpoint(store, own)
  return undefined
}

/** Otherwise the turn before it would be taken back in its place. */
function refuseToSkip(store: CheckpointStore, latest: number): void {
  if (!existsSync(store.folder)) return
  const unreadable = numbersIn(store, 'json').find((number) => number > latest && !readCheckpoint(store, number))
  if (!unreadable) return
  const message = `checkpoint ${unreadable} cannot be read, so its turn cannot be taken back.`
  throw new Refusal({ message, next: 'To take back an earlier one, give its number from `kit undo --list`.' })
}

export function undo(
  store: CheckpointStore,
  { number, names, dryRun = false, force = false }: UndoRequest,
): UndoOutcome {
  return withCheckpoints(store, !dryRun, (all) => {
    const turns = chosen(all, number)
    if (number === undefined) refuseToSkip(store, turns[0]?.number ?? 0)
    const wanted = names && new Set(names)
    const isWanted = (name: Name): boolean => !wanted || isWithin(wanted, name)
    const changes = netChanges(turns.flatMap((turn) => turn.changes)).filter(({ name }) => isWanted(name))
    const { steps, left } = planUndo(store, changes, force)
    const lost = unique(turns.flatMap((turn) => turn.lost ?? [])).filter(isWanted)
    const outcome: UndoOutcome = {
      dryRun,
      checkpoints: turns.filter(didSomething).map((turn) => listed(turn, false)),
      files: fileChanges(steps),
      left: [
        ...left.map(({ name, reason }) => ({ path: textOf(name), reason })),
        ...lost.map((name) => ({ path: textOf(name), reason: 'not-saved' as const })),
      ],
      commits: turns.flatMap((turn) => commitsOf(store, turn)),
    }
    if (dryRun || turns.length === 0) return outcome
    const undid = wanted || left.length > 0 ? [] : turns.map((turn) => turn.number)
    return { ...outcome, saved: takeBack(store, { prompt: `undo ${turns[0]?.number}`, changes: steps, undid }) }
  })
}

export function list(store: CheckpointStore): Listed[] {
  return withCheckpoints(store, false, (all) => {
    const undone = takenBack(all)
    return all.filter(didSomething).map((one) => listed(one, undone.has(one.number)))
  })
}

export function run(args: string[], options: Options): number {
  const project = findProject(options.C)
  const store = storeAt(projectState(project), project, Date.now() + LONGEST_RUN)
  const request = readArguments(args, project, options.C)
  if (options.list) {
    const checkpoints = list(store)
    if (options.json) printJson({ checkpoints })
    else print(listText(checkpoints))
    return 0
  }
  const outcome = undo(store, { ...options, ...request })
  if (options.json) printJson(outcome)
  else print(outcomeText(outcome))
  return outcome.left.length > 0 ? 1 : 0
}
