// Reads a JSON Lines file of any size, one record at a time.

import { closeSync, openSync, readSync } from 'node:fs'
import type { TranscriptLine } from '../../adapters/transcript.ts'
import { parsedRecord } from '../../system/values.ts'

const CHUNK_BYTES = 1 << 16
/** A line is held whole, so a longer one counts as damaged. */
const LONGEST_LINE = 64 << 20

/** Undefined stands for a line that is too long. */
function* textLines(file: string): Generator<string | undefined> {
  const descriptor = openSync(file, 'r')
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
  let earlier: Buffer[] = []
  let size = 0
  const ended = (last: Buffer): string | undefined => {
    const text = size > LONGEST_LINE ? undefined : Buffer.concat([...earlier, last]).toString()
    earlier = []
    size = 0
    return text
  }
  try {
    for (let read = readSync(descriptor, chunk); read > 0; read = readSync(descriptor, chunk)) {
      let rest = chunk.subarray(0, read)
      for (let end = rest.indexOf('\n'); end >= 0; end = rest.indexOf('\n')) {
        yield ended(rest.subarray(0, end))
        rest = rest.subarray(end + 1)
      }
      size += rest.length
      if (size <= LONGEST_LINE) earlier.push(Buffer.from(rest))
    }
    yield ended(Buffer.alloc(0))
  } finally {
    closeSync(descriptor)
  }
}

/** `skipped` is told the number of each line that holds no record. */
export function* linesOf(file: string, skipped?: (number: number) => void): Generator<TranscriptLine> {
  let number = 0
  for (const raw of textLines(file)) {
    number++
    // `trim` also takes off a byte-order mark.
    const text = raw?.trim()
    if (text === '') continue
    const record = parsedRecord(text)
    if (record) yield { number, record }
    else skipped?.(number)
  }
}
