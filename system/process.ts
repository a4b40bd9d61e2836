// The one place where the installer starts other programs, and ends them if it is itself told to end.
import type * as ChildProcess from 'node:child_process'
import { once } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import { programLaunch } from './launch.ts'

/** Talks to a running program, and ends its input when done. */
export type Exchange = (child: { stdin: Writable; stdout: Readable }) => Promise<void>

export interface Exit {
  /** Null when a signal ended the process. */
  status: number | null
  timedOut: boolean
  stdout: string
  stderr: string
}

export interface ProcessOptions {
  args: string[]
  converse?: Exchange
  cwd: string
  env: NodeJS.ProcessEnv
  timeoutMs: number
  /** Ends the program as soon as this holds. */
  until?(): boolean
}

const WINDOWS = process.platform === 'win32'

/** Loading this at the top would slow every run that starts nothing. */
const childProcess = (): typeof ChildProcess => require('node:child_process')

/** Runs a program to its end, and waits for it. It takes the arguments of Node's `spawnSync`. */
export const runSync = ((...given: Parameters<typeof ChildProcess.spawnSync>) =>
  childProcess().spawnSync(...given)) as typeof ChildProcess.spawnSync

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
const pending = new Set<() => void>()

function listen(method: 'on' | 'off'): void {
  process[method]('exit', cleanUp)
  for (const signal of SIGNALS) process[method](signal, passOn)
}

/** The latest first, so that a process ends before the folder it works in goes. */
function cleanUp(): void {
  for (const task of [...pending].reverse()) task()
}

function passOn(signal: NodeJS.Signals): void {
  cleanUp()
  process.off(signal, passOn)
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal)
}

/** For work that must be done even if this process is told to end. Returns the function that calls the task off. */
export function onInterrupt(task: () => void): () => void {
  if (pending.size === 0) listen('on')
  pending.add(task)
  return () => {
    pending.delete(task)
    if (pending.size === 0) listen('off')
  }
}

function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal)
  } catch {
    // It has ended, or leads no group.
  }
}

/** `root` and all that descend from it, parents first. */
function treeOf(root: number): number[] {
  const table = runSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? ''
  const rows = [...table.matchAll(/(\d+) +(\d+)/g)]
  const tree = new Set([root])
  for (const parent of tree) {
    for (const [, pid, ppid] of rows) if (Number(ppid) === parent) tree.add(Number(pid))
  }
  return [...tree]
}

/** A process that we may not stop could go on starting others for ever. */
const MOST_LOOKS = 10

/**
 * Agents start shells in groups of their own, which can be traced only while their parent lives. So all are stopped
 * first, until a look finds no new one: a process that is started during the look would otherwise live on.
 */
function killTree(root: number): void {
  if (WINDOWS) {
    runSync('taskkill', ['/pid', String(root), '/t', '/f'])
    return
  }
  const stopped = new Set<number>()
  let found = [root]
  for (let look = 0; look < MOST_LOOKS && found.length > 0; look++) {
    for (const pid of found) {
      signalGroup(pid, 'SIGSTOP')
      stopped.add(pid)
    }
    found = treeOf(root).filter((pid) => !stopped.has(pid))
  }
  for (const pid of [...stopped].reverse()) signalGroup(pid, 'SIGKILL')
}

/** Runs a program in a process group of its own, and ends the group with it. Rejects if it cannot start. */
export async function runProcess(command: string, options: ProcessOptions): Promise<Exit> {
  const { args, cwd, env, timeoutMs, converse, until } = options
  const { program, args: words, ...quoting } = programLaunch(command, args, env)
  const child = childProcess().spawn(program, words, { cwd, env, detached: !WINDOWS, ...quoting })
  await once(child, 'spawn')
  const pid = child.pid as number
  // A detached child does not get the terminal's Ctrl-C.
  const untie = onInterrupt(() => killTree(pid))
  const exit: Exit = { status: null, timedOut: false, stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      exit[stream] += text
    })
  }
  const timer = setTimeout(() => {
    exit.timedOut = true
    killTree(pid)
  }, timeoutMs)
  const watch = until && setInterval(() => until() && killTree(pid), 100)
  // A program that stops reading shows in its exit status.
  child.stdin.on('error', () => {})
  if (!converse) child.stdin.end()
  converse?.(child).catch((error: Error) => {
    exit.stderr += `${error.message}\n`
    if (child.exitCode === null && child.signalCode === null) killTree(pid)
  })

  const closed = once(child, 'close')
  await once(child, 'exit')
  clearTimeout(timer)
  clearInterval(watch)
  untie()
  signalGroup(pid, 'SIGKILL')
  // A process that left the group may hold the pipes open.
  await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, 500).unref())])
  child.stdout.destroy()
  child.stderr.destroy()
  return { ...exit, status: child.exitCode }
}
