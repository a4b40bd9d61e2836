// `.kit/runtime/bridge.cjs`: runs a `run:` program as a handler.

import { spawn } from 'node:child_process'
import type { Event, Handler } from '../../../kit/event.ts'
import type { PathPatterns } from '../../../kit/path-filter.ts'
import { combined } from '../../../runtime/verdicts.ts'
import { posixShell, shellLaunch } from '../../../system/launch.ts'
import { finishedInBackground, goesToBackground, startInBackground } from './background.ts'
import { linting } from './check.ts'
import { meetsCondition, type ReadShell } from './condition.ts'
import { matching } from './matcher.ts'
import { pluginEnvironment, withLastMessage } from './plugin-program.ts'
import { type ProgramOutput, programEnvironment, programInputs, programVerdict } from './program.ts'

const OUTPUT_LIMIT = 16 << 20
const windows = process.platform === 'win32'

const environmentOf = (event: Event, kitFolder: string): NodeJS.ProcessEnv => ({
  ...process.env,
  ...programEnvironment(event.project, kitFolder),
  ...pluginEnvironment(event, kitFolder),
  KIT_DIR: kitFolder,
  PYTHONDONTWRITEBYTECODE: '1',
})

/** Milliseconds before the dispatcher's own deadline, after which this process may be gone. */
const MARGIN = 15

async function runProgram(
  command: string,
  input: object,
  event: Event,
  kitFolder: string,
  end: number,
  args: string[] = [],
): Promise<ProgramOutput> {
  const env = environmentOf(event, kitFolder)
  const { program, args: words, ...quoting } = shellLaunch(command, env, args)
  // Until its first pause a handler may be stopped anywhere, also between the program's start and its timer.
  await undefined
  const child = spawn(program, words, { cwd: event.project, env, detached: !windows, ...quoting })
  return new Promise((resolve, reject) => {
    const output = { stdout: '', stderr: '' }
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        if (output[stream].length < OUTPUT_LIMIT) output[stream] += text
      })
    }
    const stop = (): void => {
      reject(new Error(`it did not answer within ${event.timeout} ms`))
      try {
        if (child.pid) process.kill(windows ? child.pid : -child.pid, 'SIGKILL')
      } catch {
        // It has just ended by itself.
      }
    }
    const timer = setTimeout(stop, end - Date.now() - MARGIN)
    const finish = (status: number | null): void => {
      clearTimeout(timer)
      resolve({ status, ...output })
    }
    // A job that the program left in the background may hold the pipes open.
    child
      .on('error', reject)
      .on('close', finish)
      .on('exit', (status) => setTimeout(finish, 200, status).unref())
    child.stdin.on('error', () => {}).end(JSON.stringify(input))
    // On a busy machine the dispatcher's timer may be due already, and would come first.
    if (Date.now() >= end - MARGIN) stop()
  })
}

/** `kitFolder` holds the copy of another kit's program. `end` is the handler's deadline. */
export function programHandler(command: string, kitFolder: string, readShell: ReadShell, end: number): Handler {
  return async (event) => {
    const verdicts = finishedInBackground(event)
    const inputs = matching(programInputs(event), event.options, 'tool' in event ? event.tool.name : undefined)
    const run = (input: object): Promise<ProgramOutput> => runProgram(command, input, event, kitFolder, end)
    for (const input of inputs.filter((one) => meetsCondition(one, event, readShell))) {
      if (goesToBackground(event)) {
        startInBackground(posixShell(process.env) ?? 'bash', command, input, event, environmentOf(event, kitFolder))
        continue
      }
      const verdict = programVerdict(await withLastMessage(input, event, kitFolder, run), event.type)
      verdicts.push(verdict)
      if (verdict.deny && event.type === 'PreToolUse') break
    }
    const { input, ...verdict } = combined(verdicts)
    return verdict
  }
}

/** `paths` are the handler's own. */
export function checkHandler(
  command: string,
  kitFolder: string,
  paths: PathPatterns | undefined,
  end: number,
): Handler {
  return linting(command, paths, (script, files, event) => runProgram(script, {}, event, kitFolder, end, files))
}
