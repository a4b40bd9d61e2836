// Follows a line the way cmd.exe would. Each method takes what is piped in, and returns what would be printed.
import type { Streams } from '../describe.ts'
import type { CommonReader } from '../dialect.ts'
import type { ShellScope } from '../scope.ts'
import { UNKNOWN } from '../unknown.ts'
import { builtinOf } from './cmd-builtins.ts'
import { type CmdPipeline, type CmdStage, parseCmd } from './cmd-parser.ts'
import { environmentValue, pathOf, sendTo, setEnvironment, streamsOf } from './places.ts'
import { programStep, SlashArguments } from './programs.ts'
import { fromLines, takeStep } from './step.ts'

export class Cmd {
  constructor(private readonly host: CommonReader) {}

  script(text: string, scope: ShellScope, stdin: string): string {
    return this.pipelines(parseCmd(text, this.host.budget), scope, stdin)
  }

  private pipelines(pipelines: CmdPipeline[], scope: ShellScope, stdin: string): string {
    const { flow, budget } = this.host
    const read = (stage: CmdStage, piped: string): string =>
      budget.descend(() => flow.command(() => this.stage(stage, scope, piped)))
    return pipelines.map((stages) => budget.pay([flow.pipeline(stages, stdin, read)])).join('')
  }

  private stage(stage: CmdStage, scope: ShellScope, stdin: string): string {
    const streams = streamsOf(stdin)
    for (const { operator, target } of stage.redirects) {
      const file = this.expand(target, scope)
      if (!operator.endsWith('<'))
        sendTo(streams, file, { output: /^1?>/.test(operator), append: operator.endsWith('>>') }, scope)
      else if (!/^nul$/i.test(file)) streams.reads.push(pathOf(file))
    }
    if ('words' in stage) return this.command(stage.words, scope, streams)
    const read = (): string => ('body' in stage ? this.pipelines(stage.body, scope, stdin) : this.loop(stage, scope))
    return this.host.around(streams, scope, read)
  }

  private loop({ variable, options, set, each }: Extract<CmdStage, { each: unknown }>, scope: ShellScope): string {
    return this.host.budget.loop(this.items(set.trim(), options, scope), UNKNOWN, (item) => {
      scope.variables[`%${variable}`] = [item]
      return this.pipelines(each, scope, UNKNOWN)
    })
  }

  private items(set: string, options: string, scope: ShellScope): string[] {
    if (/\/f/i.test(options)) {
      const line = /^['`]/.test(set) ? set.slice(1, -1).replace(/\^(.)/g, '$1') : `type ${set}`
      return fromLines(this.host.flow.substitute(() => this.script(line, scope, UNKNOWN)))
    }
    const names = set.match(/"[^"]*"|[^\s,;]+/g)?.map((word) => pathOf(this.expand(word, scope))) ?? []
    const [searches, folder = '.'] = /\/r\s*([^\s/]+)?/i.exec(options) ?? []
    return searches ? names.map((name) => `${pathOf(this.expand(folder, scope))}/**/${name}`) : names
  }

  /** The word with its variables filled in, and without its quotes. */
  private expand(word: string, scope: ShellScope): string {
    const filled = word.replace(
      /%%?(?:~[fdpnx]*?)?([a-z])(?![\w%])|[%!]([\w()]+)(:[^%!]{0,99})?[%!]/gi,
      (whole, letter, name, change) => {
        let value = scope.variables[`%${letter}`]?.[0] ?? whole
        if (name) value = /^cd$/i.test(name) ? (scope.cwd ?? UNKNOWN) : environmentValue(name, scope)
        this.host.budget.spend(value.length)
        return change ? UNKNOWN : value
      },
    )
    return filled.replaceAll('"', '')
  }

  private command(given: string[], scope: ShellScope, streams: Streams): string {
    const { host } = this
    // `start "title" /b program`
    const own = /^start$/i.test(given[0] ?? '') ? given.slice(given[1]?.[0] === '"' ? 2 : 1) : given
    // The switches of `start` come before the program.
    const programAt = own.findIndex((word) => word[0] !== '/' || word.includes('/', 1))
    const words = own.slice(Math.max(0, programAt)).map((word) => this.expand(word, scope))
    // A built-in command needs no space after its name: `cd..`, `rd/s`, `echo.`.
    const [, short, attached] = /^(cd|rd|rmdir|del|dir|echo)([/\\].*|\.+)$/i.exec(words[0] ?? '') ?? []
    const [word, ...args] = short && attached ? [short, attached, ...words.slice(1)] : words
    if (word === undefined) return host.around(streams, scope, () => '')
    const name = word.toLowerCase()
    const [, variable, value = ''] = (name === 'set' && /^([^=/]+)=(.*)/s.exec(args.join(' '))) || []
    if (variable) {
      host.budget.spend(Object.keys(scope.env).length * 100)
      setEnvironment(variable, value, scope)
      return host.around(streams, scope, () => '')
    }
    const builtin = builtinOf(name)
    if (builtin) return takeStep(builtin(new SlashArguments(args)), [name, ...args], host, scope, streams)
    const { step, written } = programStep([word, ...args])
    return takeStep(step, written, host, scope, streams)
  }
}
