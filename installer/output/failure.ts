import { describeProblem, Refusal } from '../../kit/errors.ts'
import { redactSecrets } from '../../kit/secrets.ts'
import { Unfinished } from '../apply/index.ts'
import { print, styled } from './terminal.ts'

/** Returns the exit status. */
export function reportFailure(error: unknown): number {
  const lead = styled('red', 'kit:')
  if (error instanceof Refusal) {
    const problems = error.problems.slice(0, 50).map((problem) => `${lead} ${redactSecrets(describeProblem(problem))}`)
    print(
      [
        ...problems,
        ...(error.problems.length > 50 ? [`${error.problems.length - 50} more.`] : []),
        'No files were changed.',
      ].join('\n'),
      2,
    )
    return 2
  }
  const { syscall, message, stack } = error as NodeJS.ErrnoException
  if (syscall) print(`${lead} ${message}\n  Check that path and its permissions, then run this again.`, 2)
  else
    print(`${lead} ${error instanceof Unfinished ? message : `this is a fault in kit, please report it.\n${stack}`}`, 2)
  return syscall ? 2 : 3
}
