// `.kit/runtime/hook.cjs`: the file that every registration loads. It only brings in the dispatcher, from the cache.
import { realpathSync } from 'node:fs'
import type { EventName } from '../../kit/event.ts'
import { codeCache } from '../../kit/runtime/code-cache.ts'
import { codeFolder } from '../../kit/runtime/state.ts'

type Dispatcher = typeof import('./dispatcher.ts')

const installedIn = (): string => realpathSync.native(`${__dirname}/../..`)

/** Answers one hook call on stdin. `project` is given by an exported plugin, which lives outside any project. */
export function main(agent: string, event: EventName, project = installedIn()): void {
  const cache = codeCache(__dirname, `${codeFolder()}/${process.version}/${event}`)
  const { answer } = cache.load('dispatcher', { require }) as Dispatcher
  answer({ folder: __dirname, project, agent, cache }, event)
}

/** What an agent that loads code is handed by its generated plugin file. */
export function plugin(agent: string, project = installedIn()): unknown {
  const cache = codeCache(__dirname)
  const dispatcher = cache.load('dispatcher', { require }) as Dispatcher
  return dispatcher.plugin({ folder: __dirname, project, agent, cache })
}
