import { coverage, damageOf } from '../audit/coverage.ts'
import { Disk } from '../disk.ts'
import { requireLock } from '../lock.ts'
import { printJson } from '../output/terminal.ts'
import { plan } from '../plan/index.ts'
import { findProject } from '../project.ts'
import { projectFiles } from '../project-files.ts'

export async function run(_: string[], options: { C?: string }): Promise<number> {
  const disk = new Disk(findProject(options.C))
  const lock = requireLock(disk)
  const { cells } = coverage(lock, projectFiles(disk), plan(disk, lock.entries, lock).differences.flatMap(damageOf))
  const handlers = cells
    .filter(({ part }) => part === 'hooks')
    .map(({ name, part: _part, ...cell }) => ({ handler: name, ...cell }))
  printJson({ projects: [{ dir: disk.root, handlers, items: cells.filter(({ part }) => part !== 'hooks') }] })
  return 0
}
