import { basename } from 'node:path'
import { count, figure } from '../../cli/terminal.ts'
import type { Status } from '../coverage.ts'
import { type Rollup, rollUp } from '../fleet.ts'
import type { Audit } from '../project.ts'
import { fails, isGap, isOpenGap } from '../verdict.ts'
import {
  type AuditReport,
  conclusion,
  FLEET_COLUMNS,
  fleetFigures,
  headline,
  type Look,
  lookOf,
  meters,
  naming,
  problemSentence,
  rollupGroups,
  versionsInUse,
} from './digest.ts'
import { overviewSection, projectSections, row, section, tag } from './html-project.ts'
import { type Content, html, prose } from './markup.ts'
import { overviews } from './overview.ts'
import { page } from './page.ts'

const BOXES = {
  full: ['full', '✓', 'full in every agent'],
  expected: ['expected', '✓?', 'no gap, but some agent is unverified'],
  partial: ['degraded', '~', 'a gap in some agent'],
  missing: ['missing', '✗', 'missing in every agent'],
  disabled: ['missing accepted', 'off', 'disabled'],
  absent: ['none', '·', 'not installed, or not known'],
} as const

const needsALook = (audit: Audit): boolean =>
  fails(audit, true) || audit.drift.length + audit.problems.length > 0 || meters(audit).some(({ excess }) => excess)

function overallStatus({ audits, strict, fleet }: AuditReport): Status {
  if (audits.some((audit) => fails(audit, strict))) return 'missing'
  return audits.some((audit) => needsALook(audit) || (!fleet && !audit.version)) ? 'degraded' : 'full'
}

function header(report: AuditReport, title: string, lines: Content, tiles: [label: string, amount: number][]): Content {
  const look = overallStatus(report)
  return [
    html`<h1>${title}</h1>${lines}<p class="verdict ${look}">${prose(conclusion(report))}</p>`,
    html`<div class="tiles">${tiles.map(([label, amount]) => html`<div><b data-tile="${amount > 0 && label}">${figure(amount)}</b>${label}</div>`)}</div>`,
  ]
}

function projectPage(report: AuditReport, audit: Audit): string {
  const { dir, version, cells, drift, optOuts, otherHooks } = audit
  const amountOf = (look: Look): number => cells.filter((cell) => lookOf(cell) === look).length
  const own: [string, number][] = [
    ['full', amountOf('full')],
    ...(amountOf('expected') > 0 ? [['full, but unverified', amountOf('expected')] as [string, number]] : []),
    ['degraded', amountOf('degraded')],
    ['missing', amountOf('missing')],
    ['changed files', drift.length],
    ['opt-outs', optOuts.length],
  ]
  const lines = html`<p class="soft">${dir}</p><p>${headline(audit)}</p>`
  const top = header(report, basename(dir), lines, [...(version ? own : []), ['other hooks', otherHooks.length]])
  return page(basename(dir), top, projectSections(audit, false))
}

/** `cells` are those of one handler in one project. */
function boxFor(cells: Audit['cells'], isDisabled: boolean): keyof typeof BOXES {
  if (cells.length === 0) return isDisabled ? 'disabled' : 'absent'
  if (!cells.some(isGap)) return cells.some(({ unverified }) => unverified) ? 'expected' : 'full'
  return cells.every(({ status }) => status === 'missing') ? 'missing' : 'partial'
}

function handlerBox({ dir, cells }: Audit, { handler, disabled }: Rollup): Content {
  const own = cells.filter(({ part, name }) => part === 'hooks' && name === handler)
  const gaps = own.filter(isGap)
  const [look, sign, meaning] = BOXES[boxFor(own, disabled.includes(dir))]
  const detail = gaps.map(({ status, agent }) => `${status} in ${agent}`).join(', ') || meaning
  return html`<td class="${look}" title="${handler}: ${detail}">${sign}</td>`
}

function fleetGrid({ audits, strict }: AuditReport, rollup: Rollup[], nameOf: (dir: string) => string): Content {
  // One project's own handler would be an empty column for all the rest.
  const shared = rollup.filter(
    ({ full, missing, degraded, disabled, absent }) =>
      absent.length > 0 || new Set([...missing, ...degraded].map(({ dir }) => dir)).size + disabled.length + full > 1,
  )
  const rows = audits.map((audit, at) => {
    const fine = !needsALook(audit) && audit.optOuts.length === 0
    const words = [
      ...audit.cells.filter(isGap).flatMap(({ name, agent }) => [name, agent]),
      ...audit.optOuts.map(({ item }) => item),
    ]
    const name = html`<th scope="row"><a href="#project-${at}">${nameOf(audit.dir)}</a> ${fails(audit, strict) && tag('missing', 'fails')}</th>`
    const figures = fleetFigures(audit).map((text) => html`<td class="${/^[0-]$/.test(text) && 'zero'}">${text}</td>`)
    const boxes = shared.map((one) => handlerBox(audit, one))
    return html`<tr data-row="${fine ? 'fine' : 'gap'}" data-words="${words.join(' ')}">${name}${figures}${boxes}</tr>\n`
  })
  const heads = [
    ['Project', ...FLEET_COLUMNS].map((title) => html`<th scope="col">${title}</th>`),
    shared.map(({ handler }) => html`<th scope="col" class="upright"><span>${handler}</span></th>`),
  ]
  const legend = Object.values(BOXES).map(([look, sign, meaning]) => html`<span>${tag(look, sign)} ${meaning}</span>`)
  const table = html`<table class="grid fleet"><thead><tr>${heads}</tr></thead><tbody>${rows}</tbody></table>`
  return html`<section><div class="scroll">${table}</div><p class="legend">${legend}</p></section>\n`
}

function fleetPage(report: AuditReport): string {
  const { audits, strict } = report
  const { base, nameOf } = naming(audits)
  const rollup = rollUp(audits)
  const having = (test: (audit: Audit) => boolean): number => audits.filter(test).length
  const title = count(audits.length, 'project')
  const top = header(report, title, html`<p class="soft">${base}</p>`, [
    ['failing', having((audit) => fails(audit, strict))],
    ['with gaps', having(({ cells }) => cells.some(isOpenGap))],
    ['with changed files', having(({ drift }) => drift.length > 0)],
    ['with opt-outs', having(({ optOuts }) => optOuts.length > 0)],
    ['without kit', having(({ state }) => state === 'no-kit')],
  ])
  const lacking = rollupGroups(rollup, nameOf).map(({ handlers, lines }) =>
    row(
      handlers.join(', '),
      lines.map(({ status, what, projects }) => html`<p>${tag(status, what)} ${projects.join(', ')}</p>`),
    ),
  )
  const problems = audits.flatMap(({ dir, problems: all }) =>
    all.map((one) => row(nameOf(dir), prose(problemSentence(one)))),
  )
  const kits = versionsInUse(audits, nameOf).map(({ kit, projects }) => row(kit, projects.join(', '), true))
  const details = audits.map((audit, at) => {
    const name = nameOf(audit.dir)
    const summary = html`<summary>${name}<small>${headline(audit)}</small></summary>`
    const sections = projectSections(audit, true)
    return html`<details id="project-${at}" data-words="${name}">${summary}${sections}</details>\n`
  })
  const { lead, rest } = overviews(audits, true, nameOf)
  return page(title, top, [
    lead.map(overviewSection),
    fleetGrid(report, rollup, nameOf),
    section('Where handlers are missing', lacking),
    section('Problems', problems),
    section('Kits in use', kits),
    rest.map(overviewSection),
    html`<h2>Each project</h2>`,
    details,
  ])
}

export function render(report: AuditReport): string {
  const [first] = report.audits
  return first && !report.fleet ? projectPage(report, first) : fleetPage(report)
}
