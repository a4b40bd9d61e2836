// What the reader and the Windows dialects know of each other. They are loaded apart, so a bash line pays for neither.
import type { Alternatives } from './alternatives.ts'
import type { WorkLimit } from './budget.ts'
import type { Streams } from './describe.ts'
import type { Flow } from './flow.ts'
import type { ShellScope } from './scope.ts'
import type { ShellDialect } from './types.ts'

export type WindowsDialect = Exclude<ShellDialect, 'bash'>

/** The part of reading that is the same in every dialect. Each method returns what would be printed. */
export interface CommonReader {
  readonly budget: WorkLimit
  readonly flow: Flow
  readonly alternatives: Alternatives
  /** Lists the program, and follows what it starts. */
  call(argv: string[], scope: ShellScope, streams: Streams): string
  /** Reads something that is no program, and lists its redirections as a command without a name. */
  around(streams: Streams, scope: ShellScope, read: () => string): string
}

export interface WindowsShells {
  readWindows(dialect: WindowsDialect, text: string, host: CommonReader, scope: ShellScope, stdin: string): string
}
