/** One mistake in the user's input: where it is, what is wrong and what to do. */
export interface Problem {
  file?: string
  line?: number
  message: string
  next?: string
}

/** Bad input or a refusal. The command ends with status 2 and has written nothing. */
export class Refusal extends Error {
  readonly problems: Problem[]

  constructor(problems: Problem | Problem[]) {
    const all = [problems].flat()
    super(all.map(describeProblem).join('\n'))
    this.problems = all
  }
}

/** Undefined where `work` refuses its input. Any other error goes on. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch (error) {
    if (error instanceof Refusal) return undefined
    throw error
  }
}

export function describeProblem({ file, line, message, next }: Problem): string {
  const place = file ? `${file}${line ? `:${line}` : ''}: ` : ''
  return `${place}${message}${next ? `\n  ${next}` : ''}`
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}
