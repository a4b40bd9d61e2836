import { dirname } from 'node:path'
import type { Entry } from '../../adapters/entries.ts'
import { unique } from '../../system/grouped.ts'
import { isInside } from '../../system/paths.ts'
import { upwards } from '../../system/upwards.ts'
import type { Disk } from '../project/disk.ts'
import type { Traces } from '../splice/types.ts'

/** A file known by its hash. It has no bytes when it comes from the lockfile. */
export interface Fingerprint {
  hash: string
  executable?: boolean
  bytes?: Buffer
}

interface Purpose {
  path: string
  /** What it is there for: `skills/x`, `mcp/x`, `events/Stop`, `rules`, `runtime`… */
  items: string[]
  agents: string[]
  /** The user had it just so before we did. It is never changed or removed. */
  theirs?: boolean
}

export type FilesEntry = Purpose &
  ({ kind: 'file'; file: Fingerprint } | { kind: 'folder'; files: Record<string, Fingerprint> })
export type DataEntry = Purpose & Extract<Entry, { kind: 'value' | 'item' }>
export type BlockEntry = Purpose & Extract<Entry, { kind: 'block' }>
export type Wanted = FilesEntry | DataEntry | BlockEntry

export const isFiles = (entry: Wanted): entry is FilesEntry => entry.kind === 'file' || entry.kind === 'folder'

export const registersHooks = ({ items }: Wanted): boolean => items.some((item) => item.startsWith('events/'))

/** Whether no hook runs without it. */
export const isForHooks = (entry: Wanted): boolean => entry.items.includes('runtime') || registersHooks(entry)

/** What we made to hold our entries, and take away with the last of them. */
export interface Created {
  files: string[]
  folders: string[]
  traces: Record<string, Traces>
}

/** What was last written. After a merge conflict it holds both sides' entries. */
export interface Written {
  entries: Wanted[]
  created: Created
}

export interface Difference {
  /**
   * `absent`, `outdated` and `unwanted` are put right by an install. `edited` was changed by hand, and `unknown` is
   * ours but without a record to tell; both are overwritten, with a copy. `clash` is the user's, under our name.
   */
  state: 'absent' | 'outdated' | 'unwanted' | 'edited' | 'unknown' | 'clash'
  entry: Wanted
  file: string
  /** Where in a JSON or TOML file. */
  at?: (string | number)[]
  /** What is there now, and what we would have there: bytes, a value or a block's text. */
  found?: unknown
  expected?: unknown
  /** How many of the user's list members move up when it is taken out. */
  shifts?: number
}

export interface Change {
  /** As messages name it. */
  path: string
  real: string
  before?: Buffer
  /** Undefined removes the file. */
  after?: Buffer
  executable?: boolean
  /** It holds the user's bytes too. */
  shared?: boolean
  /** It is part of kit's state on this machine, and not shown. */
  private?: boolean
}

export const actionOf = ({ before, after }: Change): 'add' | 'change' | 'remove' =>
  !after ? 'remove' : before ? 'change' : 'add'

/** The folders below `top` that these changes may leave empty. */
export function foldersOfRemoved(changes: Change[], top: string): string[] {
  const above = changes.flatMap(({ real, after }) => (after ? [] : upwards(dirname(real))))
  return unique(above).filter((folder) => folder !== top && isInside(top, folder))
}

export interface Plan extends Written {
  differences: Difference[]
  changes: Change[]
  /** Real paths of folders to remove if they end up empty. */
  emptied: string[]
}

/** A plan in the making. */
export interface Draft {
  disk: Disk
  /** The record is lost, so whatever equals a wanted entry is taken to be ours. */
  claims: boolean
  earlier: Created
  created: Created
  differences: Difference[]
  /** By real path, so that a file reached by two links is written once. */
  changes: Map<string, Change>
  emptied: Set<string>
  /** What goes into the lockfile for each wanted entry. One that is missing here stays the user's. */
  recorded: Map<Wanted, Wanted>
}
