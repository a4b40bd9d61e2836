import { Arguments, byName } from './arguments.ts'
import { locate } from './locate.ts'
import { type ShellScope, variable } from './scope.ts'
import { published, UNKNOWN } from './unknown.ts'

type Builtin = (args: string[], scope: ShellScope, stdin: string) => void

/** The commands that change the shell's own state. */
export const builtinOf = byName<Builtin>({
  'cd chdir': changeFolder,
  pushd: (args, scope) => {
    scope.pushed = { cwd: scope.cwd, below: scope.pushed }
    changeFolder(args.length ? args : [UNKNOWN], scope)
  },
  popd: (_, scope) => {
    scope.cwd = scope.pushed?.cwd
    scope.pushed = scope.pushed?.below
  },
  export: (args, scope) => {
    const names = new Arguments(args).operands.map((word) => word.split('=', 1)[0] as string)
    scope.env = { ...scope.env, ...Object.fromEntries(names.map((name) => [name, published(variable(name, scope))])) }
  },
  unset: (args, scope) => {
    for (const name of args) scope.variables[name] = ['']
    scope.env = Object.fromEntries(Object.entries(scope.env).filter(([name]) => scope.variables[name]?.[0] !== ''))
  },
  read: (args, scope, stdin) => {
    const names = new Arguments(args, '-d -n -N -p -t -u').operands
    const line = names.length === 1 ? (stdin.split('\n', 1)[0] as string) : UNKNOWN
    for (const name of names) scope.variables[name] = [line]
  },
  'mapfile readarray': (args, scope, stdin) => {
    scope.variables[args.at(-1) ?? 'MAPFILE'] = lines(stdin)
  },
  set: (args, scope) => {
    if (args[0] === '--') scope.parameters = [UNKNOWN, ...args.slice(1)]
    else if (args.some((arg) => /^(-[a-z]*e[a-z]*|errexit)$/.test(arg))) scope.stopsAtFailure = true
  },
  shift: ([count = '1'], scope) => {
    scope.parameters = scope.parameters?.toSpliced(1, Number(count))
  },
})

export function lines(text: string): string[] {
  return text.split(/[\n\0]/).filter(Boolean)
}

function changeFolder(args: string[], scope: ShellScope): void {
  const [target = variable('HOME', scope)] = new Arguments(args).operands
  const folder = locate(scope.cwd, target === '-' ? variable('OLDPWD', scope) : target)
  scope.variables.OLDPWD = [scope.cwd ?? UNKNOWN]
  scope.cwd = folder
  scope.cwdIfCdFails = undefined
}
