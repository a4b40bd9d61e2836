import type { ShellScript } from './types.ts'

const MAX_DEPTH = 100
/** In characters handled. Variables, loops and functions can multiply a short line, so all work is charged. */
const MAX_WORK = 40_000_000
const STEP = 1000
const MAX_ROUNDS = 256

export class LimitReached extends Error {
  constructor(readonly limit: NonNullable<ShellScript['unreadable']>) {
    super(limit)
  }
}

export class WorkLimit {
  private depth = 0
  private work = 0
  private rounds = 1

  spend(amount: number): void {
    this.work += amount
    if (this.work > MAX_WORK) throw new LimitReached('too large')
  }

  /** Charges for strings that were built, and hands them back. */
  pay(texts: string[]): string[] {
    for (const text of texts) this.spend(text.length + 40)
    return texts
  }

  descend<T>(read: () => T, cost: number = STEP): T {
    this.spend(cost)
    if (++this.depth > MAX_DEPTH) throw new LimitReached('too deep')
    const result = read()
    this.depth--
    return result
  }

  /** Reads a loop's body once per item, or only once, for `standIn`, when loops have multiplied too far. */
  loop(items: string[], standIn: string, read: (item: string) => string): string {
    const outer = this.rounds
    const chosen = items.length && outer * items.length <= MAX_ROUNDS ? items : [standIn]
    this.rounds *= chosen.length
    const output = chosen.map(read).join('')
    this.rounds = outer
    return output
  }
}
