// What `kit replay` needs to know of an agent: where it keeps its conversations, and which hook payloads their records
// stand for. A transcript is outside input, so nothing about a record's shape is taken on trust.

import { join } from 'node:path'
import type { EventName } from '../kit/event.ts'
import type { Codec, Host, Plugin } from '../runtime/host.ts'
import { entriesIn, subfolderNames } from '../system/folder-entries.ts'
import { type Payload, parsedRecord } from '../system/values.ts'
import type { Folders } from './places.ts'

/** One record of a transcript, and where it stands. */
export interface TranscriptLine {
  number: number
  record: Payload
}

/** What the first records of a transcript say about all of it. */
export interface Head {
  /** For a subagent's transcript, the id of the conversation that started it. */
  conversation: string
  cwd: string
  /** The subagent's own id. */
  subagent?: string
  /** Whether a person was there, where the transcript tells. */
  attended?: boolean
}

export interface Transcript extends Head {
  file: string
  /** The agent's own, on this machine. */
  folders: Folders
}

/** One time that the agent would have called its hooks. */
export interface TranscriptStep {
  /** The agent's own name for the event. */
  event: string
  payload: Payload
  line: TranscriptLine
  /** What `Event.approved` would find by now. The codec itself would read the end of the file, and so the future. */
  approved?: string
}

export type Deliver = (step: TranscriptStep, transcript: Transcript) => Promise<unknown>

export interface Transcripts {
  /** Where the conversations of `project` are kept. Those of other projects may be among them. */
  places(project: string, folders: Folders): string[]
  /** The files that may be the transcripts of this one's subagents. */
  subagentFiles?(file: string): string[]
  /** Whether a transcript that starts with this record is this agent's. */
  recognises(record: Payload): boolean
  /** Undefined if nothing was said. Reads no further than it must. */
  head(lines: Iterable<TranscriptLine>): Head | undefined
  steps(lines: Iterable<TranscriptLine>, transcript: Transcript): Iterable<TranscriptStep>
  /** Plays the agent's part towards its own codec or plugin. */
  connect(code: { codec: Codec; plugin: Plugin }, host: Host): Deliver
}

const MOST_WAITING = 100

/** The calls that have no result yet, by id. */
export class Waiting<Call> {
  private readonly calls = new Map<unknown, Call>()

  /** Returns a call whose result is no longer waited for, so that a transcript without results costs no memory. */
  add(id: unknown, call: Call): Call[] {
    const [oldest] = this.calls.keys()
    const dropped = this.take(this.calls.has(id) || this.calls.size < MOST_WAITING ? id : oldest)
    this.calls.set(id, call)
    return dropped ? [dropped] : []
  }

  take(id: unknown): Call | undefined {
    const call = this.calls.get(id)
    this.calls.delete(id)
    return call
  }

  takeAll(): Call[] {
    const all = [...this.calls.values()]
    this.calls.clear()
    return all
  }
}

/** `connect` for the JSON hook protocol. `aliases` are the agent's further names for the kit's events. */
export function throughCodec(aliases: Record<string, EventName> = {}): Transcripts['connect'] {
  return ({ codec }, host) =>
    async ({ event, payload }, { conversation, file }) => {
      const type = aliases[event] ?? (event as EventName)
      const whole = { session_id: conversation, transcript_path: file, hook_event_name: event, ...payload }
      await host.dispatch(type, () => codec.decode(whole, type))
    }
}

/** A JSON object that a record holds as text. Empty if it is none. */
export const objectIn = (text: unknown): Payload => parsedRecord(text) ?? {}

/** The JSON Lines files right inside `folder` whose names start with `prefix`. */
export const transcriptsIn = (folder: string, prefix = ''): string[] =>
  entriesIn(folder)
    .filter(({ name }) => name.startsWith(prefix) && name.endsWith('.jsonl'))
    .map(({ name }) => join(folder, name))

export const transcriptsUnder = (folder: string): string[] => [
  ...transcriptsIn(folder),
  ...foldersIn(folder).flatMap(transcriptsUnder),
]

/** The paths of the folders right inside `folder`. */
export const foldersIn = (folder: string): string[] => subfolderNames(folder).map((name) => join(folder, name))
