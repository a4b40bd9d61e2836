// An agent that an item leaves out has it in full while it reads the original.
import { posix } from 'node:path'
import type { ProjectFiles } from '../../adapters/adapter.ts'
import { adapters } from '../../adapters/index.ts'
import { unlessRefused } from '../../kit/errors.ts'
import type { Item } from '../../kit/model.ts'
import { PARTS } from '../../kit/parts.ts'
import { unique } from '../../system/grouped.ts'
import type { Cell } from '../audit/coverage.ts'
import type { Disk } from '../project/disk.ts'
import type { Lockfile } from '../project/lockfile.ts'
import { HOW_TO_SHARE, markSpared } from './crowding.ts'
import { earlierItems } from './earlier.ts'
import { mainFile, originOf } from './files.ts'
import { groupOriginals, membersOf } from './groups.ts'
import { handMade } from './hand-made.ts'
import { findOriginals } from './originals.ts'
import { reads } from './survey.ts'

const READ: Partial<Cell> = { status: 'full', code: undefined, reason: '', remedy: '', accepted: false }
const SPARED: Partial<Cell> = {
  reason: "It has instructions of its own, and goes without other agents'.",
  remedy: HOW_TO_SHARE,
  accepted: true,
}

/** What changes in a cell, by `part/name@agent`. Of the subfolders, only those that a rule came from are searched. */
function byOriginals(disk: Disk, files: ProjectFiles, { resolved, entries }: Lockfile): Map<string, Partial<Cell>> {
  const origins = resolved.rules.flatMap(
    ({ name }) => originOf(files.text(`.kit/${mainFile('rules', name)}`) ?? '') ?? [],
  )
  const folders = origins
    .map((file) => `${posix.dirname(file).replace(/\/\.[^/]+$/, '')}/`)
    .filter((folder) => !/^\.\.?\/|^\//.test(folder))
  const project = handMade(disk, entries, new Set(), unique(folders))
  const items = PARTS.flatMap((part) => resolved[part].map((item): [string, Item] => [`${part}/${item.name}`, item]))
  const groups = groupOriginals(findOriginals(project).members, project, disk)
  const earlier = earlierItems(groups, new Map(items.filter(([, { agents }]) => agents)), files)
  markSpared(groups, earlier, new Map(items), { ...project, whole: files })
  return new Map(
    [...earlier].flatMap(([group, { name }]) =>
      adapters.flatMap((agent): [string, Partial<Cell>][] => {
        const key = `${group.lead.part}/${name}@${agent.id}`
        if (reads(agent, membersOf(group), project)) return [[key, READ]]
        return group.spared?.includes(agent) ? [[key, SPARED]] : []
      }),
    ),
  )
}

/** `files` is the project with any changes that are still to be made. */
export function withOriginals(cells: Cell[], disk: Disk, files: ProjectFiles, lockfile: Lockfile): Cell[] {
  if (!cells.some(({ code }) => code === 'left-out')) return cells
  // An original that cannot be read reaches no agent.
  const changes = unlessRefused(() => byOriginals(disk, files, lockfile))
  return cells.map((cell) =>
    cell.code === 'left-out' ? { ...cell, ...changes?.get(`${cell.part}/${cell.name}@${cell.agent}`) } : cell,
  )
}
