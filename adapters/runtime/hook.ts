// `.kit/runtime/hook.cjs`: the file that every registration loads. It only brings in the dispatcher, from the cache.
import { dirname } from 'node:path'
import { type CodeCache, codeCache } from '../../kit/runtime/code-cache.ts'
import { projectState } from '../../kit/runtime/state.ts'

type Dispatcher = typeof import('./dispatcher.ts')

const installedIn = dirname(dirname(__dirname))
const load = (cache: CodeCache): Dispatcher => cache.load(`${__dirname}/dispatcher.cjs`, { require }) as Dispatcher

/** Answers one hook call on stdin. `project` is given by an exported plugin, which lives outside any project. */
export function main(agent: string, event: Parameters<Dispatcher['answer']>[1], project = installedIn): void {
  const cache = codeCache(`${projectState(project)}/code/${event}`)
  load(cache).answer({ folder: __dirname, project, agent, cache }, event)
}

/** What an agent that loads code is handed by its generated plugin file. */
export function plugin(agent: string, project = installedIn): unknown {
  const cache = codeCache()
  return load(cache).plugin({ folder: __dirname, project, agent, cache })
}
