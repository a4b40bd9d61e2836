// One start of a client: its words, its options and the variables that it sees.
import { readFileSync, statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import type { ShellCommand } from 'behavior-kit'
import { isOneOf } from '../lib/text.ts'

const MAX_FILE_BYTES = 4 << 20

/** The values of the options in `names`, which have spaces between them: `-h x`, `-hx`, `--host x` and `--host=x`. */
export function valuesOf(args: string[], names: string): string[] {
  return args.flatMap((word, at) =>
    names.split(' ').flatMap((name) => {
      if (word === name) return args[at + 1] ?? []
      if (word.startsWith(`${name}=`)) return word.slice(name.length + 1)
      return name.length === 2 && word.startsWith(name) ? word.slice(2) : []
    }),
  )
}

/** The text of a settings file. Empty where there is none to read. */
export function settingsIn(file: string): string {
  try {
    const stats = statSync(file)
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file, 'utf8').replace(/^\uFEFF/, '') : ''
  } catch {
    return ''
  }
}

export type Wrapper = ShellCommand['wrappers'][number]

/** What the commands before it in the line have set up. */
export interface Earlier {
  /** The last start of each program, which for a wrapper is the one around this command. */
  starts: Map<string, ShellCommand>
  envFiles: Set<string>
  /** The Kubernetes context that one of them switched to. */
  context?: string
}

export class ClientCommand {
  readonly program: string
  /** Its arguments, with a bundle such as `-tAc` ending in the option that takes a value. */
  readonly args: string[]
  /** Its arguments other than options and their values. */
  readonly words: string[] = []
  private readonly options: string[] = []

  /** `valued` lists the options that take a value. */
  constructor(
    readonly command: ShellCommand,
    readonly earlier: Earlier,
    valued = '',
  ) {
    this.program = command.program.toLowerCase()
    const takesValue = (word: string): boolean => word.startsWith('-') && isOneOf(word, valued)
    this.args = command.args.flatMap((word) => unbundled(word, takesValue))
    let isValue = false
    for (const word of this.args) {
      if (!isValue) (word.startsWith('-') ? this.options : this.words).push(word)
      isValue = !isValue && takesValue(word)
    }
  }

  /** Whether one of these options is given, and not switched off as in `--dry-run=none`. */
  has(names: string): boolean {
    return this.options.some((option) => {
      const [name = '', value = ''] = option.split('=')
      return isOneOf(name, names) && !isOneOf(value, 'false none')
    })
  }

  values(names: string): string[] {
    return valuesOf(this.args, names)
  }

  /** Whether it asks for help or is a dry run. */
  onlyShows(harmless = '--help'): boolean {
    return this.has(`--help ${harmless}`)
  }

  /** Its value for the program: as the line sets it, or as it was before. */
  variable(name: string): string | undefined {
    const { env, elsewhere } = this.command
    return env[name] ?? (elsewhere ? undefined : this.inherited(name))
  }

  /** Its value in a `.env` file that the line loads, or else in the agent's environment. */
  inherited(name: string): string | undefined {
    const files = [...this.earlier.envFiles, ...loadedFiles(this.command)]
    const setting = new RegExp(`^[ \\t]*(?:export[ \\t]+)?${name}[ \\t]*=[ \\t]*["']?([^\\s"']*)`, 'gm')
    return files.flatMap((file) => [...settingsIn(file).matchAll(setting)]).at(-1)?.[1] ?? process.env[name]
  }
}

/** By `source .env`, `export $(cat .env)` or `dotenv -e .env`. */
export function loadedFiles({ program, args, wrappers, printsTo, cwd }: ShellCommand): string[] {
  const loads = isOneOf(program, 'source .') || printsTo === 'command'
  const words = [...(loads ? args : []), ...wrappers.flatMap((wrapper) => wrapper.args)]
  return cwd ? words.filter((word) => basename(word).startsWith('.env')).map((word) => resolve(cwd, word)) : []
}

/** `-tAc` gives `-t`, `-A` and `-c`. A value that is attached, as in `-uroot`, stays so. */
function unbundled(word: string, takesValue: (option: string) => boolean): string[] {
  if (!/^-[A-Za-z]{2,8}$/.test(word) || takesValue(word)) return [word]
  const options = [...word.slice(1)].map((letter) => `-${letter}`)
  // The password of MySQL is attached to a `-p` that takes no separate value.
  const isBundle = options[0] !== '-p' && options.findIndex(takesValue) === options.length - 1
  return isBundle ? options : [word]
}
