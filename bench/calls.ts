// Projects with hooks, and calls to those through the command that is registered.
import { join, resolve } from 'node:path'
import fs from 'fs-extra'
import { commit, type Run, repository, type Timed, timed } from './measure.ts'
import { kit } from './tools.ts'

/** A pipe, a list, quotes and redirections. */
export const SHELL = 'git diff --stat HEAD | tail -n 5 && npm test -- --run "src/a b.test.ts" > /tmp/out.log 2>&1'

export const sourcePath = (index: number): string => `src/m${index % 500}/f${index}.ts`

/** A committed project with so many source files and `more`, and then with a kit. It is the default one unless `more` has another. */
export function hookedProject(files: number, more: Record<string, string> = {}): string {
  const sources = Array.from({ length: files }, (_, index) => [sourcePath(index), `export const a = ${index}\n`])
  const dir = repository({
    'package.json': '{ "scripts": { "test": "node --test" } }\n',
    ...Object.fromEntries(sources),
    ...more,
  })
  kit(dir, 'install', '--agents', 'claude,codex,pi')
  commit(dir)
  return dir
}

export type SampleCall = [event: string, payload?: object]

export const shellCall = (command: string): SampleCall => ['PreToolUse', { tool_name: 'Bash', tool_input: { command } }]
export const FIRST_PROMPT: SampleCall = ['UserPromptSubmit', { prompt: 'goal: measure' }]

let calls = 0

/** Gives `command` the call as Claude Code or Codex would. */
export function send(dir: string, command: string, [event, payload]: SampleCall): Timed {
  const common = { session_id: 'bench', cwd: dir, hook_event_name: event, tool_use_id: `call-${calls++}` }
  return timed(dir, ['/bin/sh', '-c', command], JSON.stringify({ ...common, ...payload }))
}

/** For a call that is to pass. */
export function deliver(dir: string, command: string, call: SampleCall): Timed {
  const result = send(dir, command, call)
  if (/it failed|"deny"|cannot read|broken|No checkpoint|not recorded/.test(result.stdout))
    throw new Error(`This call should pass: ${result.stdout}`)
  return result
}

/** `settings` is the file that registers the hook, from `dir`. */
export function commandFor(dir: string, [event]: SampleCall, settings = '.claude/settings.json'): string {
  const { hooks, statusLine } = fs.readJsonSync(resolve(dir, settings))
  return (event === 'StatusLine' ? statusLine : hooks[event][0].hooks[0]).command
}

export function caller(dir: string, call: SampleCall, settings?: string): Run {
  const command = commandFor(dir, call, settings)
  return () => deliver(dir, command, call).milliseconds
}

export const editOf = (dir: string): object => ({
  tool_name: 'Edit',
  tool_input: { file_path: join(dir, sourcePath(1)), old_string: 'a', new_string: 'b' },
})
