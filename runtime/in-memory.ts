// The real dispatcher, in this process, with state that never reaches the disk.
import type { EventName, Store, Verdict } from '../kit/event.ts'
import type { State } from './call-state.ts'
import { codeCache } from './code-cache.ts'
import { type Installation, openInstallation, type Surroundings } from './installation.ts'
import type { LogEntry } from './log-entry.ts'
import type { HookCall } from './protocol.ts'

interface Setup extends Pick<Surroundings, 'leftOut' | 'modules'> {
  /** The folder of the run time. */
  folder: string
  project: string
}

export interface InMemory extends Pick<Installation, 'plan' | 'adapter'> {
  /** One call at a time. `entries` are what the log would have been given, and each handler's `context`. */
  run(
    agent: string,
    event: EventName,
    decode: () => HookCall | undefined,
  ): Promise<{ verdict: Verdict; entries: LogEntry[] }>
  /** The project's store stays. */
  forgetConversations(): void
}

/** Values are kept as JSON, so that a handler gets back what it would from the disk. */
function memoryStore(values: Map<string, string | undefined>, prefix = ''): Store {
  const store: Store = {
    get(key) {
      const json = values.get(prefix + key)
      return json === undefined ? undefined : JSON.parse(json)
    },
    set(key, value) {
      values.set(prefix + key, JSON.stringify(value))
    },
    update(key, change) {
      const value = change(store.get(key))
      store.set(key, value)
      return value
    },
  }
  return store
}

/** It knows nothing of this machine's environment and off switches. */
export function inMemory({ folder, project, ...surroundings }: Setup): InMemory {
  const conversations = new Map<string, string | undefined>()
  const projectStore = memoryStore(new Map())
  const logged: LogEntry[] = []
  const session = (id: string): Store => memoryStore(conversations, `${id}\n`)
  const state: State = {
    logsContext: true,
    session,
    stores: (id) => ({ session: session(id), project: projectStore, trouble: () => undefined }),
    isFirstTrouble: () => false,
    standingSkips: () => ({ names: [] }),
    attended: () => undefined,
    log: (entries) => logged.push(...entries),
    copySession() {},
    removeOld() {},
  }
  const { plan, adapter, run } = openInstallation(
    { folder, project, cache: codeCache(folder) },
    { ...surroundings, state, trustsBuiltIn: true },
  )
  return {
    plan,
    adapter,
    async run(agent, event, decode) {
      const verdict = await run(agent, event, decode, Date.now())
      return { verdict, entries: logged.splice(0) }
    },
    forgetConversations: () => conversations.clear(),
  }
}
