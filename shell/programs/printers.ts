// Programs whose output can be told without running them.

import { basename, dirname, join } from 'node:path'
import { locate, tempFolder } from '../locate.ts'
import type { Effects, Programs } from '../program.ts'
import { isKnown, UNKNOWN } from '../unknown.ts'

/** What a listing of a project's files stands for. */
export const EVERY_FILE = './**/*'

/** The files with uncommitted work, which could be any but are seldom hidden ones. */
export const CHANGED_FILES = './*/**/*'

/** Some lines of a list of files: still in the same folders, but no longer everything there. */
export const someFilesOf = (list: string): string => (list.includes('*') ? list.replace(/\*(?=\/?$)/gm, UNKNOWN) : list)

export const PRINTERS: Programs = {
  echo: {
    effects: ({ args: { words } }) => {
      const options = /^-[neE]+$/.test(words[0] ?? '') ? (words[0] as string) : ''
      const text = words.slice(options ? 1 : 0).join(' ')
      return { output: (options.includes('e') ? unescaped(text) : text) + (options.includes('n') ? '' : '\n') }
    },
  },
  printf: { effects: ({ args: { words } }) => ({ output: printf(words.slice(words[0] === '--' ? 1 : 0)) }) },
  'true false : test [ local declare typeset readonly exit return sleep': { effects: () => ({ output: '' }) },
  'pwd get-location': { effects: ({ cwd }) => prints([cwd]) },
  dirname: {
    effects: ({ args }) => prints(args.operands.map((file) => (isKnown(file) ? dirname(file) : UNKNOWN))),
  },
  basename: { effects: ({ args }) => prints([basename(args.operands[0] ?? '', args.operands[1])]) },
  'realpath readlink': { effects: ({ args, cwd }) => prints(args.operands.map((file) => locate(cwd, file))) },
  'which command': { effects: ({ args }) => prints(args.operands.map((name) => `${UNKNOWN}/${name}`)) },
  ls: {
    effects: ({ args }) => {
      const { operands } = args
      const asGiven = args.has('-d') || operands.some((file) => /[*?]|\w\.\w+$/.test(file))
      return args.has('-l') ? {} : prints(asGiven ? operands : ['*'])
    },
  },
  mktemp: {
    valued: '-p --suffix',
    effects: ({ args }) => {
      const [template] = args.operands
      const inTemp = !template || args.has('-t', '--tmpdir')
      const folder = args.value('-p', '--tmpdir') ?? (inTemp ? tempFolder() : '')
      return prints([join(folder, template ?? 'tmp.XXXXXXXXXX')])
    },
  },
}

export function prints(lines: (string | undefined)[]): Effects {
  return { output: lines.map((line) => `${line ?? UNKNOWN}\n`).join('') }
}

function unescaped(text: string): string {
  const meanings: Record<string, string> = { n: '\n', t: '\t', 0: '\0' }
  return text.replace(/\\([nt0\\])/g, (_, letter: string) => meanings[letter] ?? letter)
}

function printf([format = '', ...values]: string[]): string {
  if (format === '-v') return ''
  if (format.length * values.length > 4_000_000) return UNKNOWN
  let output = ''
  let used = 0
  do {
    output += unescaped(format).replace(/%%|%[-\d.]*[a-z]/g, (slot) => (slot === '%%' ? '%' : (values[used++] ?? '')))
  } while (used > 0 && used < values.length)
  return output
}
