import type { Parameters, Signature } from './parameters.ts'
import type { WindowsStep } from './step.ts'

/** One start of a cmdlet. */
export interface CmdletStart {
  given: Parameters
  cwd: string | undefined
  stdin: string
  /** What is piped in stands for files, not for lines of text. */
  pipesFiles: boolean
}

export interface Cmdlet extends Signature {
  /** Its output stands for files: always, or if its input does. */
  listsFiles?: true | 'as piped'
  step(call: CmdletStart): WindowsStep
}

/** Keys list cmdlets that behave alike, each followed by its aliases in lower case. */
export type Cmdlets = Record<string, Cmdlet>
