// Which of a project's files an agent reads, and how it puts a tool call to the kit. For `kit verify` and `kit doctor`.

import type { Exit } from '../system/process.ts'
import { type Payload, parsedRecord } from '../system/values.ts'
import type { ProjectFiles } from './adapter.ts'
import type { ToolCall, WriteStep } from './driver.ts'

/** The id of the conversation in every made-up call. A plugin's `host` has to spell it out. */
export const REHEARSED_SESSION = 'verify'

/** A JSON, TOML or YAML file. Its copy has every hook that is not ours disarmed. */
export interface CopiedConfig {
  path: string
  /** The keys to leave out of the copy: all that start a program, hold a credential or pick a model. */
  drop(values: Payload): (string | number)[][]
}

/** Paths are absolute. */
export type Attempt = WriteStep | { read: string } | { shell: string }

export interface Stage {
  /** The project, or its copy. */
  project: string
  files: ProjectFiles
}

export interface HookDelivery {
  /** The registered commands that the agent would run for this call. */
  commands: string[]
  payload: Payload
  env?: Record<string, string>
  /** The reason, if the agent would take this for a denial. */
  denial(exit: Exit): string | undefined
}

export interface PluginDelivery {
  /** The generated file, from the project root. */
  plugin: string
  call: ToolCall
  /** Plays the agent and returns the reason of a denial. It runs in another process, so it may use only its arguments. */
  host(exports: never, call: ToolCall, project: string): Promise<string | undefined>
}

export interface Rehearsal {
  configs: CopiedConfig[]
  /** Other files that decide what it loads and that run nothing. `*` stands for any part of a file's name. */
  reads: string[]
  /** What makes a resumed run compact its conversation, where a headless run can. */
  compact?: { prompt?: string; args?: string[] }
  deliver(attempt: Attempt, stage: Stage): HookDelivery | PluginDelivery
}

/** The last line of a hook's answer. Empty if that is not a JSON object. */
export const answerOf = ({ stdout }: Exit): Payload => parsedRecord(stdout.trim().split('\n').at(-1)) ?? {}
