// Reads a commit's files from git's objects. With no checkout, no hook, filter, submodule or line-ending setting applies.
import { Refusal } from '../../kit/errors.ts'
import { LIMITS } from '../../kit/limits.ts'
import { suggest } from '../../kit/nearest.ts'
import { type SourceFile, tooBig, withScratch } from './cache.ts'
import { fetchUrl, type Remote } from './spec.ts'
import { cannotFetch, canPrompt, runTool, type ToolResult } from './tool.ts'

export const COMMIT = /^[\da-f]{40}([\da-f]{24})?$/
/** Set while a git hook runs, and they would point our commands at the user's repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH|(ALTERNATE_)?OBJECT_DIRECTOR\w+)$/
const KINDS: Record<string, SourceFile['kind']> = { '100755': 'executable', '120000': 'link' }

type Git = (args: string[], input?: string) => ToolResult

function environment({ address }: Remote, cwd: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name))
  const env: NodeJS.ProcessEnv = {
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: '60',
    ...Object.fromEntries(inherited),
  }
  if (canPrompt()) return env
  const leavesSshAlone =
    /^(https?|file|git):/.test(address) ||
    env.GIT_SSH ||
    env.GIT_SSH_COMMAND ||
    runTool('git', ['config', 'core.sshCommand'], { cwd, env }).ok
  return {
    ...env,
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS: undefined,
    SSH_ASKPASS_REQUIRE: 'never',
    ...(!leavesSshAlone && { GIT_SSH_COMMAND: 'ssh -o BatchMode=yes -o ConnectTimeout=30' }),
  }
}

function withGit<T>(remote: Remote, commit: string, use: (git: Git) => T): T {
  return withScratch((cwd) => {
    const env = environment(remote, cwd)
    const settings = ['core.hooksPath=/dev/null', 'gc.auto=0', 'maintenance.auto=false']
    // A helper would be asked to store the URL's password.
    if (remote.credentials?.includes(':')) settings.push('credential.helper=')
    const start: Git = (args, input) =>
      runTool('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
        cwd,
        env,
        input: input && Buffer.from(input),
      })
    // Left open, the user's default would decide, and git cannot fetch from one format into the other.
    start(['init', '--bare', '--quiet', '--template=', `--object-format=${commit.length === 64 ? 'sha256' : 'sha1'}`])
    return use((args, input) => start(['--git-dir=.', ...args], input))
  })
}

function output(remote: Remote, { ok, stdout, stderr }: ToolResult): Buffer {
  if (ok) return stdout
  const next = 'Check the address, and that `git ls-remote` reaches it without asking for a password.'
  throw cannotFetch(remote, stderr.split('\n'), next)
}

const FETCH = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules']

function fetchHistory(git: Git, remote: Remote): void {
  output(remote, git([...FETCH, '--', fetchUrl(remote), '+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*']))
}

function commitIn(git: Git, name: string): string | undefined {
  const { ok, stdout } = git(['rev-parse', '--verify', '--quiet', `${name}^{commit}`])
  return ok ? stdout.toString().trim() : undefined
}

/** The commit that the source's ref stands for now. A tag wins over a branch, as it does in git. */
export function currentCommit(remote: Remote): string {
  const ref = remote.ref || 'HEAD'
  if (COMMIT.test(ref)) return ref
  return withGit(remote, '', (git) => {
    const exact = ref === 'HEAD' || ref.startsWith('refs/')
    const args = exact ? ['--', fetchUrl(remote), ref, `${ref}^{}`] : ['--heads', '--tags', '--', fetchUrl(remote)]
    const lines = output(remote, git(['ls-remote', ...args])).toString()
    const refs = new Map([...lines.matchAll(/^(\w+)\t(.*)$/gm)].map(([, id, name]) => [`${name}`, id]))
    const names = [ref, `refs/tags/${ref}`, `refs/heads/${ref}`].flatMap((name) => [`${name}^{}`, name])
    let commit = names.map((name) => refs.get(name)).find(Boolean)
    if (!commit && /^[\da-f]{7,}$/.test(ref)) {
      // Any id of the repository tells its format.
      commit = withGit(remote, [...refs.values()][0] ?? '', (fitting) => {
        fetchHistory(fitting, remote)
        return commitIn(fitting, ref)
      })
    }
    if (commit) return commit
    const known = [...refs.keys()].flatMap((name) => /^refs\/\w+\/([^^]*)$/.exec(name)?.[1] ?? [])
    throw new Refusal({
      message: `${remote.label}: the repository has no branch, tag or commit "${ref}".`,
      next: known.length > 0 ? suggest(ref, known) : 'Name one after #.',
    })
  })
}

export function commitMembers(remote: Remote, commit: string): SourceFile[] {
  return withGit(remote, commit, (git) => {
    // Not every server hands out a commit by its name, or a shallow history.
    if (!git([...FETCH, '--depth=1', '--', fetchUrl(remote), commit]).ok) fetchHistory(git, remote)
    if (!commitIn(git, commit)) {
      throw new Refusal({
        message: `${remote.label}: the repository has no commit ${commit}.`,
        next: 'If its history was rewritten, move the pin with `kit update`.',
      })
    }
    const listing = output(remote, git(['ls-tree', '-r', '-l', '-z', commit])).toString()
    const blobs = [...listing.matchAll(/(?<=^|\0)(\d+) blob (\w+) +(\d+)\t([^\0]+)/g)].map(
      ([, mode = '', id = '', size, path = '']) => ({ mode, id, size: Number(size), path }),
    )
    if (blobs.reduce((sum, { size }) => sum + size, 0) > LIMITS.kitBytes) throw tooBig(remote)
    const all = output(remote, git(['cat-file', '--batch'], blobs.map(({ id }) => `${id}\n`).join('')))
    let end = -1
    const files = blobs.map(({ mode, size, path }): SourceFile => {
      const start = all.indexOf(10, end + 1) + 1
      end = start + size
      return { path, kind: KINDS[mode] ?? 'file', bytes: all.subarray(start, end) }
    })
    const submodules = [...listing.matchAll(/(?<=^|\0)160000 commit \w+ +-\t([^\0]+)/g)].map(
      ([, path = '']): SourceFile => ({ path, kind: 'submodule', bytes: Buffer.alloc(0) }),
    )
    return [...files, ...submodules]
  })
}

export interface History {
  /** The commit of each branch and tag. A tag wins over a branch, and `HEAD` is the default branch. */
  tips: Map<string, string>
  tags: string[]
  /** For each of the commits that the repository has: the tags on it, and on those before it. */
  tagsUpTo: Map<string, string[]>
}

/** One fetch answers for any number of commits. */
export function historyOf(remote: Remote, given: string[]): History {
  const commits = given.filter((commit) => COMMIT.test(commit))
  return withGit(remote, commits[0] ?? '', (git) => {
    const refs = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*', '+HEAD*:refs/default/HEAD*']
    output(remote, git([...FETCH, '--', fetchUrl(remote), ...refs]))
    const lines = ({ stdout }: ToolResult): string[] => stdout.toString().split('\n').filter(Boolean)
    const format = '--format=%(refname) %(objectname) %(*objectname)'
    const listed = lines(git(['for-each-ref', format])).map((line) => line.trim().split(' '))
    const short = (name = ''): string => name.replace(/^refs\/\w+\//, '')
    return {
      tips: new Map(listed.map((words) => [short(words[0]), `${words.at(-1)}`])),
      tags: listed.flatMap(([name]) => (name?.startsWith('refs/tags/') ? short(name) : [])),
      tagsUpTo: new Map(commits.map((commit) => [commit, lines(git(['tag', '--no-column', '--merged', commit]))])),
    }
  })
}
