// Plans `kit import --move`: the import, the removal of the originals and the install, as one set of changes.
import type { NotCarried } from '../../adapters/importer.ts'
import { agentIds, targetIds, targetsOf } from '../../adapters/index.ts'
import { generators } from '../../adapters/installers/index.ts'
import { Refusal } from '../../kit/errors.ts'
import type { KitFiles } from '../../kit/model.ts'
import { listOf } from '../../kit/text.ts'
import { unique } from '../../system/grouped.ts'
import { contentHash } from '../cli/package.ts'
import { agentsFlag, chooseAgents, type InstallOptions } from '../install/command.ts'
import type { PlannedInstall } from '../plan/install.ts'
import type { Change } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import { otherKit } from '../project/other-kit.ts'
import { PendingDisk } from '../project/pending-disk.ts'
import { MANIFEST } from '../project/root.ts'
import { withList } from '../splice/yaml.ts'
import type { ImportReport } from './additions.ts'
import { type Group, membersOf } from './groups.ts'
import { Holding } from './holding.ts'
import { draftImport, type ImportDraft, onceEach, type ProjectSetup, readSetup } from './index.ts'
import { planOnTop } from './install-on-top.ts'
import type { OwnedOriginal } from './originals.ts'
import { removalsOf } from './removals.ts'

export interface Move {
  setup: ProjectSetup
  /** The project without the originals, on which the install is planned. */
  disk: Disk
  /** Its changes include the import and the removals. */
  planned: PlannedInstall
  report: ImportReport
  /** What goes into `.kit/`. */
  files: KitFiles
  going: OwnedOriginal[]
  removals: Change[]
  /** The originals that stay, although the kit could hold them. */
  kept: NotCarried[]
}

async function agentsToServe(
  { disk, project, manifest, lockfile }: ProjectSetup,
  options: InstallOptions,
): Promise<string[]> {
  const given = agentsFlag(options.agents) ?? listOf(manifest.agents) ?? lockfile?.resolved.agents
  if (given) return given
  const wanted = [...(await chooseAgents(disk, options)), ...generators.flatMap((tool) => tool.agents?.(project) ?? [])]
  return agentIds.filter((id) => wanted.includes(id))
}

/** The settings of each tool that has nothing left to do. */
function spentConfigs({ groups, left, project }: ProjectSetup, going: Set<OwnedOriginal>): string[] {
  return generators.flatMap(({ id, folder, configs }) => {
    const own = groups.flatMap(membersOf).filter(({ owner }) => owner === id)
    const isLeft = left.some(
      ({ file }) => configs.includes(file) || file.includes(`${folder}/`) || file.endsWith(`${folder}`),
    )
    return own.length > 0 && !isLeft && own.every((one) => going.has(one)) ? configs.filter(project.whole.exists) : []
  })
}

/** Holds back each original whose own agent would get less of it from the kit. */
function holdWeakened({ items }: ImportDraft, { lockfile }: PlannedInstall, holding: Holding): void {
  const gaps = new Map(lockfile.resolved.gaps.map((gap) => [`${gap.item}@${gap.agent}`, gap]))
  for (const [group, item] of items) {
    const isAgents = agentIds.includes(group.lead.owner)
    const owners = isAgents ? [group.lead, ...group.copies] : []
    const gap = owners.map(({ owner }) => gaps.get(`${item}@${owner}`)).find(Boolean)
    // An agent gets the very files of a skill, and a permission's original stays a setting.
    const isSame = group.lead.part === 'permissions' || (group.lead.part === 'skills' && gap?.status === 'degraded')
    if (gap && !isSame) holding.weakened(group, `from the kit it would not be the same. ${gap.reason}`)
  }
}

function keptOriginals({ groups }: ProjectSetup, holding: Holding): NotCarried[] {
  const ofGroup = (group: Group): NotCarried[] => {
    const reason = holding.held.get(group)
    const staying = reason ? [group.lead] : group.copies
    return staying.flatMap((one) => {
      const why = reason ?? holding.whyCopyStays(one, group.lead)
      return why && one.at?.length !== 0 ? { file: one.file, line: one.line, reason: why } : []
    })
  }
  return onceEach(groups.flatMap(ofGroup))
}

/** Each `item@agent` that the original's own list of agents has left out. That is no gap. */
function neverMeant({ items }: ImportDraft, agents: string[]): string[] {
  const served = targetIds(targetsOf(agents))
  return [...items].flatMap(([{ lead }, item]) =>
    served.filter((id) => lead.only?.includes(id) === false).map((id) => `${item}@${id}`),
  )
}

async function planWith(setup: ProjectSetup, holding: Holding, draft: ImportDraft, agents: string[]): Promise<Move> {
  const { disk: saved, project } = setup
  const going = [...draft.items.keys()].flatMap((group) => {
    const staying = holding.staying(group)
    return membersOf(group).filter((one) => !staying.includes(one))
  })
  const others = spentConfigs(setup, new Set(going))
  const removals = removalsOf(going, setup.groups.flatMap(membersOf), others, saved, project)
  const disk = new PendingDisk(saved.root, removals)
  const served = withList<string>(MANIFEST, draft.manifest, 'agents', () => agents)
  const manifest = withList<string>(MANIFEST, served, 'accept', (had) => unique([...had, ...neverMeant(draft, agents)]))
  const planned = await planOnTop(disk, setup, { ...draft, manifest }, removals)
  return {
    setup,
    disk,
    planned,
    report: draft.report,
    files: draft.files,
    going,
    removals,
    kept: keptOriginals(setup, holding),
  }
}

/** Only a report where there is nothing to import, and no kit to install. */
export async function planMove(
  disk: Disk,
  options: InstallOptions & { merge?: boolean },
): Promise<Move | ImportReport> {
  const setup = readSetup(disk, options.merge)
  const { lockfile } = setup
  if (setup.groups.length === 0 && !setup.saved) return draftImport(setup).report
  if (lockfile && lockfile.kit.hash !== contentHash) throw new Refusal(otherKit(lockfile, 'install'))
  const agents = await agentsToServe(setup, options)
  const holding = new Holding(setup, targetIds(targetsOf(agents)))
  // Each round holds back more, and most moves take one.
  for (;;) {
    const draft = draftImport(setup, holding.moving())
    const before = holding.decisions
    for (const [group, reason] of draft.refused) holding.held.set(group, reason)
    if (draft.refused.size > 0) continue
    const move = await planWith(setup, holding, draft, agents)
    holdWeakened(draft, move.planned, holding)
    if (holding.decisions === before) return move
  }
}
