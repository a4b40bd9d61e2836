// Calls each handler that listens for an event, and turns its answer or its failure into a verdict.
import type { Event, EventName, Handler, Tool, Verdict } from '../event.ts'
import { redactSecrets } from '../secrets.ts'
import type { ShellScript } from '../shell/types.ts'
import { type Result, runInTurn } from './deadline.ts'
import type { HandlerPlan } from './protocol.ts'
import { lacking, patchInShell, wantsTool } from './select.ts'
import { checked } from './verdicts.ts'

/** The code of an installed run time. */
export interface Code {
  /** The process is ours alone, and not the agent's. */
  ownProcess: boolean
  handler(plan: HandlerPlan): Handler
  readShell(command: string, cwd: string): ShellScript
}

/** Kept in the project's store for `kit doctor`. */
export interface Failure {
  time: number
  agent: string
  handler: string
  event: EventName
  message: string
}
export const FAILURES = 'kit-failures'

/** An event without what differs from one handler to the next. */
export type SharedEvent = Omit<Event, 'options' | 'timeout'> & { tool?: Tool }

function verdictOf(result: Result, handler: HandlerPlan, { type, agent, store }: SharedEvent): Verdict {
  try {
    if ('error' in result) throw result.error
    return checked(result.value)
  } catch (error) {
    const message = redactSecrets(`${(error as Error | undefined)?.message ?? error}`.slice(0, 500))
    const failure: Failure = { time: Date.now(), agent, handler: handler.name, event: type, message }
    try {
      store.project.update<Failure[]>(FAILURES, (earlier = []) => [...earlier.slice(-19), failure])
    } catch {
      // The verdict reports it all the same.
    }
    const closes = handler.blocks && (type === 'PreToolUse' || type === 'PermissionRequest')
    return closes ? { deny: `it failed, so the call cannot be checked: ${message}` } : { warn: `it failed: ${message}` }
  }
}

/** `end` is the time by which all of them must have answered. */
export async function runHandlers(
  listening: HandlerPlan[],
  event: SharedEvent,
  code: Code,
  end: number,
): Promise<[HandlerPlan, Verdict][]> {
  const patch = event.tool && listening.length > 0 && patchInShell(event.tool, event.cwd, code.readShell)
  const tools = patch ? [event.tool, patch] : [event.tool]
  const jobs = listening.flatMap((handler) =>
    tools
      .filter((tool) => !tool || wantsTool(handler, tool, event))
      .map((tool) => ({
        handler,
        timeout: handler.timeout,
        watch: code.ownProcess && !handler.run,
        run(timeout: number): unknown {
          const lack = tool && lacking(tool)
          if (lack) throw new Error(`the payload of ${tool.name} has no ${lack}`)
          return code.handler(handler)({
            ...event,
            ...(tool && { tool }),
            options: handler.options ?? {},
            timeout,
          } as Event)
        },
      })),
  )
  const results = await runInTurn(jobs, end)
  return jobs.map(({ handler }, index) => [handler, verdictOf(results[index] as Result, handler, event)])
}
