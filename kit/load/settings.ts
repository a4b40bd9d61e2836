// `settings`: an agent's own keys. Each one that holds a value or a list is an item.
import { isRecord } from '../../system/values.ts'
import type { Item } from '../model.ts'
import { findSecret, isIndirect, isLabelled } from '../secrets.ts'
import type { KitInput } from './items.ts'
import type { FileAndLine, Problems } from './problems.ts'

/** Named like `claude.env.EDITOR`. `agents` holds its one agent. */
export interface Setting extends Item {
  at: string[]
  value: unknown
  /** It is a list whose members join those of other kits, and the user's. */
  adds?: true
  /** Where the kit sets it. The lockfile does not keep this. */
  place?: FileAndLine
}

/** The words of a command line mean nothing one by one. */
const COMMAND_LINE = /^(args|command|notify)$/

const grows = (at: string[], value: unknown): boolean => Array.isArray(value) && !COMMAND_LINE.test(`${at.at(-1)}`)

/** In a reference to an item, `/` and `@` have meanings of their own. */
export const settingName = (agent: string, at: string[]): string =>
  [agent, ...at].join('.').replace(/[/@]/g, encodeURIComponent)

/** Every value that is no map with keys, and the keys that lead to it. */
export function leavesOf(value: unknown, at: string[] = []): [at: string[], value: unknown][] {
  return isRecord(value)
    ? Object.entries(value).flatMap(([key, child]) => leavesOf(child, [...at, key]))
    : [[at, value]]
}

/** Words of a permission, whose key is a pattern such as `*.key`. */
const VERDICT = /^(allow|ask|deny|prompt|read|write|required|optional)$/

function isSecret(label: string, value: string): boolean {
  const isReference = isIndirect(value) || /\{(env|file):/.test(value)
  const namesSomething = /helper$|_env_|store$|method$|^(env_key|commandKey)$/i.test(label) || VERDICT.test(value)
  if (isReference) return false
  return /^\w+:\/\/[^/@]*:[^/@]+@/.test(value) || (!namesSomething && isLabelled(label, value))
}

/** The kind of the first secret in an agent's own keys. `at` leads to the value. */
export function secretIn(value: unknown, at: string[] = []): string | undefined {
  const holdsNames = at.some((key) => /^env_/.test(key))
  if (typeof value === 'string')
    return findSecret(value) ?? (!holdsNames && isSecret(`${at.at(-1)}`, value) ? 'secret' : undefined)
  if (typeof value !== 'object' || value === null) return undefined
  return Object.entries(value)
    .map(([key, child]) => findSecret(key) ?? secretIn(child, [...at, key]))
    .find(Boolean)
}

export function refuseSecretIn(value: unknown, at: string[], place: () => FileAndLine, problems: Problems): void {
  const kind = secretIn(value, at)
  if (!kind) return
  const next = "Keep it in each person's environment, or refer to a variable in that agent's own way."
  problems.refuse(place(), `"${at.at(-1)}" holds a live-looking ${kind}.`, next)
}

/** What JSON, TOML and YAML can all hold. */
function isStorable(value: unknown): boolean {
  if (typeof value === 'object') return value !== null && Object.values(value).every(isStorable)
  return typeof value !== 'number' || Number.isFinite(value)
}

export function settingsIn({ manifest, from, place: placeOf, problems }: KitInput): Setting[] {
  const given = manifest.settings ?? {}
  const settings = new Map<string, Setting>()
  for (const [[agent = '', ...at], value] of leavesOf(given)) {
    const name = settingName(agent, at)
    const place = placeOf('settings', agent, ...at)
    refuseSecretIn(value, at, () => place, problems)
    if (!isStorable(value))
      problems.refuse(place, `"${at.at(-1)}" has an empty or endless value.`, 'Give it one, or remove the key.')
    else if (settings.has(name)) problems.refuse(place, `two settings are named ${name}.`, 'Keep one of them.')
    else settings.set(name, { name, from, agents: [agent], at, value, adds: grows(at, value) || undefined, place })
  }
  const agents = Object.keys(given)
  problems.checkAgents(agents, (index) => placeOf('settings', `${agents[index]}`))
  return [...settings.values()]
}
