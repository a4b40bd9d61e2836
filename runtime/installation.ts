// An installed run time: its manifest, and its modules, each loaded when a call first needs it.

import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { blocksOn } from '../kit/blocking.ts'
import type { Event, EventName, Handler, Verdict } from '../kit/event.ts'
import type { ShellDialect } from '../shell/types.ts'
import { type Api, apiWith } from './api.ts'
import { CallState, type State } from './call-state.ts'
import type { CodeCache } from './code-cache.ts'
import { MARK, UNREADABLE_CALL } from './conversation.ts'
import { timeLeft } from './deadline.ts'
import { dispatch, type Runtime } from './dispatch.ts'
import { handlerExports, programFolderOf } from './handler-module.ts'
import { quietScope } from './handler-scope.ts'
import type { Codec, Plugin } from './host.ts'
import { unreadableEntry } from './log-entry.ts'
import { runInOwnProcess } from './own-process.ts'
import type { HandlerPlan, HookCall, OuterKit, PermissionPlan, RuntimePlan } from './protocol.ts'
import { quietChildProcess } from './quiet-programs.ts'
import type { Code } from './run-handlers.ts'
import { sourcePlace } from './source-place.ts'
import { withWaryGit } from './user/wary-git.ts'

/** `bridge.cjs`, which runs a `run:` program as a handler. */
interface Bridge {
  programHandler(command: string, kitFolder: string, readShell: Api['readShell'], end: number): Handler
  checkHandler(command: string, kitFolder: string, paths: HandlerPlan['paths'], end: number): Handler
}

export interface Start {
  /** The folder of the run time. */
  folder: string
  project: string
  agent: string
  cache: CodeCache
}

export interface Installation {
  plan: RuntimePlan
  code: Code
  adapter(agent: string): { codec: Codec; plugin: Plugin }
  run(agent: string, event: EventName, decode: () => HookCall | undefined, started: number): Promise<Verdict>
}

/** What a run time is connected to. An agent's own process needs none of this. */
export interface Surroundings {
  /** In place of this machine's state folder. */
  state?: State
  outer?: OuterKit
  leftOut?: string[]
  /** Whether another kit's permission of this name holds in its place. */
  isReplaced?(permission: string): boolean
  /** Asked first for each module that a handler requires. */
  modules?(id: string): unknown
  /** Foreign handlers may be run in a process of their own. */
  mayStartProcess?: boolean
  alwaysOwnProcess?: boolean
  trustsBuiltIn?: boolean
  /** Called before the first of them is loaded here. */
  prepare?(): void
}

/** The language of a call's command: what its tool says, or else the one that agents use on this system. */
function dialectOf(call: HookCall | Event): ShellDialect {
  if (!('tool' in call) || call.tool.kind !== 'shell') return 'bash'
  return call.tool.dialect ?? (process.platform === 'win32' ? 'powershell' : 'bash')
}

function defaultExport(exported: { default?: unknown } | undefined): Handler {
  const found = exported?.default ?? exported
  if (typeof found !== 'function') throw new Error('its file has no default export that is a function')
  return found as Handler
}

/** Whether anything could deny a tool call in this agent. */
function guardsTools({ handlers, agents }: RuntimePlan, agent: string): boolean {
  const { guarded, warn = [] } = agents[agent] ?? {}
  const blocks = (one: HandlerPlan): boolean => blocksOn(one, 'PreToolUse') && one.on.includes('PreToolUse')
  return guarded ?? handlers.some((one) => blocks(one) && !warn.includes(one.name))
}

export function openInstallation(
  { folder, project, cache }: Omit<Start, 'agent'>,
  {
    mayStartProcess,
    alwaysOwnProcess,
    trustsBuiltIn,
    prepare,
    state: givenState,
    outer,
    leftOut,
    isReplaced,
    modules: givenModules,
  }: Surroundings = {},
): Installation {
  const plan: RuntimePlan = JSON.parse(readFileSync(`${folder}/manifest.json`, 'utf8'))
  const modules = new Map<string, unknown>()
  /** Calls on different kinds of tool run different parts of a handler, so each kind has its own cached code. */
  let toolKind: string | undefined
  function load<T>(name: string, scope: Record<string, unknown> = { require }, use?: string): T {
    if (!modules.has(name)) modules.set(name, cache.load(name, scope, use))
    return modules.get(name) as T
  }
  /** Of the tool that a handler was last called with. */
  let currentDialect: ShellDialect | undefined
  const readShell: Api['readShell'] = (command, cwd, dialect = currentDialect) =>
    load<typeof import('../shell/index.ts')>('shell').readShell(command, cwd, dialect, () => load('windows-shells'))
  const inItsDialect =
    (run: Handler): Handler =>
    (event) => {
      currentDialect = dialectOf(event)
      return run(event)
    }
  const api = apiWith(readShell)
  function ownModule(id: string): unknown {
    if (id === 'behavior-kit') return api
    const startsPrograms = id === 'node:child_process' || id === 'child_process'
    return startsPrograms && outer?.trusted === false ? withWaryGit(quietChildProcess()) : givenModules?.(id)
  }
  /** The default kit's code neither prints nor exits. */
  const builtInScope = {
    require: (id: string): unknown =>
      ownModule(id) ?? (id === 'node:child_process' ? quietChildProcess() : require(id)),
  }
  let foreignScope: Record<string, unknown> | undefined
  function scopeOfForeign(): Record<string, unknown> {
    if (foreignScope) return foreignScope
    prepare?.()
    const scope = quietScope(ownModule)
    // The bundler writes calls of this.
    scope.kitPlace = (base: 'project' | 'runtime', path: string) =>
      sourcePlace(resolve(base === 'project' ? project : folder, path), scope.require as NodeRequire)
    foreignScope = scope
    return scope
  }

  const handler: Runtime['handler'] = (planned) => {
    const { run, check, paths, codeKind } = planned
    const home = `${folder}/${programFolderOf(planned)}`
    const end = Date.now() + timeLeft()
    if (run && check) return load<Bridge>('bridge').checkHandler(run, home, paths, end)
    if (run) return load<Bridge>('bridge').programHandler(run, home, readShell, end)
    const scope = codeKind === 'built-in' ? builtInScope : scopeOfForeign()
    const exported = handlerExports(planned, (name) => load(name, scope, toolKind))
    return exported instanceof Promise
      ? exported.then(defaultExport).then(inItsDialect)
      : inItsDialect(defaultExport(exported))
  }
  const inOwnProcess: Code['runInOwnProcess'] = (request, end) =>
    runInOwnProcess(`${folder}/hook.cjs`, { ...request, folder, project, outer }, end)
  const permissions: Runtime['permissions'] = {
    open: (question) => new (load<typeof import('./permissions/index.ts')>('permissions').JudgedCall)(question),
    read(lines) {
      if (!plan.permissions || lines?.length === 0) return []
      const all = readFileSync(`${folder}/permissions.jsonl`, 'utf8').trimEnd().split('\n')
      const chosen: PermissionPlan[] = (lines?.map((line) => all[line]) ?? all).map((text) => JSON.parse(`${text}`))
      return chosen.filter(({ name }) => !isReplaced?.(name))
    },
  }
  const code = {
    folder,
    handler,
    readShell,
    alwaysOwnProcess,
    trustsBuiltIn,
    runInOwnProcess: mayStartProcess ? inOwnProcess : undefined,
  }

  return {
    plan,
    code,
    adapter: (agent) => load(`agents/${agent}`),
    async run(agent, event, decode, started) {
      let state = givenState
      try {
        state ??= new CallState(project)
        const call = decode()
        if (!call) return {}
        toolKind = 'tool' in call ? call.tool.kind : undefined
        const own = { ...code, readShell: (command: string, cwd: string) => readShell(command, cwd, dialectOf(call)) }
        return await dispatch(call, { project, agent, plan, state, leftOut, permissions, ...own }, started)
      } catch (error) {
        const reason = `${UNREADABLE_CALL} ${event} call: ${(error as Error).message}.`
        state?.log([unreadableEntry(agent, event, reason)])
        const problem = MARK + reason
        return event === 'PreToolUse' && guardsTools(plan, agent)
          ? { deny: `${problem}\nThe guards cannot check it, so it is denied. Try it again, or run \`kit doctor\`.` }
          : { warn: problem }
      }
    },
  }
}
