// A `child_process` whose programs cannot print into the agent's protocol, or outlast their handler's deadline.
import type * as ChildProcess from 'node:child_process'
import { timeLeft } from './deadline.ts'

type Options = { stdio?: unknown; timeout?: number; killSignal?: unknown }
type AnyFunction = (...args: unknown[]) => unknown

/** Whether this descriptor or path is the process's own output. */
export function isOutput(target: unknown): boolean {
  if (typeof target === 'number') return target === 1 || target === 2
  const path = String(target)
  // Compiling the pattern costs more than most writes.
  if (!path.includes('/std') && !path.includes('/fd/')) return false
  return /^(file:\/\/)?\/(dev\/std(out|err)|(dev|proc\/\w+)\/fd\/[12])$/.test(path)
}

/** For an entry of a child's `stdio`. A stream without a descriptor is what a handler has in place of our output. */
function reachesOurOutput(stream: unknown): boolean {
  if (typeof stream !== 'object' || stream === null) return stream === 'inherit' || isOutput(stream)
  return !('fd' in stream) || isOutput(stream.fd ?? stream)
}

/** A synchronous child cannot be interrupted from outside, so it gets the handler's deadline as its own. */
function contained(name: string, args: unknown[]): unknown[] {
  const found = args.findIndex(
    (arg, index) => index > 0 && typeof arg === 'object' && arg !== null && !Array.isArray(arg),
  )
  const options: Options = { ...(args[found] as Options) }
  const closed = (stream: unknown): unknown => (reachesOurOutput(stream) ? 'ignore' : stream)
  options.stdio = Array.isArray(options.stdio) ? options.stdio.map(closed) : closed(options.stdio ?? 'pipe')
  if (name.endsWith('Sync') && !(options.timeout && options.timeout < timeLeft())) {
    Object.assign(options, { timeout: timeLeft() + 20, killSignal: 'SIGKILL' })
  }
  return found > 0 ? args.with(found, options) : [...args.filter((arg) => arg !== undefined), options]
}

/** Loading the real module costs several milliseconds, and most calls never start a program. */
export function quietChildProcess(): typeof ChildProcess {
  const real = (): Record<string, AnyFunction> => require('node:child_process')
  const module = {}
  for (const name of ['spawn', 'spawnSync', 'execSync', 'execFileSync', 'fork']) {
    Object.assign(module, { [name]: (...args: unknown[]) => real()[name]?.(...contained(name, args)) })
  }
  for (const name of ['exec', 'execFile', 'ChildProcess']) {
    Object.defineProperty(module, name, { enumerable: true, get: () => real()[name] })
  }
  return module as typeof ChildProcess
}
