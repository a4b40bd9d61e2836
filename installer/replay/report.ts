// Prints a replay, for a person or as JSON.
import { describeProblem, type Problem } from '../../kit/errors.ts'
import type { EventName } from '../../kit/event.ts'
import { count, figure, print, styled, wrapped } from '../cli/terminal.ts'
import { entryLines, tallyLine } from '../log/show.ts'
import type { ReplayEntry } from './play.ts'
import type { ReplayTally, TallyRow } from './tally.ts'

export interface ReplayOutcome {
  tally: ReplayTally
  /** The handlers that were not run. */
  leftOut: string[]
  problems: Problem[]
}

export interface ReplayReport {
  entry(entry: ReplayEntry): void
  end(outcome: ReplayOutcome): void
}

const MOST_PROBLEMS = 5
const OCCASIONS: Partial<Record<EventName, string>> = {
  PreToolUse: 'call',
  PostToolUse: 'result',
  UserPromptSubmit: 'prompt',
  Stop: 'stop',
}

/** Prints each entry as it comes, so that none has to be kept. */
export function jsonReport(): ReplayReport {
  const opening = '{\n  "entries": ['
  let latest: string | undefined
  return {
    entry(entry) {
      print(latest ? `${latest},` : opening)
      latest = `    ${JSON.stringify(entry)}`
    },
    end({ tally, leftOut, problems }) {
      const rest = { ...tally.totals(), summary: tally.rows().map(({ row }) => row), leftOut, problems }
      print(`${latest ? `${latest}\n  ` : opening}],${JSON.stringify(rest, null, 2).slice(1)}`)
    },
  }
}

function rowLine(row: TallyRow): string {
  const percent = ((100 * row.count) / row.of).toFixed(1)
  const occasions = count(row.of, OCCASIONS[row.event] ?? `${row.event} event`)
  const rate = `${percent === '0.0' ? 'under 0.1' : percent}% of ${occasions}, in ${count(row.conversations, 'conversation')}`
  return `${tallyLine(row)}  ${styled('dim', rate)}`
}

function example(entry: ReplayEntry): string {
  return `${entryLines(entry)}\n  ${styled('dim', `${entry.transcript.replace(/\s/g, ' ')}:${entry.line}`)}`
}

function totalsLine(tally: ReplayTally): string {
  const { conversations, prompts, calls, shellCommands, stops } = tally.totals()
  const parts = `${count(prompts, 'prompt')}, ${count(calls, 'call')} (${count(shellCommands, 'shell command')})`
  return wrapped('', `Replayed ${count(conversations, 'conversation')}: ${parts} and ${count(stops, 'stop')}.`)
}

/** `shown` says which answers get examples. */
export function textReport(shown: (row: TallyRow) => boolean): ReplayReport {
  return {
    entry() {},
    end({ tally, leftOut, problems }) {
      const rows = tally.rows()
      const notes = problems.slice(0, MOST_PROBLEMS).map(describeProblem)
      if (problems.length > MOST_PROBLEMS) notes.push(`--json lists ${figure(problems.length - MOST_PROBLEMS)} more.`)
      const acting = `Left out, as they can change things: ${leftOut.join(', ')}. Name one with --only to run it.`
      const paragraphs = [
        ...rows.flatMap(({ row, examples }) => (shown(row) ? examples.map(example) : [])),
        totalsLine(tally),
        rows.map(({ row }) => rowLine(row)).join('\n') || 'The kit would have said nothing.',
        leftOut.length > 0 && wrapped('', acting),
        notes.join('\n'),
      ]
      print(paragraphs.filter(Boolean).join('\n\n'))
    },
  }
}
