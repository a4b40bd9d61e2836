import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { runProcess } from '../system/process.ts'
import { scratch, writeFiles } from './support.ts'

/** Starts shells without a pause, each in a group of its own. One that sees the file `ended` leaves `survived`. */
const STARTS_SHELLS = `const { spawn } = require('node:child_process')
const script = ': > started; sleep 2; if [ -e ended ]; then : > survived; fi'
setInterval(() => spawn('/bin/sh', ['-c', script], { detached: true, stdio: 'ignore' }), 5)`

test('a program is ended with all that it has started, even while it is starting more', async () => {
  const cwd = scratch()
  const until = () => existsSync(join(cwd, 'started'))
  await runProcess(process.execPath, { args: ['-e', STARTS_SHELLS], cwd, env: process.env, timeoutMs: 30_000, until })
  writeFiles(cwd, { ended: '' })
  await pause(2500)
  expect([until(), existsSync(join(cwd, 'survived'))]).toEqual([true, false])
})
