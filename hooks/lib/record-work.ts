import { type Event, readShell, redactSecrets, type ShellCommand, type Tool } from 'behavior-kit'
import { isCheck } from './check-command.ts'
import { changesOnlyComments, isCode } from './code-changes.ts'
import { readLock } from './lock.ts'
import { showsFailure } from './outcome.ts'
import { noteAfterEdit } from './own-edits.ts'
import { projectFiles, shellChanges } from './project-files.ts'
import { includesAny, isOneOf, oneLine } from './text.ts'
import { type CheckRun, MOST_FILES, readWork, updateWork, type Work } from './work.ts'

type AfterTool = Event<'PostToolUse', unknown>

/** One call's effect. */
interface Step {
  changed: string[]
  check?: CheckRun
  /** The code among `changed`, without what `check` ran after. */
  unchecked: string[]
}

const recorded = new WeakSet<Tool>()
const widening = new WeakSet<Tool>()

/** After `recordWork`: whether this call changed a file that the conversation had not changed yet. */
export const hasWidened = ({ tool }: AfterTool): boolean => widening.has(tool)

/** Notes the files that a call changed and the checks it ran. Any number of handlers may call it for one event. */
export function recordWork(event: AfterTool): undefined {
  if (recorded.has(event.tool)) return
  recorded.add(event.tool)
  const { tool } = event
  if (tool.kind === 'edit' && !tool.failed) {
    noteAfterEdit(event, tool.paths)
    save(event, editStep(event))
  }
  if (tool.kind === 'shell' && tool.command && !onlyLooks(tool.command)) {
    const { commands } = readShell(tool.command, event.cwd)
    noteAfterEdit(
      event,
      commands.flatMap(({ writes }) => writes),
    )
    save(event, shellStep(event, commands))
  }
}

/** Notes a run of one of the project's own check commands, which `recordWork` may not recognise. */
export function recordCheck(event: AfterTool, command: string): void {
  const alone = event.tool.command?.trim() === command
  save(event, { changed: [], check: { command, result: resultOf(event.tool, alone) }, unchecked: [] })
}

/** Most shell calls only look, and they need not load the shell reader. */
function onlyLooks(line: string): boolean {
  const parts = line.replaceAll(' 2>/dev/null', '').replaceAll('&&', ';').replaceAll('|', ';')
  if (includesAny(parts, ['>', '&', '`', '$', '\n', '<(', '--output'])) return false
  return parts.split(';').every((part) => {
    const [program = 'echo', first = ''] = part.split(' ').filter(Boolean)
    if (program === 'sed') return /^ *sed -n '?[\d,]+p'?(?: [\w./][\w./-]*)* *$/.test(part)
    return program === 'git'
      ? isOneOf(first, 'status diff log show')
      : isOneOf(program, 'cat ls rg grep head tail wc pwd nl echo cd')
  })
}

function editStep({ project, tool: { paths, edits = [] } }: AfterTool): Step {
  const changed = projectFiles(project, paths)
  const beyondComments = edits.filter((edit) => !changesOnlyComments(edit)).map(({ path }) => path)
  const code = beyondComments.length < edits.length ? projectFiles(project, beyondComments) : changed
  return { changed, unchecked: code.filter(isCode) }
}

function shellStep(event: AfterTool, commands: ShellCommand[]): Step {
  const line = event.tool.command ?? ''
  const changes = (some: ShellCommand[]): string[] =>
    shellChanges(
      event,
      some.filter(({ program }) => program !== 'mkdir'),
    )
  const at = commands.findLastIndex(isCheck)
  const after = changes(commands.slice(at + 1))
  const unchecked = after.filter(isCode)
  if (at < 0) return { changed: after, unchecked }

  const others = commands.filter((command) => command.program !== 'cd' && !isCheck(command))
  const ownStatus =
    !includesAny(line.trim(), ['|', ';', '\n']) &&
    !line.trim().endsWith('&') &&
    (!event.tool.failed || others.length === 0)
  const checks = commands.filter(isCheck).map(({ program, args }) => [program, ...args].join(' '))
  const command = oneLine(redactSecrets(checks.join('; ').slice(0, 2000)), 100)
  return {
    changed: [...changes(commands.slice(0, at + 1)), ...after],
    check: { command, result: resultOf(event.tool, ownStatus) },
    unchecked,
  }
}

/** `ownStatus`: the call's exit status is the check's, and not that of a pipe or another command. */
function resultOf({ failed, output = '' }: Tool, ownStatus: boolean): CheckRun['result'] {
  const start = output.slice(0, 200).toLowerCase()
  const finished = failed !== undefined && !includesAny(start, ['running in background', 'running in the background'])
  if (ownStatus && finished) return failed ? 'failed' : 'passed'
  return showsFailure(output) ? 'failed' : 'unknown'
}

function save({ tool, store: { session } }: AfterTool, step: Step): void {
  if (!step.check && step.changed.length === 0) return
  const goal = readLock(session)?.goal
  const work = readWork(session)
  const next = advance(work, step, goal)
  if (next.files.length > work.files.length) widening.add(tool)
  if (JSON.stringify(next) === JSON.stringify(work)) return
  updateWork(session, (current) => ({ ...advance(current, step, goal), at: Date.now() }))
}

function advance(work: Work, { changed, check, unchecked }: Step, goal: string | undefined): Work {
  const next = { ...work }
  if (check) {
    const sameCode = work.unchecked.length === 0 && changed.length === 0
    next.check = sameCode && outweighs(work.check, check) ? work.check : check
    next.unchecked = []
    next.sentBack = undefined
  }
  if (changed.length > 0) {
    if (goal !== work.goal) next.beforeGoal = work.files.length
    next.files = [...new Set([...work.files, ...changed])].slice(0, MOST_FILES)
    next.goal = goal
  }
  if (unchecked.length > 0) {
    next.unchecked = [...new Set([...next.unchecked, ...unchecked])].slice(-20)
    next.reminded = undefined
  }
  return next
}

/** A linter or a build that passes does not make up for tests that failed. */
function outweighs(earlier: CheckRun | undefined, later: CheckRun): boolean {
  const runsTests = ({ command }: CheckRun): boolean => includesAny(command, ['test', 'jest', 'spec', 'mocha'])
  return (
    earlier?.result === 'failed' &&
    runsTests(earlier) &&
    includesAny(later.command, ['lint', 'build', 'tsc', 'typecheck']) &&
    !runsTests(later)
  )
}
