// Finds the project that a command is about, and its git repository.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { Refusal } from '../kit/errors.ts'
import { homeFolder } from '../kit/paths.ts'

export const MANIFEST = '.kit/kit.yaml'
export const LOCK = '.kit/lock.json'

/** `folder` and those above it, up to the git root if there is one. */
function wayUp(folder: string): string[] {
  const way = [folder]
  for (let at = folder; !existsSync(join(at, '.git')) && dirname(at) !== at; at = dirname(at)) way.push(dirname(at))
  return way
}

export function gitRoot(folder: string): string | undefined {
  const top = wayUp(folder).at(-1) ?? folder
  return existsSync(join(top, '.git')) ? top : undefined
}

/** The folder that all work trees of a repository share. Read from its files, because starting git is slow. */
export function gitCommonFolder(root: string): string {
  const dotGit = join(root, '.git')
  if (statSync(dotGit).isDirectory()) return dotGit
  const own = resolve(root, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim())
  const pointer = join(own, 'commondir')
  return existsSync(pointer) ? resolve(own, readFileSync(pointer, 'utf8').trim()) : own
}

/** `given` is the value of `-C`. */
export function findProject(given?: string): string {
  if (given !== undefined) {
    if (statSync(given, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(given)
    throw new Refusal({ file: given, message: 'there is no such folder.', next: 'Give -C the folder of a project.' })
  }
  const here = realpathSync.native('.')
  const home = existsSync(homeFolder()) ? realpathSync.native(homeFolder()) : undefined
  const root = gitRoot(here)
  return (
    wayUp(here).find((folder) => folder !== home && existsSync(join(folder, '.kit'))) ??
    (root === home ? here : root) ??
    here
  )
}

/** An install inside another would run hooks that the agents take for the outer one's. */
export function refuseBadPlace(project: string): void {
  if (existsSync(homeFolder()) && project === realpathSync.native(homeFolder())) {
    const message = "this is your home folder, where an install would change every project's agent settings."
    throw new Refusal({ file: project, message, next: 'Run kit in a project, or name one with -C.' })
  }
  const root = gitRoot(project)
  if (!root || existsSync(join(project, LOCK))) return
  const outer = wayUp(project)
    .slice(1)
    .find((folder) => existsSync(join(folder, MANIFEST)))
  if (outer) {
    throw new Refusal({
      file: project,
      message: `this lies inside the install at ${outer}.`,
      next: `Run \`kit install -C ${outer}\`.`,
    })
  }
}
