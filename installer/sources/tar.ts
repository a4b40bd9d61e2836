// Reads a package's tarball in memory.
import type { ReadEntry } from 'tar'
import { Refusal } from '../../kit/errors.ts'
import { LIMITS } from '../../kit/limits.ts'
import { builtPath } from '../cli/package.ts'
import { type SourceFile, tooBig, unsafeMember } from './cache.ts'
import type { Remote } from './spec.ts'

/** The library has a bundle of its own, which few runs need. */
export const tarLibrary = (): Pick<typeof import('tar'), 'create' | 'Parser'> => require(builtPath('tar.cjs'))

function entriesOf(remote: Remote, tarball: Buffer): { entry: ReadEntry; bytes: Buffer }[] {
  const { gunzipSync } = require('node:zlib') as typeof import('node:zlib')
  const entries: { entry: ReadEntry; bytes: Buffer }[] = []
  const parser = new (tarLibrary().Parser)({
    strict: true,
    onReadEntry(entry) {
      const chunks: Buffer[] = []
      entry.on('end', () => entries.push({ entry, bytes: Buffer.concat(chunks) }))
      entry.on('data', (chunk) => chunks.push(chunk))
    },
  })
  try {
    parser.end(gunzipSync(tarball, { maxOutputLength: LIMITS.kitBytes }))
  } catch (error) {
    if (error instanceof RangeError) throw tooBig(remote)
    throw new Refusal({ message: `${remote.label} is not a whole .tgz file.`, next: 'Make it with `npm pack`.' })
  }
  return entries
}

/** The paths are those below the tarball's top folder, which npm calls `package`. */
export function tarballMembers(remote: Remote, tarball: Buffer): SourceFile[] {
  const belowTop = (path: string): string => {
    if (/^\/|(^|\/)\.\.(\/|$)/.test(path)) throw unsafeMember(remote, path)
    return path.replace(/^[^/]*\/?/, '')
  }
  const members = new Map<string, SourceFile>()
  for (const { entry, bytes } of entriesOf(remote, tarball)) {
    const { type, mode = 0, linkpath = '' } = entry
    const path = /File$|Link$/.test(type) && belowTop(entry.path)
    if (!path) continue
    const own: SourceFile =
      type === 'SymbolicLink'
        ? { path, kind: 'link', bytes: Buffer.from(linkpath) }
        : { path, kind: mode & 0o100 ? 'executable' : 'file', bytes }
    const content = type === 'Link' ? members.get(belowTop(linkpath)) : own
    if (!content) throw unsafeMember(remote, entry.path)
    members.set(path, { ...content, path })
  }
  return [...members.values()]
}
