// Compares paths as the file system would: through links, and without regard to case on a disk that has none.

import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { attempt } from './attempt.ts'
import { isInside as isInsideByName, relativePath as relativeByName, resolved } from './paths.ts'

const MOST_LINKS = 40

/** A resolved path's folder and name. `dirname` and `basename` walk it letter by letter, which is slow in a new process. */
function split(file: string): [folder: string, name: string] {
  const end = file.lastIndexOf('/')
  return sep === '/' && end > 0 ? [file.slice(0, end), file.slice(end + 1)] : [dirname(file), basename(file)]
}

function otherCase(name: string): string {
  // Disks differ on which letters beyond ASCII are the same.
  const isAscii = Buffer.byteLength(name) === name.length
  const upper = isAscii ? name.toUpperCase() : name.replace(/[a-z]/g, (letter) => letter.toUpperCase())
  return upper === name ? name.toLowerCase() : upper
}

/** The name under which a disk that ignores case lists an existing file. Undefined on any other disk. */
function listedName(folder: string, name: string): string | undefined {
  const other = otherCase(name)
  if (other === name) return name
  if (!existsSync(`${folder}/${other}`)) return undefined
  const alike = attempt(() => readdirSync(folder))?.filter((one) => one.toLowerCase() === name.toLowerCase())
  return alike?.length === 1 ? alike[0] : undefined
}

/** Whether the disk that holds `file`, or would hold it, takes `a` and `A` for one name. */
export function ignoresCase(file: string): boolean {
  const folder = dirname(file)
  const name = basename(file)
  if (file === folder) return sep !== '/'
  return otherCase(name) !== name && existsSync(file) ? listedName(folder, name) !== undefined : ignoresCase(folder)
}

/** The `realpath` of macOS and Windows gives each name as the disk spells it. That of Linux does not. */
function inListedCase(file: string): string {
  if (process.platform !== 'linux' || file === '/') return file
  const [folder, name] = split(file)
  const listed = listedName(folder, name)
  return listed === undefined ? file : join(inListedCase(folder), listed)
}

let remembered: Map<string, string> | undefined

/** While `work` runs, the real name of each file that exists is looked up once, and kept in `names`. */
export function rememberingIn<T>(names: Map<string, string>, work: () => T): T {
  remembered = names
  try {
    return work()
  } finally {
    remembered = undefined
  }
}

function follow(file: string, links: number): string {
  let known = file
  let missing = ''
  while (!remembered?.has(known) && !existsSync(known)) {
    const [folder] = split(known)
    if (folder === known) break
    missing = known
    known = folder
  }
  const start = remembered?.get(known) ?? attempt(() => inListedCase(realpathSync.native(known))) ?? known
  remembered?.set(known, start)
  if (!missing) return start
  // Writing to a link whose target is missing creates the target.
  const target = links < MOST_LINKS && isLink(missing) && attempt(() => readlinkSync(missing))
  if (target) return follow(join(resolve(start, target), file.slice(missing.length)), links + 1)
  return start === known ? file : join(start, file.slice(known.length))
}

const isLink = (file: string): boolean =>
  attempt(() => lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) === true

/** The one name of the absolute `file`: links are followed, and what exists of it is in the disk's own letter case. */
export function realPath(file: string): string {
  return follow(resolved('.', file), 0)
}

/** Both by their real names. Where a part of `folder` is not there yet, the disk has no spelling of it to go by. */
function comparable(folder: string, file: string): [string, string] {
  const from = realPath(folder)
  const to = realPath(file)
  const differsInCase = !to.startsWith(from) && isInsideByName(from.toLowerCase(), to.toLowerCase())
  const same = differsInCase && !existsSync(from) && ignoresCase(from) && ignoresCase(to)
  return [same ? to.slice(0, from.length) : from, to]
}

/** Whether `file` is `folder` or lies below it, under whatever names. Both are absolute, and need not exist. */
export function isInside(folder: string, file: string): boolean {
  return isInsideByName(...comparable(folder, file))
}

/** The way from `folder` to where `file` really is, with forward slashes. */
export function relativePath(folder: string, file: string): string {
  return relativeByName(...comparable(folder, file))
}
