import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import type { Store } from '../event.ts'
import { safeName } from './state.ts'

const DAY = 86_400_000
const KEEP_SESSIONS = 30 * DAY
/** No update takes this long, so an older lock was left by a process that was stopped. */
const STALE_LOCK = 2000

function ensureFolder(folder: string): void {
  if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 })
}

/** Readers see the old content or the new, never a part. */
export function writeWhole(file: string, content: string | Buffer): void {
  const temporary = `${file}.${process.pid}.${Math.random().toString(36).slice(2)}`
  ensureFolder(dirname(file))
  writeFileSync(temporary, content, { mode: 0o600 })
  renameSync(temporary, file)
}

function locked<T>(lock: string, work: () => T): T {
  ensureFolder(dirname(lock))
  for (;;) {
    try {
      mkdirSync(lock)
      break
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
      const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
      if (Math.abs(Date.now() - since) > STALE_LOCK) rmSync(lock, { recursive: true, force: true })
      else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)
    }
  }
  try {
    return work()
  } finally {
    if (existsSync(lock)) rmdirSync(lock)
  }
}

/** One file per key, so that calls that use different keys never wait for each other. */
export function folderStore(folder: string): Store {
  const fileOf = (key: string): string => `${folder}/${safeName(key)}.json`
  const store: Store = {
    get<T>(key: string): T | undefined {
      try {
        return existsSync(fileOf(key)) ? JSON.parse(readFileSync(fileOf(key), 'utf8')) : undefined
      } catch {
        // Removed just now, or cut short by a power loss.
        return undefined
      }
    },
    set(key, value) {
      if (value === undefined) rmSync(fileOf(key), { force: true })
      else writeWhole(fileOf(key), JSON.stringify(value))
    },
    update: (key, change) =>
      locked(`${fileOf(key)}.lock`, () => {
        const value = change(store.get(key))
        store.set(key, value)
        return value
      }),
  }
  return store
}

/** Removes conversations that have been idle for a month. Looks at most once a day. */
export function pruneSessions(sessions: string): void {
  const ageOf = (path: string): number => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)
  if (!existsSync(sessions) || ageOf(`${sessions}.pruned`) < DAY) return
  writeFileSync(`${sessions}.pruned`, '')
  for (const name of readdirSync(sessions)) {
    if (ageOf(`${sessions}/${name}`) > KEEP_SESSIONS) rmSync(`${sessions}/${name}`, { recursive: true, force: true })
  }
}
