import { count, someOf } from '../../cli/terminal.ts'
import type { Cell } from '../coverage.ts'
import { rollUp } from '../fleet.ts'
import type { Audit, AuditedAgent } from '../project.ts'
import { fails } from '../verdict.ts'
import { byAgent, hasManyAgents } from './by-agent.ts'
import {
  type AuditReport,
  agentNotes,
  agentTitle,
  conclusion,
  describeOptOut,
  doubted,
  FLEET_COLUMNS,
  fleetFigures,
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
  versionsInUse,
} from './digest.ts'
import { type Overview, overviews } from './overview.ts'

const SIGNS: Record<Look, string> = { full: '🟢', expected: '⚪', degraded: '🟡', missing: '🔴' }

const entities = (text: string, special: RegExp): string =>
  text.replace(special, (character) => `&#${character.charCodeAt(0)};`)

/** Parsers disagree about backticks and bars in a table's code spans, and agree about entities. */
function code(given: string): string {
  const text = oneLine(given)
  return /^[^`|\\<]+$/.test(text) ? `\`${text}\`` : `<code>${entities(text, /[!-,:-@[-`{-~]/g)}</code>`
}

/** Keeps the backticks of our own sentences. Words that GitHub would turn into links or mentions become code too. */
function prose(text: string): string {
  const pieces = oneLine(text).split(/(`[^`]+`)/)
  const word = (one: string): string =>
    /@|:\/\/|www\.|#\d/i.test(one) ? code(one) : entities(one, /[\\`*~[\]<>&|$#]|(?<![a-z\d])_|_(?![a-z\d])/gi)
  // Touching code spans would run together.
  const joined = pieces
    .map((piece, at) => (at % 2 ? code(piece.slice(1, -1)) : piece.replace(/\S*[^\s,]/g, word)))
    .join('')
  return joined.replaceAll('``', '` `')
}

const table = (head: string[], rows: string[][]): string[] =>
  rows.length > 0 ? [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`) : []
const list = (items: string[]): string[] => items.map((item) => `- ${item}`)
const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', `### ${title}`, '', ...lines] : []
const codes = (names: string[]): string => names.map(code).join(', ')
const statusOf = (cell: Pick<Cell, 'status' | 'accepted' | 'unverified'>, amount?: number): string =>
  [SIGNS[lookOf(cell)], amount, doubted(cell.status, cell), cell.accepted && '(accepted)'].filter(Boolean).join(' ')
const heading = (agent: AuditedAgent): string => prose(agentTitle(agent) + (agent.verified ? '' : ' (unverified)'))

function matrixLines(audit: Audit): string[] {
  const rows = matrix(audit, true).flatMap(({ part, kit, rows: items }) =>
    items.map(({ label, cells, required }, at) => [
      at === 0 ? partTitle(part) : '',
      code(label) + (required ? ' (required)' : ''),
      code(kit),
      ...cells.map((cell) => (cell ? statusOf(cell) : '')),
    ]),
  )
  return table(['Part', 'Name', 'Kit', ...audit.agents.map(heading)], rows)
}

function byAgentLines(audit: Audit): string[] {
  const { parts, rows, items } = byAgent(audit)
  if (parts.length === 0) return []
  const lines = rows.map(({ agent, tallies }) => [
    heading(agent),
    ...tallies.map((ofPart) => ofPart.map((one) => statusOf(one, one.amount)).join(', ')),
  ])
  return [
    ...table(['Coding agent', ...parts.map(partTitle)], lines),
    '',
    ...list(items.map(({ part, kit, names }) => `${partTitle(part)} from ${code(kit)}: ${prose(someOf(names, 50))}`)),
  ]
}

function overviewLines({ title, rows }: Overview): string[] {
  const hasProjects = rows.some(({ where }) => where)
  const lines = rows.map(({ look, label, text, code: given, fix, projects }) => [
    look ? `${SIGNS[look]} ${label}` : label,
    [prose(text), given && code(given), fix && `Fix: ${prose(fix)}`].filter(Boolean).join(' '),
    ...(hasProjects ? [`${projects.length}: ${codes(projects)}`] : []),
  ])
  return section(prose(title), table(['', 'What', ...(hasProjects ? ['Projects'] : [])], lines))
}

function projectLines(audit: Audit): string[] {
  const { lead, rest } = overviews([audit], false, (one) => one)
  const { dir, problems, optOuts, drift, otherHooks } = audit
  const gaps = gapGroups(audit, 20).map((gap) => [
    statusOf(gap),
    prose(gap.subject),
    gap.agents.join(', '),
    prose(gap.reason),
    gap.accepted ? '' : prose(gap.remedy),
  ])
  const budgets = meters(audit).map(({ label, amount, excess }) => [
    label,
    amount,
    excess ? `🔴 ${prose(excess)}` : '🟢',
  ])
  const others = otherHooks.map(({ event, command, files, agents: having, lacking }) => [
    code(event),
    code(command),
    codes(files),
    having.join(', '),
    lacking.join(', '),
  ])
  const notes = agentNotes(audit).flatMap(({ title, notes: own }) => own.map((note) => prose(`${title}: ${note}`)))
  return [
    `## Audit of ${code(dir)}`,
    '',
    prose(headline(audit)),
    ...lead.flatMap(overviewLines),
    ...section('Problems', list(problems.map(problemSentence).map(prose))),
    ...section('What each agent gets', hasManyAgents(audit) ? byAgentLines(audit) : matrixLines(audit)),
    ...section('Gaps', table(['Status', 'What', 'Agents', 'Reason', 'Remedy'], gaps)),
    ...section('Budgets', table(['Budget', 'Use', 'Status'], budgets)),
    ...section('Opt-outs', list(optOuts.map((one) => `${code(one.item)}: ${describeOptOut(one)}`))),
    ...section('Changed since the install', list(drift.map(problemSentence).map(prose))),
    ...section('Hooks that are not from kit', table(['Event', 'Command', 'File', 'Runs in', 'Missing in'], others)),
    ...rest.flatMap(overviewLines),
    ...section('Notes', list(notes)),
  ]
}

function fleetLines({ audits, strict }: AuditReport): string[] {
  const { base, nameOf } = naming(audits)
  const { lead, rest } = overviews(audits, true, nameOf)
  const rows = audits.map((audit) => [
    code(nameOf(audit.dir)),
    ...fleetFigures(audit).map(prose),
    fails(audit, strict) ? '🔴 fails' : 'passes',
  ])
  const rollup = rollupGroups(rollUp(audits), nameOf).flatMap(({ handlers, lines }) =>
    lines.map(({ status, what, projects }) => [codes(handlers), `${SIGNS[status]} ${what}`, codes(projects)]),
  )
  const kits = versionsInUse(audits, nameOf).map(({ kit, projects }) => [code(kit), codes(projects)])
  const problems = audits.flatMap(({ dir, problems: all }) =>
    all.map((problem) => `${code(nameOf(dir))}: ${prose(problemSentence(problem))}`),
  )
  return [
    `## Audit of ${count(audits.length, 'project')} in ${code(base)}`,
    ...lead.flatMap(overviewLines),
    ...section('Projects', table(['Project', ...FLEET_COLUMNS, 'Result'], rows)),
    ...section('Kits in use', table(['Kit', 'Projects'], kits)),
    ...rest.flatMap(overviewLines),
    ...section('Where handlers are missing', table(['Handler', 'Status', 'Projects'], rollup)),
    ...section('Problems', list(problems)),
  ]
}

export function render(report: AuditReport): string {
  const lines = report.fleet ? fleetLines(report) : report.audits.flatMap(projectLines)
  return [...lines, '', conclusion(report)].join('\n')
}
