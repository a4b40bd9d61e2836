// Works out PowerShell's expressions. Each value is a list of strings.
import { homeFolder } from '../../system/paths.ts'
import type { CommonReader } from '../dialect.ts'
import type { ShellScope } from '../scope.ts'
import { UNKNOWN } from '../unknown.ts'
import { computedBy, operate, stepOfMethod, unknownFrom } from './dotnet.ts'
import type { Argument } from './parameters.ts'
import { environmentValue, setEnvironment, streamsOf } from './places.ts'
import { fromLines, takeStep } from './step.ts'
import type { Node, NodeOf } from './syntax.ts'

const CONSTANTS = new Map([
  ['null', []],
  ['true', ['True']],
  ['false', ['False']],
])

/** The `$` keeps PowerShell's variables apart from the environment's, which share the table. */
const keyOf = (name: string): string => `$${name === 'psitem' ? '_' : name}`

export function setVariable(name: string, values: string[], scope: ShellScope): void {
  if (name.startsWith('env:')) setEnvironment(name.slice(4), values.join(' '), scope)
  else scope.variables[keyOf(name)] = values
}

/** The expression that a statement consists of, if it is no more than that. */
export function soleExpression(node: Node): Node | undefined {
  const [stage, more] = node.type === 'pipeline' ? node.stages : []
  return stage && !more && stage.node.type !== 'command' && stage.redirects.length === 0 ? stage.node : undefined
}

export class Values {
  /** The hash tables in variables, as the arguments that `@name` makes of them. */
  private readonly tables = new Map<string, Argument[]>()

  /** `run` reads a statement, and returns what it prints. */
  constructor(
    private readonly host: CommonReader,
    private readonly run: (node: Node, scope: ShellScope) => string,
  ) {}

  of(node: Node, scope: ShellScope): string[] {
    const { budget } = this.host
    return budget.pay(budget.descend(() => this.evaluate(node, scope), 40))
  }

  text(node: Node, scope: ShellScope): string {
    return this.of(node, scope).join(' ')
  }

  arguments(node: Node, scope: ShellScope): Argument[] {
    if (node.type === 'parameter') return [{ name: node.name, values: node.value && this.of(node.value, scope) }]
    const table = node.type === 'splat' ? this.tables.get(node.name) : undefined
    this.host.budget.spend((table?.length ?? 0) * 100)
    return table ?? [{ values: this.of(node, scope) }]
  }

  assign({ target, operator, value }: NodeOf<'assignment'>, scope: ShellScope): string[] {
    // In a list of parameters, a default belongs to the last name before it.
    const last = target.type === 'list' ? target.items.at(-1) : target
    const variable = last?.type === 'type' ? last.operand : last
    const name = variable?.type === 'variable' ? variable.name : ''
    const source = soleExpression(value)
    this.tables.delete(name)
    return this.host.flow.assign(name, () => {
      if (!name) this.of(target, scope)
      if (source?.type === 'table') this.tables.set(name, this.entries(source, scope))
      const given = source?.type === 'table' ? [UNKNOWN] : this.of(value, scope)
      const values = operator === '=' ? given : operate(this.variable(name, scope), operator.slice(0, -1), given)
      this.host.budget.spend(Object.keys(scope.env).length * 100)
      setVariable(name, this.host.budget.pay(values), scope)
      return values
    })
  }

  private evaluate(node: Node, scope: ShellScope): string[] {
    switch (node.type) {
      case 'text':
        return [node.value]
      case 'joined':
        return [node.parts.map((part) => this.text(part, scope)).join('')]
      case 'variable':
      case 'splat':
        return this.variable(node.name, scope)
      case 'list':
        return node.items.flatMap((item) => this.of(item, scope))
      case 'group':
        return node.body.flatMap((statement) => this.of(statement, scope))
      case 'table':
        return unknownFrom(this.entries(node, scope).flatMap(({ values = [] }) => values))
      case 'type':
        return this.cast(node, scope)
      case 'member':
        return this.member(node, scope)
      case 'index':
        return this.element(this.of(node.target, scope), this.text(node.index, scope))
      case 'operation':
        return node.rest.reduce(
          (left, [operator, right]) => this.host.budget.pay(operate(left, operator, this.of(right, scope))),
          this.of(node.first, scope),
        )
      case 'assignment':
        return this.assign(node, scope)
      default: {
        const expression = soleExpression(node)
        return expression ? this.of(expression, scope) : this.captured(() => this.run(node, scope))
      }
    }
  }

  private captured(read: () => string): string[] {
    return fromLines(this.host.flow.substitute(read))
  }

  private cast({ name, operand }: NodeOf<'type'>, scope: ShellScope): string[] {
    const values = operand ? this.of(operand, scope) : [UNKNOWN]
    return name === 'void' ? [] : values
  }

  private element(values: string[], index: string): string[] {
    const found = values.length > 1 && /^\d+$/.test(index) ? values[Number(index)] : undefined
    return found === undefined ? unknownFrom(values) : [found]
  }

  private entries({ entries }: NodeOf<'table'>, scope: ShellScope): Argument[] {
    return entries.map(([key, value]) => ({ name: this.text(key, scope), values: this.of(value, scope) }))
  }

  private variable(name: string, scope: ShellScope): string[] {
    const constant = CONSTANTS.get(name)
    if (constant) return constant
    if (name === 'pwd') return [scope.cwd ?? UNKNOWN]
    if (name === 'home') return [homeFolder()]
    const isEnvironment = name.startsWith('env:')
    this.host.flow.expand(isEnvironment ? name.slice(4).toUpperCase() : name)
    if (isEnvironment) return [environmentValue(name.slice(4), scope)]
    return scope.variables[keyOf(name)] ?? [UNKNOWN]
  }

  private member({ target, name, args }: NodeOf<'member'>, scope: ShellScope): string[] {
    const type = target.type === 'type' && !target.operand ? target.name : undefined
    const key = (type ? `${type}::${name}` : name).toLowerCase()
    const values = this.of(target, scope)
    const given = args?.map((arg) => this.text(arg, scope)) ?? []
    const computed = computedBy(key)
    if (computed) return computed(values, given)
    if (!args) return unknownFrom(values)
    // A method that is not known could do anything, so it is listed too.
    const step = stepOfMethod(key)?.(values, given) ?? { output: unknownFrom([...values, ...given])[0] }
    const written = [type ? `[${type}]::${name}` : `.${name}`, ...given]
    return this.captured(() => takeStep(step, written, this.host, scope, streamsOf(UNKNOWN)))
  }
}
