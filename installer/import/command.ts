import { Refusal } from '../../kit/errors.ts'
import { apply, exclusively } from '../apply/index.ts'
import { count, print, printJson } from '../cli/terminal.ts'
import type { InstallOptions } from '../install/command.ts'
import { applyInstall } from '../pipeline.ts'
import { Disk } from '../project/disk.ts'
import { findProject, refuseBadPlace } from '../project/root.ts'
import { refuseOutsideCone, refusePartialCheckout, refuseSkippedInstall } from '../project/sparse.ts'
import { outcomeJson } from '../report/outcome.ts'
import { summary } from '../report/summary.ts'
import type { ImportReport } from './additions.ts'
import { planImport } from './index.ts'
import { planMove } from './move.ts'
import { describeImport, placesSection } from './report.ts'
import { toDo } from './to-do.ts'

interface Options extends InstallOptions {
  move?: boolean
  merge?: boolean
}

const NEXT =
  'Next: `kit install`, and keep the originals. Or `kit import --move`, which leaves the kit as the only copy.'

function show(dir: string, report: ImportReport, { dryRun, json }: Options): void {
  if (json) printJson({ dir, dryRun, ...report })
  else print([...describeImport(report, dryRun), ...(report.imported.length > 0 && !dryRun ? [NEXT] : [])].join('\n\n'))
}

async function copy(disk: Disk, options: Options): Promise<void> {
  if (options.agents)
    throw new Refusal({ message: '--agents is for the install that --move makes.', next: 'Add --move.' })
  const { report, changes } = planImport(disk, options.merge)
  if (!options.dryRun) apply(disk, changes)
  show(disk.root, report, options)
}

async function move(saved: Disk, options: Options): Promise<void> {
  const { dryRun, json } = options
  const planned = await planMove(saved, options)
  if (!('going' in planned)) return show(saved.root, planned, options)
  const { disk, setup, report, removals, kept } = planned
  if (!setup.lockfile) refuseSkippedInstall(saved)
  refusePartialCheckout(saved, planned.planned.lockfile)
  refuseOutsideCone(saved, planned.planned.lockfile)
  const todo = toDo(planned)
  const keepCopiesOf = removals.map(({ real }) => real)
  const { copies, ...outcome } = await applyInstall(disk, planned.planned, setup.lockfile, { ...options, keepCopiesOf })
  const removed = removals.map(({ path }) => path)
  if (json)
    return printJson({ dir: disk.root, dryRun, ...report, removed, kept, todo, copies, install: outcomeJson(outcome) })
  const where = copies ? ` Copies of those that changed are in ${copies}` : ''
  const moved = `${dryRun ? 'Would take' : 'Took'} the originals out of ${count(removed.length, 'file')}.${where}`
  const parts = [
    summary({
      ...outcome,
      undo: removed.length > 0 ? '`kit uninstall`, then restore the originals from git' : undefined,
    }),
    ...describeImport(report, dryRun),
    ...(removed.length > 0 ? [moved] : []),
    ...placesSection('These originals stay, and their agents go on reading them:', kept),
    ...placesSection('Left to do:', todo),
  ]
  print(parts.join('\n\n'))
}

export async function run(_: string[], options: Options): Promise<number> {
  const project = findProject(options.C)
  refuseBadPlace(project)
  const work = options.move ? move : copy
  await (options.dryRun
    ? work(new Disk(project), options)
    : exclusively(project, () => work(new Disk(project), options)))
  return 0
}
