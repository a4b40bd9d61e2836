import { resolve } from 'node:path'
import { realPath, type ShellCommand } from 'behavior-kit'
import { hasGitFlag } from '../lib/git-flags.ts'
import { Branches } from './branches.ts'
import type { RuleContext } from './context.ts'
import { isGenerated, isScratch } from './disposable.ts'
import { GitState, isRedirected } from './git-state.ts'
import type { RuleId } from './rules.ts'

interface GitCommand extends ShellCommand {
  has(...flags: string[]): boolean
  forced: boolean
  state: GitState
  branches(): Branches
  context: RuleContext
}

export function gitRules(command: ShellCommand, context: RuleContext): (RuleId | undefined)[] {
  const { subcommand = '', elsewhere, cwd } = command
  const judge = Object.hasOwn(LOCAL_RULES, subcommand) && !elsewhere ? LOCAL_RULES[subcommand] : undefined
  const has = (...names: string[]): boolean => hasGitFlag(command, ...names)
  if ((!judge && subcommand !== 'push') || has('-h', '--help', '--dry-run')) return []
  const call: GitCommand = {
    ...command,
    has,
    forced: has('-f', '--force'),
    state: new GitState(command, context),
    branches: () => new Branches(command, context),
    context,
  }
  if (!judge) return pushRules(call)
  const id = judge(call)
  return !id || (cwd && !isRedirected(command) && isScratch(realPath(cwd), context)) ? [] : [id]
}

function when(loses: boolean, id: RuleId): RuleId | undefined {
  return loses ? id : undefined
}

function pushRules({ has, forced, operands, branches }: GitCommand): (RuleId | undefined)[] {
  if (has('-n')) return []
  const [remote = '', ...refspecs] = operands
  const marked = (start: string): string[] => operands.filter((ref) => ref[0] === start && ref.length > 1)
  const deleted = has('-d', '--delete') ? refspecs : marked(':').map((ref) => ref.slice(1))
  const deletes = has('--prune', '--mirror') || (deleted.length > 0 && branches().remoteDeletionLoses(remote, deleted))
  return [
    when(forced || has('--mirror') || marked('+').length > 0, 'git-force-push'),
    when(deletes, 'git-remote-delete'),
  ]
}

const rewritesHistory = ({ has }: GitCommand): RuleId | undefined => when(!has('-n', '--analyze'), 'git-history')

const LOCAL_RULES: Record<string, (call: GitCommand) => RuleId | undefined> = {
  reset: ({ has, state, branches, operands: [start] }) =>
    when(
      has('--hard', '--merge') && (state.hasChanges() || (!!start && branches().moveLoses(undefined, start))),
      'git-reset',
    ),
  clean: ({ has, forced, args, operands, state }) => {
    const unasked = forced || args.some((arg) => /^clean\.requireforce=/i.test(arg))
    const onlyOutput =
      operands.length > 0 && operands.every((file) => !file.includes('..') && file.split('/').some(isGenerated))
    return when(
      unasked && !has('-n', '-i') && !onlyOutput && state.hasUntracked(has('-x', '-X'), operands),
      'git-clean',
    )
  },
  checkout: (call) =>
    when(call.forced ? call.state.hasChanges() : overwrites(call, checkoutPaths(call)), 'git-discard') ??
    recreates(call, '-B'),
  restore: (call) => {
    const indexOnly = call.has('-S', '--staged') && !call.has('-W', '--worktree')
    return when(!indexOnly && overwrites(call, call.operands), 'git-discard')
  },
  switch: (call) =>
    when((call.forced || call.has('--discard-changes')) && call.state.hasChanges(), 'git-discard') ??
    recreates(call, '-C'),
  'checkout-index': ({ forced, state }) => when(forced && state.hasChanges(), 'git-discard'),
  apply: ({ has, state }) => {
    const reverts = has('-R', '--reverse') && !has('--check', '--stat', '--numstat', '--cached')
    return when(reverts && state.isFedOwnChanges() && state.hasChanges(), 'git-discard')
  },
  'read-tree': ({ has, state }) => when(has('--reset') && has('-u') && state.hasChanges(), 'git-discard'),
  rm: ({ forced, has, state, operands }) =>
    when(forced && !has('--cached', '-n') && state.hasChangesIn(operands), 'git-discard'),
  submodule: ({ operands: [verb, ...rest], state }) => {
    const forced = rest.includes('-f') || rest.includes('--force')
    return when((verb === 'deinit' || verb === 'update') && forced && state.hasChanges(), 'git-discard')
  },
  worktree: ({ operands: [verb, folder = '.'], forced, cwd, state, context }) => {
    if (verb !== 'remove' || !forced || (cwd && isScratch(realPath(resolve(cwd, folder)), context))) return undefined
    return when(state.hasWorkIn(folder), 'git-worktree')
  },
  stash: ({ operands: [verb] }) => when(verb === 'drop' || verb === 'clear', 'git-stash'),
  branch: (call) => when(!call.has('-r', '--remotes') && branchLoses(call), 'git-branch'),
  'update-ref': ({ has, operands }) => when(has('-d'), operands[0] === 'refs/stash' ? 'git-stash' : 'git-branch'),
  reflog: ({ has, operands: [verb = ''] }) => when(/^(expire|delete|drop)$/.test(verb) && !has('-n'), 'git-history'),
  gc: ({ args }) =>
    when(
      args.some((arg) => /^(--prune|gc\.\w*expire\w*)=(now|all)$/i.test(arg)),
      'git-history',
    ),
  prune: rewritesHistory,
  'filter-branch': rewritesHistory,
  'filter-repo': rewritesHistory,
}

function branchLoses({ has, forced, operands, branches }: GitCommand): boolean {
  const [first, second] = operands
  if (first === undefined) return false
  if (has('-D') || (forced && has('-d', '--delete'))) return branches().deletionLoses(operands)
  if (has('-M', '-C') || (forced && has('-m', '-c', '--move', '--copy'))) {
    return branches().moveLoses(second ?? first, second ? first : 'HEAD')
  }
  return forced && branches().moveLoses(first, second ?? 'HEAD')
}

/** `checkout -B name start` and `switch -C name start` move a branch that is already there. */
function recreates({ flags, args, operands, branches }: GitCommand, flag: string): RuleId | undefined {
  if (!flags.includes(flag)) return undefined
  const at = args.findLastIndex((arg) => arg[0] === '-' && arg[1] !== '-' && arg.includes(flag.slice(1)))
  const attached = args[at]?.slice(args[at].indexOf(flag.slice(1)) + 1)
  return when(branches().moveLoses(attached || args[at + 1], operands[0] ?? 'HEAD'), 'git-branch')
}

function checkoutPaths({ args, operands, flags, state }: GitCommand): string[] {
  if (args.includes('--')) return args.slice(args.indexOf('--') + 1)
  if (flags.some((flag) => /^(-[bBt]|--(orphan|track|detach))$/.test(flag))) return []
  return operands[0] !== undefined && state.isPath(operands[0]) ? operands : operands.slice(1)
}

function overwrites({ has, flags, state }: GitCommand, paths: string[]): boolean {
  if (has('-p', '--patch')) return false
  if (flags.includes('--pathspec-from-file')) return state.hasChanges()
  // Taking one side of a conflict in a named file is how a merge gets resolved.
  if (has('--ours', '--theirs') && !paths.includes('.')) return false
  return paths.length > 0 && state.hasChangesIn(paths)
}
