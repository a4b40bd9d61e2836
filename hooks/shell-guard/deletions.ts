import { existsSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { gitRoot, homeFolder, isInside, realPath, type ShellCommand } from 'behavior-kit'
import { gitLines, isIgnored } from '../lib/git-lines.ts'
import { covers, hasWildcard, isBelow, isCatchAll, nameMatches, namesOf } from '../lib/glob.ts'
import { entryPath, wayDown } from '../lib/project-files.ts'
import { realNames } from '../lib/real-names.ts'
import { UNKNOWN } from '../lib/text.ts'
import type { RuleContext } from './context.ts'
import { isGenerated, isScratch } from './disposable.ts'
import type { RuleId } from './rules.ts'

const VITAL_IN_GIT = ['objects', 'refs', 'logs', 'HEAD', 'index', 'packed-refs', 'config']

export function deletionRules({ removes, operands }: ShellCommand, context: RuleContext): (RuleId | undefined)[] {
  if (removes.length === 0) return []
  // `rm -r link` removes the link, but `rm -r link/` what it leads to.
  const followed = new Set(operands.filter((word) => /\/\.?$/.test(word)).map((word) => basename(join(word))))
  const entries = realNames(
    removes.map(({ path }) => path),
    entryPath,
  )
  return removes.map(({ path, how }, at) => {
    // A folder such as node_modules is often a link to a shared one.
    if (how === 'move' || isInGenerated(path, context)) return undefined
    const target = followed.has(basename(path)) && !isGenerated(basename(path)) ? realPath(path) : (entries[at] ?? path)
    if (isBelow(context.project, target)) return insideRule(target, how === 'tree', context)
    const id = outsideRule(target, how === 'tree', context)
    return id && !isScratch(target, context) && !isSpareInWorktree(target, context) ? id : undefined
  })
}

/** In another worktree of this repository: what git ignores, or what could go in the project if the agent works there. */
function isSpareInWorktree(target: string, context: RuleContext): boolean {
  const { project, cwd, deadline } = context
  const root = gitRoot(dirname(target))
  const listed = root ? gitLines(project, ['worktree', 'list', '--porcelain'], deadline) : undefined
  if (!root || !listed?.some((line) => line.startsWith('worktree ') && realPath(line.slice(9)) === root)) return false
  if (gitRoot(target) !== root || insideRule(target, true, { ...context, project: root })) return false
  const folder = emptiedFolder(target)
  return isInside(root, cwd) || isIgnored(root, `${relative(root, folder)}${existsSync(folder) ? '' : '/'}`, deadline)
}

function isInGenerated(target: string, { project }: RuleContext): boolean {
  return isBelow(project, target) && namesOf(target.slice(project.length)).slice(0, -1).some(isGenerated)
}

function outsideRule(target: string, recursive: boolean, { project, cwd }: RuleContext): RuleId | undefined {
  const name = basename(target)
  if (!recursive && (!hasWildcard(target) || (isGenerated(name) && !target.includes('**')))) return undefined
  // The agent may be working in another checkout, such as a linked work tree.
  if (isGenerated(name) && isInside(cwd, target) && !isInside(cwd, project) && !isInside(cwd, homeFolder())) {
    return undefined
  }
  const folder = emptiedFolder(target)
  if ([homeFolder(), realPath(homeFolder())].some((home) => covers(folder, home))) return 'delete-home'
  return covers(folder, project) ? 'delete-project' : 'delete-outside'
}

function insideRule(target: string, recursive: boolean, context: RuleContext): RuleId | undefined {
  const { project } = context
  if (target === project) return recursive ? 'delete-project' : undefined
  const names = namesOf(target.slice(project.length))
  if (names.every(isCatchAll)) return 'delete-project'
  if (names.slice(0, -1).some(isGenerated)) return undefined
  if (hitsRepository(names, context)) return 'git-history'
  return names.includes('**') && sweepsSource(target, context) ? 'delete-sweep' : undefined
}

/** `a/*` and `a/**` both empty `a`. */
function emptiedFolder(target: string): string {
  let folder = target
  while (isCatchAll(basename(folder))) folder = dirname(folder)
  return folder
}

function hitsRepository(names: string[], { commands }: RuleContext): boolean {
  const at = names.findIndex((name, i) => name === '.git' || (i === 0 && nameMatches(name, '.git')))
  if (at < 0 || names.at(-1)?.endsWith('.lock')) return false
  // The history of a fresh clone is still on its remote.
  if (at > 0 && commands.some(({ subcommand }) => subcommand === 'clone')) return false
  const inner = names[at + 1]
  return inner === undefined || VITAL_IN_GIT.some((vital) => nameMatches(inner, vital))
}

function sweepsSource(target: string, { project, deadline }: RuleContext): boolean {
  const name = basename(target)
  if (isGenerated(name) || name.includes(UNKNOWN)) return false
  const glob = wayDown(project, target) ?? ''
  const folder = glob.slice(0, glob.indexOf('**'))
  if (folder && isIgnored(project, folder, deadline)) return false
  if (
    isCatchAll(name) ||
    /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|[ch](pp)?|cs|swift|vue|md|json|ya?ml|sql|sh)$/.test(name)
  ) {
    return true
  }
  const pathspecs = [`:(glob)${glob}`, `:(glob)${glob}/**`]
  return gitLines(project, ['ls-files', '-co', '--exclude-standard', '--', ...pathspecs], deadline)?.length !== 0
}
