// What is recorded of a handler's answer.
import type { EventName } from '../kit/event.ts'
import type { Runtime } from './dispatch.ts'
import type { HookCall } from './protocol.ts'
import type { Ruling } from './rulings.ts'
import { excerpt, subjectOf } from './subject.ts'

export interface LogEntry {
  /** In ISO 8601, as UTC. */
  time: string
  agent: string
  /** Such as `hooks/shell-guard`. It is `kit` for a call that no handler could be given. */
  item: string
  rule?: string
  event: EventName
  /** `would-deny` is a denial that was only a warning, and `allowed` one that `kit allow` lifted. The log leaves out `context`. */
  verdict: 'deny' | 'ask' | 'warn' | 'would-deny' | 'allowed' | 'fail' | 'context'
  subject: string
  reason: string
  /** The command of a `run:` handler that failed. */
  run?: string
}

const REASON_CHARS = 1000

export const loggedCommand = (run?: string): string | undefined => run && excerpt(run, REASON_CHARS)

function outcomesOf(
  { verdict, failure, effect }: Ruling,
  withContext?: boolean,
): [LogEntry['verdict'], reason: string][] {
  if (failure !== undefined) return [['fail', failure]]
  const outcomes: [LogEntry['verdict'], string][] = []
  if (effect && effect !== 'dropped') outcomes.push([effect, verdict.deny || verdict.ask || ''])
  if (verdict.warn) outcomes.push(['warn', verdict.warn])
  if (verdict.context && withContext) outcomes.push(['context', verdict.context])
  return outcomes
}

export function entriesOf(rulings: Ruling[], call: HookCall, { agent, project, state }: Runtime): LogEntry[] {
  // A denial beats a question, which is then never put.
  const isDenied = rulings.some(({ effect }) => effect === 'deny')
  return rulings.flatMap((ruling) =>
    outcomesOf(ruling, state.logsContext)
      .filter(([verdict]) => !(isDenied && verdict === 'ask'))
      .map(([verdict, reason]) => ({
        time: new Date().toISOString(),
        agent,
        item: `${ruling.handler.part ?? 'hooks'}/${ruling.handler.name}`,
        rule: ruling.verdict.rule || undefined,
        event: call.type,
        verdict,
        subject: subjectOf(call, project),
        reason: excerpt(reason, REASON_CHARS),
        run: verdict === 'fail' ? loggedCommand(ruling.handler.run) : undefined,
      })),
  )
}

export function unreadableEntry(agent: string, event: EventName, reason: string): LogEntry {
  const time = new Date().toISOString()
  return { time, agent, item: 'kit', event, verdict: 'fail', subject: event, reason: excerpt(reason, REASON_CHARS) }
}
