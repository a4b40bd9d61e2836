// Which of the install's files git is made to see.
import type { ProjectFiles } from '../../../adapters/adapter.ts'
import type { Entry } from '../../../adapters/entries.ts'
import type { Disk } from '../../project/disk.ts'
import type { Lockfile } from '../../project/lockfile.ts'
import { MANIFEST } from '../../project/root.ts'
import { plan } from '../index.ts'
import type { Written } from '../types.ts'
import { staysIgnored } from './accepted.ts'
import { type Footprint, filesIn, literal, pathInProject } from './footprint.ts'
import { IgnoreRules } from './git-rules.ts'
import { unignoreLines } from './unignore.ts'

export interface Install extends Pick<Lockfile, 'resolved' | 'inputs'> {
  disk: Disk
  project: ProjectFiles
  /** What is on disk of ours. */
  written: Written
}

/** Whether the file would go at uninstall, had we made it. */
function holdsOnlyOurs(path: string, { disk, written }: Install): boolean {
  if (!disk.locate(path).kind) return true
  const entries = written.entries.filter((entry) => pathInProject(disk, entry.path)[0] === path)
  const created = { ...written.created, files: entries.map((entry) => entry.path), folders: [] }
  return plan(disk, [], { entries, created }).changes.some(({ after }) => !after)
}

/** A shared file that we have let in stays so once the user adds to it: by then it is committed. */
function wasLetIn(path: string, { written }: Install): boolean {
  return written.entries.some((entry) => {
    const folder = entry.path.slice(0, -'.gitignore'.length)
    if (entry.kind !== 'block' || !entry.path.endsWith('.gitignore') || !path.startsWith(folder)) return false
    return entry.text.split('\n').includes(`!/${literal(path.slice(folder.length))}`)
  })
}

/** Only the repository's own rules count here. One machine's must not shape what is committed. */
export function unignoreEntries(install: Install, { generated, shared }: Footprint): Entry[] {
  const { disk, project, resolved, inputs } = install
  const read = (file: string): string => {
    const { kind, linked } = disk.locate(file)
    // Git does not follow a .gitignore that is a link.
    return kind && !linked ? project.usersText(file) : ''
  }
  const rulesFor = (more: string[]): IgnoreRules =>
    new IgnoreRules(
      disk.root,
      [...generated, ...[...shared, MANIFEST, '.gitignore', ...more].map((path) => ({ path }))],
      read,
    )
  let rules = rulesFor([])
  if (rules.areIdle) return []
  // A rule that covers all of .kit/ was not written for its sources. A narrower one was.
  const sources = rules.covering(MANIFEST)
    ? [MANIFEST, ...Object.keys(inputs).filter((path) => path.startsWith('.kit/'))]
    : []
  if (sources.length > 0) rules = rulesFor(sources)
  const paths = [
    ...generated.flatMap(filesIn),
    ...shared.filter((path) => rules.covering(path) && (wasLetIn(path, install) || holdsOnlyOurs(path, install))),
    ...sources,
    ...(read('.gitignore') === '' ? ['.gitignore'] : []),
  ]
  const wanted = paths.filter((path) => !staysIgnored(path, resolved)).sort()
  return [...unignoreLines(disk.root, wanted, rules, read)].map(([path, lines]) => ({
    kind: 'block',
    path,
    text: lines.join('\n'),
  }))
}
