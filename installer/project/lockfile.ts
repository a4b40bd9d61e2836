// `.kit/lock.json`: what was installed, from what, and which entries are ours.

import { currentScope } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import type { Gap } from '../../kit/gap.ts'
import type { Hook, KitFacts } from '../../kit/model.ts'
import { PARTS, type PartsAsRecorded } from '../../kit/parts.ts'
import { decodeText, hashOf, mapValues } from '../../kit/text.ts'
import { unique } from '../../system/grouped.ts'
import { isRecord } from '../../system/values.ts'
import type { Fingerprint, Wanted, Written } from '../plan/types.ts'
import { conflictSides } from '../splice/conflict.ts'
import { readValue } from '../splice/index.ts'
import type { Disk } from './disk.ts'
import { resolvedAsRead, resolvedAsStored } from './lockfile-forms.ts'
import { LOCKFILE } from './root.ts'
import { refusePartialCheckout } from './sparse.ts'

const FORMAT = 1

/** A remote source, fixed. `hash` covers its content; the rest says how to fetch just that again. */
export interface Pin {
  hash: string
  commit?: string
  version?: string
  integrity?: string
}

/** `hash` covers its code or program. `script` is the file of the project that its own `run:` command starts. */
export type ResolvedHook = Hook & { hash: string; script?: string }

export interface ItemGap extends Gap {
  item: string
  agent: string
}

/** The kit without its bulk. Enough for every report. */
export interface Resolved extends KitFacts, Omit<PartsAsRecorded, 'hooks'> {
  hooks: ResolvedHook[]
  /** What could not be placed, and why. */
  gaps: ItemGap[]
}

export interface Lockfile extends Written {
  kit: { version: string; hash: string }
  /** By source, as written in `extends`. */
  sources: Record<string, Pin>
  /** The hash of each local file that went into the install, by its path from the project. */
  inputs: Record<string, string>
  /** The hash of `kit.yaml` while it is as we wrote it. */
  manifest?: string
  resolved: Resolved
  /** It had a merge conflict, and holds both sides. */
  conflicted?: boolean
}

const printText = ({ hash, executable }: Fingerprint): string => (executable ? `${hash} x` : hash)
const printOf = (text: string): Fingerprint =>
  text.endsWith(' x') ? { hash: text.slice(0, -2), executable: true } : { hash: text }

function stored(entry: Wanted): object {
  const { kind, path, items, agents, theirs } = entry
  const head = { kind, path, items, agents, theirs }
  if (kind === 'file') return { ...head, file: printText(entry.file) }
  if (kind === 'folder') return { ...head, files: mapValues(entry.files, printText) }
  return { ...head, ...entry, hash: hashOf(JSON.stringify(kind === 'block' ? entry.text : entry.value)) }
}

function restored(entry: Record<string, unknown>): Wanted {
  if (entry.kind === 'file') return { ...entry, file: printOf(entry.file as string) } as Wanted
  if (entry.kind === 'folder')
    return { ...entry, files: mapValues(entry.files as Record<string, string>, printOf) } as Wanted
  return entry as unknown as Wanted
}

/** One line for each entry, item and input, so that a diff or a merge shows what changed. */
function layout(value: unknown, depth: number, indent = ''): string {
  if (typeof value !== 'object' || value === null || depth === 0) return JSON.stringify(value)
  const inner = `${indent}  `
  const lines = Array.isArray(value)
    ? value.map((member) => JSON.stringify(member))
    : Object.entries(value).flatMap(([key, member]) =>
        member === undefined ? [] : `${JSON.stringify(key)}: ${layout(member, depth - 1, inner)}`,
      )
  const [open, close] = Array.isArray(value) ? '[]' : '{}'
  return lines.length === 0 ? `${open}${close}` : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`
}

export function lockfileText({ kit, sources, manifest, inputs, resolved, entries, created }: Lockfile): string {
  return `${layout({ format: FORMAT, kit, sources, manifest, inputs, resolved: resolvedAsStored(resolved), entries: entries.map(stored), created }, 3)}\n`
}

const isPlainPath = (path: unknown): path is string =>
  typeof path === 'string' && /^[^\\:\0]+$/.test(path) && !/(^|\/)\.{0,2}(\/|$)/.test(path)
const avoidsGit = (path: string): boolean => !/(^|\/)\.git(\/|$)/i.test(path)

/** At the root, or among the skills, subagents and commands that an agent has in a subfolder. */
const IN_DOT_FOLDER = /^\.[^/]+\/|\/\.[^/]+\/(skills|agents|droids|commands|prompts|workflows)\//

/** A lockfile arrives with a checkout, so a path in it is not to be trusted. Files of ours lie only in dot-folders. */
function unsafePath({ entries, created }: Lockfile): string | undefined {
  for (const entry of entries) {
    const whole = entry.kind === 'file' || entry.kind === 'folder'
    const paths = entry.kind === 'folder' ? Object.keys(entry.files).map((name) => `${entry.path}/${name}`) : []
    const bad = [entry.path, ...paths].find(
      (path) => !isPlainPath(path) || !avoidsGit(path) || (whole && !IN_DOT_FOLDER.test(path)),
    )
    if (bad !== undefined) return bad
  }
  return [...created.files, ...created.folders].find((path) => !isPlainPath(path) || !avoidsGit(path))
}

function isWholeEntry(entry: Wanted): boolean {
  if (!Array.isArray(entry.items) || !Array.isArray(entry.agents)) return false
  if (entry.kind === 'block') return typeof entry.text === 'string'
  if (entry.kind === 'value' || entry.kind === 'item') return entry.at.length > 0
  return entry.kind === 'file' || entry.kind === 'folder'
}

function isWhole({ kit, sources, inputs, resolved, entries, created }: Lockfile): boolean {
  const lists = [
    created.files,
    created.folders,
    resolved.agents,
    resolved.accept,
    resolved.disabled,
    resolved.layers,
    resolved.gaps,
    ...(resolved.policy ?? []).flatMap(({ agents = [], sources, servers }) => [
      agents,
      ...[sources, servers].flatMap((one) => (one ? [one.patterns, one.own] : [])),
    ]),
  ]

  return (
    [kit, sources, inputs, created.traces].every(isRecord) &&
    lists.every(Array.isArray) &&
    PARTS.every((part) => resolved[part].every(({ name }) => typeof name === 'string')) &&
    resolved.hooks.every(({ on }) => Array.isArray(on)) &&
    entries.every(isWholeEntry)
  )
}

export function parseLockfile(text: string): Lockfile {
  const refusal = (message: string, line = 1): Refusal =>
    new Refusal({
      file: LOCKFILE,
      line,
      message,
      next: 'Restore it from git, or delete it and run `kit install` to rebuild it.',
    })
  let data: Record<string, unknown>
  try {
    data = readValue(LOCKFILE, text)
  } catch (error) {
    throw error instanceof Refusal ? refusal('this is not valid JSON.', error.problems[0]?.line) : error
  }
  if (typeof data.format === 'number' && data.format > FORMAT) {
    throw new Refusal({
      file: LOCKFILE,
      line: 2,
      message: 'a newer version of kit wrote this.',
      next: 'Install a newer kit from its git URL or tarball.',
    })
  }
  let lockfile: Lockfile
  try {
    const entries = (data.entries as Record<string, unknown>[]).map(restored)
    lockfile = { ...data, resolved: resolvedAsRead(data.resolved as Resolved), entries } as Lockfile
    if (data.format !== FORMAT || !isWhole(lockfile)) throw new TypeError()
  } catch {
    throw refusal('this is not a lockfile as kit writes it.')
  }
  // The personal kit's lockfile is the person's own, and names files wherever their agents keep them.
  const unsafe = currentScope() === 'user' ? undefined : unsafePath(lockfile)
  if (unsafe === undefined) return lockfile
  const line = text.split('\n').findIndex((candidate) => candidate.includes(JSON.stringify(unsafe))) + 1
  throw refusal(`it names ${JSON.stringify(unsafe)}, a path where kit never writes.`, line || 1)
}

/** Where both sides pin a source, the checked-out branch's pin wins. */
export function bothSides(ours: Lockfile, theirs: Lockfile): Lockfile {
  const union = (key: 'files' | 'folders'): string[] => unique([...ours.created[key], ...theirs.created[key]])
  const traces = mapValues({ ...theirs.created.traces, ...ours.created.traces }, (own, path) => {
    const all = [...(own.containers ?? []), ...(theirs.created.traces[path]?.containers ?? [])]
    const containers = [...new Map(all.map((at) => [JSON.stringify(at), at])).values()]
    return containers.length > 0 ? { ...own, containers } : own
  })
  return {
    ...ours,
    sources: { ...theirs.sources, ...ours.sources },
    entries: [...ours.entries, ...theirs.entries],
    created: { files: union('files'), folders: union('folders'), traces },
    conflicted: true,
  }
}

function savedLockfile(disk: Disk): Lockfile | undefined {
  const bytes = disk.read(LOCKFILE)
  const text = bytes && decodeText(LOCKFILE, bytes)
  if (!text?.trim()) return undefined
  const sides = conflictSides(text)
  return sides ? bothSides(parseLockfile(sides.ours), parseLockfile(sides.theirs)) : parseLockfile(text)
}

export function readLockfile(disk: Disk): Lockfile | undefined {
  const lockfile = savedLockfile(disk)
  refusePartialCheckout(disk, lockfile)
  return lockfile
}

/** For the commands that work from the lockfile alone. */
export function requireLockfile(disk: Disk): Lockfile {
  const lockfile = readLockfile(disk)
  if (lockfile) return lockfile
  throw new Refusal({
    file: LOCKFILE,
    message: `there is no lockfile in ${disk.root}.`,
    next: 'Run `kit install` first.',
  })
}
