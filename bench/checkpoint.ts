// What a checkpoint adds to a hook call, and what an undo takes, against `git status` in the same project.
import { join } from 'node:path'
import fs from 'fs-extra'
import { caller, commandFor, deliver, FIRST_PROMPT, type SampleCall, shellCall, sourcePath } from './calls.ts'
import { median, peakMemory, race, timed, withEnv } from './measure.ts'
import { figure, msAndRatio, table } from './tables.ts'
import { kit } from './tools.ts'

const ROUNDS = 7
const ROWS = [
  '`git status`',
  'the first checkpoint of the project',
  'a checkpoint, one file edited since',
  'noting how the turn left it',
  '`kit undo` of 10 files, the whole command',
  'peak MB of a call that makes a checkpoint',
]

const SCRIPT = shellCall('sh tidy.sh')

/** Opens a turn and makes its checkpoint. Returns what ends it. */
export function beginTurn(dir: string): () => void {
  caller(dir, FIRST_PROMPT)()
  caller(dir, SCRIPT)()
  return caller(dir, ['Stop'])
}

export function removeSources(dir: string, count: number): void {
  for (let index = 1; index <= count; index++) fs.unlinkSync(join(dir, sourcePath(index)))
}

const withoutCheckpoint = (dir: string, call: SampleCall): number =>
  withEnv({ KIT_SKIP: 'checkpoint' }, caller(dir, call))

/** A slow machine copies only a part of a large project in one call. The rest then follows in turns that are not timed. */
function firstCheckpoint(dir: string): { time: number; isWhole: boolean } {
  const turn = (): { time: number; isWhole: boolean } => {
    caller(dir, FIRST_PROMPT)()
    const without = withoutCheckpoint(dir, SCRIPT)
    const { milliseconds, stdout } = deliver(dir, commandFor(dir, SCRIPT), SCRIPT)
    caller(dir, ['Stop'])()
    return { time: milliseconds - without, isWhole: !stdout.includes('follow with the next turn') }
  }
  const first = turn()
  for (let last = first; !last.isWhole; ) last = turn()
  return first
}

function columnOf(dir: string): string[] {
  const added = (call: SampleCall): number => {
    const without = withoutCheckpoint(dir, call)
    return caller(dir, call)() - without
  }
  let turns = 0
  const checkpoint = (): number => {
    caller(dir, FIRST_PROMPT)()
    fs.writeFileSync(join(dir, sourcePath(0)), `// turn ${turns++}\n`)
    const time = added(SCRIPT)
    removeSources(dir, 10)
    return time
  }
  // This fills the code cache, and makes no checkpoint.
  caller(dir, shellCall('ls'))()
  const first = firstCheckpoint(dir)
  const gitStatus = (): number => timed(dir, ['git', 'status']).milliseconds
  const steps = [gitStatus, checkpoint, () => added(['Stop']), () => kit(dir, 'undo')]
  const [status = 0, ...rest] = race(ROUNDS, steps).map(median)
  const cell = (time: number): string => msAndRatio(time, status)
  const memory = peakMemory(() => beginTurn(dir))
  return [cell(status), cell(first.time) + (first.isWhole ? '' : ', in part'), ...rest.map(cell), figure(memory)]
}

/** `projects` are by their numbers of files, and have no checkpoint yet. */
export function checkpoints(projects: [files: number, dir: string][]): void {
  const columns = projects.map(([, dir]) => columnOf(dir))
  table(
    'Checkpoints',
    ['Work', ...projects.map(([files]) => `${figure(files)} files, ms`)],
    ROWS.map((label, row) => [label, ...columns.map((column) => column[row] ?? '')]),
  )
}
