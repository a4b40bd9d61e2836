// Decides which changes can be taken back without costing anyone else their work.
import {
  type CheckpointStore,
  isSame,
  type Name,
  parentsOf,
  type SavedChange,
} from '../../hooks/checkpoint/store/format.ts'
import { namesIn } from '../../hooks/checkpoint/store/walk.ts'
import { entryAt, UNSAVABLE } from './present.ts'

export type WhyLeft = 'changed-since' | 'not-only-the-agent' | 'in-the-way' | 'not-saved'

export interface UndoPlan {
  /** From what is there now to what is wanted, a folder before what it holds. */
  steps: SavedChange[]
  left: { name: Name; reason: WhyLeft }[]
}

const byName = (one: SavedChange, other: SavedChange): number => (one.name < other.name ? -1 : 1)

/** A folder goes only if all in it does. One that merely stays behind with other files in it is not worth a word. */
function keepFilledFolders(store: CheckpointStore, steps: Map<Name, SavedChange>, left: UndoPlan['left']): void {
  for (const { name, before, after } of [...steps.values()].sort(byName).reverse()) {
    if (before?.kind !== 'folder') continue
    if (namesIn(store, name)?.every((inner) => steps.has(inner) && !steps.get(inner)?.after)) continue
    steps.delete(name)
    if (after) left.push({ name, reason: 'in-the-way' })
  }
}

/** Adds the folders that are missing. Nothing is written below a file or a link that stays. */
function makeWay(store: CheckpointStore, steps: Map<Name, SavedChange>, left: UndoPlan['left']): void {
  for (const { name, after } of [...steps.values()].sort(byName)) {
    if (!after) continue
    const parents = parentsOf(name).map((parent) => ({
      name: parent,
      entry: steps.has(parent) ? steps.get(parent)?.after : entryAt(store, parent),
    }))
    if (parents.some(({ entry }) => entry && entry.kind !== 'folder')) {
      steps.delete(name)
      left.push({ name, reason: 'in-the-way' })
      continue
    }
    for (const { name: parent } of parents.filter(({ entry }) => !entry)) {
      const folder = { kind: 'folder', mode: 0o777 & ~process.umask() } as const
      steps.set(parent, { name: parent, before: steps.get(parent)?.before, after: folder })
    }
  }
}

export function planUndo(store: CheckpointStore, changes: SavedChange[], force: boolean): UndoPlan {
  const steps = new Map<Name, SavedChange>()
  const left: UndoPlan['left'] = []
  for (const { name, before, after, shared } of changes) {
    const present = entryAt(store, name)
    if (isSame(present, before)) continue
    if (present === UNSAVABLE) left.push({ name, reason: 'in-the-way' })
    else if (!force && !isSame(present, after)) left.push({ name, reason: 'changed-since' })
    else if (!force && shared) left.push({ name, reason: 'not-only-the-agent' })
    else steps.set(name, { name, before: present, after: before })
  }
  keepFilledFolders(store, steps, left)
  makeWay(store, steps, left)
  return { steps: [...steps.values()].sort(byName), left }
}
