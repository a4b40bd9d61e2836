// The checks that start from the pinned sources, and believe nothing else that the lockfile says.
import type { ProjectFiles } from '../../adapters/adapter.ts'
import { Refusal } from '../../kit/errors.ts'
import { PARTS } from '../../kit/parts.ts'
import { handlersOf } from '../../kit/permission.ts'
import { unique } from '../../system/grouped.ts'
import { contentHash } from '../cli/package.ts'
import { planInstall } from '../pipeline.ts'
import type { Wanted } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import type { Lockfile } from '../project/lockfile.ts'
import { otherKit } from '../project/other-kit.ts'
import { LOCKFILE, MANIFEST } from '../project/root.ts'
import type { FileProblem } from './changes.ts'
import { gateProblems } from './gate.ts'
import { rebuildProblems } from './rebuild.ts'
import { requireProblems } from './require.ts'

export interface Demands {
  rebuild?: boolean
  require?: string[]
  min?: string
}

export interface SourceProblems {
  /** Against what the kits demand. */
  unmet: FileProblem[]
  /** Files that are not what the sources build. */
  unlike: FileProblem[]
}

/** Another version of kit writes other bytes. Still, each agent must have been given what is required, and what starts it. */
function neverInstalled(last: Lockfile, built: Lockfile): FileProblem[] {
  const keysOf = ({ entries }: { entries: Wanted[] }): string[] =>
    entries.flatMap(({ items, agents }) => items.flatMap((item) => agents.map((agent) => `${item}@${agent}`)))
  const itemsOf = ({ resolved }: Lockfile) =>
    PARTS.flatMap((part) => resolved[part].flatMap(({ name, required }) => (required ? `${part}/${name}` : [])))
  const required = itemsOf(built)
  const recorded = itemsOf(last)
  const placed = new Set(keysOf(last))
  const events = handlersOf(built.resolved).flatMap(({ required, on }) => (required ? `events/${on[0]}` : []))
  const needed = new Set([...required, ...events])
  const lost = [
    ...required.filter((item) => !recorded.includes(item)),
    ...keysOf(built).filter((key) => needed.has(key.slice(0, key.lastIndexOf('@'))) && !placed.has(key)),
  ]
  const message = `the pinned sources require ${unique(lost).join(', ')}, which this install does not have.`
  return lost.length > 0 ? [{ file: LOCKFILE, items: [], message, next: 'Run `kit update`.' }] : []
}

function cannotRebuild(last: Lockfile): FileProblem {
  const { message, next } = otherKit(last, 'check --rebuild')
  return { file: LOCKFILE, items: [], message: `the run time cannot be rebuilt: ${message} ${next}` }
}

export async function sourceProblems(
  disk: Disk,
  project: ProjectFiles,
  last: Lockfile,
  demands: Demands,
): Promise<SourceProblems> {
  const { rebuild, require: required, min } = demands
  const sameKit = last.kit.hash === contentHash
  const unmet = rebuild && !sameKit ? [cannotRebuild(last)] : []
  if (!sameKit && !required) return { unmet: [...unmet, ...gateProblems(disk.root, project, last)], unlike: [] }
  try {
    if (required) unmet.push(...requireProblems(disk, last, required, min))
    const planned = await planInstall(disk, last, {})
    unmet.push(...gateProblems(disk.root, project, planned.lockfile, required !== undefined))
    return { unmet, unlike: sameKit ? rebuildProblems(disk, planned) : neverInstalled(last, planned.lockfile) }
  } catch (error) {
    if (!required || !(error instanceof Refusal)) throw error
    // A policy that cannot be read is not kept.
    return {
      unmet: [...unmet, ...error.problems.map((one) => ({ ...one, file: one.file ?? MANIFEST, items: [] }))],
      unlike: [],
    }
  }
}
