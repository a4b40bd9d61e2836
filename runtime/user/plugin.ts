// The user's plugin, in an agent that loads code. One process may serve several projects.
import { existsSync, readFileSync, statSync } from 'node:fs'
import type { EventName } from '../../kit/event.ts'
import { homeFolder } from '../../system/paths.ts'
import { codeCache } from '../code-cache.ts'
import type { Host, Plugin } from '../host.ts'
import type { HookCall } from '../protocol.ts'
import { answerOf, broken, brokenProject, type Decode, projectHost } from './both.ts'
import { loadedProjects } from './loaded.ts'
import { trustNotice } from './notice.ts'
import type { Share } from './personal.ts'
import { type InstalledKit, placeOf, projectKit, type StartPlace } from './project-kit.ts'
import type { UserAgent, UserPlan } from './protocol.ts'
import { type Shares, sharesIn } from './shares.ts'
import { isTrusted } from './trust.ts'

type Personal = typeof import('./personal.ts')
type Dispatch = Host['dispatch']

/** The call, read once for both kits. Each meets the error of one that is unreadable. */
function readOnce(decode: Decode): { call?: HookCall; again: Decode } {
  try {
    const call = decode()
    return { call, again: () => call }
  } catch {
    return { again: decode }
  }
}

class UserHost implements Host {
  /** It has no block of rules to pass on, and holds the skills that agents share. */
  readonly project = homeFolder()
  readonly name = 'kit-user'
  private readonly folder: string
  private readonly agent: string
  private own: UserAgent | undefined
  private stamp: number | undefined
  /** By conversation: its first call shows where the agent started. */
  private readonly places = new Map<string | undefined, StartPlace>()
  private readonly personal = new Map<string, (share: Share) => Dispatch>()
  private readonly projects = new Map<string, Host>()
  private hasStatus = false

  constructor(folder: string, agent: string) {
    this.folder = folder
    this.agent = agent
    this.current()
  }

  /** An empty status would wipe the one that the project's own plugin shows. */
  wants(event: EventName): boolean {
    return event !== 'StatusLine' || this.hasStatus
  }

  async dispatch(event: EventName, decode: Decode, started = Date.now()): ReturnType<Dispatch> {
    const { call, again } = readOnce(decode)
    let levels: Dispatch[]
    try {
      levels = this.levelsFor(event, call)
    } catch {
      levels = [broken('Your personal kit', 'kit install --global')]
    }
    return answerOf(
      levels.map((dispatch) => ({ dispatch, decode: again })),
      event,
      started,
    )
  }

  /** The agent outlives an install and an uninstall. Undefined once the personal kit is gone, or no longer serves it. */
  private current(): UserAgent | undefined {
    const changed = (name: string): number =>
      statSync(`${this.folder}/${name}`, { throwIfNoEntry: false })?.ctimeMs ?? 0
    const stamp = changed('.') + changed('handlers')
    if (stamp === this.stamp) return this.own
    const isGone = !existsSync(`${this.folder}/../lock.json`) && stamp === 0
    const plan: UserPlan = isGone ? { agents: {} } : JSON.parse(readFileSync(`${this.folder}/user.json`, 'utf8'))
    this.own = plan.agents[this.agent]
    this.stamp = stamp
    this.personal.clear()
    return this.own
  }

  private levelsFor(event: EventName, call: HookCall | undefined): Dispatch[] {
    const own = this.current()
    if (!own) return []
    const place = this.places.get(call?.session) ?? placeOf(call?.cwd ?? process.cwd())
    this.places.set(call?.session, place)
    const { project } = place
    const kit = projectKit(project, this.agent)
    const trusted = isTrusted(project)
    const shares = kit ? this.sharesWith(kit, own, place, event, trusted) : { replaced: [] }
    const forwarded = kit && shares.forwards ? this.forwarded(project, kit) : undefined
    const statuses = Object.keys(own.timeouts.StatusLine ?? {})
    this.hasStatus = statuses.some((item) => !shares.replaced.includes(item)) || forwarded?.wants('StatusLine') === true
    const notice: Dispatch = async (_, decode) => trustNotice(project, this.agent, decode)
    return [
      ...(own.events.includes(event) ? [this.personalIn(project, trusted)(shares)] : []),
      ...(forwarded?.wants(event) ? [forwarded.dispatch] : []),
      ...(shares.tells ? [notice] : []),
    ]
  }

  private sharesWith(kit: InstalledKit, own: UserAgent, place: StartPlace, event: EventName, trusted: boolean): Shares {
    const seen = loadedProjects().has(place.project) ? 'here' : undefined
    // A run time that cooperates has left word by now if it was loaded, so the agent's files need not be asked.
    const ownHooks = kit.cooperates ? { files: [], approvals: [] } : own.ownHooks
    return sharesIn({ event, place, ownHooks, kit, trusted, seen })
  }

  private personalIn(project: string, trusted: boolean): (share: Share) => Dispatch {
    const { folder, agent } = this
    const key = `${trusted} ${project}`
    const cache = codeCache(folder)
    const opened =
      this.personal.get(key) ??
      (cache.load('personal', { require }) as Personal).openPersonal({ folder, project, agent, cache }, trusted)
    this.personal.set(key, opened)
    return opened
  }

  private forwarded(project: string, { folder }: InstalledKit): Pick<Host, 'wants' | 'dispatch'> {
    try {
      const host =
        this.projects.get(project) ?? projectHost({ folder, project, agent: this.agent, cache: codeCache(folder) })
      this.projects.set(project, host)
      return host
    } catch {
      return { wants: (event) => event !== 'StatusLine', dispatch: brokenProject }
    }
  }
}

/** Loads no handler and nothing of a project: an agent may drop a plugin that is slow to load. */
export function plugin(folder: string, agent: string): unknown {
  const { plugin: forAgent } = codeCache(folder).load(`agents/${agent}`, { require }) as { plugin: Plugin }
  return forAgent(new UserHost(folder, agent))
}
