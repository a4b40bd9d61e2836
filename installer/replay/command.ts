// Shows what the kit as it is written now, installed or not, would have said in past conversations.
import { adapters, targetsOf } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import type { Item } from '../../kit/model.ts'
import { suggest } from '../../kit/nearest.ts'
import { interrupt } from '../../runtime/deadline.ts'
import { type InMemory, inMemory } from '../../runtime/in-memory.ts'
import type { LogEntry } from '../../runtime/log-entry.ts'
import { print } from '../cli/terminal.ts'
import { sinceTime } from '../log/since.ts'
import { kitAtHand } from '../sources/kit-at-hand.ts'
import { acts } from './acting.ts'
import { Search, type TranscriptReader } from './conversations.ts'
import { play, type ReplayListener } from './play.ts'
import { jsonReport, textReport } from './report.ts'
import { withScratchRuntime } from './scratch-runtime.ts'
import { stillModules } from './still-modules.ts'
import { ReplayTally } from './tally.ts'

interface Options {
  C?: string
  json?: boolean
  since?: string
  only?: string
  context?: boolean
}

async function readers(): Promise<TranscriptReader[]> {
  const found = adapters.map(async ({ id, name, folders, transcripts }) =>
    transcripts ? [{ ...(await transcripts()), agent: id, name, folders }] : [],
  )
  return (await Promise.all(found)).flat()
}

/** Without the handlers that act, unless they are `named`. */
function dispatcherIn(folder: string, project: string, named: string[] = []): [InMemory, leftOut: string[]] {
  const acting = inMemory({ folder, project }).plan.handlers.flatMap((one) => (acts(one, folder) ? one.name : []))
  const leftOut = acting.filter((name) => !named.includes(name))
  const still = leftOut.length === acting.length ? stillModules(project) : undefined
  const modules = (id: string): unknown => still?.get(id)
  return [inMemory({ folder, project, leftOut, modules }), leftOut]
}

function namedHandlers(only: string | undefined, hooks: Item[]): string[] | undefined {
  const known = hooks.map(({ name }) => name)
  return only?.split(',').map((given) => {
    const name = given.trim().replace(/^(hooks|permissions)\//, '')
    if (known.includes(name)) return name
    throw new Refusal({ message: `this kit has no handler "${name}".`, next: suggest(name, known) })
  })
}

export async function run(paths: string[], options: Options): Promise<number> {
  const { disk, loaded } = kitAtHand(options.C)
  const { hooks, permissions, agents } = loaded.kit
  const project = disk.root
  const since = sinceTime(options.since)
  const named = namedHandlers(options.only, [...hooks, ...permissions])
  const search = new Search(await readers(), since)
  const conversations = paths.length > 0 ? search.named(paths) : search.ofProject(project)
  if (conversations.length === 0 && search.problems.length === 0 && !options.json) {
    print('No conversation was found. Name a transcript, or a folder of them.')
    return 0
  }

  const listed = ({ verdict }: Pick<LogEntry, 'verdict'>): boolean => verdict !== 'context' || Boolean(options.context)
  const report = options.json ? jsonReport() : textReport(listed)
  const tally = new ReplayTally()
  const listener: ReplayListener = {
    call: (call) => tally.call(call),
    skipped: (file, line) => tally.skipped(file, line),
    entry(entry) {
      if (named && !named.some((name) => entry.item.endsWith(`/${name}`))) return
      tally.entry(entry)
      if (listed(entry)) report.entry(entry)
    },
  }
  // What a handler throws outside its own promise fails that handler, and not the replay.
  process.on('uncaughtException', interrupt)
  // An agent that the kit serves keeps its oldest version.
  const targets = targetsOf([...conversations.map(([{ reader }]) => reader.agent), ...agents])
  await withScratchRuntime(loaded.kit, loaded, disk, targets, async (folder) => {
    const [dispatcher, leftOut] = dispatcherIn(folder, project, named)
    for (const conversation of conversations) {
      tally.conversation()
      await play(conversation, { dispatcher, project, since }, listener)
    }
    report.end({ tally, leftOut, problems: [...search.problems, ...tally.problems()] })
  })
  return 0
}
