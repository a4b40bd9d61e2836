// What a process that exists for one hook call needs of the dispatcher that runs its handlers.
import { interceptCallbacks, interrupt } from './deadline.ts'
import { quietenProcess } from './handler-scope.ts'
import type { Surroundings } from './installation.ts'

export interface OwnProcess {
  surroundings: Surroundings
  /** For an uncaught error, which is a handler's. */
  interrupt(error: unknown): void
  end(): never
}

const { reallyExit } = process as typeof process & { reallyExit(status: number): never }

/** With status 0, since some agents drop the answer or deny the call on any other, whatever a handler left behind. */
export function endProcess(): never {
  // `process.exit` would first call a handler's listeners.
  return reallyExit.call(process, 0)
}

/** Takes the place of `then`, which `interceptCallbacks` puts under a time limit. */
export async function sendAndEnd<T>(pending: Promise<T>, send: (answer: T) => void): Promise<never> {
  const answer = await pending
  try {
    send(answer)
  } finally {
    endProcess()
  }
}

export const ownProcess: OwnProcess = {
  surroundings: {
    mayStartProcess: true,
    prepare() {
      quietenProcess()
      interceptCallbacks()
    },
  },
  interrupt,
  end: endProcess,
}
