// A plan takes two files for the same if only their line endings differ. For data, an update must not.
import { hashOf, isData } from '../../kit/text.ts'
import { filesOf } from '../plan/files.ts'
import type { PlannedInstall } from '../plan/install.ts'
import type { Change } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'

/** Leaves out the files of a kit on this machine, whose endings may be those of a checkout. */
export function changedEndings(disk: Disk, { lockfile, plan }: PlannedInstall): Change[] {
  const local = new Set(Object.values(lockfile.inputs))
  const planned = new Set(plan.changes.map(({ real }) => real))
  const files = lockfile.entries.flatMap((entry) => (entry.kind === 'folder' && !entry.theirs ? filesOf(entry) : []))
  return files.flatMap(([path, { bytes, hash, executable }]) => {
    const isCopied = /(^|\/)(skills|programs)\//.test(path)
    if (!bytes || !isCopied || !isData(path) || local.has(hash)) return []
    const { real, linked } = disk.locate(path)
    const before = disk.read(path)
    if (linked || planned.has(real) || !before || before.equals(bytes) || hashOf(before) !== hash) return []
    planned.add(real)
    return { path, real, before, after: bytes, executable }
  })
}
