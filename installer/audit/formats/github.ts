import type { Problem } from '../../../kit/errors.ts'
import { annotation } from '../../cli/github.ts'
import { MANIFEST } from '../../project/root.ts'
import { sentence } from '../entry-problems.ts'
import type { Audit } from '../project.ts'
import { cellFails, lockfileFails } from '../verdict.ts'
import { type AuditReport, conclusion, gapGroups, meters, naming, oneLine, problemSentence } from './digest.ts'
import { type Overview, overviews } from './overview.ts'

type Annotation = [level: Parameters<typeof annotation>[0], problem: Problem]

function annotations(audit: Audit, strict: boolean): Annotation[] {
  const gaps = gapGroups(audit, 20).map((gap): Annotation => {
    const { status, subject, agents, reason, remedy, accepted, file = MANIFEST, line, cells } = gap
    const level = accepted ? 'notice' : cells.some((cell) => cellFails(cell, strict)) ? 'error' : 'warning'
    const message = `${subject}: ${status} in ${agents.join(', ')}${accepted ? ' (accepted)' : ''}. ${reason}`
    return [level, { file, line, message, next: accepted ? undefined : remedy }]
  })
  return [
    ...audit.problems.map((problem): Annotation => [lockfileFails(audit, strict) ? 'error' : 'warning', problem]),
    ...audit.breaches.map((breach): Annotation => ['error', breach]),
    ...gaps,
    ...meters(audit).flatMap(({ label, amount, excess }): Annotation[] =>
      excess ? [['warning', { file: MANIFEST, message: `${label}: ${amount}. ${excess}` }]] : [],
    ),
    ...audit.drift.map((drift): Annotation => ['warning', drift]),
    ...audit.otherHooks.flatMap(({ event, command, files: [file], lacking }): Annotation[] =>
      lacking.length > 0
        ? [['notice', { file, message: `This ${event} hook is missing in ${lacking.join(', ')}: ${command}` }]]
        : [],
    ),
  ]
}

/** GitHub shows only the first few annotations of each level. */
function overviewLines({ title, rows }: Overview): string[] {
  return rows.map(({ look, label, text, code, fix, where }) => {
    const message = [`${title}: ${label}:`, code ? `${text} (${code}).` : sentence(text), where && `${where}.`, fix]
      .filter(Boolean)
      .join(' ')
    return annotation(look && look !== 'full' ? 'warning' : 'notice', '', { message: oneLine(message) })
  })
}

export function render(report: AuditReport): string {
  const { audits, strict, fleet } = report
  const { nameOf } = naming(audits)
  const lines = audits.flatMap((audit) =>
    annotations(audit, strict).map(([level, problem]) => {
      // An annotation's file is one of the workflow's own repository, which a fleet's are not.
      const shown = fleet ? { message: `${nameOf(audit.dir)}: ${problemSentence(problem)}` } : problem
      return annotation(level, audit.dir, { ...shown, message: oneLine(shown.message) })
    }),
  )
  const { lead, rest } = overviews(audits, fleet, nameOf)
  return [...lead.flatMap(overviewLines), ...lines, ...rest.flatMap(overviewLines), conclusion(report)].join('\n')
}
