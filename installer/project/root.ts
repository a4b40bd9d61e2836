// Finds the project that a command is about, and its git repository.

import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import { projectAround } from '../../runtime/user/folders.ts'
import { subfolderNames } from '../../system/folder-entries.ts'
import { homeFolder } from '../../system/paths.ts'
import { gitFolder, gitRoot } from '../../system/repository.ts'

export const MANIFEST = '.kit/kit.yaml'
export const MANIFEST_HEADING = "# This project's kit. Edit it, then run `kit install`."
export const LOCKFILE = '.kit/lock.json'
/** How many folders down a first install looks for another. */
export const NESTING_DEPTH = 3

/** `folder` and those above it, up to the git root if there is one. */
function wayUp(folder: string): string[] {
  return gitFolder(folder) || dirname(folder) === folder ? [folder] : [folder, ...wayUp(dirname(folder))]
}

/** `given` is the value of `-C`. */
export function findProject(given?: string): string {
  if (given !== undefined) {
    if (statSync(given, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(given)
    throw new Refusal({ file: given, message: 'there is no such folder.', next: 'Give -C the folder of a project.' })
  }
  return projectAround(realpathSync.native('.'))
}

/** The subfolders that belong to the same work tree as `folder`, without hidden ones and installed packages. */
export const ownSubfolders = (folder: string): string[] =>
  subfolderNames(folder)
    .filter((name) => !/^\.|^node_modules$/.test(name))
    .map((name) => join(folder, name))
    .filter((below) => !gitFolder(below))

/** Looks only a few levels down, since it runs in repositories of any size. */
function installBelow(folder: string, depth: number): string | undefined {
  for (const below of depth > 0 ? ownSubfolders(folder) : []) {
    const found = existsSync(join(below, LOCKFILE)) ? below : installBelow(below, depth - 1)
    if (found) return found
  }
  return undefined
}

/** An install inside another would run hooks that the agents take for the outer one's. */
export function refuseBadPlace(project: string): void {
  if (existsSync(homeFolder()) && project === realpathSync.native(homeFolder())) {
    const message = "this is your home folder, where an install would change every project's agent settings."
    throw new Refusal({
      file: project,
      message,
      next: 'Run kit in a project, or name one with -C. For every project, use `kit install --global`.',
    })
  }
  const root = gitRoot(project)
  if (!root || existsSync(join(project, LOCKFILE))) return
  const outer = wayUp(project)
    .slice(1)
    .find((folder) => existsSync(join(folder, MANIFEST)))
  const inner = !outer && installBelow(project, NESTING_DEPTH)
  if (inner) {
    const next = `Keep to that one with -C, or first run \`kit uninstall -C ${inner}\`.`
    throw new Refusal({ file: project, message: `the install at ${inner} would lie inside this one.`, next })
  }
  if (outer) {
    throw new Refusal({
      file: project,
      message: `this lies inside the install at ${outer}.`,
      next: `Run \`kit install -C ${outer}\`.`,
    })
  }
}
