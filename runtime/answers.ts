// Runs the handlers of one call, where some may change the command or the result that the others are given.
import type { HandlerPlan, HookCall, Powers } from './protocol.ts'
import { withRedaction } from './redaction.ts'
import { withRewrites } from './rewriting.ts'
import {
  type Code,
  type HandlersOutcome,
  type RunHandlers,
  runHandlers,
  type SharedEvent,
  type ToolEvent,
} from './run-handlers.ts'
import type { Switches } from './switches.ts'

interface AnswerContext {
  call: HookCall
  powers: Powers
  code: Code
  /** The time by which all of them must have answered. */
  end: number
  switches: Switches
}

function firstThose(handlers: HandlerPlan[], key: 'rewrites' | 'redacts'): HandlerPlan[] {
  return [...handlers.filter((one) => one[key]), ...handlers.filter((one) => !one[key])]
}

export async function answersTo(
  event: SharedEvent,
  listening: HandlerPlan[],
  context: AnswerContext,
): Promise<HandlersOutcome> {
  const { call, powers, code, end, switches } = context
  const run: RunHandlers = (handlers, seen, stopsAt, isProtective) =>
    runHandlers(handlers, seen, code, end, switches, { stopsAt, isProtective })
  if (event.type === 'PostToolUse')
    return await withRedaction(firstThose(listening, 'redacts'), event as ToolEvent, run)
  if (event.type !== 'PreToolUse' || event.tool?.kind !== 'shell') return { answers: await run(listening, event) }
  const able = powers.rewrite === true && !call.keepsCommand
  return await withRewrites(firstThose(listening, 'rewrites'), event as ToolEvent, run, able)
}
