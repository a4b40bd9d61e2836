// What each agent gets, for more agents than fit side by side: a row for each agent, and a column for each part.
import { PARTS, type Part } from '../../../kit/parts.ts'
import { grouped, groupsOf, unique } from '../../../system/grouped.ts'
import type { Cell } from '../coverage.ts'
import type { Audit, AuditedAgent } from '../project.ts'

/** Past this many, a column for each agent is more than a screen or a page shows. */
const MOST_COLUMNS = 9

export const hasManyAgents = ({ agents }: Audit): boolean => agents.length > MOST_COLUMNS

export interface StatusTally extends Pick<Cell, 'status' | 'accepted' | 'unverified'> {
  amount: number
}

export interface ByAgent {
  parts: Part[]
  /** For each part, how many of its items fare in each way. */
  rows: { agent: AuditedAgent; tallies: StatusTally[][] }[]
  /** The items behind the figures. */
  items: { part: Part; kit: string; names: string[] }[]
}

const ORDER = ['full', 'degraded', 'missing']

function talliesOf(cells: Cell[]): StatusTally[] {
  return groupsOf(cells, ({ status, accepted }) => `${status} ${accepted}`)
    .map((alike) => ({ ...alike[0], amount: alike.length }))
    .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status))
}

export function byAgent({ cells, agents }: Audit): ByAgent {
  const parts = PARTS.filter((part) => cells.some((cell) => cell.part === part))
  const cellsOf = grouped(cells, ({ agent, part }) => `${agent} ${part}`)
  return {
    parts,
    rows: agents.map((agent) => ({
      agent,
      tallies: parts.map((part) => talliesOf(cellsOf.get(`${agent.id} ${part}`) ?? [])),
    })),
    items: groupsOf(cells, ({ part, kit }) => `${part}/${kit}`).map((own) => ({
      part: own[0].part,
      kit: own[0].kit,
      names: unique(own.map(({ name, required }) => (required ? `${name} (required)` : name))),
    })),
  }
}
