// What `kit import` tells a person.
import type { NotCarried } from '../../adapters/importer.ts'
import { agentIds } from '../../adapters/index.ts'
import { describeProblem } from '../../kit/errors.ts'
import { count, padded, styled, wrapped } from '../cli/terminal.ts'
import type { ImportReport } from './additions.ts'

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [[styled('bold', title), ...lines].join('\n')] : []

export const placesSection = (title: string, places: NotCarried[]): string[] =>
  section(
    title,
    places.map(({ reason, file, line }) => wrapped('  ', describeProblem({ file, line, message: reason }), 4)),
  )

/** By the shorter of the two lists. */
function audience(agents: string[]): string {
  const others = agentIds.filter((id) => !agents.includes(id))
  if (others.length === 0) return 'all agents'
  return others.length < agents.length ? `all agents but ${others.join(', ')}` : agents.join(', ')
}

export function describeImport({ imported, present, notCarried, variables }: ImportReport, dryRun?: boolean): string[] {
  const width = [...imported, ...present].reduce((most, { item }) => Math.max(most, Math.min(item.length, 40)), 0)
  const row = (item: string, text: string): string => wrapped(`  ${padded(item, width)}  `, text, 4)
  const title = `${dryRun ? 'Would import' : 'Imported'} ${count(imported.length, 'item')} into .kit/:`
  return [
    ...(imported.length === 0 ? ['There is nothing new to import.'] : []),
    ...section(
      title,
      imported.map(({ item, file, agents }) => row(item, `${file}, for ${audience(agents)}`)),
    ),
    ...section(
      'Read by every agent, or in the kit already (delete it there to import it anew):',
      present.map(({ item, file }) => row(item, file)),
    ),
    ...placesSection('Not carried:', notCarried),
    ...section(
      'Secrets were not copied. Set these variables where the agents start:',
      variables.map(({ name, item, file, line }) =>
        wrapped(`  ${name}  `, `for ${item}; the value is in ${file}${line ? `:${line}` : ''}`, 4),
      ),
    ),
  ]
}
