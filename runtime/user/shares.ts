// Decides, for one call, what the user's entry runs of each kit.
import type { EventName } from '../../kit/event.ts'
import type { Share } from './personal.ts'
import { type InstalledKit, looksRegistered, registrations, type StartPlace } from './project-kit.ts'
import type { OwnHooks } from './protocol.ts'

export interface Situation {
  event: EventName
  place: StartPlace
  ownHooks: OwnHooks
  kit: InstalledKit
  trusted: boolean
  /** Whether the project's own entry was seen to fire: on this event, on another, or not at all. */
  seen?: 'here' | 'elsewhere'
}

export interface Shares extends Pick<Share, 'replaced' | 'keepsGuards'> {
  forwards?: boolean
  /** The project's handlers do not run, and the person should know. */
  tells?: boolean
}

/** That of 0.1.0 knows nothing of trust or of the personal kit, and so cannot stand in for the person's. */
const GUARD_OF_TRUST = 'hooks/config-guard'

/** A project's entry that fires has been seen by the time that one of these comes. */
const LATER_EVENTS: EventName[] = ['PreToolUse', 'PostToolUse', 'Stop']

/** An item of the project's replaces the person's only where it runs. A guard gives way to nothing less than proof. */
export function sharesIn({ event, place, ownHooks, kit, trusted, seen }: Situation): Shares {
  const replaced = kit.cooperates ? kit.items : kit.items.filter((item) => item !== GUARD_OF_TRUST)
  if (seen === 'here') return { replaced }
  if (trusted) return { replaced, forwards: kit.cooperates || !looksRegistered(ownHooks, place, event) }
  if (looksRegistered(ownHooks, place, event)) return { replaced, keepsGuards: !seen }
  const isCertain = ownHooks.isAbsent || (ownHooks.files.length > 0 && registrations(ownHooks, place).length === 0)
  return { replaced: [], tells: !seen && (isCertain || LATER_EVENTS.includes(event)) }
}
