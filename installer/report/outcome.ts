// What each agent will have once a planned install is applied.
import type { ConfigGap, ProjectFiles } from '../../adapters/adapter.ts'
import { adapters, targetIds, targetsOf } from '../../adapters/index.ts'
import type { Problem } from '../../kit/errors.ts'
import type { Applied } from '../apply/plan.ts'
import { budgets } from '../audit/budgets.ts'
import { coverage } from '../audit/coverage.ts'
import { uncommitted } from '../audit/ignored.ts'
import { eraserWarnings } from '../import/erasers.ts'
import { withOriginals } from '../import/read-originals.ts'
import type { PlannedInstall } from '../plan/install.ts'
import { actionOf } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'
import type { Lockfile } from '../project/lockfile.ts'
import { type InstallOutcome, renewedApprovals } from './summary.ts'

/** A file that we create for one agent can hide the user's servers from another, which the kit need not serve. */
function sideEffects(before: ProjectFiles, after: ProjectFiles, agents: string[]): Problem[] {
  const served = targetIds(targetsOf(agents))
  const bystanders = adapters.filter(({ id, signs }) => !served.includes(id) && signs.some(before.exists))
  const configGaps = (project: ProjectFiles): ConfigGap[] =>
    bystanders.flatMap((adapter) => adapter.configGaps({ project, served })).filter(({ part }) => part === 'mcp')
  const known = configGaps(before).map(({ reason }) => reason)
  return configGaps(after).flatMap(({ reason, remedy }) =>
    known.includes(reason) ? [] : { message: reason, next: remedy },
  )
}

/** `ignored` are the warnings about files that git would not commit. */
export function expectedOutcome(
  disk: Disk,
  { plan, lockfile, own, warnings }: PlannedInstall,
  last: Lockfile | undefined,
): Omit<InstallOutcome, keyof Applied> & { ignored: Problem[] } {
  const project = projectFiles(disk, plan.changes)
  const { resolved } = lockfile
  const { cells, configGaps } = coverage(lockfile, project, [])
  return {
    cells: withOriginals(cells, disk, project, lockfile),
    configGaps,
    budgets: budgets(resolved, own, project),
    dir: disk.root,
    servedBefore: targetsOf(last?.resolved.agents ?? []).map(({ adapter }) => adapter),
    resolved,
    differences: plan.differences,
    ignored: uncommitted(disk, project, lockfile).problems.map(({ items: _, ...problem }) => problem),
    warnings: [...sideEffects(projectFiles(disk), project, resolved.agents), ...eraserWarnings(project), ...warnings],
  }
}

export function outcomeJson({
  dir,
  dryRun = false,
  changes,
  copies,
  cells,
  budgets,
  warnings,
  resolved,
  differences,
}: InstallOutcome): object {
  return {
    dir,
    dryRun,
    agents: resolved.agents,
    changes: changes.map((change) => ({ path: change.path, action: actionOf(change) })),
    gaps: cells.filter(({ status }) => status !== 'full'),
    approvals: targetsOf(resolved.agents).flatMap(({ adapter }) => renewedApprovals(adapter, differences)),
    budgets,
    warnings,
    copies,
  }
}
