// Node's streams would cost more to load than a whole hook call, and lose output at `process.exit`.
import { readSync, writeSync } from 'node:fs'

/** A pipe that the agent left non-blocking is not ready yet. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer()
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (code === 'EOF') return 0
      if (code !== 'EAGAIN') throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)
    }
  }
}

/** All that is left to read, between two short texts. Memory that is never filled costs nothing, and saves a `stat`. */
export function readAll(descriptor: number, before = '', after = ''): Buffer {
  let bytes = Buffer.allocUnsafeSlow(1 << 19)
  let end = bytes.write(before)
  for (let size = 1; size > 0; end += size) {
    if (bytes.length - end < 1 << 16) bytes = Buffer.concat([bytes, Buffer.allocUnsafeSlow(bytes.length * 3)])
    size = patiently(() => readSync(descriptor, bytes, end, bytes.length - end, null))
  }
  return bytes.subarray(0, end + bytes.write(after, end))
}

export function writeOutput(text: string, descriptor = 1): void {
  const bytes = Buffer.from(text)
  for (let done = 0; done < bytes.length; ) done += patiently(() => writeSync(descriptor, bytes, done))
}
