// From a remote source and its pin, if it has one, to verified files.
import { hash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import { LIMITS } from '../../kit/limits.ts'
import { writeOutput } from '../../runtime/descriptors.ts'
import { columns, harmless, isTerminal } from '../cli/terminal.ts'
import type { Pin } from '../project/lockfile.ts'
import { LOCKFILE } from '../project/root.ts'
import { type Checkout, cached, type SourceFile, store, tooBig } from './cache.ts'
import { COMMIT, commitMembers, currentCommit } from './git.ts'
import { download } from './npm.ts'
import type { Remote } from './spec.ts'
import { tarballMembers } from './tar.ts'

export interface Fetched {
  dir: string
  pin: Pin
}

const VERSION = /^\d+\.\d+\.\d+([-+][\w.+-]+)?$(?<!\.tgz|\.tar|\.tar\.gz)/i

function withProgress<T>({ label }: Remote, work: () => T): T {
  if (!isTerminal(2) || process.env.TERM === 'dumb') return work()
  writeOutput(`${harmless(`Fetching ${label} ...`).slice(0, columns() - 2)} `, 2)
  try {
    return work()
  } finally {
    writeOutput('\r\x1b[K', 2)
  }
}

function mismatch({ label }: Remote, pinned: unknown, found: string): Refusal {
  return new Refusal({
    message: `${label} does not match its hash in ${LOCKFILE}: pinned ${pinned}, found ${found}.`,
    next: 'The lockfile or the source was altered. Restore the lockfile from git, or review the source and run `kit update`.',
  })
}

/** A lockfile arrives with a checkout, and what it pins goes into commands. */
function checkPin({ kind, ref, label }: Remote, pin: Pin): void {
  const [form, value] = kind === 'git' ? [COMMIT, pin?.commit] : [VERSION, pin?.version]
  const fits = kind === 'tarball' || (form.test(`${value}`) && (!form.test(ref) || ref === value))
  if (fits && typeof pin?.hash === 'string' && (kind === 'git' || typeof pin.integrity === 'string')) return
  throw new Refusal({
    file: LOCKFILE,
    message: `this is no pin for ${label}.`,
    next: 'Restore the lockfile from git, or run `kit update`.',
  })
}

function fromGit(remote: Remote, pin?: Pin): Checkout & Pin {
  const commit = pin?.commit ?? withProgress(remote, () => currentCommit(remote))
  const checkout =
    cached(remote, commit) ?? withProgress(remote, () => store(remote, commit, commitMembers(remote, commit)))
  return { commit, ...checkout }
}

function readTarball(remote: Remote, project: string): Buffer {
  const path = resolve(project, remote.address)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isFile()) throw new Refusal({ message: `there is no file ${remote.address}.`, next: 'Check the path.' })
  if (stats.size > LIMITS.kitBytes) throw tooBig(remote)
  return readFileSync(path)
}

function versionIn(members: SourceFile[]): string | undefined {
  try {
    const { version } = JSON.parse(`${members.find(({ path }) => path === 'package.json')?.bytes}`.trim())
    const plain = `${version}`.replace(/^v/, '')
    return VERSION.test(plain) ? plain : undefined
  } catch {
    return undefined
  }
}

function fromTarball(remote: Remote, project: string, pin?: Pin): Checkout & Pin {
  const known = pin?.integrity && cached(remote, pin.integrity)
  if (known) return { version: pin.version, integrity: pin.integrity, ...known }
  return withProgress(remote, () => {
    const tarball = remote.onDisk ? readTarball(remote, project) : download(remote, project, pin?.version)
    const integrity = `sha512-${hash('sha512', tarball, 'base64')}`
    if (pin && integrity !== pin.integrity) throw mismatch(remote, pin.integrity, integrity)
    const members = tarballMembers(remote, tarball)
    const version = versionIn(members)
    if (!version && remote.kind === 'package')
      throw new Refusal({ message: `${remote.label} has no version to pin.`, next: "Tell the package's owners." })
    return { version, integrity, ...(cached(remote, integrity) ?? store(remote, integrity, members)) }
  })
}

export function fetchSource(remote: Remote, project: string, pin?: Pin): Fetched {
  if (pin !== undefined) checkPin(remote, pin)
  const { dir, ...found } = remote.kind === 'git' ? fromGit(remote, pin) : fromTarball(remote, project, pin)
  if (pin && found.hash !== pin.hash) throw mismatch(remote, pin.hash, found.hash)
  return { dir, pin: found }
}
