import { spawnSync } from 'node:child_process'

export interface GitAnswer {
  /** Null if git did not start or did not finish in time. */
  status: number | null
  output: string
}

/** Asks git a question without taking its locks or starting its file system monitor. */
export function runGit(cwd: string | undefined, args: string[], deadline: number): GitAnswer {
  const timeout = Math.ceil(deadline - Date.now())
  if (cwd === undefined || timeout <= 0 || [cwd, ...args].some((text) => text.includes('\0'))) {
    return { status: null, output: '' }
  }
  const { status, stdout } = spawnSync('git', ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args], {
    cwd,
    timeout,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    windowsHide: true,
  })
  return { status, output: stdout ?? '' }
}

/** The lines that git prints, or undefined if it fails. */
export function gitLines(cwd: string | undefined, args: string[], deadline: number): string[] | undefined {
  const { status, output } = runGit(cwd, args, deadline)
  return status === 0 ? output.split('\n').filter(Boolean) : undefined
}
