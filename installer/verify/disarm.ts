// A config file that can start nothing but the kit's hooks, and is otherwise as the user has it, faults and all.

import { parseDocument } from 'yaml'
import { isOurCommand } from '../../adapters/families/hook-command.ts'
import { type ConfiguredHook, configuredHooks } from '../../adapters/families/hook-lists.ts'
import { jsonError } from '../../adapters/formats/json-error.ts'
import type { CopiedConfig } from '../../adapters/rehearsal.ts'
import { unlessRefused } from '../../kit/errors.ts'
import type { Leniency } from '../../kit/json.ts'
import { type Payload, recordOf } from '../../system/values.ts'
import { readValue, splice } from '../splice/index.ts'
import type { Edit } from '../splice/types.ts'

const NOTHING = 'exit 0'
/** What a file that cannot be parsed would start cannot be told, so another such file stands in for it. */
const UNREADABLE = '{'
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

/** A file of hooks alone may have its events at the top. */
const topLevelHooks = (values: Payload): ConfiguredHook[] =>
  configuredHooks({ hooks: values }).flatMap((one) => (/^[A-Z]/.test(one.event) ? { ...one, at: one.at.slice(1) } : []))

/** A comment or a trailing comma voids a file in some agents, also where it stood in a part that was left out. */
function asLoose(edited: string, original: string): string {
  const lost = (leniency: Leniency): boolean => !!jsonError(original, leniency) && !jsonError(edited, leniency)
  const comment = lost({ trailingCommas: true }) ? '\n// comment\n' : ''
  if (!lost({ comments: true })) return edited + comment
  const withComma = splice('config.json', edited, [{ op: 'set', at: ['loose'], value: ['comma'] }], {}).text
  return withComma.replace(/("loose":\s*\[\s*"comma")/, '$1,') + comment
}

function disarmedYaml(drop: CopiedConfig['drop'], text: string): string {
  const document = parseDocument(text)
  if (document.errors.length > 0) return UNREADABLE
  const json = JSON.stringify(recordOf(document.toJS()))
  return disarmed({ path: 'config.json', drop }, json)
}

/** Throws a `Refusal` for a file that can be read but not edited. */
export function disarmed({ path, drop }: CopiedConfig, text: string): string {
  if (path.endsWith('.yml')) return disarmedYaml(drop, text)
  const values = unlessRefused(() => readValue(path, text))
  if (!values) return UNREADABLE
  const dropped = drop(values)
  const isKept = ({ at }: ConfiguredHook): boolean => !dropped.some((gone) => `${gone}` === at[0])
  const hooks = [...configuredHooks(values), ...topLevelHooks(values)].filter(isKept).flatMap(disarming)
  const edits = [...hooks, ...dropped.map((at): Edit => ({ op: 'remove', at }))]
  if (edits.length === 0) return text
  const edited = splice(path, text, edits, {}).text
  return path.endsWith('.toml') ? edited : asLoose(edited, text)
}
