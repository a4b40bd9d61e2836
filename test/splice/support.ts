import fc from 'fast-check'
import { type Problem, Refusal } from '../../kit/errors.ts'

/** Checks a property on seeded cases: `quick` of them, or as many as `KIT_TEST_CASES` says, divided by `cost`. */
export function check<Case>(
  cases: fc.Arbitrary<Case>,
  holds: (one: Case) => void | Promise<void>,
  quick = 300,
  cost = 1,
): Promise<void> {
  const numRuns = Math.ceil(Number(process.env.KIT_TEST_CASES) / cost) || quick
  return fc.assert(
    fc.asyncProperty(cases, async (one) => holds(one)),
    { seed: 20_270_102, numRuns },
  )
}

export const LONG = { timeout: 3_600_000 }

export function problemOf(run: () => unknown): Problem | undefined {
  try {
    run()
  } catch (error) {
    if (error instanceof Refusal) return error.problems[0]
    throw error
  }
  return undefined
}

/** As the lock stores it. */
export function stored<Data>(data: Data): Data {
  return JSON.parse(JSON.stringify(data))
}

/** Makes each choice in a generated document. It reads from a list of numbers, which fast-check can shrink. */
export class Dice {
  private next = 0
  private readonly rolls: number[]

  constructor(rolls: number[]) {
    this.rolls = rolls
  }

  below(limit: number): number {
    return (this.rolls[this.next++] ?? 0) % limit
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === odds - 1
  }

  pick<Option>(options: readonly Option[]): Option {
    return options[this.below(options.length)] as Option
  }

  /** Up to `most` different options, in any order. */
  some<Option>(options: readonly Option[], most: number): Option[] {
    return this.shuffle(options).slice(0, this.below(most + 1))
  }

  shuffle<Option>(options: readonly Option[]): Option[] {
    const left = [...options]
    return options.flatMap(() => left.splice(this.below(left.length), 1))
  }

  times<Made>(most: number, make: () => Made): Made[] {
    return Array.from({ length: this.below(most + 1) }, make)
  }
}

export const rolls: fc.Arbitrary<number[]> = fc.array(fc.noBias(fc.nat(839)), { minLength: 400, maxLength: 400 })

/** Saves a text as some editor would: LF, CRLF or both, with or without a final newline and a byte order mark. */
export function saved(dice: Dice, text: string): string {
  const endings = dice.pick([['\n'], ['\n'], ['\r\n'], ['\n', '\r\n']])
  const body = dice.oneIn(4) ? text.replace(/\n$/, '') : text
  return (dice.oneIn(8) ? '\uFEFF' : '') + body.replace(/\n/g, () => dice.pick(endings))
}
