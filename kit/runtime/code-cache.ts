// Loads CommonJS through V8's code cache. Compiling is most of what a hook call or a short CLI run would cost.
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { Script } from 'node:vm'
import { writeWhole } from './store.ts'

export interface CodeCache {
  /** Runs the file as a module. `scope` holds `require`, and any globals to put in place of the real ones. */
  load(file: string, scope: Record<string, unknown>): unknown
  /** Saves what was compiled afresh. Called after the work, so that the functions it ran are included. */
  save(): void
}

/** Without a folder it only loads. */
export function codeCache(folder?: string): CodeCache {
  const unsaved: (() => void)[] = []
  return {
    load(file, scope) {
      const source = readFileSync(file)
      const saved = `${folder}/${basename(dirname(file))}-${basename(file)}-${process.version}`
      // V8 checks only the length of the source, so a cache file starts with the source it was made from.
      const stored = folder && existsSync(saved) ? readFileSync(saved) : undefined
      const cachedData = stored?.subarray(0, source.length).equals(source) ? stored.subarray(source.length) : undefined
      const parameters = `module, exports, __filename, __dirname, ${Object.keys(scope)}`
      const script = new Script(`(function (${parameters}) {${source}\n})`, { filename: file, cachedData })
      if (folder && (!cachedData || script.cachedDataRejected)) {
        unsaved.push(() => writeWhole(saved, Buffer.concat([source, script.createCachedData()])))
      }
      const module = { exports: {} }
      script.runInThisContext()(module, module.exports, file, dirname(file), ...Object.values(scope))
      return module.exports
    },
    save() {
      try {
        for (const write of unsaved.splice(0)) write()
      } catch {
        // A folder that cannot be written costs only speed.
      }
    },
  }
}
