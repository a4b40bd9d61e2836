// Reads a project's own format commands from its package.json, Makefile, justfile and pre-commit config.

import { relative, resolve } from 'node:path'
import { readShell, type ShellCommand } from 'behavior-kit'
import { jsonObject, readText } from '../lib/folders.ts'
import { covers, isBelow, nameMatches } from '../lib/glob.ts'
import { includesAny, isOneOf, UNKNOWN } from '../lib/text.ts'
import type { Formatter } from './formatters.ts'
import { preCommitHook } from './pre-commit.ts'

export interface FormatCommand {
  formatter: Formatter
  cwd: string
  /** Undefined if one of them is not understood, so that the command's result cannot be matched. */
  flags: string[] | undefined
  /** Undefined for a command that is given its files at run time. */
  patterns?: string[]
  reachesFile: boolean
}

function commandLines(dir: string): string[] {
  const { scripts } = jsonObject<{ scripts: object }>(readText(dir, 'package.json'))
  const recipes = ['Makefile', 'justfile', 'Justfile'].flatMap(
    (name) =>
      readText(dir, name)
        ?.replace(/\\\r?\n/g, ' ')
        .replace(/\{\{.*?\}\}/g, '$(variable)')
        .replaceAll('$$', '$')
        .match(/(?<=^[ \t]+[@-]*)[^\s@-].*/gm) ?? [],
  )
  return [...Object.values(scripts ?? {}).map(String), ...recipes]
}

/** The arguments that a command gives the formatter, if it runs it to format. */
function argumentsFor({ name, subcommands }: Formatter, { program, args }: ShellCommand): string[] | undefined {
  let words = [program, ...args]
  if (program === 'cargo' && args.includes('fmt'))
    words = ['rustfmt', ...(args.includes('--') ? args.slice(args.indexOf('--') + 1) : [])]
  else if (/^(?:yarn|pnpm|bun|python[\d.]*)$/.test(program)) words = args.slice(isOneOf(`${args[0]}`, 'run -m') ? 1 : 0)
  if (words[0] !== name || words.some((word) => isOneOf(word, '--version --help --formatter-enabled=false')))
    return undefined
  if (!subcommands) return words.slice(1)
  return isOneOf(`${words[1]}`, subcommands) ? words.slice(2) : undefined
}

function isListed(option: string, options: string): boolean {
  return options.split(' ').some((pattern) => nameMatches(pattern, option))
}

/** A flag comes out as one word with its value, so that no value can be taken for a file to rewrite. */
function splitArguments({ kept, dropped }: Formatter, args: string[]): { flags?: string[]; operands: string[] } {
  const flags: string[] = []
  const operands: string[] = []
  const rest = args.filter((word) => word !== '--')
  let isUnderstood = true
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (!word.startsWith('-')) {
      operands.push(word)
      continue
    }
    const [, name = ''] = /^(-\w(?=\d)|[^=]*)/.exec(word) ?? []
    const isIn = (options: string): boolean => isListed(name, options) || isListed(`${name}=`, options)
    if (word === name && isListed(`${name}=`, `${kept} ${dropped}`))
      word += `${word.length > 2 ? '=' : ''}${rest.shift()}`
    if (isIn(kept) && !word.includes(UNKNOWN)) flags.push(word)
    else isUnderstood &&= isIn(dropped)
  }
  return { flags: isUnderstood ? flags : undefined, operands }
}

/** `*.{js,ts}` and `*.@(js|ts)` as one pattern for each choice. */
function spelledOut(pattern: string): string[] {
  const group = /\{([^{}]*)\}|([@+?])\(([^()]*)\)|(?<![!*])\(([^()]*\|[^()]*)\)/.exec(pattern)
  if (!group) return [pattern]
  const [whole, braced, mark, marked, bare] = group
  const choices = [...(braced?.split(',') ?? `${marked ?? bare}`.split('|')), ...(mark === '?' ? [''] : [])]
  return choices.flatMap((choice) =>
    spelledOut(pattern.slice(0, group.index) + choice + pattern.slice(group.index + whole.length)),
  )
}

function reaches(patterns: string[], cwd: string, file: string): boolean {
  // Both start at the root of the disk, so that a bracket in the project's own path is no wildcard.
  const fromRoot = (path: string): string => resolve('/', relative(cwd, resolve(cwd, path)))
  const matches = (pattern: string): boolean =>
    spelledOut(pattern).some((one) => isBelow(cwd, resolve(cwd, one)) && covers(fromRoot(one), fromRoot(file)))
  const excluded = patterns.some((pattern) => pattern.startsWith('!') && matches(pattern.slice(1)))
  return !excluded && patterns.some(matches)
}

function scriptCommands(dir: string, formatters: Formatter[], file: string): FormatCommand[] {
  const names = [...formatters.map(({ name }) => name), 'cargo']
  const run = commandLines(dir).flatMap((line) => (includesAny(line, names) ? readShell(line, dir).commands : []))
  const commands = run.flatMap((command) =>
    formatters.flatMap((formatter): FormatCommand[] => {
      const args = argumentsFor(formatter, command)
      if (!args) return []
      const { cwd = dir } = command
      const { flags, operands } = splitArguments(formatter, args)
      const known = operands.filter((operand) => !operand.includes(UNKNOWN))
      const patterns = known.some((operand) => !operand.startsWith('!')) ? known : undefined
      const reachesFile = isBelow(cwd, file) && reaches(patterns ?? ['.', ...known], cwd, file)
      // A command that leaves `dir` would start outside the mirror.
      return [{ formatter, cwd, flags, patterns, reachesFile: reachesFile && isBelow(dir, cwd) }]
    }),
  )
  // A helper script that names no files does not widen what the others name.
  return commands.filter(
    ({ formatter, patterns }) =>
      patterns || formatter.subcommands || !commands.some((other) => other.formatter === formatter && other.patterns),
  )
}

/** The commands of the folder `dir` that run one of `formatters`. */
export function commandsIn(dir: string, formatters: Formatter[], file: string): FormatCommand[] {
  const hooks = formatters.flatMap((formatter): FormatCommand[] => {
    const hook = formatter.hook && preCommitHook(dir, formatter.hook, file)
    if (!hook) return []
    return [{ formatter, cwd: dir, flags: splitArguments(formatter, hook.args).flags, reachesFile: hook.reachesFile }]
  })
  return [...scriptCommands(dir, formatters, file), ...hooks]
}
