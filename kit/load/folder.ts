import {
  closeSync,
  type Dirent,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs'
import { isInside } from '../../system/paths.ts'
import { type Problem, Refusal } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import type { KitFile, KitFiles, Source } from '../model.ts'
import { decodeText, kitFile } from '../text.ts'
import { IGNORED, reasonInContent, reasonInName, SUBMODULE, type WhyLeftBehind } from './left-behind.ts'
import { GitIgnored, listsSubmodule } from './source-git.ts'

/** What tools, file managers and open editors leave in a folder. */
const LITTER = /^(\.git|\.DS_Store|Thumbs\.db|desktop\.ini|node_modules|__pycache__|\.[_#].*|\..*\.sw[a-p]|.*~)$/

export function tooLarge(file: string, limit: number): Refusal {
  const message = `this file is over the size limit of ${limit >> 20} MiB.`
  return new Refusal({ file, message, next: 'Make it smaller, or move it elsewhere.' })
}

export function mergeConflict(file: string, line: number): Refusal {
  const next = 'Resolve it, then run `kit install`, which regenerates the rest.'
  return new Refusal({ file, line, message: 'this file has a merge conflict.', next })
}

/** Most files fit in here, which spares asking for their size. */
const room = Buffer.allocUnsafeSlow(1 << 16)

/** A regular file's bytes, in one open. Refuses one past the size limit. */
function readSized(path: string, shown: string, limit: number): Buffer {
  const descriptor = openSync(path, 'r')
  try {
    const read = readSync(descriptor, room, 0, room.length, 0)
    if (read < room.length) return Buffer.from(room.subarray(0, read))
    const { size } = fstatSync(descriptor)
    if (size > limit) throw tooLarge(shown, limit)
    const bytes = Buffer.allocUnsafe(size)
    return bytes.subarray(0, readSync(descriptor, bytes, 0, size, 0))
  } finally {
    closeSync(descriptor)
  }
}

/** A script, or a program for Linux or macOS. The mode is not asked, as Windows has none and must install the same. */
function isExecutable(bytes: Buffer, path: string): boolean {
  return path.endsWith('.sh') || /^(2321|7f454c46|c[ef]faedfe|cafebabe)/.test(bytes.toString('hex', 0, 4))
}

export type Listing = Map<string, 'file' | 'folder'>

/** What each folder holds of these files. */
function listingsOf(paths: string[]): Map<string, Listing> {
  const listings = new Map<string, Listing>()
  for (const steps of paths.map((path) => path.split('/'))) {
    steps.forEach((name, depth) => {
      const folder = steps.slice(0, depth).join('/')
      listings.set(folder, (listings.get(folder) ?? new Map()).set(name, depth < steps.length - 1 ? 'folder' : 'file'))
    })
  }
  return listings
}

/** The only way into a kit's files: it stays inside the kit, keeps to the limits and notes what was read. */
export class KitFolder {
  /** The hash of each file read, by its path in the kit. */
  readonly inputs = new Map<string, string>()
  /** What a plugin's items need beside them, by path in the run time. */
  readonly runtimeFiles: Record<string, KitFile> = {}
  readonly source: Source
  private readonly listings = new Map<string, Listing>()
  private readonly unsaved: Map<string, Listing>
  private bytes = 0
  private names = 0
  private readonly warnings: Problem[]
  /** What has been named as left out. */
  readonly leftBehind = new Set<string>()
  /** The folders that git is asked about: the top, and each link or repository, as git does not look into those. */
  private readonly gits = new Map<string, GitIgnored | undefined>([['', undefined]])

  /** `warnings` gets one for each file or folder that stays behind. */
  constructor(source: Source, warnings: Problem[] = []) {
    this.source = source
    this.warnings = warnings
    this.unsaved = listingsOf(Object.keys(source.unsaved ?? {}))
  }

  /** How messages name a file of this kit. */
  show(path: string): string {
    return path ? `${this.source.label}/${path}` : this.source.label
  }

  /** Sorted. Empty for a folder that does not exist. */
  list(path: string): Listing {
    let listing = this.listings.get(path)
    if (listing) return listing
    listing = new Map()
    if (path.split('/').length > LIMITS.nesting) {
      throw this.refuse(path, `folders nest deeper than the limit of ${LIMITS.nesting}.`, 'Remove the link that loops.')
    }
    const unsaved = this.unsaved.get(path)
    const isSaved = unsaved ? existsSync(`${this.source.dir}/${path}`) : this.kind(path) === 'folder'
    for (const entry of isSaved ? this.entries(path) : []) {
      const kind = LITTER.test(entry.name) ? undefined : this.kindOf(entry, path)
      if (kind) listing.set(entry.name, kind)
    }
    if (unsaved) listing = new Map([...listing, ...unsaved].sort(([a], [b]) => (a < b ? -1 : 1)))
    this.listings.set(path, listing)
    return listing
  }

  kind(path: string): 'file' | 'folder' | undefined {
    if (!path) return statSync(this.source.dir, { throwIfNoEntry: false })?.isDirectory() ? 'folder' : undefined
    const slash = path.lastIndexOf('/')
    const kind = this.list(path.slice(0, Math.max(slash, 0))).get(path.slice(slash + 1))
    if (this.strayLinks.has(path)) throw this.strayLink(path)
    return kind
  }

  /** The path of the file called `name` in `folder`, in whatever letter case it was saved. */
  find(folder: string, name: string): string | undefined {
    const listing = this.list(folder)
    const lower = name.toLowerCase()
    const found = listing.has(name) ? name : [...listing.keys()].find((other) => other.toLowerCase() === lower)
    const path = folder ? `${folder}/${found}` : found
    return found && path && this.kind(path) === 'file' ? path : undefined
  }

  file(path: string): KitFile {
    if (this.kind(path) !== 'file') throw this.refuse(path, 'there is no such file in this kit.', 'Check the path.')
    if (/[:\\]/.test(path))
      throw this.refuse(path, 'a file name with a colon or a backslash cannot be checked out on Windows.', 'Rename it.')
    const unsaved = this.source.unsaved?.[path]
    const bytes = unsaved ? unsaved.bytes : readSized(`${this.source.dir}/${path}`, this.show(path), LIMITS.fileBytes)
    this.bytes += bytes.length
    if (this.bytes > LIMITS.kitBytes) {
      throw this.refuse('', `it is over the size limit of ${LIMITS.kitBytes >> 20} MiB.`, 'Split the kit.')
    }
    const file = kitFile(bytes, path, isExecutable(bytes, path))
    this.inputs.set(path, file.hash)
    return file
  }

  text(path: string): string {
    return decodeText(this.show(path), this.file(path).bytes)
  }

  /** Text for the model. What git left in it after a merge must not get there. */
  prose(path: string, file = this.file(path)): string {
    const text = decodeText(this.show(path), file.bytes)
    if (this.source.origin === 'remote' || !text.includes('\n=======\n')) return text
    let fenced = false
    for (const [index, line] of text.split('\n').entries()) {
      if (/^\s*(```|~~~)/.test(line)) fenced = !fenced
      else if (!fenced && line.startsWith('<<<<<<< ')) throw mergeConflict(this.show(path), index + 1)
    }
    return text
  }

  /** The file or folder that the source's git ignores, if `path` is one or lies in one. */
  ignoredPart(path: string): string | undefined {
    const { origin } = this.source
    if (origin === 'remote' || origin === 'built-in') return undefined
    if (this.source.unsaved?.[path] || this.unsaved.has(path.replace(/\/$/, ''))) return undefined
    const found = path ? this.gitAt('').holding(path) : undefined
    if (found || this.gits.size === 1) return found
    for (let end = path.indexOf('/'); end > 0 && end < path.length - 1; end = path.indexOf('/', end + 1)) {
      const top = path.slice(0, end)
      const part = this.gits.has(top) && this.gitAt(top).holding(path.slice(end + 1))
      if (part) return `${top}/${part}`
    }
    return undefined
  }

  /** For the source itself, or for a repository or linked folder in it. */
  private gitAt(top: string): GitIgnored {
    let git = this.gits.get(top)
    if (git) return git
    const hasRules = (folder: string): boolean =>
      this.list(top && folder ? `${top}/${folder}` : top || folder).has('.gitignore')
    git = new GitIgnored(`${this.source.dir}/${top}`, hasRules)
    this.gits.set(top, git)
    return git
  }

  /** Whether it is not to be copied, going by its path, which for a folder ends in a slash. If so, there is a warning. */
  staysBehind(path: string): boolean {
    const ignored = this.ignoredPart(path)
    const reason = ignored ? IGNORED : !path.endsWith('/') && reasonInName(path)
    if (reason) this.leave(ignored ?? path, reason)
    return Boolean(reason)
  }

  /** A file to copy. Undefined, with a warning, for one that stays behind. */
  carried(path: string): KitFile | undefined {
    return this.staysBehind(path) ? undefined : this.ifFit(path)
  }

  /** For a file that a command names, and that it cannot do without. */
  mustCarry(path: string): void {
    const reason = this.ignoredPart(path)
      ? IGNORED
      : (reasonInName(path) ?? reasonInContent(path, this.file(path).bytes, this.source))
    if (reason)
      throw this.refuse(path, `a handler needs this file, which cannot be copied: ${reason.why}.`, reason.next)
  }

  /** Every file below `folder`, by its path from there, but for those that stay behind. */
  paths(folder: string, prefix = ''): string[] {
    return [...this.list(folder)].flatMap(([name, kind]) => {
      const path = folder ? `${folder}/${name}` : name
      if (kind === 'file') return this.staysBehind(path) ? [] : prefix + name
      // An ignored folder is not entered, as it may be huge. Git lists one as ignored only if it tracks nothing in it.
      return this.staysBehind(`${path}/`) ? [] : this.paths(path, `${prefix}${name}/`)
    })
  }

  files(folder: string): KitFiles {
    const base = folder && `${folder}/`
    const found = this.paths(folder).map((path) => [path, this.ifFit(base + path)])
    return Object.fromEntries(found.filter(([, file]) => file))
  }

  private entries(path: string): Dirent[] {
    const entries = readdirSync(`${this.source.dir}/${path}`, { withFileTypes: true })
    if (entries.length === 0 && path && this.isSubmodule(path)) this.leave(path, SUBMODULE)
    if (path && entries.some(({ name }) => name === '.git')) this.gits.set(path, undefined)
    this.names += entries.length
    if (this.names > LIMITS.kitFiles) {
      throw this.refuse('', `it has more than the limit of ${LIMITS.kitFiles} files.`, 'Split the kit.')
    }
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1))
  }

  private ifFit(path: string): KitFile | undefined {
    const file = this.file(path)
    const reason = reasonInContent(path, file.bytes, this.source)
    if (reason) this.leave(path, reason)
    return reason ? undefined : file
  }

  private leave(path: string, { why, next }: WhyLeftBehind): void {
    if (!this.leftBehind.has(path))
      this.warnings.push({ file: this.show(path), message: `this is left out: ${why}.`, next })
    this.leftBehind.add(path)
  }

  /** For an empty folder. A fetched source has no other. */
  private isSubmodule(path: string): boolean {
    return this.source.origin === 'remote' || listsSubmodule(`${this.source.dir}/${path}`)
  }

  /** Links that leave the kit or loop. They are listed as files, and refused only if something reads them. */
  private readonly strayLinks = new Set<string>()

  private kindOf(entry: Dirent, folder: string): 'file' | 'folder' | undefined {
    if (!entry.isSymbolicLink()) return plainKind(entry)
    const path = folder ? `${folder}/${entry.name}` : entry.name
    try {
      const target = realpathSync.native(`${this.source.dir}/${path}`)
      const loops = isInside(target, realpathSync.native(`${this.source.dir}/${folder}`))
      const stats = statSync(target)
      if (isInside(realpathSync.native(this.source.boundary), target) && !loops) {
        if (stats.isDirectory()) this.gits.set(path, undefined)
        return plainKind(stats)
      }
    } catch {
      // A dead link is as unusable as one that leaves the kit.
    }
    this.strayLinks.add(path)
    return 'file'
  }

  private strayLink(path: string): Refusal {
    return this.refuse(path, 'this link leads outside the kit, nowhere or in a loop.', 'Replace it with a copy.')
  }

  private refuse(path: string, message: string, next: string): Refusal {
    return new Refusal({ file: this.show(path), message, next })
  }
}

function plainKind(found: Pick<Dirent, 'isFile' | 'isDirectory'>): 'file' | 'folder' | undefined {
  if (found.isFile()) return 'file'
  return found.isDirectory() ? 'folder' : undefined
}
