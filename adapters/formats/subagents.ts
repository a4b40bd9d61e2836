// Subagents. A kit names their tools as Claude Code does, and no agent's subagent may get more than those.
import { degraded, type Gap, missing } from '../../kit/gap.ts'
import { toolsIn, toSubagent } from '../../kit/load/prompts.ts'
import { reaches, type Subagent } from '../../kit/model.ts'
import type { SubagentLimit } from '../../kit/subagent-limit.ts'
import { unique } from '../../system/grouped.ts'
import type { Payload } from '../../system/values.ts'
import type { Layout } from '../adapter.ts'
import type { Self } from '../self.ts'
import { isOlder } from '../support.ts'
import { quoted } from './native.ts'
import type { PromptForm, Translation, Translator } from './prompts.ts'

const READING = ['Read', 'Grep', 'Glob']
const WRITING = ['Edit', 'Write']
export const COMMON_TOOLS = [...READING, ...WRITING, 'Bash', 'WebFetch', 'WebSearch']
const ALL_SERVERS = 'mcp__*'
/** Other names for a tool, and tools that add no power to it. */
const SAME_AS: Record<string, string> = {
  Task: 'Agent',
  MultiEdit: 'Edit',
  LS: 'Glob',
  BashOutput: 'Bash',
  KillShell: 'Bash',
}

/** By a kit's name for a tool, the agent's own that do the same. */
export type ToolNames = Record<string, string[]>

/** For the tools that an agent calls just as a kit does. */
export const sameNames = (tools: string[]): ToolNames => Object.fromEntries(tools.map((tool) => [tool, [tool]]))

export interface SubagentPowers {
  /** Undefined for every tool. */
  only?: string[]
  without: string[]
  /** Whether it may use all of this tool. */
  may(tool: string): boolean
}

export interface SubagentForm extends PromptForm<Subagent> {
  /** `tools` is what its own list must hold, if `toolNames` is set and the subagent is limited. */
  fields(subagent: Subagent, limits: { powers: SubagentPowers; tools?: string[] }): Payload
  toolNames?: ToolNames
  /** An entry of its list for a server's tool. Either name may be `*`. Undefined where it has none. */
  serverTool?(server: string, tool: string): string | undefined
  /** The key that limits its tools. Default: `tools`. */
  limitKey?: string
  /** For an agent without `toolNames`: how its limits differ from the powers. */
  limitGap?(powers: SubagentPowers, self: Self): Gap | undefined
  /** For an agent that gives a subagent more than its file says, and whose hooks name the subagent from `since` on. */
  guard?: {
    since?: string
    /** Each subagent has its conversation's web search, which no hook sees. Only this setting takes it from all of them. */
    searchOff?: { key: string; value: string }
  }
  /** For an agent without `toolNames`: its limits as `readonly`, `tools` or `disallowedTools`. */
  readLimits?(keys: Payload): Payload
}

/** `fields` for an agent whose files have just these keys. */
export const plainFields: SubagentForm['fields'] = ({ name, description }, { tools }) => ({ name, description, tools })

const isServerTool = (tool: string): boolean => tool.startsWith('mcp__')
const withoutPattern = (tool: string): string => tool.replace(/\(.*/s, '')
const plain = (tools: string[]): string[] => unique(tools.map((tool) => SAME_AS[tool] ?? tool))

export function powersOf({ readonly, fields = {} }: Subagent): SubagentPowers {
  const listed = toolsIn(fields.tools)
  const named = listed?.includes('*') ? undefined : listed && plain(listed)
  const reads = readonly || fields.permissionMode === 'plan'
  const only = reads ? READING.filter((tool) => named?.includes(tool) ?? true) : named
  // No other agent can withhold a part of a tool, so all of it goes.
  const without = plain((toolsIn(fields.disallowedTools) ?? []).map(withoutPattern))
  const overlaps = (a: string, b: string): boolean => {
    const [left, right] = [a, b].map((tool) => `${tool.replace(/__\*$/, '')}__`) as [string, string]
    return left.startsWith(right) || right.startsWith(left)
  }
  return { only, without, may: (tool) => (only?.includes(tool) ?? true) && !without.some((one) => overlaps(one, tool)) }
}

export const isLimited = ({ only, without }: SubagentPowers): boolean => only !== undefined || without.length > 0
export const mayUseServers = ({ may }: SubagentPowers): boolean => may(ALL_SERVERS)

export function byKind(_powers: SubagentPowers, { name }: Self): Gap {
  const reason = `${name} takes no list of tools for a subagent, so a hook holds it to their kinds: edits, commands, subagents and MCP tools.`
  return degraded(reason, 'Use `readonly: true`, or no limit.')
}

/** For an agent that knows only subagents that read, and those that may do anything. */
export const mustBeReadOnly = ({ may }: SubagentPowers): boolean => !(may('Bash') && WRITING.some(may))

export function allOrReadOnly(_powers: SubagentPowers, { name, id }: Self): Gap {
  const remedy = `To give it every tool there, set \`native.${id}.readonly\` to false.`
  return degraded(`${name} takes no list of tools for a subagent, so it is read-only.`, remedy)
}

export const lostTools = (tools: string[], { name, id }: Self): Gap | undefined =>
  tools.length > 0
    ? degraded(`In ${name} it goes without ${quoted(tools)}.`, `Name its tools under \`native.${id}\`.`)
    : undefined

function toolList(
  form: SubagentForm,
  { only, without, may }: SubagentPowers,
  self: Self,
): { tools: string[]; gap?: Gap } {
  const { toolNames = {}, serverTool } = form
  const withheld = without.flatMap((tool) => toolNames[tool] ?? [])
  const namesOf = (tool: string): string[] => {
    const [, server = '', name = '*'] = tool.split('__')
    const names = isServerTool(tool) ? [serverTool?.(server, name) ?? []].flat() : (toolNames[tool] ?? [])
    return names.filter((one) => !withheld.includes(one))
  }
  const wanted = (only ?? [...Object.keys(toolNames), ALL_SERVERS]).filter(may)
  const reason = `${self.name} cannot withhold single tools, so it gets a list of the common ones that remain.`
  return {
    tools: unique(wanted.flatMap(namesOf)),
    gap: only
      ? lostTools(
          wanted.filter((tool) => namesOf(tool).length === 0 && !(form.guard && isServerTool(tool))),
          self,
        )
      : degraded(reason, 'List its tools in `tools`.'),
  }
}

/** A kit's names for the tools in an agent's own list. Those that it has no name for are left out. */
function kitNames({ toolNames = {} }: SubagentForm, listed: string[]): string[] {
  const own = listed.map((tool) => tool.toLowerCase())
  return Object.keys(toolNames).filter((tool) =>
    [tool, toolNames[tool]?.[0]].some((name) => name && own.includes(name.toLowerCase())),
  )
}

function limitOf({ only, without, may }: SubagentPowers, { tools }: Self): SubagentLimit {
  const servers = (list: string[]): string[] => list.filter(isServerTool).map((tool) => tool.replace(/__\*$/, ''))
  const readsByShell = tools.read?.via === 'shell' && READING.some(may)
  return {
    edit: WRITING.some(may),
    shell: may('Bash') ? 'any' : readsByShell ? 'reading' : 'none',
    subagent: may('Agent'),
    servers: { only: servers(only ?? [ALL_SERVERS]), without: servers(without) },
  }
}

type Holding = Pick<Translation, 'gaps' | 'limit' | 'isWithheld'>

/** Where no hook can hold it. The default kit's subagents stay, since its skills call them and their prompts are ours. */
function unguarded(
  { from }: Subagent,
  since: string | undefined,
  { guardsTools, version }: Layout,
  self: Self,
): Holding {
  const where = guardsTools ? `${self.name} ${version}` : `a plugin of ${self.name}`
  const remedy = guardsTools ? `Serve ${self.id}@${since} or later in \`agents\`.` : 'Use `kit install`.'
  const reason = `In ${where} nothing holds a subagent to its tools`
  return from === 'default'
    ? { gaps: [degraded(`${reason}, so only its prompt limits it.`, remedy)] }
    : { gaps: [missing(`${reason}, so it is left out.`, remedy)], isWithheld: true }
}

/** A list of tools without a way to the web, or one that names the search to withhold it. */
function mustNotSearch({ fields = {} }: Subagent, { may, without }: SubagentPowers): boolean {
  const isListed = fields.tools !== undefined || fields.disallowedTools !== undefined
  return without.includes('WebSearch') || (isListed && !may('Bash') && !may('WebFetch'))
}

function keptSearch(
  { guard }: SubagentForm,
  subagent: Subagent,
  powers: SubagentPowers,
  layout: Layout,
  self: Self,
): Holding {
  if (!guard?.searchOff || powers.may('WebSearch')) return { gaps: [] }
  const { key, value } = guard.searchOff
  const isOff = layout.settings?.some((one) => reaches(one, self.id) && `${one.at}` === key && one.value === value)
  if (isOff) return { gaps: [] }
  const turnOff = `Turn it off for the whole project with \`settings.${self.id}.${key}: ${value}\``
  if (!mustNotSearch(subagent, powers) || Object.hasOwn(subagent.native?.[self.id] ?? {}, key))
    return {
      gaps: [degraded(`In ${self.name} it keeps its conversation's \`WebSearch\`, which no hook sees.`, `${turnOff}.`)],
    }
  const reason = `${self.name} cannot take \`WebSearch\` from one subagent, so it is left out.`
  return {
    gaps: [missing(reason, `${turnOff}, or allow it with \`native.${self.id}.${key}: cached\`.`)],
    isWithheld: true,
  }
}

function heldTo(
  form: SubagentForm,
  subagent: Subagent,
  powers: SubagentPowers,
  ofList: Gap | undefined,
  layout: Layout | undefined,
  self: Self,
): Holding {
  const { fields = {}, native } = subagent
  if (!isLimited(powers) || Object.hasOwn(native?.[self.id] ?? {}, form.limitKey ?? 'tools')) return { gaps: [] }
  // `readonly` alone is a promise that each form keeps in its own way.
  const isListed = fields.tools !== undefined || fields.disallowedTools !== undefined
  const gap = isListed ? (ofList ?? form.limitGap?.(powers, self)) : undefined
  const gaps = gap ? [gap] : []
  if (!form.guard || !layout) return { gaps }
  const isGuarded = layout.guardsTools && !isOlder(layout.version, form.guard.since)
  if (!isGuarded) return unguarded(subagent, form.guard.since, layout, self)
  const search = keptSearch(form, subagent, powers, layout, self)
  return search.isWithheld ? search : { gaps: [...gaps, ...search.gaps], limit: limitOf(powers, self) }
}

export function subagentTranslator(form: SubagentForm, self: Self): Translator<Subagent> {
  function toAgent(subagent: Subagent, layout?: Layout): Translation {
    const { prompt, description } = subagent
    const powers = powersOf(subagent)
    const list = form.toolNames && isLimited(powers) ? toolList(form, powers, self) : undefined
    return {
      keys: form.fields(subagent, { powers, tools: list?.tools }),
      text: form.textKey ? prompt || description : prompt,
      covered: ['tools', 'disallowedTools'],
      ...heldTo(form, subagent, powers, list?.gap, layout, self),
    }
  }

  function limitsIn(keys: Payload): Payload {
    const listed = form.toolNames && toolsIn(keys.tools)
    return listed && !listed.includes('*') ? { tools: kitNames(form, listed) } : (form.readLimits?.(keys) ?? {})
  }

  return { part: 'subagents', form, load: toSubagent, toAgent, toKit: (keys, body) => ({ data: limitsIn(keys), body }) }
}
