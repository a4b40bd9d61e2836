import type { Event, Verdict } from 'behavior-kit'
import { activeLock, GOAL_LENGTH } from './lib/lock.ts'
import { quote } from './lib/text.ts'

const LOCKED =
  'The person has not confirmed a goal yet, so the clarity lock is on, and only they can open it. You can read, ' +
  'search and run tests. Describe any change you would make in your report.'

export default function briefSubagent(event: Event<'SubagentStart'>): Verdict | undefined {
  const lock = activeLock(event)
  if (!lock) return undefined
  if (!lock.open && event.attended !== false) return { context: LOCKED }
  const state = lock.open
    ? 'The person has confirmed the goal, and the clarity lock is open'
    : 'The clarity lock is off'
  const goal = lock.goal ? ` Your task is one part of this goal: ${quote(lock.goal, GOAL_LENGTH)}` : ''
  return { context: `${state}, so your task needs no confirmation.${goal}` }
}
