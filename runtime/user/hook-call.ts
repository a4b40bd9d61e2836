// One hook command's call. The user's entry starts here, and a project's own entry hands its call over.
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { EventName } from '../../kit/event.ts'
import type { Payload } from '../../system/values.ts'
import { type CodeCache, codeCache } from '../code-cache.ts'
import { readInput, writeOutput } from '../descriptors.ts'
import type { OwnProcess } from '../hook-process.ts'
import type { Codec } from '../host.ts'
import { guestOf, parsePayload, readable } from '../payload.ts'
import { isRepeat } from '../repeats.ts'
import { saveCode } from '../save-code.ts'
import { codeFolder } from '../state.ts'
import type { Decision } from '../verdicts.ts'
import { answerOf, broken, brokenProject, type Level, projectHost } from './both.ts'
import { claim, type Side, sightings } from './calls.ts'
import { trustNotice } from './notice.ts'
import type { Share } from './personal.ts'
import { type InstalledKit, placeOf, projectKit, type StartPlace } from './project-kit.ts'
import type { UserAgent, UserPlan } from './protocol.ts'
import { type Shares, sharesIn } from './shares.ts'
import { isTrusted } from './trust.ts'

type Dispatcher = typeof import('../dispatcher.ts')
type Personal = typeof import('./personal.ts')

/** Projects' run times of every later version pass this, so it can only grow. */
export interface UserEntry {
  /** The folder of the personal kit's run time, and the loader for it. */
  folder: string
  cache: CodeCache
  agent: string
  event: EventName
}

const jsonIn = <T>(file: string): T => JSON.parse(readFileSync(file, 'utf8'))

/** Opening a kit's dispatcher is most of a call's cost, so each is opened only if it has work. */
class UserHookCall {
  private readonly started = Date.now() - process.uptime() * 1000
  private readonly levels: Level[] = []
  private readonly processes: OwnProcess[] = []
  private readonly entry: UserEntry
  private readonly own: UserAgent
  private readonly payload: Payload | undefined
  private readonly input: string
  private readonly place: StartPlace
  private projectCache: CodeCache | undefined
  private codec: Codec | undefined

  constructor(entry: UserEntry, own: UserAgent, input: string, payload: Payload | undefined) {
    this.entry = entry
    this.own = own
    this.input = input
    this.payload = payload
    this.place = placeOf(resolve((own.startVariable && process.env[own.startVariable]) || '.'))
  }

  get project(): string {
    return this.place.project
  }

  /** The events on which the project's own entry has fired in this conversation. */
  sightings(now?: EventName): string[] {
    const { session_id, sessionId, conversation_id } = this.payload ?? {}
    return sightings([this.place.start, this.entry.agent, session_id ?? sessionId ?? conversation_id].join('\0'), now)
  }

  answer(side: Side, kit: InstalledKit | undefined, trusted: boolean): void {
    if (kit) this.addBoth(side, kit, trusted)
    else this.addPersonal({ replaced: [] })
    this.run()
  }

  private addBoth(side: Side, kit: InstalledKit, trusted: boolean): void {
    const shares = this.sharesWith(kit, trusted)
    const { agent, event } = this.entry
    const powers = kit.plan?.agents[agent]?.events[event]
    const forwards = shares.forwards && (powers || !kit.plan)
    // Whichever entry comes first answers for both kits, since an agent may keep only one of two answers.
    const isShared = forwards && kit.cooperates
    const isFirst = !isShared || claim([this.project, agent, event, this.input].join('\0'), side)
    const isPersonalHere = isShared && this.fitsIn(powers?.limit, shares) ? isFirst : side === 'user'
    if (isPersonalHere) this.addPersonal({ ...shares, limit: side === 'project' ? powers?.limit : undefined })
    if (forwards && isFirst) this.addProject(kit)
    if (shares.tells) this.addNotice()
  }

  /** A project's status line takes the place of the user's, and runs it with this variable set. */
  answerStatus(kit: InstalledKit | undefined): void {
    const replaced = (process.env.KIT_CHAINED && kit?.items) || []
    process.env.KIT_CHAINED = '1'
    this.addPersonal({ replaced })
    this.run()
  }

  private sharesWith(kit: InstalledKit, trusted: boolean): Shares {
    const { event } = this.entry
    const events = trusted ? [] : this.sightings()
    const seen = events.includes(event) ? 'here' : events.length > 0 ? 'elsewhere' : undefined
    return sharesIn({ event, place: this.place, ownHooks: this.own.ownHooks, kit, trusted, seen })
  }

  /** Whether a project's entry, which has only its own handlers' time, can also run the personal kit's. */
  private fitsIn(limit: number | undefined, { replaced }: Shares): boolean {
    const slow = Object.entries(this.own.timeouts[this.entry.event] ?? {})
    return slow.every(([item, timeout]) => replaced.includes(item) || timeout <= (limit ?? timeout))
  }

  private hasWork({ replaced, keepsGuards }: Shares): boolean {
    const { event } = this.entry
    const { events, timeouts } = this.own
    if (!events.includes(event) || keepsGuards || !event.endsWith('ToolUse')) return events.includes(event)
    // After a tool, it may hand over what it could not say before it.
    return Object.keys({ ...timeouts.PreToolUse, ...timeouts[event] }).some((item) => !replaced.includes(item))
  }

  private codecIn(cache: CodeCache): Level['decode'] {
    const { codec } = cache.load(`agents/${this.entry.agent}`, { require }) as { codec: Codec }
    // The personal kit's is loaded first, and can encode all that either kit decides.
    this.codec ??= codec
    return () => codec.decode(readable(this.payload), this.entry.event)
  }

  private addPersonal(share: Share): void {
    if (!this.hasWork(share)) return
    const { folder, cache, agent } = this.entry
    try {
      const decode = this.codecIn(cache)
      const { openPersonal, ownProcess } = cache.load('personal', { require }) as Personal
      const start = { folder, project: this.project, agent, cache }
      const dispatch = openPersonal(start, isTrusted(this.project), ownProcess.surroundings)(share)
      this.levels.push({ dispatch, decode })
      this.processes.push(ownProcess)
    } catch {
      this.levels.push({ dispatch: broken('Your personal kit', 'kit install --global'), decode: () => undefined })
    }
  }

  private addProject({ folder, cooperates }: InstalledKit): void {
    const { agent, event } = this.entry
    const cache = codeCache(folder, `${codeFolder()}/${process.version}/${event}`)
    const start = { folder, project: this.project, agent, cache }
    this.projectCache = cache
    try {
      const decode = this.codecIn(cache)
      const opened = cooperates ? (cache.load('dispatcher', { require }) as Dispatcher).open(start) : undefined
      this.levels.push({ dispatch: opened?.dispatch ?? projectHost(start).dispatch, decode })
      if (opened) this.processes.push(opened.ownProcess)
    } catch {
      this.levels.push({ dispatch: brokenProject, decode: () => undefined })
    }
  }

  private addNotice(): void {
    const dispatch: Level['dispatch'] = async (_, decode) => trustNotice(this.project, this.entry.agent, decode)
    this.levels.push({ dispatch, decode: this.codecIn(this.entry.cache) })
  }

  private encoded(verdict: Decision): string {
    const { cache, event, agent } = this.entry
    try {
      const codec = this.codec ?? (cache.load(`agents/${agent}`, { require }) as { codec: Codec }).codec
      return codec.encode(verdict, event, this.payload)
    } catch {
      return event === 'PreToolUse' ? this.own.brokenDenial : this.own.silence
    }
  }

  private async run(): Promise<never> {
    if (this.levels.length === 0) this.end(this.own.silence)
    process.on('uncaughtException', (error) => {
      for (const { interrupt } of this.processes) interrupt(error)
    })
    return this.end(this.encoded(await answerOf(this.levels, this.entry.event, this.started)))
  }

  private end(output: string): never {
    try {
      writeOutput(output)
      saveCode({
        ...this.entry.cache,
        compiled: [...this.entry.cache.compiled, ...(this.projectCache?.compiled ?? [])],
      })
    } finally {
      this.processes[0]?.end()
      process.exit(0)
    }
  }
}

/** The user's entry. */
export function answer(given: UserEntry): void {
  // Windows would look for a program in the project's folder first.
  if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1'
  const host = jsonIn<UserPlan>(`${given.folder}/user.json`).agents[given.agent]
  const input = readInput()
  if (!host) return
  const payload = parsePayload(input)
  const guest = guestOf(host.guests, payload)
  if (guest && (guest.served || isRepeat(given.folder, input, payload))) {
    writeOutput(guest.silence)
    return
  }
  const entry = { ...given, agent: guest?.id ?? given.agent }
  const call = new UserHookCall(entry, { ...host, ...guest }, input, payload)
  const kit = projectKit(call.project, entry.agent)
  if (entry.event === 'StatusLine') call.answerStatus(kit)
  else call.answer('user', kit, kit !== undefined && isTrusted(call.project))
}

/** What the personal kit needs of an agent that it serves, or that runs the entry of one that it serves. */
function userAgent({ agents }: UserPlan, id: string): UserAgent | undefined {
  if (agents[id]) return agents[id]
  return Object.values(agents).flatMap((host) =>
    (host.guests ?? []).flatMap((guest) => (guest.id === id ? { ...host, ...guest } : [])),
  )[0]
}

/** Returns what a project's own entry is to do. `alone` answers as if there were no personal kit. */
export function takeOver(given: UserEntry, project: string, alone: (input?: string) => void): () => void {
  const plan = jsonIn<UserPlan>(`${given.folder}/user.json`)
  const hostKit = projectKit(project, given.agent)
  if (!hostKit?.plan || given.event === 'StatusLine' || process.env.KIT_TRIAL === '1') return alone
  const { guests } = hostKit.plan.agents[given.agent] ?? {}
  return () => {
    const input = readInput()
    const payload = parsePayload(input)
    const guest = guestOf(guests, payload)
    const entry = guest ? { ...given, agent: guest.id } : given
    const own = userAgent(plan, entry.agent)
    if (!own || guest?.served) return alone(input)
    const call = new UserHookCall(entry, own, input, payload)
    if (call.project !== project) return alone(input)
    if (!isTrusted(project)) {
      call.sightings(entry.event)
      return alone(input)
    }
    if (guest && isRepeat(project, input, payload)) return writeOutput(own.silence)
    call.answer('project', guest ? projectKit(project, guest.id) : hostKit, true)
  }
}
