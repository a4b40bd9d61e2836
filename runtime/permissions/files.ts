// Matches `write` and `read` patterns against the files that a tool or a shell line touches.
import { existsSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import type { Tool } from '../../kit/event.ts'
import { PathFilter } from '../../kit/path-filter.ts'
import type { Patterns } from '../../kit/permission-patterns.ts'
import type { ShellCommand } from '../../shell/types.ts'
import { UNKNOWN } from '../../shell/unknown.ts'
import { hasWildcard, namesMatch } from '../../system/glob.ts'
import { homeFolder } from '../../system/paths.ts'
import { ignoresCase, realPath } from '../../system/real-paths.ts'
import { holds, isCued, least, type Match, NO, surest, UNCHECKED, YES } from './match.ts'

export interface Touch {
  /** Absolute. Undefined for files that cannot be named. */
  path?: string
  /** All that it holds is removed. */
  tree?: boolean
  /** What goes into it. Undefined where that is not known. */
  written?: string
  replaced?: string
}

/** The text that a command itself brings. Of a substitution, only the new text counts. */
function writtenBy({ program, args, stdin, pipedFrom }: ShellCommand): string | undefined {
  if (/^(g?sed|perl)$/.test(program))
    return args.map((arg) => arg.replace(/s([/|#,@]).{0,500}?\1|^\/.*?\//g, '')).join(' ')
  if (/^(echo|printf|touch|mkdir|chmod|python[\d.]*|node|ruby)$/.test(program))
    return `${args.join(' ')}\n${stdin ?? ''}`
  return pipedFrom?.length && stdin?.includes(UNKNOWN) ? undefined : stdin
}

export function writesOf(tool: Tool, commands: ShellCommand[], patch: Tool | undefined): Touch[] {
  if (tool.kind === 'edit') return tool.edits ?? tool.paths.map((path) => ({ path, written: tool.written }))
  const own = commands.flatMap((command): Touch[] => {
    // The patch names the files that the command itself does not.
    const isPatch = patch && /^apply_?patch$/.test(command.program)
    const written = command.writes.length > 0 ? writtenBy(command) : undefined
    const removals = new Map(command.removes.map(({ path, how }) => [path, how]))
    const named = command.writes.map((path) =>
      removals.has(path) ? { path, tree: removals.get(path) !== 'file', written: '' } : { path, written },
    )
    return command.writesUnknown && !isPatch ? [...named, {}] : named
  })
  return [...own, ...(patch?.edits ?? [])]
}

export function readsOf(tool: Tool, commands: ShellCommand[]): Touch[] {
  return (tool.kind === 'read' ? tool.paths : commands.flatMap(({ reads }) => reads)).map((path) => ({ path }))
}

/** One name of a file, from each place where a pattern can start. */
interface Name {
  absolute: string[]
  inProject?: string[]
  inHome?: string[]
}

interface Target {
  touch: Touch
  /** A link counts under its own name, and under that of its target. */
  files: string[]
  /** `files`, for `isCued`. */
  text: string
  names?: Name[]
  /** Some of its files could not be listed or named. */
  partial: boolean
}

/** Other people's code and git's own files are not what a pattern for every folder means. */
const NOT_SEARCHED = ['node_modules', '.git', '.venv']

/** The files of one call, looked up once for all permissions. */
export class Files {
  /** All their names, for `isCued`. */
  readonly text: string | undefined
  private readonly targets: Target[]
  private readonly project: string
  private disk?: PathFilter
  private caseBlind?: boolean

  constructor(touches: Touch[], project: string) {
    this.project = project
    this.targets = touches.map((touch) => {
      const files = touch.path ? [...new Set(this.filesOf(touch.path, touch.tree))] : []
      const partial = !touch.path || touch.path.includes(UNKNOWN) || this.disk?.gaveUp() === true
      return { touch, files, text: files.join('\n').toLowerCase(), partial }
    })
    this.text = this.targets.some(({ partial }) => partial)
      ? undefined
      : this.targets.map(({ text }) => text).join('\n')
  }

  /** With `anywhere`, a pattern for every folder also holds outside the project. */
  match(patterns: Patterns<string>, contains: string[] | undefined, anywhere: boolean): Match {
    return surest(this.targets, (target) => {
      const fits = (name: Name) => (glob: string) => globMatches(this.folded(glob), name, anywhere)
      const isHit = (name: Name): boolean => patterns.any.some(fits(name)) && !patterns.except?.some(fits(name))
      const named = isCued(patterns, target.text) && this.namesOf(target).some(isHit)
      return least(contentMatch(contains, target.touch), named ? YES : target.partial ? UNCHECKED : NO)
    })
  }

  private listing(): PathFilter {
    this.disk ??= new PathFilter({ include: [], exclude: [] }, this.project, NOT_SEARCHED)
    return this.disk
  }

  private filesOf(path: string, tree: boolean | undefined): string[] {
    const named = hasWildcard(path) && !existsSync(path) ? [path, ...this.listing().expanded(path)] : [path]
    return named.flatMap((file) => {
      const real = realPath(file)
      const own = real === file ? file : join(realPath(dirname(file)), basename(file))
      const inside = tree && !NOT_SEARCHED.includes(basename(file)) ? this.listing().below(own) : []
      return [file, own, real, ...inside]
    })
  }

  private folded(text: string): string {
    this.caseBlind ??= ignoresCase(join(this.project, '.kit'))
    return this.caseBlind ? text.toLowerCase() : text
  }

  private namesOf(target: Target): Name[] {
    if (target.names) return target.names
    const split = (file: string): string[] => this.folded(file).split(sep).filter(Boolean)
    const project = split(this.project)
    const homes = [homeFolder(), realPath(homeFolder())].map(split)
    target.names = target.files.map(split).map((absolute) => {
      const below = (root: string[]): string[] | undefined =>
        root.every((name, at) => absolute[at] === name) ? absolute.slice(root.length) : undefined
      return { absolute, inProject: below(project), inHome: homes.map(below).find(Boolean) }
    })
    return target.names
  }
}

function globMatches(glob: string, { absolute, inProject, inHome }: Name, anywhere: boolean): boolean {
  const pieces = glob.split('/')
  const [start] = pieces
  if (start === '') return namesMatch(pieces.slice(1), absolute)
  if (start === '~') return inHome !== undefined && namesMatch(pieces.slice(1), inHome)
  const names = inProject ?? (anywhere && start === '**' ? absolute : undefined)
  return names !== undefined && namesMatch(pieces, names)
}

/** Text that was there before the edit is not this edit's doing. */
function contentMatch(contains: string[] | undefined, { written, replaced = '' }: Touch): Match {
  if (!contains) return YES
  if (written === undefined) return UNCHECKED
  if (!holds(contains, written)) return written.includes(UNKNOWN) ? UNCHECKED : NO
  return contains.some((text) => written.split(text).length > replaced.split(text).length) ? YES : NO
}
