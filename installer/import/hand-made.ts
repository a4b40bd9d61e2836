// The project as its people wrote it: without kit's files, blocks and entries, and without what lies outside it.
import { existsSync, lstatSync } from 'node:fs'
import ignore, { type Ignore } from 'ignore'
import type { HandMade } from '../../adapters/importer.ts'
import { LIMITS } from '../../kit/limits.ts'
import { decodeText } from '../../kit/text.ts'
import { grouped, groupsOf } from '../../system/grouped.ts'
import { isInside } from '../../system/paths.ts'
import { remembered } from '../../system/remembered.ts'
import { gitFolder } from '../../system/repository.ts'
import type { DataEntry, Wanted } from '../plan/types.ts'
import { membersLike } from '../plan/values.ts'
import type { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'
import { refuseSkippedNamed } from '../project/sparse.ts'
import { readBlock } from '../splice/block.ts'
import { readValue } from '../splice/index.ts'
import { removeAt, setAt, valueAt } from '../splice/values.ts'

/** Takes out the entries, and each container that they leave empty. */
function takeOut(data: Record<string, unknown>, entries: DataEntry[]): void {
  const found = entries.filter(({ at }) => valueAt(data, at) !== undefined)
  // An empty member keeps the others at the indexes by which their lines are found.
  const members = found.flatMap(({ kind, at, value }) =>
    kind === 'item' ? membersLike(data, at, value).slice(0, 1) : [],
  )
  for (const { at, within } of members) setAt(data, within ?? at, undefined)
  for (const { kind, at } of found) if (kind === 'value') removeAt(data, at)
  const containers = found.flatMap(({ at }) => at.map((_, depth) => at.slice(0, depth + 1)))
  for (const [at] of groupsOf(containers, (one) => one.join('\0')).sort(([a], [b]) => b.length - a.length)) {
    const held = valueAt(data, at)
    if (held && Object.values(held).every((member) => member === undefined)) removeAt(data, at)
  }
}

/** Each ends in a slash. Links, dot-folders but for .github, packages, other repositories and kits are not entered. */
function subfolders(disk: Disk, ignored: Ignore, prefix = ''): string[] {
  return disk.list(prefix).flatMap((name) => {
    const folder = `${prefix}${name}/`
    const absolute = `${disk.root}/${prefix}${name}`
    if (/^\.(?!github$)|^node_modules$/.test(name) || !lstatSync(absolute, { throwIfNoEntry: false })?.isDirectory())
      return []
    if (ignored.ignores(folder) || gitFolder(absolute) || existsSync(`${absolute}/kit.yaml`)) return []
    return [folder, ...subfolders(disk, ignored, folder)]
  })
}

/** Each line that is looked up costs a reading of the file, so only this many entries of one file get theirs. */
const MOST_LINES = 100

/**
 * `entries` are the lockfile's. `strays` gets each link that leads out of the project. With `onlyFolders`, no other
 * subfolder is searched.
 */
export function handMade(disk: Disk, entries: Wanted[], strays: Set<string>, onlyFolders?: string[]): HandMade {
  const everything = projectFiles(disk)
  const lookups = new Map<string, number>()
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

  const dataEntries = grouped(
    ours.filter((entry) => 'at' in entry),
    ({ path }) => disk.locate(path).real,
  )
  const entriesIn = (path: string): DataEntry[] => dataEntries.get(disk.locate(path).real) ?? []

  const data = remembered((path): Record<string, unknown> => {
    const text = content(path)
    const values = text.trim() ? readValue(path, text) : {}
    takeOut(values, entriesIn(path))
    return values
  })

  const isOursAlone = (path: string): boolean => entriesIn(path).length > 0 && Object.keys(data(path)).length === 0

  function files(path: string, above: string[] = []): string[] {
    const kind = kindOf(path)
    const { real } = disk.locate(path)
    if (kind !== 'folder' || above.includes(real)) return kind === 'file' && !isOursAlone(path) ? [path] : []
    return disk
      .list(path)
      .flatMap((name) => (name === 'node_modules' ? [] : files(`${path}/${name}`, [...above, real])))
  }

  function text(path: string): string {
    const all = content(path)
    return (/\.md$/i.test(path) ? (readBlock(path, all)?.outside ?? all) : all).trim()
  }

  let folders = onlyFolders
  function nested(name: string): string[] {
    if (!onlyFolders) refuseSkippedNamed(disk, name)
    folders ??= subfolders(disk, ignore().add(`${disk.read('.gitignore') ?? ''}`))
    return folders.map((folder) => folder + name).filter((path) => kindOf(path))
  }

  return {
    whole: everything,
    same: everything.same,
    lineOf(path, at) {
      const done = lookups.get(path) ?? 0
      lookups.set(path, done + 1)
      return done < MOST_LINES ? everything.lineOf(path, at) : undefined
    },
    files: (path) => files(path),
    text: remembered(text),
    data,
    nested: remembered(nested),
  }
}
