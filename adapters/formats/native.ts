// `native`: the keys of an item that belong to one agent. Install lays them over kit's own, and import works them out.
import { isDeepStrictEqual } from 'node:util'
import { degraded, type Gap } from '../../kit/gap.ts'
import type { HasNative } from '../../kit/native.ts'
import { unique } from '../../system/grouped.ts'
import type { Payload } from '../../system/values.ts'
import { asStored } from '../../system/values.ts'
import type { Self } from '../self.ts'

type Named = Pick<Self, 'id' | 'name'>

/** `keys` with the agent's own in their place. */
export function withNative(keys: Payload, own: Payload = {}): Payload {
  return Object.fromEntries(Object.entries({ ...keys, ...own }).filter(([, value]) => (value ?? null) !== null))
}

/** The `native` that turns `written` into `original`. Undefined if they are the same. */
export function nativeFor(original: Payload, written: Payload, { id }: Named): HasNative['native'] {
  const wanted = asStored(withNative(original))
  const ours = asStored(written)
  const keys = Object.keys({ ...wanted, ...ours }).filter((key) => !isDeepStrictEqual(wanted[key], ours[key]))
  return keys.length > 0 ? { [id]: Object.fromEntries(keys.map((key) => [key, wanted[key] ?? null])) } : undefined
}

/** `folder` as it is in the subfolder that `savedIn` names. A person's home has no such subfolders. */
export const folderFor = (folder: string, { native }: HasNative, { id, scope }: Pick<Self, 'id' | 'scope'>): string =>
  scope !== 'user' && native?.[id]?.savedIn ? `${native[id].savedIn}/${folder}` : folder

/** Keys that change only how an item looks or is spelt. */
const COSMETIC = `name description display_name color argument-hint statusMessage $schema
  type kind mode enabled exposure include-custom-instructions httpUrl savedAs`.split(/\s+/)

export const quoted = (keys: string[]): string => keys.map((key) => `\`${key}\``).join(', ')

/**
 * What this agent goes without: those of `fields` that it does not take, and the keys for other agents. An entry of its
 * own under `native` says that the author has thought of those.
 */
export function lostKeys({ native = {} }: HasNative, { id, name }: Named, fields: string[] = []): Gap[] {
  const own = native[id]
  const others = own
    ? []
    : Object.values(native).flatMap((keys) => Object.keys(withNative(keys)).filter((key) => keys[key] !== 'inherit'))
  const lost = unique([...fields, ...others]).filter((key) => !COSMETIC.includes(key) && !Object.hasOwn(own ?? {}, key))
  const reason = `${name} goes without ${quoted(lost)}, which ${lost.length > 1 ? 'are' : 'is'} in another agent's terms.`
  return lost.length > 0 ? [degraded(reason, `Give it keys of its own under \`native.${id}\`.`)] : []
}
