// Deletions that are harmless as meant, and empty the wrong folder when something before them goes wrong.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { ShellCommand } from 'behavior-kit'
import { isCatchAll } from '../lib/glob.ts'
import { isOneOf, UNKNOWN } from '../lib/text.ts'
import { commandsBefore, type RuleContext } from './context.ts'
import { deletionRules } from './deletions.ts'
import type { RuleId } from './rules.ts'

export function slipRules(command: ShellCommand, context: RuleContext): RuleId[] {
  if (command.elsewhere || (command.removes.length === 0 && !command.writesUnknown) || command.program !== 'rm')
    return []
  const rules: RuleId[] = []
  if (hangsOnCd(command, context)) rules.push('failed-cd')
  if (hangsOnVariable(command, context)) rules.push('empty-variable')
  return rules
}

/** Whether deleting `paths` would break a rule. */
function wouldHarm(command: ShellCommand, paths: string[], context: RuleContext): boolean {
  const removes = paths.map((path) => ({ path, how: 'tree' as const }))
  return deletionRules({ ...command, removes }, context).some(Boolean)
}

function hangsOnCd(command: ShellCommand, context: RuleContext): boolean {
  const { cwd, cwdIfCdFails, operands } = command
  if (!cwdIfCdFails || (cwd && (existsSync(cwd) || isMadeFirst(cwd, command, context)))) return false
  const everything = operands.filter((word) => isCatchAll(word.replace(/^\.\//, '')))
  return wouldHarm(
    command,
    everything.map((word) => resolve(cwdIfCdFails, word)),
    context,
  )
}

/** Whether the line first makes the folder, or tests for it. */
function isMadeFirst(folder: string, command: ShellCommand, context: RuleContext): boolean {
  return commandsBefore(command, context).some(
    ({ program, subcommand = '', writes }) =>
      isOneOf(program, 'mktemp test [') ||
      isOneOf(subcommand, 'clone worktree init') ||
      writes.some((made) => made.startsWith(folder)),
  )
}

function hangsOnVariable(command: ShellCommand, context: RuleContext): boolean {
  const { variables = [], operands, cwd = context.cwd } = command
  const bare = operands
    .filter((word) => word.includes(UNKNOWN))
    .map((word) => word.replaceAll(UNKNOWN, ''))
    .filter((word) => /^(\.?\/)*\.?\*$|^\/+(usr|etc|var|bin|lib|home|opt)?\/?$/.test(word))
  if (bare.length === 0 || !variables.some((name) => mayBeEmpty(name, context.line))) return false
  return wouldHarm(
    command,
    bare.map((word) => resolve(cwd, word)),
    context,
  )
}

/** Whether the line neither tests the variable, nor has the shell insist on it, nor fills it from a list. */
function mayBeEmpty(name: string, line: string): boolean {
  if (!/^\w+$/.test(name) || /\bset (-[a-z]*u|-o nounset)/.test(line)) return false
  return !new RegExp(`(\\{${name}:[?=-]|-[dnze] "?\\$\\{?${name}\\b|\\b(for|read( -r)?) ${name}\\b)`).test(line)
}
