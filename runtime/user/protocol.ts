// What a user-level install tells its run time, beyond the manifest.
import type { EventName } from '../../kit/event.ts'
import type { Guest } from '../payload.ts'

/** A text that a file of the agent's must hold. `{project}` and `{snake_event}` are filled in. */
export interface ApprovalSign {
  file: string
  /** A regular expression. */
  pattern: string
}

/** When an agent runs a project's own registration. */
export interface OwnHooks {
  /** The project's files that register it, each with whether it is loaded from a subfolder too. */
  files: { path: string; fromSubfolder?: boolean }[]
  approvals: ApprovalSign[]
  /** It has no such registration at all. */
  isAbsent?: true
}

export interface UserAgent {
  /** The variable that holds the folder where the agent started. */
  startVariable?: string
  ownHooks: OwnHooks
  /** The events that the personal kit itself needs. */
  events: EventName[]
  /** By event: each item that listens, with the milliseconds that it may take. */
  timeouts: Partial<Record<EventName, Record<string, number>>>
  /** A hook's output where it has nothing to say, and where the run time cannot even encode a denial. */
  silence: string
  brokenDenial: string
  guests?: (Guest & Pick<UserAgent, 'startVariable' | 'ownHooks' | 'silence' | 'brokenDenial'>)[]
}

/** `user.json` in the personal kit's run time. */
export interface UserPlan {
  agents: Record<string, UserAgent>
}
