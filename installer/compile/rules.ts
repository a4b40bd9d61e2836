// Chooses for each rule the one way by which it reaches each agent once.

import type { ProjectFiles } from '../../adapters/adapter.ts'
import type { Entry } from '../../adapters/entries.ts'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import { adapters, currentScope, type Target, targetIds } from '../../adapters/index.ts'
import { type Item, type Rule, reaches } from '../../kit/model.ts'
import { wholeFolder } from '../../kit/native.ts'
import { grouped } from '../../system/grouped.ts'

type Scoped = Rule & { paths: string[] }
type Form = NonNullable<Target['adapter']['rules']['scoped']>

/** A rule with `paths`, and the agents that get it by hook. `file` holds its text, from the project root. */
export interface HookedRule {
  rule: Scoped
  file: string
  agents: string[]
}

export interface PlacedRules {
  /** For the block in `AGENTS.md`. */
  shared?: string
  /** The agents that must be led to that block, if they do not read the file. */
  linked: string[]
  scoped: { rule: Rule; entry: Entry; agents: string[] }[]
  /** The blocks in the instruction files of subfolders. */
  nested: PlacedRules['scoped']
  hooked: HookedRule[]
  /** By agent. Shared files reach every agent, so the run time delivers the rules that are not for all. */
  own: Record<string, string | undefined>
}

const listed = (globs: string[]): string => globs.map((glob) => `\`${glob}\``).join(', ')

const stated = ({ paths, text }: Rule): string =>
  paths ? `When you work on files that match ${listed(paths)}:\n\n${text}` : text

export const joinedRules = (rules: Rule[]): string | undefined => rules.map(stated).join('\n\n') || undefined

type Saved = Item & Pick<Rule, 'savedAs'>

const readsSaved = (rule: Saved, { adapter }: Target, project?: ProjectFiles): boolean =>
  Boolean(project && rule.savedAs?.some((name) => adapter.rules.readsNested?.(name, project)))

/** A file that several rules name holds them all. A name that no agent reads is not written. */
function nestedBlocks(rules: Rule[], targets: Target[], project: ProjectFiles): PlacedRules['nested'] {
  const files = rules.flatMap((rule) =>
    (rule.savedAs ?? [])
      .filter((name) => adapters.some((agent) => agent.rules.readsNested?.(name, project)))
      .flatMap((name) => (rule.paths ?? []).flatMap((glob) => wholeFolder(glob)?.concat('/', name) ?? []))
      .map((path) => ({ rule, path })),
  )
  return [...grouped(files, ({ path }) => path)].flatMap(([path, sharing]) => {
    const entry: Entry = { kind: 'block', path, text: sharing.map(({ rule }) => rule.text).join('\n\n') }
    return sharing.map(({ rule }) => ({
      rule,
      entry,
      agents: targetIds(targets.filter((one) => readsSaved(rule, one, project))),
    }))
  })
}

/**
 * How a rule with `paths` reaches the agents that it is for. A folder is used only if each served agent that reads it
 * is meant to have the rule, honours its paths there, and has it from nowhere else.
 */
export function routesOf(
  rule: Saved,
  targets: Target[],
  project?: ProjectFiles,
): { files: Map<Form, string[]>; byHook: string[] } {
  const files = new Map<Form, string[]>()
  const waiting = new Set(targets.filter((one) => reaches(rule, one.adapter.id) && !readsSaved(rule, one, project)))
  const readersOf = ({ folder }: Form): Target[] =>
    targets.filter(({ adapter: { rules } }) =>
      [rules.scoped?.folder, ...(rules.scoped?.alsoReads ?? [])].includes(folder),
    )
  const forms = targets.flatMap(({ adapter }) => adapter.rules.scoped ?? [])
  for (const form of forms.sort((a, b) => readersOf(b).length - readersOf(a).length)) {
    const readers = readersOf(form)
    const isAlwaysOn = targets.some(({ adapter }) => adapter.rules.alwaysLoads?.includes(form.folder))
    if (isAlwaysOn || !readers.every((one) => waiting.has(one))) continue
    files.set(form, targetIds(readers))
    for (const one of readers) waiting.delete(one)
  }
  return { files, byHook: targetIds([...waiting]) }
}

/** Rules add up, so two kits may each bring one of the same name. */
function withFileNames(rules: Scoped[]): { rule: Scoped; name: string }[] {
  const taken = new Set<string>()
  return rules.map((rule) => {
    let name = rule.name
    for (let nth = 2; taken.has(name.toLowerCase()); nth++) name = `${rule.name}-${nth}`
    taken.add(name.toLowerCase())
    return { rule, name }
  })
}

/** For when hooks are off. */
function pointers(hooked: HookedRule[]): string | undefined {
  const lines = hooked.map(({ rule, file }) => `- ${listed(rule.paths)}: ${file}`)
  const lead = 'These files have rules of their own. If a rule is not shown to you once you touch such a file, read it:'
  return lines.length > 0 ? [lead, ...lines].join('\n') : undefined
}

export function placeRules(all: Rule[], targets: Target[], project: ProjectFiles): PlacedRules {
  const rules = all.filter(({ text }) => text)
  // A user's rules all travel by hook, at the start, so that those which the project has too can be left out.
  const isPersonal = currentScope() === 'user'
  const isForAll = (rule: Rule): boolean => !isPersonal && targetIds(targets).every((id) => reaches(rule, id))
  const standing = rules.filter(({ paths }) => !paths || isPersonal)
  const own = targetIds(targets).map((id) => [
    id,
    joinedRules(standing.filter((rule) => !isForAll(rule) && reaches(rule, id))),
  ])

  const scoped: PlacedRules['scoped'] = []
  const hooked: HookedRule[] = []
  for (const { rule, name } of withFileNames(rules.filter((one): one is Scoped => Boolean(one.paths) && !isPersonal))) {
    const { files, byHook } = routesOf(rule, targets, project)
    for (const [form, agents] of files) scoped.push({ rule, entry: form.place({ ...rule, name }), agents })
    if (byHook.length > 0) hooked.push({ rule, file: `${RUNTIME}/rules/${name}.md`, agents: byHook })
  }
  const nested = isPersonal ? [] : nestedBlocks(rules, targets, project)
  const forAll = joinedRules(standing.filter(isForAll))
  const pointed = hooked.filter(({ rule }) => isForAll(rule))
  // Pointers alone are no reason to show an agent all that people have written in that file.
  const byPointers = (): string[] =>
    project.usersText('AGENTS.md').trim() ? [] : pointed.flatMap(({ agents }) => agents)
  return {
    shared: [forAll, pointers(pointed)].filter(Boolean).join('\n\n') || undefined,
    linked: forAll ? targetIds(targets) : pointed.length > 0 ? byPointers() : [],
    scoped,
    nested,
    hooked,
    own: Object.fromEntries(own),
  }
}
