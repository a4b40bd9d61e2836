// PowerShell's expressions, and the arguments of its commands.
import type { WorkLimit } from '../budget.ts'
import type { Scanner } from './scanner.ts'
import { Strings } from './strings.ts'
import { type Node, text } from './syntax.ts'

const BLANK = /[^\S\r\n]+|`\r?\n|<#.*?(?:#>|$)|#[^\r\n]*/sy
const OPERATOR = /[-\u2013-\u2015]([a-z]+)|(\.\.|\?\?(?!=)|[?:]|[-+/%](?![=])|\*(?![=>]))/iy
const PREFIX = /!|,|\+\+?|--?(?![a-z])|-(?:b?not|split|join)\b/iy
const TYPE = /\[([a-z_][\w.+`]*(?:\[[\w.,[\] ]{0,200}?\])?)\]/iy
const PARAMETER = /[-\u2013-\u2015]([a-z_?][^\s;|&,(){}:'"$`]*)(:|(?=[\s;|&,(){}]|$))/iy

/** The statements that an expression can hold. */
export interface Statements {
  /** Up to and past `closer`. */
  statements(closer: string): Node[]
  statement(): Node
}

export class Expressions {
  private readonly strings: Strings

  constructor(
    private readonly scanner: Scanner,
    private readonly budget: WorkLimit,
    private readonly parser: Statements,
  ) {
    this.strings = new Strings(scanner, () => this.group())
  }

  skipBlanks(): void {
    while (this.scanner.take(BLANK));
  }

  skipLines(): void {
    do this.skipBlanks()
    while (this.scanner.take(/[\r\n]+/y))
  }

  /** Operators are kept in their order, without precedence. */
  expression(withCommas = true): Node {
    const operand = (): Node => (withCommas ? this.list(() => this.unary()) : this.unary())
    const first = operand()
    const rest: [string, Node][] = []
    for (;;) {
      this.skipBlanks()
      const [, word, sign] = this.scanner.take(OPERATOR) ?? []
      const operator = word?.toLowerCase() ?? sign
      if (!operator) return rest.length ? { type: 'operation', first, rest } : first
      this.skipLines()
      rest.push([operator, operand()])
    }
  }

  /** One argument of a command, which may be a list. */
  argument(): Node {
    const [, name, colon] = this.scanner.take(PARAMETER) ?? []
    if (!name) return this.list(() => this.word())
    if (!colon) return { type: 'parameter', name }
    this.skipBlanks()
    return { type: 'parameter', name, value: this.list(() => this.word()) }
  }

  word(): Node {
    const { scanner, strings } = this
    const splat = scanner.take(/@(\w+)(?=[\s;|&)}]|$)/y)?.[1]
    if (splat) return { type: 'splat', name: splat.toLowerCase() }
    const expands = scanner.sees(/\$(?!\()/y)
    const start = this.value()
    if (!start) return strings.bare()
    const node = this.postfix(start)
    // `$HOME\x` is one word, and `"a"b` or `(a)b` two.
    return expands && node === start && scanner.sees(/[^\s;|&,(){}>]/y) ? strings.bare([node]) : node
  }

  private list(item: () => Node): Node {
    const items = [item()]
    for (this.skipBlanks(); this.scanner.skip(','); this.skipBlanks()) {
      this.skipLines()
      items.push(item())
    }
    return items.length > 1 ? { type: 'list', items } : (items[0] as Node)
  }

  private unary(): Node {
    return this.budget.descend(() => {
      const prefix = this.scanner.take(PREFIX)?.[0]
      if (!prefix)
        return this.typed() ?? this.postfix(this.value() ?? text(this.scanner.take(/\w*(?:\.\d+)?/y)?.[0] ?? ''))
      this.skipBlanks()
      const operand = this.unary()
      return prefix === ',' ? operand : { type: 'operation', first: text(''), rest: [['not', operand]] }
    }, 40)
  }

  /** A type with a static member, a cast, or an attribute. */
  private typed(): Node | undefined {
    const { scanner } = this
    if (scanner.next !== '[') return undefined
    const given = scanner.take(TYPE)?.[1] ?? this.attribute()
    const name = given.toLowerCase().replace(/^system\./, '')
    if (scanner.sees(/::/y)) return this.postfix({ type: 'type', name })
    this.skipBlanks()
    return { type: 'type', name, operand: scanner.sees(/[$@(['"{\d]/y) ? this.unary() : undefined }
  }

  /** Such as `[Parameter(Mandatory)]`. What it is given is constant. */
  private attribute(): string {
    return this.scanner.take(/\[(?:\w+\([^\n]{0,200}?\)\])?/y)?.[0] ?? ''
  }

  private value(): Node | undefined {
    const { scanner, strings } = this
    if (scanner.skip('(') || scanner.skip('@(')) return this.group()
    if (scanner.skip('{')) return { type: 'block', body: this.parser.statements('}') }
    if (scanner.skip('@{')) return this.budget.descend(() => this.table())
    return strings.quoted() ?? strings.expansion()
  }

  private group(): Node {
    return { type: 'group', body: this.parser.statements(')') }
  }

  private table(): Node {
    const { scanner } = this
    const entries: [Node, Node][] = []
    for (this.skipLines(); scanner.next && !scanner.skip('}'); this.skipLines()) {
      if (scanner.skip(';')) continue
      const key = this.value() ?? text(scanner.take(/[\w.-]+|./sy)?.[0] ?? '')
      this.skipBlanks()
      scanner.skip('=')
      this.skipLines()
      entries.push([key, this.parser.statement()])
    }
    return { type: 'table', entries }
  }

  private postfix(start: Node): Node {
    const { scanner } = this
    for (let target = start; ; ) {
      const name = scanner.take(/(?:\??\.|::)(?:([a-z_]\w*)|'(\w+)'|"(\w+)"|\$\w+)/iy)
      if (name)
        target = { type: 'member', target, name: name[1] ?? name[2] ?? name[3] ?? '', args: this.methodArguments() }
      else if (scanner.skip('[')) {
        target = { type: 'index', target, index: this.expression() }
        scanner.skip(']')
      } else {
        scanner.take(/(?:\+\+|--)(?=[\s;)}]|$)/y)
        return target
      }
    }
  }

  private methodArguments(): Node[] | undefined {
    const { scanner } = this
    if (scanner.next === '{') return [this.unary()]
    if (!scanner.skip('(')) return undefined
    const args: Node[] = []
    for (this.skipLines(); scanner.next && !scanner.skip(')'); this.skipLines()) {
      const { at } = scanner
      if (!scanner.skip(',')) args.push(this.expression(false))
      if (scanner.at === at) break
    }
    return args
  }
}
