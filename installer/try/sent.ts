// What the agents are sent for one call. Those that get the same share an entry.
import { adapters } from '../../adapters/index.ts'
import type { Verdict } from '../../kit/event.ts'
import { groupsOf } from '../../system/grouped.ts'
import { styled, wrapped } from '../cli/terminal.ts'

export interface TriedAnswer {
  agent: string
  verdict?: Verdict
  /** Undefined where the agent has no such event. */
  sent?: unknown
}

/** A shorter text may also be a part of the protocol. */
const SHORTEST_NAMED = 20

/** The verdict's texts stand above, so here each is only named, as in `<deny>`. */
function sentText({ sent }: TriedAnswer, verdict: Verdict): string {
  if (sent === undefined) return '(never reaches it)'
  const whole = typeof sent === 'string' ? sent || '(nothing)' : JSON.stringify(sent)
  return Object.entries(verdict)
    .filter((field): field is [string, string] => typeof field[1] === 'string' && field[1].length >= SHORTEST_NAMED)
    .sort(([, a], [, b]) => b.length - a.length)
    .reduce((rest, [field, text]) => rest.replaceAll(JSON.stringify(text).slice(1, -1), `<${field}>`), whole)
    .replaceAll('","', '", "')
}

export function sentLines(answers: TriedAnswer[], verdict: Verdict): string[] {
  const isUnverified = ({ agent }: TriedAnswer): boolean => !adapters.find(({ id }) => id === agent)?.tested
  const label = (answer: TriedAnswer): string => (isUnverified(answer) ? `${answer.agent}?` : answer.agent)
  const groups = groupsOf(answers, (answer) => sentText(answer, verdict))
  return [
    ...groups.flatMap((same) => [
      wrapped('  ', same.map((answer) => styled('bold', label(answer))).join(', ')),
      wrapped('    ', sentText(same[0], verdict)),
    ]),
    ...(answers.some(isUnverified) ? ['', styled('dim', '? unverified')] : []),
  ]
}
