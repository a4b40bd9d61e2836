// The projects whose code the person lets the user-level entry run. Hook calls read this, so it never starts git.
import { existsSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { gitFolder, gitRoot } from '../../system/repository.ts'
import { textIn } from '../../system/text-in.ts'
import { parsedRecord } from '../../system/values.ts'
import { shortHash, stateRoot } from '../state.ts'
import { realFolder } from './folders.ts'

export interface Trust {
  /** In a linked worktree, the same folder of the main checkout. */
  project: string
  /** Tells this repository, or this folder, from a later one at the same path. */
  identity: string
  /** A hash of the URL of `origin`, which may hold credentials. */
  origin?: string
}

export const trustFolder = (): string => `${stateRoot()}/trusted`
export const trustFile = ({ project }: Pick<Trust, 'project'>): string => `${trustFolder()}/${shortHash(project)}.json`

/** The git folder of the main checkout. Any folder can claim to be a worktree, so the repository must name it too. */
function sharedGitFolder(root: string, own: string): string | undefined {
  const named = textIn(`${own}/gitdir`).trim()
  if (!named || realFolder(dirname(resolve(own, named))) !== root) return undefined
  const worktrees = dirname(realFolder(own))
  return worktrees === join(dirname(worktrees), 'worktrees') ? dirname(worktrees) : undefined
}

function identityOf(folder: string): string {
  const { ino, birthtimeMs, ctimeMs } = statSync(folder)
  // The number of a deleted folder is soon given out again.
  return `${ino} ${birthtimeMs || ctimeMs}`
}

/** What trusting the folder with this real path would record. */
export function trustFor(project: string): Trust {
  const root = gitRoot(project)
  const own = root && gitFolder(root)
  if (!root || !own || !existsSync(own)) return { project, identity: identityOf(project) }
  const shared = sharedGitFolder(root, own)
  const main = shared?.replace(/[/\\]\.git$/, '') ?? root
  const url = /^\s*\[remote "origin"\][^[]*?^\s*url\s*=\s*(.*\S)/m.exec(textIn(`${shared ?? own}/config`))?.[1]
  return {
    project: join(main, relative(root, project)),
    identity: identityOf(shared ?? own),
    origin: url && shortHash(url),
  }
}

export function readTrust(file: string): Trust | undefined {
  return parsedRecord(textIn(file)) as Trust | undefined
}

/** A repository that had no `origin` when it was trusted may gain one. */
export function isTrusted(project: string): boolean {
  if (!existsSync(trustFolder()) || !existsSync(project)) return false
  const now = trustFor(project)
  const given = readTrust(trustFile(now))
  return (
    given?.project === now.project && given.identity === now.identity && (given.origin ?? now.origin) === now.origin
  )
}
