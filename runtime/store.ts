import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import type { Store } from '../kit/event.ts'
import { writeOutput } from './descriptors.ts'
import { sleep } from './sleep.ts'
import { safeName } from './state.ts'

const DAY = 86_400_000
const KEEP = 30 * DAY
/** No update takes this long, so an older mutex was left by a process that was stopped. */
const STALE_MUTEX = 2000
const SMALL_FILE = 8192

function ensureFolder(folder: string): void {
  if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 })
}

/** Readers see the old content or the new, never a part. */
export function writeWhole(file: string, content: string | Buffer): void {
  const temporary = `${file}.${process.pid}.${Math.random().toString(36).slice(2)}`
  ensureFolder(dirname(file))
  try {
    writeFileSync(temporary, content, { mode: 0o600 })
    renameSync(temporary, file)
  } catch (error) {
    // On a full disk, each call would leave one more behind.
    rmSync(temporary, { force: true })
    throw error
  }
}

/** `appendFileSync` would have to be compiled first, which takes as long as the write. */
function append(file: string, text: string): void {
  const descriptor = openSync(file, 'a', 0o600)
  try {
    writeOutput(text, descriptor)
  } finally {
    closeSync(descriptor)
  }
}

function isStale(mutex: string): boolean {
  const since = lstatSync(mutex, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
  return Math.abs(Date.now() - since) > STALE_MUTEX
}

function exclusively<T>(mutex: string, work: () => T): T {
  ensureFolder(dirname(mutex))
  for (;;) {
    try {
      closeSync(openSync(mutex, 'wx'))
      break
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
      // One at a time, or the second to find it stale would remove the mutex that the first has just taken.
      if (isStale(mutex))
        exclusively(`${mutex}.lock`, () => isStale(mutex) && rmSync(mutex, { force: true, recursive: true }))
      else sleep(2)
    }
  }
  try {
    return work()
  } finally {
    if (existsSync(mutex)) unlinkSync(mutex)
  }
}

const storeFile = (folder: string, key: string): string => `${folder}/${safeName(key)}.jsonl`

function linesIn(file: string): string {
  try {
    return existsSync(file) ? readFileSync(file, 'utf8') : ''
  } catch {
    // Removed just now.
    return ''
  }
}

/** What follows the last line break is still being written, or was cut short. */
function lastValue<T>(lines: string): T | undefined {
  const end = lines.lastIndexOf('\n')
  try {
    return end < 0 ? undefined : JSON.parse(lines.slice(lines.lastIndexOf('\n', end - 1) + 1, end))
  } catch {
    // Garbled by a power loss.
    return undefined
  }
}

/** Adds a line to the `earlier` ones while the file is small, because replacing a file makes the file system flush it. */
function write(file: string, value: unknown, earlier = ''): void {
  const json: string | undefined = JSON.stringify(value)
  if (json === undefined) rmSync(file, { force: true })
  else if (earlier.endsWith('\n') && earlier.length + json.length < SMALL_FILE) append(file, `${json}\n`)
  else writeWhole(file, `${json}\n`)
}

/** One file per key, so that calls that use different keys never wait for each other. Its last line is the value. */
export function folderStore(folder: string): Store {
  return {
    get: (key) => lastValue(linesIn(storeFile(folder, key))),
    set: (key, value) => write(storeFile(folder, key), value),
    update(key, change) {
      const file = storeFile(folder, key)
      return exclusively(`${file}.lock`, () => {
        const lines = linesIn(file)
        const value = change(lastValue(lines))
        write(file, value, lines)
        return value
      })
    },
  }
}

/** Removes the subfolders that have not changed for a month. Looks at most once a day. */
export function prune(folder: string): void {
  const ageOf = (path: string): number => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)
  if (!existsSync(folder) || ageOf(`${folder}.pruned`) < DAY) return
  writeFileSync(`${folder}.pruned`, '')
  for (const name of readdirSync(folder)) {
    if (ageOf(`${folder}/${name}`) > KEEP) rmSync(`${folder}/${name}`, { recursive: true, force: true })
  }
}
