// Tells this conversation's edits from the person's. For each file it keeps fingerprints of an unbroken run of
// versions: the one that the agent found, and those that it made from it. A change by anyone else starts a new run.

import { existsSync } from 'node:fs'
import { type Event, realPath } from 'behavior-kit'
import { readText } from './folders.ts'
import { hasWildcard } from './glob.ts'
import { hashOf } from './text.ts'

type Conversation = Pick<Event, 'store'>
type Runs = Record<string, string[] | undefined>

const KEY = 'own-edits'
const MOST_FILES = 200
const MOST_AT_ONCE = 20
const MOST_VERSIONS = 12

/** The fingerprint of a file that is not there. */
export const ABSENT = 'absent'

export const fingerprint = (text: string): string => `${text.length}:${hashOf(text)}`

function versionOf(file: string): string | undefined {
  const text = readText(file)
  if (text !== undefined) return fingerprint(text)
  return existsSync(file) ? undefined : ABSENT
}

function note({ store }: Conversation, files: string[], next: (run: string[], now: string) => string[]): void {
  if (files.length === 0 || files.length > MOST_AT_ONCE) return
  const runs = store.session.get<Runs>(KEY) ?? {}
  const changed = files.flatMap((given) => {
    if (hasWildcard(given) && !existsSync(given)) return []
    const file = realPath(given)
    const run = runs[file] ?? []
    const now = versionOf(file)
    const longer = now === undefined || run.at(-1) === now ? [] : next(run, now)
    return longer.length ? [[file, longer] as const] : []
  })
  if (changed.length === 0) return
  store.session.update<Runs>(KEY, (current) =>
    Object.fromEntries([...Object.entries(current ?? {}), ...changed].slice(-MOST_FILES)),
  )
}

/** Call before the agent changes the absolute `files`. */
export function noteBeforeEdit(event: Conversation, files: string[]): void {
  note(event, files, (_, now) => [now])
}

/** Call after the agent, and then its formatter, has changed the absolute `files`. */
export function noteAfterEdit(event: Conversation, files: string[]): void {
  note(event, files, ([first, ...later], now) => (first ? [first, ...later.slice(-MOST_VERSIONS), now] : []))
}

/** The versions from which this conversation alone has made `file` what it is now. */
export function ownVersions({ store }: Conversation, file: string): string[] {
  const run = store.session.get<Runs>(KEY)?.[realPath(file)] ?? []
  return run.length > 1 && run.at(-1) === versionOf(file) ? run : []
}
