import type { Event, Verdict } from 'behavior-kit'
import { changeTarget } from './clarity-lock/changes.ts'
import { afterApproval } from './clarity-lock/goal.ts'
import { afterDialog, afterPrompt, type LockOptions } from './clarity-lock/turns.ts'
import { LOCK_KEY, type Lock, readLock, wellFormedLock } from './lib/lock.ts'

type LockEvent = Event<'PreToolUse' | 'UserPromptSubmit' | 'PostToolUse', LockOptions>

const SHUT: Lock = { open: false }
const INSTRUCTION =
  'The clarity lock is on: the project cannot be changed until the person confirms a goal. Reading, searching and ' +
  'running tests work as usual. If this request needs a change, state it on a line that starts "Goal:", ask only ' +
  'what would alter the result, and end your turn. If it needs none, just answer.'
// The earlier instruction is still in the model's context, so it has to be taken back.
const OPENED =
  'The clarity lock is open. It only made sure that the person had their say, and did not judge their words: ' +
  'change the project only as far as they have asked or agreed.'
const UNATTENDED =
  'Nobody is here to confirm a goal, so the clarity lock is off. State the goal and your assumptions, then go ahead.'

export default function clarityLock(event: LockEvent): Verdict | undefined {
  if (event.type === 'UserPromptSubmit') return withOptionWarning(onPrompt(event), event.options)
  if (event.type === 'PreToolUse') return beforeTool(event)
  const lock = readLock(event.store.session) ?? SHUT
  const next = afterDialog(afterApproval(lock, event), event.tool, event.options)
  if (next === lock) return undefined
  event.store.session.set(LOCK_KEY, next)
  return lock.open || event.tool.kind === 'plan' ? undefined : { context: OPENED }
}

/** A value that is not known counts as `always`, the stricter one. */
function withOptionWarning(verdict: Verdict | undefined, { confirm }: LockOptions): Verdict | undefined {
  if (confirm === 'when-unclear' || confirm === 'always' || verdict?.warn) return verdict
  const warn = `The option confirm is ${JSON.stringify(confirm)}, which counts as always. Set it to when-unclear or always in kit.yaml.`
  return { ...verdict, warn }
}

function onPrompt(event: Event<'UserPromptSubmit', LockOptions>): Verdict | undefined {
  const { store, options, lastMessage = '' } = event
  const prompt = event.prompt.slice(event.kitCommand?.length).trim()
  if (event.kitCommand && !prompt) return undefined
  const lock = readLock(store.session)
  const next = afterPrompt(afterApproval(lock ?? SHUT, event), { prompt, lastMessage, options })
  if (next !== lock) store.session.set(LOCK_KEY, next)
  if (event.attended === false) return lock || next.open ? undefined : { context: UNATTENDED }
  if (store.trouble?.()) return standDown(event)
  if (!next.open) return { context: INSTRUCTION }
  return lock?.open === false ? { context: OPENED } : undefined
}

/** A lock that cannot record a yes could never be opened. */
function standDown({ store }: Pick<Event, 'store'>): Verdict {
  return { warn: `The lock is off, because ${store.trouble?.()}. The other guards go on.` }
}

function beforeTool(event: Event<'PreToolUse', LockOptions>): Verdict | undefined {
  const { tool, store } = event
  if (event.attended === false || (tool.kind !== 'edit' && tool.kind !== 'shell')) return undefined
  const target = readLock(store.session)?.open ? undefined : changeTarget(event)
  if (!target) return undefined

  // Written each time, to learn whether a yes could be.
  const lock = store.session.update<Lock>(LOCK_KEY, (stored) =>
    afterApproval({ ...SHUT, ...wellFormedLock(stored), denied: true }, event),
  )
  if (store.trouble?.()) return standDown(event)
  if (lock.open) return undefined
  const wayOn = event.subagent ? 'Report the change that you would make.' : 'State it after "Goal:", and ask.'
  return { deny: `This could change ${target}, and the person has not confirmed a goal. ${wayOn}` }
}
