// Gives each change of the work tree to the turn that made it. The tree is scanned whenever the writer changes.
import { rmSync } from 'node:fs'
import { callsOf, isUnderWay, type RunningCall, wasRunning } from './calls.ts'
import { compare } from './compare.ts'
import {
  type Checkpoint,
  type CheckpointStore,
  isWithin,
  type Name,
  netChanges,
  nextNumber,
  numbersIn,
  readCheckpoint,
  readStored,
  type SavedChange,
  saveCheckpoint,
  writeStored,
} from './format.ts'
import { type Scan, scan } from './scan.ts'
import { statsOf } from './walk.ts'

interface Turn {
  number: number
  /** Those that may have run since the previous scan. */
  calls: RunningCall[]
  names: Set<Name>
  isAlive: boolean
  changes: SavedChange[]
}

/** A call without an end that began longer ago than this is taken to be over. */
const LONGEST_CALL = 600_000

/** The turn that made the latest call, if it has not ended. */
export const writer = (store: CheckpointStore): number | undefined => Number(readStored(store, 'writer')) || undefined

function turnSince(store: CheckpointStore, number: number, since: number, isAlive: boolean): Turn {
  const calls = callsOf(store, number).filter(({ start, end }) => (end ?? start + LONGEST_CALL) >= since)
  return { number, calls, names: new Set(calls.flatMap(({ names }) => names)), isAlive, changes: [] }
}

/** The writer is the first of `turns`. */
function assign(store: CheckpointStore, change: SavedChange, turns: [Turn, ...Turn[]]): void {
  const naming = turns.find(({ names }) => isWithin(names, change.name))
  // What is gone has no time, and a folder's changes with all that happens in it.
  const time = change.after && change.after.kind !== 'folder' ? statsOf(store, change.name)?.ctimeMs : undefined
  if (time === undefined) {
    const owner = naming ?? turns[0]
    owner.changes.push(change)
    return
  }
  const able = turns.filter(({ calls, isAlive }) =>
    calls.some((call) => wasRunning(call, time, isAlive) && (call.isOpenEnded || call.names.includes(change.name))),
  )
  const sure = naming && able.includes(naming) ? naming : able.length === 1 && able[0]
  const owner = sure || naming || turns[0]
  owner.changes.push(sure ? change : { ...change, shared: true })
}

function record(store: CheckpointStore, number: number, { previous, snapshot }: Scan, alive?: number): void {
  if (!previous) return
  const { changes, lost } = compare(store, previous, snapshot)
  const turnOf = (one: number): Turn => turnSince(store, one, previous.time, one === alive)
  const others = numbersIn(store, 'calls').filter((other) => other !== number)
  const turns: [Turn, ...Turn[]] = [turnOf(number), ...others.map(turnOf)]
  for (const change of changes) assign(store, change, turns)
  for (const turn of turns) {
    const checkpoint = (turn === turns[0] || turn.changes.length > 0) && readCheckpoint(store, turn.number)
    if (!checkpoint) continue
    // A kill may have come after these were recorded, and before their scan was.
    const recorded = new Set(checkpoint.changes.map(keyOf))
    checkpoint.changes = netChanges([...checkpoint.changes, ...turn.changes.filter((one) => !recorded.has(keyOf(one)))])
    if (turn === turns[0]) {
      checkpoint.lost = [...new Set([...(checkpoint.lost ?? []), ...lost])]
      checkpoint.commits = [checkpoint.commits?.[0], snapshot.commit]
    }
    saveCheckpoint(store, checkpoint)
  }
}

const keyOf = ({ name, after }: SavedChange): string => JSON.stringify([name, after])

/** Scans, and records what has changed under the writer. `alive` is a turn that is known to have lasted until now. */
export function catchUp(store: CheckpointStore, alive?: number, named?: Name[]): Scan {
  const number = writer(store)
  return scan(store, { named, isFresh: !number }, (result) => number && record(store, number, result, alive))
}

/** Makes a turn the writer: the one with this `number` if it may go on, else a new one. */
export function beginWriting(
  store: CheckpointStore,
  number: number | undefined,
  { agent, prompt }: Pick<Checkpoint, 'agent' | 'prompt'>,
): { number: number; scan: Scan } {
  const result = catchUp(store)
  const next = nextNumber(store)
  // An agent that is sent back to work goes on with its turn, unless a checkpoint has been made since it stopped.
  const goesOn = number && (isUnderWay(store, number) || number === next - 1) && readCheckpoint(store, number)
  const { commit } = result.snapshot
  const fresh: Checkpoint = { number: next, time: Date.now(), agent, prompt, changes: [], commits: [commit, commit] }
  if (!goesOn) saveCheckpoint(store, fresh)
  const turn = (goesOn || fresh).number
  writeStored(store, 'writer', `${turn}`)
  return { number: turn, scan: result }
}

/** Forgets that a turn is under way. Another whose call is still running becomes the writer. */
export function release(store: CheckpointStore, number: number): void {
  const isRunning = ({ start, end }: RunningCall): boolean => !end && start > Date.now() - LONGEST_CALL
  if (writer(store) === number) {
    const other = numbersIn(store, 'calls').findLast(
      (one) => one !== number && callsOf(store, one).slice(-1).some(isRunning),
    )
    if (other) writeStored(store, 'writer', `${other}`)
    else rmSync(`${store.folder}/writer`, { force: true })
  }
  rmSync(`${store.folder}/${number}.calls`, { force: true })
}

export function releaseAll(store: CheckpointStore): void {
  rmSync(`${store.folder}/writer`, { force: true })
  for (const number of numbersIn(store, 'calls')) release(store, number)
}

/** `isOnTime` is false where the end was not reported, and is only seen from what came next. */
export function endTurn(store: CheckpointStore, number: number, isOnTime: boolean): Scan | undefined {
  const isOpen = writer(store) === number || (writer(store) && callsOf(store, number).length > 0)
  const result = isOpen ? catchUp(store, isOnTime ? number : undefined) : undefined
  release(store, number)
  return result
}
