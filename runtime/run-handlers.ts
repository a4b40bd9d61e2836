// Calls each handler that listens for an event, and turns its answer or its failure into a verdict.
import { blocksOn, mayDeny } from '../kit/blocking.ts'
import { type Event, type EventName, type Handler, isBeforeTool, type Tool, type Verdict } from '../kit/event.ts'
import { redactSecrets } from '../kit/secrets.ts'
import type { ShellScript } from '../shell/types.ts'
import { rememberingIn } from '../system/real-paths.ts'
import { type Job, type Result, runInTurn, type WhereToRun } from './deadline.ts'
import type { HandlerPlan, HandlerRequest } from './protocol.ts'
import { requireFields, toolsFor } from './select.ts'
import { isMarkedSlow, markSlow } from './slow-marks.ts'
import type { Switches } from './switches.ts'
import { checked, type Decision } from './verdicts.ts'

/** The code of an installed run time. */
export interface Code {
  folder?: string
  /** A promise for a file with a top-level `await`. */
  handler(plan: HandlerPlan): Handler | Promise<Handler>
  readShell(command: string, cwd: string): ShellScript
  /** Absent inside an agent, which may have no Node to start. */
  runInOwnProcess?(request: Pick<HandlerRequest, 'handler' | 'event' | 'timeout'>, end: number): Verdict
  /** No foreign code may run in this process. */
  alwaysOwnProcess?: boolean
  /** No agent waits for the answer, so the default kit's code need not be stoppable. */
  trustsBuiltIn?: boolean
}

/** What one call of a handler came to. */
export interface Answer {
  handler: HandlerPlan
  verdict: Verdict
  /** Why it gave no verdict of its own. */
  failure?: string
}

/** An event without what differs from one handler to the next. */
export type SharedEvent = Omit<Event, 'options' | 'timeout'> & { tool?: Tool }

export type ToolEvent = SharedEvent & { tool: Tool; result?: unknown }

interface Round {
  /** Whether the handlers after this answer are left out, because it changes what they must be given. */
  stopsAt?(answer: Answer): boolean
  /** An earlier round has blanked the result, which a crash would let through. */
  isProtective?: boolean
}

export type RunHandlers = (
  handlers: HandlerPlan[],
  event: SharedEvent,
  stopsAt?: Round['stopsAt'],
  isProtective?: boolean,
) => Promise<Answer[]>

/** What all the handlers of a call came to. */
export interface HandlersOutcome {
  answers: Answer[]
  /** The call as it now is, where they changed it. */
  tool?: Tool
  /** What the agent must do about that. */
  change?: Decision
}

/** Of whatever was thrown. */
export function messageOf(error: unknown): string {
  try {
    return redactSecrets(String((error as Error | undefined)?.message ?? error).slice(0, 500))
  } catch {
    return 'it threw something that is not an error'
  }
}

/** A guard that fails before a tool `denies` it. */
export function failed(handler: HandlerPlan, error: unknown, denies: boolean): Answer {
  const failure = messageOf(error)
  const verdict = denies
    ? { deny: `it failed, so the call cannot be checked: ${failure}` }
    : { warn: `it failed: ${failure}` }
  return { handler, verdict, failure }
}

function answerOf(result: Result, handler: HandlerPlan, type: EventName): Answer {
  try {
    if ('error' in result) throw result.error
    return { handler, verdict: checked(result.value) }
  } catch (error) {
    return failed(handler, error, blocksOn(handler, type) && isBeforeTool(type))
  }
}

/** A kit's own code, as opposed to the default kit's and to a `run:` program. */
export const isForeign = ({ codeKind, run }: HandlerPlan): boolean => codeKind !== 'built-in' && !run

function objects(result: Result): boolean {
  try {
    if ('error' in result) return true
    const { deny, ask } = checked(result.value)
    return Boolean(deny || ask)
  } catch {
    return true
  }
}

/** Where the next handler in `queue` runs. A crash here would lose every answer, and some agents then refuse the tool. */
function placeOf(queue: HandlerPlan[], earlier: Result[], type: EventName, code: Code): WhereToRun {
  const handler = queue[earlier.length] as HandlerPlan
  if (code.trustsBuiltIn && handler.codeKind === 'built-in') return 'here-unwatched'
  if (!code.runInOwnProcess || !isForeign(handler)) return 'here'
  if (code.alwaysOwnProcess || handler.codeKind === 'unconfined') return 'own-process'
  if (handler.codeKind === 'runs-once') return 'own-process'
  const isDenied = earlier.some((result, index) => mayDeny(queue[index] as HandlerPlan, type) && objects(result))
  return isDenied ? 'own-process' : 'here-briefly'
}

/** Whether an error that nothing caught is from the handler at `index`, and not left over from an earlier one. */
function isFrom(queue: HandlerPlan[], index: number, error: unknown): boolean {
  const stack = `${(error as Error | undefined)?.stack}`
  return stack.includes(`handlers/${queue[index]?.name}.cjs`) || !queue.slice(0, index).some(isForeign)
}

/** `end` is the time by which all of them must have answered. */
export async function runHandlers(
  listening: HandlerPlan[],
  event: SharedEvent,
  code: Code,
  end: number,
  switches: Switches,
  { stopsAt, isProtective }: Round = {},
): Promise<Answer[]> {
  const turns = listening.flatMap((handler) => {
    const tools = event.tool ? toolsFor(handler, { ...event, tool: event.tool }, code.readShell) : [undefined]
    return tools.map((tool) => ({ handler, tool }))
  })
  const queue = turns.map(({ handler }) => handler)
  const answers: Answer[] = []
  const answerAt = (index: number, result: Result): Answer =>
    (answers[index] ??= answerOf(result, queue[index] as HandlerPlan, event.type))
  const realPaths = new Map<string, string>()
  const { stateFolder } = event
  const isSlow = ({ name }: HandlerPlan): boolean =>
    stateFolder !== undefined && code.folder !== undefined && isMarkedSlow(stateFolder, code.folder, name)
  const placeFor = (handler: HandlerPlan, earlier: Result[]): WhereToRun => {
    // Only the default kit's code is known to make and remove no links.
    if (handler.codeKind !== 'built-in') realPaths.clear()
    const place = placeOf(queue, earlier, event.type, isProtective ? { ...code, alwaysOwnProcess: true } : code)
    return place === 'here-briefly' && isSlow(handler) ? 'own-process' : place
  }
  const jobs = turns.map(({ handler, tool }, index): Job => {
    const eventFor = (timeout: number): Event => {
      if (tool) requireFields(tool)
      const skippedRules = switches.skippedRules(handler)
      return { ...event, ...(tool && { tool }), options: handler.options ?? {}, skippedRules, timeout } as Event
    }
    let isLast: boolean | undefined
    return {
      timeout: handler.timeout,
      foreign: isForeign(handler),
      place: (earlier) => placeFor(handler, earlier),
      run(timeout) {
        const own = eventFor(timeout)
        const loaded = code.handler(handler)
        if (typeof loaded !== 'function') return loaded.then((run) => run(own))
        if (handler.codeKind === 'built-in') return rememberingIn(realPaths, () => loaded(own))
        return loaded(own)
      },
      runInOwnProcess: (timeout) => code.runInOwnProcess?.({ handler, event: eventFor(timeout), timeout }, end),
      noteSlow: () => stateFolder && markSlow(stateFolder, handler.name),
      caused: (error) => isFrom(queue, index, error),
      isLast: (result) => (isLast ??= stopsAt?.(answerAt(index, result)) ?? false),
    }
  })
  const results = await runInTurn(jobs, end)
  return results.map((result, index) => answerAt(index, result))
}
