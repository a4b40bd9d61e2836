// The time limit on a handler's steps must not fall on the sending of the answer.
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
  'kit.yaml': 'agents: [claude]\nhooks:\n  finder: { on: PostToolUse, redacts: true }\n',
  'hooks/finder.ts': `export default () => ({ redact: ['${SECRET}'] })\n`,
}

/** The hook writes to a pipe that does not block, and that nothing reads for a second. */
async function answerReadLate({ dir, home, env, start }, settings) {
  const { command } = JSON.parse(readFileSync(settings, 'utf8')).hooks.PostToolUse[0].hooks[0]
  const pipe = join(home, 'pipe')
  start('mkfifo', [pipe])
  const reading = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK)
  const writing = openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK)
  // Node makes a child's first three descriptors blocking.
  const stdio = ['pipe', 'ignore', 'ignore', writing]
  spawn('/bin/sh', ['-c', `exec >&3; ${command}`], { cwd: dir, env, stdio }).stdin.end(
    JSON.stringify({
      session_id: 'session',
      cwd: dir,
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_input: { command: 'sh show.sh' },
      tool_response: { stdout: MORE_THAN_A_PIPE_HOLDS + SECRET, stderr: '' },
    }),
  )
  closeSync(writing)
  await pause(1000)
  return JSON.parse(await text(new Socket({ fd: reading, writable: false })))
}

test.each([
  ["a project's kit", 'dir', '.kit', []],
  ['the personal kit', 'home', '.config/kit', ['--global']],
])('an agent that is slow to read gets the whole blanked result from %s', async (_, root, folder, flags) => {
  const made = project()
  writeFiles(join(made[root], folder), KIT)
  made.install(...flags)
  const { hookSpecificOutput } = await answerReadLate(made, join(made[root], '.claude/settings.json'))
  expect(hookSpecificOutput.updatedToolOutput.stdout.replace(MORE_THAN_A_PIPE_HOLDS, '')).toBe('[kit:redacted]')
})
