// Reads one kit's folder, without the kits it extends.
import { posix } from 'node:path'
import type { Source } from '../model.ts'
import { byPart, PART_TABLE, type PartsAsRead } from '../parts.ts'
import { hashOf } from '../text.ts'
import type { KitFolder } from './folder.ts'
import { type ReadManifest, readManifest } from './manifest.ts'
import type { Problems } from './problems.ts'

export interface Layer extends ReadManifest, PartsAsRead {
  name: string
  folder: KitFolder
}

function defaultName({ origin, label }: Source): string {
  if (origin === 'project') return 'project'
  return origin === 'local' ? posix.basename(label) : label
}

/** `text` is the manifest. It is passed in because a project's may not be on disk yet. */
export function readLayer(folder: KitFolder, text: string, problems: Problems): Layer {
  const read = readManifest(folder.show('kit.yaml'), text, problems)
  const { manifest } = read
  // By value, so that a comment or a formatter's pass is no change of input.
  folder.inputs.set('kit.yaml', hashOf(JSON.stringify(manifest)))
  const from = manifest.name ?? defaultName(folder.source)
  const items = byPart((part) => PART_TABLE[part].read({ ...read, folder, from, problems }))
  return { ...read, ...(items as PartsAsRead), name: from, folder }
}
