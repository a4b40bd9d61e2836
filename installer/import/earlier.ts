// Finds the item of a project's kit that already stands for an original.
import type { ProjectFiles } from '../../adapters/adapter.ts'
import { readFrontmatter } from '../../kit/load/frontmatter.ts'
import type { Hook, Item, Rule } from '../../kit/model.ts'
import { grouped } from '../../system/grouped.ts'
import { mainFile, originOf } from './files.ts'
import { type Group, membersOf } from './groups.ts'
import { ruleKey, scriptKey } from './likeness.ts'
import { SecretVariables } from './secrets.ts'
import { BRIDGE_NAME } from './survey.ts'

/** The project's own items, by `part/name`. */
export type OwnItems = Map<string, Item>

const ownKey = (run: string, native: unknown): string => `own ${JSON.stringify(native)} ${run}`

function keysOf([key, item]: [string, Item], project: ProjectFiles): string[] {
  if (key.startsWith('hooks/')) {
    const { on, run, native } = item as Hook
    if (!run) return []
    return [ownKey(run, native), ...on.flatMap((event) => [`run ${event} ${run}`, `script ${event} ${scriptKey(run)}`])]
  }
  if (!key.startsWith('rules/')) return [key]
  const file = `.kit/${mainFile('rules', item.name)}`
  const text = item.name === BRIDGE_NAME ? undefined : project.text(file)?.replaceAll('\r', '')
  return text
    ? [`from ${originOf(text)}`, `text ${ruleKey(readFrontmatter(file, text).body, (item as Rule).paths)}`]
    : []
}

/** From the surest sign to the weakest. */
function signsOf(group: Group): [sure: string[], weak: string[]] {
  const { lead } = group
  if (lead.part === 'rules')
    return [[`text ${ruleKey(lead.text, lead.paths)}`], membersOf(group).map(({ file }) => `from ${file}`)]
  if (lead.part !== 'hooks') return [[`${lead.part}/${lead.name}`], []]
  const { run } = new SecretVariables().command(lead.name, lead.spec.run)
  if (lead.ownAgentOnly) return [[ownKey(run, lead.spec.native)], []]
  return [[`run ${lead.spec.on} ${run}`], [`script ${lead.spec.on} ${scriptKey(run)}`]]
}

/** No item stands for two groups. An original that is there unchanged claims its item before an edited one can. */
export function earlierItems(groups: Group[], items: OwnItems, project: ProjectFiles): Map<Group, Item> {
  const index = grouped([...items], (entry) => keysOf(entry, project))
  const signs = groups.map((group) => ({ group, signs: signsOf(group) }))
  const found = new Map<Group, Item>()
  const claimed = new Set<Item>()
  for (const level of [0, 1]) {
    for (const { group, signs: all } of signs.filter(({ group }) => !found.has(group))) {
      // A handler that an agent gets from the kit was not made of a hook that this agent still has.
      const fits = (item: Item): boolean =>
        !claimed.has(item) && (level === 0 || item.agents?.includes(group.lead.owner) === false)
      const [, item] = all[level]?.flatMap((sign) => index.get(sign) ?? []).find(([, one]) => fits(one)) ?? []
      if (!item) continue
      found.set(group, item)
      claimed.add(item)
    }
  }
  return found
}
