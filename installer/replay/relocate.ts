// Moves the paths of a conversation that was recorded elsewhere onto this project and this home folder.

import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { literalPattern } from '../../system/escapes.ts'
import { homeFolder } from '../../system/paths.ts'
import { isInside } from '../../system/real-paths.ts'
import { mapTexts } from '../../system/values.ts'

const HOME = /^(?:[A-Za-z]:)?[\\/](?:(?:Users|home)[\\/][^\\/]+|root)(?=[\\/]|$)/
const NAME_CHARACTER = '[\\p{L}\\p{N}_@+-]'

/** The conversation may have started in a subfolder, which this project then has too. */
function recordedRoot(cwd: string, project: string): string {
  const names = cwd.split(/[\\/]/)
  const holds = (depth: number): boolean => existsSync(join(project, ...names.slice(depth)))
  const depths = names.map((_, index) => index + 1).slice(1)
  const named = depths.find((depth) => names[depth - 1] === basename(project) && holds(depth))
  return cwd.slice(0, names.slice(0, named ?? depths.find(holds)).join('/').length)
}

/** Matches the folder, and with it the rest of a path that is spelled with backslashes. */
function patternOf(folders: string[]): RegExp {
  const any = folders.map((folder) => literalPattern(folder).replaceAll('/', '[\\\\/]'))
  const end = `(?!\\.?${NAME_CHARACTER})`
  return new RegExp(`(?<!${NAME_CHARACTER}|[.~])(${any.join('|')})${end}((?:\\\\(?:${NAME_CHARACTER}|\\.)+)*)`, 'gu')
}

/** Gives a payload as it would be had the conversation, which started in `cwd`, been held in `project`. */
export function relocation(cwd: string, project: string): <T>(payload: T) => T {
  if (!/[^\\/]/.test(cwd) || isInside(project, cwd)) return (payload) => payload
  const root = recordedRoot(cwd.replace(/[\\/]$/, ''), project)
  const home = HOME.exec(root)?.[0]
  const moves = new Map([[root, project]])
  if (home && home !== root) {
    for (const spelling of ['~', '$HOME']) moves.set(spelling + root.slice(home.length), project)
    moves.set(home, homeFolder())
  }
  const slashed = (path: string): string => path.replaceAll('\\', '/')
  const targets = new Map([...moves].map(([from, to]) => [slashed(from), to]))
  const pattern = patternOf([...targets.keys()])
  const moved = (_: string, folder: string, rest: string): string =>
    targets.get(slashed(folder)) + (folder.includes('\\') ? slashed(rest) : rest)
  return <T>(payload: T) => mapTexts(payload, (text) => text.replace(pattern, moved))
}
