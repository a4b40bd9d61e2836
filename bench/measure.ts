// Starts processes in a clean environment, and takes their time and memory.
import { execFileSync, spawnSync } from 'node:child_process'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fs from 'fs-extra'

export const scratch: string = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'kit-bench-')))
process.on('exit', () => fs.removeSync(scratch))

let folders = 0

export function newFolder(files: Record<string, string> = {}): string {
  const dir = join(scratch, `${folders++}`)
  fs.mkdirSync(dir)
  for (const [path, text] of Object.entries(files)) fs.outputFileSync(join(dir, path), text)
  return dir
}

/** All that a measured process gets. */
export let env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: newFolder(), NO_COLOR: '1' }

export function withEnv<T>(changes: NodeJS.ProcessEnv, work: () => T): T {
  const before = env
  env = { ...env, ...changes }
  try {
    return work()
  } finally {
    env = before
  }
}

const git = (cwd: string, ...args: string[]): unknown => execFileSync('git', args, { cwd, env })

export function repository(files: Record<string, string> = {}): string {
  const dir = newFolder(files)
  git(dir, 'init', '--quiet')
  return dir
}

export function commit(dir: string): void {
  // Into one pack, as in a clone.
  git(dir, '-c', 'core.bigFileThreshold=1', 'add', '-A')
  git(dir, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', 'commit', '-qm', 'all')
}

export interface Timed {
  milliseconds: number
  stdout: string
}

/** Wall time from start to exit. A run that fails would measure nothing, so it ends the benchmark. */
export function timed(cwd: string, words: string[], input = ''): Timed {
  // Linux counts a parent's memory into its child's peak, so a small shell stands between them.
  const [command = '', ...args] = env.PEAK_FILE ? ['/bin/sh', '-c', '"$@"; exit', 'sh', ...words] : words
  const start = performance.now()
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, input, encoding: 'utf8', maxBuffer: 1 << 28 })
  const milliseconds = performance.now() - start
  if (status !== 0) throw new Error(`${words.join(' ')} ended with ${status}:\n${stdout}${stderr}`)
  return { milliseconds, stdout }
}

/** Does a job once, and returns the milliseconds of the part that counts. */
export type Run = () => number

// A hook call ends by `reallyExit`, which calls no listener.
const PROBE = `const note = () => require('fs').writeFileSync(process.env.PEAK_FILE, String(process.resourceUsage().maxRSS))
const end = process.reallyExit
process.on('exit', note).reallyExit = (status) => end(status, note())`

/** In MB, of the last Node process to end in a run of its own. */
export function peakMemory(run: () => unknown): number {
  const dir = newFolder({ 'probe.cjs': PROBE })
  const NODE_OPTIONS = `${env.NODE_OPTIONS ?? ''} --require "${join(dir, 'probe.cjs')}"`
  withEnv({ PEAK_FILE: join(dir, 'peak'), NODE_OPTIONS }, run)
  return Number(fs.readFileSync(join(dir, 'peak'), 'utf8')) / 1024
}

/** With `--quick`, the benchmark only shows that it works. */
export const roundsOf = (usual: number): number => (process.argv.includes('--quick') ? 1 : usual)

/** The times of each contender. They take turns, so that a busy moment costs all alike; the first round is not counted. */
export function race(rounds: number, contenders: Run[]): number[][] {
  const results = Array.from({ length: roundsOf(rounds) + 1 }, () => contenders.map((run) => run())).slice(1)
  return contenders.map((_, index) => results.map((round) => round[index] ?? Number.NaN))
}

export function median(values: number[] = []): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN
}
