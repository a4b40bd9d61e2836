// Matches `shell` patterns against each command that a line would run, and each wrapper around it.
import type { CommandPattern, Patterns } from '../../kit/permission-patterns.ts'
import { cueForUnknown, isOption, withValuesApart } from '../../kit/permission-words.ts'
import type { ShellCommand, ShellWrapper } from '../../shell/types.ts'
import { UNKNOWN } from '../../shell/unknown.ts'
import { textMatches } from '../../system/glob.ts'
import { holds, LIKELY, least, type Match, NO, surest, UNCHECKED, YES } from './match.ts'

/** One program with its arguments. */
export interface JudgedProgram {
  program: string
  args: string[]
  /** `args` as patterns see them. */
  words: string[]
  command?: ShellCommand
}

function wordsOf(args: string[], subcommand?: string): string[] {
  // Where the subcommand is known, the options before it are left out, so that a later word is not taken for it.
  const at = subcommand ? args.findIndex((arg, index) => arg === subcommand && args[index - 1] !== '-C') : 0
  return withValuesApart(at > 0 ? args.slice(at) : args)
}

/** As `eval "$LINE"`, `sh -c "$LINE"` and `curl … | sh` do. */
function runsHiddenText({ program, args, runsDownload }: ShellCommand): boolean {
  const runsText = program === 'eval' || (program.endsWith('sh') && /^-\w*c$/.test(args.at(-2) ?? ''))
  return runsDownload === true || (runsText && args.at(-1) === UNKNOWN)
}

export function invocationsOf(commands: ShellCommand[]): JudgedProgram[] {
  const wrappers = new Set<ShellWrapper>()
  const found: JudgedProgram[] = []
  for (const command of commands) {
    const { program, args, subcommand } = command
    for (const wrapper of command.wrappers) wrappers.add(wrapper)
    if (runsHiddenText(command)) found.push({ program: UNKNOWN, args: [], words: [] })
    if (program) found.push({ program: program.toLowerCase(), args, words: wordsOf(args, subcommand), command })
  }
  for (const { program, args } of wrappers) found.push({ program: program.toLowerCase(), args, words: wordsOf(args) })
  return found
}

/** All the text of the commands, for `isCued`. Undefined where not even a program is known. */
export function cueText(commands: ShellCommand[]): string | undefined {
  let text = ''
  for (const command of commands) {
    if (runsHiddenText(command)) return undefined
    for (const { program, args } of [command, ...command.wrappers]) {
      if (program.includes(UNKNOWN)) return undefined
      const words = args.join(' ')
      text += ` ${program} ${words}`
      if (words.includes(UNKNOWN) || command.stdin?.includes(UNKNOWN)) text += ` ${cueForUnknown(program)}`
    }
  }
  return `${text} ${commands.map(({ stdin }) => stdin).join(' ')}`.toLowerCase()
}

/** Whether text that is partly known could turn out to be `word`. */
function couldBe(text: string, word: string): boolean {
  if (!text.includes(UNKNOWN)) return false
  if (!word.includes('*')) return textMatches(text.replaceAll(UNKNOWN, '*'), word)
  const known = text.slice(0, text.indexOf(UNKNOWN))
  const wanted = word.slice(0, word.indexOf('*'))
  return wanted !== '' && (known.startsWith(wanted) || wanted.startsWith(known))
}

/** `places[n]` is how surely the pattern so far can end after `n` words. */
type Places = Match[]

/** Lets any place also be reached past options, each perhaps with a value. */
function skipOptions(places: Places, words: string[]): void {
  for (let at = 0; at < words.length; at++) {
    const here = places[at]
    if (!here || !isOption(words[at] as string)) continue
    for (const next of [at + 1, at + 2]) if (here > (places[next] ?? NO)) places[next] = here
  }
}

function afterStar(places: Places, length: number): Places {
  const next: Places = []
  for (let at = 0; at <= length; at++) next[at] = Math.max(next[at - 1] ?? NO, places[at] ?? NO) as Match
  return next
}

/** `unknown` is what a word counts for that could turn out to be the wanted one. */
function afterWord(places: Places, words: string[], wanted: string, unknown: Match): Places {
  const next: Places = []
  for (let at = 0; at < words.length; at++) {
    const here = places[at]
    const word = words[at] as string
    if (!here) continue
    if (textMatches(wanted, word)) next[at + 1] = here
    // Two guesses are no evidence.
    else if (here === YES && unknown && couldBe(word, wanted)) next[at + 1] = unknown
  }
  return next
}

/** What an unknown word counts for at this place of the pattern. After a star, any of the line could be the wanted one. */
function worthOfUnknown(pattern: string[], index: number): Match {
  if (pattern[index - 1] !== '*') return LIKELY
  return pattern[0] === '*' ? NO : UNCHECKED
}

/** `pattern` starts with the program, which has been matched. */
function wordsMatch(pattern: string[], words: string[]): Match {
  let places: Places = pattern[0] === '*' ? afterStar([YES], words.length) : [YES]
  for (let index = 1; index < pattern.length && places.length > 0; index++) {
    const wanted = pattern[index] as string
    if (wanted === '*') places = afterStar(places, words.length)
    else {
      skipOptions(places, words)
      places = afterWord(places, words, wanted, worthOfUnknown(pattern, index))
    }
  }
  return places[words.length] ?? NO
}

const SHORT_OPTIONS = /^-[a-zA-Z]{1,4}$/

function hasOption(option: string, { args, command }: JudgedProgram): Match {
  if (withValuesApart(args).some((word) => textMatches(option, word))) return YES
  if (SHORT_OPTIONS.test(option)) {
    const letters = (command?.flags ?? args).filter((flag) => SHORT_OPTIONS.test(flag)).join('')
    if ([...option].every((letter) => letters.includes(letter))) return YES
  }
  return (command?.operands ?? args).includes(UNKNOWN) ? UNCHECKED : NO
}

function programMatch({ words, options }: CommandPattern, program: string): Match {
  const wanted = (words[0] as string).toLowerCase()
  if (textMatches(wanted, program)) return YES
  if (!couldBe(program, wanted)) return NO
  return options || words.length > 2 || (words[1] ?? '*') !== '*' ? LIKELY : UNCHECKED
}

function commandMatch(pattern: CommandPattern, invocation: JudgedProgram): Match {
  let match = programMatch(pattern, invocation.program)
  if (!match) return NO
  const { words, args, command } = invocation
  const forms = [words]
  if (pattern.words[1] === '*' || isOption(pattern.words[1] ?? '')) forms.push(withValuesApart(args))
  if (pattern.inText) forms.push([...words, command?.stdin ?? ''].join(' ').trim().split(/\s+/))
  const rest = surest(forms, (form) => wordsMatch(pattern.words, form))
  match = rest && match !== YES && rest !== YES ? UNCHECKED : least(match, rest)
  for (const option of match ? (pattern.options ?? []) : []) match = least(match, hasOption(option, invocation))
  return match
}

export function shellMatch(
  { any, except }: Patterns<CommandPattern>,
  contains: string[] | undefined,
  invocations: JudgedProgram[],
): Match {
  return surest(invocations, (invocation) => {
    const matches = (pattern: CommandPattern): Match => commandMatch(pattern, invocation)
    // A variable in the place of the program may hold a whole command.
    const match = surest(any, matches) || (invocation.program === UNKNOWN ? UNCHECKED : NO)
    if (!match || surest(except, matches) === YES) return NO
    if (!contains) return match
    const text = `${invocation.args.join(' ')}\n${invocation.command?.stdin ?? ''}`
    if (holds(contains, text)) return match
    return text.includes(UNKNOWN) ? UNCHECKED : NO
  })
}
