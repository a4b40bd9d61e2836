// Whether a call touches what a handler's `paths` name.
import { type Dirent, readdirSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import type { ShellCommand } from '../shell/types.ts'
import { hasWildcard, nameMatches } from '../system/glob.ts'
import { unique } from '../system/grouped.ts'
import { relativePath } from '../system/paths.ts'
import { ignoresCase, realPath } from '../system/real-paths.ts'

/** A handler's `paths`, as sources of regular expressions over paths from the project root. */
export interface PathPatterns {
  include: string[]
  exclude: string[]
  /** For each of `include`, the part before its first wildcard. */
  bases?: string[]
}

/** Past this many files a wildcard or a folder is taken to hold a match: a guard must not miss one. */
const MOST_FILES = 20_000

/** One call's look at the disk, for one handler. */
export class PathFilter {
  private readonly project: string
  private readonly include: RegExp[]
  private readonly exclude: RegExp[]
  private readonly bases: string[]
  private readonly folded: (path: string) => string
  private readonly notSearched: string[]
  private seen = 0

  /** `notSearched` names folders that count only by their own names. */
  constructor({ include, exclude, bases = [] }: PathPatterns, project: string, notSearched: string[] = []) {
    this.notSearched = notSearched
    const caseBlind = ignoresCase(join(project, '.kit'))
    const compiled = (source: string): RegExp => new RegExp(source, caseBlind ? 'i' : '')
    this.project = project
    this.include = include.map(compiled)
    this.exclude = exclude.map(compiled)
    this.folded = (path) => (caseBlind ? path.toLowerCase() : path)
    this.bases = bases.length > 0 ? bases.map(this.folded) : ['']
  }

  /** A link counts under its own name, and under that of its target. */
  matches(file: string): boolean {
    return this.namesOf(file).some((name) => this.accepts(name))
  }

  /** Those of the files, folders and wildcard paths of a shell command that are, or hold, a match. */
  touchedBy({ reads, writes, removes }: ShellCommand): string[] {
    const trees = new Set(removes.filter(({ how }) => how !== 'file').map(({ path }) => path))
    const touches = (path: string): boolean =>
      this.matches(path) ||
      this.expanded(path).some((file) => this.matches(file) || (trees.has(path) && this.holdsMatch(file))) ||
      this.gaveUp()
    return [...reads, ...writes].filter(touches)
  }

  /** Whether there were too many files to list them all. */
  gaveUp(): boolean {
    return this.seen > MOST_FILES
  }

  private namesOf(file: string): string[] {
    const names = [file, join(realPath(dirname(file)), basename(file)), realPath(file)]
    const ways = unique(names).map((name) => relativePath(this.project, name))
    // An outside name for a file of the project would slip past every `!` pattern.
    const inside = ways.filter((way) => !way.startsWith('../'))
    return inside.length > 0 ? inside : ways
  }

  private accepts(name: string): boolean {
    const matches = (pattern: RegExp): boolean => pattern.test(name)
    return (this.include.length === 0 || this.include.some(matches)) && !this.exclude.some(matches)
  }

  private holdsMatch(tree: string): boolean {
    const folder = join(realPath(dirname(tree)), basename(tree))
    const way = relativePath(this.project, folder)
    if (/^(\.\.(\/|$))*$/.test(way)) return true
    if (way.startsWith('../')) return false
    // After the call the folder is gone, and only the pattern tells what it held.
    if (this.bases.some((base) => base.startsWith(`${this.folded(way)}/`))) return true
    return this.below(folder).some((file) => this.accepts(relativePath(this.project, file)))
  }

  /** The existing files that a wildcard path stands for. `**` is a search, as `find` makes one. */
  expanded(path: string): string[] {
    if (path === this.project || !hasWildcard(path)) return [path]
    const folders = this.expanded(dirname(path))
    const pattern = basename(path)
    if (pattern === '**') return folders.flatMap((folder) => [folder, ...this.below(folder)])
    if (!hasWildcard(pattern)) return folders.map((folder) => join(folder, pattern))
    const dots = path.includes(`${sep}**${sep}`)
    return folders.flatMap((folder) =>
      this.list(folder)
        .filter(({ name }) => nameMatches(pattern, name, dots))
        .map(({ name }) => join(folder, name)),
    )
  }

  /** What lies in `folder`, but for the parts of the project that no pattern can reach. */
  below(folder: string): string[] {
    const start = `${this.folded(relativePath(this.project, folder))}/`
    const reaches = (base: string): boolean => !base || base.startsWith(start) || start.startsWith(`${base}/`)
    if (start !== '/' && !start.startsWith('../') && !this.bases.some(reaches)) return []
    return this.list(folder).flatMap((entry) => {
      const file = join(folder, entry.name)
      return entry.isDirectory() && !this.notSearched.includes(entry.name) ? [file, ...this.below(file)] : file
    })
  }

  private list(folder: string): Dirent[] {
    try {
      const entries = this.gaveUp() ? [] : readdirSync(folder, { withFileTypes: true })
      this.seen += entries.length
      return entries
    } catch {
      // It is a file, or is not there.
      return []
    }
  }
}
