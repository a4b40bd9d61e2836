// What the dispatcher itself remembers about a conversation.
import type { EventName, Store, Verdict } from '../kit/event.ts'
import type { HandlerPlan, HookCall } from './protocol.ts'

/** Starts every denial. Some agents submit the reason for going on as if a person had typed it. */
export const MARK = '[kit] '
/** How the answer to a payload that makes no sense begins. `kit doctor` sends one to see that the run time answers. */
export const UNREADABLE_CALL = 'cannot read this'
const KEY = 'kit-dispatcher'
const LAST_MESSAGE_CHARS = 8000
const WAITING_NOTES = 20
const MOST_ROUNDS = 1000

/** A tool call that was denied. */
export interface DeniedCall {
  /** The same for the same call, when it is made again. */
  fingerprint: string
  subject: string
  /** The handlers and rules that objected, as `kit skip` names them. */
  rules?: string[]
  /** A required handler that denied it. */
  required?: string
}

interface Memory {
  /** Handlers, and rules as `<handler>/<rule>`. */
  skip?: string[]
  denied?: DeniedCall
  /** What `kit allow` still lets through: a call's fingerprint, once for each event that comes before a tool. */
  allowed?: string[]
  /** An entry for each time that someone was sent back to work since the last prompt: `''` for the main agent, else the subagent. */
  continued?: string[]
  lastMessage?: string
  scheduled?: string[]
  /** Context that the event it arose in could not carry. */
  waiting?: string[]
  prompted?: boolean
  ended?: boolean
  noticed?: boolean
}

/** Whatever the store holds, without the parts that have another shape. */
function wellFormed(stored: Memory | undefined): Memory {
  const texts = (list: unknown): string[] | undefined =>
    Array.isArray(list) ? list.filter((item) => typeof item === 'string') : undefined
  const { skip, denied, allowed, continued, scheduled, waiting, lastMessage, prompted, ended, noticed } = stored ?? {}
  return {
    skip: texts(skip),
    denied: typeof denied?.fingerprint === 'string' ? { ...denied, rules: texts(denied.rules) } : undefined,
    allowed: texts(allowed),
    continued: texts(continued),
    scheduled: texts(scheduled),
    waiting: texts(waiting),
    lastMessage: typeof lastMessage === 'string' ? lastMessage : undefined,
    prompted,
    ended,
    noticed,
  }
}

/** How often a handler may send the agent back to work after one prompt: once, but for a program with `options.loop`. */
export function mostRounds({ run, options }: HandlerPlan): number {
  return run ? Math.min(Math.max(Number(options?.loop) || 1, 1), MOST_ROUNDS) : 1
}

/** Whether a hook has sent the main agent, or this subagent, back to work since the last prompt. */
export function wasContinued(store: Store, subagent = ''): boolean {
  return wellFormed(store.get<Memory>(KEY)).continued?.includes(subagent) ?? false
}

export class Conversation {
  memory: Memory
  private readonly store: Store
  readonly trouble: () => string | undefined

  /** `trouble` tells why the store could not save, if so. */
  constructor(store: Store, trouble: () => string | undefined) {
    this.store = store
    this.trouble = trouble
    this.memory = wellFormed(store.get<Memory>(KEY))
  }

  /** The call's notice, unless one has been given. */
  notice({ notice }: HookCall): Verdict {
    if (!notice || this.memory.noticed) return {}
    this.change(() => ({ noticed: true }))
    return { warn: MARK + notice, context: MARK + notice }
  }

  /** False for an end that is reported again with nothing in between. */
  notePresence({ type, mayLackPrompts, mayRepeat }: HookCall): boolean {
    if (mayLackPrompts && type === 'UserPromptSubmit' && !this.memory.prompted) this.change(() => ({ prompted: true }))
    if (!mayRepeat && !this.memory.ended) return true
    let repeated = false
    this.change(({ ended }) => {
      repeated = Boolean(ended && mayRepeat)
      return { ended: mayRepeat }
    })
    return !repeated
  }

  /** Whether a person typed this, as far as what came before can tell. */
  isTyped(prompt: string): boolean {
    const { scheduled, continued } = this.memory
    const continuation = prompt.trimStart().startsWith(MARK) || (continued?.length && prompt.includes(`\n${MARK}`))
    return !continuation && !scheduled?.includes(prompt.trim())
  }

  startTurn(): void {
    if (this.memory.continued || this.memory.lastMessage)
      this.change(() => ({ continued: undefined, lastMessage: undefined }))
  }

  skip(name: string): void {
    this.change(({ skip = [] }) => ({ skip: [...new Set([...skip, name])] }))
  }

  /** A handler's name stands for its rules too. */
  unskip(name: string): void {
    this.change(({ skip }) => ({ skip: skip?.filter((one) => !`${one.toLowerCase()}/`.startsWith(`${name}/`)) }))
  }

  noteDenial(denied: DeniedCall): void {
    this.change(() => ({ denied }))
  }

  /** What was allowed once must not pass once more in each branch of the conversation. */
  forgetDenial(): void {
    this.change(() => ({ denied: undefined, allowed: undefined }))
  }

  allow({ fingerprint }: DeniedCall): void {
    this.change(() => ({ allowed: [`PreToolUse ${fingerprint}`, `PermissionRequest ${fingerprint}`] }))
  }

  /** True once for a call that the person has allowed, and only if its use is remembered. */
  useAllowance(type: EventName, fingerprint: string): boolean {
    const wanted = `${type} ${fingerprint}`
    if (!this.memory.allowed?.includes(wanted)) return false
    let found = false
    this.change(({ allowed = [], denied }) => {
      found = allowed.includes(wanted)
      const isSpent = denied?.fingerprint === fingerprint
      return { allowed: allowed.filter((one) => one !== wanted), denied: isSpent ? undefined : denied }
    })
    return found && !this.trouble()
  }

  noteStop({ lastMessage, scheduled }: HookCall & { type: 'Stop' }): void {
    this.change(() => ({
      lastMessage: lastMessage?.slice(-LAST_MESSAGE_CHARS),
      scheduled: scheduled?.map((text) => text.trim()),
    }))
  }

  /**
   * Which time since the last prompt this would send the agent back to work. It is counted unless it is past `most`.
   * Infinite if the count cannot be saved: most agents would otherwise go on for ever.
   */
  nextRound({ continued: flagged, subagent = '' }: HookCall, most: number): number {
    let round = 1
    this.change(({ continued = [] }) => {
      round = Math.max(continued.filter((one) => one === subagent).length, flagged ? 1 : 0) + 1
      return { continued: round > most ? continued : [...continued, subagent] }
    })
    return this.trouble() ? Number.POSITIVE_INFINITY : round
  }

  hold(context: string): void {
    this.change(({ waiting = [] }) => ({ waiting: [...new Set([...waiting, context])].slice(-WAITING_NOTES) }))
  }

  release(): string[] {
    let released: string[] = []
    if (!this.memory.waiting) return released
    this.change(({ waiting = [] }) => {
      released = waiting
      return { waiting: undefined }
    })
    return released
  }

  private change(changed: (memory: Memory) => Memory): void {
    this.memory = this.store.update<Memory>(KEY, (stored) => ({
      ...wellFormed(stored),
      ...changed(wellFormed(stored)),
    }))
  }
}
