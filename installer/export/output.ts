// Puts an export to the planner. A record beside it tells a later export which files are its own.
import { join } from 'node:path'
import { type Problem, Refusal } from '../../kit/errors.ts'
import type { KitFiles } from '../../kit/model.ts'
import { mapValues } from '../../kit/text.ts'
import { isInside } from '../../system/paths.ts'
import { recordOf } from '../../system/values.ts'
import { nothingCreated, plan } from '../plan/index.ts'
import type { Change, Difference, FilesEntry, Fingerprint } from '../plan/types.ts'
import { foldersOfRemoved } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import { readValue } from '../splice/index.ts'

const RECORD = '.kit-export.json'

const entryOf = (path: string, file: Fingerprint): FilesEntry => ({ kind: 'file', path, file, items: [], agents: [] })
const isForeign = (state: Difference['state']): boolean => state === 'edited' || state === 'unknown'

/** Every file that the export had or will have, as the planner's record of the last write. */
function lastWritten(disk: Disk, prefix: string, hashes: Record<string, unknown>, files: KitFiles): FilesEntry[] {
  const out = disk.locate(prefix).real
  // The record may have come with a checkout, so its paths are not to be trusted.
  const isSafe = (name: string): boolean =>
    isInside(out, disk.locate(prefix + name).real) && !/(^|\/)\.git\//.test(name)
  // The record has no modes. As executable, a file that should not be is put right.
  return Object.keys({ ...hashes, ...files })
    .filter(isSafe)
    .map((name) => entryOf(prefix + name, { hash: `${hashes[name] ?? ''}`, executable: true }))
}

function problemOf({ state, file }: Difference, disk: Disk, wasExported: boolean, force?: boolean): Problem[] {
  const { real } = disk.locate(file)
  if (state === 'clash') return [{ file: real, message: 'a link or a folder is in the way here.', next: 'Remove it.' }]
  if (force || !isForeign(state)) return []
  const message = wasExported ? 'this was edited after the last export.' : 'this file is not from an earlier export.'
  return [{ file: real, message, next: 'Choose another folder with --out, or overwrite it with --force.' }]
}

function refuseWaysOut(disk: Disk, prefix: string, names: string[]): void {
  const out = disk.locate(prefix).real
  const name = names.find((one) => !isInside(out, disk.locate(prefix + one).real))
  if (!name) return
  const message = 'a link is in the way here, and leads out of the folder.'
  throw new Refusal({ file: join(out, name), message, next: 'Remove the link, or choose another folder with --out.' })
}

/** `built` has each agent's files by their paths below `prefix`. What other agents got earlier stays. */
export function planOutput(
  disk: Disk,
  prefix: string,
  built: Record<string, KitFiles>,
  force?: boolean,
): { changes: Change[]; emptied: string[] } {
  const recordFile = prefix + RECORD
  const saved = disk.read(recordFile)
  const earlier = saved ? readValue(recordFile, saved.toString()) : {}
  const files: KitFiles = Object.assign({}, ...Object.values(built))
  const hashes = Object.assign({}, ...Object.keys(built).map((agent) => recordOf(earlier[agent])))
  refuseWaysOut(disk, prefix, [RECORD, ...Object.keys(files)])
  const wanted = Object.entries(files).map(([name, file]) => entryOf(prefix + name, file))
  const planned = plan(disk, wanted, { entries: lastWritten(disk, prefix, hashes, files), created: nothingCreated() })

  const nameOf = ({ file }: Difference): string => file.slice(prefix.length)
  const problems = planned.differences.flatMap((one) =>
    files[nameOf(one)] ? problemOf(one, disk, nameOf(one) in hashes, force) : [],
  )
  if (problems.length > 0) throw new Refusal(problems)
  // An edited file that the export no longer has is the user's to delete.
  const edited = new Set(planned.differences.flatMap(({ state, file }) => (isForeign(state) ? file : [])))
  const changes = planned.changes.filter(({ path, after }) => after || !edited.has(path))

  const record = { ...earlier, ...mapValues(built, (own) => mapValues(own, ({ hash }) => hash)) }
  const after = Buffer.from(`${JSON.stringify(record, null, 2)}\n`)
  if (!saved?.equals(after))
    changes.push({ path: recordFile, real: disk.locate(recordFile).real, before: saved, after })
  return { changes, emptied: foldersOfRemoved(changes, disk.locate(prefix).real) }
}
