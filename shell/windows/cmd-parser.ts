// cmd.exe's grammar. Words keep their quotes and variables, which are dealt with when a command runs.
import type { WorkLimit } from '../budget.ts'
import { Scanner } from './scanner.ts'

export interface CmdRedirect {
  operator: string
  target: string
}

export type CmdStage = { redirects: CmdRedirect[] } & (
  | { words: string[] }
  | { body: CmdPipeline[] }
  /** `for <options> %x in (<set>) do <body>`. */
  | { variable: string; options: string; set: string; each: CmdPipeline[] }
)
export type CmdPipeline = CmdStage[]

const WORD = String.raw`(?:"[^"\r\n]*"?|[^\s"=&|<>()])+`
const CONDITION = new RegExp(
  String.raw`if\s+(?:/i\s+)?(?:not\s+)?(?:(?:exist|defined|errorlevel)\s+${WORD}|${WORD}(?:\s*==\s*|\s+(?:equ|neq|lss|leq|gtr|geq)\s+)${WORD})|else\b|call\s`,
  'iy',
)
const LOOP = /for\s+([^%\r\n]{0,200})%%?([a-z])\s+in\s*\(([^\r\n]{0,1000}?)\)\s*do\b/iy

export function parseCmd(script: string, budget: WorkLimit): CmdPipeline[] {
  return new Parser(new Scanner(script), budget).pipelines(false, false)
}

class Parser {
  constructor(
    private readonly scanner: Scanner,
    private readonly budget: WorkLimit,
  ) {}

  /** Up to the `)` of the group that is open, or with `oneLine` to the end of the line. */
  pipelines(inGroup: boolean, oneLine: boolean): CmdPipeline[] {
    const { scanner } = this
    const found: CmdPipeline[] = []
    for (;;) {
      scanner.take(oneLine ? /[ \t&|@;,]*/y : /[\s&|@;,]*/y)
      if (!scanner.next || (inGroup && scanner.next === ')') || scanner.sees(/[\r\n]/y)) return found
      if (scanner.take(/(?:rem\b|:)[^\r\n]*|\)|\s/iy) || scanner.take(CONDITION)) continue
      const stages = [this.stage(inGroup)]
      while (scanner.take(/\|(?!\|)\s*/y)) stages.push(this.stage(inGroup))
      found.push(stages)
    }
  }

  private stage(inGroup: boolean): CmdStage {
    return this.budget.descend(() => {
      const { scanner } = this
      const redirects: CmdRedirect[] = []
      const [, options = '', variable, set = ''] = scanner.take(LOOP) ?? []
      if (variable) return { variable, options, set, each: this.pipelines(inGroup, true), redirects }
      if (!scanner.skip('(')) return { words: this.words(inGroup, redirects), redirects }
      const body = this.pipelines(true, false)
      scanner.skip(')')
      while (this.redirect(inGroup, redirects));
      return { body, redirects }
    }, 200)
  }

  private words(inGroup: boolean, redirects: CmdRedirect[]): string[] {
    const words: string[] = []
    for (;;) {
      if (this.redirect(inGroup, redirects)) continue
      const word = this.word(inGroup)
      if (!word) return words
      words.push(word)
    }
  }

  private redirect(inGroup: boolean, redirects: CmdRedirect[]): boolean {
    const { scanner } = this
    scanner.take(/[^\S\r\n]*/y)
    if (scanner.take(/\d?[<>]&\d/y)) return true
    const operator = scanner.take(/(\d?(?:>>?|<))[ \t]*/y)?.[1]
    if (operator) redirects.push({ operator, target: this.word(inGroup) })
    return operator !== undefined
  }

  private word(inGroup: boolean): string {
    const { scanner } = this
    let word = ''
    for (;;) {
      const [, escaped, piece] = scanner.take(/\^(?:\r?\n)?(.?)|("[^"\r\n]*"?|[^\s"^&|<>)]+)/sy) ?? []
      const more = escaped ?? piece ?? (!inGroup && scanner.skip(')') ? ')' : undefined)
      if (more === undefined) return word
      word += more
    }
  }
}
