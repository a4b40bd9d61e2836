// How a project differs from its lockfile. Nothing is fetched or compiled.
import { Refusal } from '../../kit/errors.ts'
import { unique } from '../../system/grouped.ts'
import { contentHash } from '../cli/package.ts'
import { plan } from '../plan/index.ts'
import type { Difference } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'
import type { Lockfile } from '../project/lockfile.ts'
import { LOCKFILE, MANIFEST } from '../project/root.ts'
import { openSources } from '../sources/index.ts'
import { loadProject, localInputs, readManifestBytes } from '../sources/load.ts'

export interface FileProblem {
  file: string
  line?: number
  /** What it belongs to, such as `skills/x`. */
  items: string[]
  message: string
  next?: string
  /** It is printed, and does not fail the check. */
  isWarning?: true
}

const WHAT_HAPPENED: Record<Difference['state'], string> = {
  absent: 'is missing',
  edited: 'was edited',
  clash: 'was edited',
  outdated: 'has lost its executable bit',
  unknown: 'is not as kit wrote it',
  unwanted: 'is there twice',
}

export function entryName({ entry }: Difference): string {
  if (entry.kind === 'block') return 'the kit block'
  if (!('at' in entry)) return 'this file'
  return entry.kind === 'value' ? entry.at.join('.') : `kit's entry in ${entry.at.join('.')}`
}

export function describeDifferences(disk: Disk, differences: Difference[]): FileProblem[] {
  const project = projectFiles(disk)
  return differences.map((difference) => {
    const { state, file, at, entry } = difference
    return {
      file,
      line: at && project.lineOf(file, at),
      items: entry.items,
      message: `${entryName(difference)} ${WHAT_HAPPENED[state]}`,
    }
  })
}

/** Throws if a local kit is invalid. */
export function changedInputs(disk: Disk, lockfile: Lockfile): FileProblem[] {
  const manifest = readManifestBytes(disk)
  if (!manifest) return [{ file: MANIFEST, items: [], message: 'this file is missing' }]
  const sources = openSources(disk.root, { pins: lockfile.sources, offline: true })
  const resolve: typeof sources.resolve = (spec, parent) =>
    // The default kit of another version may lack names that this project rightly uses.
    spec === 'default' && lockfile.kit.hash !== contentHash ? undefined : sources.resolve(spec, parent)
  const loaded = loadProject(disk, manifest, { ...sources, resolve })

  // Loading has not read what only compiling needs: the handlers and their imports.
  const local = [...loaded.folders.values()].filter(({ source }) => source.origin !== 'built-in')
  const recorded = Object.keys(lockfile.inputs).filter((input) => {
    const holders = local.filter(({ source }) => input.startsWith(`${source.label}/`))
    for (const folder of holders) {
      const path = input.slice(folder.source.label.length + 1)
      if (!folder.inputs.has(path) && folder.kind(path) === 'file') folder.file(path)
    }
    // A source outside the project may be out of reach, as in CI.
    return holders.length > 0 || !input.startsWith('../')
  })
  const now = localInputs(loaded)
  const change = (file: string): string =>
    !now[file] ? 'was removed' : lockfile.inputs[file] ? 'has changed' : 'was added'
  return unique([...recorded, ...Object.keys(now)])
    .filter((file) => now[file] !== lockfile.inputs[file])
    .map((file) => ({ file, items: [], message: `this input ${change(file)} since the install` }))
}

export function fileProblems(disk: Disk, lockfile: Lockfile): FileProblem[] {
  const inputs = changedInputs(disk, lockfile)
  if (lockfile.conflicted) return [{ file: LOCKFILE, items: [], message: 'this file has a merge conflict' }]
  const { differences, unreadable } = plan(disk, lockfile.entries, lockfile)
  if (unreadable.length > 0) throw new Refusal(unreadable)
  return [...describeDifferences(disk, differences), ...inputs]
}
