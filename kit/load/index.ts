// The one loader: follows `extends` from a kit, and merges what it finds.

import { existsSync, realpathSync } from 'node:fs'
import { type Problem, Refusal } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import type { Kit, Source } from '../model.ts'
import { suggest } from '../nearest.ts'
import { noItems } from '../parts.ts'
import type { Policy } from '../policy.ts'
import { listOf } from '../text.ts'
import { KitFolder } from './folder.ts'
import { readFrontmatter } from './frontmatter.ts'
import { refuseHiddenText } from './hidden-text.ts'
import { type Layer, readLayer } from './layer.ts'
import { mergeLayers, type Stacked } from './merge.ts'
import { checkTargets, policyOf, refuseLoosening } from './policy.ts'
import { Problems } from './problems.ts'
import { type FolderScope, foldersIn, joined, nested } from './scope.ts'
import { installedName, skillName } from './skill.ts'

export interface LoadOptions {
  agentIds: readonly string[]
  /**
   * The folder for an entry of `parent`'s `extends`. Undefined leaves it out, for a check that must not fetch.
   * `policies` are those of the kits that have been read so far.
   */
  resolve(spec: string, parent: Source, policies?: Policy[]): Source | undefined
  /** Whether some source could fit this entry of a policy's `sources`. */
  isSourcePattern?(pattern: string): boolean
  /** Reads a source that has no `kit.yaml`. With `picked`, it gives only those skills. */
  readForeign(folder: KitFolder, problems: Problems, picked?: string[]): Layer
  /** Whether the last install had this item, such as `skills/x`, or had it disabled. */
  wasKnown?(key: string): boolean
  /** The first kit's `kit.yaml`, where it is not (yet) the one on disk. */
  manifest?: string
}

export interface Loaded {
  kit: Kit
  warnings: Problem[]
  /** Each source's folder, which knows the files that were read from it. */
  folders: Map<Source, KitFolder>
  /** The `agents` of the last kit that names any. */
  defaultAgents?: string[]
}

/** A kit, and each kit that it extends with the folders to which it limits that one. */
interface Visited extends Stacked {
  parents: [Visited, FolderScope][]
}

/** The installed name of the skill whose folder or frontmatter has this one. */
function aliasOf({ folder }: Layer, name: string): string | undefined {
  for (const path of [...folder.inputs.keys()].filter((input) => /^skills\/.*\/skill\.md$/i.test(input))) {
    const declared = readFrontmatter(folder.show(path), folder.text(path)).data.name
    if ([declared, path.split('/').at(-2)].some((one) => one && skillName(`${one}`) === name))
      return installedName(folder, path, declared)
  }
  return undefined
}

export const noSuchSkills = (source: string, unknown: string[], offered: string[]): Refusal =>
  new Refusal(unknown.map((name) => ({ message: `${source} has no skill "${name}".`, next: suggest(name, offered) })))

export const misnamedManifest = (file: string): Refusal =>
  new Refusal({ file, message: 'kit does not read this name.', next: 'Rename it to kit.yaml.' })

function onlySkills(layer: Layer, picked: string[]): Layer {
  const names = layer.skills.map(({ name }) => name)
  const wanted = picked.map(skillName).map((name) => (names.includes(name) ? name : (aliasOf(layer, name) ?? name)))
  const unknown = wanted.filter((name) => !names.includes(name))
  if (unknown.length > 0) throw noSuchSkills(layer.folder.source.label, unknown, names)
  const skills = layer.skills.filter(({ name }) => wanted.includes(name))
  return { ...layer, ...noItems(), manifest: {}, skills }
}

/** `all` is in load order, so backwards each kit comes after all that extend it. */
function spreadScopes(all: Visited[]): void {
  const reached = new Set<Visited>()
  for (const { parents, scope } of all.toReversed()) {
    for (const [parent, limit] of parents) {
      const here = nested(scope, limit)
      parent.scope = reached.has(parent) ? joined(parent.scope, here) : here
      reached.add(parent)
    }
  }
}

function checkSourcePatterns({ manifest, place }: Layer, { isSourcePattern }: LoadOptions, problems: Problems): void {
  listOf(manifest.policy?.sources)?.forEach((pattern, index) => {
    if (isSourcePattern?.(pattern) !== false) return
    const next = 'Write it as in `extends`, without a ref or version: "github:acme/*", "npm:@acme/*".'
    problems.refuse(place('policy', 'sources', index), `no source can match "${pattern}".`, next)
  })
}

/** A kit may name an agent that this version does not know yet. */
function defaultAgentsOf(layers: Layer[], agentIds: readonly string[]): string[] | undefined {
  const known = ({ manifest }: Layer): string[] =>
    listOf(manifest.agents)?.filter((target) => agentIds.includes(`${target.split('@')[0]}`)) ?? []
  return layers.map(known).findLast(({ length }) => length > 0)
}

function byPlace(a: Problem, b: Problem): number {
  if (a.file === b.file) return (a.line ?? 0) - (b.line ?? 0)
  return `${a.file}` < `${b.file}` ? -1 : 1
}

export function loadKit(root: Source, options: LoadOptions): Loaded {
  const problems = new Problems(options.agentIds)
  const folders = new Map<Source, KitFolder>()
  const loaded = new Map<string, Visited>()
  const policies: Policy[] = []
  let complete = true

  function read(source: Source, picked?: string[]): Layer {
    const folder = new KitFolder(source, problems.warnings)
    folders.set(source, folder)
    if (source === root && options.manifest !== undefined) return readLayer(folder, options.manifest, problems)
    const path = folder.find('', 'kit.yaml')
    const misnamed = path ? undefined : folder.find('', 'kit.yml')
    if (misnamed) throw misnamedManifest(folder.show(misnamed))
    if (!path) return options.readForeign(folder, problems, picked)
    const layer = readLayer(folder, folder.text(path), problems)
    return picked ? onlySkills(layer, picked) : layer
  }

  function visit(source: Source, trail: { dir: string; label: string }[], picked?: string[]): Visited {
    const dir = existsSync(source.dir) ? realpathSync.native(source.dir) : source.dir
    const way = [...trail, { dir, label: source.label }]
    const shown = way.map(({ label }) => label).join(' -> ')
    if (trail.some((step) => step.dir === dir)) {
      throw new Refusal({
        message: `these kits extend each other in a cycle: ${shown}.`,
        next: 'Remove one of the steps.',
      })
    }
    if (trail.length > LIMITS.extendsDepth) {
      throw new Refusal({
        message: `\`extends\` is deeper than the limit of ${LIMITS.extendsDepth}.`,
        next: 'Flatten it.',
      })
    }
    const key = `${dir}\n${picked}`
    const known = loaded.get(key)
    if (known) return known

    const layer = read(source, picked)
    const closure = new Set([layer])
    const parents: Visited['parents'] = []
    const given = layer.manifest.extends ?? []
    const entries = Array.isArray(given) ? given : [given]
    entries.forEach((entry, index) => {
      const { source: spec, skills, paths } = typeof entry === 'string' ? { source: entry } : entry
      const parent = problems.attempt(
        () => {
          const scope = paths === undefined ? undefined : foldersIn([paths].flat())
          const found = options.resolve(spec, source, policies)
          const visited = found && visit(found, way, listOf(skills))
          if (visited) parents.push([visited, scope])
          return visited
        },
        () => layer.place('extends', index),
      )
      if (!parent) complete = false
      for (const inherited of parent?.closure ?? []) closure.add(inherited)
    })
    if (layer.hasProblem('extends')) complete = false
    checkSourcePatterns(layer, options, problems)
    const policy = policyOf(layer, closure, problems)
    if (policy) policies.push(policy)
    const visited = { layer, closure, parents }
    loaded.set(key, visited)
    return visited
  }

  const top = problems.attempt(() => visit(root, []))
  if (top) checkTargets(listOf(top.layer.manifest.agents) ?? [], top.layer, ['agents'], problems)
  const stacked = [...loaded.values()]
  const layers = stacked.map(({ layer }) => layer)
  spreadScopes(stacked)
  const kit = mergeLayers(stacked, problems, complete, options.wasKnown)
  if (policies.length > 0) kit.policy = policies
  refuseLoosening(layers, policies, problems)
  for (const layer of layers) refuseHiddenText(layer, kit.disabled, problems)
  if (problems.errors.length > 0) {
    throw new Refusal(problems.errors.sort(byPlace))
  }
  return { kit, warnings: problems.warnings, folders, defaultAgents: defaultAgentsOf(layers, options.agentIds) }
}
