// Compares the values in JSON and TOML files, and finds ours among them.
import { isOurCommand } from '../../adapters/families/hook-command.ts'
import { grouped } from '../../system/grouped.ts'
import { isRecord, recordOf } from '../../system/values.ts'
import type { Path } from '../splice/types.ts'
import { valueAt } from '../splice/values.ts'

export const isEmpty = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length === 0

/** Agents that rewrite a file reorder keys, and add or drop empty lists. */
function canonical(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(canonical)
  if (!isRecord(value)) return typeof value === 'bigint' ? Number(value) : value
  const keys = Object.keys(value).filter((key) => value[key] !== undefined && !isEmpty(value[key]))
  return { members: keys.sort().map((key) => [key, canonical(value[key])]) }
}

const fingerprint = (value: unknown): string | undefined => JSON.stringify(canonical(value))

/** Most that are the same are equal as they stand, which is far quicker to see. */
function areEqual(a: unknown, b: unknown): boolean {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((one, at) => areEqual(one, b[at]))
  if (!isRecord(a) || !isRecord(b)) return a === b
  const keys = Object.keys(a)
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && areEqual(a[key], b[key]))
}

export const sameValue = (a: unknown, b: unknown): boolean => areEqual(a, b) || fingerprint(a) === fingerprint(b)

const runsOurs = (hook: unknown): boolean => isRecord(hook) && Object.values(hook).some(isOurCommand)

/** Whether this is a hook, or a group of hooks, with our command in it. */
export function holdsOurCommand(value: unknown): boolean {
  return runsOurs(value) || (isRecord(value) && Array.isArray(value.hooks) && value.hooks.some(runsOurs))
}

/** Tells our hooks apart where an agent keeps those of all events in one list. */
export const eventIn = (hook: unknown): unknown => (runsOurs(hook) ? recordOf(hook).event : undefined)

export interface ListMember {
  /** The list member, without any hook that the user has put into our group. */
  value: unknown
  at: Path
  /** Where our hook is, if it shares the group. */
  within?: Path
}

/** For each list, where each value is in it. Thousands of entries may share one list. */
const positions = new WeakMap<unknown[], Map<string, number[]>>()

function indexesOf(list: unknown[], value: unknown): number[] {
  const known = positions.get(list) ?? grouped([...list.keys()], (index) => `${fingerprint(list[index])}`)
  positions.set(list, known)
  return known.get(`${fingerprint(value)}`) ?? []
}

/** The members of the list at `at` that stand for `ours`. */
export function membersLike(root: unknown, at: Path, ours: unknown): ListMember[] {
  const list = valueAt(root, at)
  if (!Array.isArray(list)) return []
  if (!holdsOurCommand(ours)) return indexesOf(list, ours).map((index) => ({ value: list[index], at: [...at, index] }))
  return list.flatMap((value, index): ListMember[] => {
    if (!holdsOurCommand(value) || eventIn(value) !== eventIn(ours)) return []
    const hooks: unknown[] = Array.isArray(value.hooks) ? value.hooks : []
    if (hooks.every(runsOurs)) return [{ value, at: [...at, index] }]
    return hooks.flatMap((hook, inner) =>
      runsOurs(hook)
        ? { value: { ...value, hooks: [hook] }, at: [...at, index], within: [...at, index, 'hooks', inner] }
        : [],
    )
  })
}
