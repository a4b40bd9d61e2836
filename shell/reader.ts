import type { AndOr, Assignment, Command, CommandArgument, ParsedScript, Redirection, SyntaxNode, While } from 'unbash'
import { type Alternatives, MAX_READINGS } from './alternatives.ts'
import { LimitReached, WorkLimit } from './budget.ts'
import { builtinOf, lines } from './builtins.ts'
import { describe, type Streams } from './describe.ts'
import type { CommonReader, WindowsShells } from './dialect.ts'
import { Flow } from './flow.ts'
import { locate, programName } from './locate.ts'
import { parseScript } from './parse.ts'
import type { Effects, StartedByProgram } from './program.ts'
import { dialectByLook } from './programs/windows.ts'
import { newScope, type ShellScope, subshell, variable } from './scope.ts'
import type { ShellCommand, ShellDialect } from './types.ts'
import { DOWNLOADED, published, UNKNOWN } from './unknown.ts'
import { type Substitutions, Words } from './words.ts'
import { unwrap } from './wrappers.ts'

const ARGUMENT_COST = 400

/** Whether nothing runs after this branch. */
function leaves(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'CompoundList') return leaves(node.commands.at(-1)?.command)
  if (node?.type === 'BraceGroup') return leaves(node.body)
  return node?.type === 'Command' && (node.name?.value === 'exit' || node.name?.value === 'return')
}

/** Whether the line goes on after a `cd` in this statement has failed. */
function ignoresFailure(node: SyntaxNode): boolean {
  return node.type === 'Command' || (node.type === 'AndOr' && !node.operators.includes('||'))
}

function isTooDeep(node: SyntaxNode): boolean {
  return node.type === 'Script' && !!node.errors?.some(({ message }) => message.includes('nesting depth'))
}

/** The scope of what `argv` starts. */
function wrapped(scope: ShellScope, [word = '', ...words]: string[]): ShellScope {
  const wrapper = { program: published(programName(word)), args: words.map(published) }
  return { ...scope, wrappers: [...scope.wrappers, wrapper] }
}

/** Where the programs that `command` launches start out. */
function launcher(scope: ShellScope, { cwd }: ShellCommand, { elsewhere }: Effects): ShellScope {
  return elsewhere
    ? { ...newScope(undefined), wrappers: scope.wrappers, elsewhere: published(elsewhere) }
    : { ...scope, cwd }
}

function redirectionOf({ stdout, toErrors }: Streams): 'file' | 'screen' | undefined {
  if (!stdout) return toErrors ? 'screen' : undefined
  return stdout.file?.startsWith('/dev/') && stdout.file !== '/dev/null' ? 'screen' : 'file'
}

/** Follows a script the way a shell would. Each method takes what is fed in, and returns what would be printed. */
export class BashReader implements Substitutions, CommonReader {
  readonly commands: ShellCommand[] = []
  readonly budget = new WorkLimit()
  readonly flow = new Flow(this.budget)
  private readonly words = new Words(this)
  /** The text of pipes, and of files that the script has filled, by absolute path. */
  private readonly contents = new Map<string, string>()
  /** The scripts of `>(…)`, by the name of the pipe that feeds them. */
  private readonly sinks = new Map<string, (text: string) => void>()
  private readonly running = new Set<SyntaxNode>()

  constructor(
    readonly alternatives: Alternatives,
    private readonly loadWindows: () => WindowsShells,
  ) {}

  script(text: string, scope: ShellScope, stdin: string, given: ShellDialect = 'bash'): string {
    this.budget.spend(text.length * 4)
    const dialect = given === 'bash' && dialectByLook(text) === 'powershell' ? 'powershell' : given
    if (dialect === 'bash') return this.node(parseScript(text), scope, stdin)
    return this.loadWindows().readWindows(dialect, text, this, scope, stdin)
  }

  substitute(script: ParsedScript | undefined, scope: ShellScope): string {
    if (!script) throw new LimitReached('too deep')
    this.budget.spend((script.end - script.pos) * 4)
    const output = this.flow.substitute(() => this.node(script, subshell(scope), scope.piped ?? UNKNOWN))
    // `$(< file)` is short for `$(cat file)`.
    return output || (this.commands.at(-1)?.program === '' ? UNKNOWN : '')
  }

  pipeWith(text: string): string {
    const name = `/dev/fd/${63 + this.contents.size}`
    this.contents.set(locate(undefined, name) ?? name, text)
    return name
  }

  pipeTo(script: ParsedScript | undefined, scope: ShellScope): string {
    const name = this.pipeWith(this.substitute(script, scope))
    this.sinks.set(locate(undefined, name) ?? name, (piped) => this.substitute(script, { ...scope, piped }))
    return name
  }

  private node(node: SyntaxNode, scope: ShellScope, stdin: string): string {
    return this.budget.descend(() => {
      const output = this.flow.command(() => this.visit(node, scope, stdin))
      this.budget.spend(output.length)
      return output
    })
  }

  private visit(node: SyntaxNode, scope: ShellScope, stdin: string): string {
    const read = (child: SyntaxNode): string => this.node(child, scope, stdin)
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return this.statements(node, scope, stdin)
      case 'Command':
        return this.simple(node, scope, stdin)
      case 'Pipeline':
        if (node.commands.length === 1) return node.commands.map(read).join('')
        return this.flow.pipeline(node.commands, stdin, (stage, piped) =>
          this.node(stage, { ...subshell(scope), piped }, piped),
        )
      case 'AndOr':
        return this.chain(node, scope, stdin)
      case 'If':
        for (const { clause } of [node, ...node.elif]) read(clause)
        return this.branches([node.then, ...node.elif.map(({ then }) => then), node.else], scope, stdin)
      case 'Case':
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) this.words.scan(word, scope)
        return this.branches([...node.items.map(({ body }) => body), undefined], scope, stdin)
      case 'For':
      case 'Select': {
        const listed = (): string[] | undefined => node.wordlist?.flatMap((word) => this.words.fields(word, scope))
        const items = this.flow.assign(node.name.value, listed) ?? scope.parameters?.slice(1)
        return this.budget.loop(items ?? [], UNKNOWN, (item) => {
          scope.variables[node.name.value] = [item]
          return read(node.body)
        })
      }
      case 'While':
        return this.whileLoop(node, scope, stdin)
      case 'ArithmeticFor':
        for (const part of [node.initialize, node.test, node.update]) if (part) this.words.scan(part, scope)
        return read(node.body)
      case 'BraceGroup':
        return read(node.body)
      case 'Subshell':
      case 'Coproc':
        return this.node(node.body, subshell(scope), stdin)
      case 'Function':
        scope.functions[node.name.value] = node.body
        return ''
      case 'Redirected': {
        const streams = this.streams(node.redirects, scope, stdin)
        return this.around(streams, scope, () => this.node(node.command, scope, streams.stdin))
      }
      default:
        this.words.scan(node, scope)
        return ''
    }
  }

  private statements(
    node: Extract<SyntaxNode, { type: 'Script' | 'CompoundList' }>,
    scope: ShellScope,
    stdin: string,
  ): string {
    if (isTooDeep(node)) throw new LimitReached('too deep')
    return node.commands
      .map(({ command, background }) => this.statement(command, background ? subshell(scope) : scope, stdin))
      .join('')
  }

  private statement(node: SyntaxNode, scope: ShellScope, stdin: string): string {
    const { cwd } = scope
    const output = this.node(node, scope, stdin)
    if (scope.cwd !== cwd && !scope.stopsAtFailure && ignoresFailure(node)) scope.cwdIfCdFails = cwd
    return output
  }

  /** What follows `&&` is taken to run, unless it hangs on a test. */
  private chain({ commands, operators }: AndOr, scope: ShellScope, stdin: string): string {
    const read = (): string =>
      commands
        .map((child, i) =>
          operators[i - 1] === '||' ? this.fallback(child, scope, stdin) : this.node(child, scope, stdin),
        )
        .join('')
    const [first] = commands
    const tests =
      first?.type === 'TestCommand' || (first?.type === 'Command' && ['[', 'test'].includes(first.name?.text ?? ''))
    if (!tests || operators.includes('||')) return read()
    return this.alternatives.read([read, undefined], scope, (body) => body?.() ?? '')
  }

  /** Reads alternatives, each from the same folder. `undefined` is the case that none is taken. */
  private branches(bodies: (SyntaxNode | undefined)[], scope: ShellScope, stdin: string): string {
    const start = scope.cwd
    const ends = new Set<string | undefined>()
    const outputs = this.alternatives.read(bodies, scope, (body) => {
      scope.cwd = start
      const output = body ? this.node(body, scope, stdin) : ''
      if (!body || !leaves(body)) ends.add(scope.cwd)
      return output
    })
    scope.cwd = ends.size > MAX_READINGS ? undefined : this.alternatives.pick([...ends])
    return outputs
  }

  /** What follows `||` runs only after a failure, so its output is left out: `$(mktemp -d || echo x)` is one path. */
  private fallback(node: SyntaxNode, scope: ShellScope, stdin: string): string {
    return this.branches([node, undefined], scope, stdin).includes(DOWNLOADED) ? DOWNLOADED : ''
  }

  private whileLoop({ clause, body }: While, scope: ShellScope, stdin: string): string {
    this.budget.spend(stdin.length)
    return this.budget.loop(lines(stdin), UNKNOWN, (line) => {
      this.node(clause, scope, line)
      return this.node(body, scope, UNKNOWN)
    })
  }

  private simple(node: Command, scope: ShellScope, stdin: string): string {
    const words = node.name ? [node.name, ...node.args] : []
    const dialect = words.length > 1 && dialectByLook(`${node.name?.value} ${words[1]?.text} `)
    if (dialect && !scope.functions[node.name?.value ?? '']) {
      const line = words.map(({ text }) => text).join(' ')
      const streams = this.streams(node.redirects, scope, stdin)
      return this.around(streams, scope, () => this.script(line, scope, streams.stdin, dialect))
    }
    const argv = words.flatMap((word) => this.argument(word, scope))
    const streams = this.streams(node.redirects, scope, stdin)
    const assignments = node.prefix.filter((item) => item.type === 'Assignment')
    const target = argv.length && assignments.length ? subshell(scope) : scope
    const env = Object.fromEntries(assignments.map((each) => [each.name, this.assign(each, target)]))
    return argv.length ? this.call(argv, scope, streams, env) : this.around(streams, scope, () => '')
  }

  private argument(word: CommandArgument, scope: ShellScope): string[] {
    return word.type === 'Word' ? this.words.fields(word, scope) : [`${word.name}=${this.assign(word, scope)}`]
  }

  private assign(assignment: Assignment, scope: ShellScope): string {
    return this.flow.assign(assignment.name, () => this.setVariable(assignment, scope))
  }

  private setVariable({ name, value, append, index }: Assignment, scope: ShellScope): string {
    let values: string[]
    if (value.type === 'ArrayValue') {
      const elements = value.elements.flatMap((word) => this.words.fields(word, scope))
      values = append ? [...(scope.variables[name] ?? []), ...elements] : elements
    } else values = [(append ? variable(name, scope) : '') + this.words.text(value, scope)]
    scope.variables[name] = this.budget.pay(index ? [this.words.scan(index, scope)] : values)
    return values.join(' ')
  }

  private streams(redirects: readonly Redirection[], scope: ShellScope, stdin: string): Streams {
    const streams: Streams = { stdin, reads: [], writes: [] }
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') streams.stdin = this.words.heredoc(redirect, scope)
      else this.redirect(redirect, streams, scope)
    }
    return streams
  }

  private redirect(redirect: Exclude<Redirection, { type: 'HereDoc' }>, streams: Streams, scope: ShellScope): void {
    const target = this.words.text(redirect.target, scope)
    const { operator, descriptor } = redirect
    const isOutput = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1)
    if (operator === '<<<') streams.stdin = `${target}\n`
    else if (operator.endsWith('&') && (target === '1' || /^(\d*-?|\uFFFD)$/.test(target)))
      streams.toErrors ||= isOutput
    else if (operator === '<') {
      streams.reads.push(target)
      streams.stdin = this.contentOf(target, scope) ?? UNKNOWN
    } else {
      streams.writes.push(target)
      if (isOutput) streams.stdout = { file: locate(scope.cwd, target), append: operator.endsWith('>>') }
    }
  }

  private list(command: ShellCommand, streams: Streams): void {
    this.flow.connect(command, redirectionOf(streams))
    this.commands.push(command)
  }

  private contentOf(file: string, scope: ShellScope): string | undefined {
    return this.contents.size ? this.contents.get(locate(scope.cwd, file) ?? '') : undefined
  }

  /** Reads something that is no program, and lists its redirections as a command without a name. */
  around(streams: Streams, scope: ShellScope, read: () => string): string {
    const start = { ...scope }
    const output = read()
    if (streams.reads.length || streams.writes.length) {
      this.list(describe([], start, { ...streams, stdin: output || UNKNOWN }, () => undefined).command, streams)
    }
    return this.deliver(output, streams)
  }

  private deliver(output: string, { stdout }: Streams): string {
    if (!stdout) return output
    if (stdout.file) {
      this.sinks.get(stdout.file)?.(output)
      const before = stdout.append ? (this.contents.get(stdout.file) ?? '') : ''
      // A download that was saved can be looked at before it runs.
      this.contents.set(stdout.file, before + output.replaceAll(DOWNLOADED, UNKNOWN))
    }
    return ''
  }

  call(argv: string[], shell: ShellScope, streams: Streams, env: Record<string, string> = {}): string {
    const name = argv[0] ?? ''
    const body = shell.functions[name]
    if (body && !this.running.has(body)) {
      return this.around(streams, shell, () => this.callFunction(body, argv, shell, streams.stdin))
    }
    const scope = this.child(shell, { env })
    const inner = unwrap(this.budget.pay(argv))
    if (inner) return this.budget.descend(() => this.call(inner.argv, wrapped(this.child(scope, inner), argv), streams))

    this.budget.spend(streams.stdin.length + (ARGUMENT_COST + (scope.cwd?.length ?? 0)) * argv.length)
    const { command, effects } = describe(argv, scope, streams, (file) => this.contentOf(file, scope))
    this.list(command, streams)
    const builtin = builtinOf(command.program)
    if (builtin) {
      this.budget.spend(Object.keys(shell.env).length * 100 + (shell.parameters?.length ?? 0))
      builtin(argv.slice(1), shell, streams.stdin)
      return ''
    }
    const inPlace = name === 'eval' || name === 'source' || name === '.'
    const parent = effects.launches?.length ? launcher(wrapped(scope, argv), command, effects) : scope
    const outputs = effects.launches?.map((launch) => {
      const stdin = launch.stdin ?? streams.stdin
      if (!inPlace || !('script' in launch)) return this.launch(launch, parent, stdin)
      const { wrappers } = shell
      shell.wrappers = parent.wrappers
      const output = this.script(launch.script, shell, stdin)
      shell.wrappers = wrappers
      return output
    })
    return this.finish(effects, outputs, scope, streams)
  }

  /** Sends on what a program prints. `outputs` are those of the programs that it launched. */
  private finish(effects: Effects, outputs: string[] | undefined, scope: ShellScope, streams: Streams): string {
    for (const file of this.sinks.size ? (effects.writes ?? []) : []) {
      if (effects.output) this.sinks.get(locate(scope.cwd, file) ?? '')?.(effects.output)
    }
    const unknown = streams.stdin.includes(DOWNLOADED) ? DOWNLOADED : UNKNOWN
    return this.deliver(effects.output ?? (outputs?.length ? outputs.join('') : `${unknown}\n`), streams)
  }

  private callFunction(body: SyntaxNode, argv: string[], scope: ShellScope, stdin: string): string {
    const { parameters } = scope
    scope.parameters = argv
    this.running.add(body)
    const output = this.node(body, scope, stdin)
    this.running.delete(body)
    scope.parameters = parameters
    return output
  }

  private launch(launch: StartedByProgram, parent: ShellScope, stdin: string): string {
    const scope = this.child(subshell(parent), launch)
    return this.budget.descend(() => {
      if ('argv' in launch) return this.call(launch.argv, scope, { stdin, reads: [], writes: [] })
      return this.script(launch.script, { ...scope, parameters: launch.parameters }, stdin, launch.dialect)
    })
  }

  /** The scope of a process that is started with other variables or in another folder. */
  private child(parent: ShellScope, { env = {}, folder }: Pick<StartedByProgram, 'env' | 'folder'>): ShellScope {
    const settings = Object.entries(env)
    if (!settings.length && folder === undefined) return parent
    this.budget.spend(Object.keys(parent.env).length * 100)
    const scope = { ...subshell(parent), env: { ...parent.env } }
    for (const [name, value] of settings) {
      scope.variables[name] = [value]
      scope.env[name] = published(value)
    }
    if (folder !== undefined) scope.cwd = locate(parent.cwd, folder)
    return scope
  }
}
