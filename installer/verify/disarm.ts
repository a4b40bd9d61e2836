// A config file that can start nothing but the kit's hooks, and is otherwise as the user has it, faults and all.
import type { Config } from '../../adapters/rehearsal.ts'
import { isOurCommand } from '../../adapters/shared/hook-command.ts'
import { type ConfiguredHook, configuredHooks } from '../../adapters/shared/hook-lists.ts'
import { Refusal } from '../../kit/errors.ts'
import { readValue, splice } from '../splice/index.ts'
import type { Edit } from '../splice/types.ts'

const NOTHING = 'exit 0'
const COMMANDS = ['command', 'commandWindows', 'bash', 'powershell']
/** Kinds of hook that call a server or a model. */
const CALLERS = ['http', 'prompt', 'agent', 'mcp_tool']
const ARGUMENTS = ['args', 'env', 'headers', 'url', 'prompt', 'input']

/** The hook keeps its place and its other fields, since one bad entry can void a file. */
function disarming({ at, hook }: ConfiguredHook): Edit[] {
  if (Object.values(hook).flat().some(isOurCommand)) return []
  const set = (key: string, value: unknown): Edit => ({ op: 'set', at: [...at, key], value })
  const remove = (key: string): Edit => ({ op: 'remove', at: [...at, key] })
  const replaced = CALLERS.includes(`${hook.type}`) || 'exec' in hook
  return [
    ...[...ARGUMENTS, 'exec'].filter((key) => key in hook).map(remove),
    ...COMMANDS.filter((key) => typeof hook[key] === 'string').map((key) => set(key, NOTHING)),
    ...(replaced ? [set('type', 'command'), set('command', NOTHING)] : []),
  ]
}

/** Throws a `Refusal` for a file that can be read but not edited. */
export function disarmed({ path, drop }: Config, text: string): string {
  let values: Record<string, unknown>
  try {
    values = readValue(path, text)
  } catch (error) {
    // What such a file would start cannot be told, so another unreadable one stands in for it.
    if (error instanceof Refusal) return '{'
    throw error
  }
  const dropped = drop(values)
  const hooks = dropped.some((at) => `${at}` === 'hooks') ? [] : configuredHooks(values).flatMap(disarming)
  const edits = [...hooks, ...dropped.map((at): Edit => ({ op: 'remove', at }))]
  return edits.length > 0 ? splice(path, text, edits, {}).text : text
}
