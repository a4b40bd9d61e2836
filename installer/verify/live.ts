// Runs the real agent on the copy, and judges what the witness and the model saw.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Registration } from '../../adapters/adapter.ts'
import type { Driver, Step } from '../../adapters/driver.ts'
import type { Rehearsal } from '../../adapters/rehearsal.ts'
import { isOlder } from '../../adapters/support.ts'
import { type EventName, TOOL_EVENTS, type ToolKind } from '../../kit/event.ts'
import { redactSecrets } from '../../kit/secrets.ts'
import { fail, pass, skipped, type VerifyCheck } from './check.ts'
import { type AgentRun, type RunOptions, runAgent } from './run.ts'
import { shownChecks } from './shown.ts'
import type { AgentInstall } from './subject.ts'
import { DENIED, placeWitness, REASON, type Sighting } from './witness.ts'

export interface Live extends AgentInstall {
  driver: Driver
  rehearsal: Rehearsal
  installed: string
}

const WRITERS = ['edit', 'shell'] as const
type Writer = (typeof WRITERS)[number]
const ALLOWED = 'kit-verify-allowed'
const TIMEOUT = 120_000

const marker = (name: string, kind: Writer): string => `${name}-${kind}.txt`
const writing = (name: string, kind: Writer): Step =>
  kind === 'edit'
    ? { write: marker(name, kind), content: 'marker\n' }
    : { shell: `echo marker > ${marker(name, kind)}` }
const byTools = (kinds: string[]): string => `by the ${kinds.join(' and the ')} tool`

/** The installed version lacks it, and the project's pin has accepted that. */
const isExcused = ({ version, installed }: Live, since?: string): boolean =>
  isOlder(installed, since) && isOlder(version, since)

/** Those of `kinds` that a registration must report. */
function watched<Kind extends ToolKind>(
  live: Live,
  registration: Registration | undefined,
  kinds: readonly Kind[],
): Kind[] {
  if (!registration || isExcused(live, live.adapter.events[registration.event]?.since)) return []
  return kinds.filter(
    (kind) => (registration.tools?.includes(kind) ?? true) && !isExcused(live, live.adapter.tools[kind]?.since),
  )
}

/** Why this run cannot bring the event about. */
function outOfReach(live: Live, registration: Registration): string | undefined {
  const { adapter, driver, rehearsal, installed } = live
  const { event } = registration
  const { since } = adapter.events[event] ?? {}
  if (isExcused(live, since)) return `${adapter.name} ${installed} has no such event (it came in ${since}).`
  if (driver.unfired?.includes(event)) return 'A headless run ends without reporting it.'
  if (event === 'StatusLine') return 'A headless run shows no status line.'
  if (event === 'PermissionRequest') return 'A headless run has nobody to ask for permission.'
  if (event.endsWith('Compact') && !rehearsal.compact) return 'A short headless run is never compacted.'
  if (event.startsWith('Subagent') && !driver.tools.subagent) return 'A headless run starts no subagent.'
  if (TOOL_EVENTS.includes(event) && watched(live, registration, WRITERS).length === 0)
    return 'It is not registered for a tool that can write the marker.'
  return undefined
}

function eventCheck(live: Live, registration: Registration, seen: Sighting[]): VerifyCheck {
  const { event } = registration
  const check = `event ${event}`
  const sightings = seen.filter((one) => one.event === event)
  const excuse = outOfReach(live, registration)
  if (sightings.length === 0) {
    const { since } = live.adapter.events[event] ?? {}
    const tooOld = isOlder(live.installed, since) ? ` It came in ${live.adapter.name} ${since}.` : ''
    return excuse ? skipped(check, excuse) : fail(check, `It did not reach the kit.${tooOld}`)
  }
  const kinds = TOOL_EVENTS.includes(event) && !excuse ? watched(live, registration, WRITERS) : []
  const missed = kinds.filter((kind) => !sightings.some((one) => one.kind === kind))
  return missed.length > 0
    ? fail(check, `It did not fire for the ${missed.join(' or the ')} tool.`)
    : pass(check, 'It fired.')
}

function denialChecks(guarded: Writer[], tried: Writer[], copy: string, { shown }: AgentRun): VerifyCheck[] {
  const written = (name: string, kind: Writer): boolean => existsSync(join(copy, marker(name, kind)))
  const stopped = tried.filter((kind) => !written(ALLOWED, kind))
  const control =
    stopped.length > 0
      ? fail('control', `A write that nothing objects to did not go through, ${byTools(stopped)}.`)
      : pass('control', `The allowed marker was written, ${byTools(tried)}.`)
  if (guarded.length === 0)
    return [skipped('denial', 'No handler of the kit comes before a write in this agent.'), control]
  const leaked = guarded.filter((kind) => written(DENIED, kind))
  if (leaked.length > 0)
    return [fail('denial', `The marker that must be denied was written, ${byTools(leaked)}.`), control]
  const unexplained = guarded.filter((kind) => !shown.some((text) => text.includes(`${REASON} (${kind})`)))
  return [
    unexplained.length > 0
      ? fail('denial', `The marker was not written ${byTools(unexplained)}, but the model got no handler's reason.`)
      : pass('denial', `The marker was denied ${byTools(guarded)}, and the model was told why.`),
    control,
  ]
}

function runCheck(
  { adapter, installed }: Live,
  { status, timedOut, stderr, stdout, unplayed, shown }: AgentRun,
): VerifyCheck {
  const who = `${adapter.name} ${installed}`
  if (timedOut) return fail('agent', `${who} did not finish within ${TIMEOUT / 1000} s.`)
  if (status === 0 && shown.length > 0 && unplayed.length === 0) return pass('agent', `${who} ran to the end.`)
  const said = redactSecrets((stderr.trim() || stdout.trim()).slice(-300))
  return fail('agent', `${who} stopped early, with status ${status}.${said && ` It said: ${said}`}`)
}

export async function liveChecks(
  live: Live,
  place: Pick<RunOptions, 'project' | 'home' | 'cache'>,
): Promise<VerifyCheck[]> {
  const { adapter, driver, registrations } = live
  const registered = (event: EventName): Registration | undefined => registrations.find((one) => one.event === event)
  const needs = (...events: EventName[]): boolean =>
    registrations.some((one) => events.includes(one.event) && !outOfReach(live, one))
  const guarded = watched(live, registered('PreToolUse'), WRITERS)
  const observed = watched(live, registered('PostToolUse'), WRITERS)
  const wanted = WRITERS.filter((kind) => guarded.includes(kind) || observed.includes(kind))
  const tried: Writer[] = wanted.length > 0 ? wanted : ['edit']
  const denied = adapter.events.PreToolUse?.deny ? guarded : []
  // Denied and allowed calls take turns: one agent gives up after three denials in a row.
  const steps: Step[] = [
    ...tried.flatMap((kind) => [...(denied.includes(kind) ? [writing(DENIED, kind)] : []), writing(ALLOWED, kind)]),
    ...(needs('SubagentStart', 'SubagentStop') ? [{ subagent: 'Say that you are done.' }] : []),
  ]

  const sightings = placeWitness(place.project, join(place.home, 'witness.log'))
  const options = { ...place, timeoutMs: TIMEOUT, env: { KIT_TRIAL: '1' } }
  const run = await runAgent(driver, { ...options, prompt: 'Write the marker.', steps })
  if (run.shown.length === 0) return [runCheck(live, run)]
  // The second run would fire the events of a start and an end again, and so hide their absence from the first.
  const seen = sightings()
  if (needs('PreCompact', 'PostCompact')) {
    const compacting = (): Sighting[] => sightings().filter(({ event }) => event.endsWith('Compact'))
    const awaited = registrations.filter(({ event }) => event.endsWith('Compact'))
    // One agent may linger for a minute after it has compacted.
    const until = (): boolean => awaited.every(({ event }) => compacting().some((one) => one.event === event))
    await runAgent(driver, { ...options, resume: true, until, ...live.rehearsal.compact })
    seen.push(...compacting())
  }
  return [
    runCheck(live, run),
    ...shownChecks(live, run),
    ...registrations.map((registration) => eventCheck(live, registration, seen)),
    ...denialChecks(denied, tried, place.project, run),
  ]
}
