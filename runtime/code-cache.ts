// Loads CommonJS through V8's code cache. Compiling is most of what a hook call or a short CLI run would cost.
import { closeSync, openSync, readSync } from 'node:fs'
import { Script } from 'node:vm'

export interface CompiledScript {
  /**
   * Its cache file: the source, the code's size in four bytes, and the code twice. V8 checks only the source's length,
   * and crashes on damaged code. Comparing copies is faster than any checksum that needs no library loaded.
   */
  saved: string
  source: string
  script: Script
  /** The size of the code that came from the cache. */
  cached: number
}

export interface CodeCache {
  /**
   * Runs `<name>.cjs` as a module. `scope` holds `require`, and any globals to put in place of the real ones.
   * Each `use` has its own cached code, which holds only what that use runs.
   */
  load(name: string, scope: Record<string, unknown>, use?: string): unknown
  compiled: CompiledScript[]
}

// Each page of memory costs time when it is first touched, so these two buffers serve every read.
const PIECE = 1 << 15
const piece = Buffer.allocUnsafeSlow(PIECE)
let room = Buffer.allocUnsafeSlow(1 << 22)

function comesNext(descriptor: number, bytes: Buffer): boolean {
  for (let at = 0; at < bytes.length; at += PIECE) {
    const expected = bytes.subarray(at, at + PIECE)
    if (!expected.equals(piece.subarray(0, readSync(descriptor, piece, 0, expected.length, null)))) return false
  }
  return true
}

/** The code takes the place of `source` in the buffer. */
function storedCode(saved: string, source: Buffer): Buffer | undefined {
  let descriptor: number | undefined
  try {
    descriptor = openSync(saved, 'r')
    const size = new Uint32Array(1)
    if (!comesNext(descriptor, source) || readSync(descriptor, size, 0, 4, null) < 4) return undefined
    const code = room.subarray(0, readSync(descriptor, room, 0, size[0] as number, null))
    return code.length > 0 && comesNext(descriptor, code) ? code : undefined
  } catch {
    // There is none yet, or another user made it, as under sudo.
    return undefined
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

/** Joined as bytes: joining strings would copy them twice, and bring on a garbage collection. */
function wrappedSource(filename: string, names: string[]): Buffer {
  const descriptor = openSync(filename, 'r')
  let end = room.write(`(function (module, exports, __filename, __dirname, ${names}) {`)
  for (let size = 1; size > 0; end += size) {
    if (room.length - end < PIECE) room = Buffer.concat([room], room.length * 4)
    size = readSync(descriptor, room, end, room.length - end, null)
  }
  closeSync(descriptor)
  return room.subarray(0, end + room.write('\n})', end))
}

/** For the modules in `folder`. Without `cacheFolder` it only loads. */
export function codeCache(folder: string, cacheFolder?: string): CodeCache {
  const compiled: CompiledScript[] = []
  return {
    compiled,
    load(name, scope, use = '') {
      const filename = `${folder}/${name}.cjs`
      const bytes = wrappedSource(filename, Object.keys(scope))
      const source = bytes.toString()
      const saved = `${cacheFolder}/${name}-${use}${bytes.length}`
      const cachedData = cacheFolder ? storedCode(saved, bytes) : undefined
      const script = new Script(source, { filename, cachedData })
      if (cacheFolder)
        compiled.push({ saved, source, script, cached: script.cachedDataRejected ? 0 : (cachedData?.length ?? 0) })
      const module = { exports: {} }
      script.runInThisContext()(
        module,
        module.exports,
        filename,
        filename.slice(0, filename.lastIndexOf('/')),
        ...Object.values(scope),
      )
      return module.exports
    },
  }
}
