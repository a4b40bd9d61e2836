import type { Arguments } from './arguments.ts'
import type { ShellDialect, ShellRemoval } from './types.ts'

/** One start of a program. */
export interface Invocation {
  program: string
  args: Arguments
  cwd: string | undefined
  stdin: string
  /** The text of a file that the command line itself has filled, or of a `<(…)`. */
  contentOf(file: string): string | undefined
}

/** Something that a program starts. */
export type StartedByProgram = (
  | { argv: string[] }
  | { script: string; parameters?: string[]; dialect?: ShellDialect }
) & {
  /** Relative to the folder of the program that starts it. */
  folder?: string
  env?: Record<string, string>
  stdin?: string
}

/** What a call does. Paths are as the program was given them; `UNKNOWN` stands for files that cannot be named. */
export interface Effects {
  reads?: string[]
  writes?: string[]
  /** Those of `writes` whose whole content is replaced. */
  replaces?: string[]
  removes?: ShellRemoval[]
  launches?: StartedByProgram[]
  /** The host or container in which `launches` run. */
  elsewhere?: string
  /** Source text that it runs, in any language. */
  code?: string
  /** What it prints, where that can be told. */
  output?: string
  /** For a program with subcommands: which one, its own arguments, and the folder it works in. */
  inner?: { name: string; args: Arguments; cwd: string | undefined }
}

export interface Program {
  /** Its options that take a value, as `Arguments` wants them. */
  valued?: string
  /** Its options end at the first operand. */
  leading?: boolean
  effects(call: Invocation): Effects
}

/** Keys list the names of programs that behave alike, separated by spaces. */
export type Programs = Record<string, Program>

export function removals(paths: string[], how: ShellRemoval['how']): ShellRemoval[] {
  return paths.map((path) => ({ path, how }))
}
