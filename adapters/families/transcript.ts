// Reads the start or the end of an agent's transcript, which is a JSON Lines file.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { isRecord, type Payload, parsedRecord, textOf } from '../../system/values.ts'

const HEADER_BYTES = 1 << 14
const RECENT_BYTES = 1 << 18
const SEARCHED_BYTES = 1 << 24
const PIECE = 1 << 17
const NEWLINE = 10

/** Undefined if the file cannot be read. */
function reading<T>(file: unknown, use: (descriptor: number, size: number) => T): T | undefined {
  let descriptor: number | undefined
  try {
    descriptor = openSync(textOf(file) ?? '', 'r')
    return use(descriptor, fstatSync(descriptor).size)
  } catch {
    return undefined
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

function bytesOf(descriptor: number, start: number, end: number, room = Buffer.allocUnsafe(end - start)): Buffer {
  return room.subarray(0, readSync(descriptor, room, 0, end - start, start))
}

/** Where `sign` last starts between `start` and `end`, or -1. One small buffer costs far less than a large, fresh one. */
function lastPlace(descriptor: number, sign: Buffer, start: number, end: number): number {
  const room = Buffer.allocUnsafe(PIECE + sign.length)
  for (let to = end; to > start; to -= PIECE) {
    const from = Math.max(start, to - PIECE)
    const at = bytesOf(descriptor, from, Math.min(end, to + sign.length), room).lastIndexOf(sign)
    if (at >= 0) return from + at
  }
  return -1
}

function lineAround(descriptor: number, at: number, start: number, end: number): string {
  const from = Math.max(start, lastPlace(descriptor, Buffer.of(NEWLINE), start, at) + 1)
  for (let length = PIECE; ; length *= 4) {
    const bytes = bytesOf(descriptor, from, Math.min(end, at + length))
    const stop = bytes.indexOf(NEWLINE)
    if (stop >= 0 || at + length >= end) return bytes.toString('utf8', 0, stop < 0 ? undefined : stop)
  }
}

/** The first bytes of the file, as text. Empty if it cannot be read. */
export const startOf = (file: unknown, bytes: number): string =>
  reading(file, (descriptor) => `${bytesOf(descriptor, 0, bytes)}`) ?? ''

/** Empty if there is none, or if it is longer than a header is. */
export const firstRecord = (file: unknown): Payload => parsedRecord(startOf(file, HEADER_BYTES).split('\n', 1)[0]) ?? {}

/** The last whole records, newest first. */
export function latestRecords(file: unknown): Payload[] {
  const tail = reading(file, (descriptor, size) => bytesOf(descriptor, Math.max(0, size - RECENT_BYTES), size))
  return `${tail ?? ''}`.split('\n').reverse().map(parsedRecord).filter(isRecord)
}

/** The last record whose line holds `sign`. Empty if there is none. */
export function lastRecordWith(file: unknown, sign: string): Payload {
  const line = reading(file, (descriptor, size) => {
    const start = Math.max(0, size - SEARCHED_BYTES)
    const at = lastPlace(descriptor, Buffer.from(sign), start, size)
    return at < 0 ? undefined : lineAround(descriptor, at, start, size)
  })
  return parsedRecord(line) ?? {}
}
