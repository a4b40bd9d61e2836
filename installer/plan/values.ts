// Compares the values in JSON and TOML files, and finds ours among them.
import { isOurCommand } from '../../adapters/shared/hook-command.ts'
import { isRecord } from '../../adapters/shared/payload.ts'
import type { Path } from '../splice/types.ts'

export function valueAt(root: unknown, at: Path): unknown {
  const step = (node: unknown, key: string | number): unknown =>
    typeof node === 'object' && node !== null && Object.hasOwn(node, key) ? Reflect.get(node, key) : undefined
  return at.reduce(step, root)
}

export const isEmpty = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length === 0

/** Agents that rewrite a file reorder keys, and add or drop empty lists. */
function canonical(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(canonical)
  if (!isRecord(value)) return typeof value === 'bigint' ? Number(value) : value
  const keys = Object.keys(value).filter((key) => value[key] !== undefined && !isEmpty(value[key]))
  return { members: keys.sort().map((key) => [key, canonical(value[key])]) }
}

export function sameValue(a: unknown, b: unknown): boolean {
  return JSON.stringify(canonical(a)) === JSON.stringify(canonical(b))
}

const runsOurs = (hook: unknown): boolean => isRecord(hook) && Object.values(hook).some(isOurCommand)

/** Whether this is a hook, or a group of hooks, with our command in it. */
export function holdsOurCommand(value: unknown): boolean {
  return runsOurs(value) || (isRecord(value) && Array.isArray(value.hooks) && value.hooks.some(runsOurs))
}

export interface Member {
  /** The list member, without any hook that the user has put into our group. */
  value: unknown
  at: Path
  /** Where our hook is, if it shares the group. */
  within?: Path
}

/** The members of the list at `at` that stand for `ours`. */
export function membersLike(root: unknown, at: Path, ours: unknown): Member[] {
  const list = valueAt(root, at)
  const isHook = holdsOurCommand(ours)
  return (Array.isArray(list) ? list : []).flatMap((value, index): Member[] => {
    if (!(isHook ? holdsOurCommand(value) : sameValue(value, ours))) return []
    const hooks: unknown[] = isHook && Array.isArray(value.hooks) ? value.hooks : []
    if (hooks.every(runsOurs)) return [{ value, at: [...at, index] }]
    return hooks.flatMap((hook, inner) =>
      runsOurs(hook)
        ? { value: { ...value, hooks: [hook] }, at: [...at, index], within: [...at, index, 'hooks', inner] }
        : [],
    )
  })
}
