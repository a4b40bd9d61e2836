// One process at a time works on the store.
import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { type CheckpointStore, readStored } from './format.ts'
import { ensureRepository, OutOfTime } from './git.ts'

/** For a file that is written or removed at once, unless its maker is killed. */
const isLeftOver = (file: string): boolean =>
  Date.now() - (lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > 500

function isAbandoned(store: CheckpointStore): boolean {
  const [pid, deadline = 0] = readStored(store, 'held').split(' ').map(Number)
  if (!pid) return isLeftOver(`${store.folder}/held`)
  if (Date.now() > deadline + 2000) return true
  try {
    process.kill(pid, 0)
    return false
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}

/** One process at a time, or the second to find it abandoned would remove the hold that the first has just taken. */
function clearAbandoned(store: CheckpointStore): void {
  const clearing = `${store.folder}/clearing`
  if (mkdirSync(clearing, { recursive: true }) !== undefined) {
    if (isAbandoned(store)) rmSync(`${store.folder}/held`, { force: true, recursive: true })
  } else if (!isLeftOver(clearing)) return
  rmSync(clearing, { force: true, recursive: true })
}

function take(store: CheckpointStore): void {
  for (;;) {
    try {
      writeFileSync(`${store.folder}/held`, `${process.pid} ${store.deadline}`, { flag: 'wx', mode: 0o600 })
      return
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    }
    if (Date.now() > store.deadline) throw new OutOfTime()
    if (isAbandoned(store)) clearAbandoned(store)
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)
  }
}

export function holding<T>(store: CheckpointStore, work: () => T): T {
  mkdirSync(store.folder, { recursive: true, mode: 0o700 })
  take(store)
  try {
    ensureRepository(store)
    // Left by a git that was killed.
    rmSync(`${store.folder}/git/index.lock`, { force: true })
    return work()
  } finally {
    rmSync(`${store.folder}/held`, { force: true })
  }
}
