// Finds programs on the PATH.
import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'

const SHIMS = /[\\/](shims|\.volta[\\/]bin)[\\/]/

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return statSync(file).isFile()
  } catch {
    return false
  }
}

const pathFolders = (): string[] =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder))

/** Every program of this name, in the order of the PATH. */
export function onPath(command: string): string[] {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : ['']
  return pathFolders()
    .flatMap((folder) => endings.map((ending) => join(folder, command + ending)))
    .filter(isProgram)
}

/** The PATH for a scratch home. A version manager's shim finds its program through the real home, so it is passed by. */
export function scratchPath(): string {
  const shimmed = SHIMS.test(onPath('node')[0] ?? '')
  return [...(shimmed ? [dirname(process.execPath)] : []), ...pathFolders()].join(delimiter)
}
