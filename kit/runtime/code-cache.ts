// Loads CommonJS through V8's code cache. Compiling is most of what a hook call or a short CLI run would cost.
import { closeSync, existsSync, openSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { Script } from 'node:vm'
import { readAll } from './descriptors.ts'
import { writeWhole } from './store.ts'

export interface CodeCache {
  /** Runs the file as a module. `scope` holds `require`, and any globals to put in place of the real ones. */
  load(file: string, scope: Record<string, unknown>): unknown
  /** Saves what has been compiled. Called after the work, so that the functions it ran are included. */
  save(): void
}

function readFile(file: string, before = '', after = ''): Buffer {
  const descriptor = openSync(file, 'r')
  const bytes = readAll(descriptor, before, after)
  closeSync(descriptor)
  return bytes
}

function readStored(file: string): Buffer | undefined {
  try {
    return existsSync(file) ? readFile(file) : undefined
  } catch {
    // Another user made it, as under sudo.
    return undefined
  }
}

/** A cache holds only the functions that had run when it was made. Saving again now and then takes in the others. */
const REFRESH_ODDS = 1 / 32

/** Without a folder it only loads. */
export function codeCache(folder?: string): CodeCache {
  const loaded: { saved: string; source: Buffer; script: Script; cached: number }[] = []
  return {
    load(file, scope) {
      // Joined as bytes: joining strings would copy them twice, and bring on a garbage collection.
      const head = `(function (module, exports, __filename, __dirname, ${Object.keys(scope)}) {`
      const source = readFile(file, head, '\n})')
      const saved = `${folder}/${basename(dirname(file))}-${basename(file)}-${process.version}`
      // V8 checks only the length of the source, so a cache file starts with the source it was made from.
      const stored = folder ? readStored(saved) : undefined
      const cachedData = stored?.subarray(0, source.length).equals(source) ? stored.subarray(source.length) : undefined
      const script = new Script(source.toString(), { filename: file, cachedData })
      if (folder)
        loaded.push({ saved, source, script, cached: cachedData && !script.cachedDataRejected ? cachedData.length : 0 })
      const module = { exports: {} }
      script.runInThisContext()(module, module.exports, file, dirname(file), ...Object.values(scope))
      return module.exports
    },
    save() {
      if (loaded.every(({ cached }) => cached > 0) && Math.random() > REFRESH_ODDS) return
      try {
        for (const { saved, source, script, cached } of loaded) {
          const code = script.createCachedData()
          if (code.length > cached) writeWhole(saved, Buffer.concat([source, code]))
        }
      } catch {
        // A folder that cannot be written costs only speed.
      }
    },
  }
}
