import { join } from 'node:path'
import type { HereDoc, ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from 'unbash'
import { forEachChild } from 'unbash'
import { expandBraces, markBraces } from './braces.ts'
import type { WorkLimit } from './budget.ts'
import type { Flow } from './flow.ts'
import { type ShellScope, valuesOf, variable } from './scope.ts'
import { isKnown, UNKNOWN } from './unknown.ts'

/** While a word is put together: where it splits, and that a field stays even if it is empty. */
const SPLIT = '\uF8F4'
const KEEP = '\uF8F5'

export interface Substitutions {
  budget: WorkLimit
  flow: Flow
  /** Reads a nested script and returns what it prints. */
  substitute(script: ParsedScript | undefined, scope: ShellScope): string
  /** The name of a pipe that holds `text`. */
  pipeWith(text: string): string
  /** The name of a pipe that feeds `script`. */
  pipeTo(script: ParsedScript | undefined, scope: ShellScope): string
}

/** Turns words into the text that a program receives. */
export class Words {
  constructor(private readonly reader: Substitutions) {}

  /** The arguments that `word` becomes. */
  fields(word: Word, scope: ShellScope): string[] {
    const { budget } = this.reader
    const fields = this.word(word, scope, true).split(SPLIT)
    return budget.pay(fields.flatMap((field) => (field ? expandBraces(field.replaceAll(KEEP, ''), budget) : [])))
  }

  /** `word` where the shell does not split it, as in an assignment. */
  text(word: Word | undefined, scope: ShellScope): string {
    return word ? unsplit(this.word(word, scope, false)) : ''
  }

  heredoc({ body, delimiter, operator }: HereDoc, scope: ShellScope): string {
    let text = body.text
    if (!delimiter?.quoted) {
      text = body.parts ? unsplit(this.parts(body.parts, scope, false)) : text.replace(/\\([$`\\])|\\\n/g, '$1')
    }
    this.reader.budget.spend(text.length)
    return operator === '<<-' ? text.replace(/^\t+/gm, '') : text
  }

  /** Reads the substitutions inside something whose value is of no use to us. */
  scan(node: SyntaxNode, scope: ShellScope): string {
    if (node.type === 'Script') this.reader.substitute(node, scope)
    else this.reader.budget.descend(() => forEachChild(node, (child) => this.scan(child, scope)), 40)
    return UNKNOWN
  }

  private word(word: Word, scope: ShellScope, split: boolean): string {
    const text = word.parts ? this.parts(word.parts, scope, split) : word.value
    this.reader.budget.spend(text.length)
    if (!word.text.includes('~')) return text
    const [tilde, name = '', user = ''] = /^(\w+=)?~([\w+-]*)(?=\/|$)/.exec(word.text) ?? []
    return tilde ? name + homeOf(user, scope) + text.slice(tilde.length) : text
  }

  private parts(parts: readonly WordPart[], scope: ShellScope, split: boolean): string {
    const { budget } = this.reader
    return budget.descend(() => parts.map((part) => budget.pay([this.part(part, scope, split)])).join(''), 0)
  }

  private part(part: WordPart, scope: ShellScope, split: boolean): string {
    const expanded = (values: string[]): string => {
      const text = values.join(SPLIT)
      return split ? text.replace(/[ \t\n]+/g, SPLIT) : text
    }
    switch (part.type) {
      case 'Literal':
      case 'Glob':
        return part.value
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return KEEP + part.value
      case 'DoubleQuoted':
      case 'LocaleString':
        return (part.text === '"$@"' ? '' : KEEP) + this.parts(part.parts, scope, false)
      case 'SimpleExpansion':
        this.reader.flow.expand(part.text.slice(1))
        return expanded(part.text === '$@' ? valuesOf('@', scope) : [scalar(part.text.slice(1), scope)])
      case 'ParameterExpansion':
        if (givesValue(part)) this.reader.flow.expand(part.parameter)
        return expanded(this.parameter(part, scope))
      case 'CommandExpansion':
        return expanded([this.reader.substitute(part.script, scope).trimEnd()])
      case 'ProcessSubstitution':
        if (part.operator === '>') return this.reader.pipeTo(part.script, scope)
        return this.reader.pipeWith(this.reader.substitute(part.script, scope))
      case 'BraceExpansion': {
        const mark = split ? markBraces : String
        const inside = part.parts?.map((inner) =>
          inner.type === 'Literal' ? mark(inner.value) : this.parts([inner], scope, split),
        )
        return inside ? mark('{') + inside.join('') + mark('}') : mark(part.text)
      }
      case 'ExtendedGlob':
        this.scan(part, scope)
        return part.operator === '!' ? '*' : UNKNOWN
      case 'ArithmeticExpansion':
        return this.scan(part, scope)
    }
  }

  private parameter(part: ParameterExpansionPart, scope: ShellScope): string[] {
    const { parameter, prefix, index, operation } = part
    const whole = parameter === '@' || index?.text === '@' || index?.text === '*'
    if (prefix || (index && !whole && !/^\d+$/.test(index.text))) return [this.scan(part, scope)]
    const all = valuesOf(parameter, scope)
    const values = whole ? all : [index ? (all[Number(index.text)] ?? UNKNOWN) : scalar(parameter, scope)]
    return operation ? this.operate(part, values, scope) : values
  }

  private operate(part: ParameterExpansionPart, values: string[], scope: ShellScope): string[] {
    const { operation } = part
    const value = values.join(' ')
    if (operation?.type === 'Default' && !operation.operator.endsWith('+')) {
      const fallback = this.text(operation.operand, scope)
      return (value === UNKNOWN || !value) && !operation.operator.endsWith('?') ? [fallback] : values
    }
    if (operation?.type === 'Remove' && operation.operator === '%') {
      return [withoutSuffix(value, this.text(operation.operand, scope))]
    }
    return [this.scan(part, scope)]
  }
}

/** `${#name}`, `${name:+set}` and `${name:0:4}` only tell something about the value. */
function givesValue({ text }: ParameterExpansionPart): boolean {
  return !/^\$\{(#|\w+(:?\+|:0?:\d\}))/.test(text)
}

function scalar(name: string, scope: ShellScope): string {
  return name === '*' ? valuesOf(name, scope).join(' ') : variable(name, scope)
}

function unsplit(text: string): string {
  return text.replaceAll(KEEP, '').replaceAll(SPLIT, ' ')
}

function homeOf(user: string, scope: ShellScope): string {
  if (user === '+' || user === '-') return variable(user === '+' ? 'PWD' : 'OLDPWD', scope)
  const home = variable('HOME', scope)
  return user ? join(home, '..', user) : home
}

/** `${value%pattern}`, for a pattern that is plain text with at most a `*` at its end. */
function withoutSuffix(value: string, pattern: string): string {
  const plain = pattern.replace(/\*$/, '')
  if (/[*?[]/.test(plain) || !isKnown(plain) || plain.length > 100) return UNKNOWN
  const at = value.lastIndexOf(plain)
  return at >= 0 && (plain !== pattern || value.endsWith(plain)) ? value.slice(0, at) : value
}
