// Runs one call through the personal kit and then the project's, and joins their answers.
import type { EventName } from '../../kit/event.ts'
import type { CodeCache } from '../code-cache.ts'
import type { Host } from '../host.ts'
import type { Start } from '../installation.ts'
import { NO_DENIED_CALL, NO_SUCH_HANDLER } from '../kit-commands.ts'
import type { HookCall } from '../protocol.ts'
import { combined, type Decision } from '../verdicts.ts'

type Dispatcher = typeof import('../dispatcher.ts')

export type Decode = () => HookCall | undefined

export interface Level {
  dispatch: Host['dispatch']
  decode: Decode
}

/** What a kit says of a `kit allow` or `kit skip` that is meant for the other. */
const NOT_MINE = new RegExp(String.raw`\[kit\] (?:${NO_DENIED_CALL}|${NO_SUCH_HANDLER} "[^"]*"\.) .*\n*`)

/** A project's run time, of any version, as its plugin would see it: each loads its agent's file through `cache`. */
export function projectHost({ cache, ...start }: Start): Host {
  const load: CodeCache['load'] = (name, scope) =>
    name === `agents/${start.agent}` ? { plugin: (host: Host) => host } : cache.load(name, scope)
  return (cache.load('dispatcher', { require }) as Dispatcher).plugin({ ...start, cache: { ...cache, load } }) as Host
}

/** Stands in for a run time that cannot be opened, so that its guards do not fail open. */
export const broken =
  (whose: string, cure: string): Host['dispatch'] =>
  async (event) => ({ [event === 'PreToolUse' ? 'deny' : 'warn']: `[kit] ${whose} is broken: run ${cure}` })

export const brokenProject = broken("This project's run time", 'kit install')

/** The call as an earlier kit has left it. */
function changedBy(call: HookCall | undefined, { rewrite, input, result }: Decision): HookCall | undefined {
  if (!call || !('tool' in call)) return call
  const tool = rewrite ? { ...call.tool, command: rewrite.command, input } : call.tool
  return { ...call, tool, ...(result !== undefined && { result }) } as HookCall
}

function withoutMisdirected(verdicts: Decision[]): Decision[] {
  const isMisdirected = ({ warn = '' }: Decision): boolean => NOT_MINE.test(warn)
  if (verdicts.every(isMisdirected)) return verdicts
  const cleared = (text?: string): string | undefined => text?.replace(NOT_MINE, '')
  return verdicts.map((one) =>
    isMisdirected(one) ? { ...one, warn: cleared(one.warn), context: cleared(one.context) } : one,
  )
}

/** The project's comes last, so that its guards judge the command that will run. */
export async function answerOf(levels: Level[], event: EventName, started: number): Promise<Decision> {
  const verdicts: Decision[] = []
  for (const { dispatch, decode } of levels)
    verdicts.push(await dispatch(event, () => verdicts.reduce(changedBy, decode()), started))
  return verdicts.length === 1 ? (verdicts[0] as Decision) : combined(withoutMisdirected(verdicts))
}
