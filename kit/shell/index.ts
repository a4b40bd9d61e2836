import { homeFolder } from '../paths.ts'
import { LimitReached } from './budget.ts'
import { Reader } from './reader.ts'
import { newScope } from './scope.ts'
import type { ShellScript } from './types.ts'

let last: { command: string; cwd: string; home: string; script: ShellScript } | undefined

/** Lists what `command` would run if it were started in `cwd`. Runs nothing. Callers share the result: do not change it. */
export function readShell(command: string, cwd: string): ShellScript {
  const home = homeFolder()
  if (last?.command !== command || last.cwd !== cwd || last.home !== home) {
    last = { command, cwd, home, script: read(command, cwd) }
  }
  return last.script
}

function read(command: string, cwd: string): ShellScript {
  const reader = new Reader()
  try {
    reader.script(command, newScope(cwd))
    return { commands: reader.commands }
  } catch (error) {
    if (error instanceof LimitReached) return { commands: reader.commands, unreadable: error.limit }
    // The parser builds some long chains, such as `1+1+…`, by recursion.
    if (error instanceof RangeError) return { commands: reader.commands, unreadable: 'too deep' }
    throw error
  }
}
