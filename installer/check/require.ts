// `check --require`: follows `extends` itself, because anyone who can drop a kit can also edit the lockfile.
import { agentIds } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import { KitFolder } from '../../kit/load/folder.ts'
import { readManifest } from '../../kit/load/manifest.ts'
import { Problems } from '../../kit/load/problems.ts'
import type { Source } from '../../kit/model.ts'
import { listOf } from '../../kit/text.ts'
import type { Disk } from '../project/disk.ts'
import type { Lockfile } from '../project/lockfile.ts'
import { MANIFEST } from '../project/root.ts'
import { openSources, projectSource, type Sources, specFor } from '../sources/index.ts'
import { tooOld } from '../sources/releases.ts'
import { parseRemote } from '../sources/spec.ts'
import type { FileProblem } from './changes.ts'
import { releaseOf } from './pins.ts'

/** A pick of skills takes none of a kit's policy, and `paths` leaves the rest of the project without its guards. */
function extendedWhole(source: Source): string[] {
  const folder = new KitFolder(source)
  const path = folder.find('', 'kit.yaml')
  if (!path) return []
  const { manifest } = readManifest(folder.show(path), folder.text(path), new Problems(agentIds))
  return (listOf(manifest.extends) ?? []).flatMap((entry) => {
    if (typeof entry === 'string') return entry
    return entry.skills === undefined && entry.paths === undefined ? entry.source : []
  })
}

interface Step {
  spec: string
  parent: Source
}

/** Where `extends` names each of the wanted kits. It reads no further than it must. */
function search(
  root: Source,
  { resolve, identify }: Sources,
  wanted: string[],
): { found: Map<string, Step>; unread: string[] } {
  const found = new Map<string, Step>()
  const waiting: Step[] = []
  const seen = new Set<string>()
  const unread: string[] = []

  function note(source: Source | undefined): void {
    if (!source || seen.has(source.dir)) return
    seen.add(source.dir)
    for (const spec of extendedWhole(source)) {
      found.set(identify(spec, source), { spec, parent: source })
      // Folders first, since they may settle it without the network.
      waiting[parseRemote(spec) ? 'unshift' : 'push']({ spec, parent: source })
    }
  }

  note(root)
  for (let next = waiting.pop(); next && !wanted.every((kit) => found.has(kit)); next = waiting.pop()) {
    try {
      note(resolve(next.spec, next.parent))
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      unread.push(parseRemote(next.spec)?.label ?? next.spec)
    }
  }
  return { found, unread }
}

/** Refuses if `min` is given and the kit cannot be read. */
export function requireProblems(disk: Disk, lockfile: Lockfile, required: string[], min?: string): FileProblem[] {
  const root = projectSource(disk.root)
  const sources = openSources(disk.root, { pins: lockfile.sources })
  const wanted = required.map((argument) => {
    const spec = specFor(argument, disk.root)
    return { identity: sources.identify(spec, root), name: parseRemote(spec) ? spec : argument }
  })
  const { found, unread } = search(
    root,
    sources,
    wanted.map(({ identity }) => identity),
  )
  const doubt =
    unread.length > 0
      ? ` Whether ${unread.join(' or ')} extends it is unknown, as that could not be read: give this check access.`
      : ''
  return wanted.flatMap(({ identity, name }) => {
    const step = found.get(identity)
    const place = { file: MANIFEST, items: [] }
    if (!step)
      return {
        ...place,
        message: `the kit ${name} is required, and \`extends\` does not take the whole of it.${doubt}`,
      }
    const source = min && sources.resolve(step.spec, step.parent)
    const message = source && tooOld(name, releaseOf(source, sources.pins), min)
    return message
      ? { ...place, message, next: 'Name a newer ref in `extends` if it is fixed, and run `kit update`.' }
      : []
  })
}
