// Commands that plainly print secrets, where the agent would show that output with no way to blank it.

import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { type Event, isInside, type ShellCommand, secretsOfSetting, type Verdict } from 'behavior-kit'
import { hasWildcard, nameMatches } from '../lib/glob.ts'
import { isOneOf } from '../lib/text.ts'
import { keepsNames } from './filters.ts'
import { printedVariables } from './reads.ts'
import { environmentFiles, secretsInFile, secretVariables } from './values.ts'

type BeforeTool = Event<'PreToolUse', { allow?: string[] }>

const isGrep = ({ program }: ShellCommand): boolean => isOneOf(program, 'grep egrep fgrep rg')

/** Those of `lines` that a search prints. A pattern that cannot be read here is taken to match none. */
function found({ program, flags, operands: [pattern = ''] }: ShellCommand, lines: string[]): string[] {
  if (flags.some((flag) => isOneOf(flag, '-q -c -l -o --count --files-with-matches'))) return []
  const isBasic = program === 'grep' && !flags.includes('-E') && !flags.includes('-P')
  const source = isBasic ? pattern.replace(/\\?[|()+?{}]/g, (sign) => sign[1] ?? `\\${sign}`) : pattern
  try {
    const expression = new RegExp(source, flags.includes('-i') ? 'i' : '')
    return lines.filter((line) => expression.test(line) !== flags.includes('-v'))
  } catch {
    return []
  }
}

/** Whether `--include` and `--exclude` leave a file of this name in a search. */
function isSearched(name: string, { args }: ShellCommand): boolean {
  const globs = (option: string): string[] =>
    args.flatMap((arg, at) => (arg === option ? `${args[at + 1]}` : (arg.split(`${option}=`)[1] ?? [])))
  const matches = (glob: string): boolean => nameMatches(glob, name)
  return !globs('--exclude').some(matches) && (globs('--include').length === 0 || globs('--include').some(matches))
}

/** The secret lines that a search through folders prints. ripgrep passes over hidden and ignored files by itself. */
function searchedLines(command: ShellCommand, call: BeforeTool): string[] {
  const { program, flags, args, operands, cwd } = command
  const isDeep =
    program === 'rg'
      ? args.some((arg) => arg.startsWith('-uu')) || (flags.includes('--hidden') && flags.includes('--no-ignore'))
      : flags.some((flag) => isOneOf(flag, '-r -R --recursive'))
  if (!isDeep || !cwd) return []
  const folders = operands.length > 1 ? operands.slice(1).map((path) => resolve(cwd, path)) : [cwd]
  const files = environmentFiles(call).filter(
    (file) => isSearched(basename(file), command) && folders.some((folder) => isInside(folder, file)),
  )
  return found(
    command,
    files.flatMap(secretsInFile).map(({ line }) => line),
  )
}

/** The secret variables that a command prints. One that the line sets or only tests is not among them. */
function variableLines(command: ShellCommand, line: string): string[] {
  const expanded = isOneOf(command.program, 'echo printf') ? (command.variables ?? []) : []
  const names = [
    ...expanded.filter((name) => /^\w+$/.test(name) && new RegExp(`\\$(${name}\\b|\\{${name}(\\}|:?-))`).test(line)),
    ...printedVariables(command, command.args.join(' ')),
  ]
  if (names.includes('*')) return secretVariables().map((one) => one.line)
  // The agent's shell may have a variable that this process lacks, so its name is enough.
  const isSecret = (name: string): boolean => secretsOfSetting(name, process.env[name] ?? 'unknown').length > 0
  return names.filter((name) => !line.includes(`${name}=`) && isSecret(name))
}

function printedLines(command: ShellCommand, call: BeforeTool): string[] {
  const { program, operands, flags } = command
  if (isGrep(command)) return searchedLines(command, call)
  if (program !== 'gh') return variableLines(command, `${call.tool.command}`)
  const showsToken = operands[1] === 'token' || flags.includes('-t') || flags.includes('--show-token')
  return operands[0] === 'auth' && showsToken ? ['token'] : []
}

/** Whether any of these lines, which `command` prints, get through its pipeline to the model. */
function arrives(lines: string[], command: ShellCommand, commands: ShellCommand[]): boolean {
  if (lines.length === 0 || !command.printsTo) return lines.length > 0
  const next = commands.find(({ pipedFrom }) => pipedFrom?.at(-1) === command)
  if (!next || keepsNames(next)) return false
  if (isGrep(next)) return arrives(found(next, lines), next, commands)
  return isOneOf(next.program, 'sort uniq head tail cat tee') && arrives(lines, next, commands)
}

/** Whether it is over at once and does not fail. A search that finds nothing has printed nothing. */
function isSure(command: ShellCommand): boolean {
  const { program, operands, reads, cwd = '' } = command
  if (program === 'gh') return operands[0] === 'auth' && operands[1] === 'token'
  if (program === 'printenv') return operands.length < 2
  if (!isGrep(command) && !isOneOf(program, 'env echo printf true : export set pwd sort uniq head tail cat cut wc tee'))
    return false
  const files = isGrep(command) ? operands.slice(1).map((path) => resolve(cwd, path)) : reads
  return files.every((file) => hasWildcard(file) || existsSync(file))
}

/** Whether the last thing that the line does, whatever came before, is to succeed. */
function endsWell(line: string): boolean {
  const last = line.trimEnd().slice(-300)
  return /(;|\|\||\n)\s*(true|:|echo\b[^;&|\n]*)$/.test(last) && !/\bset -\w*[eo]|\bexit\b/.test(line)
}

export function secretExposed(call: BeforeTool, commands: ShellCommand[]): Verdict | undefined {
  const { unblanked, tool } = call
  if (!unblanked) return undefined
  const first = commands.findIndex((one) => !one.elsewhere && arrives(printedLines(one, call), one, commands))
  if (first < 0) return undefined
  if (unblanked === 'always')
    return {
      deny: 'This prints a secret, and this agent lets no hook blank it. Print only names, or leave .env files out.',
    }
  if (commands.slice(first).every(isSure)) return undefined
  if (unblanked === 'on-failure' && endsWell(`${tool.command}`)) return undefined
  const when = unblanked === 'on-failure' ? 'fails' : 'is slow'
  return {
    deny: `This prints a secret, which cannot be blanked if the line ${when}. Run that part in a call of its own.`,
  }
}
