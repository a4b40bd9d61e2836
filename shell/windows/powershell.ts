// Follows a script the way PowerShell would. Each method takes what is piped in, and returns what would be printed.
import type { Streams } from '../describe.ts'
import type { CommonReader } from '../dialect.ts'
import { type ShellScope, subshell } from '../scope.ts'
import { UNKNOWN } from '../unknown.ts'
import { cmdletOf } from './cmdlets.ts'
import { type Argument, Parameters, wordsOf } from './parameters.ts'
import { parsePowerShell } from './parser.ts'
import { sendTo, streamsOf } from './places.ts'
import { programStep } from './programs.ts'
import { fromLines, takeStep } from './step.ts'
import type { Node, NodeOf, PipelineStage } from './syntax.ts'
import { setVariable, soleExpression, Values } from './values.ts'

/** The variables that a list of parameters declares. */
function declared(node: Node | undefined): string[] {
  if (node?.type === 'variable') return [node.name]
  if (node?.type === 'type') return declared(node.operand)
  if (node?.type === 'list') return node.items.flatMap(declared)
  if (node?.type === 'assignment') return [...declared(node.target), ...declared(node.value)]
  return node?.type === 'pipeline' ? declared(soleExpression(node)) : []
}

/** In Windows PowerShell `curl` and `wget` are `Invoke-WebRequest`. Its parameters give that away. */
function meant(word: string, args: Argument[]): string {
  const isAlias =
    /^(curl|wget)$/i.test(word) && args.some(({ name = '' }) => /^(uri|outfile|infile|useb.*)$/i.test(name))
  return isAlias ? 'iwr' : word
}

export class PowerShell {
  private readonly values: Values
  private readonly functions = new Map<string, NodeOf<'function'>>()
  private readonly running = new Set<Node>()
  /** The latest output that stands for files. */
  private files: string | undefined

  constructor(private readonly host: CommonReader) {
    this.values = new Values(host, (node, scope) => this.statement(node, scope, UNKNOWN))
  }

  script(text: string, scope: ShellScope, stdin: string): string {
    return this.statements(parsePowerShell(text, this.host.budget), scope, stdin)
  }

  private statements(body: Node[], scope: ShellScope, stdin: string): string {
    return body.map((node) => this.statement(node, scope, stdin)).join('')
  }

  private statement(node: Node, scope: ShellScope, stdin: string): string {
    const { budget, flow } = this.host
    const output = budget.descend(() => flow.command(() => this.visit(node, scope, stdin)))
    budget.spend(output.length)
    return output
  }

  private visit(node: Node, scope: ShellScope, stdin: string): string {
    switch (node.type) {
      case 'pipeline':
        return this.pipeline(node.stages, scope, stdin)
      // A block is taken to run where it stands, whoever gets it.
      case 'block':
        return this.statements(node.body, scope, stdin)
      case 'foreach':
        return this.each(
          node.variable,
          this.host.flow.assign(node.variable, () => this.values.of(node.items, scope)),
          [node.body],
          scope,
        )
      case 'keyword':
        return node.name === 'if' ? this.branches(node.parts, scope, stdin) : this.clauses(node, scope, stdin)
      case 'function':
        this.functions.set(node.name, node)
        return ''
      default:
        this.values.of(node, scope)
        return ''
    }
  }

  private clauses({ name, parts }: NodeOf<'keyword'>, scope: ShellScope, stdin: string): string {
    if (name === 'param' && this.running.size > 0) return ''
    return parts.map((part) => this.statement(part, scope, stdin)).join('')
  }

  /** Reads each branch from the same folder and variables. */
  private branches(parts: Node[], scope: ShellScope, stdin: string): string {
    const { alternatives } = this.host
    const tests = parts.filter((part) => part.type === 'group')
    const bodies: (Node | undefined)[] = parts.filter((part) => part.type === 'block')
    for (const test of tests) this.statement(test, scope, stdin)
    if (bodies.length <= tests.length) bodies.push(undefined)
    const start = scope.cwd
    const ends = new Set<string | undefined>()
    const output = alternatives.read(bodies, scope, (body) => {
      scope.cwd = start
      const printed = body ? this.statement(body, scope, stdin) : ''
      ends.add(scope.cwd)
      return printed
    })
    scope.cwd = alternatives.pick([...ends])
    return output
  }

  private each(variable: string, items: string[], bodies: Node[], scope: ShellScope): string {
    return this.host.budget.loop(items, UNKNOWN, (item) => {
      setVariable(variable, [item], scope)
      return this.statements(bodies, scope, UNKNOWN)
    })
  }

  private pipeline(stages: PipelineStage[], scope: ShellScope, stdin: string): string {
    const { flow } = this.host
    if (stages.length === 1) return this.stage(stages[0] as PipelineStage, scope, stdin)
    return flow.pipeline(stages, stdin, (stage, piped) => flow.command(() => this.stage(stage, scope, piped)))
  }

  private stage({ node, redirects }: PipelineStage, scope: ShellScope, stdin: string): string {
    const { host, values } = this
    host.budget.spend(stdin.length + 1000)
    const streams = streamsOf(stdin)
    for (const redirect of redirects) sendTo(streams, values.text(redirect.target, scope), redirect, scope)
    if (node.type === 'command') return this.command(node.words, scope, streams)
    // The value of an expression is printed.
    const printed = values.of(node, scope)
    if (printed.length === 0) return host.around(streams, scope, () => '')
    return host.call(['echo', printed.join('\n')], scope, streams)
  }

  private command([first, ...words]: Node[], scope: ShellScope, streams: Streams): string {
    const { host, values } = this
    if (!first) return ''
    const word = first.type === 'block' ? '' : values.text(first, scope)
    const blocks = [first, ...words].filter((node) => node.type === 'block')
    const loops = /^(foreach(-object)?|%)$/i.test(word)
    const inPlace = first.type === 'block' || (loops && blocks.length > 0)
    const args = words.flatMap((node) => (inPlace && node.type === 'block' ? [] : values.arguments(node, scope)))
    if (inPlace) {
      const read = (): string =>
        loops ? this.each('_', fromLines(streams.stdin), blocks, scope) : this.statements(blocks, scope, streams.stdin)
      return host.around(streams, scope, read)
    }
    const own = this.functions.get(word.toLowerCase())
    if (own && !this.running.has(own)) return host.around(streams, scope, () => this.callFunction(own, args, scope))
    return this.start(meant(loops ? 'Select-Object' : word, args), args, scope, streams)
  }

  private start(word: string, args: Argument[], scope: ShellScope, streams: Streams): string {
    const [name, cmdlet] = cmdletOf(word) ?? []
    if (!name || !cmdlet) {
      const { step, written } = programStep([word, ...wordsOf(args)])
      return takeStep(step, written, this.host, scope, streams)
    }
    const given = new Parameters(args, cmdlet)
    const { cwd } = scope
    const pipesFiles = streams.stdin === this.files
    this.host.budget.spend(streams.stdin.length * args.length)
    const step = given.has('whatif') ? {} : cmdlet.step({ given, cwd, stdin: streams.stdin, pipesFiles })
    const output = takeStep(step, [name, ...wordsOf(args)], this.host, scope, streams)
    if (cmdlet.listsFiles === true || (cmdlet.listsFiles && pipesFiles)) this.files = output
    // A folder that is not there is an error that stops nothing.
    const stops = /^stop$/i.test(given.one('erroraction') ?? scope.variables.$erroractionpreference?.[0] ?? '')
    if (scope.cwd !== cwd && name !== 'Pop-Location' && !stops) scope.cwdIfCdFails = cwd
    return output
  }

  private callFunction(definition: NodeOf<'function'>, args: Argument[], caller: ShellScope): string {
    const names = definition.parameters.flatMap(declared)
    this.host.budget.spend(names.length * (args.length + 1) * 40)
    const given = new Parameters(args, { positional: names.join(' ') })
    const scope = subshell(caller)
    for (const node of definition.parameters) this.values.of(node, scope)
    for (const name of names) if (given.has(name)) setVariable(name, given.all(name), scope)
    setVariable('args', names.length ? given.rest : wordsOf(args), scope)
    this.running.add(definition)
    const output = this.statements(definition.body, scope, UNKNOWN)
    this.running.delete(definition)
    caller.cwd = scope.cwd
    return output
  }
}
