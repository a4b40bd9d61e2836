// Lays kits over one another: later kits win by name, rules add up, and `required` holds.

import { textMatches } from '../../system/glob.ts'
import { kindOf } from '../blocking.ts'
import { DEFAULT_SKILL_BUDGET, type Item, type Kit, type LoadedHook } from '../model.ts'
import { ownEventOf } from '../native.ts'
import { suggest } from '../nearest.ts'
import { byPart, factsOf, PARTS, type Part, type PartFacts, type Parts } from '../parts.ts'
import { listOf } from '../text.ts'
import type { HookEntry } from './items.ts'
import type { Layer } from './layer.ts'
import { withNeedsMet } from './needs.ts'
import type { PermissionEntry } from './permissions.ts'
import type { FileAndLine, Problems } from './problems.ts'
import { checkAdjustable, keysSetBy, mayAdjust, requirementsOf } from './required.ts'
import { type FolderScope, limitedTo } from './scope.ts'

export interface Stacked {
  layer: Layer
  /** The layer and all that it extends. */
  closure: Set<Layer>
  scope?: FolderScope
}

interface Touch {
  layer: Layer
  verb: 'replace' | 'adjust' | 'disable' | 'accept a gap in'
  place(): FileAndLine
  /** What `adjustable` would have to list, such as `options.allow`. Undefined where nothing could allow it. */
  keys?: string[]
}

/** One name, such as `hooks/format`: what it stands for now, and who has shaped it since it was last defined. */
interface Slot {
  items: Item[]
  touches: Touch[]
  /** The folders in which it holds. */
  scope?: FolderScope
}

/** The parts that `paths` on an entry of `extends` limits. */
const SCOPED = /^(rules|hooks|permissions)(\/|$)/

/** An option whose default is text with commas takes a list too. */
const hasCommas = (value: unknown): boolean => typeof value === 'string' && value.includes(', ')

function checkOptions({ name, settings }: HookEntry, inherited: LoadedHook, layer: Layer, problems: Problems): void {
  // Only the built-in handlers are known to declare every option they read.
  if (inherited.source.origin !== 'built-in') return
  const declared = inherited.options ?? {}
  const shape = (value: unknown): string => (Array.isArray(value) ? 'list' : typeof value)
  for (const [key, value] of Object.entries(settings.options ?? {})) {
    const place = layer.place('hooks', name, 'options', key)
    if (!Object.hasOwn(declared, key)) {
      problems.refuse(place, `${name} has no option "${key}".`, suggest(key, Object.keys(declared)))
    } else if (shape(value) !== shape(declared[key]) && !(Array.isArray(value) && hasCommas(declared[key]))) {
      problems.refuse(place, `the option "${key}" must be a ${shape(declared[key])}.`, 'Change the value.')
    }
  }
}

const partsWhere = (namesake: PartFacts['namesake']): Part[] =>
  PARTS.filter((part) => factsOf(part).namesake === namesake)

class Stack {
  readonly slots = new Map<string, Slot>()
  private readonly problems: Problems
  /** False when a source could not be loaded: a name that seems unknown may be one of its. */
  private readonly complete: boolean
  private readonly wasKnown: (key: string) => boolean
  /** The items that any kit requires. */
  private readonly required: Set<string>

  constructor(problems: Problems, complete: boolean, wasKnown: (key: string) => boolean, required: Set<string>) {
    this.required = required
    this.wasKnown = wasKnown
    this.problems = problems
    this.complete = complete
  }

  add({ layer, scope }: Stacked): void {
    const before = new Map(scope ? [...this.slots].map(([key, slot]) => [key, { ...slot }]) : [])
    this.addItems(layer)
    if (scope) this.limit(layer, scope, before)
  }

  /** A kit that is limited to folders must not change what holds elsewhere. */
  private limit(layer: Layer, scope: string[], before: Map<string, Slot>): void {
    for (const [key, slot] of [...this.slots].filter(([key]) => SCOPED.test(key))) {
      const earlier = before.get(key)
      const touch = slot.touches.find((one) => one.layer === layer && one.verb !== 'accept a gap in')
      if (touch && earlier?.items.length && `${earlier.scope}` !== `${scope}`) {
        const message = `cannot ${touch.verb} ${key}: this kit is limited to ${scope.join(', ')}, and that item is not.`
        this.problems.refuse(touch.place(), message, 'Give it another name, or extend this kit without `paths`.')
      }
      const [part = ''] = key.split('/')
      const isNew = (item: Item): boolean => !earlier?.items.includes(item)
      slot.items = slot.items.map((item) => (isNew(item) ? { ...item, ...limitedTo(scope, part, item) } : item))
      if (!earlier?.items.length) slot.scope = scope
    }
  }

  private addItems(layer: Layer): void {
    for (const part of partsWhere('replaces')) {
      for (const item of layer[part] as (Item & { adds?: true })[]) {
        if (item.adds) this.append(part, item)
        else this.replace(part, item, layer)
      }
    }
    for (const part of partsWhere('adds')) for (const item of layer[part]) this.append(part, item as Item)
    for (const entry of layer.hooks) this.addHook(entry, layer)
    for (const entry of layer.permissions) this.addPermission(entry, layer)
    listOf(layer.manifest.disable)?.forEach((key, index) => {
      this.disable(key, layer, () => layer.place('disable', index))
    })
    listOf(layer.manifest.accept)?.forEach((key, index) => {
      this.accept(key, layer, () => layer.place('accept', index))
    })
  }

  /** Checked once all layers are in, so that the order of `extends` offers no way round. */
  enforce({ layer, closure }: Stacked): void {
    for (const { item: key, adjustable, place } of requirementsOf(layer)) {
      checkAdjustable(key, adjustable, place, this.problems)
      const slot = this.slots.get(key)
      if (!slot) {
        this.refuseUnknown(key, place)
        continue
      }
      const breaches = slot.touches.filter((touch) => !closure.has(touch.layer) && !mayAdjust(adjustable, touch.keys))
      const next =
        adjustable.length > 0
          ? `Only ${adjustable.join(', ')} may be set here.`
          : "Remove this, or ask that kit's owners."
      for (const { verb, place: where } of breaches) {
        const message = `cannot ${verb} ${key}: the kit "${layer.name}" (${layer.folder.source.label}) requires it.`
        this.problems.refuse(where(), message, next)
      }
      if (slot.items.length === 0 && breaches.length === 0) {
        this.problems.refuse(place(), `${key} is both required and disabled.`, 'Remove one of the two.')
      }
      for (const item of slot.items) item.required ??= layer.name
    }
  }

  private refuseUnknown(key: string, place: () => FileAndLine): void {
    if (this.complete) this.problems.refuse(place(), `no kit has "${key}".`, suggest(key, [...this.slots.keys()]))
  }

  /** A glob takes only what the kit inherits, and leaves what a kit requires. */
  private disableMatches(pattern: string, layer: Layer, place: () => FileAndLine): void {
    const matches = [...this.slots].filter(([key]) => textMatches(pattern, key))
    if (matches.length === 0 && this.complete)
      this.problems.warn(place(), `"${pattern}" matches no item.`, `Items are named like ${PARTS[0]}/name.`)
    for (const [key, slot] of matches.filter(([key]) => !this.required.has(key))) {
      const own = layer[key.split('/')[0] as Part] as { name: string }[]
      const isDefinedHere = slot.touches.some((touch) => touch.layer === layer && touch.verb === 'replace')
      if (isDefinedHere) continue
      slot.items = slot.items.filter((item) => own.includes(item))
      slot.touches.push({ layer, verb: 'disable', place })
    }
  }

  private replace(part: Part, item: Item, layer: Layer): void {
    const place = (): FileAndLine => {
      const home = factsOf(part).home?.(item.name)
      return home ? { file: layer.folder.show(home.replace(/\/$/, '')) } : layer.place(part, item.name)
    }
    this.slots.set(`${part}/${item.name}`, { items: [item], touches: [{ layer, verb: 'replace', place }] })
  }

  private append(part: Part, item: Item): void {
    const key = `${part}/${item.name}`
    const { items = [], touches = [], scope } = this.slots.get(key) ?? {}
    this.slots.set(key, { items: [...items, item], touches, scope })
  }

  /** A name that a kit once had is no typing mistake. It counts as disabled, so that the next load knows it too. */
  private isDropped(key: string, place: () => FileAndLine): boolean {
    if (!this.wasKnown(key)) return false
    this.problems.warn(place(), `no kit has "${key}" any more.`, 'Remove it from here.')
    this.slots.set(key, { items: [], touches: [] })
    return true
  }

  private addPermission(entry: PermissionEntry, layer: Layer): void {
    const key = `permissions/${entry.name}`
    const place = (): FileAndLine => layer.place('permissions', entry.name)
    const slot = this.slots.get(key)
    if (entry.verdict) this.replace('permissions', entry, layer)
    else if (slot) {
      const { name: _name, ...settings } = entry
      slot.touches.push({ layer, verb: 'adjust', place, keys: keysSetBy(settings) })
      slot.items = slot.items.map((permission) => ({ ...permission, ...entry }))
    } else if (this.complete && !this.isDropped(key, place)) {
      const message = `no kit has a permission "${entry.name}" to adjust.`
      this.problems.refuse(place(), message, suggest(key, [...this.slots.keys()]))
    }
  }

  private addHook(entry: HookEntry, layer: Layer): void {
    const { name, settings, file } = entry
    const key = `hooks/${name}`
    const place = (): FileAndLine => layer.place('hooks', name)
    const slot = this.slots.get(key)
    const complain = (message: string, next: string): void => {
      if (!layer.hasProblem('hooks', name)) this.problems.refuse(place(), message, next)
    }
    if (file || settings.run) {
      const hasOwnEvent = Object.keys(settings.native ?? {}).some((agent) => ownEventOf(settings, agent))
      if (!settings.on?.length && !hasOwnEvent)
        complain(`the handler "${name}" has no events.`, 'Add `on: PreToolUse`, or another event.')
      const { source } = layer.folder
      const hook = { kind: kindOf(settings), name, from: layer.name, on: [], ...settings, file, source } as LoadedHook
      this.slots.set(key, { items: [hook], touches: [{ layer, verb: 'replace', place }] })
    } else if (slot) {
      slot.touches.push({ layer, verb: 'adjust', place, keys: keysSetBy(settings) })
      slot.items = (slot.items as LoadedHook[]).map((hook) => {
        checkOptions(entry, hook, layer, this.problems)
        const options = settings.options ? { ...hook.options, ...settings.options } : hook.options
        return { ...hook, ...settings, options } as LoadedHook
      })
    } else if (settings.on) {
      complain(
        `the handler "${name}" has no code.`,
        `Add ${layer.folder.show(`hooks/${name}.ts`)}, or give it \`run:\`.`,
      )
    } else if (this.complete && !this.isDropped(key, place)) {
      const inherited = [...this.slots.keys()].flatMap((other) => /^hooks\/(.*)/.exec(other)?.[1] ?? [])
      this.problems.refuse(place(), `no kit has a handler "${name}" to adjust.`, suggest(name, inherited))
    }
  }

  private disable(key: string, layer: Layer, place: () => FileAndLine): void {
    const slot = this.slots.get(key)
    if (slot) {
      slot.items = []
      slot.touches.push({ layer, verb: 'disable', place })
    } else if (key.includes('*')) this.disableMatches(key, layer, place)
    else if (this.complete && !this.isDropped(key, place)) this.refuseUnknown(key, place)
  }

  private accept(written: string, layer: Layer, place: () => FileAndLine): void {
    if (written.startsWith('ignored/')) return
    const [key = '', ...agents] = written.split('@')
    this.problems.checkAgents(agents, place)
    // All of a part in one agent. That covers no required item, so it touches none.
    if (agents.length > 0 && PARTS.some((part) => key === `${part}/*`)) return
    const slot = this.slots.get(key)
    if (slot) slot.touches.push({ layer, verb: 'accept a gap in', place, keys: ['accept'] })
    else if (this.complete && !this.isDropped(key, place)) this.refuseUnknown(key, place)
  }
}

/** `stacked` is in load order, with the kit that was asked for last. */
export function mergeLayers(
  stacked: Stacked[],
  problems: Problems,
  complete: boolean,
  wasKnown = (_key: string) => false,
): Kit {
  const layers = stacked.map(({ layer }) => layer)
  const required = new Set(layers.flatMap((layer) => requirementsOf(layer).map(({ item }) => item)))
  const stack = new Stack(problems, complete, wasKnown, required)
  for (const one of stacked) stack.add(one)
  for (const one of stacked) stack.enforce(one)

  const slots = [...stack.slots]
  const parts = byPart((part) =>
    slots.flatMap(([key, { items }]) => (key.startsWith(`${part}/`) ? items : [])),
  ) as Parts
  const has = (key: string): boolean | undefined => {
    const slot = stack.slots.get(key)
    if (!slot && complete)
      problems.warn({}, `a rule needs "${key}", which no kit has.`, suggest(key, [...stack.slots.keys()]))
    return slot && slot.items.length > 0
  }
  return {
    ...parts,
    rules: parts.rules.map((rule) => ({ ...rule, text: withNeedsMet(rule.text, has) })),
    name: layers.at(-1)?.name ?? '',
    agents: listOf(layers.at(-1)?.manifest.agents) ?? [],
    skillBudget:
      layers.findLast(({ manifest }) => manifest.skillBudget !== undefined)?.manifest.skillBudget ??
      DEFAULT_SKILL_BUDGET,
    accept: layers.flatMap(({ manifest }) => listOf(manifest.accept) ?? []),
    disabled: slots.flatMap(([key, { items }]) => (items.length === 0 ? key : [])),
    layers: layers.map(({ folder }) => folder.source.label),
  }
}
