import type { Event, Verdict } from 'behavior-kit'
import { readLock } from './lib/lock.ts'
import { oneLine } from './lib/text.ts'

export default function statusLine({ store }: Event<'StatusLine'>): Verdict {
  const lock = readLock(store.session)
  if (!lock) return { status: 'kit: no goal yet' }
  if (!lock.open) return { status: 'kit: locked · agree to a goal, or type "goal: …"' }
  return { status: lock.goal ? `kit: open · ${oneLine(lock.goal, 70)}` : 'kit: open' }
}
