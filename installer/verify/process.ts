import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import type { Exit, Launch } from '../../adapters/driver.ts'
import { onInterrupt } from './interrupt.ts'

export interface ProcessOptions extends Pick<Launch, 'args' | 'converse'> {
  cwd: string
  env: NodeJS.ProcessEnv
  timeoutMs: number
  /** Ends the program as soon as this holds. */
  until?(): boolean
}

const WINDOWS = process.platform === 'win32'

function killGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL')
  } catch {
    // It has ended, or leads no group.
  }
}

/** Agents start shells in groups of their own, which can be traced only while their parent lives. */
function killTree(root: number): void {
  if (WINDOWS) {
    spawnSync('taskkill', ['/pid', String(root), '/t', '/f'])
    return
  }
  const table = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? ''
  const rows = [...table.matchAll(/(\d+) +(\d+)/g)]
  const tree = new Set([root])
  for (const parent of tree) {
    for (const [, pid, ppid] of rows) if (Number(ppid) === parent) tree.add(Number(pid))
  }
  tree.forEach(killGroup)
}

/** Runs a program in a process group of its own, and ends the group with it. Rejects if it cannot start. */
export async function runProcess(command: string, options: ProcessOptions): Promise<Exit> {
  const { args, cwd, env, timeoutMs, converse, until } = options
  const child = spawn(command, args, { cwd, env, detached: !WINDOWS })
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
  killGroup(pid)
  // A process that left the group may hold the pipes open.
  await Promise.race([closed, delay(500, undefined, { ref: false })])
  child.stdout.destroy()
  child.stderr.destroy()
  return { ...exit, status: child.exitCode }
}
