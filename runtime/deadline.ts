// Runs handlers one after another, and stops each at its deadline.
import { Script } from 'node:vm'
import { startWatchdog, type Watchdog } from './watchdog.ts'

export class Timeout extends Error {
  constructor(milliseconds: number) {
    super(`it did not answer within ${milliseconds} ms`)
  }
}

/** Running out of memory ends a process, and cannot be caught. It takes longer than this many milliseconds. */
const BRIEFLY = 250
/** Past this many callbacks, or milliseconds of waiting, the watchdog's cost no longer stands out. */
const MOST_STEPS = 40
const LONG_WAIT = 50
/** What wakes a handler through a promise or a timer, and so through `stoppable`. */
const SEEN_WAITS = ['Timeout', 'Immediate', 'FSReqPromise', 'CloseReq']

/**
 * `here` is this process. `here-briefly` starts here, and starts again in its own process if it computes for long.
 * `here-unwatched` cannot be stopped while it computes, and saves the thread that this takes.
 */
export type WhereToRun = 'here' | 'here-unwatched' | 'here-briefly' | 'own-process'
export type Result = { value: unknown } | { error: unknown }

export interface Job {
  timeout: number
  /** It is not our own code, and may spin or fill the heap after an `await`. */
  foreign: boolean
  place(earlier: Result[]): WhereToRun
  /** Each is told how many milliseconds it really has. */
  run(milliseconds: number): unknown
  runInOwnProcess(milliseconds: number): unknown
  /** It has computed for too long to run `here-briefly`. */
  noteSlow?(): void
  /** Whether an error that nothing caught came from this job. */
  caused(error: unknown): boolean
  /** Whether no job may follow this one, given its result. */
  isLast?(result: Result): boolean
}

interface Turn {
  job: Job
  place: WhereToRun
  end: number
  milliseconds: number
  /** The longest that it may compute in one go. */
  longestRun: number
  /** Set while it is awaited. */
  fail?(error: unknown): void
}

const STOPPED = Symbol('stopped')
const WORK = Symbol.for('kit.work')
const { setTimeout: setTimer } = globalThis
let runner: Script | undefined
let turn: Turn | undefined
let watchdog: Watchdog | undefined
/** The callbacks that have run under `vm`. Undefined unless they are being intercepted. */
let steps: number | undefined

/** Milliseconds until the running handler is stopped. */
export function timeLeft(): number {
  return Math.max(1, (turn?.end ?? 0) - Date.now())
}

/** Fails the handler that is being awaited, for an error that its code threw outside its own promise. */
export function interrupt(error: unknown): void {
  if (turn?.job.caused(error)) turn.fail?.(error)
}

/** Only a script run by `vm` can be stopped in the middle of synchronous code. Throws `STOPPED` then. */
function interruptibly<T>(work: () => T, milliseconds: number): T {
  Reflect.set(globalThis, WORK, work)
  runner ??= new Script("globalThis[Symbol.for('kit.work')]()")
  try {
    return runner.runInThisContext({ timeout: milliseconds, displayErrors: false })
  } catch (error) {
    throw (error as NodeJS.ErrnoException)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? STOPPED : error
  }
}

/** Leaves the awaited handler to the watchdog, if it is `overdue` for that or waits for something that we cannot see. */
function watchIfNeeded(overdue = false): void {
  if (steps === undefined || !turn?.fail || !turn.job.foreign) return
  const waits = (process as unknown as { getActiveResourcesInfo(): string[] }).getActiveResourcesInfo()
  if (!watchdog && !overdue && steps < MOST_STEPS && waits.every((wait) => SEEN_WAITS.includes(wait))) return
  watchdog ??= startWatchdog(() => turn?.fail?.(new Error('it used too much memory')))
  watchdog(turn.end)
}

/** A callback that runs under `vm`, unless the watchdog has taken over. */
function stoppable(callback: unknown): unknown {
  if (typeof callback !== 'function') return callback
  return function (this: unknown, ...args: unknown[]): unknown {
    // Otherwise it is left over from an earlier handler, and must not fail this one.
    const awaited = turn?.fail && turn.job.foreign ? turn : undefined
    if (watchdog && awaited) return callback.apply(this, args)
    steps = (steps ?? 0) + 1
    try {
      return interruptibly(
        () => callback.apply(this, args),
        awaited ? Math.min(awaited.longestRun, timeLeft()) : BRIEFLY,
      )
    } catch (error) {
      if (error !== STOPPED) throw error
      return awaited?.fail?.(STOPPED)
    } finally {
      watchIfNeeded()
    }
  }
}

/**
 * Brings the code that runs after a wait within the deadline. Handlers are compiled so that `await` calls `then`.
 * Only a process of our own may do this. The run time itself must then `await` each promise, even one that it only
 * returns: anything else calls `then`, and a callback that is stopped there would lose the call's answer.
 */
export function interceptCallbacks(): void {
  steps = 0
  const timers = ['setTimeout', 'setInterval', 'setImmediate']
  const schedulers: [owner: object, names: string[], callbacks: number][] = [
    [Promise.prototype, ['then'], 2],
    [globalThis, [...timers, 'queueMicrotask'], 1],
    [require('node:timers'), timers, 1],
    [process, ['nextTick'], 1],
  ]
  for (const [owner, names, callbacks] of schedulers) {
    const apply = (real: () => unknown, self: unknown, args: unknown[]): unknown =>
      Reflect.apply(real, self, [...args.slice(0, callbacks).map(stoppable), ...args.slice(callbacks)])
    for (const name of names) Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }))
  }
}

async function awaited(pending: PromiseLike<unknown>, own: Turn): Promise<unknown> {
  const timers: NodeJS.Timeout[] = []
  try {
    const value = await new Promise((resolve, reject) => {
      own.fail = reject
      timers.push(setTimer(reject, own.end - Date.now(), new Timeout(own.milliseconds)))
      timers.push(setTimer(watchIfNeeded, LONG_WAIT, true))
      // Not by `then`, which would count as one of the handler's steps.
      const settle = async (): Promise<void> => {
        try {
          resolve(await pending)
        } catch (error) {
          reject(error)
        }
      }
      settle()
      watchIfNeeded()
    })
    if (Date.now() > own.end) throw new Timeout(own.milliseconds)
    return value
  } finally {
    own.fail = undefined
    timers.forEach(clearTimeout)
    watchdog?.(0)
  }
}

function nextJob(jobs: Job[], results: Result[]): Job | undefined {
  const latest = results.at(-1)
  return latest && jobs[results.length - 1]?.isLast?.(latest) ? undefined : jobs[results.length]
}

/** Each interruptible run starts a thread. So jobs that are alike share a run while 99% of it is left. */
function runAlike(own: Turn, jobs: Job[], results: Result[]): PromiseLike<unknown> | undefined {
  const start = Date.now()
  for (;;) {
    const value = own.job.run(own.milliseconds) as PromiseLike<unknown> | undefined
    if (typeof value?.then === 'function') return value
    results.push({ value })
    const next = nextJob(jobs, results)
    if (next?.timeout !== own.job.timeout || Date.now() - start > own.longestRun / 100) return undefined
    if (next.place(results) !== own.place) return undefined
    own.job = next
  }
}

function turnOf(job: Job, place: WhereToRun, end: number): Turn {
  const milliseconds = Math.floor(Math.min(job.timeout, end - Date.now()))
  const longestRun = place === 'here-briefly' ? Math.min(BRIEFLY, milliseconds) : milliseconds
  return { job, place, milliseconds, longestRun, end: Date.now() + milliseconds }
}

/** Adds to `results`, but for a job that answers later: its promise is returned. */
function startTurn(own: Turn, jobs: Job[], results: Result[]): PromiseLike<unknown> | undefined {
  if (own.milliseconds < 1) throw new Error("the handlers before it used up the agent's time limit")
  if (own.place === 'here-unwatched') return runAlike(own, jobs, results)
  if (own.place !== 'own-process') return interruptibly(() => runAlike(own, jobs, results), own.longestRun)
  results.push({ value: own.job.runInOwnProcess(own.milliseconds) })
  return undefined
}

/** Runs the jobs in order, each within its own timeout and all before `end`. */
export async function runInTurn(jobs: Job[], end: number): Promise<Result[]> {
  const results: Result[] = []
  let tooLongHere: Job | undefined
  for (let job = jobs[0]; job; job = nextJob(jobs, results)) {
    const own = turnOf(job, job === tooLongHere ? 'own-process' : job.place(results), end)
    turn = own
    try {
      const pending = startTurn(own, jobs, results)
      if (pending) results.push({ value: await awaited(pending, own) })
    } catch (error) {
      if (error !== STOPPED) results.push({ error })
      else if (own.longestRun < own.milliseconds && Date.now() < own.end) {
        tooLongHere = own.job
        own.job.noteSlow?.()
      } else results.push({ error: new Timeout(own.milliseconds) })
    }
  }
  return results
}
