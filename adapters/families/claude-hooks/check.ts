// A `check:` handler: which files its linter is given, and what the model is told of a failure.

import { statSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { takesFiles, withFileArguments } from '../../../kit/check-command.ts'
import type { Event, EventName, Handler, Verdict } from '../../../kit/event.ts'
import { PathFilter, type PathPatterns } from '../../../kit/path-filter.ts'
import { redactSecrets } from '../../../kit/secrets.ts'
import { unique } from '../../../system/grouped.ts'
import { isInside, relativePath } from '../../../system/real-paths.ts'
import type { ProgramOutput } from './program.ts'

/** Characters. Linters put the first problems at the start, and the sum at the end. */
const HEAD = 3000
const TAIL = 1000

/** Here a failure holds the agent back. Elsewhere it is only told. */
const STOPPED: EventName[] = ['PreToolUse', 'PermissionRequest', 'Stop', 'SubagentStop']

/** The shell's statuses for a program that it cannot start. */
const NOT_STARTED = [126, 127]

/** The project's files that the call left behind, from the root. None starts like an option or an argument file. */
function checkedFiles(event: Event, patterns: PathPatterns | undefined): string[] {
  const filter = patterns && new PathFilter(patterns, event.project)
  const paths = 'tool' in event ? unique(event.tool.paths) : []
  return paths
    .filter((path) => filter?.matches(path) ?? true)
    .filter((path) => isInside(event.project, path) && statSync(path, { throwIfNoEntry: false })?.isFile())
    .map((path) => relativePath(event.project, path).replace(/^(?![\p{L}\p{N}_.])/u, './'))
}

function shortened(text: string): string {
  if (text.length <= HEAD + TAIL) return text
  const head = text.slice(0, HEAD).replace(/\n.{0,200}$/, '')
  const tail = text.slice(-TAIL).replace(/^.{0,200}\n/, '')
  return `${head}\n[${text.length - head.length - tail.length} characters are left out]\n${tail}`.toWellFormed()
}

function checkVerdict(command: string, { status, stdout, stderr }: ProgramOutput, { type }: Event): Verdict {
  if (status === 0) return {}
  const output = shortened(redactSecrets(stripVTControlCharacters(`${stdout.trimEnd()}\n${stderr}`).trim()))
  if (status === null || NOT_STARTED.includes(status)) throw new Error(`its check could not run. ${output.slice(-300)}`)
  const text = `\`${command}\` failed with status ${status}${output ? `:\n${output}` : '.'}`
  return STOPPED.includes(type) ? { deny: text } : { context: text }
}

type Start = (script: string, files: string[], event: Event) => Promise<ProgramOutput>

export function linting(command: string, patterns: PathPatterns | undefined, start: Start): Handler {
  return async (event) => {
    const files = takesFiles(command) ? checkedFiles(event, patterns) : undefined
    // With no file, most linters would check the whole project.
    if (files?.length === 0 || ('tool' in event && event.tool.failed && event.tool.kind === 'edit')) return {}
    return checkVerdict(command, await start(withFileArguments(command), files ?? [], event), event)
  }
}
