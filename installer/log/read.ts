// Reads a project's log, whatever state it is in.

import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { LOG_DAYS, logFiles } from '../../runtime/log.ts'
import type { LogEntry } from '../../runtime/log-entry.ts'
import { parsedRecord } from '../../system/values.ts'

const TEXTS = ['time', 'agent', 'item', 'event', 'verdict', 'subject', 'reason']

/** A line that a full disk or a power loss has garbled is no entry. */
function entryIn(line: string): LogEntry[] {
  const value = line && parsedRecord(line)
  return value && TEXTS.every((key) => typeof value[key] === 'string') ? [value as unknown as LogEntry] : []
}

/** The entries in `folder` from the time `since` on, newest last. Throws if it may not be read. */
export function readLog(folder: string, since = 0): LogEntry[] {
  const from = Math.max(since, Date.now() - LOG_DAYS * 86_400_000)
  return logFiles(folder)
    .map((name) => join(folder, name))
    .filter((file) => lstatSync(file, { throwIfNoEntry: false })?.isFile())
    .flatMap((file) => readFileSync(file, 'utf8').split('\n').flatMap(entryIn))
    .filter(({ time }) => Date.parse(time) >= from)
    .sort((one, other) => Date.parse(one.time) - Date.parse(other.time))
}
