// What `kit verify` needs to know of an agent besides its driver: which of a project's files it reads, and how it puts
// a tool call to the kit. Each agent's `rehearsal.ts` exports one.
import type { ProjectFiles } from './adapter.ts'
import type { Call, Exit, Tools, WriteStep } from './driver.ts'
import { isOurCommand } from './shared/hook-command.ts'
import { configuredHooks } from './shared/hook-lists.ts'
import { type Payload, recordOf, textOf } from './shared/payload.ts'

/** A JSON or TOML file. Its copy has every hook that is not ours disarmed. */
export interface Config {
  path: string
  /** The keys to leave out of the copy: all that start a program, hold a credential or pick a model. */
  drop(values: Payload): string[][]
  /** In a linked worktree the agent reads the main checkout's. */
  fromMainCheckout?: boolean
}

/** Paths are absolute. */
export type Attempt = WriteStep | { read: string } | { shell: string }

export interface Stage {
  /** The copy of the project. */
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
  call: Call
  /** Plays the agent and returns the reason of a denial. It runs in another process, so it may use only its arguments. */
  host(exports: never, call: Call, project: string): Promise<string | undefined>
}

export interface Rehearsal {
  configs: Config[]
  /** Other files that decide what it loads and that run nothing. `*` stands for any part of a file's name. */
  reads: string[]
  /** It shows the model the names of skills, and no descriptions. */
  namesOnly?: boolean
  deliver(attempt: Attempt, stage: Stage): HookDelivery | PluginDelivery
}

export async function loadRehearsal(id: string): Promise<Rehearsal> {
  return (await import(`./${id}/rehearsal.ts`)).rehearsal
}

/** For `drop`: every key but these. */
export const allBut =
  (...kept: string[]): Config['drop'] =>
  (values) =>
    Object.keys(values).flatMap((key) => (kept.includes(key) ? [] : [[key]]))

/** The attempt as a call of the agent's default tools. */
export function spell(tools: Pick<Tools, 'write' | 'read' | 'shell'>, attempt: Attempt): Call {
  if ('write' in attempt) return tools.write(attempt, { tools: [], text: '' })
  return 'read' in attempt ? tools.read(attempt.read) : tools.shell(attempt.shell)
}

/** Our commands for one event in a file of hook lists, where `matches` accepts the matcher. */
export function ourCommands(
  config: Payload | undefined,
  native: string,
  matches: (matcher: string) => boolean,
): string[] {
  const accepts = (matcher: string | undefined): boolean => {
    try {
      return matcher === undefined || matches(matcher)
    } catch {
      // It is no regular expression.
      return false
    }
  }
  return configuredHooks(config)
    .filter(({ event, group }) => event === native && accepts(textOf(group.matcher)))
    .flatMap(({ hook }) => [hook.command, hook.bash].find(isOurCommand) ?? []) as string[]
}

/** A hook's answer. Empty if it is not one JSON object. */
export function answerOf({ stdout }: Exit): Payload {
  try {
    return recordOf(JSON.parse(stdout))
  } catch {
    return {}
  }
}

/** A call in the JSON hook protocol that Claude Code defined and Codex follows. */
export function protocolDelivery(file: string, { tool, input }: Call, { project, files }: Stage): HookDelivery {
  const matches = (matcher: string): boolean =>
    /^[\w|,]+$/.test(matcher) ? matcher.split(/[|,]/).includes(tool) : matcher === '*' || new RegExp(matcher).test(tool)
  return {
    commands: ourCommands(files.data(file), 'PreToolUse', matches),
    payload: { session_id: 'verify', cwd: project, hook_event_name: 'PreToolUse', tool_name: tool, tool_input: input },
    denial(exit) {
      const { permissionDecision, permissionDecisionReason } = recordOf(answerOf(exit).hookSpecificOutput)
      return permissionDecision === 'deny' ? textOf(permissionDecisionReason) : undefined
    },
  }
}
