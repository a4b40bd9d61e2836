// What an install leaves in a project, as the project's other tools see it: by real paths.
import { posix } from 'node:path'
import type { Entry } from '../../../adapters/entries.ts'
import { unique } from '../../../system/grouped.ts'
import { relativePath } from '../../../system/paths.ts'
import type { Disk } from '../../project/disk.ts'
import { LOCKFILE, MANIFEST } from '../../project/root.ts'
import { personalFiles } from '../personal.ts'
import type { Written } from '../types.ts'

/** A file of ours, or a folder of ours with the paths of its files from there. */
export interface Generated {
  path: string
  files?: string[]
}

export interface Footprint {
  generated: Generated[]
  /** The files in which we own entries, and those of them that were not there before. */
  shared: string[]
  created: string[]
  /** The uncommitted settings in which hooks are registered again. */
  personal: string[]
  /** The folders that were not there before. */
  folders: string[]
}

/** Where `path` leads, from the project. Nothing if a link takes it outside. */
export function pathInProject(disk: Disk, path: string): string[] {
  const { real } = disk.locate(path)
  if (real === `${disk.root}/${path}`) return [path]
  const fromRoot = relativePath(disk.root, real)
  return /^(\.\.\/|[a-z]:)/i.test(fromRoot) ? [] : [fromRoot]
}

export function footprintOf(disk: Disk, { entries, created }: Written): Footprint {
  const generated = new Map<string, Generated>()
  const shared: string[] = []
  for (const path of pathInProject(disk, LOCKFILE)) generated.set(path, { path })
  for (const entry of entries) {
    for (const path of entry.theirs ? [] : pathInProject(disk, entry.path)) {
      if (entry.kind === 'folder') generated.set(path, { path, files: Object.keys(entry.files) })
      else if (entry.kind === 'file') generated.set(path, { path })
      else shared.push(path)
    }
  }
  const besideOurs = (file: string): boolean => entries.some(({ path }) => posix.dirname(path) === posix.dirname(file))
  return {
    personal: personalFiles.filter(besideOurs).flatMap((path) => pathInProject(disk, path)),
    generated: [...generated.values()].sort((a, b) => (a.path < b.path ? -1 : 1)),
    shared: unique(shared).sort(),
    created: created.files.flatMap((path) => pathInProject(disk, path)),
    folders: created.folders,
  }
}

export const filesIn = ({ path, files }: Generated): string[] => files?.map((name) => `${path}/${name}`) ?? [path]

/** The outermost first. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path)
  return folder === '.' ? [] : [...foldersAbove(folder), folder]
}

/** A pattern that matches this path alone. */
export const literal = (path: string): string => path.replace(/[\\*?[\]{}()]| $/g, '\\$&').replace(/[\r\n]/g, '?')

/** All that a formatter could object to because of us. What we put in a shared file cannot suit every style. */
export function unformatted({ generated, shared, personal }: Footprint): string[] {
  const documents = [MANIFEST, ...personal, ...shared].filter((path) => /\.(jsonc?|md|yaml)$/.test(path))
  return [...generated.map(patternOf), ...documents.map(literal)].sort()
}

export const patternOf = ({ path, files }: Generated): string => literal(path) + (files ? '/**' : '')

export const ignoreList = (path: string, patterns: string[]): Entry => ({
  kind: 'block',
  path,
  text: patterns.map((pattern) => `/${pattern}`).join('\n'),
})
