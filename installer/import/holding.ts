// Decides which originals `--move` may take away: those that no agent in use would miss.
import { posix } from 'node:path'
import type { Agent } from '../../adapters/define.ts'
import { entryFile } from '../../adapters/importer.ts'
import { adapters, agentIds } from '../../adapters/index.ts'
import { wholeFolder } from '../../kit/native.ts'
import { namedPaths } from '../../kit/run-command.ts'
import { groupsOf, unique } from '../../system/grouped.ts'
import { isInstruction, whySpared } from './crowding.ts'
import { type Group, isSource, membersOf } from './groups.ts'
import type { ProjectSetup } from './index.ts'
import type { OwnedOriginal } from './originals.ts'
import { type Candidate, idsOf, meantFor, reads } from './survey.ts'

/** Why each group that keeps its originals does so. */
export type Held = Map<Group, string>

/** Answers of a hook that a handler does not pass on. */
const GRANTS = /(permissionDecision|behavior|decision)\W{1,8}(allow|approve)\b/

function mayGrant(one: OwnedOriginal, { disk }: ProjectSetup): boolean {
  if (one.part !== 'hooks' || (one.spec.on !== 'PreToolUse' && one.spec.on !== 'PermissionRequest')) return false
  const scripts = namedPaths(one.spec.run).map(({ path }) => (/\.\w+$/.test(path) ? `${disk.read(path)}` : ''))
  return [one.spec.run, ...scripts].some((text) => GRANTS.test(text))
}

/** The skills' folders that a hook, server or setting names, and the nested instructions that a text points to. */
function namedPlaces({ groups, project }: ProjectSetup): Set<string> {
  const places = unique(groups.flatMap(membersOf)).flatMap((one) => {
    if ('spec' in one || 'value' in one)
      return JSON.stringify('spec' in one ? one.spec : one.value).match(/\.\w+\/skills\/[\w.-]+/g) ?? []
    const text = 'body' in one ? one.body : one.part === 'rules' ? one.text : project.text(one.file)
    return text.split(/[^\w./-]+/).flatMap((word) => /^(?:\.*\/)*(.+\/(?:AGENTS|CLAUDE)\.md)\.?$/.exec(word)?.[1] ?? [])
  })
  return new Set(places)
}

/** The names of its files, if it is nothing but the instructions of one subfolder. */
function instructionNames(group: Group): string[] | undefined {
  const [glob = '', ...more] = (group.lead.part === 'rules' && group.lead.paths) || []
  const files = membersOf(group).flatMap((one) => [one.file, entryFile(one)])
  const isInFolder = (file: string): boolean => /\/[A-Z]+\.md$/.test(file) && posix.dirname(file) === wholeFolder(glob)
  const fits = more.length === 0 && !isSource(group.lead) && files.every(isInFolder)
  return fits ? unique(files.map((file) => posix.basename(file))).sort() : undefined
}

export class Holding {
  readonly held: Held = new Map()
  /** The instructions of subfolders that the install is to write where they were. */
  private readonly inPlace = new Set<Group>()
  private readonly setup: ProjectSetup
  private readonly leads: Set<OwnedOriginal>
  private readonly served: Agent[]
  /** Agents that the project uses, and the kit does not serve. */
  private readonly bystanders: Agent[]
  private readonly named: Set<string>

  constructor(setup: ProjectSetup, served: string[]) {
    this.setup = setup
    this.leads = new Set(setup.groups.map(({ lead }) => lead))
    this.served = adapters.filter(({ id }) => served.includes(id))
    this.bystanders = adapters.filter(({ id, signs }) => !served.includes(id) && signs.some(setup.project.whole.exists))
    this.named = namedPlaces(setup)
    // One rule for all agents would link each of them to AGENTS.md, so the instructions stay together.
    const crowded = this.served.find((agent) => setup.groups.some(({ spared }) => spared?.includes(agent)))
    for (const group of setup.groups) {
      const reason = crowded && isInstruction(group) ? whySpared(crowded) : this.whyAllStay(group)
      if (reason) this.held.set(group, reason)
    }
  }

  /** Grows with each decision, so that a plan can tell whether it still holds. */
  get decisions(): number {
    return this.held.size + this.inPlace.size
  }

  /** For an original that would do less from the kit. */
  weakened(group: Group, reason: string): void {
    if (!this.inPlace.has(group) && instructionNames(group)) this.inPlace.add(group)
    else this.held.set(group, reason)
  }

  /** Whether an install puts the kit's own in just its place. */
  private returns({ part, file, owner, ownAgentOnly }: OwnedOriginal): boolean {
    if (ownAgentOnly) return this.served.some(({ id }) => id === owner)
    const isInFolder = this.served.some(({ skills }) => skills.folder === posix.join(file, '../..'))
    return file === 'AGENTS.md' || (part === 'skills' && isInFolder)
  }

  /** An agent that reads it, and would get nothing from the kit. */
  private unservedReader(one: OwnedOriginal): Agent | undefined {
    const isReader = (agent: Agent): boolean => reads(agent, [one], this.setup.project)
    if (this.returns(one)) return undefined
    const owner = this.served.some(isReader) ? undefined : adapters.find(({ id }) => id === one.owner)
    return this.bystanders.find(isReader) ?? (owner && !this.served.includes(owner) ? owner : undefined)
  }

  private whySkillStays(skill: OwnedOriginal): string | undefined {
    const folder = posix.dirname(skill.file)
    if (this.setup.disk.locate(`${folder}/.git`).kind) return 'it is a repository of its own.'
    return this.named.has(folder) && !this.returns(skill)
      ? 'a hook, server or setting names a file in it.'
      : skill.stays
  }

  /** Why this one original stays, whatever comes of the others. */
  whyItStays(one: OwnedOriginal): string | undefined {
    const reader = this.unservedReader(one)
    if (reader) return `${reader.name} reads it, and the kit does not serve that agent.`
    if (one.part === 'skills') return this.whySkillStays(one)
    if (one.stays || this.isRegisteredAsItIs(one)) return one.stays
    if (one.lost?.length) return `the kit's goes without ${one.lost.join(', ')}.`
    return mayGrant(one, this.setup) ? 'it may allow a call, which a handler cannot.' : undefined
  }

  whyCopyStays(copy: OwnedOriginal, lead: OwnedOriginal): string | undefined {
    const isLeftOut =
      copy.part !== 'rules' && agentIds.includes(copy.owner) && lead.only?.includes(copy.owner) === false
    return isLeftOut ? `${lead.file} is not meant for its agent.` : this.whyItStays(copy)
  }

  /** Not one that others get too, where one of them also runs this agent's hooks and would get it twice. */
  private isRegisteredAsItIs(one: OwnedOriginal): boolean {
    if (one.part === 'hooks' && one.ownAgentOnly) return true
    const hasGuest = this.served.some(({ guest }) => guest?.of === one.owner)
    return one.part === 'hooks' && !!one.ownKeys && agentIds.includes(one.owner) && !hasGuest && this.leads.has(one)
  }

  private asMoved(group: Group): OwnedOriginal {
    const { lead } = group
    if (lead.part === 'rules' && this.inPlace.has(group)) return { ...lead, savedAs: instructionNames(group) }
    if (lead.part !== 'hooks' || !this.isRegisteredAsItIs(lead)) return lead
    if (lead.ownAgentOnly) return { ...lead, spec: { ...lead.spec, on: undefined } }
    return { ...lead, spec: { ...lead.spec, native: { [lead.owner]: { ...lead.ownKeys } } } }
  }

  /** An agent may read the rules and skills of several others, so those move together or not at all. */
  private whyAllStay(group: Group): string | undefined {
    const { lead, copies, variants } = group
    if (meantFor(lead).length === 0) return 'it is only for agents that kit does not know.'
    const own = this.whyItStays(lead)
    if (own || (lead.part !== 'rules' && lead.part !== 'skills')) return own
    const named = isSource(lead) ? undefined : membersOf(group).find(({ file }) => this.named.has(file))
    if (named && !instructionNames(group)) return `other instructions point to ${named.file}.`
    if (named) this.inPlace.add(group)
    if (variants[0]) return `${variants[0].file} differs from ${lead.file}. Make them the same, or delete one.`
    const copy = copies.find((one) => this.whyCopyStays(one, lead))
    return copy && `its copy ${copy.file} stays: ${this.whyCopyStays(copy, lead)}`
  }

  /** A file that holds several rules, or includes them, stays if one of them does. */
  private spread(): void {
    const { groups } = this.setup
    const rules = groups.filter(({ lead }) => lead.part === 'rules')
    const uses = rules.flatMap((group) =>
      membersOf(group).map((one) => ({ group, file: (one.part === 'rules' && one.includedBy) || one.file })),
    )
    const sharing = groupsOf(uses, ({ file }) => file).filter((users) => users.length > 1)
    for (let before = -1; before < this.held.size; ) {
      before = this.held.size
      for (const users of sharing) {
        const cause = users.find(({ group }) => this.held.has(group))?.group
        for (const { group, file } of cause ? users.filter((user) => !this.held.has(user.group)) : [])
          this.held.set(group, `${file} also holds ${cause?.lead.file}, which stays.`)
      }
    }
  }

  /** A rule for all agents links each of them to AGENTS.md, so one that has its own copy of that would get it twice. */
  private holdSharedRules(): void {
    const twice = [...this.held.keys()].find((group) => {
      const members = membersOf(group)
      return (
        members.some(({ file }) => file === 'AGENTS.md') &&
        members.some(({ file }) => !this.setup.project.same(file, 'AGENTS.md'))
      )
    })
    for (const group of twice ? this.setup.groups : []) {
      if (group.lead.part === 'rules' && !group.lead.paths && !this.held.has(group))
        this.held.set(group, 'AGENTS.md and its copies must move first.')
    }
  }

  /** The originals of a moving group that stay with their own agents. */
  staying = ({ lead, copies, variants }: Group): OwnedOriginal[] => [
    ...variants,
    ...copies.filter((copy) => this.whyCopyStays(copy, lead)),
  ]

  /** Each group that moves, and what the kit gets for it. */
  moving(): Map<Group, Candidate> {
    this.spread()
    this.holdSharedRules()
    this.spread()
    const free = this.setup.groups.filter((group) => !this.held.has(group))
    return new Map(
      free.map((group) => {
        const staying = this.staying(group)
        const agents = meantFor(group.lead).filter((agent) => !reads(agent, staying, this.setup.project))
        return [
          group,
          { original: this.asMoved(group), agents: agents.length === adapters.length ? undefined : idsOf(agents) },
        ]
      }),
    )
  }
}
