// Git merges the lockfile line by line, and can drop the record of an entry that another file still holds.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { unlessRefused } from '../../kit/errors.ts'
import { git } from '../../system/git.ts'
import { gitFolder, gitRoot } from '../../system/repository.ts'
import type { Written } from '../plan/types.ts'
import { bothSides, type Lockfile, parseLockfile } from './lockfile.ts'
import { LOCKFILE } from './root.ts'

const INCOMING = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD']

/** What `last` records and, while a merge is unfinished, what each of its sides did. */
export function writtenSoFar(project: string, last: Lockfile): Written {
  const root = gitRoot(project)
  const folder = root && gitFolder(root)
  const has = (name: string): boolean => !!folder && existsSync(join(folder, name))
  // REBASE_HEAD can outlive its rebase.
  const incoming = INCOMING.find((name) => has(name) && (name !== 'REBASE_HEAD' || has('rebase-merge')))
  if (!incoming) return last
  const sides = ['HEAD', incoming].flatMap((commit) => {
    const { status, stdout } = git(project, 'cat-file', 'blob', `${commit}:./${LOCKFILE}`)
    return status === 0 ? (unlessRefused(() => parseLockfile(stdout)) ?? []) : []
  })
  return sides.reduce(bothSides, last)
}
