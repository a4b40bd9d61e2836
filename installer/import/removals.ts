// The changes that take originals away: whole files, links, and entries of files that hold more.
import { readlinkSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { HandMade } from '../../adapters/importer.ts'
import { LIMITS } from '../../kit/limits.ts'
import { grouped, unique } from '../../system/grouped.ts'
import type { Change } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import { readBlock, spliceBlock } from '../splice/block.ts'
import { readValue, splice } from '../splice/index.ts'
import type { Path } from '../splice/types.ts'
import type { OwnedOriginal } from './originals.ts'

/** Keys that mean nothing once their neighbours are gone. */
const TRIMMINGS = ['$schema', 'version', 'matcher']

/** The places to remove, last first. A container that would end up empty goes whole. */
function outermost(value: unknown, at: Path, gone: Set<string>): Path[] {
  if (gone.has(JSON.stringify(at))) return [at]
  if (typeof value !== 'object' || value === null) return []
  const children = Object.entries(value).map(([key, child]) => {
    const place = [...at, Array.isArray(value) ? Number(key) : key]
    const below = outermost(child, place, gone)
    const isEmpty = typeof child === 'object' && Object.keys(child ?? {}).length === 0
    return { below, goes: below[0]?.length === place.length || TRIMMINGS.includes(key) || (isEmpty && at.length === 0) }
  })
  const places = children.reverse().flatMap(({ below }) => below)
  return places.length > 0 && children.every(({ goes }) => goes) ? [at] : places
}

function withoutEntries(path: string, places: Path[], disk: Disk): Change[] {
  const before = disk.read(path, LIMITS.documentBytes)
  const text = `${before}`
  const removed = outermost(readValue(path, text), [], new Set(places.map((at) => JSON.stringify(at))))
  if (removed.length === 0) return []
  const { real, linked } = disk.locate(path)
  if (removed[0]?.length === 0 && !linked) return [{ path, real, before }]
  const all = removed[0]?.length === 0 ? Object.keys(readValue(path, text)).map((key) => [key]) : removed
  const edits = all.map((at) => ({ op: 'remove', at }) as const)
  return [{ path, real, before, after: Buffer.from(splice(path, text, edits, {}).text), shared: true }]
}

/** A link goes, and never what it leads to. Of a Markdown file with our block, the block stays. */
function withoutPath(path: string, disk: Disk, project: HandMade): Change[] {
  const { real, linked, kind } = disk.locate(path)
  if (linked) {
    const own = join(disk.locate(posix.dirname(path)).real, posix.basename(path))
    return [{ path, real: own, before: readlinkSync(own, 'buffer') }]
  }
  if (kind === 'folder') {
    const names = unique(project.files(path).map((file) => file.slice(path.length + 1).split('/')[0]))
    return names.flatMap((name) => withoutPath(`${path}/${name}`, disk, project))
  }
  const before = disk.read(path)
  const ours = /(^|\/)[A-Z]+\.md$/.test(path) ? readBlock(path, `${before}`)?.body : undefined
  if (ours === undefined) return before ? [{ path, real, before }] : []
  return [{ path, real, before, after: Buffer.from(spliceBlock(path, undefined, ours, {}).text), shared: true }]
}

/** A text that an instructions file includes is a document of its own, unless it is such a file too. */
export const isDocument = (one: OwnedOriginal): boolean =>
  one.part === 'rules' && one.includedBy !== undefined && !/(^|\/)(AGENTS|CLAUDE)\.md$/.test(one.file)

function pathsOf(one: OwnedOriginal, withText: Set<string>): string[] {
  if (one.part === 'skills') return [posix.dirname(one.file)]
  // A file that only includes others has no original of its own.
  const includer = one.part === 'rules' && one.includedBy && !withText.has(one.includedBy) ? [one.includedBy] : []
  return [...(isDocument(one) ? [] : [one.file]), ...includer]
}

/** `others` are further files to remove. Links come first, while they still lead somewhere. */
export function removalsOf(
  going: OwnedOriginal[],
  all: OwnedOriginal[],
  others: string[],
  disk: Disk,
  project: HandMade,
): Change[] {
  const withText = new Set(all.map(({ file }) => file))
  const whole = new Set([...going.flatMap((one) => (one.at ? [] : pathsOf(one, withText))), ...others])
  const entries = grouped(going, ({ at, file }) => (at?.length && !whole.has(file) ? disk.locate(file).real : []))
  const changes = [
    ...[...whole].flatMap((path) => withoutPath(path, disk, project)),
    ...[...entries.values()].flatMap((some) =>
      withoutEntries(
        some[0].file,
        some.flatMap(({ at = [] }) => at),
        disk,
      ),
    ),
  ]
  const once = [...grouped(changes, ({ real }) => real).values()].map(([first]) => first)
  const isLink = ({ real }: Change): number => Number(disk.locateAbsolute(real).linked === true)
  return once.sort((a, b) => isLink(b) - isLink(a))
}
