// Imports a settings file that holds hooks in Claude Code's shape.
import { TOOL_EVENTS } from '../../../kit/event.ts'
import { grouped } from '../../../system/grouped.ts'
import type { Payload } from '../../../system/values.ts'
import type { Found, HandMade, NotCarried, OriginalHook, RunSpec } from '../../importer.ts'
import { type ConfiguredHook, configuredHooks } from '../hook-lists.ts'
import { namesIn } from './matcher.ts'
import { matchedKinds, translateHooks } from './translate.ts'

type Hook = OriginalHook & { spec: RunSpec }

/** Undefined if its matcher names no tool that other agents have. */
function withTools(original: Hook, patches?: true): Hook | undefined {
  const { spec, lost = [] } = original
  const matcher = spec.options?.matcher
  if (!TOOL_EVENTS.includes(spec.on) || !(matcher || patches)) return original
  const kinds = matchedKinds(matcher ?? ['*'])
  const tools = patches ? kinds.filter((kind) => ['edit', 'shell', 'mcp', 'subagent'].includes(kind)) : kinds
  if (tools.length === 0) return undefined
  const ownTools = (matcher ?? [])
    .flatMap((one) => namesIn(one) ?? [])
    .filter((name) => matchedKinds([name]).length === 0 && !(name.endsWith('Edit') && tools.includes('edit')))
  const options = { ...spec.options, patches: tools.includes('edit') ? patches : undefined }
  // An expression may also match tools of no kind, and the matcher itself goes on filtering.
  const isOpen = !patches && matcher?.some((one) => !namesIn(one) && !/^\^?mcp__[^|]*$/.test(one))
  return {
    ...original,
    spec: { ...spec, tools: isOpen ? undefined : tools, options },
    lost: [...lost, ...ownTools.map((name) => `the tool ${name}`)],
  }
}

/** The `native` keys with which its agent gets it back as it was written. */
function ownKeysOf({ group, hook }: ConfiguredHook, { on, options }: RunSpec, patches?: true): Payload {
  const { type: _type, command, matcher: _matcher, timeout, ...keys } = hook
  // Where none is written, one would be made of the handler's `tools`.
  const matcher = group.matcher ?? (patches && TOOL_EVENTS.includes(on) ? null : undefined)
  return {
    ...keys,
    ...(keys.args !== undefined && { command }),
    ...(timeout === undefined && { timeout: null }),
    ...(!options?.matcher && matcher !== undefined && { matcher }),
  }
}

/** With `patches`, the programs were written for an agent that edits by patch and reads through the shell. */
export function hooksIn(config: Payload, file: string, project: HandMade, patches?: true): Found[] {
  const configured = configuredHooks(config)
  const sameness = ({ event, hook: { matcher: _matcher, timeout: _timeout, ...hook } }: ConfiguredHook): string =>
    JSON.stringify([event, hook])
  const repeats = grouped(configured, sameness)
  const places = new Map(configured.map((one) => [`${one.at}`, repeats.get(sameness(one))]))
  return translateHooks(config).map((hook): Found => {
    const place = { file, line: project.lineOf(file, hook.at) }
    const left = (reason: string): NotCarried => ({
      ...place,
      at: [hook.at],
      reason: `a ${hook.at[1]} hook: ${reason}`,
    })
    if (!hook.spec) return left(hook.reason)
    const same = places.get(`${hook.at}`) ?? []
    const ownKeys = same.length === 1 && same[0] ? ownKeysOf(same[0], hook.spec, patches) : undefined
    const original: Hook = { ...place, ...hook, part: 'hooks', at: same.map(({ at }) => at), ownKeys }
    return withTools(original, patches) ?? left('its matcher names no tool that other agents have.')
  })
}

export const importHooks = (file: string, project: HandMade, patches?: true): Found[] =>
  hooksIn(project.data(file), file, project, patches)
