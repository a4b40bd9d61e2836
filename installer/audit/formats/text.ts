import { toAccept } from '../../../kit/gap.ts'
import { columns, count, figure, padded, type Style, someOf, styled, widthOf, wrapped } from '../../cli/terminal.ts'
import type { Cell } from '../coverage.ts'
import { rollUp } from '../fleet.ts'
import type { Audit, AuditedAgent } from '../project.ts'
import { fails } from '../verdict.ts'
import { byAgent, hasManyAgents, type StatusTally } from './by-agent.ts'
import {
  type AuditReport,
  agentNotes,
  conclusion,
  describeOptOut,
  doubted,
  FLEET_COLUMNS,
  fleetFigures,
  type GapGroup,
  gapGroups,
  headline,
  type Look,
  lookOf,
  matrix,
  meters,
  naming,
  oneLine,
  partTitle,
  problemSentence,
  rollupGroups,
  SIGNS,
  share,
  versionsInUse,
  windowsNotes,
} from './digest.ts'
import { type Overview, overviews } from './overview.ts'

const COLOURS: Record<Look, Style> = { full: 'green', expected: 'dim', degraded: 'yellow', missing: 'red' }
const MOST_LINES = 12
const MOST_NAMES = 6
const BAR = 16

const paragraph = (lead: string, text: string, hang?: number): string => wrapped(lead, oneLine(text), hang)
const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', styled('bold', title), ...lines] : []
const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0)

/** Rows in columns. A first cell that would push the others off the screen gets a line of its own. */
function table(rows: string[][], gap: string): string[] {
  const widths = (rows.find((row) => row.length > 1) ?? []).map((_, at) => widest(rows.map((row) => row[at] ?? '')))
  const rest = widths.slice(1).reduce((sum, width) => sum + gap.length + width, 0)
  const first = Math.max(2, Math.min(widest(rows.map((row) => (row.length > 1 && row[0]) || '')), columns() - rest))
  return rows.flatMap(([head = '', ...others]) => {
    if (others.length === 0) return head
    const tail = others.map((cell, at) => gap + padded(cell, widths[at + 1] ?? 0)).join('')
    return widthOf(head) > first ? [head, (' '.repeat(first) + tail).trimEnd()] : (padded(head, first) + tail).trimEnd()
  })
}

const heading = ({ id, verified }: AuditedAgent): string => styled('bold', verified ? id : `${id}?`)

const marked = (text: string, cell: Omit<StatusTally, 'amount'>): string =>
  styled(COLOURS[lookOf(cell)], doubted(text, cell) + (cell.accepted ? '*' : ''))

function legendLines(audit: Audit, withSigns: boolean, withRequired: boolean): string[] {
  const legend = [
    ...(withSigns ? Object.entries(SIGNS).map(([status, sign]) => `${sign} ${status}`) : []),
    ...(audit.cells.some(({ accepted }) => accepted) ? ['* accepted'] : []),
    ...(withRequired && audit.cells.some(({ required }) => required) ? ['! required'] : []),
    ...(audit.agents.some(({ verified }) => !verified) ? ['? unverified'] : []),
  ]
  return legend.length > 0 ? ['', styled('dim', legend.join('   '))] : []
}

function matrixLines(audit: Audit): string[] {
  const inWords = 26 + audit.agents.length * 'degraded*  '.length <= columns()
  const mark = (cell: Cell | undefined): string =>
    cell ? marked(inWords ? cell.status : SIGNS[cell.status], cell) : ''
  const rows = matrix(audit, true).flatMap(({ part, kit, rows: items }) => [
    [`${styled('bold', partTitle(part))} from ${oneLine(kit)}`],
    ...items.map(({ label, cells, required }) => [`  ${oneLine(label)}${required ? ' !' : ''}`, ...cells.map(mark)]),
  ])
  return [
    '',
    ...table([['', ...audit.agents.map(heading)], ...rows], inWords ? '  ' : ' '),
    ...legendLines(audit, !inWords, true),
  ]
}

/** The columns that do not fit go into a further table. */
function inBands(rows: string[][], gap: string): string[] {
  const widths = (rows[0] ?? []).map((_, at) => widest(rows.map((row) => row[at] ?? '')) + (at > 0 ? gap.length : 0))
  const tooWide = widths.findIndex((_, at) => at > 1 && widths.slice(0, at + 1).reduce((a, b) => a + b) > columns())
  if (tooWide < 0) return ['', ...table(rows, gap)]
  const first = rows.map((row) => row.slice(0, tooWide))
  const rest = rows.map((row) => row.toSpliced(1, tooWide - 1))
  return ['', ...table(first, gap), ...inBands(rest, gap)]
}

function byAgentLines(audit: Audit): string[] {
  const { parts, rows, items } = byAgent(audit)
  const tallied = (tallies: StatusTally[]): string =>
    tallies.map((one) => marked(`${figure(one.amount)} ${SIGNS[one.status]}`, one)).join('  ')
  const head = ['', ...parts.map((part) => styled('bold', partTitle(part)))]
  return [
    ...inBands([head, ...rows.map(({ agent, tallies }) => [heading(agent), ...tallies.map(tallied)])], '   '),
    ...legendLines(audit, true, false),
    '',
    ...items.map(({ part, kit, names }) => paragraph('', `${partTitle(part)} from ${kit}: ${someOf(names, 24)}`, 2)),
  ]
}

function coverageLines(audit: Audit): string[] {
  if (audit.cells.length === 0) return []
  return hasManyAgents(audit) ? byAgentLines(audit) : matrixLines(audit)
}

const canOnlyBeAccepted = ({ part, name, agent, remedy }: Cell): boolean =>
  [name, `${name}@${agent}`, `*@${agent}`].some((key) => remedy === toAccept(`${part}/${key}`))

/** With many agents, the gaps that only `accept` ends come last, agent by agent, and that remedy is given once. */
function gapLines(audit: Audit): string[] {
  const groups = gapGroups(audit, MOST_NAMES)
  const place = ({ agents }: GapGroup): number =>
    agents.length > 1 ? -1 : audit.agents.findIndex(({ id }) => id === agents[0])
  const usual = groups
    .filter(({ cells, accepted }) => hasManyAgents(audit) && !accepted && cells.every(canOnlyBeAccepted))
    .sort((a, b) => place(a) - place(b))
  const [open, closed] = [false, true].map((accepted) =>
    groups.filter((group) => group.accepted === accepted && !usual.includes(group)),
  )
  const lines = [open ?? [], usual, closed ?? []].flat().flatMap((group) => {
    const { status, subject, agents, reason, remedy, accepted } = group
    return [
      paragraph(
        `  ${padded(styled(COLOURS[status], status), 9)}`,
        `${subject} in ${agents.join(', ')}${accepted ? ' (accepted)' : ''}`,
      ),
      paragraph('    ', reason),
      ...(accepted || usual.includes(group) ? [] : [paragraph(`    ${styled('dim', 'Fix:')} `, remedy)]),
    ]
  })
  const example = usual[0]?.cells[0]
  if (!example) return lines
  const key = `${example.part}/${example.name}@${example.agent}`
  return [
    ...lines,
    '',
    paragraph('  ', `A gap without a fix is the agent's limit. If it is fine, add it to \`accept\`, as in ${key}.`),
  ]
}

/** With many agents, only the notes that say where no handler runs at all. */
function noteLines(audit: Audit): string[] {
  const all = agentNotes(audit)
  const shown = hasManyAgents(audit) ? windowsNotes(audit) : all
  const rest = '`kit audit --format markdown` and `--format html` also say what cannot be helped in each agent.'
  return [
    ...shown.flatMap(({ title, notes }) => [
      paragraph('  ', title, 4),
      ...notes.map((note) => paragraph('    - ', note)),
    ]),
    ...(shown.length < all.length ? [paragraph('  ', rest)] : []),
  ]
}

function budgetLines(audit: Audit): string[] {
  const rows = meters(audit).flatMap((meter) => {
    const filled = Math.ceil(share(meter) * BAR)
    const bar = `[${styled(meter.excess ? 'red' : 'green', '#'.repeat(filled))}${'.'.repeat(BAR - filled)}]`
    return [[`  ${meter.label}`, bar, meter.amount], ...(meter.excess ? [[paragraph('    ', meter.excess)]] : [])]
  })
  return table(rows, '  ')
}

function changedFileLines({ drift }: Audit): string[] {
  const lines = drift.slice(0, MOST_LINES).map((one) => paragraph('  ', problemSentence(one), 4))
  const rest = drift.length - lines.length
  return rest > 0 ? [...lines, `  and ${figure(rest)} more: see \`kit check\``] : lines
}

function overviewLines({ title, rows }: Overview): string[] {
  const width = widest(rows.map(({ label }) => label)) + 2
  const indent = ' '.repeat(width + 2)
  const lines = rows.flatMap(({ look, label, text, code, fix, where }) => [
    paragraph(`  ${padded(look ? styled(COLOURS[look], label) : label, width)}`, code ? `${text}: ${code}` : text),
    ...(where ? [paragraph(indent, where)] : []),
    ...(fix ? [paragraph(`${indent}${styled('dim', 'Fix:')} `, fix)] : []),
  ])
  return section(oneLine(title), lines)
}

function projectLines(audit: Audit): string[] {
  const { lead, rest } = overviews([audit], false, (dir) => dir)
  const { dir, problems, optOuts, otherHooks } = audit
  const entry = (text: string): string => paragraph('  ', text, 4)
  const others = otherHooks.flatMap(({ event, command, files, agents: having, lacking }) => [
    entry(`${event}: ${command.length > 200 ? `${command.slice(0, 200)}…` : command}`),
    paragraph(
      '    ',
      `In ${files.join(', ')}. Runs in ${having.join(', ') || 'no agent'}.${lacking.length > 0 ? ` Missing in ${lacking.join(', ')}.` : ''}`,
    ),
  ])
  return [
    styled('bold', oneLine(dir)),
    paragraph('', headline(audit)),
    ...lead.flatMap(overviewLines),
    ...section('Problems', problems.map(problemSentence).map(entry)),
    ...coverageLines(audit),
    ...section('Gaps', gapLines(audit)),
    ...section('Budgets', budgetLines(audit)),
    ...section(
      'Opt-outs',
      optOuts.map((one) => entry(`${one.item}: ${describeOptOut(one)}`)),
    ),
    ...section('Changed since the install', changedFileLines(audit)),
    ...section('Hooks that are not from kit', others.length > 0 || audit.version ? others : ['  None.']),
    ...rest.flatMap(overviewLines),
    ...section('Notes', noteLines(audit)),
  ]
}

function fleetLines({ audits, strict }: AuditReport): string[] {
  const { base, nameOf } = naming(audits)
  const { lead, rest } = overviews(audits, true, nameOf)
  const rows = audits.map((audit) => [
    oneLine(nameOf(audit.dir)),
    ...fleetFigures(audit).map(oneLine),
    fails(audit, strict) ? styled('red', 'fails') : '',
  ])
  const where = (projects: string[]): string =>
    projects.length === audits.length ? 'every project' : someOf(projects, MOST_LINES)
  const rollup = rollupGroups(rollUp(audits), nameOf).flatMap(({ handlers, lines }) => [
    paragraph('  ', handlers.join(', ')),
    ...lines.map(({ status, what, projects }) =>
      paragraph(`    ${styled(COLOURS[status], SIGNS[status])} `, `${what}: ${where(projects)}`),
    ),
  ])
  const problems = audits.flatMap(({ dir, problems: all }) =>
    all.map((problem) => paragraph('  ', `${nameOf(dir)}: ${problemSentence(problem)}`, 4)),
  )
  const kits = versionsInUse(audits, nameOf).map(({ kit, projects }) =>
    paragraph('  ', `${kit}: ${where(projects)}`, 4),
  )
  return [
    styled('bold', `${count(audits.length, 'project')} in ${oneLine(base)}`),
    ...lead.flatMap(overviewLines),
    '',
    ...table([['Project', ...FLEET_COLUMNS, ''].map((title) => title && styled('bold', title)), ...rows], '  '),
    ...section('Kits in use', kits),
    ...rest.flatMap(overviewLines),
    ...section('Where handlers are missing', rollup),
    ...section('Problems', problems),
  ]
}

export function render(report: AuditReport): string {
  const lines = report.fleet ? fleetLines(report) : report.audits.flatMap(projectLines)
  return [...lines, '', wrapped('', conclusion(report))].join('\n')
}
