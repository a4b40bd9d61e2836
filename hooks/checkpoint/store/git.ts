// Runs the person's git: on the store, where none of their settings apply, or to read the project's repository.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import type { CheckpointStore, Name } from './format.ts'

export class OutOfTime extends Error {
  constructor() {
    super('it took too long')
  }
}
export class NoGit extends Error {}

const SETTINGS = `[core]
repositoryformatversion = 0
filemode = ${process.platform !== 'win32'}
symlinks = true
longpaths = true
protectNTFS = false
compression = 1
`
/** This file outranks every `.gitattributes`. */
const NO_CONVERSION = '* -text -eol -crlf -filter -ident -working-tree-encoding\n'

/** By hand, because `git init` would copy the person's templates and hooks. */
export function ensureRepository({ folder }: CheckpointStore): void {
  if (existsSync(`${folder}/git/HEAD`)) return
  for (const part of ['objects/pack', 'refs', 'info']) mkdirSync(`${folder}/git/${part}`, { recursive: true })
  writeFileSync(`${folder}/git/config`, SETTINGS)
  writeFileSync(`${folder}/git/info/attributes`, NO_CONVERSION)
  writeFileSync(`${folder}/git/HEAD`, 'ref: refs/heads/none\n')
}

function run(
  store: CheckpointStore,
  args: string[],
  input: string,
  own: NodeJS.ProcessEnv,
): { output: Buffer; error?: string } {
  const timeout = Math.ceil(store.deadline - Date.now())
  if (timeout <= 0) throw new OutOfTime()
  const inherited = Object.entries(process.env).filter(([key]) => !key.toUpperCase().startsWith('GIT_'))
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd: store.project,
    env: { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', GIT_FLUSH: '0', ...own },
    input: Buffer.from(input, 'latin1'),
    timeout,
    maxBuffer: 2 ** 31,
    windowsHide: true,
  })
  const code = (error as NodeJS.ErrnoException | undefined)?.code
  if (code === 'ETIMEDOUT') throw new OutOfTime()
  if (code === 'ENOENT') throw new NoGit('git is not installed')
  // check-ignore ends with 1 when nothing is ignored.
  if (status === 0 || (status === 1 && args[0] === 'check-ignore')) return { output: stdout }
  return { output: stdout, error: `${stderr ?? ''}`.trim().split('\n').at(-1) || `git ended with ${code ?? status}` }
}

/** Input and output have one character for each byte. */
export const storeGit = (store: CheckpointStore, args: string[], input = ''): string =>
  storeGitBytes(store, args, input).toString('latin1')

export function storeGitBytes(store: CheckpointStore, args: string[], input: string): Buffer {
  const { output, error } = run(store, args, input, {
    GIT_DIR: `${store.folder}/git`,
    GIT_WORK_TREE: store.project,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: '/dev/null',
  })
  if (error) throw new Error(error)
  return output
}

/** Only for commands that read. Undefined if it fails, as it does outside a repository. */
export function projectGit(store: CheckpointStore, args: string[]): string | undefined {
  const { output, error } = run(store, ['-c', 'core.fsmonitor=false', ...args], '', {})
  return error ? undefined : output.toString('latin1')
}

export const fields = (output = ''): string[] => output.split('\0').slice(0, -1)
export const listed = (names: Name[]): string => names.map((name) => `${name}\0`).join('')

/** The files within `paths` that differ from the project's last commit. Undefined if git cannot tell. */
export function uncommitted(store: CheckpointStore, paths: string[]): { name: Name; isNew: boolean }[] | undefined {
  const prefix = projectGit(store, ['rev-parse', '--show-prefix'])?.slice(0, -1)
  if (prefix === undefined) return undefined
  const status = projectGit(store, ['status', '--porcelain', '-z', '-uall', '--no-renames', '--', ...paths])
  if (status === undefined) return undefined
  return fields(status).map((line) => ({
    name: line.slice(3 + prefix.length).replace(/\/$/, ''),
    isNew: line[0] === '?',
  }))
}
