/** One program that a command line would run, with wrappers such as `sudo` and `sh -c` taken off. */
export interface ShellCommand {
  /** The program's base name. */
  program: string
  /** Its arguments, unquoted, with `~` and simple variables filled in. */
  args: string[]
  /** The folder it runs in, after any `cd`. Undefined when that cannot be known. */
  cwd: string | undefined
  /** Text that a heredoc or here-string feeds it. */
  stdin?: string
  /** Absolute files it creates, changes, moves or deletes, by redirection or as a known file tool. */
  writes: string[]
  /** Absolute files whose content it reads. */
  reads: string[]
}

export interface ShellScript {
  commands: ShellCommand[]
}
