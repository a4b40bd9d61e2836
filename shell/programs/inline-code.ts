// Finds the calls in a one-liner that start a shell or touch a file. It tells code from strings and comments, and
// follows plain variables; it is no parser for these languages.

import { homeFolder } from '../../system/paths.ts'
import { byName } from '../arguments.ts'
import { LimitReached } from '../budget.ts'
import { tempFolder } from '../locate.ts'
import type { Effects, StartedByProgram } from '../program.ts'
import { UNKNOWN } from '../unknown.ts'

/** `perl` stands for Ruby and PHP too: backticks run a shell, and calls need no parentheses. */
export type Language = 'python' | 'javascript' | 'perl' | 'awk'
type Action = 'shell' | 'process' | 'tree' | 'remove' | 'write' | 'read' | 'open' | 'method' | 'copy'

const actionOf = byName<Action>({
  'system popen shell_exec passthru execSync getoutput getstatusoutput': 'shell',
  'exec spawn spawnSync execFile execFileSync run call check_call check_output Popen': 'process',
  'rmtree rm_rf rm_r remove_tree remove_dir removeSync emptyDirSync rimrafSync': 'tree',
  'rm rmSync rmdirSync unlink unlinkSync remove': 'remove',
  'writeFile writeFileSync appendFile appendFileSync writeTextFile file_put_contents': 'write',
  'readFile readFileSync readTextFile file_get_contents read readlines': 'read',
  'copy copy2 copyfile copytree move rename replace copyFile copyFileSync cpSync renameSync cp mv': 'copy',
  write: 'write',
  open: 'open',
  'write_text write_bytes read_text read_bytes': 'method',
})

/** In one argument list, and in all of them together. */
const MAX_TOKENS = 100
const MAX_TOTAL = 1_500_000

export function inlineCode(code: string, language: Language): Effects {
  return new Scan(code, language).effects()
}

/** A call of a function that `actionOf` knows. */
interface FunctionCall {
  name: string
  /** What stands before its dot. */
  owner: string
  /** Of its name, among the tokens. */
  at: number
  args: string[][]
}

class Scan {
  private readonly found: Required<Pick<Effects, 'launches' | 'removes' | 'writes' | 'reads'>> = {
    launches: [],
    removes: [],
    writes: [],
    reads: [],
  }
  private readonly tokens: string[]
  private readonly startsProcesses: boolean
  private readonly variables = new Map<string, string[]>()
  private total = 0

  constructor(
    code: string,
    private readonly language: Language,
  ) {
    this.tokens = tokenize(code, language)
    this.startsProcesses = language === 'perl' || /subprocess|child_process|Bun\./.test(code)
  }

  effects(): Effects {
    for (const [at, token] of this.tokens.entries()) {
      if (isString(token)) this.string(token, at)
      else this.name(token, at)
    }
    return this.found
  }

  private string(token: string, at: number): void {
    const isPiped = this.tokens[at + 1] === '|' && /^(getline|"(ba)?sh")$/.test(this.tokens[at + 2] ?? '')
    if (isPiped || (this.language === 'perl' && token[0] === '`'))
      this.found.launches.push({ script: stringValue(token) })
  }

  private name(name: string, at: number): void {
    const { tokens } = this
    const next = tokens[at + 1] ?? ''
    if (next === '=' && /^[\w$]/.test(name))
      this.variables.set(name, this.resolved(argumentsAt(tokens, at + 2, false)[0] ?? []))
    const action = actionOf(name)
    const enclosed = next === '('
    if (!action || (!enclosed && !(this.language === 'perl' && isString(next)))) return
    const args = argumentsAt(tokens, enclosed ? at + 2 : at + 1, enclosed).map((arg) => this.resolved(arg))
    const call = { name, at, args, owner: tokens[at - 1] === '.' ? (tokens[at - 2] ?? '') : '' }
    this.act(action, call)
  }

  private act(action: Action, call: FunctionCall): void {
    const { found } = this
    const { name, owner, args } = call
    const [first = [], second = []] = args
    switch (action) {
      case 'shell':
      case 'process':
        if (action === 'shell' || (this.startsProcesses && owner !== '/')) found.launches.push(launchOf(args))
        break
      case 'tree':
        found.removes.push({ path: pathValue(first), how: 'tree' })
        break
      case 'remove':
        this.remove(call)
        break
      case 'copy':
        // Strings, lists and dicts have methods of these names too.
        if (/^(shutil|os|fs|File|FileUtils)$/.test(owner) || name.endsWith('Sync')) found.writes.push(pathValue(second))
        break
      case 'write':
        if (writesFile(call)) found.writes.push(pathValue(first))
        break
      case 'read':
        found.reads.push(pathValue(first))
        break
      case 'open':
        this.open(call)
        break
      case 'method':
        found[name[0] === 'w' ? 'writes' : 'reads'].push(this.receiverPath(call))
    }
  }

  private remove(call: FunctionCall): void {
    const [first = [], second = []] = call.args
    if (call.name === 'remove' && call.owner !== 'os' && call.owner !== 'Deno') return
    const path = first.length ? pathValue(first) : this.receiverPath(call)
    this.found.removes.push({ path, how: second.includes('recursive') ? 'tree' : 'file' })
  }

  private open(call: FunctionCall): void {
    const [first = [], second = []] = call.args
    if (call.owner && /^["'](r\+|[wax])[bt+]*["']$/.test(first.join('')))
      this.found.writes.push(this.receiverPath(call))
    else this.found[/^["'`](r\+|[wax>])/.test(second.at(-1) ?? '') ? 'writes' : 'reads'].push(pathValue(first))
  }

  private receiverPath({ at }: FunctionCall): string {
    return pathValue(this.resolved(receiver(this.tokens, at)))
  }

  private resolved(part: string[]): string[] {
    const expanded = part.flatMap((token) => this.variables.get(token) ?? token)
    this.total += expanded.length
    if (this.total > MAX_TOTAL) throw new LimitReached('too large')
    return expanded.slice(0, MAX_TOKENS)
  }
}

/** A stream's `write` has an owner, or takes only the text. */
function writesFile({ name, owner, args }: FunctionCall): boolean {
  return name !== 'write' || /^(File|IO|Bun)$/.test(owner) || (!owner && !!args[1]?.length)
}

function tokenize(code: string, language: Language): string[] {
  const upTo = (end: string): string => String.raw`[^${end}\\]*(?:\\[^][^${end}\\]*)*`
  const skipped = [language === 'javascript' ? String.raw`//.*|/\*[^]*?(?:\*/|$)` : '#.*']
  if (language !== 'python') skipped.push(String.raw`(?<=[(=,~] ?|\b(?:if|unless) )/${upTo('/\n')}/`)
  if (language === 'perl') skipped.push(String.raw`\bs/${upTo('/')}/${upTo('/')}/`)
  // A string that is never closed still counts as one, which keeps the scan linear.
  const strings = [`"""[^]*?(?:"""|$)`, `'''[^]*?(?:'''|$)`, ...['"', "'", '`'].map((q) => `${q}${upTo(q)}${q}?`)]
  const pattern = new RegExp(String.raw`(${skipped.join('|')})|${strings.join('|')}|[\w$]+|==|=>|\S|\n`, 'g')
  const text = language === 'perl' ? code.replace(/(?:\bqx|%x)[({]([^(){}]*)[)}]/g, '`$1`') : code
  const tokens: string[] = []
  for (const [token, ignored] of text.matchAll(pattern)) if (!ignored) tokens.push(token)
  return tokens
}

/** The tokens of each argument, from `start` to the closing parenthesis or else the end of the statement. */
function argumentsAt(tokens: string[], start: number, enclosed: boolean): string[][] {
  const args: string[][] = [[]]
  let depth = 0
  for (let i = start; i < start + MAX_TOKENS && i < tokens.length; i++) {
    const token = tokens[i] as string
    depth += Number('([{'.includes(token)) - Number(')]}'.includes(token))
    const endsStatement = !enclosed && (token === ';' || token === '\n')
    if (depth < 0 || (depth === 0 && endsStatement)) break
    if (depth === 0 && token === ',') args.push([])
    else if (token !== '\n') args.at(-1)?.push(token)
  }
  return args
}

/** What a method is called on: `Path('x')` or a variable. */
function receiver(tokens: string[], method: number): string[] {
  return tokens[method - 2] === ')' && tokens[method - 4] === '('
    ? tokens.slice(method - 3, method - 2)
    : tokens.slice(Math.max(0, method - 2), method - 1)
}

function launchOf(args: string[][]): StartedByProgram {
  const folderAt = args.flat().indexOf('cwd')
  const folder = folderAt < 0 ? undefined : pathValue(args.flat().slice(folderAt + 2, folderAt + 3))
  const positional = args.filter((arg) => arg.length && arg[0] !== '{' && arg[1] !== '=' && !arg.includes('=>'))
  const argv = positional.flatMap((arg) => (arg[0] === '[' ? argumentsAt(arg, 1, true) : [arg])).map(textValue)
  return argv.length > 1 ? { argv, folder } : { script: argv[0] ?? '', folder }
}

function textValue(tokens: string[]): string {
  if (tokens.includes('split')) return stringValue(tokens.find(isString) ?? UNKNOWN)
  return tokens.includes('+') || isString(tokens[0] ?? '') ? pieces(tokens).join('') : pathValue(tokens)
}

function pathValue(tokens: string[]): string {
  const path = pieces(tokens).join(tokens.includes('+') ? '' : '/') || UNKNOWN
  return /^~(\/|$)/.test(path) ? homeFolder() + path.slice(1) : path
}

/** The strings and well-known folders in an expression. Any other value is unknown. */
function pieces(tokens: string[]): string[] {
  return tokens.flatMap((token, i) => {
    const text = isString(token) ? stringValue(token) : token
    if (text === 'HOME') return homeFolder()
    if (isString(token)) return tokens[i - 2] === 'require' ? [] : text
    const folder = folderNamed(token, tokens[i - 1])
    if (folder) return folder
    return /^[\w$]/.test(token) && !leadsOn(tokens[i + 1] ?? '') ? UNKNOWN : []
  })
}

/** Whether the name before `token` is only the start of a value. */
function leadsOn(token: string): boolean {
  return (token !== '' && '.([{:'.includes(token)) || isString(token)
}

function folderNamed(token: string, before: string | undefined): string | undefined {
  if (token === 'parent' && before === '.') return '..'
  if (token === 'home' || token === 'homedir') return homeFolder()
  if (/^(getcwd|cwd|pwd)$/.test(token)) return '.'
  if (/^(tmpdir|gettempdir)$/.test(token)) return tempFolder()
  return /^mkdtemp/.test(token) ? `${tempFolder()}/${UNKNOWN}` : undefined
}

function isString(token: string): boolean {
  return token[0] === '"' || token[0] === "'" || token[0] === '`'
}

function stringValue(token: string): string {
  const quotes = /^("""|''')/.test(token) ? 3 : 1
  return token
    .slice(quotes, -quotes)
    .replace(/[$#]?\{[\w.()]+\}/g, (slot) => (/home/i.test(slot) ? homeFolder() : UNKNOWN))
    .replace(/\\(.)/gs, (_, letter: string) => (letter === 'n' ? '\n' : letter))
}
