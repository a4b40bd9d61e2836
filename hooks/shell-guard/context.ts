import type { Event, ShellCommand } from 'behavior-kit'

/** What a rule knows beyond the one command it judges. */
export interface RuleContext {
  project: string
  /** Where the command line starts. */
  cwd: string
  line: string
  commands: ShellCommand[]
  /** When the handler is stopped. */
  deadline: number
  store: Event['store']
  /** Set by a rule that assumed the worst of the current command, to why git gave no answer. */
  doubt?: string
}

export function commandsBefore(command: ShellCommand, { commands }: RuleContext): ShellCommand[] {
  return commands.slice(0, commands.indexOf(command))
}
