// `.kit/runtime/permissions.cjs`: judges one call by all of a kit's permissions.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Tool, Verdict } from '../../kit/event.ts'
import type { Patterns } from '../../kit/permission-patterns.ts'
import type { ShellCommand, ShellScript } from '../../shell/types.ts'
import { MARK } from '../conversation.ts'
import type { PermissionIndex, PermissionPlan } from '../protocol.ts'
import { commandIsWithin } from '../within.ts'
import { cueText, invocationsOf, type JudgedProgram, shellMatch } from './commands.ts'
import { Files, readsOf, writesOf } from './files.ts'
import { holds, isCued, LIKELY, type Match, NO, YES } from './match.ts'
import { pushedBranches, pushMatch } from './pushes.ts'
import { type Reading, readingsOf, serverMatch } from './servers.ts'

export interface Question {
  tool: Tool
  /** The edit that a shell command makes by a patch. */
  patch?: Tool
  /** What a shell command would run. */
  script?: ShellScript
  project: string
}

/** What a call does. Each side of it is worked out when a permission first asks. */
export class JudgedCall {
  private readonly question: Question
  private readonly commands: ShellCommand[]
  private readonly text: string | undefined
  private invocations?: JudgedProgram[]
  private branches?: string[]
  private writes?: Files
  private reads?: Files
  private readings?: Reading[]

  constructor(question: Question) {
    this.question = question
    this.commands = question.script?.commands ?? []
    this.text = cueText(this.commands)
  }

  /** The lines of the permissions that this call could match, in order. */
  cuedLines({ shell, push, write, read, mcp }: PermissionIndex): number[] {
    const { tool, script } = this.question
    if (tool.kind === 'mcp') return cued([[mcp, undefined]])
    const isWhole = !script?.unreadable
    return cued([
      [script && shell, isWhole ? this.text : undefined],
      [push && (!isWhole || this.pushed().length > 0) ? push : undefined, undefined],
      [write, write && isWhole ? this.written().text : undefined],
      [read, read && isWhole ? this.read().text : undefined],
    ])
  }

  /** The permissions that have something to say. An `allow` is given only for a call that would leave the sandbox. */
  judge(permissions: PermissionPlan[]): [PermissionPlan, Verdict][] {
    const { question } = this
    const unreadable = question.script?.unreadable
    const answers: [PermissionPlan, Verdict][] = []
    const unchecked: PermissionPlan[] = []
    for (const permission of permissions) {
      const match = permission.within ? this.matchWithin(permission, permission.within) : this.match(permission)
      if (!match && !unreadable) continue
      if (permission.ifExists?.every((file) => !existsSync(join(question.project, file)))) continue
      if (match >= LIKELY) answers.push([permission, verdictOf(permission, match)])
      else if (stops(permission)) unchecked.push(permission)
    }
    if (unreadable) {
      const text = `This command is ${unreadable} to be checked. Split it up, or put it in a script.`
      return [...answers, ...unchecked.map((one): [PermissionPlan, Verdict] => [one, { [one.verdict]: text }])]
    }
    const isStopped = answers.some(([permission]) => stops(permission))
    return unchecked[0] && !isStopped ? [...answers, [unchecked[0], uncheckedWarning(unchecked.length)]] : answers
  }

  private match({ shell, push, write, read, mcp, contains }: PermissionPlan): Match {
    if (this.question.tool.kind === 'mcp') return mcp ? this.matchServer(mcp, contains) : NO
    const commands = shell && isCued(shell, this.text) ? shellMatch(shell, contains, this.invoked()) : NO
    const pushes = push && this.pushed().length > 0 ? pushMatch(push, this.pushed()) : NO
    const writes = write && isCued(write, this.written().text) ? this.written().match(write, contains, false) : NO
    const reads = read && isCued(read, this.read().text) ? this.read().match(read, undefined, true) : NO
    return Math.max(commands, pushes, writes, reads) as Match
  }

  /** Its file patterns already start at those folders. Its others see only the commands that are run there. */
  private matchWithin({ shell, push, ...rest }: PermissionPlan, within: string[]): Match {
    const { script, project } = this.question
    if (!script || !(shell || push)) return this.match(rest)
    const commands = this.commands.filter((command) => commandIsWithin(within, project, command))
    const inside = new JudgedCall({ ...this.question, script: { ...script, commands } })
    return Math.max(
      this.match(rest),
      inside.match({ ...rest, shell, push, write: undefined, read: undefined }),
    ) as Match
  }

  private matchServer(patterns: Patterns<string>, contains: string[] | undefined): Match {
    const { name, input } = this.question.tool
    this.readings ??= readingsOf(name)
    const match = serverMatch(patterns, this.readings)
    return match && holds(contains, wholeText(input)) ? match : NO
  }

  private invoked(): JudgedProgram[] {
    this.invocations ??= invocationsOf(this.commands)
    return this.invocations
  }

  private pushed(): string[] {
    this.branches ??= pushedBranches(this.commands)
    return this.branches
  }

  private written(): Files {
    this.writes ??= new Files(writesOf(this.question.tool, this.commands, this.question.patch), this.question.project)
    return this.writes
  }

  private read(): Files {
    this.reads ??= new Files(readsOf(this.question.tool, this.commands), this.question.project)
    return this.reads
  }
}

/** Each subject comes with all that the call names of it, or with undefined where some is not known. */
function cued(subjects: [PermissionIndex['shell'], text: string | undefined][]): number[] {
  const found = new Set<number>()
  for (const [{ cues = [], lines = [] } = {}, text] of subjects) {
    for (let at = 0; at < cues.length; at++)
      if (text?.includes(cues[at] as string) ?? true) found.add(lines[at] as number)
  }
  return [...found].sort((a, b) => a - b)
}

function wholeText(input: unknown): string {
  return typeof input === 'object' && input !== null ? Object.values(input).map(wholeText).join('\n') : `${input ?? ''}`
}

const WRITE_IT_OUT = 'Part of this call is known only when it runs, and could break this rule. Write that part out.'
const LEAVES_SANDBOX = 'The kit saves the prompt for this command only inside the sandbox.'

function verdictOf({ name, verdict, reason }: PermissionPlan, match: Match): Verdict {
  if (verdict === 'allow') return { ask: LEAVES_SANDBOX }
  const text = match === YES ? reason : `${WRITE_IT_OUT} The rule: ${reason}`
  if (verdict === 'warn') return { warn: text, context: `${MARK}${name}: ${text}` }
  return { [match === YES ? verdict : 'ask']: text }
}

const stops = ({ verdict }: PermissionPlan): boolean => verdict === 'deny' || verdict === 'ask'

/** One warning stands for all the denials and questions that could not be checked. */
function uncheckedWarning(count: number): Verdict {
  const others = count > 1 ? ` and ${count - 1} more` : ''
  return { warn: `not checked against this permission${others}: part of the call is known only when it runs.` }
}
