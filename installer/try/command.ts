// Runs handlers and permissions as they are written now, installed or not, in a scratch run time with a scratch state.
import { join } from 'node:path'
import { adapters, type Target, targetsOf } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import { EVENTS, type EventName, type Verdict } from '../../kit/event.ts'
import type { Loaded } from '../../kit/load/index.ts'
import { type Item, type Kit, reaches } from '../../kit/model.ts'
import { suggest } from '../../kit/nearest.ts'
import { handlersOf } from '../../kit/permission.ts'
import { codeCache } from '../../runtime/code-cache.ts'
import { openInstallation } from '../../runtime/installation.ts'
import type { HookCall } from '../../runtime/protocol.ts'
import { padded, print, printJson, styled, wrapped } from '../cli/terminal.ts'
import type { Disk } from '../project/disk.ts'
import { withScratchRuntime } from '../replay/scratch-runtime.ts'
import { kitAtHand } from '../sources/kit-at-hand.ts'
import { type CaseResult, caseResults } from './cases.ts'
import { type CallFlags, madeUpCalls, toolOf } from './made-up-calls.ts'
import { sentLines, type TriedAnswer } from './sent.ts'

type Items = Pick<Kit, 'hooks' | 'permissions'>

async function answers(
  items: Items,
  loaded: Loaded,
  disk: Disk,
  targets: Target[],
  calls: HookCall[],
): Promise<TriedAnswer[]> {
  return withScratchRuntime(items, loaded, disk, targets, async (folder) => {
    const isolation = { mayStartProcess: true, alwaysOwnProcess: true }
    const installation = openInstallation({ folder, project: disk.root, cache: codeCache(folder) }, isolation)
    const type = calls.at(-1)?.type as EventName
    const results: TriedAnswer[] = []
    for (const { adapter } of targets) {
      if (!adapter.events[type] || !handlersOf(items).some((one) => reaches(one, adapter.id))) {
        results.push({ agent: adapter.id })
        continue
      }
      process.env.XDG_STATE_HOME = join(folder, 'state', adapter.id)
      let verdict: Verdict = {}
      for (const call of calls) verdict = await installation.run(adapter.id, call.type, () => ({ ...call }), Date.now())
      results.push({ agent: adapter.id, verdict, sent: adapter.encode(verdict, type) ?? '' })
    }
    return results
  })
}

type Options = CallFlags & { C?: string; json?: boolean }

/** The handler or permission of that name, or without one, all of them. */
function chosen({ hooks, permissions }: Kit, given: string | undefined): Items {
  if (given === undefined) return { hooks, permissions }
  const named = (part: string) => (item: Item) => given === item.name || given === `${part}/${item.name}`
  const items = { hooks: hooks.filter(named('hooks')), permissions: permissions.filter(named('permissions')) }
  if (handlersOf(items).length > 0) return items
  const name = given.replace(/^(hooks|permissions)\//, '')
  const names = [...hooks, ...permissions].map((item) => item.name)
  throw new Refusal({ message: `this kit has no handler "${name}".`, next: suggest(name, names) })
}

function showCases(cases: CaseResult[], { json }: Options): number {
  const failed = cases.filter(({ ok }) => !ok)
  const lines = failed.map(
    ({ item, call, expect, got, reason }) =>
      `${item}: ${call} should be ${expect}, and is ${got}.${reason ? ` (${reason})` : ''}`,
  )
  const total = `${cases.length - failed.length} of ${cases.length} cases hold.`
  if (json) printJson({ ok: failed.length === 0, cases })
  else
    print(cases.length > 0 ? [...lines, total].join('\n') : 'There are no `cases` to check. Add some, or give a call.')
  return failed.length > 0 ? 1 : 0
}

function showAnswers(
  name: string | undefined,
  event: EventName | undefined,
  agents: TriedAnswer[],
  { json }: Options,
): void {
  const verdict = agents.find((answer) => answer.verdict)?.verdict ?? {}
  // The rewritten input and the blanked result are for the agent, and show in what it is sent.
  const shown = Object.entries(verdict).filter(([field]) => field !== 'input' && field !== 'result')
  const fields = shown.map(([field, value]) =>
    wrapped(`  ${padded(styled('bold', field), 8)}`, typeof value === 'string' ? value : JSON.stringify(value)),
  )
  const sent = sentLines(agents, Object.fromEntries(shown))
  const said = fields.length > 0 ? fields : ['  no objection']
  if (json) printJson({ handler: name, event, verdict, agents })
  else print([`${name ?? 'The kit'} on ${event}:`, ...said, '', 'Each agent is sent:', ...sent].join('\n'))
}

export async function run([given]: (string | undefined)[], options: Options): Promise<number> {
  const { disk, loaded } = kitAtHand(options.C)
  const items = chosen(loaded.kit, given)
  const targets = loaded.kit.agents.length > 0 ? targetsOf(loaded.kit.agents) : adapters.map((adapter) => ({ adapter }))
  process.env.KIT_ATTENDED ??= '1'
  process.env.KIT_LOG = '0'
  process.env.KIT_TRIAL = '1'
  const hasCall = toolOf(options, disk.root) || options.prompt !== undefined || options.event
  if (!hasCall && (given === undefined || items.hooks.length === 0))
    return showCases(await caseResults(items, loaded, disk, targets), options)

  const named = given === undefined ? undefined : handlersOf(items)[0]
  const calls = madeUpCalls(named ?? { name: 'The kit', on: [...EVENTS] }, options, disk.root)
  showAnswers(named?.name, calls.at(-1)?.type, await answers(items, loaded, disk, targets, calls), options)
  return 0
}
