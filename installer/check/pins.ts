// `check --min`: which release a pin is, going by the kit's own repository or package.
import { KitFolder } from '../../kit/load/folder.ts'
import type { Source } from '../../kit/model.ts'
import { textOf } from '../../system/values.ts'
import { version } from '../cli/package.ts'
import type { Pin } from '../project/lockfile.ts'
import { remoteNamed } from '../sources/allowed.ts'
import { historyOf } from '../sources/git.ts'
import { newest, versionIn } from '../sources/releases.ts'
import { readValue } from '../splice/index.ts'

/** Neither the ref in `kit.yaml` nor the lockfile says it: a tag can move, and a lockfile can pin any commit under any ref. */
export function releaseOf(source: Source, pins: Record<string, Pin>): string | undefined {
  if (source.origin === 'built-in') return version
  const remote = remoteNamed(source.label)
  const commit = pins[source.label]?.commit
  if (remote?.kind === 'git' && commit) return newest(historyOf(remote, [commit]).tagsUpTo.get(commit) ?? [])
  const folder = new KitFolder({ ...source, dir: source.boundary })
  const path = folder.find('', 'package.json')
  return path && versionIn(textOf(readValue(folder.show(path), folder.text(path)).version))
}
