// The files of an install that git would not commit, so that a clone lacks them.

import { isAbsolute } from 'node:path'
import type { ProjectFiles } from '../../adapters/adapter.ts'
import { currentScope } from '../../adapters/index.ts'
import { localRuleFiles, type RuleFile, tracked } from '../../system/git.ts'
import { groupsOf, unique } from '../../system/grouped.ts'
import { relativePath } from '../../system/paths.ts'
import { gitRoot } from '../../system/repository.ts'
import type { FileProblem } from '../check/changes.ts'
import { someOf } from '../cli/terminal.ts'
import { acceptKey, isAccepted } from '../plan/other-tools/accepted.ts'
import { filesIn, pathInProject } from '../plan/other-tools/footprint.ts'
import { type IgnoreRule, IgnoreRules } from '../plan/other-tools/git-rules.ts'
import type { Wanted } from '../plan/types.ts'
import { isForHooks } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import type { Lockfile } from '../project/lockfile.ts'
import { LOCKFILE } from '../project/root.ts'
import { IGNORE_LIST } from '../splice/markers.ts'
import { type EntryProblem, manifestEntry } from './entry-problems.ts'

interface Ignored {
  entry: Wanted
  file: string
  rule: IgnoreRule
  accepted: boolean
}

/** Whether they exist or not. */
function ignored(disk: Disk, project: ProjectFiles, { entries, resolved }: Lockfile, local: RuleFile[]): Ignored[] {
  if (currentScope() === 'user') return []
  const root = gitRoot(disk.root) ?? disk.root
  // Git keeps a file under its real path, and knows nothing of one that a link leads to outside the repository.
  const inRepository = (file: string): string[] => {
    const inside = pathInProject(disk, file)
    const { real } = disk.locate(file)
    return inside.length > 0 || /^(\.\.\/|[a-z]:)/i.test(relativePath(root, real))
      ? inside
      : [relativePath(disk.root, real)]
  }
  const manifest = manifestEntry(entries)
  const all = [...entries, manifest, { ...manifest, path: LOCKFILE, items: [] }]
  const places = all.flatMap((entry) =>
    inRepository(entry.path).map((path) => ({
      entry,
      path,
      files: entry.kind === 'folder' ? Object.keys(entry.files) : undefined,
    })),
  )
  // Git does not follow a .gitignore that is a link. The one at the top may be about to be written.
  const counts = (file: string): boolean => {
    const { kind, linked } = disk.locate(file)
    return !linked && (kind !== undefined || file === '.gitignore')
  }
  const rulesIn = (text: (file: string) => string | undefined): IgnoreRules =>
    new IgnoreRules(disk.root, places, (file) => (counts(file) && text(file)) || '', local)
  const rules = rulesIn(project.text)
  if (rules.areIdle) return []
  let usersRules: IgnoreRules | undefined
  // A line of our block only repeats a rule of the user's, which is the one to name.
  const named = (rule: IgnoreRule, path: string): IgnoreRule => {
    if (project.usersText(rule.file).includes(rule.written)) return rule
    usersRules ??= rulesIn(project.usersText)
    return usersRules.covering(path) ?? rule
  }
  const covered = places.flatMap((place) =>
    filesIn(place).flatMap((path) => {
      const { entry } = place
      const rule = rules.covering(path)
      return rule ? { entry, path, file: entry.path + path.slice(place.path.length), rule: named(rule, path) } : []
    }),
  )
  const committed = tracked(
    disk.root,
    covered.map(({ path }) => path),
  )
  return covered.flatMap((one) =>
    committed.has(one.path) ? [] : { ...one, accepted: isAccepted(one.file, one.entry, resolved) },
  )
}

/** By the repository's .gitignore files alone. Where the lockfile itself is ignored, `file` is `LOCKFILE`. */
export function ignoredFiles(disk: Disk, project: ProjectFiles, lockfile: Lockfile): EntryProblem[] {
  return ignored(disk, project, lockfile, []).flatMap(({ entry, file, rule, accepted }): EntryProblem[] => {
    if (!project.exists(file)) return []
    const reason = `Git ignores generated files by "${rule.written}" (${rule.file}:${rule.line}), so a clone lacks them.`
    const remedy = mending(rule, project)
    return [{ entry, file, state: 'ignored', accepted, reason, remedy, place: { file: rule.file, line: rule.line } }]
  })
}

export interface Uncommitted {
  /** One for each rule that keeps files from a clone, unless `accept` allows it. */
  problems: (FileProblem & { next: string })[]
  /** What `accept` allows git to ignore, and so may be absent from a clone. */
  excused: Set<string>
}

function mending({ file, line }: IgnoreRule, project: ProjectFiles): string {
  if (isAbsolute(file)) return 'That rule is on this machine alone: remove it, or use `git add --force`.'
  const above = project.text(file)?.split('\n').slice(0, line) ?? []
  if (above.some(IGNORE_LIST.isEnd)) return 'Move that rule above the kit block, and run `kit install`.'
  return 'Run `kit install`, which lets in each file that holds nothing of yours. For another, move your part out first, or use `git add --force`.'
}

function problemOf(group: [Ignored, ...Ignored[]], project: ProjectFiles): Uncommitted['problems'][number] {
  const [{ rule, file }] = group
  const items = unique(group.flatMap(({ entry }) => entry.items))
  const paths = unique(group.map(({ entry }) => entry.path))
  const guards = group.some(({ entry }) => isForHooks(entry))
  return {
    file: rule.file,
    line: rule.line,
    items,
    message: `"${rule.written}" makes git ignore ${someOf(paths, 4)}, so ${guards ? 'clones are unguarded' : 'clones go without'}.`,
    next: `${mending(rule, project)} To leave it so, add ${acceptKey(paths.length > 1 ? '<path>' : file)} to \`accept\`.`,
  }
}

/** By every rule that git follows in this checkout. */
export function uncommitted(disk: Disk, project: ProjectFiles, lockfile: Lockfile): Uncommitted {
  const all = ignored(disk, project, lockfile, localRuleFiles(disk.root))
  const open = all.filter(({ accepted }) => !accepted)
  const excused = new Set(all.map(({ file }) => file))
  for (const { file } of open) excused.delete(file)
  const present = open.filter(({ file }) => project.exists(file))
  return {
    problems: groupsOf(present, ({ rule }) => `${rule.file}:${rule.line}`).map((group) => problemOf(group, project)),
    excused,
  }
}
