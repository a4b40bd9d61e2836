import type { Function as ShellFunction } from 'unbash'
import { homeFolder } from '../system/paths.ts'
import { tempFolder } from './locate.ts'
import type { ShellWrapper } from './types.ts'
import { UNKNOWN } from './unknown.ts'

/** The state of one shell process. */
export interface ShellScope {
  cwd: string | undefined
  /** What `pushd` has saved. */
  pushed?: { cwd: string | undefined; below: ShellScope['pushed'] }
  /** A plain variable is an array of one. A subshell's table inherits from its parent's, so forking costs nothing. */
  variables: Record<string, string[] | undefined>
  functions: Record<string, ShellFunction['body'] | undefined>
  /** Exported variables. Replaced, never changed, because commands keep a reference. */
  env: Record<string, string>
  /** `$0`, `$1` and so on, where they are known. */
  parameters?: string[]
  /** What a pipe feeds this stage, for a `$(cat)` inside it. */
  piped?: string
  wrappers: ShellWrapper[]
  elsewhere?: string
  cwdIfCdFails?: string
  /** `set -e` is on. */
  stopsAtFailure?: boolean
}

export function newScope(cwd: string | undefined): ShellScope {
  return { cwd, variables: Object.create(null), functions: Object.create(null), env: {}, wrappers: [] }
}

export function subshell(scope: ShellScope): ShellScope {
  return { ...scope, variables: Object.create(scope.variables), functions: Object.create(scope.functions) }
}

export function valuesOf(name: string, scope: ShellScope): string[] {
  if (name === '@' || name === '*') return scope.parameters?.slice(1) ?? [UNKNOWN]
  if (/^\d+$/.test(name)) return [scope.parameters ? (scope.parameters[Number(name)] ?? '') : UNKNOWN]
  if (name === 'PWD') return [scope.cwd ?? UNKNOWN]
  return scope.variables[name] ?? [(Object.hasOwn(scope.env, name) ? scope.env[name] : inherited(name)) ?? UNKNOWN]
}

export function variable(name: string, scope: ShellScope): string {
  return valuesOf(name, scope)[0] ?? ''
}

/** Only variables that name places are taken from our own environment: the agent's shell may differ in the rest. */
function inherited(name: string): string | undefined {
  if (name === 'HOME' || name === 'USERPROFILE') return homeFolder()
  if (name === 'TMPDIR' || name === 'TEMP' || name === 'TMP') return tempFolder()
  return /^(USER|XDG_[A-Z]+_HOME)$/.test(name) ? process.env[name] : undefined
}
