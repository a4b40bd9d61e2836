// Checkpoints and undos, as JSON and on the terminal.
import { type Checkpoint, type SavedChange, textOf } from '../../hooks/checkpoint/store/format.ts'
import { count, padded, someOf, styled } from '../cli/terminal.ts'
import { asText, localTime } from '../log/show.ts'
import type { WhyLeft } from './plan.ts'

export interface FileChange {
  path: string
  change: 'created' | 'changed' | 'deleted'
}

export interface Listed {
  number: number
  time: string
  agent: string
  prompt: string
  undone: boolean
  files: FileChange[]
}

export interface UndoOutcome {
  dryRun: boolean
  checkpoints: Listed[]
  /** What the undo does. */
  files: FileChange[]
  left: { path: string; reason: WhyLeft }[]
  commits: { id: string; subject: string }[]
  /** The checkpoint that takes this undo back. */
  saved?: number
}

const REASONS: Record<WhyLeft, string> = {
  'changed-since': 'changed since',
  'not-only-the-agent': 'someone else may have changed it',
  'in-the-way': 'something else is in its way',
  'not-saved': 'it was not saved: ignored, too large, or committed and not yet copied',
}
const VERBS = { created: 'bring back', changed: 'restore', deleted: 'remove' }
const MOST_SHOWN = 50

/** A folder is named only where nothing in it is. */
export function fileChanges(changes: SavedChange[]): FileChange[] {
  const parents = new Set(changes.map(({ name }) => name.slice(0, Math.max(0, name.lastIndexOf('/')))))
  return changes.flatMap(({ name, before, after }) => {
    const isFolder = !before?.id && !after?.id
    if (isFolder && parents.has(name)) return []
    const kept = before ? 'changed' : 'created'
    return { path: textOf(name) + (isFolder ? '/' : ''), change: after ? kept : 'deleted' }
  })
}

export function listed({ number, time, agent, prompt, changes }: Checkpoint, undone: boolean): Listed {
  return { number, time: new Date(time).toISOString(), agent, prompt, undone, files: fileChanges(changes) }
}

function heading({ number, time, agent, prompt, undone }: Listed): string {
  const parts = [styled('bold', `${number}`), styled('dim', localTime(time)), asText(agent), asText(`${prompt}`)]
  return [...parts, undone && styled('dim', '(undone)')].filter(Boolean).join('  ')
}

export function listText(checkpoints: Listed[]): string {
  const filesOf = ({ files }: Listed): string =>
    someOf(
      files.map(({ path }) => asText(path)),
      6,
    ) || 'no saved files'
  return checkpoints.map((one) => `${heading(one)}\n  ${filesOf(one)}`).join('\n') || 'There are no checkpoints here.'
}

export function outcomeText({ dryRun, checkpoints, files, left, commits, saved }: UndoOutcome): string {
  if (checkpoints.length === 0) return 'There is no turn to take back.'
  const shown = dryRun ? files : files.slice(0, MOST_SHOWN)
  const canForce = left.some(({ reason }) => reason === 'changed-since' || reason === 'not-only-the-agent')
  return [
    ...checkpoints.map(heading),
    ...shown.map(({ path, change }) => `  ${padded(styled('green', VERBS[change]), 12)}${asText(path)}`),
    files.length > shown.length && `  and ${count(files.length - shown.length, 'more file')}`,
    ...left.map(({ path, reason }) => `  ${padded(styled('yellow', 'leave'), 12)}${asText(path)} (${REASONS[reason]})`),
    ...commits.map(
      ({ id, subject }) => `  ${padded(styled('yellow', 'keep'), 12)}commit ${id.slice(0, 10)} ${asText(subject)}`,
    ),
    canForce && 'With --force, the files that someone else changed are taken back too.',
    saved ? `Took back ${count(files.length, 'change')}. To reverse that: kit undo ${saved}` : 'No files were changed.',
  ]
    .filter(Boolean)
    .join('\n')
}
