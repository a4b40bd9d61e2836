// The project as its people wrote it: without kit's files, blocks and entries, and without what lies outside it.
import { existsSync, lstatSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import ignore, { type Ignore } from 'ignore'
import type { HandMade } from '../../adapters/importer.ts'
import { LIMITS } from '../../kit/limits.ts'
import { isInside } from '../../kit/paths.ts'
import { decodeText } from '../../kit/text.ts'
import type { Disk } from '../disk.ts'
import type { DataEntry, Wanted } from '../plan/types.ts'
import { projectFiles } from '../project-files.ts'
import { readBlock } from '../splice/block.ts'
import { readValue } from '../splice/index.ts'
import { removeAt, valueAt } from '../splice/values.ts'

/** Takes out the entry, and each container that it leaves empty. */
function takeOut(data: Record<string, unknown>, { kind, at, value }: DataEntry): void {
  const held = valueAt(data, at)
  if (held === undefined) return
  if (kind === 'value') removeAt(data, at)
  else if (Array.isArray(held)) {
    // An empty member keeps the others at the indexes by which their lines are found.
    const index = held.findIndex((member) => isDeepStrictEqual(member, value))
    if (index >= 0) held[index] = undefined
  }
  for (let depth = at.length; depth > 0; depth--) {
    const parent = valueAt(data, at.slice(0, depth))
    if (parent && Object.values(parent).every((member) => member === undefined)) removeAt(data, at.slice(0, depth))
  }
}

/** Each ends in a slash. Links, dot-folders, packages, other repositories and kits are not entered. */
function subfolders(disk: Disk, ignored: Ignore, prefix = ''): string[] {
  return disk.list(prefix).flatMap((name) => {
    const [folder, absolute] = [`${prefix}${name}/`, `${disk.root}/${prefix}${name}`]
    if (/^\.|^node_modules$/.test(name) || !lstatSync(absolute, { throwIfNoEntry: false })?.isDirectory()) return []
    if (ignored.ignores(folder) || ['.git', 'kit.yaml'].some((sign) => existsSync(`${absolute}/${sign}`))) return []
    return [folder, ...subfolders(disk, ignored, folder)]
  })
}

/** `entries` are the lock's. `strays` gets each link that leads out of the project. */
export function handMade(disk: Disk, entries: Wanted[], strays: Set<string>): HandMade {
  const { same, lineOf } = projectFiles(disk)
  const ours = entries.filter(({ theirs }) => !theirs)
  const whole = new Set(
    ours.flatMap(({ kind, path }) => (kind === 'file' || kind === 'folder' ? disk.locate(path).real : [])),
  )

  function kindOf(path: string): string | undefined {
    const { real, kind } = disk.locate(path)
    if (!kind || whole.has(real)) return undefined
    if (isInside(disk.root, real)) return kind
    strays.add(path)
    return undefined
  }

  function content(path: string): string {
    const bytes = kindOf(path) === 'file' && disk.read(path, LIMITS.documentBytes)
    return bytes ? decodeText(path, bytes) : ''
  }

  const entriesIn = (path: string): DataEntry[] =>
    ours.flatMap((entry) => ('at' in entry && same(entry.path, path) ? entry : []))

  function data(path: string): Record<string, unknown> {
    const text = content(path)
    const values = text.trim() ? readValue(path, text) : {}
    for (const entry of entriesIn(path)) takeOut(values, entry)
    return values
  }

  const isOursAlone = (path: string): boolean => entriesIn(path).length > 0 && Object.keys(data(path)).length === 0

  function files(path: string, above: string[] = []): string[] {
    const kind = kindOf(path)
    const { real } = disk.locate(path)
    if (kind !== 'folder' || above.includes(real)) return kind === 'file' && !isOursAlone(path) ? [path] : []
    return disk
      .list(path)
      .flatMap((name) => (name === 'node_modules' ? [] : files(`${path}/${name}`, [...above, real])))
  }

  let folders: string[] | undefined

  return {
    same,
    lineOf,
    files: (path) => files(path),
    text(path) {
      const text = content(path)
      return (/\.md$/i.test(path) ? (readBlock(path, text)?.outside ?? text) : text).trim()
    },
    data,
    nested(name) {
      folders ??= subfolders(disk, ignore().add(`${disk.read('.gitignore') ?? ''}`))
      return folders.map((folder) => folder + name).filter((path) => kindOf(path) === 'file')
    },
  }
}
