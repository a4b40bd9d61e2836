// What a conversation has changed and checked, as `recordWork` keeps it.

import type { Store } from 'behavior-kit'
import { quote } from './text.ts'

export interface CheckRun {
  command: string
  /** `unknown` where the agent gives no exit status, or a pipe hides it, and the output shows no failure. */
  result: 'passed' | 'failed' | 'unknown'
  /** verify-done has already told the person that it failed. */
  reported?: boolean
}

export interface Work {
  /** The goal under which a file was last changed. */
  goal?: string
  /** Relative to the project; the first `MOST_FILES` of the conversation. */
  files: string[]
  /** How many of `files` were changed before `goal`. */
  beforeGoal?: number
  /** Code changed since `check`; the latest few. */
  unchecked: string[]
  check?: CheckRun
  /** verify-done has already spoken about `unchecked`. */
  reminded?: boolean
  /** How often verify-done has sent the agent back since a check last ran. */
  sentBack?: number
  /** When this record last changed. */
  at: number
}

const WORK_KEY = 'work'
export const MOST_FILES = 500
const NO_WORK: Work = { files: [], unchecked: [], at: 0 }

/** A stored value of another shape counts as none. */
function wellFormed(work: Work | undefined): Work {
  return Array.isArray(work?.files) && Array.isArray(work.unchecked) ? work : NO_WORK
}

export function readWork(session: Store): Work {
  return wellFormed(session.get<Work>(WORK_KEY))
}

export function updateWork(session: Store, change: (work: Work) => Work): void {
  session.update<Work>(WORK_KEY, (current) => change(wellFormed(current)))
}

export function checkStatus({ check, unchecked }: Work): string {
  if (!check) return 'none were seen to run'
  const result = check.result === 'unknown' ? 'ran, with no exit status to go by' : check.result
  return `${quote(check.command)} ${result}${unchecked.length > 0 ? ', and code changed after that' : ''}`
}
