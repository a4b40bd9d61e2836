// Asks git what a command would lose. Whenever git cannot tell, the answer is that something would be.

import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { gitRoot, realPath, type ShellCommand } from 'behavior-kit'
import { git } from '../lib/git.ts'
import { gitLines } from '../lib/git-lines.ts'
import { ABSENT, fingerprint, ownVersions } from '../lib/own-edits.ts'
import { UNKNOWN } from '../lib/text.ts'
import { commandsBefore, type RuleContext } from './context.ts'
import { isScratch } from './disposable.ts'

/** These leave no new uncommitted change behind. */
const HARMLESS_GIT =
  /^(status|diff|log|show|fetch|pull|push|rev-parse|rev-list|merge-base|ls-files|ls-remote|remote|branch|tag|switch|worktree)$/
const HARMLESS_PROGRAMS =
  /^(cd|pushd|popd|echo|printf|pwd|ls|cat|head|tail|grep|rg|wc|sort|date|sleep|kill|gh|true|set|test|\[|xargs|eval|(ba|z)?sh)$/
const MOST_OWN_FILES = 50

export class GitState {
  constructor(
    private readonly command: ShellCommand,
    private readonly context: RuleContext,
  ) {}

  /** Untracked files count: a hard reset or a forced checkout overwrites any that are in its way. */
  hasChanges(): boolean {
    return this.changes([])?.length !== 0
  }

  /** Plain files are asked about one by one. Bringing back a deleted file loses nothing. */
  hasChangesIn(paths: string[]): boolean {
    const lines = this.changes(['--untracked-files=no', '--', ...paths])
    const deleted = lines?.filter((line) => /^( D|D )/.test(line)).length
    if (!lines || lines.length !== deleted) return true
    // From another commit, a folder may bring files that take the place of untracked ones.
    return paths.filter((file) => !this.stat(file)?.isFile()).length > deleted && this.hasChanges()
  }

  hasUntracked(ignoredToo: boolean, paths: string[]): boolean {
    const files = paths.every((file) => this.stat(file)?.isFile()) ? paths : []
    const lines = this.changes([...(ignoredToo ? ['--ignored=matching'] : []), '--', ...files])
    return lines?.some((line) => line[0] === '?' || line[0] === '!') ?? true
  }

  hasWorkIn(worktree: string): boolean {
    return this.changes([], worktree)?.length !== 0
  }

  /** Whether the command reads a diff of the uncommitted changes from a pipe. */
  isFedOwnChanges(): boolean {
    const source = commandsBefore(this.command, this.context).at(-1)
    if (source?.subcommand !== 'diff' || this.command.operands.some((file) => file !== '-')) return false
    return source.operands.every((word) => word === 'HEAD' || this.isPath(word))
  }

  /** Whether `git checkout word` means a path. A branch of the same name wins. */
  isPath(word: string): boolean {
    if (/^(\.\.?(\/|$)|:)|[*?]|\/$/.test(word)) return true
    if (!this.stat(word)) return false
    return !gitLines(this.command.cwd, ['rev-parse', '--verify', '-q', `${word}^{commit}`], this.context.deadline)
  }

  private stat(file: string): { isFile(): boolean } | undefined {
    try {
      return statSync(resolve(this.command.cwd ?? this.context.cwd, file))
    } catch {
      return undefined
    }
  }

  /** The lines of `git status`, without the files that only this conversation has changed. */
  private changes(args: string[], folder = '.'): string[] | undefined {
    const { command, context } = this
    const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=none', '--untracked-files=all']
    const answer = askGit(command, context, ['-C', folder, ...status, ...args], this.isSettled())
    const lines = answer?.join('\n').split('\0').filter(Boolean)
    if (!lines?.length || lines.length > MOST_OWN_FILES) return lines
    const root = gitRoot(realPath(resolve(command.cwd ?? context.cwd, folder)))
    return lines.filter((line) => !root || !this.isOwn(root, line))
  }

  /** Whether the agent made the file from the committed version, and whatever is staged is its work too. */
  private isOwn(root: string, line: string): boolean {
    const staged = line[0] ?? ''
    const file = line.slice(3)
    const versions = ownVersions(this.context, resolve(root, file))
    if (versions.length === 0) return false
    const isKnown = (revision: string): boolean => {
      const place = { project: root, timeout: Math.max(1, this.context.deadline - Date.now()) }
      const text = git(place, ['cat-file', '--filters', `${revision}:${file}`])
      return text !== undefined && versions.includes(fingerprint(text))
    }
    const fromCommit = '?!A'.includes(staged) ? versions[0] === ABSENT : isKnown('HEAD')
    return fromCommit && (' ?!D'.includes(staged) || isKnown(':0'))
  }

  /** What git says now holds only if nothing runs first that could change it. */
  private isSettled(): boolean {
    return commandsBefore(this.command, this.context).every(({ program, subcommand, writes, writesUnknown }) => {
      if (subcommand && /^(checkout|restore|clean)$/.test(subcommand)) return true
      if (writesUnknown || !writes.every((file) => isScratch(realPath(file), this.context))) return false
      return subcommand ? HARMLESS_GIT.test(subcommand) : HARMLESS_PROGRAMS.test(program)
    })
  }
}

/** Git's answer where `command` runs. `settled`: nothing that the line runs first could change it. */
export function askGit(
  command: ShellCommand,
  context: RuleContext,
  args: string[],
  settled: boolean,
  input?: string,
): string[] | undefined {
  const knowable = settled && !isRedirected(command) && ![...args, input].some((arg) => arg?.includes(UNKNOWN))
  const lines = knowable ? gitLines(command.cwd, args, context.deadline, input) : undefined
  if (!lines) context.doubt = knowable ? 'git could not tell' : 'git cannot tell before the line runs'
  return lines
}

/** Whether git is pointed at another repository than the one it runs in. */
export function isRedirected({ args, env }: ShellCommand): boolean {
  return 'GIT_DIR' in env || 'GIT_WORK_TREE' in env || args.some((arg) => /^--(git-dir|work-tree)/.test(arg))
}
