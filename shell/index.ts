import { homeFolder } from '../system/paths.ts'
import { Alternatives } from './alternatives.ts'
import { LimitReached } from './budget.ts'
import type { WindowsShells } from './dialect.ts'
import { BashReader } from './reader.ts'
import { newScope } from './scope.ts'
import type { ShellCommand, ShellDialect, ShellScript } from './types.ts'
import { UNKNOWN } from './unknown.ts'

interface Request {
  command: string
  cwd: string
  dialect: ShellDialect
  loadWindows(): WindowsShells
}

let last: (Request & { home: string; script: ShellScript }) | undefined

/** The run time's `readShell`. `loadWindows` is called only for a line with PowerShell or cmd in it. */
export function readShell(
  command: string,
  cwd: string,
  dialect: ShellDialect = 'bash',
  loadWindows: () => WindowsShells,
): ShellScript {
  const home = homeFolder()
  if (last?.command !== command || last.cwd !== cwd || last.dialect !== dialect || last.home !== home) {
    const request = { command, cwd, dialect, loadWindows }
    last = { ...request, home, script: read(request) }
  }
  return last.script
}

function read(request: Request): ShellScript {
  const readings: ShellScript[] = []
  for (let count = 1; readings.length < count && !readings.at(-1)?.unreadable; ) {
    const alternatives = new Alternatives(readings.length)
    readings.push(readOnce(request, alternatives))
    count = Math.max(count, alternatives.count)
  }
  const latest = readings.at(-1) as ShellScript
  return readings.length > 1 ? { ...latest, commands: merged(readings) } : latest
}

/** Each command once, with what later readings make of it right behind it. */
function merged(readings: ShellScript[]): ShellCommand[] {
  const longest = Math.max(...readings.map(({ commands }) => commands.length))
  return Array.from({ length: longest }, (_, at) => {
    const forms = readings.flatMap(({ commands }) => commands[at] ?? [])
    return [
      ...new Map(
        forms.map((form) => [JSON.stringify([form.program, form.args, form.cwd, form.writes, form.reads]), form]),
      ).values(),
    ]
  }).flat()
}

function readOnce({ command, cwd, dialect, loadWindows }: Request, alternatives: Alternatives): ShellScript {
  const reader = new BashReader(alternatives, loadWindows)
  try {
    reader.script(command, newScope(cwd), UNKNOWN, dialect)
    return { commands: reader.commands }
  } catch (error) {
    if (error instanceof LimitReached) return { commands: reader.commands, unreadable: error.limit }
    // The parser builds some long chains, such as `1+1+…`, by recursion.
    if (error instanceof RangeError) return { commands: reader.commands, unreadable: 'too deep' }
    throw error
  }
}
