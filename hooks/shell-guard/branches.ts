// Asks git which commits a command would leave on no branch. Whenever git cannot tell, the answer is that some would be.

import type { ShellCommand } from 'behavior-kit'
import { hasGitFlag } from '../lib/git-flags.ts'
import { gitLines } from '../lib/git-lines.ts'
import { isOneOf, UNKNOWN } from '../lib/text.ts'
import { commandsBefore, type RuleContext } from './context.ts'
import { askGit } from './git-state.ts'
import { isMergedInto } from './merged.ts'

const MAIN_LINES = 'main master trunk develop dev'
const isLongLived = (name: string): boolean =>
  isOneOf(name, `${MAIN_LINES} HEAD staging production gh-pages`) || /^releases?(\/|$)/.test(name)

export class Branches {
  private readonly before: ShellCommand[]

  constructor(
    private readonly command: ShellCommand,
    private readonly context: RuleContext,
  ) {
    this.before = commandsBefore(command, context)
  }

  /** Whether deleting the local branches `names` loses commits. */
  deletionLoses(names: string[]): boolean {
    const deleted = this.context.commands
      .filter((other) => other.subcommand === 'branch' && hasGitFlag(other, '-D', '-d', '--delete'))
      .flatMap(({ operands }) => operands)
    return names.some((name) => this.loses(name, [], deleted))
  }

  /** Whether pointing the branch `name` at `start` loses commits. The default is the branch that is checked out. */
  moveLoses(name: string | undefined, start: string): boolean {
    const branch = name ?? this.current()
    if (branch === undefined) return true
    const unknown = `${branch}${start}`.includes(UNKNOWN)
    if (name && !this.exists(`refs/heads/${name}`) && !this.commitsFirst()) return false
    if (unknown || this.exists(start)) return this.loses(branch, unknown ? [] : [start], [branch])
    // Git refuses a start that is not there, unless the line fetches it first.
    const fetches = this.before.some(({ subcommand = '' }) => isOneOf(subcommand, 'fetch pull'))
    return !name || (fetches && this.loses(branch, [], [branch]))
  }

  /** Whether deleting the branches `names` on `remote` loses commits, by what was last fetched. */
  remoteDeletionLoses(remote: string, names: string[]): boolean {
    const mainLines = this.mainLines(`refs/remotes/${remote}`)
    return names.some((given) => {
      const name = given.replace(/^refs\/heads\//, '')
      const tip = `refs/remotes/${remote}/${name}`
      if (isLongLived(name) || mainLines.includes(tip) || !this.exists(tip)) return true
      return ![...mainLines, ...this.pushedFirst(remote)].some((line) => this.isMerged(line, tip))
    })
  }

  private loses(name: string, kept: string[], going: string[]): boolean {
    if ([name, ...kept].some((word) => word[0] === '-')) return true
    const tip = name === 'HEAD' ? name : `refs/heads/${name}`
    const others = [...going.map((branch) => `--exclude=${branch}`), '--branches', '--remotes', '--tags']
    const own = askGit(
      this.command,
      this.context,
      ['rev-list', '-1', tip, '--not', ...kept, ...others, '--'],
      !this.commitsFirst(),
    )
    if (own?.length === 0 || this.isKeptFirst(name)) return false
    const lines = [
      ...this.mainLines('refs/remotes/*'),
      ...this.mainLines('refs/heads'),
      ...this.git(['symbolic-ref', '-q', 'HEAD']),
    ]
    const staying = [...new Set(lines)].filter((line) => !going.includes(line.replace('refs/heads/', '')))
    return !own || !staying.some((line) => this.isMerged(line, tip))
  }

  private commitsFirst(): boolean {
    return this.before.some(({ subcommand = '' }) => isOneOf(subcommand, 'commit cherry-pick am revert'))
  }

  /** Whether the line first copies the branch, or merges it, and would stop if that failed. */
  private isKeptFirst(name: string): boolean {
    if (/[;\n]|\|\|/.test(this.context.line.replace(/"[^"]*"|'[^']*'/g, '').trim())) return false
    return this.before.some(({ subcommand, flags, operands }) => {
      if (subcommand === 'merge') return operands.includes(name)
      const copies = isOneOf(subcommand ?? '', 'branch tag') && flags.length === 0 && operands.length > 0
      return copies && (operands[1] ?? this.current()) === name
    })
  }

  /** The local main lines that the line pushes to `remote` first. */
  private pushedFirst(remote: string): string[] {
    const pushes = this.before.filter(({ subcommand, operands }) => subcommand === 'push' && operands[0] === remote)
    return pushes
      .flatMap(({ operands }) => operands.filter((name) => isOneOf(name, MAIN_LINES)))
      .map((name) => `refs/heads/${name}`)
  }

  /** The branch that is checked out when the command runs, or `HEAD` for none. */
  private current(): string | undefined {
    const switched = this.before.findLast(
      ({ subcommand = '', args }) => isOneOf(subcommand, 'switch checkout') && !args.includes('--'),
    )
    return switched ? switched.operands[0] : this.git(['rev-parse', '--abbrev-ref', 'HEAD'])[0]
  }

  /** The branches below `prefix` that work is merged into: the remote's default, and those with the usual names. */
  private mainLines(prefix: string): string[] {
    const patterns = `HEAD ${MAIN_LINES}`.split(' ').map((name) => `${prefix}/${name}`)
    const format = '--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)'
    return [...new Set(this.git(['for-each-ref', format, ...patterns]))]
  }

  private isMerged(target: string, tip: string): boolean {
    return isMergedInto(target, tip, this.command.cwd, this.context.deadline)
  }

  /** One that git cannot be asked about is taken to exist. */
  private exists(revision: string): boolean {
    const answer = askGit(this.command, this.context, ['cat-file', '--batch-check'], true, `${revision}\n`)
    return !answer?.[0]?.endsWith(' missing')
  }

  private git(args: string[]): string[] {
    return gitLines(this.command.cwd, args, this.context.deadline) ?? []
  }
}
