// The commands that are built into cmd.exe.
import { posix } from 'node:path'
import { byName } from '../arguments.ts'
import { UNKNOWN } from '../unknown.ts'
import type { SlashArguments } from './programs.ts'
import { asLines, flag, searchIn, type WindowsStep } from './step.ts'

/** A file's name is looked for in every folder, and a folder is emptied. */
function everywhere(path: string): string[] {
  const name = posix.basename(path)
  const isFolder = !/[*?]|.\.\w+$/.test(name)
  return isFolder ? searchIn(path, [], true) : searchIn(posix.dirname(path), [name], true)
}

export const builtinOf = byName<(args: SlashArguments) => WindowsStep>({
  'rd rmdir': (args) => ({ argv: ['rm', ...flag('-r', args.has('s')), '--', ...args.paths] }),
  'del erase': (args) => ({ argv: ['rm', '--', ...(args.has('s') ? args.paths.flatMap(everywhere) : args.paths)] }),
  'md mkdir': ({ paths }) => ({ argv: ['mkdir', '--', ...paths] }),
  'cd chdir': ({ paths }) => ({ argv: paths.length ? ['cd', '--', paths.join(' ')] : ['pwd'] }),
  pushd: ({ paths }) => ({ argv: ['pushd', '--', paths.join(' ') || '.'] }),
  'type more': ({ paths }) => ({ argv: ['cat', '--', ...paths.filter((path) => !/^nul$/i.test(path))] }),
  copy: ({ paths }) => ({ argv: ['cp', '--', ...paths, ...flag('.', paths.length === 1)] }),
  move: ({ paths }) => ({ argv: ['mv', '--', ...paths, ...flag('.', paths.length === 1)] }),
  'ren rename': ({ paths: [path = UNKNOWN, name = UNKNOWN] }) => ({
    argv: ['mv', '--', path, `${posix.dirname(path)}/${name}`],
  }),
  mklink: ({ paths }) => ({ argv: ['ln', '-s', '--', ...paths.toReversed()] }),
  find: (args) => ({ argv: ['grep', ...flag('-c', args.has('c')), '--', ...args.paths] }),
  dir: (args) => {
    const paths = args.paths.length ? args.paths : ['.']
    const found = paths.flatMap((path) => searchIn(path, [], args.has('s')))
    return { argv: ['ls', ...paths], output: asLines(args.has('b') ? found : [UNKNOWN]) }
  },
})
