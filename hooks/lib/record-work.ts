import { type Event, readShell, redactSecrets, type ShellCommand, type Tool } from 'behavior-kit'
import { isCheck } from './check-command.ts'
import { readLock } from './lock.ts'
import { showsFailure } from './outcome.ts'
import { projectFiles, shellChanges } from './project-files.ts'
import { oneLine } from './text.ts'
import { type Check, MOST_FILES, NO_WORK, readWork, WORK_KEY, type Work } from './work.ts'

type AfterTool = Event<'PostToolUse', unknown>

/** One call's effect: files changed before its last check, that check, and files changed after it. */
interface Step {
  before: string[]
  check?: Check
  after: string[]
}

const NOT_CODE =
  /\.(?:md|mdx|markdown|rst|adoc|txt|log|out|png|jpe?g|gif|svg|webp|ico|pdf)$|(?:^|\/)(?:LICEN[CS]E|NOTICE|AUTHORS|README|CHANGELOG|CODEOWNERS|\.gitignore|\.gitkeep)$|^\.kit\//
const LOOKER =
  /^ *(?:(?:cat|ls|rg|grep|head|tail|wc|pwd|nl|echo|cd|git (?:status|diff|log|show))(?: [^>&`$\n]*)?|sed -n '?[\d,]+p'?(?: [\w./][\w./-]*)* *)$/

// Each handler bundles its own copy of this module, so the copies meet on the global object.
const SEEN: unique symbol = Symbol.for('behavior-kit.recorded')
const shared: typeof globalThis & { [SEEN]?: WeakSet<Tool> } = globalThis

/** Notes the files that a call changed and the checks it ran. Any number of handlers may call it for one event. */
export function recordWork(event: AfterTool): undefined {
  shared[SEEN] ??= new WeakSet()
  if (shared[SEEN].has(event.tool)) return
  shared[SEEN].add(event.tool)
  const { tool, project } = event
  if (tool.kind === 'edit' && !tool.failed) save(event, { before: [], after: projectFiles(project, tool.paths) })
  if (tool.kind === 'shell' && tool.command && !onlyLooks(tool.command)) save(event, shellStep(event))
}

/** Notes a run of one of the project's own check commands, which `recordWork` may not recognise. */
export function recordCheck(event: AfterTool, command: string): void {
  const alone = event.tool.command?.trim() === command
  save(event, { before: [], check: { command, result: resultOf(event.tool, alone) }, after: [] })
}

/** Most shell calls only look, and they need not load the shell reader. */
function onlyLooks(line: string): boolean {
  return line.split(/&&|[|;]/).every((part) => LOOKER.test(part))
}

function shellStep(event: AfterTool): Step {
  const line = event.tool.command ?? ''
  const commands = readShell(line, event.cwd).commands
  const changes = (some: ShellCommand[]): string[] =>
    shellChanges(
      event,
      some.filter(({ program }) => program !== 'mkdir'),
    )
  const at = commands.findLastIndex(isCheck)
  const last = commands[at]
  if (!last) return { before: [], after: changes(commands) }

  const others = commands.filter((command) => command.program !== 'cd' && !isCheck(command))
  const ownStatus = !/[|;\n]|&\s*$/.test(line.trim()) && (!event.tool.failed || others.length === 0)
  const command = oneLine(redactSecrets([last.program, ...last.args].join(' ').slice(0, 2000)), 100)
  return {
    before: changes(commands.slice(0, at + 1)),
    check: { command, result: resultOf(event.tool, ownStatus) },
    after: changes(commands.slice(at + 1)),
  }
}

/** `ownStatus`: the call's exit status is the check's, and not that of a pipe or another command. */
function resultOf({ failed, output = '' }: Tool, ownStatus: boolean): Check['result'] {
  const finished = failed !== undefined && !/\brunning in (?:the )?background\b/i.test(output.slice(0, 200))
  if (ownStatus && finished) return failed ? 'failed' : 'passed'
  return showsFailure(output) ? 'failed' : 'unknown'
}

function save({ store: { session } }: AfterTool, step: Step): void {
  if (!step.check && step.after.length === 0) return
  const goal = readLock(session)?.goal
  const work = readWork(session)
  if (JSON.stringify(advance(work, step, goal)) === JSON.stringify(work)) return
  session.update<Work>(WORK_KEY, (current = NO_WORK) => ({ ...advance(current, step, goal), at: Date.now() }))
}

function advance(work: Work, { before, check, after }: Step, goal: string | undefined): Work {
  const next = check ? { ...work, check, unchecked: [] } : { ...work }
  const changed = [...before, ...after]
  if (changed.length > 0) {
    const earlier = goal === work.goal ? work.files : []
    next.files = [...new Set([...earlier, ...changed])].slice(0, MOST_FILES)
    next.goal = goal
  }
  const code = after.filter((file) => !NOT_CODE.test(file))
  if (code.length > 0) {
    next.unchecked = [...new Set([...next.unchecked, ...code])].slice(-20)
    next.reminded = undefined
  }
  return next
}
