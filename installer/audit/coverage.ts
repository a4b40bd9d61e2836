// What each agent gets of each item of a kit, going by the lock and by the files as they are.
import type { Lack, Obstacle, ProjectFiles } from '../../adapters/adapter.ts'
import { type Target, targetsOf } from '../../adapters/index.ts'
import { RUNTIME } from '../../adapters/shared/hook-command.ts'
import { recordOf } from '../../adapters/shared/payload.ts'
import { degraded, missing } from '../../adapters/shared/placing.ts'
import { handlerLack, leftOut, toolKindsOf, worst } from '../../adapters/support.ts'
import { type Hook, type Item, PARTS, type Part, reaches } from '../../kit/model.ts'
import type { Lock } from '../lock.ts'
import type { Difference, Wanted } from '../plan/types.ts'
import { sameValue } from '../plan/values.ts'

export type Status = 'full' | Lack['status']

export interface Cell {
  part: Part
  name: string
  agent: string
  status: Status
  /** Empty when the status is `full`. */
  reason: string
  remedy: string
  /** The kit it came from. */
  kit: string
  required: boolean
  /** It is a gap, and `accept` lists it. */
  accepted: boolean
}

/** Something wrong with the file that holds an entry. */
export interface Damage {
  entry: Wanted
  file: string
  /** Completes "<file> …". */
  what: string
  remedy: string
  /** For a hook registration that was edited: what it has become. */
  found?: unknown
  /** It is still there, and may work. */
  altered?: boolean
}

export function damageOf({ state, entry, file, found }: Difference): Damage[] {
  if (state === 'unwanted') return []
  const key = 'at' in entry ? `kit's ${entry.at.join('.')}` : entry.kind === 'block' ? 'the kit block' : undefined
  if (state === 'absent')
    return [{ entry, file, what: key ? `lacks ${key}` : 'is missing', remedy: 'Run `kit install`.' }]
  return [
    {
      entry,
      file,
      what: key ? `has ${key} altered` : 'was altered',
      remedy: 'Run `kit install --force`.',
      found,
      altered: true,
    },
  ]
}

/** The tool kinds of a handler that an edited registration no longer reports. Undefined if more than the matcher changed. */
function unmatchedKinds({ entry, found }: Damage, hook: Hook, { adapter }: Target): string[] | undefined {
  const { matcher, ...rest } = recordOf(found)
  if (entry.kind !== 'item' || !sameValue(rest, { ...recordOf(entry.value), matcher: undefined })) return undefined
  // The matcher comes from the repository, so it is compared as a list of names and never run as a pattern.
  const names = `${matcher ?? ''}`.replace(/^\^?\(?|\)?\$?$/g, '').split(/[|,]/)
  if (names.some((name) => ['', '*', '.*'].includes(name))) return []
  return toolKindsOf(hook).filter((kind) => adapter.tools[kind]?.names.some((name) => !names.includes(name)))
}

function handlerDamage(damage: Damage, hook: Hook, target: Target): Lack[] {
  const { entry, file, what, remedy } = damage
  const reason = `${file} ${what}.`
  if (entry.path === RUNTIME) {
    const [, folder, name] = /^\/(handlers|programs|agents)\/([^/.]+)/.exec(file.slice(RUNTIME.length)) ?? []
    const needed = folder
      ? name === (folder === 'agents' ? target.adapter.id : hook.name)
      : !file.endsWith('LICENSE') && (hook.run || !file.endsWith('bridge.cjs'))
    return needed ? [missing(reason, remedy)] : []
  }
  const lost = hook.on.filter((event) => entry.items.includes(`events/${event}`))
  if (lost.length === 0) return []
  const secondary =
    'at' in entry &&
    entry.kind === 'item' &&
    lost.every((event) => entry.at.at(-1) !== target.adapter.events[event]?.native)
  const essential = lost[0] === hook.on[0] && !secondary
  const kinds = damage.altered ? unmatchedKinds(damage, hook, target) : undefined
  if (!kinds) return [(essential ? missing : degraded)(reason, remedy)]
  if (kinds.length === 0) return []
  const matched = `${recordOf(damage.found).matcher}`
  const seesSome = toolKindsOf(hook).some((kind) =>
    target.adapter.tools[kind]?.names.some((name) => matched.includes(name)),
  )
  return [
    (essential && !seesSome ? missing : degraded)(
      `The matcher in ${file} was narrowed, and misses ${kinds.join(' and ')} tools.`,
      remedy,
    ),
  ]
}

function itemDamage(
  { entry, file, what, remedy, altered }: Damage,
  part: Part,
  item: Item,
  everyAgent: boolean,
): Lack[] {
  const reason = `${file} ${what}.`
  // A rule that is not for every agent travels through the run time.
  if (part === 'rules' && !everyAgent)
    return entry.items.some((one) => one === 'runtime' || one === 'events/SessionStart')
      ? [missing(reason, remedy)]
      : []
  const whole = entry.items.includes(`${part}/${item.name}`) || (part === 'rules' && entry.items.includes(part))
  if (!whole) return entry.items.includes(part) ? [degraded(reason, remedy)] : []
  const partial = altered || entry.kind === 'item' || (entry.kind === 'folder' && !file.endsWith('/SKILL.md'))
  return [(partial ? degraded : missing)(reason, remedy)]
}

export interface Coverage {
  cells: Cell[]
  obstacles: (Obstacle & { agent: string })[]
}

export function coverage({ resolved, entries }: Lock, project: ProjectFiles, damages: Damage[]): Coverage {
  const targets = targetsOf(resolved.agents)
  const served = targets.map(({ adapter }) => adapter.id)
  const obstacles = targets.flatMap(({ adapter, version }) =>
    adapter.obstacles({ project, version, served }).map((one) => ({ ...one, agent: adapter.id })),
  )
  const index = <T>(values: T[], keys: (value: T) => string[]): Map<string, T[]> => {
    const map = new Map<string, T[]>()
    for (const value of values) for (const key of keys(value)) map.set(key, [...(map.get(key) ?? []), value])
    return map
  }
  const gaps = index(resolved.gaps, ({ item, agent }) => [`${item}@${agent}`])
  const skillDamages = index(damages, ({ entry }) => entry.items.filter((item) => item.startsWith('skills/')))
  const otherDamages = damages.filter(({ entry }) => !entry.items[0]?.startsWith('skills/'))
  const ownFiles = new Set(entries.flatMap(({ items }) => items.filter((item) => item.startsWith('rules/'))))

  function lackOf(part: Part, item: Item, target: Target): Lack | undefined {
    const agent = target.adapter.id
    const key = `${part}/${item.name}`
    if (!reaches(item, agent)) return leftOut(agent)
    const hook = part === 'hooks' ? (item as Hook) : undefined
    const everyAgent = served.every((id) => reaches(item, id))
    const scoped = part === 'rules' && ownFiles.has(key)
    const blocked = part === 'rules' && !everyAgent ? 'hooks' : part
    const relevant = [...otherDamages, ...(skillDamages.get(key) ?? [])].filter(
      ({ entry }) => entry.agents.includes(agent) && !(scoped && entry.items.includes('rules')),
    )
    const unplaced = hook?.on.flatMap((event, position) =>
      (gaps.get(`events/${event}@${agent}`) ?? []).map(
        (gap): Lack => (position === 0 ? gap : { ...gap, status: 'degraded' }),
      ),
    )
    return worst([
      ...[(hook && handlerLack(hook, target)) || []].flat(),
      ...(unplaced ?? []),
      ...(gaps.get(`${key}@${agent}`) ?? []),
      ...((part === 'rules' && gaps.get(`rules@${agent}`)) || []),
      ...obstacles.filter((one) => one.agent === agent && one.part === blocked && !scoped),
      ...relevant.flatMap((damage) =>
        hook ? handlerDamage(damage, hook, target) : itemDamage(damage, part, item, everyAgent),
      ),
    ])
  }

  const cells = PARTS.flatMap((part) =>
    resolved[part].flatMap((item) =>
      targets.map((target): Cell => {
        const { name, from, required } = item
        const agent = target.adapter.id
        const { status = 'full', reason = '', remedy = '' } = lackOf(part, item, target) ?? {}
        const accepted =
          status !== 'full' &&
          [`${part}/${name}`, `${part}/${name}@${agent}`].some((key) => resolved.accept.includes(key))
        return { part, name, agent, status, reason, remedy, kit: from, required: required !== undefined, accepted }
      }),
    ),
  )
  return { cells, obstacles }
}
