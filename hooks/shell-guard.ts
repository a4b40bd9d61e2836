import { type Handler, readShell, type ShellCommand, type Verdict } from 'behavior-kit'
import { isBelow } from './lib/glob.ts'
import { noteBeforeEdit } from './lib/own-edits.ts'
import { shown } from './lib/wording.ts'
import type { RuleContext } from './shell-guard/context.ts'
import { deletionRules } from './shell-guard/deletions.ts'
import { gitRules } from './shell-guard/git-rules.ts'
import { RULES, type RuleId } from './shell-guard/rules.ts'
import { slipRules } from './shell-guard/slips.ts'
import { systemRule } from './shell-guard/system.ts'

interface Options {
  /** Ids of rules that this project does without. */
  allow?: string[]
}

const shellGuard: Handler<'PreToolUse', Options> = (event) => {
  const { tool, cwd, project, options, timeout, store, skippedRules } = event
  if (tool.kind === 'edit') return noteBeforeEdit(event, tool.paths)
  if (!tool.command) return
  const { commands, unreadable } = readShell(tool.command, cwd)
  const applies = (id: RuleId | undefined): id is RuleId =>
    id !== undefined && !options.allow?.includes(id) && !skippedRules?.includes(id)
  if (unreadable && applies('unreadable')) return denial('unreadable', `This command is ${unreadable} to check, so it`)

  const deadline = Date.now() + timeout
  for (const command of commands) {
    const context: RuleContext = { project, cwd, line: tool.command, commands, deadline, store }
    const broken = command.program === 'git' ? gitRules(command, context) : deletionRules(command, context)
    const id = [...broken, ...slipRules(command, context), systemRule(command, context)].find(applies)
    if (id) return denial(id, nameOf(command), context.doubt)
  }
  noteBeforeEdit(
    event,
    commands.flatMap(({ writes }) => writes).filter((file) => isBelow(project, file)),
  )
}
export default shellGuard

/** A cmdlet goes by its own name, not by that of the program which it is listed as. */
function nameOf(command: ShellCommand): string {
  const { subcommand, wrappers } = command
  const written = wrappers.at(-1)?.program ?? ''
  const program = /^[A-Z][a-z]+-[A-Z]/.test(written) && written !== 'Start-Process' ? written : command.program
  return shown({ ...command, program, args: subcommand ? [subcommand] : [] })
}

function denial(rule: RuleId, subject: string, doubt?: string): Verdict {
  const { loss, advice, safer } = RULES[rule]
  const harm = doubt ? `${loss.replace('would', 'may')} (${doubt})` : loss
  return { deny: `${subject} ${harm}. ${advice}: \`${safer}\`.`, rule }
}
