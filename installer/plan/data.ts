// Plans our entries in one JSON or TOML file.
import { isRecord, recordOf } from '../../adapters/shared/payload.ts'
import { grouped } from '../grouped.ts'
import { readValue, splice } from '../splice/index.ts'
import type { Edit, Path } from '../splice/types.ts'
import { valueAt } from '../splice/values.ts'
import type { Merge } from './documents.ts'
import type { DataEntry, Difference } from './types.ts'
import { holdsOurCommand, isEmpty, type Member, membersLike, sameValue } from './values.ts'

const keyOf = ({ kind, at, value }: DataEntry): string =>
  JSON.stringify([kind, at, kind === 'item' && !holdsOurCommand(value) ? value : null])

function membersOf(root: unknown, { kind, at, value }: DataEntry): Member[] {
  if (kind === 'item') return membersLike(root, at, value)
  const found = valueAt(root, at)
  return found === undefined ? [] : [{ value: found, at }]
}

/** Hooks with our command that no record speaks of, as after a lost lock or a merge. */
function strays(path: string, root: Record<string, unknown>): DataEntry[] {
  const base = { path, items: [], agents: [] }
  const hooks = Object.entries(recordOf(root.hooks)).flatMap(([event, list]): DataEntry[] => {
    const value = Array.isArray(list) && list.find(holdsOurCommand)
    return value ? [{ ...base, kind: 'item', at: ['hooks', event], value }] : []
  })
  const settings = Object.entries(root).filter(([, value]) => holdsOurCommand(value))
  return [...hooks, ...settings.map(([key, value]): DataEntry => ({ ...base, kind: 'value', at: [key], value }))]
}

function stateOf(found: unknown, records: DataEntry[], untouched: Difference['state']): Difference['state'] {
  if (records.some(({ value }) => sameValue(value, found))) return untouched
  // Records that disagree come from a merge, which may have blended the entry too.
  return records.length > 0 && records.every(({ value }) => sameValue(value, records[0]?.value)) ? 'edited' : 'unknown'
}

/** The edits that make our member `value`. A group that holds the user's hook too keeps its matcher. */
function replacement({ value: found, at, within }: Member, entry: DataEntry): Edit[] {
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

export const mergeData: Merge<DataEntry> = ({ path, text, traces, wanted, last, claims }) => {
  const root = readValue(path, text ?? '')
  const differences: Difference[] = []
  const recorded = new Map<DataEntry, DataEntry>()
  const edits: Edit[] = []
  const held: Path[] = []
  const ourRecords = last.filter(({ theirs }) => !theirs)
  const records = grouped(ourRecords, keyOf)

  const remove = (entry: DataEntry, member: Member, state: Difference['state']): void => {
    const list = valueAt(root, entry.at)
    const isGroup = Array.isArray(list) && holdsOurCommand(member.value) && !member.within
    const later = isGroup ? list.slice(Number(member.at.at(-1)) + 1) : []
    const laterInGroup =
      member.within && valueAt(root, [...member.within.slice(0, -1), Number(member.within.at(-1)) + 1])
    const shifts = laterInGroup ? 1 : later.filter((other) => !holdsOurCommand(other)).length
    differences.push({
      state,
      entry,
      file: path,
      at: member.at,
      found: member.value,
      expected: state === 'edited' ? entry.value : undefined,
      shifts,
    })
    edits.push({ op: 'remove', at: member.within ?? member.at })
    held.push(member.within ?? member.at)
  }

  for (const entry of wanted) {
    const [member, ...repeats] = membersOf(root, entry)
    const known = records.get(keyOf(entry)) ?? []
    const ours = entry.theirs ? { ...entry, theirs: undefined } : entry
    if (!member) {
      differences.push({ state: 'absent', entry, file: path, at: entry.at, expected: entry.value })
      edits.push({ op: entry.kind === 'item' ? 'append' : 'set', at: entry.at, value: entry.value })
      recorded.set(entry, ours)
      continue
    }
    const signed = holdsOurCommand(member.value)
    const same = sameValue(member.value, entry.value)
    const owned = known.length > 0 || signed || (same && claims)
    const state = owned ? stateOf(member.value, known, 'outdated') : 'clash'
    const yields = entry.kind === 'value' && entry.soft && state !== 'outdated'
    if (same) recorded.set(entry, owned ? ours : { ...entry, theirs: true })
    else if (!yields) {
      differences.push({ state, entry, file: path, at: member.at, found: member.value, expected: entry.value })
      if (owned) {
        edits.push(...replacement(member, entry))
        recorded.set(entry, ours)
      }
    }
    if (owned) held.push(member.within ?? member.at)
    for (const repeat of signed ? repeats : []) {
      remove(
        entry,
        repeat,
        sameValue(repeat.value, member.value) ? 'unwanted' : stateOf(repeat.value, known, 'unwanted'),
      )
    }
  }

  const done = new Set(wanted.map(keyOf))
  for (const entry of [...ourRecords, ...strays(path, root)]) {
    if (done.has(keyOf(entry))) continue
    done.add(keyOf(entry))
    const members = membersOf(root, entry)
    // A second copy of a plain value is the user's.
    for (const member of holdsOurCommand(entry.value) ? members : members.slice(0, 1)) {
      const state = stateOf(member.value, records.get(keyOf(entry)) ?? [], 'unwanted')
      if (!(entry.kind === 'value' && entry.soft && state === 'edited')) remove(entry, member, state)
    }
  }

  const claimed = claims ? containersOf(root, held) : []
  const { containers: earlier = [], ...otherTraces } = traces
  // A container that has gone is no longer ours, whoever makes it again.
  const remaining = earlier.filter((at) => valueAt(root, at) !== undefined)
  const containers = claimed.length > 0 ? claimed.filter((at) => at.length > 0) : remaining
  const start = containers.length > 0 ? { containers, ...otherTraces } : otherTraces
  const ordered = [
    ...edits.filter(({ op }) => op !== 'remove'),
    ...edits.filter(({ op }) => op === 'remove').sort(backwards),
  ]
  const result = ordered.length > 0 ? splice(path, text, ordered, start) : { text: text ?? '', traces: start }
  return { ...result, differences, recorded, wasOurs: claimed.some(isEmpty) }
}
