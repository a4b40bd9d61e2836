// When a turn's calls ran. That tells its changes from those of the person and of other conversations.
import { existsSync, writeFileSync } from 'node:fs'
import { jsonObject } from '../../lib/folders.ts'
import { type CheckpointStore, type Name, readStored } from './format.ts'

export interface RunningCall {
  /** The same before and after the call. */
  key: number
  /** The files that it is known to write. */
  names: Name[]
  /** It may write others too. */
  isOpenEnded: boolean
  start: number
  end?: number
}

/** A file's time comes from a coarser clock than ours. */
const CLOCK_LAG = 20
/** How long a command is taken to have run when neither its end nor that of its turn was reported. */
const INTERRUPTED_AFTER = 5000

export const isUnderWay = ({ folder }: CheckpointStore, turn: number): boolean => existsSync(`${folder}/${turn}.calls`)

/** With an encoding, `writeFileSync` goes straight to the system. `appendFileSync` has much to compile first. */
export function noteCall(
  { folder }: CheckpointStore,
  turn: number,
  call: Omit<RunningCall, 'end'> | Pick<RunningCall, 'key' | 'end'>,
): void {
  writeFileSync(`${folder}/${turn}.calls`, `${JSON.stringify(call)}\n`, { encoding: 'utf8', flag: 'a', mode: 0o600 })
}

export function callsOf(store: CheckpointStore, turn: number): RunningCall[] {
  const calls: RunningCall[] = []
  for (const line of readStored(store, `${turn}.calls`).split('\n')) {
    const note = jsonObject<RunningCall>(line)
    if (note.start) calls.push(note as RunningCall)
    const begun = note.end && calls.findLast(({ key, end }) => key === note.key && !end)
    if (begun) begun.end = note.end
  }
  return calls
}

/** `isAlive` says that the turn is known to have lasted until now. */
export function wasRunning({ start, end }: RunningCall, time: number, isAlive: boolean): boolean {
  const last = end ?? (isAlive ? Number.POSITIVE_INFINITY : start + INTERRUPTED_AFTER)
  return time >= start - CLOCK_LAG && Math.floor(time) <= last
}
