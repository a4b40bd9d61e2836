import { LimitReached } from '../budget.ts'
import { type Effects, type Invocation, type Programs, removals, type StartedByProgram } from '../program.ts'
import { UNKNOWN } from '../unknown.ts'
import { few, fill } from './fan-out.ts'

/** The files that have passed the tests so far: those called `name`, somewhere below `folder`. */
interface Selection {
  folder: string
  name: string
}

interface Group {
  entering: Selection[]
  /** What the alternatives before the last `-o` select. */
  earlier: Selection[]
  negated: boolean
}

const EVERYTHING: Selection[] = [{ folder: '', name: '*' }]

export const FIND: Programs = {
  'find gfind': { effects: ({ args }) => find(args.words) },
  'fd fdfind': { valued: '-e -t -d -E -g --extension --type --max-depth --exclude --glob', effects: fd },
}

function fd({ args }: Invocation): Effects {
  const at = args.words.findIndex((word) => /^(-[xX]|--exec(-batch)?)$/.test(word))
  const command = at < 0 ? [] : args.words.slice(at + 1).filter((word) => word !== ';')
  const [pattern, folder = '.'] = args.operands.filter((word) => !command.includes(word))
  const extension = args.value('-e', '--extension')
  const matched = pattern && pattern !== '.' ? UNKNOWN : '*'
  const found = `${folder}/**/${extension ? `*.${extension}` : (args.value('-g', '--glob') ?? matched)}`
  if (!command.length) return { output: `${found}\n` }
  return { launches: [{ argv: command.includes('{}') ? fill(command, '{}', found) : [...command, found] }] }
}

function find(all: string[]): Effects {
  const afterOptions = all.findIndex((word) => !/^-[HLPEXdsx]$/.test(word))
  const words = all.slice(Math.max(0, afterOptions))
  const first = words.findIndex((word) => /^[-(!]/.test(word))
  const given = first < 0 ? words : words.slice(0, first)
  return new Search(words, given.length ? few(given) : ['.']).effects(given.length)
}

/** Goes through the expression of one `find`. */
class Search {
  private at = 0
  private current = EVERYTHING
  private group: Group = { entering: EVERYTHING, earlier: [], negated: false }
  private readonly outer: Group[] = []
  private readonly deleted: string[][] = []
  private readonly printed: string[][] = []
  private readonly writes: string[] = []
  private readonly launches: StartedByProgram[] = []
  private readonly depth: string | undefined

  constructor(
    private readonly words: string[],
    private readonly roots: string[],
  ) {
    this.depth = words.includes('-maxdepth') ? words[words.indexOf('-maxdepth') + 1] : undefined
  }

  effects(start: number): Effects {
    const { words, launches, deleted, printed, writes } = this
    for (this.at = start; this.at < words.length; this.at++) {
      const word = words[this.at] as string
      const negated = words[this.at - 1] === '!' || words[this.at - 1] === '-not'
      const change = this.test(word)
      if (change && !negated) this.current = this.current.map((each) => ({ ...each, ...change }))
      this.regroup(word, negated)
      this.act(word)
      if (launches.length + deleted.length + printed.length > 1000) throw new LimitReached('too large')
    }
    if (!launches.length && !printed.length && !deleted.length) {
      this.closeGroup()
      printed.push(this.found())
    }
    const output = printed.length ? `${printed.flat().join('\n')}\n` : undefined
    return { removes: removals(deleted.flat(), 'tree'), writes, launches, output }
  }

  /** How `word` narrows the selection, if it does. */
  private test(word: string): Partial<Selection> | undefined {
    const { words } = this
    if (word === '-name' || word === '-iname') return { name: words[++this.at] ?? '*' }
    if (/^-i?(path|wholename)$/.test(word)) return byPath(words[++this.at] ?? '*', this.roots)
    const picksFew =
      /^-(empty|i?regex|xtype|inum|samefile|lname)$/.test(word) ||
      /^-(size 0|type l)$/.test(`${word} ${words[this.at + 1]}`)
    return picksFew && this.current.every(({ name }) => name === '*') ? { name: UNKNOWN } : undefined
  }

  private regroup(word: string, negated: boolean): void {
    const { group, current } = this
    if (word === '(') {
      this.outer.push(group)
      this.group = { entering: current, earlier: [], negated }
    } else if (word === ')') {
      this.closeGroup()
      this.group = this.outer.pop() ?? group
    } else if (word === '-o' || word === '-or' || word === ',') {
      group.earlier = [...group.earlier, ...current].slice(0, 64)
      this.current = group.entering
    }
  }

  private closeGroup(): void {
    const { negated, entering, earlier } = this.group
    this.current = negated ? entering : [...earlier, ...this.current].slice(0, 64)
  }

  private act(word: string): void {
    if (word === '-delete') this.deleted.push(this.found())
    else if (word === '-print' || word === '-print0') this.printed.push(this.found())
    else if (word === '-printf') this.printed.push([UNKNOWN])
    else if (/^-f(print[0f]?|ls)$/.test(word)) this.writes.push(this.words[++this.at] ?? '')
    else if (/^-(exec|ok)(dir)?$/.test(word)) this.launch()
  }

  private launch(): void {
    const { words } = this
    const ends = (at: number): boolean => words[at] === ';' || (words[at] === '+' && words[at - 1] === '{}')
    const start = ++this.at
    while (this.at < words.length && !ends(this.at)) this.at++
    const command = words.slice(start, this.at)
    for (const item of this.found()) this.launches.push({ argv: fill(command, '{}', item) })
  }

  private found(): string[] {
    return few(this.roots.flatMap((root) => this.current.map((each) => spell(root, each, this.depth))))
  }
}

function byPath(pattern: string, roots: string[]): Partial<Selection> {
  const root = roots.find((each) => pattern.startsWith(`${each}/`))
  const names = (root ? pattern.slice(root.length + 1) : pattern.replace(/^\*\//, '**/')).split('/')
  const name = names.pop()
  return name === '*' ? { folder: names.join('/') } : { folder: names.join('/'), name }
}

function spell(root: string, { folder, name }: Selection, depth: string | undefined): string {
  return depth === '0' ? root : [root, folder, depth === '1' ? '' : '**', name].filter(Boolean).join('/')
}
