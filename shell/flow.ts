import type { WorkLimit } from './budget.ts'
import type { ShellCommand } from './types.ts'

/** A variable's name, or a command whose output is put in. */
type Origin = string | ShellCommand

/** Follows where each command's words and input come from, and where its output goes. */
export class Flow {
  /** Of the words that are being expanded, and of those of the commands that launch this one. */
  private readonly origins: Origin[] = []
  private readonly assigned = new Map<string, Origin[]>()
  /** Gathers the commands that print into the pipe or substitution at hand. Undefined outside any. */
  private printers: ShellCommand[] | undefined
  private feeders: ShellCommand[] = []

  constructor(private readonly budget: WorkLimit) {}

  /** Reads one command. What its words were made from is forgotten afterwards. */
  command<T>(read: () => T): T {
    const { length } = this.origins
    const result = read()
    this.origins.length = length
    return result
  }

  expand(variable: string): void {
    const earlier = this.assigned.get(variable) ?? []
    this.budget.spend(earlier.length * 40)
    this.origins.push(variable)
    for (const origin of earlier) this.origins.push(origin)
  }

  assign<T>(variable: string, read: () => T): T {
    const { length } = this.origins
    const result = read()
    this.assigned.set(variable, this.origins.splice(length))
    return result
  }

  substitute(read: () => string): string {
    const outer = this.printers
    this.printers = []
    const output = read()
    for (const printer of this.printers) this.origins.push(printer)
    this.printers = outer
    return output
  }

  pipeline<Stage>(stages: readonly Stage[], stdin: string, read: (stage: Stage, piped: string) => string): string {
    const { printers, feeders } = this
    const output = stages.reduce((piped, stage, at) => {
      this.printers = at < stages.length - 1 ? [] : printers
      const printed = read(stage, piped)
      this.feeders = this.printers ?? []
      return printed
    }, stdin)
    this.feeders = feeders
    return output
  }

  /** Fills in `command`. `redirected` is where a redirection sends its output. */
  connect(command: ShellCommand, redirected: 'file' | 'screen' | undefined): void {
    this.budget.spend((this.origins.length + this.feeders.length) * 10)
    const variables = this.origins.filter((origin) => typeof origin === 'string')
    const substituted = this.origins.filter((origin) => typeof origin !== 'string')
    if (variables.length) command.variables = variables
    if (substituted.length) command.substituted = substituted
    if (this.feeders.length) command.pipedFrom = this.feeders
    if (redirected === 'file') command.printsTo = 'file'
    if (redirected || !this.printers) return
    command.printsTo = 'command'
    this.printers.push(command)
  }
}
