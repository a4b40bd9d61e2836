// Hook registrations that are repeated in an agent's uncommitted settings. They belong to this checkout alone, so
// their record is kept with kit's state and not in the lock, and their absence is never drift.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { adapters } from '../adapters/index.ts'
import { isOurCommand } from '../adapters/shared/hook-command.ts'
import { Refusal } from '../kit/errors.ts'
import { relativePath } from '../kit/paths.ts'
import type { Disk } from './disk.ts'
import { plan } from './plan/index.ts'
import type { Plan, Wanted, Written } from './plan/types.ts'
import { holdsOurCommand } from './plan/values.ts'
import { gitCommonFolder, gitRoot } from './project.ts'
import { stateRecord } from './state-record.ts'

export const personalFiles: string[] = adapters.flatMap(({ personalHooks }) => personalHooks ?? [])

/** `entries` are the project's own. Agents look for these settings at the git root, so only a project there has them. */
export function planPersonal(disk: Disk, entries: Wanted[]): Pick<Plan, 'changes' | 'emptied' | 'differences'> {
  const common = gitRoot(disk.root) === disk.root && gitCommonFolder(disk.root)
  if (!common || !existsSync(common)) return { changes: [], emptied: [], differences: [] }
  const sharesFile = (path: string, other: string): boolean => disk.locate(path).real === disk.locate(other).real
  const linked = personalFiles.filter((file) =>
    adapters.some(({ hookFiles }) =>
      hookFiles.some((other) => other !== file && !other.startsWith('~') && sharesFile(file, other)),
    ),
  )
  const wanted = adapters.flatMap(({ id, personalHooks: path }): Wanted[] =>
    path && !linked.includes(path)
      ? entries
          .filter((entry) => entry.kind === 'item' && entry.agents.includes(id) && holdsOurCommand(entry.value))
          .map((entry) => ({ ...entry, path }))
      : [],
  )
  const exclude = relativePath(disk.root, join(common, 'info', 'exclude'))
  const kept = stateRecord<Written>(disk, 'personal')
  const present = personalFiles.filter((file) => !linked.includes(file) && isOurCommand(disk.read(file)?.toString()))
  // A record outlives a checkout that was deleted and made again.
  const record = present.length > 0 ? kept.read() : undefined
  // Work trees share the exclude file, and another may still need the lines.
  const stillShared = disk.read(exclude)?.includes(personalFiles.join('\n/')) && existsSync(join(common, 'worktrees'))
  if (wanted.length > 0 || stillShared) {
    wanted.push({
      kind: 'block',
      path: exclude,
      text: personalFiles.map((file) => `/${file}`).join('\n'),
      items: [],
      agents: [],
    })
  }

  const lost = !record && (present.length > 0 || wanted.length === 0) ? [...present, exclude] : undefined
  const { changes, emptied, differences, entries: held, created, unreadable } = plan(disk, wanted, record, { lost })
  if (unreadable.length > 0) throw new Refusal(unreadable)
  // The project's own folders are in the lock.
  const folders = created.folders.filter((folder) => folder.endsWith('/info'))
  const after = wanted.length > 0 ? { entries: held, created: { ...created, folders } } : undefined
  if (changes.length > 0 && (after || kept.exists)) changes.push(kept.change(after))
  return { changes, emptied, differences }
}
