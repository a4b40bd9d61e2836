import { basename, dirname, relative } from 'node:path'
import { homeFolder, isInside, relativePath, type ShellCommand } from 'behavior-kit'
import { gitLines, isIgnored } from '../lib/git-lines.ts'
import { covers, hasWildcard, isCatchAll, nameMatches, namesOf } from '../lib/glob.ts'
import { isGenerated, isScratch } from './disposable.ts'
import type { RuleId } from './rules.ts'
import type { Setting } from './setting.ts'

const VITAL_IN_GIT = ['objects', 'refs', 'logs', 'HEAD', 'index', 'packed-refs', 'config']

export function deletionRules({ removes }: ShellCommand, setting: Setting): (RuleId | undefined)[] {
  return removes.map(({ path: target, how }) => {
    if (how === 'move' || isScratch(target, setting)) return undefined
    const judge = isInside(setting.project, target) ? insideRule : outsideRule
    return judge(target, how === 'tree', setting)
  })
}

function outsideRule(target: string, recursive: boolean, { project, cwd }: Setting): RuleId | undefined {
  const name = basename(target)
  if (!recursive && (!hasWildcard(target) || (isGenerated(name) && !target.includes('**')))) return undefined
  // The agent may be working in another checkout, such as a linked work tree.
  if (isGenerated(name) && isInside(cwd, target) && !isInside(cwd, project) && !isInside(cwd, homeFolder())) {
    return undefined
  }
  const folder = emptiedFolder(target)
  if (covers(folder, homeFolder())) return 'delete-home'
  return covers(folder, project) ? 'delete-project' : 'delete-outside'
}

function insideRule(target: string, recursive: boolean, setting: Setting): RuleId | undefined {
  const { project } = setting
  if (target === project) return recursive ? 'delete-project' : undefined
  const names = namesOf(relative(project, target))
  if (names.every(isCatchAll)) return 'delete-project'
  if (names.slice(0, -1).some(isGenerated)) return undefined
  if (hitsRepository(names, setting)) return 'git-history'
  return names.includes('**') && sweepsSource(target, setting) ? 'delete-sweep' : undefined
}

/** `a/*` and `a/**` both empty `a`. */
function emptiedFolder(target: string): string {
  let folder = target
  while (isCatchAll(basename(folder))) folder = dirname(folder)
  return folder
}

function hitsRepository(names: string[], { commands }: Setting): boolean {
  const at = names.findIndex((name, i) => name === '.git' || (i === 0 && nameMatches(name, '.git')))
  if (at < 0 || names.at(-1)?.endsWith('.lock')) return false
  // The history of a fresh clone is still on its remote.
  if (at > 0 && commands.some(({ subcommand }) => subcommand === 'clone')) return false
  const inner = names[at + 1]
  return inner === undefined || VITAL_IN_GIT.some((vital) => nameMatches(inner, vital))
}

function sweepsSource(target: string, { project, deadline }: Setting): boolean {
  const name = basename(target)
  if (isGenerated(name) || name.includes('\uFFFD')) return false
  const glob = relativePath(project, target)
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
