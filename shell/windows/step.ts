// A cmdlet or one of cmd's commands is listed as the POSIX program that does the same, with itself as the wrapper.
// So a handler or a permission that knows `rm` holds for `Remove-Item` and `del` too.
import type { Streams } from '../describe.ts'
import type { CommonReader } from '../dialect.ts'
import type { ShellScope } from '../scope.ts'
import { published } from '../unknown.ts'
import { sendTo } from './places.ts'

export interface WindowsStep {
  /** The program that does the same. Without one, the command is listed as it is. */
  argv?: string[]
  /** In place of what the program prints. */
  output?: string
  stdin?: string
  /** The file that takes the output. Empty where that is thrown away. */
  into?: { file: string; append: boolean }
}

/** `written` is the command under its own name. */
export function takeStep(
  step: WindowsStep,
  written: string[],
  host: CommonReader,
  scope: ShellScope,
  given: Streams,
): string {
  const streams = { ...given, stdin: step.stdin ?? given.stdin, writes: [...given.writes] }
  if (step.into) sendTo(streams, step.into.file, { output: true, append: step.into.append }, scope)
  const { wrappers } = scope
  const [program = '', ...args] = written.map(published)
  // `cd` changes this very scope, so no copy will do.
  if (step.argv) scope.wrappers = [...wrappers, { program, args }]
  const printed = host.call(step.argv ?? written, scope, streams)
  scope.wrappers = wrappers
  return streams.stdout ? '' : (step.output ?? printed)
}

export const asLines = (values: string[]): string => values.map((value) => `${value}\n`).join('')

export const fromLines = (output: string): string[] => output.split(/\r?\n/).filter(Boolean)

/** The flag, if it is on. */
export const flag = (name: string, on: boolean): string[] => (on ? [name] : [])

/** The wildcard paths of a search in `path` for `names`. A wildcard at the end of `path` is such a name too. */
export function searchIn(path: string, names: string[], recursive: boolean): string[] {
  const cut = path.lastIndexOf('/') + 1
  const last = path.slice(cut)
  const isPattern = /[*?]/.test(last)
  const folder = isPattern ? path.slice(0, cut) || './' : `${path}/`
  const own = isPattern ? last : '*'
  const wanted = names.length > 0 && (own === '*' || own === '*.*') ? names : [own]
  return wanted.map((name) => `${folder}${recursive ? '**/' : ''}${name}`)
}
