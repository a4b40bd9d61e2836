import { Script } from 'node:vm'

class Timeout extends Error {
  constructor(milliseconds: number) {
    super(`it did not answer within ${milliseconds} ms`)
  }
}

const WORK = Symbol.for('kit.work')
let runner: Script | undefined
let currentEnd = 0
let failCurrent: ((error: unknown) => void) | undefined

/** Milliseconds until the running handler is stopped. */
export function timeLeft(): number {
  return Math.max(1, currentEnd - Date.now())
}

/** Fails the handler that is being awaited, for an error that its code threw outside its own promise. */
export function interrupt(error: unknown): void {
  failCurrent?.(error)
}

/** Only a script run by `vm` can be stopped in the middle of synchronous code. */
function interruptibly<T>(work: () => T, milliseconds: number): T {
  Reflect.set(globalThis, WORK, work)
  runner ??= new Script("globalThis[Symbol.for('kit.work')]()")
  try {
    return runner.runInThisContext({ timeout: milliseconds, displayErrors: false })
  } catch (error) {
    throw (error as NodeJS.ErrnoException)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Timeout(milliseconds) : error
  }
}

// Code that spins after an `await` is out of reach of `vm` and of timers. A second thread can end it, through the
// inspector. It does so only if the main thread has not ticked the shared cell, as it does when it is responsive.
const WATCHDOG = `
const { cell, end } = require('node:worker_threads').workerData
if (Atomics.wait(cell, 0, 0, Math.max(end - Date.now(), 0) + 50) === 'timed-out') {
  const session = new (require('node:inspector').Session)()
  session.connectToMainThread()
  session.post('Runtime.terminateExecution', () => session.disconnect())
  setTimeout(() => {}, 1000)
}`

/** Returns the function that calls it off. */
function startWatchdog(end: number): () => void {
  const cell = new Int32Array(new SharedArrayBuffer(4))
  const { Worker } = require('node:worker_threads') as typeof import('node:worker_threads')
  new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: { cell, end } }).on('error', () => {}).unref()
  return () => {
    Atomics.store(cell, 0, 1)
    Atomics.notify(cell, 0)
  }
}

async function awaited(result: PromiseLike<unknown>, milliseconds: number, watch: boolean): Promise<unknown> {
  const end = currentEnd
  const callOff = watch ? startWatchdog(end) : undefined
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<never>((_, reject) => {
    failCurrent = reject
    timer = setTimeout(() => reject(new Timeout(milliseconds)), end - Date.now())
  })
  try {
    const value = await Promise.race([result, late])
    if (Date.now() > end) throw new Timeout(milliseconds)
    return value
  } finally {
    clearTimeout(timer)
    callOff?.()
  }
}

export interface Job {
  timeout: number
  /** Also guard against spinning after an `await`. That costs a thread, and only a process of our own may do it. */
  watch: boolean
  /** It is told how many milliseconds it really has. */
  run(milliseconds: number): unknown
}

export type Result = { value: unknown } | { error: unknown }

/** Runs the jobs in order, each within its own timeout and all before `end`. */
export async function runInTurn(jobs: Job[], end: number): Promise<Result[]> {
  const results: Result[] = []
  for (let first = jobs[0]; first; first = jobs[results.length]) {
    const [start, { timeout }] = [Date.now(), first]
    const milliseconds = Math.floor(Math.min(timeout, end - start))
    // Each interruptible run starts a thread. So jobs with one timeout share a run while 99% of it is left.
    const runSome = (): PromiseLike<unknown> | undefined => {
      for (let job = jobs[results.length]; job?.timeout === timeout; job = jobs[results.length]) {
        const value = job.run(milliseconds) as PromiseLike<unknown> | undefined
        if (typeof value?.then === 'function') return value
        results.push({ value })
        if (Date.now() - start > milliseconds / 100) break
      }
      return undefined
    }
    try {
      if (milliseconds < 1) throw new Error("the handlers before it used up the agent's time limit")
      currentEnd = start + milliseconds
      const pending = interruptibly(runSome, milliseconds)
      if (pending) results.push({ value: await awaited(pending, milliseconds, jobs[results.length]?.watch ?? false) })
    } catch (error) {
      results.push({ error })
    }
  }
  return results
}
