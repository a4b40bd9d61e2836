import { execFileSync, spawnSync } from 'node:child_process'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import fs from 'fs-extra'

export const KIT = resolve('dist/kit.cjs')
export const scratch: string = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'kit-bench-')))
process.on('exit', () => fs.removeSync(scratch))

export const env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: join(scratch, 'home'), NO_COLOR: '1' }
fs.ensureDirSync(join(scratch, 'home'))

let folders = 0

/** A new git repository with these files. */
export function repository(files: Record<string, string> = {}): string {
  const dir = join(scratch, `r${folders++}`)
  execFileSync('git', ['init', '--quiet', dir], { env })
  for (const [path, text] of Object.entries(files)) fs.outputFileSync(join(dir, path), text)
  return dir
}

export function commit(dir: string): void {
  execFileSync('git', ['add', '-A'], { cwd: dir, env })
  execFileSync(
    'git',
    ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', 'commit', '-qm', 'all'],
    { cwd: dir, env },
  )
}

export interface Timed {
  milliseconds: number
  stdout: string
  stderr: string
}

/** Wall time from start to exit. A run that fails would measure nothing, so it ends the benchmark. */
export function timed(cwd: string, [command = '', ...args]: string[], input = ''): Timed {
  const start = performance.now()
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, input, encoding: 'utf8', maxBuffer: 1 << 28 })
  const milliseconds = performance.now() - start
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${status}:\n${stdout}${stderr}`)
  return { milliseconds, stdout, stderr }
}

export const kit = (cwd: string, ...args: string[]): number => timed(cwd, ['node', KIT, ...args]).milliseconds

/** In MB, from a run of its own. */
export function peakMemory(cwd: string, args: string[]): number {
  const probe = join(scratch, 'memory.cjs')
  fs.writeFileSync(
    probe,
    "process.on('exit', () => require('fs').writeSync(2, '\\nKB ' + process.resourceUsage().maxRSS))",
  )
  return Number(/KB (\d+)$/.exec(timed(cwd, ['node', '--require', probe, ...args]).stderr)?.[1]) / 1024
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN
}

/** The median of each contender. They take turns, so that a busy moment costs all alike; the first round is not counted. */
export function race(rounds: number, contenders: (() => number)[]): number[] {
  const results = Array.from({ length: rounds + 1 }, () => contenders.map((run) => run())).slice(1)
  return contenders.map((_, index) => median(results.map((round) => round[index] ?? Number.NaN)))
}

export const ms = (value: number): string =>
  value < 10 ? value.toFixed(2) : value < 100 ? value.toFixed(1) : value.toFixed(0)
export const ratio = (value: number): string => `${value.toFixed(value < 10 ? 2 : 1)}x`

export function table(title: string, head: string[], rows: (string | number)[][]): void {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)
  console.log(`\n### ${title}\n\n${lines.join('\n')}`)
}
