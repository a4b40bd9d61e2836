// Gathers what the agents ask for.
import type { Entry } from '../../adapters/entries.ts'
import type { Gap } from '../../kit/gap.ts'
import { unique } from '../../system/grouped.ts'
import { asStored, isRecord } from '../../system/values.ts'
import type { Wanted } from '../plan/types.ts'
import type { ItemGap } from '../project/lockfile.ts'

export const keyOf = (entry: Entry): string =>
  'at' in entry ? JSON.stringify([entry.path, entry.at, entry.kind === 'item' && entry.value]) : entry.path

/** Keeps one of the entries that several agents or events ask for. */
export class Wishes {
  readonly entries = new Map<string, Wanted>()
  readonly gaps: ItemGap[] = []

  add(entries: Entry[], item: string, agents: string[]): void {
    for (const entry of entries) {
      // Through JSON, so that a value is the same as it will be when read back from the lockfile.
      const plain = 'value' in entry ? { ...entry, value: asStored(entry.value) } : entry
      const known = this.entries.get(keyOf(plain))
      if (!known) {
        this.entries.set(keyOf(plain), { ...plain, items: [item], agents })
        continue
      }
      // Agents that share a file each find their own keys in the one entry.
      if (known.kind === 'value' && plain.kind === 'value' && isRecord(known.value) && isRecord(plain.value))
        known.value = { ...known.value, ...plain.value, ...known.value }
      known.items = unique([...known.items, item])
      known.agents = unique([...known.agents, ...agents])
    }
  }

  gap(gap: Gap | undefined, item: string, agent: string): void {
    if (gap) this.gaps.push({ item, agent, ...gap })
  }
}
