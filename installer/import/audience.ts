// Keeps an original from an agent for which the project has made another choice.
import { posix } from 'node:path'
import type { Agent } from '../../adapters/define.ts'
import { nearestEvent } from '../../adapters/families/own-hooks.ts'
import type { HandMade } from '../../adapters/importer.ts'
import { adapters } from '../../adapters/index.ts'
import type { Hook, Item } from '../../kit/model.ts'
import { ownEventOf } from '../../kit/native.ts'
import { grouped, unique } from '../../system/grouped.ts'
import { type Group, isSource, membersOf } from './groups.ts'
import { scriptKey } from './likeness.ts'
import type { OwnedOriginal } from './originals.ts'
import { idsOf, meantFor, reads } from './survey.ts'

const portKey = (agent: string, event: string | undefined, run: string): string => `${agent} ${event} ${scriptKey(run)}`

/** The hooks that an earlier move has brought into the kit for one agent alone. */
const portsIn = (items: Item[]): string[] =>
  (items as Hook[]).flatMap(({ run, native }) =>
    adapters.flatMap((agent) => {
      const event = ownEventOf({ native }, agent.id)
      return run && event ? portKey(agent.id, nearestEvent(event, agent), run) : []
    }),
  )

const skillsFolder = ({ file }: OwnedOriginal): string => posix.join(file, '../..')

/** By skills folder, the agents that have been given copies of its skills, or links to them, one by one. */
function choosers(groups: Group[]): Map<string, Agent[]> {
  const skills = groups.filter(({ lead }) => lead.part === 'skills')
  const byFolder = grouped(skills, (group) => membersOf(group).map(skillsFolder))
  return new Map(
    [...byFolder].map(([folder, some]) => {
      const others = new Set(some.flatMap(membersOf).map(skillsFolder))
      const isGiven = ({ skills }: Agent): boolean =>
        !skills.reads.includes(folder) && skills.reads.some((one) => others.has(one))
      return [folder, adapters.filter(isGiven)]
    }),
  )
}

/** What lies in a subfolder goes back there, for each agent that has a copy. */
function forItsOwners(group: Group): Group {
  const { lead, copies } = group
  const only = unique([lead, ...copies].map(({ owner }) => owner))
  const native = Object.fromEntries(only.map((id) => [id, { savedIn: lead.savedIn }]))
  return { ...group, lead: { ...lead, only, ...(lead.part === 'skills' && { fields: { native } }) } }
}

/**
 * An agent does not get a hook of which it has a port of its own. Nor does it get a skill from a folder of which it was
 * given only some. `own` are the items of the project's kit.
 */
export function withAudiences(groups: Group[], own: Item[], project: HandMade): Group[] {
  const ports = new Set(portsIn(own))
  const choosing = choosers(groups)

  function isLeftOut(group: Group, agent: Agent): boolean {
    const { lead, variants } = group
    if (lead.part === 'hooks') {
      const hasPort = variants.some(({ owner, ownAgentOnly }) => ownAgentOnly && owner === agent.id)
      return hasPort || ports.has(portKey(agent.id, lead.spec.on, lead.spec.run))
    }
    if (lead.part !== 'skills' || isSource(lead) || !choosing.get(skillsFolder(lead))?.includes(agent)) return false
    return !reads(agent, membersOf(group), project)
  }

  return groups.map((group) => {
    if (group.lead.savedIn) return forItsOwners(group)
    const meant = meantFor(group.lead)
    const kept = group.lead.ownAgentOnly ? meant : meant.filter((agent) => !isLeftOut(group, agent))
    return kept.length < meant.length ? { ...group, lead: { ...group.lead, only: idsOf(kept) } } : group
  })
}
