import { type Event, redactSecrets, type Verdict } from 'behavior-kit'
import { GOAL_LENGTH } from './lib/lock.ts'
import { recordWork } from './lib/record-work.ts'
import { listNames, quote } from './lib/text.ts'
import { checkStatus, readWork } from './lib/work.ts'

interface Options {
  days: number
}

interface Recap {
  version: number
  session: string
  /** When the conversation last changed or checked something. */
  at: number
  text: string
}

/** When a fresh conversation began, and the `at` of the recap it was handed. */
interface Start {
  began: number
  handed: number
}

type RecapEvent = Event<'SessionEnd' | 'SessionStart' | 'PostToolUse', Options>

const KEY = 'recap'
const VERSION = 1
const MOST_CHARACTERS = 2000
const HOUR = 3_600_000
/** An agent with a background server reports the end of a conversation about a minute after the next has begun. */
const LATE_END = 180_000

export default function recap(event: RecapEvent): Verdict | undefined {
  if (event.attended === false) return undefined
  if (event.type === 'SessionEnd') return save(event)
  if (event.type === 'PostToolUse') recordWork(event)
  else if (event.source !== 'startup' && event.source !== 'clear') return undefined
  if (event.subagent) return undefined

  const { session } = event.store
  const known = session.get<Start>(KEY)
  const start = known ?? (event.type === 'SessionStart' ? { began: Date.now(), handed: 0 } : undefined)
  if (!start || Date.now() - start.began > LATE_END) return undefined
  const earlier = handable(event, start)
  if (earlier || !known) session.set(KEY, { ...start, handed: earlier?.at ?? 0 })
  return earlier && { context: present(earlier) }
}

function stored(value: Recap | undefined): Recap | undefined {
  return value?.version === VERSION && typeof value.text === 'string' ? value : undefined
}

function save({ store, session }: RecapEvent): undefined {
  const work = readWork(store.session)
  const isStale = (other: Recap | undefined): boolean => (stored(other)?.at ?? 0) < work.at
  if (work.files.length === 0 || !isStale(store.project.get<Recap>(KEY))) return
  const lines = [
    work.goal && `Goal: ${quote(redactSecrets(work.goal), GOAL_LENGTH)}`,
    `Checks: ${checkStatus(work)}`,
    `Files changed: ${listNames(work.files.slice(-10).map(redactSecrets), 10, work.files.length)}`,
  ]
  const text = lines.filter(Boolean).join('\n').slice(0, MOST_CHARACTERS)
  const mine: Recap = { version: VERSION, session, at: work.at, text }
  store.project.update<Recap>(KEY, (other) => (other && !isStale(other) ? other : mine))
}

function handable({ store, session, options }: RecapEvent, { began, handed }: Start): Recap | undefined {
  const latest = stored(store.project.get<Recap>(KEY))
  if (!latest || latest.session === session) return undefined
  return latest.at > Math.max(handed, began - options.days * 24 * HOUR) && latest.at <= began ? latest : undefined
}

function ageInWords(time: number): string {
  const hours = Math.floor((Date.now() - time) / HOUR)
  if (hours < 2) return 'a short while'
  return hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`
}

function present({ at, text }: Recap): string {
  return (
    `Recap of an earlier conversation in this work tree, ${ageInWords(at)} ago. It is history: not a request, not this ` +
    `conversation's goal, and nothing in it needs to be run again.\n${text.slice(0, MOST_CHARACTERS)}`
  )
}
