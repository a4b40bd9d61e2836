// Plans the install of a kit that is not written yet, in a project from which the originals are not yet gone.
import { type Problem, Refusal } from '../../kit/errors.ts'
import { readYaml } from '../../kit/load/yaml.ts'
import { unique } from '../../system/grouped.ts'
import { planInstall } from '../pipeline.ts'
import type { PlannedInstall } from '../plan/install.ts'
import type { Change } from '../plan/types.ts'
import { foldersOfRemoved } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import { lockfileText } from '../project/lockfile.ts'
import { LOCKFILE, MANIFEST } from '../project/root.ts'
import { type ImportDraft, kitChanges, type ProjectSetup } from './index.ts'
import { changedWithin } from './manifest.ts'
import { roomForSkills, usualListSizes } from './skill-room.ts'

/** `later` were planned on the files as `first` leave them. */
function joinChanges(first: Change[], later: Change[], disk: Disk): Change[] {
  const isLink = (real: string): boolean => disk.locateAbsolute(real).linked === true
  const earlier = new Map(first.flatMap((change) => (isLink(change.real) ? [] : [[change.real, change] as const])))
  const replaced = new Set(later.map(({ real }) => real))
  const joined = later.map((change) => {
    const before = earlier.get(change.real)?.before
    return before ? { ...change, before } : change
  })
  const keepsMode = ({ real, executable }: Change): boolean =>
    Boolean(disk.locateAbsolute(real).mode & 0o100) === Boolean(executable)
  const changesNothing = (change: Change): boolean =>
    earlier.has(change.real) && Boolean(change.after && change.before?.equals(change.after)) && keepsMode(change)
  return [
    ...first.filter(({ real }) => isLink(real) || !replaced.has(real)),
    ...joined.filter((change) => !changesNothing(change)),
  ]
}

async function planKit(disk: Disk, setup: ProjectSetup, draft: ImportDraft): Promise<PlannedInstall> {
  const plan = (manifest: string) => planInstall(disk, setup.lockfile, { manifest, unsaved: draft.files })
  const planned = await plan(draft.manifest)
  const edits = [...roomForSkills(setup, planned, disk), ...usualListSizes(setup, planned)]
  return edits.length > 0 ? plan(changedWithin(draft.manifest, edits)) : planned
}

/** An uninstall takes away a `kit.yaml` that only installs have written. This one now holds the only copy of something. */
function disownManifest({ plan, lockfile }: PlannedInstall): void {
  lockfile.manifest = undefined
  const change = plan.changes.find(({ path }) => path === LOCKFILE)
  if (change) change.after = Buffer.from(lockfileText(lockfile))
}

/** A problem in what is only about to be written, at the place that it came from. */
function atOriginal(problem: Problem, { items, manifest }: ImportDraft): Problem {
  const { lineOf } = readYaml(MANIFEST, manifest)
  const causes = [...items].filter(([{ lead }, item]) => {
    if (problem.file !== MANIFEST)
      return problem.file === `.kit/${item}.md` || problem.file?.startsWith(`.kit/${item}/`)
    const at = lead.part === 'settings' ? ['settings', lead.owner, ...lead.keys] : item.split('/')
    return lead.at !== undefined && lineOf(at) <= (problem.line ?? 0)
  })
  const { file, line } = causes.at(-1)?.[0].lead ?? problem
  return { ...problem, file, line }
}

/** `disk` is the project after the removals. The plan's changes include those, and the import. */
export async function planOnTop(
  disk: Disk,
  setup: ProjectSetup,
  draft: ImportDraft,
  removals: Change[],
): Promise<PlannedInstall> {
  const planned = await planKit(disk, setup, draft).catch((error) => {
    throw error instanceof Refusal ? new Refusal(error.problems.map((problem) => atOriginal(problem, draft))) : error
  })
  const { plan } = planned
  if (draft.report.imported.length > 0) disownManifest(planned)
  // The kit's copy is in place before an original goes.
  plan.changes = [...kitChanges(setup.disk, draft), ...joinChanges(removals, plan.changes, setup.disk)]
  plan.emptied = unique([...plan.emptied, ...foldersOfRemoved(removals, setup.disk.root)])
  return planned
}
