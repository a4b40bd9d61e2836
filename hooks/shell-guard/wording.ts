import { isInside, redactSecrets, relativePath, type ShellCommand } from 'behavior-kit'

/** A command as a message quotes it: short, on one line and without credentials. */
export function shown({ program, args }: ShellCommand): string {
  const line = redactSecrets([program, ...args].join(' ').slice(0, 1000))
    .replace(/\s+/g, ' ')
    .trim()
  if (!line) return 'A redirection'
  return `\`${(line.length > 120 ? `${line.slice(0, 120)}…` : line).replaceAll('\uFFFD', '…')}\``
}

export function shownPath(project: string, file: string): string {
  const short = isInside(project, file) ? relativePath(project, file) : file
  return redactSecrets(short.slice(0, 300)).replaceAll('\uFFFD', '…')
}
