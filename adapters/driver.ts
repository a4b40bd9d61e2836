// How `kit verify` and the tests run an agent headless, against the scripted model.
import type { EventName } from '../kit/event.ts'
import type { Exchange, Exit } from '../system/process.ts'
import type { Self } from './self.ts'

/** A call of one of the agent's own tools. A string input is a free-form call. */
export interface ToolCall {
  tool: string
  input: unknown
  namespace?: string
}

/** One answer of the model. Text ends the turn. */
export type Turn = ToolCall | { text: string }

export type WriteStep = { write: string; content: string }
export type EditStep = { edit: string; from: string; to: string }
export type McpStep = { mcp: string; tool: string; input: Record<string, unknown> }
/** The subagent plays `steps`, and is told from its parent by its prompt. `type` defaults to a built-in one. */
export type SubagentStep = { subagent: string; type?: string; steps?: Step[] }

/** What the model tries next. Paths are relative to the project. */
export type Step = WriteStep | EditStep | { read: string } | { shell: string } | McpStep | SubagentStep | Turn

/** The request that the model is answering. */
export interface Asked {
  /** The names of the tools on offer. */
  tools: string[]
  text: string
}

/** How an agent spells each step. Paths arrive absolute. */
export interface Tools {
  write(step: WriteStep, asked: Asked): ToolCall
  edit(step: EditStep, asked: Asked): ToolCall
  read(path: string): ToolCall
  shell(command: string): ToolCall
  mcp(step: McpStep, asked: Asked): ToolCall
  subagent?: {
    start(step: SubagentStep, asked: Asked): ToolCall
    /** The parent's next turn, where a subagent runs in the background. */
    wait?(asked: Asked): Turn
    /** The subagent's last turn, where text does not end it. */
    finish?: ToolCall
  }
}

export interface AgentLaunch {
  args: string[]
  env?: Record<string, string>
  /** Text to save first, by path in the scratch home. */
  files?: Record<string, string>
  /** What an earlier run may have left in the scratch home, to remove first. */
  leftovers?: string[]
  converse?: Exchange
}

/** Runs the agent's binary to its end. */
export type Execute = (launch: AgentLaunch) => Promise<Exit>

export interface StdioServer {
  command: string
  args: string[]
}

/** One run. Folders are real paths. */
export interface RunSetup {
  project: string
  cwd: string
  home: string
  /** Where the scripted model listens. */
  url: string
  prompt: string
  steps: Step[]
  model?: string
  resume: boolean
  trust: boolean
  /** MCP servers for the user-level config. */
  servers: Record<string, StdioServer>
  execute: Execute
}

export interface DriverForm {
  /** Other npm packages that must be on the path, with their versions. */
  needs?: Record<string, string>
  /** A model that is offered apply_patch, where the default one is not. */
  patchModel?: string
  /** The events that it reports only where a person is there. */
  unfired?: EventName[]
  /** For the start that only asks for the version. */
  versionEnv?: Record<string, string>
  launch(setup: RunSetup, self: Self): AgentLaunch | Promise<AgentLaunch>
  /** The calls that the model spells otherwise than hooks see them. */
  tools?: Partial<Tools>
}

export interface Driver extends DriverForm {
  command: string
  package: string
  /** The versions that the tests run, newest first. */
  versions: [string, ...string[]]
  launch(setup: RunSetup): AgentLaunch | Promise<AgentLaunch>
  tools: Tools
}

export const DUMMY_KEY = 'dummy'
export const STAND_IN = 'stand-in'

/** A note for an agent whose hooks cannot tell a headless run from any other. */
export const HEADLESS_UNTOLD =
  'It does not tell hooks whether a person is there. Set KIT_ATTENDED=0 for a headless run.'

export async function readVersion(execute: Execute, env?: AgentLaunch['env']): Promise<string | undefined> {
  const { status, stdout } = await execute({ args: ['--version'], env })
  return status === 0 ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined
}

/** For `AgentLaunch.files`: JSON files by their places in the user's scope. */
export function userFiles(self: Self, files: Record<string, unknown>): Record<string, string> {
  const inHome = (place: string): string => self.path(place, 'user').slice('~/'.length)
  return Object.fromEntries(Object.entries(files).map(([place, value]) => [inHome(place), JSON.stringify(value)]))
}

export function underscored(name: string): string {
  return name.replaceAll('-', '_')
}

/** The models file of Pi and its forks, whose model is then `scripted/<model>`. */
export function scriptedProviders(url: string, model: string): object {
  const scripted = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: DUMMY_KEY, models: [{ id: model }] }
  return { providers: { scripted } }
}
