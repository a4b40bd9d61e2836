import type { Store } from 'behavior-kit'

/** What clarity-lock knows about a conversation. The other handlers only read it, and it is absent when the lock is off. */
export interface Lock {
  open: boolean
  /** The confirmed goal, once open. */
  goal?: string
  /** What the person has asked for while locked: the first prompt and the latest ones. */
  requests?: string[]
  /** The person has been told how to open it. */
  explained?: boolean
}

export const LOCK_KEY = 'clarity-lock'
export const GOAL_LENGTH = 600

export function readLock(session: Store): Lock | undefined {
  return session.get<Lock>(LOCK_KEY)
}

/** The lock, unless the person has sent `kit skip clarity-lock`, after which its last state lingers in the store. */
export function activeLock(session: Store): Lock | undefined {
  const lock = readLock(session)
  return lock?.open === false && session.get<{ skip?: string[] }>('kit-dispatcher')?.skip?.includes(LOCK_KEY)
    ? undefined
    : lock
}
