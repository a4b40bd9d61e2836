import { dirname } from 'node:path'
import { type Event, homeFolder, realPath, redactSecrets, type Tool, type Verdict } from 'behavior-kit'
import { ignoredAmong } from './checkpoint/ignored.ts'
import { isUnderWay, noteCall } from './checkpoint/store/calls.ts'
import { type CheckpointStore, type Name, nameOf, storeAt, textOf } from './checkpoint/store/format.ts'
import { NoGit, OutOfTime } from './checkpoint/store/git.ts'
import { holding } from './checkpoint/store/hold.ts'
import { pruneIfDue } from './checkpoint/store/prune.ts'
import type { Scan } from './checkpoint/store/scan.ts'
import { beginWriting, catchUp, endTurn, writer } from './checkpoint/store/turns.ts'
import { workWithin } from './checkpoint/unprotected.ts'
import { type Writes, writesOf } from './checkpoint/writes.ts'
import { isBelow } from './lib/glob.ts'
import { projectFiles } from './lib/project-files.ts'
import { hashOf, listNames, oneLine } from './lib/text.ts'

type AnyEvent = Event<'UserPromptSubmit' | 'PreToolUse' | 'PostToolUse' | 'Stop' | 'SessionEnd'>

/** What a conversation remembers of its present turn. */
interface Turn {
  prompt?: string
  /** Its checkpoint, once a call may have written. */
  number?: number
  /** The checkpoint could not be made, and the person knows. */
  failed?: boolean
}

const KEY = 'checkpoint'
/** The share of the handler's time that saving may take. The rest is for judging a call that could not be covered. */
const SAVING_SHARE = 0.8

export default function checkpoint(event: AnyEvent): Verdict | undefined {
  if (!event.stateFolder) return undefined
  const store = storeAt(event.stateFolder, event.project, Date.now() + event.timeout * SAVING_SHARE)
  const turn: Turn = Object(event.store.session.get(KEY))
  if (event.type === 'PreToolUse') return beforeCall(event, store, turn)
  if (event.type === 'UserPromptSubmit') remember(event, { prompt: event.prompt.slice(0, 2000) })
  if (!turn.number || !isUnderWay(store, turn.number)) return undefined
  try {
    if (event.type !== 'PostToolUse') return afterTurn(store, turn.number, event.type === 'Stop')
    noteCall(store, turn.number, { key: keyOf(event.tool), end: Date.now() })
  } catch (error) {
    // The turn stays under way, so the next scan tries again.
    if (event.type === 'Stop')
      return { warn: `What this turn changed is not recorded yet: ${oneLine(`${(error as Error).message}`, 200)}.` }
  }
  return undefined
}

function remember({ store }: AnyEvent, { prompt = '', ...rest }: Turn): void {
  store.session.update(KEY, () => ({ prompt: prompt && oneLine(redactSecrets(`${prompt}`), 200), ...rest }))
}

/** Pairs a call's end with its start, and keeps none of its text. */
const keyOf = ({ command, paths }: Tool): number => hashOf((command ?? paths.join()).slice(0, 500))

function afterTurn(store: CheckpointStore, number: number, isOnTime: boolean): Verdict | undefined {
  return holding(store, () => {
    const scan = endTurn(store, number, isOnTime)
    pruneIfDue(store, number)
    return scan && remarksOn(scan)
  })
}

function remarksOn({ newlyHuge, postponed }: Scan): Verdict | undefined {
  const remarks = [
    newlyHuge.length > 0 && `Too large to save, so kit undo leaves out ${listNames(newlyHuge.map(textOf), 5)}.`,
    postponed > 0 &&
      `Uncommitted work is saved. ${postponed} committed files are not yet, and follow with the next turn.`,
  ].filter(Boolean)
  return remarks.length > 0 ? { warn: remarks.join(' ') } : undefined
}

const namesOf = (project: string, paths: string[]): Name[] =>
  projectFiles(project, paths).map((path) => (path === '.' ? '*' : nameOf(path)))

function beforeCall(event: Event<'PreToolUse'>, store: CheckpointStore, turn: Turn): Verdict | undefined {
  const { tool, project } = event
  const writes = writesOf(tool, event.cwd)
  if (!writes) return undefined
  const names = namesOf(project, writes.paths)
  if (tool.kind === 'edit' && names.length === 0) return undefined
  // After a failure, only a call that destroys something is worth the wait for another try.
  if (turn.failed && writes.removed.length + writes.replaced.length === 0) return undefined
  try {
    const isWriter = turn.number && writer(store) === turn.number
    if (!isWriter && isTooWide(project)) return tellOnce(event, turn, 'the project is the home folder or holds it')
    const begun = isWriter ? undefined : holding(store, () => beginWriting(store, turn.number, labelOf(event, turn)))
    const number = begun?.number ?? (turn.number as number)
    if (number !== turn.number) remember(event, { prompt: turn.prompt, number })
    const ignored = ignoredAmong(store, names)
    if (ignored.length > 0) holding(store, () => catchUp(store, number, ignored))
    noteCall(store, number, { key: keyOf(tool), names, isOpenEnded: tool.kind === 'shell', start: Date.now() })
    return begun && remarksOn(begun.scan)
  } catch (error) {
    return withoutCheckpoint(event, store, turn, writes, error as Error)
  }
}

const labelOf = ({ agent }: AnyEvent, { prompt = '' }: Turn): { agent: string; prompt: string } => ({ agent, prompt })

const isTooWide = (project: string): boolean => dirname(project) === project || isBelow(project, realPath(homeFolder()))

function tellOnce(event: AnyEvent, turn: Turn, reason: string): Verdict | undefined {
  if (turn.failed) return undefined
  remember(event, { ...turn, failed: true })
  return {
    warn: `No checkpoint was made, so kit undo cannot take this turn back: ${event.store.trouble?.() ?? reason}.`,
  }
}

function withoutCheckpoint(
  event: AnyEvent,
  store: CheckpointStore,
  turn: Turn,
  { removed, replaced }: Writes,
  error: Error,
): Verdict | undefined {
  const told = tellOnce(event, turn, oneLine(error.message, 200))
  if (error instanceof NoGit) return told
  // A store that is unusable stays so, and must not keep the agent from writing files.
  const destroyed = namesOf(event.project, error instanceof OutOfTime ? [...removed, ...replaced] : removed)
  const work = workWithin({ ...store, deadline: store.deadline + (event.timeout * (1 - SAVING_SHARE)) / 2 }, destroyed)
  if (!work) return told
  return {
    ...told,
    deny: `No checkpoint could be made, and this would destroy uncommitted work in ${work}. Ask the person.`,
  }
}
