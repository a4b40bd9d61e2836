// What becomes of a call that no checkpoint covers.
import { hasWildcard } from '../lib/glob.ts'
import { listNames } from '../lib/text.ts'
import { type CheckpointStore, type Name, textOf } from './store/format.ts'
import { uncommitted } from './store/git.ts'
import { statsOf } from './store/walk.ts'

/** Says what uncommitted work lies within `names`, if any does or may. */
export function workWithin(store: CheckpointStore, names: Name[]): string | undefined {
  const present = names.filter((name) => hasWildcard(name) || statsOf(store, name))
  if (present.length === 0) return undefined
  let work: Name[] | undefined
  try {
    work = uncommitted(
      store,
      present.map((name) => `./${textOf(name)}`),
    )
      ?.map(({ name }) => name)
      .filter((name) => statsOf(store, name))
  } catch {
    // With no answer in time, all of it may be.
  }
  return listNames((work ?? present).map(textOf), 2) || undefined
}
