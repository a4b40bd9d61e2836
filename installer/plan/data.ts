// Plans our entries in one JSON, TOML or YAML file.

import { grouped } from '../../system/grouped.ts'
import { isRecord, itemsOf, recordOf } from '../../system/values.ts'
import { readValue, splice } from '../splice/index.ts'
import type { Edit, Path, Traces } from '../splice/types.ts'
import { valueAt } from '../splice/values.ts'
import type { Merge } from './documents.ts'
import type { DataEntry, Difference } from './types.ts'
import { eventIn, holdsOurCommand, isEmpty, type ListMember, membersLike, sameValue } from './values.ts'

/** The merge of one file, in the making. */
interface Merging {
  path: string
  root: Record<string, unknown>
  claims: boolean
  /** What the lockfile has as ours, by `keyOf`. */
  records: Map<string, DataEntry[]>
  differences: Difference[]
  recorded: Map<DataEntry, DataEntry>
  edits: Edit[]
  /** Where the file has something of ours now. */
  held: Path[]
}

const nameOf = (entry: DataEntry, member = entry.value): unknown =>
  entry.kind === 'item' && entry.knownBy ? recordOf(member)[entry.knownBy] : undefined

/** What makes two entries the same one: their place and, for a list member, its name, its value or our hook's event. */
function keyOf(entry: DataEntry): string {
  const { kind, at, value } = entry
  return JSON.stringify([
    kind,
    at,
    nameOf(entry) ?? (kind === 'item' && !holdsOurCommand(value) ? value : eventIn(value)),
  ])
}

function membersOf(root: unknown, entry: DataEntry): ListMember[] {
  const { kind, at, value } = entry
  if (nameOf(entry) !== undefined)
    return itemsOf(valueAt(root, at)).flatMap((one, index) =>
      nameOf(entry, one) === nameOf(entry) ? { value: one, at: [...at, index] } : [],
    )
  if (kind === 'item') return membersLike(root, at, value)
  const found = valueAt(root, at)
  return found === undefined ? [] : [{ value: found, at }]
}

/** Hooks with our command that no record speaks of, as after a lost lockfile or a merge. */
function strays(path: string, root: Record<string, unknown>): DataEntry[] {
  const base = { path, items: [], agents: [] }
  const hooks = Object.entries(recordOf(root.hooks)).flatMap(([event, list]): DataEntry[] => {
    const value = Array.isArray(list) && list.find(holdsOurCommand)
    return value ? [{ ...base, kind: 'item', at: ['hooks', event], value }] : []
  })
  const listed = itemsOf(root.hooks)
    .filter(holdsOurCommand)
    .map((value): DataEntry => ({ ...base, kind: 'item', at: ['hooks'], value }))
  const settings = Object.entries(root).filter(([, value]) => holdsOurCommand(value))
  return [
    ...hooks,
    ...listed,
    ...settings.map(([key, value]): DataEntry => ({ ...base, kind: 'value', at: [key], value })),
  ]
}

function stateOf(found: unknown, records: DataEntry[], untouched: Difference['state']): Difference['state'] {
  if (records.some(({ value }) => sameValue(value, found))) return untouched
  // Records that disagree come from a merge, which may have blended the entry too.
  return records.length > 0 && records.every(({ value }) => sameValue(value, records[0]?.value)) ? 'edited' : 'unknown'
}

/** The edits that make our member `value`. A group that holds the user's hook too keeps its matcher. */
function replacement({ value: found, at, within }: ListMember, entry: DataEntry): Edit[] {
  const { value } = entry
  if (!within) return [{ op: 'set', at, value }]
  const { hooks, ...group } = recordOf(value)
  if (sameValue(group, { ...recordOf(found), hooks: undefined }))
    return [{ op: 'set', at: within, value: valueAt(hooks, [0]) }]
  return [
    { op: 'append', at: entry.at, value },
    { op: 'remove', at: within },
  ]
}

/** Later members first, so that each removal leaves the indexes of the rest as they were. */
function backwards(a: Edit, b: Edit): number {
  const index = a.at.findIndex((step, depth) => step !== b.at[depth])
  const [left = '', right = ''] = [a.at[index], b.at[index]]
  return left < right ? 1 : left > right ? -1 : 0
}

/** The containers that hold nothing but `places`, outermost first. The empty path stands for the whole file. */
function containersOf(root: unknown, places: Path[]): Path[] {
  const ours = new Set(places.map((at) => at.join('\0')))
  const around = new Set(places.flatMap((at) => at.map((_, length) => at.slice(0, length).join('\0'))))
  const found: Path[] = []
  const whollyOurs = (node: unknown, at: Path): boolean => {
    if (ours.has(at.join('\0'))) return true
    if (!around.has(at.join('\0')) || !(isRecord(node) || Array.isArray(node))) return false
    const position = found.length
    const all = Object.entries(node)
      .map(([key, child]) => whollyOurs(child, [...at, key]))
      .every(Boolean)
    if (all) found.splice(position, 0, at)
    return all
  }
  whollyOurs(root, [])
  return found
}

const placeOf = ({ at, within }: ListMember): Path => within ?? at

/** A soft setting is a default: the user's own value for it wins, and does not count as a change. */
const isSoft = (entry: DataEntry): boolean => entry.kind === 'value' && !!entry.soft

const asOurs = (entry: DataEntry): DataEntry => (entry.theirs ? { ...entry, theirs: undefined } : entry)

/** How many of the user's hooks move up when this member is taken out. */
function shiftsOf(root: unknown, entry: DataEntry, { value, at, within }: ListMember): number {
  if (within) return valueAt(root, [...within.slice(0, -1), Number(within.at(-1)) + 1]) ? 1 : 0
  const list = valueAt(root, entry.at)
  if (!Array.isArray(list) || !holdsOurCommand(value)) return 0
  return list.slice(Number(at.at(-1)) + 1).filter((later) => !holdsOurCommand(later)).length
}

function remove(entry: DataEntry, member: ListMember, state: Difference['state'], merging: Merging): void {
  const { path, root, differences, edits, held } = merging
  const expected = state === 'edited' ? entry.value : undefined
  const shifts = shiftsOf(root, entry, member)
  differences.push({ state, entry, file: path, at: member.at, found: member.value, expected, shifts })
  edits.push({ op: 'remove', at: placeOf(member) })
  held.push(placeOf(member))
}

function add(entry: DataEntry, { path, differences, edits, recorded }: Merging): void {
  const { kind, at, value } = entry
  differences.push({ state: 'absent', entry, file: path, at, expected: value })
  edits.push({ op: kind === 'item' ? 'append' : 'set', at, value })
  recorded.set(entry, asOurs(entry))
}

/** The file has a member in the entry's place. Ours is brought up to date, and the user's stays as it is. */
function settle(entry: DataEntry, member: ListMember, known: DataEntry[], merging: Merging): void {
  const { path, claims, differences, edits, recorded, held } = merging
  const same = sameValue(member.value, entry.value)
  const owned = known.length > 0 || holdsOurCommand(member.value) || (same && claims)
  if (owned) held.push(placeOf(member))
  if (same) {
    recorded.set(entry, owned ? asOurs(entry) : { ...entry, theirs: true })
    return
  }
  const state = owned ? stateOf(member.value, known, 'outdated') : 'clash'
  if (isSoft(entry) && state !== 'outdated') return
  differences.push({ state, entry, file: path, at: member.at, found: member.value, expected: entry.value })
  if (!owned) return
  edits.push(...replacement(member, entry))
  recorded.set(entry, asOurs(entry))
}

function planWanted(entry: DataEntry, merging: Merging): void {
  const [member, ...repeats] = membersOf(merging.root, entry)
  if (!member) {
    add(entry, merging)
    return
  }
  const known = merging.records.get(keyOf(entry)) ?? []
  settle(entry, member, known, merging)
  // A second copy of our hook would run twice. A second copy of a plain value is the user's.
  for (const repeat of holdsOurCommand(member.value) ? repeats : []) {
    const state = sameValue(repeat.value, member.value) ? 'unwanted' : stateOf(repeat.value, known, 'unwanted')
    remove(entry, repeat, state, merging)
  }
}

function planUnwanted(entry: DataEntry, merging: Merging): void {
  const members = membersOf(merging.root, entry)
  for (const member of holdsOurCommand(entry.value) ? members : members.slice(0, 1)) {
    const state = stateOf(member.value, merging.records.get(keyOf(entry)) ?? [], 'unwanted')
    if (!(isSoft(entry) && state === 'edited')) remove(entry, member, state, merging)
  }
}

/** `traces` with the containers that are ours now: those claimed after a lost record, or else the recorded ones. */
function withContainers(root: unknown, traces: Traces, claimed: Path[]): Traces {
  const { containers: earlier = [], ...others } = traces
  // A container that has gone is no longer ours, whoever makes it again.
  const remaining = earlier.filter((at) => valueAt(root, at) !== undefined)
  const containers = claimed.length > 0 ? claimed.filter((at) => at.length > 0) : remaining
  return containers.length > 0 ? { containers, ...others } : others
}

const removalsLast = (edits: Edit[]): Edit[] => [
  ...edits.filter(({ op }) => op !== 'remove'),
  ...edits.filter(({ op }) => op === 'remove').sort(backwards),
]

/** A member is ours if it is recorded, if it has our command or, with the record lost, if it equals our entry. */
export const mergeData: Merge<DataEntry> = ({ path, text, traces, wanted, last, claims }) => {
  const root = readValue(path, text ?? '')
  const ours = last.filter(({ theirs }) => !theirs)
  const records = grouped(ours, keyOf)
  const merging: Merging = { path, root, claims, records, differences: [], recorded: new Map(), edits: [], held: [] }

  for (const entry of wanted) planWanted(entry, merging)
  const planned = new Set(wanted.map(keyOf))
  for (const entry of [...ours, ...strays(path, root)]) {
    const key = keyOf(entry)
    if (!planned.has(key)) planUnwanted(entry, merging)
    planned.add(key)
  }

  const { differences, recorded, edits, held } = merging
  const claimed = claims ? containersOf(root, held) : []
  const start = withContainers(root, traces, claimed)
  const result = edits.length > 0 ? splice(path, text, removalsLast(edits), start) : { text: text ?? '', traces: start }
  return { ...result, differences, recorded, wasOurs: claimed.some(isEmpty) }
}
