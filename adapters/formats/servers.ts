// MCP servers, which most agents keep as the members of one key.

import { degraded, type Gap, missing } from '../../kit/gap.ts'
import type { Server } from '../../kit/model.ts'
import { mapValues } from '../../kit/text.ts'
import { literalPattern } from '../../system/escapes.ts'
import { unique } from '../../system/grouped.ts'
import { asStored, isRecord, itemsOf, type Payload, recordOf } from '../../system/values.ts'
import type { Layout, Placement, ProjectFiles } from '../adapter.ts'
import type { Entry } from '../entries.ts'
import type { HandMade, Reader } from '../importer.ts'
import type { Place } from '../places.ts'
import type { Self } from '../self.ts'
import { worst } from '../support.ts'
import { lostKeys, withNative } from './native.ts'

export interface ServerForm {
  /** Undefined where a project cannot bring servers. */
  file?: Place
  /** For an agent with several such files: the one that this project uses, if that is another. */
  choose?(layout: Layout, self: Self): string | undefined
  key: string
  /** The key holds a list, whose members each have a `name`. */
  isList?: true
  /** Default: `serverValue`. */
  value?(server: Server): Payload
  /** The inverse of `value`: the keys of a member in their usual spelling, and what it says of `approval` and tools. */
  usual?(member: Payload): Payload
  /** Its own keys for these details. It has none for the others. */
  keys?: {
    cwd?: string
    timeout?: [key: string, unit: keyof typeof TIME_UNITS]
    tools?: string
    disabledTools?: string
  }
  /** `value` filters the tools. Or: nothing can, since a hook is not told the server of a tool. */
  filter?: 'in value' | 'impossible'
  /** It cannot reach a server by SSE. */
  noSse?: true
  /** It expands `${workspaceFolder}` and `${userHome}`. */
  editorVariables?: true
  /** How it spells `${NAME}`, with `NAME` in it. Such a spelling has no fallback. */
  variable?: string
  /** It expands no variable at all, as far as is known. */
  noVariables?: true
  /** It expands no variable in `command`, `args` or `url`. This says what to do instead. */
  noVariableInCommand?: string
  /** How far a project can decide whether it asks before a server's tools run. Default: fully. */
  approval?: 'all tools or none' | 'person decides' | 'never asks'
  /** Why it cannot take this server at all. */
  refusal?(server: Server, self: Self): Gap | undefined
  /** Why no server can be added to the project's file as it is. */
  conflict?(project: ProjectFiles, self: Self): Gap | undefined
  /** Entries and gaps beside the server's own. `path` is the file that it goes to. */
  more?(server: Server, path: string, project: ProjectFiles, self: Self): { entries?: Entry[]; gaps?: Gap[] }
  /** The files of people's own servers. Default: `file`. */
  importedFrom?: Place[]
  /** What else turns a server off, beside `enabled` and `disabled`. */
  whyOff?(name: string, project: HandMade, self: Self): string | undefined
  /** In place of the reader that follows from the form. */
  read?: Reader
}

export const TIME_UNITS = { ms: 1, s: 1000 }

/** `${NAME}`, or `${NAME:-fallback}`. */
export const VARIABLE = /\$\{(\w+)(:-[^}]*)?\}/g

export const hasVariable = (text: string | undefined): boolean => (text ?? '').search(VARIABLE) >= 0

/** By the variables of editors, what says the same to other agents. */
const EDITOR_VARIABLES: Record<string, string> = { workspaceFolder: '.', userHome: '${HOME}' }

/** The server with each variable reference spelt the agent's way. */
function respell({ variable, editorVariables }: ServerForm, server: Server): Server {
  const ofEditor = (name: string): boolean => Object.hasOwn(EDITOR_VARIABLES, name)
  const change = (text: string): string =>
    text
      .replace(VARIABLE, (whole, name: string) =>
        ofEditor(name) && !editorVariables ? `${EDITOR_VARIABLES[name]}` : whole,
      )
      .replace(VARIABLE, (whole, name: string) =>
        variable && !ofEditor(name) ? variable.replace('NAME', name) : whole,
      )
  const { command, args, env, url, headers, cwd } = server
  return {
    ...server,
    command: command && change(command),
    args: args?.map(change),
    env: env && mapValues(env, change),
    url: url && change(url),
    headers: headers && mapValues(headers, change),
    cwd: cwd && change(cwd),
  }
}

/** The inverse of that: `text` with each variable reference as a kit spells it. */
export function withUsualVariables({ variable }: ServerForm, text: string): string {
  if (!variable) return text
  return text.replace(new RegExp(literalPattern(variable).replace('NAME', '(\\w+)'), 'g'), '$${$1}')
}

/** The usual member of `mcpServers`. */
export function serverValue({ command, args, env, url, headers, sse }: Server): Payload {
  return url ? { type: sse ? 'sse' : 'http', url, headers } : { command, args, env }
}

/** For an agent that wants a `type` on every server. */
export const typedValue = (server: Server): Payload => ({ type: 'stdio', ...serverValue(server) })

/** For an agent that tells the transport by the keys. */
export const untypedValue = ({ command, args, env, url, headers }: Server): Payload =>
  url ? { url, headers } : { command, args, env }

/** The servers under the form's key, each with its name and the step that leads to it. */
export function membersIn(
  { key, isList }: ServerForm,
  values: Payload | undefined,
): [string, Payload, string | number][] {
  if (!isList) return Object.entries(recordOf(values?.[key])).map(([name, one]) => [name, recordOf(one), name])
  return itemsOf(values?.[key]).flatMap((one, index) => (isRecord(one) ? [[`${one.name}`, one, index]] : []))
}

/** The server in the agent's terms, before `native`. */
export function memberOf(form: ServerForm, server: Server): Payload {
  const { value = serverValue, keys = {} } = form
  const spelt = respell(form, server)
  const { cwd, timeout, tools, disabledTools } = spelt
  const [timeKey, unit = 'ms'] = keys.timeout ?? []
  const details = [
    [keys.cwd, cwd],
    [timeKey, timeout && timeout / TIME_UNITS[unit]],
    [keys.tools, keys.disabledTools ? tools : tools?.filter((tool) => !disabledTools?.includes(tool))],
    [keys.disabledTools, disabledTools],
  ]
  return asStored({ ...value(spelt), ...Object.fromEntries(details.filter(([key]) => key)) })
}

function lacksFilter({ keys = {}, filter }: ServerForm, { tools, disabledTools }: Server): boolean {
  if (filter === 'in value') return false
  return tools ? !keys.tools : !!disabledTools?.length && !keys.disabledTools
}

export const needsToolGuard = (form: ServerForm, server: Server): boolean =>
  !!form.file && !form.filter && lacksFilter(form, server)

function lostDetails(form: ServerForm, server: Server, { name }: Self): Gap[] {
  const { keys = {}, editorVariables } = form
  const usesRoot = [server.cwd ?? '', ...serverTexts(server)].some((text) => text.includes('${workspaceFolder}'))
  const gaps: [lost: unknown, reason: string, remedy: string][] = [
    [
      server.cwd && !keys.cwd,
      'takes no `cwd`, so the server starts where the agent did',
      'Start it by a script that changes folder.',
    ],
    [
      server.timeout && !keys.timeout,
      'takes no `timeout` for a server, so its own applies',
      'Remove it, or accept that.',
    ],
    [
      lacksFilter(form, server),
      'still offers the model the tools that are filtered out, and a hook denies their calls',
      'Have the server itself leave them out.',
    ],
    [
      usesRoot && !editorVariables,
      'has no ${workspaceFolder}, so that is the folder where the agent started',
      'Start the agent in the project root.',
    ],
  ]
  return gaps.flatMap(([lost, reason, remedy]) => (lost ? degraded(`${name} ${reason}.`, remedy) : []))
}

export function serverTexts({ command, args = [], env = {}, url, headers = {} }: Server): string[] {
  return [command ?? [], args, Object.values(env), url ?? [], Object.values(headers)].flat()
}

/** For an agent that cannot spell `${NAME:-fallback}`. */
export function lostFallbacks(server: Server, { name: agent }: Self): Gap[] {
  const names = serverTexts(server).flatMap((text) =>
    [...text.matchAll(VARIABLE)].flatMap(([, name, fallback]) => (fallback && fallback !== ':-' ? `${name}` : [])),
  )
  const reason = `${agent} cannot give a variable a fallback, so ${unique(names).join(', ')} must be set.`
  return names.length > 0 ? [degraded(reason, 'Remove the fallback.')] : []
}

function lostApproval({ approval: power }: ServerForm, { approval }: Server, { name }: Self): Gap[] {
  if (power === 'all tools or none' && approval === 'writes')
    return [
      degraded(
        `${name} cannot ask for writing tools alone, so it asks for all of them.`,
        'Use `approval: prompt` or `approve`.',
      ),
    ]
  if (power === 'person decides' && (approval === 'approve' || approval === 'writes')) {
    const reason = `${name} takes no approval from a project, so each person's own settings decide.`
    return [degraded(reason, 'Have each person allow its tools, or use `approval: prompt`.')]
  }
  if (power === 'never asks' && (approval === 'prompt' || approval === 'writes')) {
    const reason = `A project cannot make ${name} ask before a server's tool runs.`
    return [degraded(reason, 'Guard them with a handler on `tools: [mcp]` that answers `ask`.')]
  }
  return []
}

function refusalOf(form: ServerForm, server: Server, layout: Layout, self: Self): Gap | undefined {
  if (server.sse && form.noSse)
    return missing(
      `${self.name} cannot reach a server by SSE.`,
      'Use its streamable HTTP address, which often ends in /mcp.',
    )
  if (lacksFilter(form, server) && !(layout.guardsTools && needsToolGuard(form, server)))
    return missing(
      `${self.name} cannot filter this server's tools, and would get them all.`,
      'Have the server itself leave them out.',
    )
  if (form.noVariables && [...serverTexts(server), server.cwd].some(hasVariable))
    return missing(
      `${self.name} is not known to expand a variable in a server's settings.`,
      'Start the server by a script that reads the variable.',
    )
  if (form.noVariableInCommand && [server.command, server.url, ...(server.args ?? [])].some(hasVariable))
    return missing(
      `${self.name} does not expand a variable in \`command\`, \`args\` or \`url\`.`,
      form.noVariableInCommand,
    )
  return form.refusal?.(server, self) ?? form.conflict?.(layout.project, self)
}

export function placeServer(form: ServerForm, server: Server, layout: Layout, self: Self): Placement {
  const { file, key, variable } = form
  if (!file) {
    const remedy = `Have each person add it with \`${self.program} mcp\`, and add mcp/${server.name}@${self.id} to \`accept\`.`
    return { entries: [], gap: missing(`${self.name} reads MCP servers only from each person's own settings.`, remedy) }
  }
  const plain = respell({ ...form, variable: undefined }, server)
  const refusal = refusalOf(form, plain, layout, self)
  if (refusal) return { entries: [], gap: refusal }
  const path = form.choose?.(layout, self) ?? self.path(file)
  const { entries = [], gaps = [] } = form.more?.(plain, path, layout.project, self) ?? {}
  const value = withNative(memberOf(form, server), server.native?.[self.id])
  // A `$schema` belongs at the top of a new file.
  const isHead = (entry: Entry): boolean => 'at' in entry && entry.at[0] === '$schema'
  return {
    entries: [
      ...entries.filter(isHead),
      form.isList
        ? { kind: 'item', path, at: [key], value, knownBy: 'name' }
        : { kind: 'value', path, at: [key, server.name], value },
      ...entries.filter((entry) => !isHead(entry)),
    ],
    gap: worst([
      ...(variable ? lostFallbacks(server, self) : []),
      ...gaps,
      ...lostApproval(form, server, self),
      ...lostDetails(form, server, self),
      ...lostKeys(server, self),
    ]),
  }
}
