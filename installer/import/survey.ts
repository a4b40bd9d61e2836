// Works out, for one thing that a project has, which agents read it already and which go without.
import { posix } from 'node:path'
import type { Adapter, Layout } from '../../adapters/adapter.ts'
import type { Agent } from '../../adapters/define.ts'
import type { HandMade, NotCarried, Original } from '../../adapters/importer.ts'
import { adapters } from '../../adapters/index.ts'
import { valueAt } from '../splice/values.ts'
import { type Group, membersOf } from './groups.ts'
import type { OwnedOriginal } from './originals.ts'

export interface Candidate {
  original: OwnedOriginal
  /** The agents that are to get it from the kit. Undefined for all. */
  agents?: string[]
  /** Its text is a stand-in, and the install links these agents to the original. */
  bridged?: boolean
}

/** An install links every agent to `AGENTS.md` once the kit has one rule for all of them. */
const BRIDGE = 'Everything in this file applies to every coding agent.'
export const BRIDGE_NAME = 'agents-md-link'

export const idsOf = (agents: Agent[]): string[] => agents.map((agent) => agent.id)

/** Whether the agent gets one of these by itself. */
export function reads(agent: Agent, some: OwnedOriginal[], project: HandMade): boolean {
  return some.some((one) => {
    if (one.part === 'settings' || one.part === 'permissions') return one.owner === agent.id
    if (one.savedIn || (one.ownAgentOnly && one.owner === agent.id)) return one.owner === agent.id
    if (one.part !== 'skills') return agent.importer.reads(one, project)
    return agent.skills.reads.some(
      (folder) => project.files(posix.join(folder, ...one.file.split('/').slice(-2))).length > 0,
    )
  })
}

/** Whether the user has put something of this name where the agent's own would go. */
function hasOwn(
  { server, subagent, command }: Adapter,
  { part, name }: Original,
  project: HandMade,
  layout: Layout,
): boolean {
  const forms: Partial<Record<Original['part'], typeof server | typeof subagent | typeof command>> = {
    mcp: server,
    subagents: subagent,
    commands: command,
  }
  const form = forms[part]
  const [entry] = form?.({ name, from: '', command: name, description: name, prompt: name }, layout).entries ?? []
  if (entry?.kind === 'value') return valueAt(project.data(entry.path), entry.at) !== undefined
  return entry !== undefined && project.files(entry.path).length > 0
}

/** A copy in a folder that several agents share reaches all of them. */
function skillAgents(group: OwnedOriginal[], agents: Agent[], project: HandMade, left: NotCarried[]): Agent[] {
  const finds = (agent: Agent): boolean => reads(agent, group, project)
  const without = agents.filter((agent) => !finds(agent))
  const fragile = agents.find((agent) => agent.skills.mustBeUnique && finds(agent))
  const safe = without.filter((agent) => !fragile?.skills.reads.includes(agent.skills.folder))
  const unserved = without.filter((agent) => !safe.some((one) => agent.skills.reads.includes(one.skills.folder)))
  if (fragile && unserved.length > 0) {
    const names = unserved.map((agent) => agent.name).join(', ')
    const { folder } = fragile.skills
    const reason = `for ${names}, as ${fragile.name} would find it twice. Move it to ${folder}.`
    left.push({ file: group[0]?.file ?? '', reason })
  }
  return safe
}

export function meantFor({ part, only, owner }: OwnedOriginal): Agent[] {
  return adapters.filter(({ id }) => (part === 'settings' ? id === owner : (only?.includes(id) ?? true)))
}

function agentsWithout(group: Group, project: HandMade, left: NotCarried[]): Agent[] {
  const { lead, spared = [] } = group
  const members = membersOf(group)
  const layout = { project: project.whole, served: [] }
  return lead.part === 'skills'
    ? skillAgents(members, meantFor(lead), project, left)
    : meantFor(lead).filter(
        (agent) => !spared.includes(agent) && !reads(agent, members, project) && !hasOwn(agent, lead, project, layout),
      )
}

/** What the kit needs while the originals stay. `isLinked` says that an install has linked every agent to `AGENTS.md`. */
export function besideOriginals(group: Group, project: HandMade, isLinked: boolean, left: NotCarried[]): Candidate[] {
  const { file, line, ownAgentOnly } = group.lead
  if (ownAgentOnly) {
    left.push({ file, line, reason: `${ownAgentOnly} No other agent can have it.` })
    return []
  }
  const without = agentsWithout(group, project, left)
  const shared = membersOf(group).find(({ file }) => file === 'AGENTS.md')
  if (shared?.part !== 'rules') return [{ original: group.lead, agents: idsOf(without) }]
  // A bridge would show the text a second time to an agent that has its own copy, and bring it to one that is spared.
  const copies = membersOf(group).filter(({ file }) => !project.same(file, 'AGENTS.md'))
  const mustNotGet = (agent: Agent): boolean => group.spared?.includes(agent) || reads(agent, copies, project)
  const mayBridge = isLinked || !adapters.some((agent) => agent.rules.bridge && mustNotGet(agent))
  const bridged = without.filter((agent) => mayBridge && agent.rules.bridge)
  const rest = without.filter((agent) => !bridged.includes(agent))
  const isLead = project.same(group.lead.file, shared.file)
  const ways = [
    { original: { ...shared, name: BRIDGE_NAME, text: BRIDGE }, agents: isLinked ? [] : idsOf(bridged), bridged: true },
    { original: isLead ? { ...shared, name: 'agents-md' } : group.lead, agents: idsOf(rest) },
  ].filter((way) => way.agents.length > 0)
  return ways.length > 0 ? ways : [{ original: group.lead, agents: [] }]
}
