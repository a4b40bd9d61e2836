// Chooses for each rule the one way by which it reaches each agent once.
import type { Entry } from '../../adapters/entries.ts'
import type { Target } from '../../adapters/index.ts'
import { type Rule, reaches } from '../../kit/model.ts'

export interface PlacedRules {
  /** For the block in `AGENTS.md`. */
  shared?: string
  scoped: { rule: Rule; entry: Entry; agents: string[] }[]
  /** By agent. Shared files reach every agent, so the run time delivers the rules that are not for all. */
  own: Record<string, string | undefined>
}

const stated = ({ paths, text }: Rule): string =>
  paths ? `When you work on files that match ${paths.map((glob) => `\`${glob}\``).join(', ')}:\n\n${text}` : text

export const joinedRules = (rules: Rule[]): string | undefined => rules.map(stated).join('\n\n') || undefined

export function placeRules(all: Rule[], targets: Target[]): PlacedRules {
  const rules = all.filter(({ text }) => text)
  const isForAll = (rule: Rule): boolean => targets.every(({ adapter }) => reaches(rule, adapter.id))
  const forAll = rules.filter(isForAll)
  const own = targets.map(({ adapter: { id } }) => [
    id,
    joinedRules(rules.filter((rule) => !isForAll(rule) && reaches(rule, id))),
  ])

  const forms = new Map<string, { place: (rule: Rule & { paths: string[] }) => Entry; agents: string[] }>()
  for (const { adapter } of targets) {
    const form = adapter.rules.scoped
    if (!form) return { shared: joinedRules(forAll), scoped: [], own: Object.fromEntries(own) }
    const chosen = form.alsoReads?.map((folder) => forms.get(folder)).find(Boolean)
    if (chosen) chosen.agents.push(adapter.id)
    else forms.set(form.folder, { place: form.place, agents: [adapter.id] })
  }
  const seen = new Map<string, number>()
  const scoped = forAll.flatMap((rule) => {
    const { paths } = rule
    // Rules add up, so two kits may each bring one of the same name.
    const namesakes = seen.get(rule.name) ?? 0
    seen.set(rule.name, namesakes + 1)
    const name = namesakes > 0 ? `${rule.name}-${namesakes + 1}` : rule.name
    return paths
      ? [...forms.values()].map(({ place, agents }) => ({ rule, entry: place({ ...rule, name, paths }), agents }))
      : []
  })
  return { shared: joinedRules(forAll.filter(({ paths }) => !paths)), scoped, own: Object.fromEntries(own) }
}
