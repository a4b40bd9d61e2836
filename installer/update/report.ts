// A review in words, for a terminal or a pull request.
import { posix } from 'node:path'
import { count, figure, styled } from '../cli/terminal.ts'
import type { PinMove, Review } from './review.ts'
import type { Running } from './running.ts'

export interface ReviewStyle {
  heading(text: string): string
  /** Text from a kit, which must stay text. */
  code(text: string): string
  bullet: string
  /** The most names in one list. Handlers, servers and commands are never cut short. */
  most: number
}

const oneLine = (text: string): string => text.trim().replaceAll('\n', '\\n')

export const TEXT: ReviewStyle = { heading: (text) => styled('bold', text), code: oneLine, bullet: '  ', most: 12 }

export const MARKDOWN: ReviewStyle = {
  heading: (text) => `### ${text}\n`,
  code(text) {
    const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0) + 1)
    return fence.length > 1 ? `${fence} ${oneLine(text)} ${fence}` : `\`${oneLine(text)}\``
  },
  bullet: '- ',
  most: 100,
}

function names(all: string[], { code, most }: ReviewStyle): string {
  const more = all.length > most ? ` and ${figure(all.length - most)} more` : ''
  return all.slice(0, most).map(code).join(', ') + more
}

function fileList(files: string[], style: ReviewStyle): string {
  let folder = posix.dirname(files[0] ?? '')
  while (!files.every((file) => file.startsWith(`${folder}/`))) folder = posix.dirname(folder)
  const below = files.map((file) => file.slice(folder.length + 1))
  if (files.length === 1) return names(files, style)
  return `in ${style.code(`${folder}/`)}: ${names(below, { ...style, most: Math.ceil(style.most / 3) })}`
}

function runningLines(
  { item, from, change, what, commands, grants = [], files }: Running,
  style: ReviewStyle,
): string[] {
  const { code, bullet } = style
  return [
    `${bullet}${change} ${code(item)} from ${code(from)}: ${what}`,
    ...commands.map((command) => `  ${bullet}runs ${code(command)}`),
    ...grants.map((grant) => `  ${bullet}${code(grant)}`),
    ...(files.length > 0 ? [`  ${bullet}${fileList(files, style)}`] : []),
  ]
}

function moveLine({ source, before, after }: PinMove, { code, bullet }: ReviewStyle): string {
  const move = before && after ? `${code(before)} to ${code(after)}` : after ? `new, at ${code(after)}` : 'removed'
  return `${bullet}${code(source)}: ${move}`
}

export function isEmpty({ runs, sources, added, changed, removed }: Review): boolean {
  return [runs, sources, added, changed, removed].every(({ length }) => length === 0)
}

export function report(review: Review, style: ReviewStyle): string {
  const { runs, approvals, sources, budget } = review
  const { heading, bullet } = style
  const section = (title: string, lines: string[], otherwise: string): string =>
    [heading(title), ...(lines.length > 0 ? lines : [bullet + otherwise])].join('\n')
  const items = (['added', 'changed', 'removed'] as const).flatMap((verb) =>
    review[verb].length > 0
      ? `${bullet}${count(review[verb].length, 'item')} ${verb}: ${names(review[verb], style)}`
      : [],
  )
  const over = budget.after > budget.limit ? ', which is over budget' : ''
  const size = `Skill list: ${figure(budget.before)} characters before, ${figure(budget.after)} of ${figure(budget.limit)} after${over}.`
  return [
    section(
      'What will now run',
      runs.flatMap((one) => runningLines(one, style)),
      'No new or changed code or command.',
    ),
    section(
      'Approvals',
      approvals.map((line) => bullet + line),
      'Nobody has to approve hooks again.',
    ),
    section('Items', items, 'None added, changed or removed.'),
    section('Budget', [], size),
    section(
      'Pins',
      sources.map((move) => moveLine(move, style)),
      'None moved.',
    ),
  ].join('\n\n')
}
