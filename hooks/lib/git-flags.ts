import type { ShellCommand } from 'behavior-kit'

/** Git takes any unambiguous start of a long option, so `--har` is `--hard`. */
export function hasGitFlag({ flags }: ShellCommand, ...names: string[]): boolean {
  return flags.some((flag) => names.some((name) => name === flag || (flag.length > 4 && name.startsWith(flag))))
}
