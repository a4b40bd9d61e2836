// A handler shares its process with the agent's protocol, and in some agents with the agent itself. So it is given
// versions of `console`, `process`, `fs` and `child_process` that cannot print there, exit, or outlast its deadline.
import { timeLeft } from './deadline.ts'

type Options = { stdio?: unknown; timeout?: number; killSignal?: unknown }
type AnyFunction = (...args: unknown[]) => unknown

function overriding<T extends object>(real: T, overrides: Record<string, () => unknown>): T {
  return new Proxy(real, {
    get: (target, key) => (Object.hasOwn(overrides, key) ? overrides[key as string]?.() : Reflect.get(target, key)),
  })
}

function sink(): unknown {
  const { Writable } = require('node:stream') as typeof import('node:stream')
  return new Writable({ write: (_chunk, _encoding, done) => done() })
}

const quietProcess = overriding(process, {
  stdout: sink,
  stderr: sink,
  stdin: () => require('node:stream').Readable.from([]),
  exit: () => (code: unknown) => {
    throw new Error(`it called process.exit(${code ?? ''}) instead of returning a verdict`)
  },
})

const quietConsole = new Proxy({}, { get: () => () => {} })

const isOutput = (target: unknown): boolean => [1, 2, '/dev/stdout', '/dev/stderr'].includes(target as number)

function quietFs(): unknown {
  const fs = require('node:fs') as Record<string, AnyFunction>
  const guarded =
    (name: string) =>
    () =>
    (target: unknown, ...rest: unknown[]) =>
      isOutput(target) ? Buffer.byteLength(`${rest[0]}`) : fs[name]?.(target, ...rest)
  return overriding(
    fs,
    Object.fromEntries(['writeSync', 'writeFileSync', 'appendFileSync'].map((name) => [name, guarded(name)])),
  )
}

/** A synchronous child cannot be interrupted from outside, so it gets the handler's deadline as its own. */
function contained(name: string, args: unknown[]): unknown[] {
  const found = args.findIndex(
    (arg, index) => index > 0 && typeof arg === 'object' && arg !== null && !Array.isArray(arg),
  )
  const options: Options = { ...(args[found] as Options) }
  const closed = (stream: unknown): unknown =>
    stream === 'inherit' ||
    isOutput(stream) ||
    (typeof stream === 'object' && !(stream && 'fd' in stream) && stream !== null)
      ? 'ignore'
      : stream
  options.stdio = Array.isArray(options.stdio) ? options.stdio.map(closed) : closed(options.stdio ?? 'pipe')
  if (name.endsWith('Sync') && !(options.timeout && options.timeout < timeLeft())) {
    Object.assign(options, { timeout: timeLeft() + 20, killSignal: 'SIGKILL' })
  }
  return found > 0 ? args.with(found, options) : [...args.filter((arg) => arg !== undefined), options]
}

/** Loading the real module costs several milliseconds, and most calls never start a program. */
function quietChildProcess(): unknown {
  const real = (): Record<string, AnyFunction> => require('node:child_process')
  const module = {}
  for (const name of ['spawn', 'spawnSync', 'execSync', 'execFileSync', 'fork']) {
    Object.assign(module, { [name]: (...args: unknown[]) => real()[name]?.(...contained(name, args)) })
  }
  for (const name of ['exec', 'execFile', 'ChildProcess']) {
    Object.defineProperty(module, name, { enumerable: true, get: () => real()[name] })
  }
  return module
}

const BUILT_INS: Record<string, () => unknown> = {
  process: () => quietProcess,
  console: () => quietConsole,
  fs: quietFs,
  child_process: quietChildProcess,
}

/** The module scope for a handler. `own` supplies the modules that are not Node's. */
export function quietScope(own: (id: string) => unknown): Record<string, unknown> {
  const known = new Map<string, unknown>()
  return {
    require(id: string): unknown {
      if (!known.has(id))
        known.set(id, own(id) ?? BUILT_INS[id.startsWith('node:') ? id.slice(5) : id]?.() ?? require(id))
      return known.get(id)
    },
    console: quietConsole,
    process: quietProcess,
  }
}
