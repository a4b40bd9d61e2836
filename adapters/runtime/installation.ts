// An installed run time: its manifest, and its modules, each loaded when a call first needs it.
import { readFileSync } from 'node:fs'
import type { EventName, Handler, Verdict } from '../../kit/event.ts'
import { homeFolder, isInside, relativePath } from '../../kit/paths.ts'
import type { CodeCache } from '../../kit/runtime/code-cache.ts'
import { MARK } from '../../kit/runtime/conversation.ts'
import { dispatch, type Runtime } from '../../kit/runtime/dispatch.ts'
import type { Call, RuntimePlan } from '../../kit/runtime/protocol.ts'
import { quietScope } from '../../kit/runtime/quiet.ts'
import { findSecret, redactSecrets } from '../../kit/secrets.ts'
import type { Codec, Plugin } from './host.ts'

type Api = typeof import('../../kit/index.ts')

export interface Start {
  /** The folder of the run time. */
  folder: string
  project: string
  agent: string
  cache: CodeCache
}

export interface Installation {
  plan: RuntimePlan
  adapter(agent: string): { codec: Codec; plugin: Plugin }
  run(agent: string, event: EventName, decode: () => Call | undefined, started: number): Promise<Verdict>
}

export function openInstallation({ folder, project, cache }: Omit<Start, 'agent'>, ownProcess: boolean): Installation {
  const plan: RuntimePlan = JSON.parse(readFileSync(`${folder}/manifest.json`, 'utf8'))
  const modules = new Map<string, unknown>()
  function load<T>(name: string, scope: Record<string, unknown> = { require }): T {
    if (!modules.has(name)) modules.set(name, cache.load(name, scope))
    return modules.get(name) as T
  }
  const readShell: Api['readShell'] = (command, cwd) => load<Pick<Api, 'readShell'>>('shell').readShell(command, cwd)
  const api: Api = { findSecret, homeFolder, isInside, readShell, redactSecrets, relativePath }
  const handlerScope = quietScope((id) => (id === 'behavior-kit' ? api : undefined))

  const handler: Runtime['handler'] = ({ name, run, folder: home = name }) => {
    if (run) return load<typeof import('./bridge.ts')>('bridge').programHandler(run, `${folder}/programs/${home}`)
    const exported = load<{ default?: Handler }>(`handlers/${name}`, handlerScope)
    const found = exported.default ?? exported
    if (typeof found !== 'function') throw new Error('its file has no default export that is a function')
    return found as Handler
  }

  return {
    plan,
    adapter: (agent) => load(`agents/${agent}`),
    async run(agent, event, decode, started) {
      try {
        const call = decode()
        return call ? await dispatch(call, { project, agent, plan, ownProcess, handler, readShell }, started) : {}
      } catch (error) {
        const problem = `${MARK}cannot read this ${event} call: ${(error as Error).message}.`
        const guarded =
          event === 'PreToolUse' &&
          plan.handlers.some(
            ({ name, blocks, on }) => blocks && on.includes(event) && !plan.agents[agent]?.warn.includes(name),
          )
        return guarded
          ? { deny: `${problem} It is denied because the guards cannot check it. Try it again, or run \`kit doctor\`.` }
          : { warn: problem }
      }
    },
  }
}
