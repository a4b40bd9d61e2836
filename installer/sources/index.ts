// Finds the folder behind each entry of `extends`.

import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import { type Problem, Refusal } from '../../kit/errors.ts'
import type { LoadOptions } from '../../kit/load/index.ts'
import type { Source } from '../../kit/model.ts'
import { suggest } from '../../kit/nearest.ts'
import { PARTS } from '../../kit/parts.ts'
import type { Policy } from '../../kit/policy.ts'
import { isInside, relativePath } from '../../system/paths.ts'
import { builtPath } from '../cli/package.ts'
import { Disk } from '../project/disk.ts'
import { type Pin, readLockfile } from '../project/lockfile.ts'
import { kitFolderOf } from '../user/paths.ts'
import { offList, sourcePattern } from './allowed.ts'
import { type Fetched, fetchSource } from './fetch.ts'
import { readForeign } from './foreign.ts'
import { identityOf, inFolder, parseRemote, type Remote } from './spec.ts'

export interface SourceOptions {
  /** Sources that are pinned here are taken as pinned. */
  pins: Record<string, Pin>
  /** For a check: what would have to be fetched, or is out of reach, is left out. */
  offline?: boolean
  /** Sources as the command line had them. Their credentials serve this run, and are kept nowhere. */
  typed?: string[]
  /** Policies that hold whatever has been read so far. */
  policies?: Policy[]
}

export interface Sources extends Pick<LoadOptions, 'resolve' | 'readForeign' | 'wasKnown' | 'isSourcePattern'> {
  /** The pin of every remote source that has been resolved. */
  pins: Record<string, Pin>
  /** The same for every spelling and every ref of one kit. Nothing is fetched. */
  identify(spec: string, parent: Source): string
  /** Whether one of the policies would keep it from being fetched. */
  isOffList(spec: string, parent: Source, policies: Policy[]): boolean
}

export function projectSource(project: string): Source {
  const dir = kitFolderOf(project)
  return { label: '.kit', dir, boundary: dir, origin: 'project' }
}

function pathSpec(folder: string, path: string): string {
  const way = relativePath(folder, path)
  return /^\.\.(\/|$)/.test(way) ? way : `./${way}`
}

/** A source named on the command line, as it is written into the project's `extends`. */
export function specFor(argument: string, project: string): string {
  const remote = parseRemote(argument)
  const fromKit = (path: string): string => pathSpec(kitFolderOf(project), resolve(path))
  if (!remote) return argument === 'default' ? argument : fromKit(argument)
  return remote.kind === 'tarball' && remote.onDisk ? `npm:${fromKit(remote.address)}` : remote.label
}

function offLimits(spec: string, { label }: Source): Refusal {
  return new Refusal({
    message: `"${spec}" lies outside ${label}, and a fetched kit cannot take files from this machine.`,
    next: "Its owners must name a folder inside it, a repository's URL or a package.",
  })
}

function wasInstalled(project: string, key: string): boolean {
  const resolved = readLockfile(new Disk(project))?.resolved
  const items = PARTS.flatMap((part) => resolved?.[part].map(({ name }) => `${part}/${name}`) ?? [])
  return [...items, ...(resolved?.disabled ?? [])].includes(key)
}

export function openSources(project: string, { pins, offline, typed = [], policies = [] }: SourceOptions): Sources {
  const found: Record<string, Pin> = {}
  /** By what is fetched, so that two folders or spellings of one ref get one commit. */
  const fetches = new Map<string, Fetched>()
  const remotes = new Map<Source, Remote>()

  /** A tarball's path starts at the kit that names it. The lockfile has it from the project. */
  function remoteOf(spec: string, parent: Source): Remote | undefined {
    const remote = parseRemote(spec)
    const above = remotes.get(parent)
    if (!remote?.onDisk) return remote
    if (above && (remote.kind === 'tarball' || !above.onDisk)) throw offLimits(spec, parent)
    if (remote.kind === 'git') return remote
    const address = pathSpec(project, resolve(parent.dir, remote.address))
    return { ...remote, address, home: address, label: `npm:${address}` }
  }

  function objection(spec: string, parent: Source, all: Policy[]): Problem | undefined {
    const remote = all.length > 0 ? remoteOf(spec, parent) : undefined
    return remote && offList(all, remote, remotes.get(parent))
  }

  function inCheckout(remote: Remote, boundary: string): Source {
    const dir = join(boundary, remote.folder)
    const isFolder = existsSync(dir) && isInside(boundary, realpathSync.native(dir)) && statSync(dir).isDirectory()
    if (!isFolder || (remote.folder && readdirSync(dir).length === 0)) {
      throw new Refusal({
        message: `${remote.label}: there is no folder "${remote.folder}" in it.`,
        next: 'Check the path. Submodules are not fetched, and links out of it are not followed.',
      })
    }
    const source: Source = { label: remote.label, dir, boundary, origin: 'remote' }
    remotes.set(source, remote)
    return source
  }

  function fetched(remote: Remote): Source {
    const { label, home, ref } = remote
    const credentials =
      remote.credentials ?? typed.map(parseRemote).find((one) => one?.address === remote.address)?.credentials
    const pin = Object.hasOwn(pins, label) ? pins[label] : undefined
    const key = JSON.stringify([home, ref, pin])
    const result = fetches.get(key) ?? fetchSource({ ...remote, credentials }, project, pin)
    fetches.set(key, result)
    if (pin) fetches.set(JSON.stringify([home, ref, undefined]), result)
    found[label] = result.pin
    return inCheckout(remote, result.dir)
  }

  /** A folder that a fetched kit names. */
  function sibling(spec: string, parent: Source, above: Remote): Remote {
    const dir = resolve(parent.dir, spec)
    if (isAbsolute(spec) || !isInside(parent.boundary, dir)) throw offLimits(spec, parent)
    return inFolder(above, relativePath(parent.boundary, dir))
  }

  function local(spec: string, parent: Source): Source | undefined {
    const dir = resolve(parent.dir, spec)
    if (statSync(dir, { throwIfNoEntry: false })?.isDirectory())
      return { label: relativePath(project, dir) || '.', dir, boundary: dir, origin: 'local' }
    if (offline && !isInside(project, dir)) return undefined
    const fromRoot =
      !isAbsolute(spec) && existsSync(resolve(project, spec)) && relativePath(parent.dir, resolve(project, spec))
    const otherwise = /^\w+$/.test(spec)
      ? suggest(spec, ['default'])
      : 'Check the path. A repository is written github:org/repo, and a package npm:name.'
    const next = fromRoot ? `Paths start at the kit.yaml that holds them: write "${fromRoot}".` : otherwise
    throw new Refusal({ message: `there is no folder "${spec}".`, next })
  }

  return {
    pins: found,
    isSourcePattern: (pattern) => sourcePattern(pattern) !== undefined,
    isOffList: (spec, parent, given) => objection(spec, parent, given) !== undefined,
    resolve(spec, parent, read = []) {
      const dir = builtPath('default')
      if (spec === 'default') return { label: 'default', dir, boundary: dir, origin: 'built-in' }
      const problem = objection(spec, parent, [...policies, ...read])
      if (problem) throw new Refusal(problem)
      const remote = remoteOf(spec, parent)
      if (remote) return offline ? undefined : fetched(remote)
      const above = remotes.get(parent)
      return above ? inCheckout(sibling(spec, parent, above), parent.boundary) : local(spec, parent)
    },
    identify(spec, parent) {
      if (spec === 'default') return spec
      const above = remotes.get(parent)
      const remote = remoteOf(spec, parent) ?? (above && sibling(spec, parent, above))
      return remote ? identityOf(remote) : resolve(parent.dir, spec)
    },
    wasKnown: (key) => wasInstalled(project, key),
    readForeign: (folder, problems, picked) => readForeign(project, folder, problems, picked),
  }
}
