// What a move adds to `kit.yaml` so that the skills have the room that they had.
import { targetsOf } from '../../adapters/index.ts'
import { DEFAULT_SKILL_BUDGET, type SkillListing } from '../../kit/model.ts'
import { budgets } from '../audit/budgets.ts'
import type { PlannedInstall } from '../plan/install.ts'
import type { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'
import { readListing } from '../project/own-skills.ts'
import { valueAt } from '../splice/values.ts'
import { isSource, membersOf } from './groups.ts'
import type { ProjectSetup } from './index.ts'
import { meantFor, reads } from './survey.ts'

type Edit = { at: string[]; value: unknown }

/** The skills that the project already has are within its budget, unless someone has chosen one. */
export function roomForSkills(
  { manifest }: ProjectSetup,
  { lockfile: { resolved }, own }: PlannedInstall,
  disk: Disk,
): Edit[] {
  const { used } = budgets(resolved, own, projectFiles(disk)).skills
  const isChosen = manifest.skillBudget !== undefined || resolved.skillBudget !== DEFAULT_SKILL_BUDGET
  return isChosen || used <= resolved.skillBudget ? [] : [{ at: ['skillBudget'], value: Math.ceil(used / 1000) * 1000 }]
}

/**
 * An install gives an agent's list of skills more room. Where the agent has been cutting that list, each request would
 * grow, so the kit keeps the agent's usual value.
 */
export function usualListSizes({ groups, project }: ProjectSetup, { lockfile: { resolved } }: PlannedInstall): Edit[] {
  return targetsOf(resolved.agents).flatMap(({ adapter: agent }) => {
    const { setting, budget } = agent.skills
    if (setting?.usual === undefined) return []
    const at = ['settings', agent.id, ...setting.at]
    const isChosen =
      valueAt(project.whole.data(agent.path(setting.file)), setting.at) !== undefined ||
      resolved.settings.some((one) => one.agents?.includes(agent.id) && `${one.at}` === `${setting.at}`)
    // The model may call a command too, so those are in the same list.
    const listed = groups
      .filter(({ lead }) => (lead.part === 'skills' || lead.part === 'commands') && !lead.savedIn)
      .filter((group) =>
        isSource(group.lead) ? meantFor(group.lead).includes(agent) : reads(agent, membersOf(group), project),
      )
      .map(({ lead }): SkillListing => readListing(lead.name, project.text(lead.file)))
    return !isChosen && budget?.(listed, project.whole).drops ? { at, value: setting.usual } : []
  })
}
