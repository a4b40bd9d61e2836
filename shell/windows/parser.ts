// PowerShell's statements. Text that is not valid is passed over, so that what follows it is still read.
import type { WorkLimit } from '../budget.ts'
import { Expressions, type Statements } from './expressions.ts'
import { Scanner } from './scanner.ts'
import { type Node, type PipelineStage, type Redirect, text } from './syntax.ts'

const KEYWORD =
  /(?:if|while|for|foreach|switch|param|until)(?=\s*\(|\s+-\w+)|(?:do|try|catch|finally|trap|begin|process|end|default)(?=\s*[{[])|(?:function|filter|return|throw)(?=\s)/iy
const STARTS_EXPRESSION = /[$([{'"\u2018-\u201E!,+-]|@[({'"]|\d+(?:\.\d+)?(?:[kmgt]b)?(?![\w\\]|\.\w)/iy
const ENDS_STAGE = /[\r\n;|&)}]|$/y

export function parsePowerShell(script: string, budget: WorkLimit): Node[] {
  return new Parser(new Scanner(script), budget).statements('')
}

class Parser implements Statements {
  private readonly expressions: Expressions

  constructor(
    private readonly scanner: Scanner,
    private readonly budget: WorkLimit,
  ) {
    this.expressions = new Expressions(scanner, budget, this)
  }

  statements(closer: string): Node[] {
    const { scanner, expressions } = this
    const body: Node[] = []
    for (expressions.skipLines(); scanner.next && !(closer && scanner.skip(closer)); expressions.skipLines()) {
      if (scanner.take(/[;|)}]|&&|&(?=\s*(?:[\r\n;)}]|$))/y)) continue
      const { at } = scanner
      body.push(this.statement())
      if (scanner.at === at) scanner.at++
    }
    return body
  }

  statement(): Node {
    return this.budget.descend(() => {
      const keyword = this.scanner.take(KEYWORD)?.[0].toLowerCase()
      if (!keyword) return this.pipeline()
      this.expressions.skipBlanks()
      if (keyword === 'return' || keyword === 'throw') return this.statement()
      if (keyword === 'function' || keyword === 'filter') return this.definition()
      return (keyword === 'foreach' && this.loop()) || { type: 'keyword', name: keyword, parts: this.clauses(keyword) }
    }, 200)
  }

  /** The conditions and blocks after a keyword. */
  private clauses(keyword: string): Node[] {
    const { scanner, expressions } = this
    const parts: Node[] = []
    do {
      expressions.skipLines()
      while (scanner.take(/-\w+\s*|\[[\w.]+\][\s,]*/y));
      if (scanner.skip('(')) parts.push({ type: 'group', body: this.statements(')') })
      if (keyword === 'param') break
      expressions.skipLines()
      if (scanner.skip('{')) parts.push({ type: 'block', body: this.statements('}') })
      expressions.skipLines()
    } while (keyword === 'if' && scanner.take(/else(?:if)?(?![\w-])/iy))
    return parts
  }

  private loop(): Node | undefined {
    const variable = this.scanner.take(/\(\s*\$(\w+)\s+in\b/iy)?.[1]?.toLowerCase()
    if (!variable) return undefined
    const items: Node = { type: 'group', body: this.statements(')') }
    return { type: 'foreach', variable, items, body: this.clauses('foreach')[0] ?? text('') }
  }

  private definition(): Node {
    const name = this.scanner.take(/(?:\w+:)?([^\s({]*)/y)?.[1]?.toLowerCase() ?? ''
    const parts = this.clauses('function')
    const body = parts.find((part) => part.type === 'block')?.body ?? []
    const declared = body.find((node) => node.type === 'keyword' && node.name === 'param')
    const list = (declared?.type === 'keyword' ? declared.parts : parts).find((part) => part.type === 'group')
    return { type: 'function', name, parameters: list?.body ?? [], body }
  }

  private pipeline(): Node {
    const { scanner, expressions } = this
    const first = this.stage()
    const operator = first.node.type === 'command' ? undefined : scanner.take(/(?:[-+*/%]|\?\?)?=/y)?.[0]
    if (operator) {
      expressions.skipLines()
      return { type: 'assignment', target: first.node, operator, value: this.statement() }
    }
    const stages = [first]
    while (scanner.take(/(?:\r?\n[ \t]*)?\|(?!\|)/y)) {
      expressions.skipLines()
      stages.push(this.stage())
    }
    return { type: 'pipeline', stages }
  }

  private stage(): PipelineStage {
    const { scanner, expressions } = this
    const redirects: Redirect[] = []
    if (scanner.sees(STARTS_EXPRESSION)) {
      const node = expressions.expression()
      while (this.redirect(redirects)) expressions.skipBlanks()
      return { node, redirects }
    }
    if (scanner.take(/&|\.(?=[\s$({'"])/y)) expressions.skipBlanks()
    const words = [expressions.word()]
    for (expressions.skipBlanks(); !scanner.sees(ENDS_STAGE); expressions.skipBlanks()) {
      const verbatim = scanner.take(/--%\s([^\r\n|]*)/y)?.[1]?.match(/"[^"]*"|\S+/g)
      for (const word of verbatim ?? []) words.push(text(word.replaceAll('"', '')))
      if (!verbatim && !this.redirect(redirects)) words.push(expressions.argument())
    }
    return { node: { type: 'command', words }, redirects }
  }

  private redirect(redirects: Redirect[]): boolean {
    if (this.scanner.take(/[1-6*]>&[12]/y)) return true
    const [operator, stream, arrows] = this.scanner.take(/([1-6*]?)(>>?)/y) ?? []
    if (!operator) return false
    this.expressions.skipBlanks()
    const output = stream === '' || stream === '1' || stream === '*'
    redirects.push({ output, append: arrows === '>>', target: this.expressions.word() })
    return true
  }
}
