import type { ShellScope } from './scope.ts'

export const MAX_READINGS = 6

/**
 * A variable or a folder that branches set differently has several possible values afterwards. One reading of a script
 * follows one of them, and the script is read again for the others.
 */
export class Alternatives {
  /** How many readings the script needs. */
  count = 1

  constructor(private readonly reading: number) {}

  /** Reads each body from the same variables, and keeps what one of them set. `undefined` is the case that none runs. */
  read<Body>(bodies: (Body | undefined)[], scope: ShellScope, read: (body: Body | undefined) => string): string {
    const before = scope.variables
    const settings: ShellScope['variables'][] = []
    const outputs = bodies.map((body) => {
      scope.variables = Object.create(before)
      const output = read(body)
      settings.push({ ...scope.variables })
      return output
    })
    scope.variables = before
    const choices = settings.filter((set) => Object.keys(set).length > 0)
    const replaces = choices.some((set) => Object.keys(set).some((name) => before[name]))
    if (replaces && choices.length < bodies.length) choices.push({})
    Object.assign(before, this.pick(choices))
    return outputs.join('')
  }

  /** The choice that this reading follows. */
  pick<T>(choices: T[]): T | undefined {
    this.count = Math.min(MAX_READINGS, Math.max(this.count, choices.length))
    return choices[this.reading % choices.length]
  }
}
