// Reads a package's tarball in memory.
import { Refusal } from '../../kit/errors.ts'
import { LIMITS } from '../../kit/limits.ts'
import { type Member, tooBig, unsafeMember } from './cache.ts'
import type { Remote } from './spec.ts'

const BLOCK = 512
const [FILE, HARD_LINK, LINK] = ['0', '1', '2']

const textIn = (bytes: Buffer, start = 0, length = bytes.length): string =>
  bytes.toString('utf8', start, start + length).split('\0')[0] ?? ''

/** The paths are those below the tarball's top folder, which npm calls `package`. */
export function tarballMembers(remote: Remote, tarball: Buffer): Member[] {
  const damaged = new Refusal({
    message: `${remote.label} is not a whole .tgz file.`,
    next: 'Make it with `npm pack`.',
  })
  let tar: Buffer
  try {
    tar = (require('node:zlib') as typeof import('node:zlib')).gunzipSync(tarball, { maxOutputLength: LIMITS.kitBytes })
  } catch (error) {
    throw error instanceof RangeError ? tooBig(remote) : damaged
  }
  const belowTop = (path: string): string => {
    if (/^\/|(^|\/)\.\.(\/|$)/.test(path)) throw unsafeMember(remote, path)
    return path.replace(/^[^/]*\/?/, '')
  }

  const members = new Map<string, Member>()
  /** Names that are too long for a header come in an entry before it. */
  let long: Record<string, string> = {}
  for (let at = 0; at < tar.length && tar[at] !== 0; ) {
    const header = tar.subarray(at, at + BLOCK)
    const size = Number.parseInt(textIn(header, 124, 12), 8)
    if (!(size >= 0 && at + BLOCK + size <= tar.length)) throw damaged
    const bytes = tar.subarray(at + BLOCK, at + BLOCK + size)
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK
    const type = textIn(header, 156, 1) || FILE
    if (type === 'x')
      for (const [, key = '', value = ''] of `${bytes}`.matchAll(/^\d+ (\w+)=(.*)$/gm)) long[key] = value
    else if (type === 'L' || type === 'K') long[type === 'L' ? 'path' : 'linkpath'] = textIn(bytes)
    else {
      const prefix = textIn(header, 257, 6) === 'ustar' ? textIn(header, 345, 155) : ''
      const { path: name = `${prefix && `${prefix}/`}${textIn(header, 0, 100)}`, linkpath = textIn(header, 157, 100) } =
        long
      long = {}
      const path = [FILE, HARD_LINK, LINK].includes(type) && belowTop(name)
      if (!path) continue
      const kind = Number.parseInt(textIn(header, 100, 8), 8) & 0o100 ? 'executable' : 'file'
      const own: Member = type === LINK ? { path, kind: 'link', bytes: Buffer.from(linkpath) } : { path, kind, bytes }
      const content = type === HARD_LINK ? members.get(belowTop(linkpath)) : own
      if (!content) throw unsafeMember(remote, name)
      members.set(path, { ...content, path })
    }
  }
  return [...members.values()]
}
