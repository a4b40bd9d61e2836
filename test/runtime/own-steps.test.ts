// The time limit on a handler's steps must not fall on the run time's own, or a call could lose its answer.
import { spawn } from 'node:child_process'
import { closeSync, constants, openSync, readFileSync } from 'node:fs'
import { Socket } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as pause } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { project, writeFiles } from '../support.ts'

const SECRET = 'v4lue0Of1It'
const MORE_THAN_A_PIPE_HOLDS = 'word '.repeat(100_000)

const KIT = {
  'kit.yaml': `agents: [claude]
hooks:
  finder: { on: PostToolUse, redacts: true }
  quieter: { on: PreToolUse, tools: [shell], rewrites: true }
`,
  'hooks/finder.ts': `export default () => ({ redact: ['${SECRET}'] })\n`,
  'hooks/quieter.ts': "export default () => ({ rewrite: { command: 'sh show.sh -q' } })\n",
}

const LEVELS = [
  ["a project's kit", { root: 'dir', folder: '.kit', flags: [] }],
  ['the personal kit', { root: 'home', folder: '.config/kit', flags: ['--global'] }],
]

/** Installs `KIT`, and gives the command that is registered for `event`, with a payload for it. */
function hookAt({ root, folder, flags }, event) {
  const made = project()
  writeFiles(join(made[root], folder), KIT)
  made.install(...flags)
  const { hooks } = JSON.parse(readFileSync(join(made[root], '.claude/settings.json'), 'utf8'))
  const input = JSON.stringify({
    session_id: 'session',
    cwd: made.dir,
    hook_event_name: event,
    tool_name: 'Bash',
    tool_input: { command: 'sh show.sh' },
    tool_response: { stdout: MORE_THAN_A_PIPE_HOLDS + SECRET, stderr: '' },
  })
  return { made, command: hooks[event][0].hooks[0].command, input }
}

/** The hook writes to a pipe that does not block, and that nothing reads for a second. */
async function answerReadLate({ made, command, input }) {
  const pipe = join(made.home, 'pipe')
  made.start('mkfifo', [pipe])
  const reading = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK)
  const writing = openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK)
  // Node makes a child's first three descriptors blocking.
  const stdio = ['pipe', 'ignore', 'ignore', writing]
  spawn('/bin/sh', ['-c', `exec >&3; ${command}`], { cwd: made.dir, env: made.env, stdio }).stdin.end(input)
  closeSync(writing)
  await pause(1000)
  return JSON.parse(await text(new Socket({ fd: reading, writable: false })))
}

test.each(LEVELS)('an agent that is slow to read gets the whole blanked result from %s', async (_, level) => {
  const { hookSpecificOutput } = await answerReadLate(hookAt(level, 'PostToolUse'))
  expect(hookSpecificOutput.updatedToolOutput.stdout.replace(MORE_THAN_A_PIPE_HOLDS, '')).toBe('[kit:redacted]')
})

/** Each callback of `then` counts as a handler's step. An async function that returns a promise gives it one too. */
const REPORTS_THEN = `const { then } = Promise.prototype
Promise.prototype.then = function (...callbacks) {
  require('node:fs').writeSync(2, new Error('then').stack)
  return then.apply(this, callbacks)
}`

test.each(LEVELS)('the run time of %s never calls `then` itself', (_, level) => {
  for (const [event, change] of Object.entries({ PreToolUse: 'updatedInput', PostToolUse: 'updatedToolOutput' })) {
    const { made, command, input } = hookAt(level, event)
    writeFiles(made.home, { 'then.cjs': REPORTS_THEN })
    const env = { NODE_OPTIONS: `--require "${join(made.home, 'then.cjs')}"` }
    const { json, stderr } = made.start('/bin/sh', ['-c', command], { input, env })
    expect(json.hookSpecificOutput).toHaveProperty(change)
    expect(stderr).toBe('')
  }
})
