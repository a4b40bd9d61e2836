// The fetched sources on this machine. An entry appears whole or not at all, and is checked each time it is used.
import { hash } from 'node:crypto'
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import { LIMITS } from '../../kit/limits.ts'
import { isInside } from '../../system/paths.ts'
import { cacheRoot } from './cache-root.ts'
import type { Remote } from './spec.ts'

export interface SourceFile {
  path: string
  kind: 'file' | 'executable' | 'link' | 'submodule'
  /** Of a link, its target. */
  bytes: Buffer
}

export interface Checkout {
  /** A real path. */
  dir: string
  /** Covers each file's path, bytes and executable bit. */
  hash: string
}

const INDEX = 'index.json'
const windows = process.platform === 'win32'
const sha256 = (content: Buffer | string): string => hash('sha256', content, 'hex')
const remove = (path: string): void => rmSync(path, { recursive: true, force: true })

const sourcesRoot = (): string => join(cacheRoot(), 'sources')

/** The files' folder is named after the source, because a source that is one skill may take its name from it. */
function placeOf({ home }: Remote, version: string): { entry: string; name: string } {
  const name = (/[^/:]*$/.exec(home)?.[0] ?? '').replace(/\.(tgz|tar\.gz)$/, '').replace(/[^\w-]/g, '-') || 'source'
  return { entry: join(sourcesRoot(), `${name.slice(0, 40)}-${sha256(`${home}\n${version}`).slice(0, 32)}`), name }
}

export function tooBig({ label }: Remote): Refusal {
  const message = `${label} is over the limit of ${LIMITS.kitBytes >> 20} MiB or ${LIMITS.kitFiles} files.`
  return new Refusal({ message, next: 'Move the kit to a repository or package of its own.' })
}

export function unsafeMember({ label }: Remote, path: string): Refusal {
  const message = `${label} holds ${JSON.stringify(path)}, which would land outside its folder or on another file.`
  return new Refusal({ message, next: "Tell the source's owners." })
}

/** Beside the entries, so that a rename can make it one. */
export function withScratch<T>(use: (folder: string) => T): T {
  mkdirSync(sourcesRoot(), { recursive: true, mode: 0o700 })
  const folder = mkdtempSync(join(sourcesRoot(), '.fetch-'))
  try {
    return use(folder)
  } finally {
    remove(folder)
  }
}

function isIntact(dir: string, index: Map<string, string>): boolean {
  let seen = 0
  const matches = (path: string): boolean => {
    const file = join(dir, path)
    const stats = lstatSync(file)
    const [kind, digest] = index.get(path)?.split(' ') ?? []
    if (stats.isDirectory() && !kind) return readdirSync(file).every((name) => matches(path ? `${path}/${name}` : name))
    seen++
    if (kind === 'link') return windows || (stats.isSymbolicLink() && sha256(readlinkSync(file, 'buffer')) === digest)
    const rightMode = windows || (kind === 'executable') === Boolean(stats.mode & 0o100)
    return stats.isFile() && rightMode && sha256(readFileSync(file)) === digest
  }
  return matches('') && seen === index.size
}

/** Undefined unless the entry is there and undamaged. `version` is a commit or an integrity hash. */
export function cached(remote: Remote, version: string): Checkout | undefined {
  const { entry, name } = placeOf(remote, version)
  try {
    const index = readFileSync(join(entry, INDEX), 'utf8')
    const dir = realpathSync.native(join(entry, name))
    if (readFileSync(join(entry, 'package.json'), 'utf8') !== '{}') return undefined
    return isIntact(dir, new Map(JSON.parse(index))) ? { dir, hash: sha256(index) } : undefined
  } catch {
    return undefined
  }
}

/** Making a link takes a privilege on Windows, so there it becomes a copy. */
function placeLink(dir: string, path: string, target: Buffer): void {
  const file = join(dir, path)
  const real = resolve(dirname(file), target.toString())
  if (!windows) symlinkSync(target, file)
  else if (isInside(dir, real) && !isInside(real, file) && existsSync(real)) cpSync(real, file, { recursive: true })
  else writeFileSync(file, target, { flag: 'wx' })
}

/** Folders first and links last, so that nothing is ever written through a link. */
function unpack(remote: Remote, members: SourceFile[], dir: string): void {
  const each = (step: (member: SourceFile) => void): void => {
    for (const member of members) {
      try {
        step(member)
      } catch (error) {
        const clash = ['EEXIST', 'ENOTDIR', 'EISDIR', 'ERR_INVALID_ARG_VALUE'].includes(
          `${(error as NodeJS.ErrnoException).code}`,
        )
        throw clash ? unsafeMember(remote, member.path) : error
      }
    }
  }
  mkdirSync(dir)
  each(({ path, kind }) => {
    if (/(^|\/)\.{0,2}(\/|$)/.test(path) || (windows && /[\\:]/.test(path))) throw unsafeMember(remote, path)
    // As in a plain clone, a submodule is an empty folder.
    mkdirSync(kind === 'submodule' ? join(dir, path) : dirname(join(dir, path)), { recursive: true })
  })
  each(({ path, kind, bytes }) => {
    if (kind === 'file' || kind === 'executable')
      writeFileSync(join(dir, path), bytes, { flag: 'wx', mode: kind === 'file' ? 0o644 : 0o755 })
  })
  each(({ path, kind, bytes }) => kind === 'link' && placeLink(dir, path, bytes))
}

export function store(remote: Remote, version: string, members: SourceFile[]): Checkout {
  if (members.length > LIMITS.kitFiles || members.reduce((sum, { bytes }) => sum + bytes.length, 0) > LIMITS.kitBytes)
    throw tooBig(remote)
  const { entry, name } = placeOf(remote, version)
  const sorted = members.filter(({ kind }) => kind !== 'submodule').sort((a, b) => (a.path < b.path ? -1 : 1))
  const index = JSON.stringify(sorted.map(({ path, kind, bytes }) => [path, `${kind} ${sha256(bytes)}`]))
  withScratch((scratch) => {
    const fresh = join(scratch, 'entry')
    mkdirSync(fresh)
    unpack(remote, members, join(fresh, name))
    writeFileSync(join(fresh, INDEX), index)
    // Otherwise a package.json further up, as in the home folder, would decide how handlers are compiled.
    writeFileSync(join(fresh, 'package.json'), '{}')
    try {
      if (existsSync(entry) && !cached(remote, version)) renameSync(entry, join(scratch, 'damaged'))
      renameSync(fresh, entry)
    } catch (error) {
      // Another install was faster.
      if (!cached(remote, version)) throw error
    }
  })
  return { dir: realpathSync.native(join(entry, name)), hash: sha256(index) }
}
