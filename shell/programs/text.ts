// Programs that show, search or rewrite the text of files.

import type { Arguments } from '../arguments.ts'
import type { Effects, Invocation, Programs } from '../program.ts'
import { isKnown } from '../unknown.ts'
import { inlineCode } from './inline-code.ts'
import { CHANGED_FILES, EVERY_FILE, someFilesOf } from './printers.ts'

const GREP_OPTIONS = '-e -f -m -A -B -C --regexp --file --max-count --context --include --exclude --exclude-dir'
const NAMES_ONLY = ['-q', '-l', '-c', '--quiet', '--count', '--files', '--files-with-matches', '--files-without-match']

export const TEXT_TOOLS: Programs = {
  cat: {
    effects: ({ args: { operands }, stdin, contentOf }) => {
      const texts = (operands.length ? operands : ['-']).map((file) => (file === '-' ? stdin : contentOf(file)))
      return { reads: operands, output: texts.length === 1 ? texts[0] : undefined }
    },
  },
  'tac nl less more bat batcat od xxd hexdump strings rev fold fmt column paste comm diff sdiff zcat view vi vim nano':
    {
      effects: ({ args }) => ({ reads: args.operands }),
    },
  cut: {
    valued: '-d -f -c -b',
    effects: (call) => ({ reads: call.args.operands, output: column(call, call.args.operands) }),
  },
  tr: { effects: (call) => ({ output: column(call, []) }) },
  'head tail': {
    valued: '-n -c --lines --bytes',
    effects: (call) => ({ reads: call.args.operands, output: someOf(call, call.args.operands) }),
  },
  'sort uniq': {
    valued: '-o -k -t --output',
    effects: ({ args, stdin }) => ({
      reads: args.operands,
      writes: args.values('-o', '--output'),
      output: args.operands.length ? undefined : stdin,
    }),
  },
  base64: {
    valued: '-w',
    effects: ({ args, stdin }) => {
      const decodes = args.has('-d', '-D', '--decode') && !args.operands.length && isKnown(stdin)
      return { reads: args.operands, output: decodes ? Buffer.from(stdin, 'base64').toString() : undefined }
    },
  },
  openssl: {
    valued: '-in -out',
    effects: ({ args }) => ({
      reads: args.words.includes('-pubout') || args.words.includes('-noout') ? [] : args.values('-in'),
      writes: args.values('-out'),
    }),
  },
  'grep egrep fgrep zgrep': { valued: GREP_OPTIONS, effects: (call) => search(call, call.args.has('-L')) },
  'rg ag ack': {
    valued: `${GREP_OPTIONS} -g -t -T -r -j -M --glob --iglob --type --type-not --replace`,
    effects: (call) => search(call, false),
  },
  'sed gsed': {
    valued: '-e -f -i? -I? --expression --file',
    effects: (call) => {
      const { args } = call
      // BSD's `-i ''` leaves an empty operand.
      const files = afterProgram(args, args.operands.filter(Boolean))
      return args.has('-i', '-I', '--in-place')
        ? { writes: files }
        : { reads: files, output: column(call, files, args.has('-n') ? args.operands[0]?.split('/')[1] : undefined) }
    },
  },
  'awk gawk mawk nawk': {
    valued: '-F -v -f -i',
    effects: (call) => {
      const { args } = call
      const files = afterProgram(args, args.operands).filter((word) => !/^\w+=/.test(word))
      const { launches } = inlineCode(args.operands[0] ?? '', 'awk')
      const output = column(call, files, args.operands[0]?.split('{', 1)[0])
      return { launches, output, ...(args.value('-i') === 'inplace' ? { writes: files } : { reads: files }) }
    },
  },
  'jq yq': {
    valued: '-f --indent',
    effects: ({ args }) => {
      const bound = args.words.flatMap((word, i) => (/^--arg(json)?$/.test(word) ? args.words.slice(i + 1, i + 3) : []))
      const skipped = new Set(bound)
      const given = args.operands.filter((word, i) => !skipped.has(word) && (i > 0 || !/^e(val)?$/.test(word)))
      const files = given.slice(args.has('-f') ? 0 : 1)
      return args.has('-i', '--inplace') ? { writes: files } : { reads: files }
    },
  },
}

/** The operands after the pattern or program, which is the first one unless an option gives it. */
function afterProgram(args: Arguments, operands: string[]): string[] {
  return operands.slice(args.has('-e', '-f', '--regexp', '--expression', '--file') ? 0 : 1)
}

function search(call: Invocation, quiet: boolean): Effects {
  const { args, stdin } = call
  if (quiet || args.has(...NAMES_ONLY)) return {}
  const files = afterProgram(args, args.operands)
  const included = args.values('--include', '-g', '--glob').filter((glob) => glob[0] !== '!')
  return {
    reads: [...files, ...included.map((glob) => `${files[0] ?? '.'}/**/${glob}`)],
    output:
      args.has('-v') && !files.length
        ? stdin
        : (column(call, files, args.value('-e') ?? args.operands[0]) ?? someOf(call, files)),
  }
}

/** A column of `git status` still lists the work there is, unless `filter` goes by more than the status letters. */
function column(call: Invocation, files: string[], filter = ''): string | undefined {
  if (files.length || ![CHANGED_FILES, EVERY_FILE].includes(call.stdin.trimEnd())) return undefined
  return /[a-z]/.test(filter.replace(/\\s|modified/g, '')) ? someOf(call, files) : call.stdin
}

/** What a filter lets through of its input. */
function someOf({ stdin }: Invocation, files: string[]): string | undefined {
  if (files.length) return undefined
  return someFilesOf(stdin)
}
