// Sorts the originals into one group for each thing, however many agents and tools have it.
import type { Agent } from '../../adapters/define.ts'
import type { HandMade } from '../../adapters/importer.ts'
import { generators } from '../../adapters/installers/index.ts'
import { groupsOf } from '../../system/grouped.ts'
import { recordOf } from '../../system/values.ts'
import type { Disk } from '../project/disk.ts'
import { commandKey, isCopy, linesOf, ruleKey, scriptKey } from './likeness.ts'
import type { OwnedOriginal } from './originals.ts'

export interface Group {
  /** The one that goes into the kit. */
  lead: OwnedOriginal
  /** Those that hold nothing more. A file in which a tool has joined several rules is in the group of each. */
  copies: OwnedOriginal[]
  /** Those that differ, and stay with their own agents. */
  variants: OwnedOriginal[]
  /** The agents that go without it, as they have instructions of their own. */
  spared?: Agent[]
}

export const membersOf = ({ lead, copies, variants }: Group): OwnedOriginal[] => [lead, ...copies, ...variants]

type Part<Name> = Extract<OwnedOriginal, { part: Name }>

/** Of a text's lines, the share that makes it a near-copy of another. */
const NEAR = 0.7

/** Finds the rules that share lines with a text, in time that grows with the text alone. */
class RuleIndex {
  private readonly byLine = new Map<string, Group[]>()
  private readonly sizes = new Map<Group, number>()

  add(group: Group, lines: Set<string>): void {
    this.sizes.set(group, lines.size)
    // A line that many rules have tells none of them apart.
    for (const line of lines) this.byLine.set(line, [...(this.byLine.get(line) ?? []), group].slice(0, 8))
  }

  has = (line: string): boolean => this.byLine.has(line)

  /** The rules of which these lines hold most, with the number of lines in common. */
  within(lines: Set<string>): [Group, number][] {
    const shared = new Map<Group, number>()
    for (const line of lines)
      for (const group of this.byLine.get(line) ?? []) shared.set(group, (shared.get(group) ?? 0) + 1)
    return [...shared].filter(([group, count]) => count >= NEAR * (this.sizes.get(group) ?? 0))
  }
}

/** Whether it is what a tool generates agents' files from. */
export const isSource = ({ owner }: OwnedOriginal): boolean => generators.some(({ id }) => id === owner)

/** Without what the tool has added. Undefined unless a tool has joined rules in this file. `sources` has its rules. */
function joinedText(rule: Part<'rules'>, owners: Set<string>, sources: RuleIndex): string | undefined {
  const form = generators.find(({ id, joined }) => owners.has(id) && joined?.mark.test(rule.text))?.joined
  if (form) return rule.text.replace(form.ownText, '')
  return sources.within(new Set(linesOf(rule.text))).length > 1 ? rule.text : undefined
}

function place(rule: Part<'rules'>, groups: Map<string, Group>, index: RuleIndex): void {
  const lines = new Set(linesOf(rule.text))
  const scopeOf = ({ lead }: Group): string => `${lead.part === 'rules' && lead.paths}`
  const isNear = ([group, count]: [Group, number]): boolean =>
    group.lead.owner !== rule.owner &&
    count >= NEAR * lines.size &&
    (isSource(group.lead) || scopeOf(group) === `${rule.paths}`)
  const same = groups.get(ruleKey(rule.text, rule.paths))
  const [near, shared] = (!same && index.within(lines).find(isNear)) || []
  if (same) same.copies.push(rule)
  else if (near) (isSource(near.lead) && shared === lines.size ? near.copies : near.variants).push(rule)
  else {
    const group = { lead: rule, copies: [], variants: [] }
    groups.set(ruleKey(rule.text, rule.paths), group)
    index.add(group, lines)
  }
}

function ruleGroups(rules: Part<'rules'>[], owners: Set<string>): Group[] {
  const groups = new Map<string, Group>()
  const index = new RuleIndex()
  for (const rule of rules.filter(isSource)) place(rule, groups, index)
  const others = rules.filter((rule) => !isSource(rule))
  const joined = new Map(others.map((rule) => [rule, joinedText(rule, owners, index)]))
  for (const rule of others) if (joined.get(rule) === undefined) place(rule, groups, index)
  for (const [rule, text] of joined) {
    if (text === undefined) continue
    const lines = new Set(linesOf(text))
    const parts = index.within(lines)
    const isCovered = [...lines].every(index.has)
    for (const [group] of parts) (isCovered ? group.copies : group.variants).push(rule)
    if (parts.length === 0) place(rule, groups, index)
  }
  return [...groups.values()]
}

/** An agent that has one script twice runs it twice, so only hooks of different agents are ever one thing. */
function hookGroups(hooks: Part<'hooks'>[], disk: Disk): OwnedOriginal[][] {
  const merge = (lists: Part<'hooks'>[][], keyOf: (run: string) => string): Part<'hooks'>[][] =>
    groupsOf(lists, ([first]) => `${first?.spec.on} ${keyOf(`${first?.spec.run}`)}`).flatMap((alike) => {
      const merged: Part<'hooks'>[][] = []
      const nextFree = new Map<string, number>()
      for (const list of alike) {
        const at = Math.max(...list.map(({ owner }) => nextFree.get(owner) ?? 0))
        merged[at] = [...(merged[at] ?? []), ...list]
        for (const { owner } of list) nextFree.set(owner, at + 1)
      }
      return merged
    })
  const same = merge(
    hooks.map((hook) => [hook]),
    (run) => commandKey(run, disk),
  )
  return merge(same, scriptKey).flatMap((list) => {
    // A hook in an agent's own protocol is a thing by itself, and keeps that agent from getting the others' too.
    const ports = list.filter((one) => one.ownAgentOnly)
    const portable = list.filter((one) => !one.ownAgentOnly)
    return [...(portable.length > 0 ? [[...portable, ...ports]] : []), ...ports.map((port) => [port])]
  })
}

/** The lead, with what each copy has for its own agent alone. */
function withTheirKeys(lead: OwnedOriginal, copies: OwnedOriginal[]): OwnedOriginal {
  const holder = (one: OwnedOriginal): object => ('body' in one ? one.data : one.part === 'mcp' ? one.spec : {})
  const native = Object.assign({}, ...[...copies, lead].map((one) => recordOf(holder(one)).native))
  if (Object.keys(native).length === 0) return lead
  if ('body' in lead) return { ...lead, data: { ...lead.data, native } }
  return lead.part === 'mcp' ? { ...lead, spec: { ...lead.spec, native } } : lead
}

const keyOf = (one: OwnedOriginal): string =>
  one.part === 'permissions' ? JSON.stringify(one.spec) : `${one.part} ${one.name} ${one.savedIn}`

export function groupOriginals(members: OwnedOriginal[], project: HandMade, disk: Disk): Group[] {
  const owners = new Set(members.map(({ owner }) => owner))
  const ofPart = <Name>(name: Name): Part<Name>[] => members.filter((one): one is Part<Name> => one.part === name)
  const named = groupsOf(
    members.filter(({ part }) => part !== 'rules' && part !== 'hooks'),
    keyOf,
  )
  const others = [...named, ...hookGroups(ofPart('hooks' as const), disk)].flatMap(([lead, ...rest]) => {
    if (!lead) return []
    const copies = rest.filter((other) => isCopy(lead, other, project, disk))
    return { lead: withTheirKeys(lead, copies), copies, variants: rest.filter((other) => !copies.includes(other)) }
  })
  return [...ruleGroups(ofPart('rules' as const), owners), ...others]
}
