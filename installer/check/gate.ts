// What a kit demands of a project: each required item in full, and its policy kept.
import type { ProjectFiles } from '../../adapters/adapter.ts'
import { PARTS } from '../../kit/parts.ts'
import { handlersOf } from '../../kit/permission.ts'
import { groupsOf, unique } from '../../system/grouped.ts'
import { type Cell, coverage } from '../audit/coverage.ts'
import { cellFails } from '../audit/verdict.ts'
import { type Breach, breaches, distinct, hiddenHookSwitches, hooksOff } from '../policy/breaches.ts'
import type { Lockfile } from '../project/lockfile.ts'
import { MANIFEST } from '../project/root.ts'
import type { FileProblem } from './changes.ts'

const asFileProblem = ({ rule: _rule, ...breach }: Breach): FileProblem => ({ ...breach, items: [] })

function nextStep({ code, remedy }: Cell): string {
  if (code === 'name-taken') return 'Rename or remove yours.'
  return code === 'agent-limit' ? `${remedy} Only that kit can accept the gap.` : remedy
}

/** One problem for each cause. Broken files are left to the comparison with the lockfile. */
function requiredGaps(project: ProjectFiles, lockfile: Lockfile): FileProblem[] {
  const keyOf = ({ part, name }: Cell): string => `${part}/${name}`
  const requirers = new Map<string, string | undefined>(
    PARTS.flatMap((part) =>
      lockfile.resolved[part].map(({ name, required }) => [`${part}/${name}`, required] as const),
    ),
  )
  const { cells: all, onlyInEditor } = coverage(lockfile, project, [])
  const gaps = all.filter((cell) => cellFails(cell, false))

  return groupsOf(gaps, (cell) => `${requirers.get(keyOf(cell))}\0${cell.reason}`).map((cells) => {
    const [{ file = MANIFEST, line, status, reason }] = cells
    const items = unique(cells.map(keyOf))
    const agents = unique(cells.map(({ agent }) => agent)).join(', ')
    const message = `the kit "${requirers.get(keyOf(cells[0]))}" requires ${items.join(', ')}: ${status} in ${agents}. ${reason}`

    const isWarning = cells.every((cell) => onlyInEditor.has(cell)) || undefined
    return { file, line, items, message, next: nextStep(cells[0]), isWarning }
  })
}

/** With `needsHooks`, hooks that are off fail even where no handler is required. */
export function gateProblems(
  root: string,
  project: ProjectFiles,
  lockfile: Lockfile,
  needsHooks = false,
): FileProblem[] {
  const inspected = { root, project, lockfile }
  const handlers = handlersOf(lockfile.resolved)
  const hidden = (): Breach[] => (handlers.some(({ required }) => required) ? hiddenHookSwitches(inspected) : [])
  const switches = needsHooks && handlers.length > 0 ? hooksOff(inspected) : hidden()

  const gaps = requiredGaps(project, lockfile)
  const isTold = ({ file, line, rule }: Breach): boolean =>
    rule === 'bypass' && line !== undefined && gaps.some((gap) => gap.file === file && gap.line === line)
  return [
    ...gaps,
    ...distinct([...breaches(inspected), ...switches])
      .filter((one) => !isTold(one))
      .map(asFileProblem),
  ]
}
