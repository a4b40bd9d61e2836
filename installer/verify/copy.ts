// A scratch copy of the files that one agent reads. Only what is named here is copied, so the user's plugins, servers
// and secrets stay behind.

import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import picomatch from 'picomatch'
import type { Rehearsal } from '../../adapters/rehearsal.ts'
import { namedPaths } from '../../kit/run-command.ts'
import { gitCommonFolder, mainCheckout } from '../../system/git.ts'
import { isInside, relativePath } from '../../system/paths.ts'
import { gitRoot } from '../../system/repository.ts'
import type { Disk } from '../project/disk.ts'
import { MANIFEST } from '../project/root.ts'
import { disarmed } from './disarm.ts'
import { type Scratch, saveFiles } from './scratch.ts'
import type { AgentInstall } from './subject.ts'

function matching(disk: Disk, pattern: string): string[] {
  if (!pattern.includes('*')) return [pattern]
  const names = disk.list(posix.dirname(pattern)).filter((name) => picomatch.isMatch(name, posix.basename(pattern)))
  return names.map((name) => posix.join(posix.dirname(pattern), name))
}

/** The programs that cases are put to, and the files beside them, which they may load. */
export function casePrograms({ disk, hooks }: AgentInstall): string[] {
  return hooks
    .flatMap(({ run, cases }) => (cases?.length ? namedPaths(run ?? '').map(({ path }) => path) : []))
    .filter((path) => isInside(disk.root, join(disk.root, path)) && disk.locate(path).kind === 'file')
    .flatMap((path) => (posix.dirname(path) === '.' ? path : matching(disk, `${posix.dirname(path)}/*`)))
}

function plainFiles({ adapter, disk, files, lockfile }: AgentInstall, { reads }: Rehearsal): string[] {
  const ours = lockfile.entries
    .filter(({ items }) => !items.every((item) => /^(mcp|skills)\//.test(item)))
    .flatMap((entry) => {
      if (entry.kind === 'folder') return Object.keys(entry.files).map((name) => `${entry.path}/${name}`)
      return 'at' in entry ? [] : entry.path
    })
  // The user's skills too, as they share the budget and the names with ours.
  const listing = ['SKILL.md', ...Object.keys(adapter.skills.personOnly ?? {})]
  const skills = adapter.skills.reads.flatMap((folder) =>
    files.list(folder).flatMap((name) => listing.map((file) => `${folder}/${name}/${file}`)),
  )
  return [MANIFEST, 'AGENTS.md', ...ours, ...skills, ...reads.flatMap((pattern) => matching(disk, pattern))]
}

/** An empty repository that ignores what the project's does: some agents skip an ignored file. */
function copyRepository(root: string, paths: string[], copy: string): void {
  const exclude = join(gitCommonFolder(root), 'info', 'exclude')
  saveFiles(join(copy, '.git'), {
    HEAD: 'ref: refs/heads/main\n',
    'info/exclude': existsSync(exclude) ? readFileSync(exclude) : '',
  })
  for (const folder of ['objects', 'refs']) mkdirSync(join(copy, '.git', folder))
  const folders = new Set(['.', ...paths.map(posix.dirname)])
  for (const folder of folders) folders.add(posix.dirname(folder))
  for (const file of [...folders].map((folder) => `${folder}/.gitignore`)) {
    if (lstatSync(join(root, file), { throwIfNoEntry: false })?.isFile())
      saveFiles(copy, { [file]: readFileSync(join(root, file)) })
  }
}

/** Some agents take a worktree's settings from the main checkout, so the copy of one gets a main checkout too. */
function asWorktree(copy: string, main: string): void {
  mkdirSync(main)
  renameSync(join(copy, '.git'), join(main, '.git'))
  const own = join(main, '.git/worktrees/copy')
  saveFiles(own, { HEAD: 'ref: refs/heads/copy\n', commondir: '../..\n', gitdir: `${join(copy, '.git')}\n` })
  saveFiles(copy, { '.git': `gitdir: ${own}\n` })
}

function configsIn({ disk, files }: AgentInstall, { configs }: Rehearsal, folder: string): [string, string][] {
  return configs.flatMap((config) => {
    const text = files.text(relativePath(disk.root, join(folder, config.path)))
    return text === undefined ? [] : [[config.path, text && disarmed(config, text)] as [string, string]]
  })
}

/** Returns the copy's root. It lies as deep in its repository as the project does. */
export function copyProject(
  subject: AgentInstall,
  rehearsal: Rehearsal,
  scratch: Scratch,
  extra: string[] = [],
): string {
  const { disk } = subject
  const root = gitRoot(disk.root)
  const below = root ? relativePath(root, disk.root) : ''
  const copy = join(scratch.project, below)

  const contents = new Map<string, string | Buffer | undefined>()
  for (const path of [...plainFiles(subject, rehearsal), ...extra]) contents.set(posix.normalize(path), disk.read(path))
  for (const [path, text] of configsIn(subject, rehearsal, disk.root)) contents.set(path, text)
  const present = [...contents].flatMap(([path, content]) => (content === undefined ? [] : { path, content }))
  if (root)
    copyRepository(
      root,
      present.map(({ path }) => posix.join(below, path)),
      scratch.project,
    )

  const main = root && mainCheckout(root)
  if (main) {
    const mainCopy = join(scratch.home, 'main')
    asWorktree(scratch.project, mainCopy)
    saveFiles(join(mainCopy, below), Object.fromEntries(configsIn(subject, rehearsal, join(main, below))))
  }

  present.forEach(({ path, content }, index) => {
    const { linked, real, mode } = disk.locate(path)
    // A link stays one, as some agents skip linked files, but never leads out of the scratch folder.
    const inner = isInside(disk.root, real) && relativePath(disk.root, real)
    const linkTarget = inner ? join(copy, inner) : join(scratch.home, 'linked', `${index}`)
    const target = linked ? linkTarget : join(copy, path)
    if (!linked || !inner || !contents.has(inner)) {
      saveFiles('', { [target]: content })
      chmodSync(target, (mode & 0o111) | 0o600)
    }
    if (!linked) return
    mkdirSync(dirname(join(copy, path)), { recursive: true })
    symlinkSync(target, join(copy, path))
  })
  return copy
}
