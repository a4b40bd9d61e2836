// An audit in the words and groups that every format shows. Nothing here is escaped yet.
import { basename, dirname } from 'node:path'
import type { Problem } from '../../../kit/errors.ts'
import { PART_TABLE, PARTS, type Part } from '../../../kit/parts.ts'
import { grouped, groupsOf, unique } from '../../../system/grouped.ts'
import { isInside, relativePath } from '../../../system/paths.ts'
import { count, figure, harmless, someOf } from '../../cli/terminal.ts'
import type { Cell } from '../coverage.ts'
import { sentence } from '../entry-problems.ts'
import type { Rollup } from '../fleet.ts'
import type { Audit, AuditedAgent, OptOut } from '../project.ts'
import { cellFails, fails, isGap, isOpenGap, lockfileFails } from '../verdict.ts'

export interface AuditReport {
  audits: Audit[]
  strict: boolean
  /** More than one folder was named. */
  fleet: boolean
}

/** Text from a repository, on one line and without the characters that carry styles to the terminal. */
export const oneLine = (text: string): string => harmless(text.replace(/[\t\n\r\u2028\u2029\ufdd0-\ufdef]+/g, ' '))

export const partTitle = (part: Part): string =>
  `${PART_TABLE[part].noun.replace(/^./, (first) => first.toUpperCase())}s`

export interface Row {
  label: string
  /** One for each agent. A setting has none for an agent that it is not meant for. */
  cells: (Cell | undefined)[]
  required: boolean
}

export interface Section {
  part: Part
  kit: string
  rows: Row[]
}

/** With `fold`, more than three items that fare alike share a row. Handlers always have their own. */
export function matrix({ cells, agents }: Audit, fold: boolean): Section[] {
  const rows: [Cell, ...Cell[]][] = []
  for (const cell of cells) {
    const row = rows.at(-1)
    const isSameItem = row?.[0].part === cell.part && row[0].name === cell.name
    if (isSameItem && row.every(({ agent }) => agent !== cell.agent)) row.push(cell)
    else rows.push([cell])
  }
  const rowOf = (label: string, row: [Cell, ...Cell[]]): Row => ({
    label,
    cells: agents.map(({ id }) => row.find(({ agent }) => agent === id)),
    required: row[0].required,
  })
  return groupsOf(rows, ([{ part, kit }]) => `${part}/${kit}`).map((section) => {
    const { part, kit } = section[0][0]
    const named = (row: [Cell, ...Cell[]]): Row => rowOf(row[0].name, row)
    if (!fold || part === 'hooks') return { part, kit, rows: section.map(named) }
    const alike = groupsOf(section, (row) =>
      row.map((cell) => [cell.agent, cell.status, cell.accepted, cell.required]).join(),
    )
    const folded = (group: (typeof alike)[number]): Row[] =>
      group.length > 3 ? [rowOf(count(group.length, PART_TABLE[part].noun), group[0])] : group.map(named)
    return { part, kit, rows: alike.flatMap(folded) }
  })
}

export interface GapGroup extends Pick<Cell, 'status' | 'reason' | 'remedy' | 'accepted' | 'file' | 'line'> {
  /** Such as "format, recap" or "skills/review". */
  subject: string
  agents: string[]
  cells: Cell[]
}

function subjectOf(cells: Cell[], most: number): string {
  const parts = PARTS.flatMap((part) => {
    const names = unique(cells.filter((cell) => cell.part === part).map(({ name }) => name))
    if (names.length === 0) return []
    return part === 'hooks'
      ? someOf(names, most)
      : `${PART_TABLE[part].noun}${names.length > 1 ? 's' : ''} ${someOf(names, most)}`
  })
  return parts.join('; ')
}

/** Gaps with one cause, the open ones first. `most` caps the names in each. */
export function gapGroups({ cells, agents: all }: Audit, most: number): GapGroup[] {
  // A remedy may name the very cell for `accept`, or all of its part.
  const keyOf = ({ part, name, agent, remedy }: Cell): string =>
    `${part}/${remedy.includes(`${part}/*@`) ? '*' : name}@${agent}`
  const remedyParts = (cell: Cell): string[] => cell.remedy.split(keyOf(cell))
  const names = new Map(all.map(({ id, name }) => [id, `. ${name} `]))
  // Sentences that differ only in the agent that they begin with have one cause.
  const general = ({ agent, reason }: Cell): string =>
    `. ${reason}`.replaceAll(`${names.get(agent)}`, '. The agent ').slice(2)
  const byCause = groupsOf(cells.filter(isGap), (cell) =>
    [cell.status, cell.accepted, general(cell), ...remedyParts(cell)].join('\0'),
  )
  const groups = byCause.flatMap((gaps) => {
    const items = groupsOf(gaps, ({ part, name }) => `${part}/${name}`)
    return groupsOf(items, (item) => item.map(({ agent }) => agent).join()).map((alike): GapGroup => {
      const [first] = alike[0]
      const own = alike.flat()
      const { status, accepted, file, line } = first
      const agents = unique(alike[0].map(({ agent }) => agent))
      const reason = agents.length > 1 ? general(first) : first.reason
      const keys = unique(own.map(keyOf))
      // Wildcards are few, and a list of them is there to be pasted.
      const remedy = remedyParts(first).join(someOf(keys, keys.every((key) => key.includes('*')) ? keys.length : most))
      return { status, reason, remedy, accepted, file, line, subject: subjectOf(own, most), agents, cells: own }
    })
  })
  const rank = ({ accepted, status, cells: [first] }: GapGroup): number =>
    (accepted ? 4 : 0) + (status === 'missing' ? 0 : 2) + (first?.file ? 0 : 1)
  return groups.sort((a, b) => rank(a) - rank(b))
}

export interface Meter {
  label: string
  used: number
  limit: number
  /** Such as "2,756 of 8,000 characters". */
  amount: string
  /** What happens, if it is over the limit. */
  excess?: string
}

export function meters({ budgets, agents }: Audit): Meter[] {
  if (!budgets) return []
  const meter = (label: string, used: number, limit: number, unit: string, excess?: string): Meter[] =>
    used > 0 ? [{ label, used, limit, amount: `${figure(used)} of ${figure(limit)} ${unit}`, excess }] : []
  const { used, limit, largest } = budgets.skills
  const over = `Over \`skillBudget\`. The largest: ${largest.map(({ name }) => name).join(', ')}. Shorten or \`disable\` some, or raise it.`
  return [
    ...meter('Project skill list', used, limit, 'characters', used > limit ? over : undefined),
    ...budgets.agents.flatMap((one) => {
      const label = `${agents.find(({ id }) => id === one.agent)?.name} ${one.name}`
      return meter(
        label,
        one.used,
        one.limit,
        one.unit,
        one.drops && `It will drop ${one.drops}. Shorten the ${one.name}.`,
      )
    }),
  ]
}

export const share = ({ used, limit }: Meter): number => (limit > 0 ? Math.min(1, used / limit) : 1)

export function describeOptOut({ kind, agents }: OptOut): string {
  const who = agents?.join(', ')
  if (kind === 'disable') return 'disabled'
  if (kind === 'agents') return `left out for ${who ?? 'every agent'} by its \`agents\` list`
  return `${kind === 'warn' ? '`mode: warn`' : 'gaps accepted'}${who ? ` in ${who}` : ''}`
}

export const placeOf = ({ file, line }: Pick<Problem, 'file' | 'line'>): string =>
  file ? `${file}${line ? `:${line}` : ''}` : ''

export function problemSentence(problem: Problem): string {
  const { file, message, next } = problem
  const place = file && !message.includes(file) ? `${placeOf(problem)}: ` : ''
  return `${place}${sentence(message)}${next ? ` ${next}` : ''}`
}

export const agentTitle = ({ name, version }: AuditedAgent): string => (version ? `${name} ${version}` : name)

export interface Notes {
  /** The agent or agents that they are about. */
  title: string
  notes: string[]
}

export const UNVERIFIED = 'Unverified: kit follows the documentation, and no test has run the real agent.'

export const windowsNotes = ({ agents }: Audit): Notes[] =>
  agents.flatMap((agent) => (agent.onWindows ? { title: `${agent.name} on Windows`, notes: [agent.onWindows] } : []))

export function agentNotes(audit: Audit): Notes[] {
  const { agents } = audit
  const unverified = agents.filter(({ verified }) => !verified)
  return [
    ...(unverified.length > 0 ? [{ title: unverified.map(agentTitle).join(', '), notes: [UNVERIFIED] }] : []),
    ...windowsNotes(audit),
    ...agents.flatMap((agent) => (agent.notes.length > 0 ? { title: agentTitle(agent), notes: agent.notes } : [])),
  ]
}

/** How a cell looks. What is expected of an agent that no test has run must not look like what is proved. */
export type Look = Cell['status'] | 'expected'

export const lookOf = ({ status, unverified }: Pick<Cell, 'status' | 'unverified'>): Look =>
  unverified && status === 'full' ? 'expected' : status

/** A status in a word or a sign, with a question mark where no test has seen the agent do it. */
export const doubted = (text: string, { status, unverified }: Pick<Cell, 'status' | 'unverified'>): string =>
  unverified && status !== 'missing' ? `${text}?` : text

export const SIGNS: Record<Cell['status'], string> = { full: '✓', degraded: '~', missing: '✗' }

const STATES: Record<Audit['state'], string> = {
  installed: 'installed',
  'no-kit': 'no kit',
  'lock-conflict': 'lockfile conflict',
  'lock-lost': 'lockfile lost',
  broken: 'broken',
}

export const shortPin = (pin: string): string => pin.replace(/^([\da-f]{7})[\da-f]{33,}$/, '$1')

const sourceNames = ({ sources }: Audit): string[] =>
  sources.flatMap(({ source, pin }) => (source === '.kit' ? [] : pin ? `${source} (${shortPin(pin)})` : source))

export function headline(audit: Audit): string {
  const { state, version, totals, agents } = audit
  if (state === 'no-kit') return 'This project does not use kit.'
  if (version === undefined) return 'This project cannot be audited in full.'
  const from = sourceNames(audit).join(', ')
  return `${totals}, for ${count(agents.length, 'agent')}. Installed by kit ${version}${from && ` from ${from}`}.`
}

/** Such as "3 gaps (1 in required items)" and "2 more accepted". */
function gapCounts(gaps: Cell[]): string[] {
  const open = gaps.filter(isOpenGap).length
  const accepted = gaps.length - open
  if (open === 0) return accepted > 0 ? ['No open gaps', `${figure(accepted)} accepted`] : ['No gaps']
  const required = gaps.filter((cell) => cellFails(cell, false)).length
  const inRequired = required > 0 ? ` (${figure(required)} in required items)` : ''
  return [count(open, 'gap') + inRequired, ...(accepted > 0 ? [`${figure(accepted)} more accepted`] : [])]
}

function passOrFail({ audits, strict, fleet }: AuditReport): string {
  const failing = audits.filter((audit) => fails(audit, strict)).length
  if (failing > 0)
    return fleet ? `The audit fails in ${figure(failing)} of ${count(audits.length, 'project')}.` : 'The audit fails.'
  const wouldFail = audits.some((audit) => fails(audit, true))
  return wouldFail ? 'The audit passes, and would fail with `--strict`.' : 'The audit passes.'
}

/** The last line of a report. It holds no text from a repository. */
export function conclusion(report: AuditReport): string {
  const { audits, fleet } = report
  if (!fleet && audits[0]?.state === 'no-kit' && audits[0].breaches.length === 0)
    return '`kit import` makes a kit of what is here, and `kit install` gives it to every agent.'
  const exceeded = audits.flatMap(meters).filter(({ excess }) => excess).length
  const unreadable = audits.filter((audit) => lockfileFails(audit, true)).length
  const breaches = audits.reduce((sum, audit) => sum + audit.breaches.length, 0)
  const without = fleet ? `${count(unreadable, 'project')} without a usable lockfile` : 'no usable lockfile'
  const facts = [
    ...(fleet || audits[0]?.version ? gapCounts(audits.flatMap(({ cells }) => cells.filter(isGap))) : []),
    ...(breaches > 0 ? [`${figure(breaches)} ${breaches === 1 ? 'breach' : 'breaches'} of policy`] : []),
    ...(exceeded > 0 ? [`${count(exceeded, 'budget')} exceeded`] : []),
    ...(unreadable > 0 ? [without] : []),
  ]
  return `${facts.join(', ').replace(/^./, (first) => first.toUpperCase())}. ${passOrFail(report)}`
}

/** The folder that holds all the projects, and each one's name from there. */
export function naming(audits: Audit[]): { base: string; nameOf(dir: string): string } {
  let base = dirname(audits[0]?.dir ?? '')
  for (const { dir } of audits) while (!isInside(base, dirname(dir)) && dirname(base) !== base) base = dirname(base)
  const names = new Map(audits.map(({ dir }) => [dir, relativePath(base, dir) || basename(dir) || dir]))
  return { base, nameOf: (dir) => names.get(dir) ?? dir }
}

export const FLEET_COLUMNS = ['Kit', 'Changed files', 'Gaps', 'Opt-outs', 'Other hooks']

/** A project's figures under `FLEET_COLUMNS`. */
export function fleetFigures({ state, version, drift, cells, optOuts, otherHooks }: Audit): string[] {
  const own = [drift.length, cells.filter(isOpenGap).length, optOuts.length]
  return [
    state === 'installed' ? `${version}` : STATES[state],
    ...own.map((amount) => (version === undefined ? '-' : figure(amount))),
    figure(otherHooks.length),
  ]
}

export interface RollupLine {
  status: 'missing' | 'degraded'
  /** Such as "missing for codex". */
  what: string
  projects: string[]
}

/** What a project does to more than three handlers alike is told once, for all of them. */
export function rollupGroups(
  rollups: Rollup[],
  nameOf: (dir: string) => string,
): { handlers: string[]; lines: RollupLine[] }[] {
  const facts = rollups.flatMap(({ handler, disabled, absent, missing, degraded }) => {
    const fact = (status: RollupLine['status'], what: string, dir: string) => ({ handler, status, what, dir })
    return [
      ...disabled.map((dir) => fact('missing', 'disabled', dir)),
      ...absent.map((dir) => fact('missing', 'not in the kit', dir)),
      ...missing.map(({ dir, agents }) => fact('missing', `missing for ${agents.join(', ')}`, dir)),
      ...degraded.map(({ dir, agents }) => fact('degraded', `degraded for ${agents.join(', ')}`, dir)),
    ]
  })
  const alike = grouped(facts, ({ what, dir }) => `${what}\0${dir}`)
  const told = facts.flatMap((fact) => {
    const same = alike.get(`${fact.what}\0${fact.dir}`) ?? []
    if (same.length <= 3) return { ...fact, handlers: [fact.handler] }
    return same[0] === fact ? { ...fact, handlers: same.map(({ handler }) => handler) } : []
  })
  return groupsOf(told, ({ handlers }) => handlers.join('\0')).map((group) => ({
    handlers: group[0].handlers,
    lines: groupsOf(group, ({ what }) => what).map((same) => ({
      status: same[0].status,
      what: same[0].what,
      projects: same.map(({ dir }) => nameOf(dir)),
    })),
  }))
}

/** Each kit and pin in use, with the projects that have it. */
export function versionsInUse(audits: Audit[], nameOf: (dir: string) => string): { kit: string; projects: string[] }[] {
  const uses = audits.flatMap((audit) =>
    sourceNames(audit).map((kit) => ({ kit: kit === 'default' ? `default (${audit.version})` : kit, dir: audit.dir })),
  )
  return groupsOf(uses, ({ kit }) => kit)
    .map((group) => ({ kit: group[0].kit, projects: group.map(({ dir }) => nameOf(dir)) }))
    .sort((a, b) => (a.kit < b.kit ? -1 : 1))
}
