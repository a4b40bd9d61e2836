// Windows' paths and environment variables.
import { homeFolder } from '../../system/paths.ts'
import type { Streams } from '../describe.ts'
import { locate, tempFolder } from '../locate.ts'
import { type ShellScope, variable } from '../scope.ts'
import { published } from '../unknown.ts'

const USUAL: Record<string, string> = {
  APPDATA: '~/AppData/Roaming',
  LOCALAPPDATA: '~/AppData/Local',
  HOMEPATH: '~',
  HOMEDRIVE: '',
  ONEDRIVE: '~/OneDrive',
  SYSTEMDRIVE: 'C:',
  SYSTEMROOT: 'C:/Windows',
  WINDIR: 'C:/Windows',
  PROGRAMFILES: 'C:/Program Files',
  'PROGRAMFILES(X86)': 'C:/Program Files (x86)',
  PROGRAMDATA: 'C:/ProgramData',
  PUBLIC: 'C:/Users/Public',
}

/** With forward slashes, which mean the same on every system, and with `~` filled in. */
export function pathOf(word: string): string {
  const path = word.replaceAll('\\', '/').replace(/^\/\/[?.]\/(?=[a-z]:)|^[\w./]*FileSystem::/i, '')
  return /^~(\/|$)/.test(path) ? homeFolder() + path.slice(1) : path
}

/** A path on one of PowerShell's other drives, such as `Env:` or `HKCU:`, names no file. */
export const isFile = (path: string): boolean => !/^[a-z]{2,}:/i.test(path)

/** A name in the temp folder that nothing else has. */
export const newTempFile = (): string => `${tempFolder()}/tmpXXXX.tmp`

/** Letter case does not count in a name. */
export function environmentValue(given: string, scope: ShellScope): string {
  const name = given.toUpperCase()
  const usual = scope.variables[name] ? undefined : USUAL[name]
  return usual === undefined ? variable(name, scope) : pathOf(usual)
}

export function setEnvironment(given: string, value: string, scope: ShellScope): void {
  const name = given.toUpperCase()
  scope.variables[name] = [value]
  scope.env = { ...scope.env, [name]: published(value) }
}

export const streamsOf = (stdin: string): Streams => ({ stdin, reads: [], writes: [] })

/** Adds a redirection to `target`. An empty one is `$null`. */
export function sendTo(
  streams: Streams,
  target: string,
  how: { output: boolean; append: boolean },
  scope: ShellScope,
): void {
  const file = /^(nul:?)?$/i.test(target) ? '/dev/null' : pathOf(target)
  streams.writes.push(file)
  if (how.output) streams.stdout = { file: locate(scope.cwd, file), append: how.append }
}
