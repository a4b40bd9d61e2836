// The log on disk: files of JSON lines, named `<day>.<number>.jsonl`. A file is only ever added to or deleted, never
// renamed or rewritten, so parallel calls lose no entry and never wait for each other.
import {
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  writeSync,
} from 'node:fs'
import type { LogEntry } from './log-entry.ts'
import { projectState } from './state.ts'

export const LOG_DAYS = 30
const FILE_BYTES = 1 << 18
const TOTAL_BYTES = 1 << 22

export const logFolder = (project: string): string => `${projectState(project)}/log`

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10)
const sizeOf = (file: string): number => lstatSync(file, { throwIfNoEntry: false })?.size ?? 0

/** Their names, oldest first. `KIT_LOG` may name a folder that holds other files too. */
export function logFiles(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : []
  return names.filter((name) => /^\d{4}-\d\d-\d\d\.\d{6}\.jsonl$/.test(name)).sort()
}

/** Deletes the files that are too old, and the oldest of the others until there is room for one more. */
export function pruneLog(folder: string): void {
  let bytes = FILE_BYTES
  for (const name of logFiles(folder).reverse()) {
    bytes += sizeOf(`${folder}/${name}`)
    if (bytes > TOTAL_BYTES || name < dayOf(Date.now() - LOG_DAYS * 86_400_000))
      rmSync(`${folder}/${name}`, { force: true, recursive: true })
  }
}

/** Today's last file, or a new one once that is full. */
function currentFile(folder: string): string {
  const today = dayOf(Date.now())
  const last = logFiles(folder).findLast((name) => name.startsWith(today))
  if (last && sizeOf(`${folder}/${last}`) < FILE_BYTES) return `${folder}/${last}`
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  pruneLog(folder)
  const number = (Number(last?.split('.')[1]) || 0) + 1
  return `${folder}/${today}.${`${number}`.padStart(6, '0')}.jsonl`
}

export function appendToLog(folder: string, entries: LogEntry[]): void {
  // A link or a named pipe in the file's place must not divert or hold up the call.
  const { O_WRONLY, O_CREAT, O_APPEND, O_NOFOLLOW, O_NONBLOCK } = constants
  const descriptor = openSync(currentFile(folder), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK, 0o600)
  try {
    // One write, so that no other call's comes in between. The line break goes first, to end a line that was cut short.
    writeSync(descriptor, entries.map((entry) => `\n${JSON.stringify(entry)}`).join(''))
  } finally {
    closeSync(descriptor)
  }
}
