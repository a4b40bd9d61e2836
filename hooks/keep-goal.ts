import type { Event, Verdict } from 'behavior-kit'
import { GOAL_LENGTH, readLock } from './lib/lock.ts'
import { recordWork } from './lib/record-work.ts'
import { listNames, quote } from './lib/text.ts'
import { checkStatus, readWork } from './lib/work.ts'

export default function keepGoal(event: Event<'SessionStart' | 'PreCompact' | 'PostToolUse'>): Verdict | undefined {
  if (event.type === 'PostToolUse') return recordWork(event)
  if (event.type === 'SessionStart' && event.source !== 'compact') return undefined
  const goal = readLock(event.store.session)?.goal
  const work = readWork(event.store.session)
  const lines = [
    ...(goal ? [`Goal the person confirmed: ${quote(goal, GOAL_LENGTH)}`] : []),
    ...(work.files.length > 0 ? [`Files changed: ${listNames(work.files, 20)}`, `Checks: ${checkStatus(work)}`] : []),
  ]
  return lines.length > 0 ? { context: ['Kept across the compaction:', ...lines].join('\n') } : undefined
}
