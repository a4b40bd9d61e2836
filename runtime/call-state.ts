// What one call knows of this machine. Where the state folder cannot be written, its stores keep values for this call only, and say why.
import { closeSync, cpSync, mkdirSync, openSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import type { Store } from '../kit/event.ts'
import { appendToLog, logFolder, pruneLog } from './log.ts'
import type { LogEntry } from './log-entry.ts'
import { codeFolder, projectState, safeName, shortHash, stateRoot } from './state.ts'
import { folderStore, prune } from './store.ts'
import { type StandingSkips, standingSkips } from './switches.ts'

/** All that the dispatcher reads and writes outside the call itself. */
export interface State {
  /** Why a write of this call has failed, if one has. */
  readonly trouble?: string
  /** `log` is also given what was only said to the model. */
  readonly logsContext?: boolean
  /** Where handlers may keep files. A trial or a replay has no such place. */
  readonly stateFolder?: string
  session(id: string): Store
  /** What a handler is given. */
  stores(session: string): { session: Store; project: Store; trouble(): string | undefined }
  /** True once for each conversation. Undefined if not even the temporary folder can remember that. */
  isFirstTrouble(session: string): boolean | undefined
  standingSkips(): StandingSkips
  /** Whether a person is there, if the environment settles that. */
  attended(): boolean | undefined
  /** None of these throws. */
  copySession(from: string, to: string): void
  log(entries: LogEntry[]): void
  removeOld(): void
}

export class CallState implements State {
  private readonly project: string
  private readonly folder: string
  private readonly level: string | undefined
  trouble: string | undefined

  /** A kit of another `level` remembers a conversation apart from the project's kit. */
  constructor(project: string, level?: string) {
    this.project = project
    this.level = level
    this.folder = projectState(project)
  }

  get stateFolder(): string | undefined {
    return process.env.KIT_TRIAL === '1' ? undefined : this.folder
  }

  session(id: string): Store {
    return this.store(this.sessionFolder(id))
  }

  stores(session: string): ReturnType<State['stores']> {
    return { session: this.session(session), project: this.store(`${this.folder}/store`), trouble: () => this.trouble }
  }

  isFirstTrouble(session: string): boolean | undefined {
    const { tmpdir } = require('node:os') as typeof import('node:os')
    try {
      closeSync(openSync(`${tmpdir()}/kit-told-${shortHash(`${this.folder} ${session}`)}`, 'wx', 0o600))
      return true
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'EEXIST' ? false : undefined
    }
  }

  standingSkips(): StandingSkips {
    return standingSkips(this.project)
  }

  attended(): boolean | undefined {
    const { KIT_ATTENDED, CI } = process.env
    if (KIT_ATTENDED === '1' || KIT_ATTENDED === '0') return KIT_ATTENDED === '1'
    return CI && CI !== 'false' && CI !== '0' ? false : undefined
  }

  copySession(from: string, to: string): void {
    const filter = (path: string): boolean => !path.endsWith('.lock')
    try {
      mkdirSync(this.sessionFolder(to), { recursive: true, mode: 0o700 })
      cpSync(this.sessionFolder(from), this.sessionFolder(to), { recursive: true, force: false, filter })
    } catch {
      // It then starts with nothing remembered.
    }
  }

  log(entries: LogEntry[]): void {
    const { KIT_LOG = '' } = process.env
    if (KIT_LOG === '0') return
    try {
      appendToLog(isAbsolute(KIT_LOG) ? KIT_LOG : logFolder(this.project), entries)
    } catch {
      // The answer to the agent never depends on the log.
    }
  }

  removeOld(): void {
    try {
      prune(`${this.folder}/sessions`)
      prune(codeFolder())
      pruneLog(logFolder(this.project))
    } catch {
      // Old state that stays costs only room.
    }
  }

  private sessionFolder(id: string): string {
    return `${this.folder}/sessions/${safeName(this.level ? `${this.level}-${id}` : id)}`
  }

  private store(folder: string): Store {
    const disk = folderStore(folder)
    const unsaved = new Map<string, unknown>()
    const keep = <T>(key: string, value: T, error: unknown): T => {
      const { code } = error as NodeJS.ErrnoException
      // A value that is no JSON is the handler's fault.
      if (!code) throw error
      this.trouble ??= `nothing can be saved in ${stateRoot()} (${code})`
      unsaved.set(key, value)
      return value
    }
    const get = <T>(key: string): T | undefined => (unsaved.has(key) ? (unsaved.get(key) as T) : disk.get<T>(key))
    return {
      get,
      set(key, value) {
        try {
          disk.set(key, value)
          unsaved.delete(key)
        } catch (error) {
          keep(key, value, error)
        }
      },
      update<T>(key: string, change: (current: T | undefined) => T): T {
        let called = false
        let changed: { value: T } | undefined
        try {
          const value = disk.update<T>(key, (current) => {
            called = true
            changed = { value: change(unsaved.has(key) ? get(key) : current) }
            return changed.value
          })
          unsaved.delete(key)
          return value
        } catch (error) {
          if (called && !changed) throw error
          return keep(key, changed ? changed.value : change(get(key)), error)
        }
      },
    }
  }
}
