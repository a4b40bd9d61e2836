// Compiles a loaded kit, through each served agent's adapter, into the entries that the project should have.

import type { Layout, ProjectFiles } from '../../adapters/adapter.ts'
import { fileEntry } from '../../adapters/entries.ts'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import { folderFor } from '../../adapters/formats/native.ts'
import { currentScope, type Target, targetIds } from '../../adapters/index.ts'
import { worst } from '../../adapters/support.ts'
import { type Problem, Refusal } from '../../kit/errors.ts'
import { degraded, missing, toAccept } from '../../kit/gap.ts'
import type { Loaded } from '../../kit/load/index.ts'
import { type Kit, type KitFiles, reaches, type Skill } from '../../kit/model.ts'
import { factsOf, hashOfFiles, recordParts } from '../../kit/parts.ts'
import { handlersOf } from '../../kit/permission.ts'
import { filesOf } from '../plan/files.ts'
import type { Wanted } from '../plan/types.ts'
import { isFiles } from '../plan/types.ts'
import type { ItemGap, Resolved } from '../project/lockfile.ts'
import { type CompiledHandler, compileHandlers } from './handlers.ts'
import { placeOwnHooks, ruleFor, ruleGap, skillFor, skillGaps } from './native.ts'
import { backgroundGaps, pluginFiles } from './plugins.ts'
import { readme } from './readme.ts'
import { registrationsFor } from './registrations.ts'
import { ruleCarrier } from './rule-carrier.ts'
import { type PlacedRules, placeRules } from './rules.ts'
import { runtimeFiles, type Service } from './runtime.ts'
import { placeSettings } from './settings.ts'
import { subagentGuard } from './subagent-guard.ts'
import { toolDenials } from './tool-filters.ts'
import { Wishes } from './wishes.ts'
import { WRITTEN_PARTS, writeItem } from './writers.ts'

export interface Compiled {
  wanted: Wanted[]
  resolved: Resolved
  /** The bundler's. */
  warnings: Problem[]
}

/** Whether the user has a different skill of that name in this folder. */
export type IsUsersSkill = (folder: string, skill: Skill) => boolean

function placeSkills({ skills }: Kit, targets: Target[], isUsers: IsUsersSkill, wishes: Wishes): void {
  // Agents that read both copies pick either one, so the copies must be identical.
  const hiding: KitFiles = Object.assign({}, ...targets.map(({ adapter }) => adapter.skills.personOnly))
  for (const skill of skills) {
    const item = `skills/${skill.name}`
    const files = skill.personOnly ? { ...hiding, ...skill.files } : skill.files
    const reached = targets.filter(({ adapter }) => reaches(skill, adapter.id))
    const folderOf = ({ adapter }: Target): string => folderFor(adapter.skills.folder, skill, adapter)
    const gapsIn = skillGaps(skill)
    for (const target of reached) {
      const { adapter } = target
      const folder = folderOf(target)
      // Our copy would hide the user's skill from any agent that reads both folders.
      const theirs = targets
        .flatMap(({ adapter: { id, skills } }) =>
          reaches(skill, id) && skills.reads.includes(folder) ? skills.reads : [],
        )
        .find((other) => other !== folder && isUsers(other, skill))
      if (theirs) {
        wishes.gap(
          missing(
            `Your own ${theirs}/${skill.name} has this name.`,
            `Rename yours, or add ${item} to \`disable\`.`,
            'name-taken',
          ),
          item,
          adapter.id,
        )
        continue
      }
      const sharing = reached.flatMap((one) => (folderOf(one) === folder ? one.adapter.id : []))
      wishes.add([{ kind: 'folder', path: `${folder}/${skill.name}`, files: skillFor(skill, files, sharing) }], item, [
        adapter.id,
      ])
      wishes.gap(worst(gapsIn(target)), item, adapter.id)
      if (skill.personOnly && !adapter.skills.personOnly) {
        wishes.gap(
          degraded(
            `${adapter.name} cannot hide a skill from the model.`,
            'Say in its description that only a person starts it.',
          ),
          item,
          adapter.id,
        )
      }
    }
  }
}

function placeOthers(kit: Kit, { adapter }: Target, layout: Layout, wishes: Wishes): void {
  for (const part of WRITTEN_PARTS.filter((one) => one !== 'settings')) {
    for (const item of kit[part].filter((one) => reaches(one, adapter.id))) {
      const key = `${part}/${item.name}`
      const unsupported = missing(
        `${adapter.name} gets no ${factsOf(part).noun} from a kit.`,
        toAccept(`${key}@${adapter.id}`),
      )
      const { entries, gap } = writeItem(adapter, part, item, layout) ?? { entries: [], gap: unsupported }
      wishes.add(entries, key, [adapter.id])
      wishes.gap(gap, key, adapter.id)
    }
  }
  if (kit.skills.some((skill) => reaches(skill, adapter.id)))
    wishes.add(adapter.skills.settings?.(layout) ?? [], 'skills', [adapter.id])
}

/** On macOS and Windows such paths are one file, so a teammate's checkout could never match the lockfile. */
function refuseCaseTwins(entries: Wanted[]): void {
  const seen = new Map<string, string>()
  for (const entry of entries) {
    for (const [path] of isFiles(entry) ? filesOf(entry) : []) {
      const twin = seen.get(path.toLowerCase())
      seen.set(path.toLowerCase(), path)
      if (!twin) continue
      const message = `the kit would write ${twin} and ${path}, which are one file on macOS and Windows.`
      throw new Refusal({ message, next: 'Rename one of them in the kit.' })
    }
  }
}

function resolve(kit: Kit, compiled: Map<string, CompiledHandler>, gaps: ItemGap[]): Resolved {
  const { agents, skillBudget, accept, disabled, layers, policy } = kit
  const parts = recordParts(kit)
  const hooks = parts.hooks.map((hook) => {
    const { script, files = {} } = compiled.get(hook.name) ?? {}
    return { ...hook, script, hash: hashOfFiles(files) }
  })
  return { agents, skillBudget, accept, disabled, layers, policy, ...parts, hooks, gaps }
}

/** Returns what is left for the run time to deliver. */
function placeOwnRules(text: string | undefined, { adapter }: Target, wishes: Wishes): string | undefined {
  if (!text || !adapter.rules.ownFile) return text
  wishes.add([fileEntry(adapter.rules.ownFile, `${text}\n`)], 'rules', [adapter.id])
  return undefined
}

/** The gaps of rules that the run time delivers, where they are more than the agent takes from a hook. */
function reportCutRules({ rules }: Kit, text: string, { adapter }: Target, wishes: Wishes): void {
  if (text.length <= (adapter.contextLimit ?? text.length)) return
  const gap = degraded(
    `A hook delivers the rules that are not for every agent, and ${adapter.name} cuts its text at ${adapter.contextLimit} characters.`,
    'Shorten them, or remove their `agents`.',
  )
  for (const rule of rules)
    if (rule.agents && !rule.paths && reaches(rule, adapter.id)) wishes.gap(gap, `rules/${rule.name}`, adapter.id)
}

function placeScopedRules({ rules }: Kit, scoped: PlacedRules['scoped'], targets: Target[], wishes: Wishes): void {
  for (const { rule, entry, agents } of scoped) wishes.add([ruleFor(rule, entry, agents)], `rules/${rule.name}`, agents)
  for (const rule of rules.filter(({ native }) => native)) {
    const withFile = scoped.flatMap((one) => (one.rule === rule ? one.agents : []))
    for (const target of targets.filter(({ adapter }) => reaches(rule, adapter.id)))
      wishes.gap(ruleGap(rule, withFile, target), `rules/${rule.name}`, target.adapter.id)
  }
}

export async function compile(
  loaded: Loaded,
  targets: Target[],
  project: ProjectFiles,
  isUsers: IsUsersSkill,
): Promise<Compiled> {
  const { kit, folders } = loaded
  const served = targetIds(targets)
  const compiled = await compileHandlers(kit.hooks, folders, { exported: currentScope() === 'user' })
  const rules = placeRules(kit.rules, targets, project)
  const carrier = await ruleCarrier(rules.hooked, targets)
  const wishes = new Wishes()
  wishes.gaps.push(...carrier.gaps, ...backgroundGaps(loaded, targets))
  if (rules.shared) wishes.add([{ kind: 'block', path: 'AGENTS.md', text: rules.shared }], 'rules', served)
  placeScopedRules(kit, rules.scoped, targets, wishes)
  for (const { rule, entry, agents } of rules.nested) wishes.add([entry], `rules/${rule.name}`, agents)
  const layouts = targets.map((target): [Target, Layout] => [
    target,
    { project, version: target.version, served, guardsTools: true, settings: kit.settings },
  ])
  const guard = subagentGuard(kit.subagents, layouts)
  const handlers = handlersOf({
    hooks: [...placeOwnHooks(kit.hooks, compiled, layouts, wishes), ...carrier.hooks, ...guard.hooks],
    permissions: [...kit.permissions, ...toolDenials(kit.mcp, targets)],
  })

  const services = layouts.map(([target, layout]): Service => {
    const { adapter } = target
    const own = placeOwnRules(rules.own[adapter.id], target, wishes)
    const registrations = registrationsFor(
      handlers.filter((hook) => reaches(hook, adapter.id)),
      own !== undefined,
      target,
      layout,
    )
    for (const registration of registrations)
      wishes.add(adapter.register(registration, layout), `events/${registration.event}`, [adapter.id])
    if (rules.linked.includes(adapter.id)) wishes.add(adapter.rules.bridge?.(layout) ?? [], 'rules', [adapter.id])
    if (own) reportCutRules(kit, own, target, wishes)
    placeOthers(kit, target, layout, wishes)
    return { target, registrations, rules: own }
  })
  placeSkills(kit, targets, isUsers, wishes)
  placeSettings(kit.settings, layouts, wishes)

  // Also in a kit without handlers: a teammate's personal settings may still register the hook command.
  const files = await runtimeFiles(handlers, new Map([...compiled, ...carrier.compiled, ...guard.compiled]), services)
  wishes.add([{ kind: 'folder', path: RUNTIME, files: { ...files, ...pluginFiles(loaded) } }], 'runtime', served)
  wishes.add(
    [fileEntry('.kit/README.md', readme(targets)), { kind: 'block', path: '.kit/.gitignore', text: 'local.json' }],
    'housekeeping',
    [],
  )
  const wanted = [...wishes.entries.values()]
  refuseCaseTwins(wanted)
  const warnings = [...compiled.values()].flatMap((handler) => handler.warnings ?? [])
  return { wanted, resolved: resolve(kit, compiled, wishes.gaps), warnings }
}
