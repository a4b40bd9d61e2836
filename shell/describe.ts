import { basename } from 'node:path'
import { Arguments, byName } from './arguments.ts'
import { locate, programName } from './locate.ts'
import type { Effects, Invocation } from './program.ts'
import { ELSEWHERE } from './programs/elsewhere.ts'
import { FAN_OUT } from './programs/fan-out.ts'
import { FILE_TOOLS } from './programs/files.ts'
import { FIND } from './programs/find.ts'
import { GIT } from './programs/git.ts'
import { INTERPRETERS } from './programs/interpreters.ts'
import { PRINTERS } from './programs/printers.ts'
import { SHELLS, scriptFile } from './programs/shells.ts'
import { TEXT_TOOLS } from './programs/text.ts'
import { TRANSFERS } from './programs/transfers.ts'
import { WINDOWS } from './programs/windows.ts'
import type { ShellScope } from './scope.ts'
import type { ShellCommand, ShellRemoval } from './types.ts'
import { DOWNLOADED, isKnown, published, UNKNOWN } from './unknown.ts'

/** Where a command's redirections lead. */
export interface Streams {
  stdin: string
  reads: string[]
  writes: string[]
  stdout?: { file: string | undefined; append: boolean }
  /** Output goes to the error stream, past any pipe. */
  toErrors?: boolean
}

const programOf = byName(
  ELSEWHERE,
  FAN_OUT,
  FILE_TOOLS,
  FIND,
  GIT,
  INTERPRETERS,
  PRINTERS,
  SHELLS,
  TEXT_TOOLS,
  TRANSFERS,
  WINDOWS,
)

/** What one program does when it is started with `argv`. */
export function describe(
  argv: string[],
  scope: ShellScope,
  streams: Streams,
  contentOf: Invocation['contentOf'],
): { command: ShellCommand; effects: Effects } {
  const { cwd, env, wrappers, elsewhere, cwdIfCdFails } = scope
  const [word = '', ...words] = argv
  const program = programName(word)
  // `python3.12` is `python`, and Windows and macOS find a program whatever its case.
  const known = programOf(program) ?? programOf(withoutVersion(program.toLowerCase()))
  const args = new Arguments(words, known?.valued, known?.leading)
  const call = { program, args, cwd, stdin: streams.stdin, contentOf }
  const helps = words[0] === '--help' || words[0] === '--version'
  const effects = helps ? {} : (known?.effects(call) ?? (word.includes('/') ? scriptFile(word, words, call) : {}))

  const inner = effects.inner ?? { name: undefined, args, cwd }
  const command: ShellCommand = {
    program: published(program),
    args: words.map(published),
    flags: inner.args.flags.map(published),
    operands: inner.args.operands.map(published),
    env,
    wrappers,
    ...(elsewhere
      ? { elsewhere, cwd: undefined, writes: [], removes: [], reads: [] }
      : files(effects, streams, cwd, inner.cwd)),
  }
  if (cwdIfCdFails) command.cwdIfCdFails = cwdIfCdFails
  const stdin = published(streams.stdin)
  if (stdin !== UNKNOWN && stdin !== `${UNKNOWN}\n`) command.stdin = stdin
  if (inner.name !== undefined) command.subcommand = published(inner.name)
  if (word.startsWith(DOWNLOADED) || effects.code?.trimStart().startsWith(DOWNLOADED)) command.runsDownload = true
  return { command, effects }
}

type Files = Pick<ShellCommand, 'cwd' | 'writes' | 'writesUnknown' | 'replaces' | 'removes' | 'reads'>

/** Redirections are opened in the shell's folder, and a program's own files in `cwd`. */
function files(effects: Effects, streams: Streams, shellCwd: string | undefined, cwd: string | undefined): Files {
  const removed = (effects.removes ?? []).flatMap(({ path, how }) =>
    isStream(path) ? [] : { path: locate(cwd, path), how },
  )
  const writes = [
    ...locateFiles(shellCwd, streams.writes),
    ...locateFiles(cwd, effects.writes ?? []),
    ...removed.map(({ path }) => path),
  ]
  const truncated =
    streams.stdout?.append === false && writes.includes(streams.stdout.file) ? [streams.stdout.file] : []
  const replaces = named([...truncated, ...locateFiles(cwd, effects.replaces ?? [])])
  return {
    cwd,
    writes: named(writes),
    removes: removed.filter((removal): removal is ShellRemoval => removal.path !== undefined),
    reads: named([...locateReads(shellCwd, streams.reads), ...locateReads(cwd, effects.reads ?? [])]),
    ...(replaces.length > 0 && { replaces }),
    ...(writes.includes(undefined) && { writesUnknown: true }),
  }
}

function withoutVersion(program: string): string {
  let end = program.length
  while (end > 0 && '0123456789.'.includes(program[end - 1] as string)) end--
  return program.slice(0, end)
}

function locateFiles(cwd: string | undefined, files: string[]): (string | undefined)[] {
  return files.filter((file) => !isStream(file)).map((file) => locate(cwd, file))
}

/** A file's name says what it holds even where its folder is not known. */
function locateReads(cwd: string | undefined, files: string[]): (string | undefined)[] {
  const elsewhere = (name: string): string | undefined =>
    isKnown(name) ? locate(cwd, `/${UNKNOWN}/${name}`) : undefined
  return files.filter((file) => !isStream(file)).map((file) => locate(cwd, file) ?? elsewhere(basename(file)))
}

function isStream(file: string): boolean {
  if (['', '-', 'NUL', '/dev/null'].includes(file)) return true
  return file.startsWith('/dev/') && /^\/dev\/(zero|u?random|tty|std(in|out|err)|(fd|tcp|udp)\/.*)$/.test(file)
}

function named(paths: (string | undefined)[]): string[] {
  return paths.length ? [...new Set(paths.filter((path) => path !== undefined))] : []
}
