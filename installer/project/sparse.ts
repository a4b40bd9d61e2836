// A tracked file that is not checked out is not absent. Where kit would read or write one, it stops.

import { existsSync, readdirSync } from 'node:fs'
import { join, posix } from 'node:path'
import { adapters, currentScope } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import { PARTS } from '../../kit/parts.ts'
import { git, isSet } from '../../system/git.ts'
import { unique } from '../../system/grouped.ts'
import { isInside, relativePath } from '../../system/paths.ts'
import { gitRoot } from '../../system/repository.ts'
import { shellWord } from '../../system/shell-words.ts'
import { submodulePaths } from '../../system/submodules.ts'
import { upwards } from '../../system/upwards.ts'
import { someOf } from '../cli/terminal.ts'
import type { Disk } from './disk.ts'
import { LOCKFILE, NESTING_DEPTH } from './root.ts'
import { skippedFiles } from './skipped-files.ts'

/** What an install uses beyond the agents' usual places. A lockfile is one. */
interface Uses {
  entries: { path: string }[]
  inputs?: Record<string, string>
}

const known = new WeakMap<Disk, string[]>()

function skippedIn(disk: Disk, root: string): string[] {
  const skipped = known.get(disk) ?? skippedFiles(root)
  known.set(disk, skipped)
  return skipped
}

/** The paths from the project that kit reads or writes, each with all that lies below it. */
function placesOf({ entries, inputs = {} }: Uses): string[] {
  const ofAgents = adapters.flatMap(({ signs, hookFiles }) => [...signs, ...hookFiles])
  const ofLocalKits = Object.keys(inputs).flatMap((input) =>
    posix.basename(input) === 'kit.yaml'
      ? [input, ...[...PARTS, 'AGENTS.md'].map((part) => posix.join(posix.dirname(input), part))]
      : (/^(.*?\/)?skills(?=\/)/.exec(input)?.[0] ?? input),
  )
  return ['.kit', '.agents', 'AGENTS.md', ...ofAgents, ...ofLocalKits, ...entries.map(({ path }) => path)].filter(
    (path) => !path.startsWith('~'),
  )
}

const runThis = (command: string, disk: Disk, root: string): string =>
  `Run \`${command}\`${root === disk.root ? '' : ` in ${root}`}, then run this again.`

const list = (paths: string[]): string => unique(paths).sort().map(shellWord).join(' ')

/** The command that brings these files back. Each of `places` holds some of them. */
function cure(root: string, files: string[], places: string[]): string {
  if (!isSet(root, 'core.sparseCheckout')) return `git checkout --ignore-skip-worktree-bits -- ${list(places)}`
  if (!isSet(root, 'core.sparseCheckoutCone'))
    return `git sparse-checkout add ${list(places.map((place) => `/${place}`))}`
  // A cone is made of folders, and always has the files at the top.
  const folders = places.map((place) => (files.includes(place) ? posix.dirname(place) : place))
  return `git sparse-checkout add ${list(folders)}`
}

function refuseSkipped(disk: Disk, root: string, uses: Uses): void {
  const skipped = skippedIn(disk, root)
  if (skipped.length === 0) return
  // A link may itself be left out, and so may what it leads to.
  const used = placesOf(uses).flatMap((path) => [join(disk.root, path), disk.locate(path).real])
  const places = new Set(used.map((path) => relativePath(root, path)))
  const missed = new Set(disk.missed().map((path) => relativePath(root, path)))
  const placeOf = (file: string): string | undefined =>
    upwards(file).findLast((path) => places.has(path)) ?? (missed.has(file) ? file : undefined)
  const files = skipped.filter((file) => placeOf(file) && !existsSync(join(root, file)))
  if (files.length === 0) return
  const command = cure(
    root,
    files,
    files.flatMap((file) => placeOf(file) ?? []),
  )
  throw new Refusal({
    message: `this checkout leaves out tracked files that kit and the agents use: ${someOf(files, 3)}.`,
    next: runThis(command, disk, root),
  })
}

/** A submodule that is not checked out is an empty folder, and git cannot fill it once something is there. */
function refuseEmptySubmodule(disk: Disk, root: string, { entries }: Uses): void {
  const submodules = submodulePaths(root)
  if (submodules.length === 0) return
  const isEmpty = (folder: string): boolean =>
    disk.locateAbsolute(folder).kind === 'folder' && readdirSync(folder).length === 0
  const used = new Set(['.kit', ...entries.map(({ path }) => path)].flatMap((path) => upwards(disk.locate(path).real)))
  const empty = submodules.find((path) => used.has(join(root, path)) && isEmpty(join(root, path)))
  if (!empty) return
  throw new Refusal({
    file: relativePath(disk.root, join(root, empty)),
    message: 'this submodule is not checked out, and kit has files in it.',
    next: runThis(`git submodule update --init ${shellWord(empty)}`, disk, root),
  })
}

/** It also covers each file that `disk` has looked for in vain, so call it before reading and again before writing. */
export function refusePartialCheckout(disk: Disk, uses: Uses = { entries: [] }): void {
  const root = repositoryOf(disk)
  if (!root) return
  refuseSkipped(disk, root, uses)
  refuseEmptySubmodule(disk, root, uses)
}

/** For a search through the whole project: stops if a file of this name is left out anywhere in it. */
export function refuseSkippedNamed(disk: Disk, name: string): void {
  const root = repositoryOf(disk)
  if (!root) return
  const entries = skippedIn(disk, root)
    .filter((file) => posix.basename(file) === name)
    .map((file) => ({ path: relativePath(disk.root, join(root, file)) }))
    .filter(({ path }) => !/(^|\/)(\.|node_modules\/)/.test(path))
  refuseSkipped(disk, root, { entries })
}

/** Installs cannot nest, so a first install has to see each other one that is above it or a few folders below. */
export function refuseSkippedInstall(disk: Disk): void {
  const root = repositoryOf(disk)
  if (!root) return
  const isNear = (other: string): boolean =>
    isInside(other, disk.root) ||
    (isInside(disk.root, other) && relativePath(disk.root, other).split('/').length <= NESTING_DEPTH)
  const entries = skippedIn(disk, root)
    .filter((file) => `/${file}`.endsWith(`/${LOCKFILE}`) && isNear(join(root, file, '../..')))
    .map((file) => ({ path: relativePath(disk.root, join(root, file, '..')) }))
  refuseSkipped(disk, root, { entries })
}

/** Git does not add a file outside the cone, and takes one away again that was added by force. */
export function refuseOutsideCone(disk: Disk, { entries }: Uses): void {
  const root = repositoryOf(disk)
  if (!root || skippedIn(disk, root).length === 0 || !isSet(root, 'core.sparseCheckoutCone')) return
  const listed = git(root, '-c', 'core.quotePath=false', 'sparse-checkout', 'list')
  if (listed.status !== 0) return
  const cone = listed.stdout.split('\n').filter(Boolean)
  const project = relativePath(root, disk.root)
  const outside = [LOCKFILE, ...entries.map(({ path }) => path)].flatMap((path) => {
    const [top = '', ...below] = path.split('/')
    const folder = posix.join(project, posix.dirname(path))
    const isIn =
      below.length === 0 || cone.some((one) => isInside(one, posix.join(project, path)) || isInside(folder, one))
    return isIn ? [] : posix.join(project, top)
  })
  if (outside.length === 0) return
  throw new Refusal({
    message: 'kit would write outside the cone of this sparse checkout, where git would not keep the files.',
    next: runThis(`git sparse-checkout add ${list(outside)}`, disk, root),
  })
}

/** A user-level install is no part of a checkout, even where the home folder is a repository. */
function repositoryOf(disk: Disk): string | undefined {
  return currentScope() === 'user' ? undefined : gitRoot(disk.root)
}
