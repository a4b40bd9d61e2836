// Counts what was replayed and what each item said, and keeps a few examples.
import type { Problem } from '../../kit/errors.ts'
import type { EventName } from '../../kit/event.ts'
import type { HookCall } from '../../runtime/protocol.ts'
import type { ReplayEntry } from './play.ts'

const EXAMPLES = 3

/** One kind of answer of one item. */
export interface TallyRow extends Pick<ReplayEntry, 'item' | 'rule' | 'event' | 'verdict'> {
  count: number
  /** How many times the event came about. */
  of: number
  /** In how many conversations the item gave this answer. */
  conversations: number
}

interface Counted {
  row: TallyRow
  /** Each from another conversation while there are others. */
  examples: ReplayEntry[]
  lastConversation?: number
}

export class ReplayTally {
  private conversations = 0
  private shellCommands = 0
  private readonly events = new Map<EventName, number>()
  private readonly counted = new Map<string, Counted>()
  private readonly damaged = new Map<string, { line: number; count: number }>()

  conversation(): void {
    this.conversations++
  }

  call(call: HookCall): void {
    this.events.set(call.type, this.times(call.type) + 1)
    if (call.type === 'PreToolUse' && call.tool.kind === 'shell') this.shellCommands++
  }

  entry(entry: ReplayEntry): void {
    const { item, rule, event, verdict } = entry
    const key = JSON.stringify([item, rule, event, verdict])
    const row = { item, rule, event, verdict, count: 0, of: 0, conversations: 0 }
    const counted = this.counted.get(key) ?? { row, examples: [] }
    this.counted.set(key, counted)
    counted.row.count++
    if (counted.lastConversation !== this.conversations) {
      counted.lastConversation = this.conversations
      counted.examples.splice(counted.row.conversations++, 0, entry)
    } else if (!counted.examples.some(({ subject }) => subject === entry.subject)) counted.examples.push(entry)
    counted.examples.splice(EXAMPLES)
  }

  skipped(file: string, line: number): void {
    const { line: first = line, count = 0 } = this.damaged.get(file) ?? {}
    this.damaged.set(file, { line: first, count: count + 1 })
  }

  totals(): Record<'conversations' | 'prompts' | 'calls' | 'shellCommands' | 'stops', number> {
    return {
      conversations: this.conversations,
      prompts: this.times('UserPromptSubmit'),
      calls: this.times('PreToolUse'),
      shellCommands: this.shellCommands,
      stops: this.times('Stop'),
    }
  }

  /** The most frequent first. */
  rows(): Pick<Counted, 'row' | 'examples'>[] {
    return [...this.counted.values()]
      .map(({ row, examples }) => ({ row: { ...row, of: Math.max(row.count, this.times(row.event)) }, examples }))
      .sort((one, other) => other.row.count - one.row.count)
  }

  problems(): Problem[] {
    return [...this.damaged].map(([file, { line, count }]) => ({
      file,
      line,
      message: `this line is not a JSON record, and was passed over${count > 1 ? ` (${count} such lines)` : ''}.`,
    }))
  }

  private times(event: EventName): number {
    return this.events.get(event) ?? 0
  }
}
