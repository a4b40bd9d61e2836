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

export function readInput(): string {
  const chunks: Buffer[] = []
  for (;;) {
    const chunk = Buffer.allocUnsafe(65_536)
    const size = patiently(() => readSync(0, chunk))
    if (size === 0) return Buffer.concat(chunks).toString()
    chunks.push(chunk.subarray(0, size))
  }
}

export function writeOutput(text: string, descriptor = 1): void {
  const bytes = Buffer.from(text)
  for (let done = 0; done < bytes.length; ) done += patiently(() => writeSync(descriptor, bytes, done))
}
