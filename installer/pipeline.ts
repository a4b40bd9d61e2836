// An install from end to end: sources, compile, plan, apply. Only the last step writes to the project.
import { currentScope, targetsOf } from '../adapters/index.ts'
import { type ApplyOptions, applyPlan } from './apply/plan.ts'
import { compile } from './compile/index.ts'
import { unguardedWarnings } from './doctor/unguarded.ts'
import { type PlannedInstall, planChanges } from './plan/install.ts'
import type { Disk } from './project/disk.ts'
import { readInstalled } from './project/installed.ts'
import type { Lockfile } from './project/lockfile.ts'
import { expectedOutcome } from './report/outcome.ts'
import type { InstallOutcome } from './report/summary.ts'
import { type InstallRequest, loadSources } from './sources/load.ts'

export async function planInstall(
  disk: Disk,
  last: Lockfile | undefined,
  request: InstallRequest,
): Promise<PlannedInstall> {
  const loaded = await loadSources(disk, last, request)
  const targets = targetsOf(loaded.kit.agents)
  const installed = readInstalled(disk, last, targets)
  const compiled = await compile(loaded, targets, installed.project, installed.isUsersSkill)
  if (currentScope() === 'user')
    compiled.wanted = (await import('./user/entries.ts')).userEntries(compiled.wanted, loaded.kit, installed.project)
  return planChanges(loaded, compiled, installed, request.movesKit)
}

export async function applyInstall(
  disk: Disk,
  planned: PlannedInstall,
  last: Lockfile | undefined,
  options: ApplyOptions,
): Promise<InstallOutcome> {
  const breaches = planned.lockfile.resolved.policy
    ? (await import('./policy/install.ts')).refuseNewBreaches(disk, planned)
    : []
  // Worked out before the disk changes, so that a dry run reports just what the install would.
  const { ignored, warnings, ...expected } = expectedOutcome(disk, planned, last)
  const applied = await applyPlan(disk, planned.plan, options)
  const unguarded = await unguardedWarnings(disk.root, planned.lockfile)
  return {
    ...expected,
    ...applied,
    dryRun: options.dryRun,
    warnings: [...breaches, ...ignored, ...unguarded, ...warnings],
  }
}
