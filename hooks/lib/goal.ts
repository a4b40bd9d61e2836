// Puts the confirmed goal into words.

import { GOAL_LENGTH } from './lock.ts'
import { oneLine } from './text.ts'

const STATED =
  /(?:^[\s#>*_-]{0,8}|[.!?] \**)(?:(?:the|my|our|your|proposed|revised|updated) )?goal\**(?: ?:\**| is\b:?|[ \t]*$)\s*(\S.*)/im

/** The goal as the agent stated it in `message`, else as the person asked for it, with what the reply added. */
export function agreedGoal(message: string, requests: string[], detail?: string): string | undefined {
  const goal = STATED.exec(message.slice(-20_000))?.[1] ?? (requests.join(' / ') || message)
  const parts = [oneLine(goal, detail ? GOAL_LENGTH - 210 : GOAL_LENGTH), oneLine(detail ?? '', 200)]
  return parts.filter(Boolean).join(' Reply: ') || undefined
}

/** An approved plan's own goal line, else its opening. */
export function planGoal(plan: string): string | undefined {
  return agreedGoal(plan.replace(/^#+ *(?:plan\b:? *)?/gim, ''), [])
}
