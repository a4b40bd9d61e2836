// The generated parts of docs/agents.md. test/docs/support-table.test.ts compares them, and with `-u` writes them.
import type { Adapter, EventSupport, Layout, ProjectFiles, ToolSupport } from '../adapters/adapter.ts'
import type { Entry } from '../adapters/entries.ts'
import { adapters } from '../adapters/index.ts'
import { byStanding, hasHooks } from '../adapters/support.ts'
import { EVENTS, TOOL_KINDS } from '../kit/event.ts'
import { groupsOf } from '../system/grouped.ts'

const NONE = '–'
const SAMPLE = { name: 'NAME', from: '', description: '', prompt: '', text: '' }

const code = (text: string): string => `\`${text}\``
/** Outside code spans, Markdown would take `<root>` for a tag. */
const prose = (text: string): string => text.replace(/`[^`]*`|</g, (found) => (found === '<' ? '&lt;' : found))

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|') || NONE).join(' | ')} |`
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n')
}

/** The proved ones come first. */
const agents: Adapter[] = adapters.toSorted((a, b) => Number(!a.tested) - Number(!b.tested))

const label = ({ id, tested }: Adapter): string => (tested ? code(id) : `${code(id)}?`)

function powersOf(support: EventSupport | undefined): string {
  if (!support) return ''
  const powers = (['deny', 'ask', 'context'] as const).filter((power) => support[power])
  return (
    (powers.map((power) => power[0]?.toUpperCase()).join('') || '•') + (support.caveat || support.denyCaveat ? '†' : '')
  )
}

function sightOf(tool: ToolSupport | undefined): string {
  const seen = tool?.via ? `as ${code(tool.via)}` : tool?.names.length ? 'yes' : NONE
  return tool?.unseen ? `${seen}†` : seen
}

const pathsOf = (entries: Entry[] = []): string => [...new Set(entries.map(({ path }) => code(path)))].join(', ')

const PARTS: Record<string, (adapter: Adapter, layout: Layout) => string> = {
  Hooks: (adapter, layout) => pathsOf(adapter.register({ event: 'PreToolUse', timeout: 1000 }, layout)),
  'Path-scoped rules': ({ rules: { scoped }, events }) =>
    scoped ? pathsOf([scoped.place({ ...SAMPLE, paths: ['*'] })]) : events.PostToolUse?.context ? 'by hook' : 'named',
  Skills: ({ skills }) => `${code(skills.folder)} as ${code(skills.call('NAME'))}${skills.personOnly ? '' : ' ‡'}`,
  'MCP servers': (adapter, layout) => pathsOf(adapter.server?.({ ...SAMPLE, command: 'x' }, layout).entries),
  Subagents: (adapter, layout) => pathsOf(adapter.subagent?.(SAMPLE, layout).entries),
  Commands: (adapter, layout) => pathsOf(adapter.command?.(SAMPLE, layout).entries),
}

function limitsOf({ caveat, onWindows, events, tools }: Adapter): string[] {
  const ofEvents = Object.entries(events).flatMap(([event, one]) =>
    [one.caveat, one.denyCaveat].flatMap((text) => (text ? { about: event, text } : [])),
  )
  const ofTools = Object.entries(tools).flatMap(([about, { unseen: text }]) => (text ? { about, text } : []))
  return [
    ...(caveat ? [`Every handler: ${caveat}`] : []),
    ...groupsOf([...ofEvents, ...ofTools], ({ text }) => text).map(
      (same) => `${same.map(({ about }) => code(about)).join(', ')}: ${same[0].text}`,
    ),
    ...(onWindows ? [`On Windows: ${onWindows}`] : []),
  ]
}

function limitList(adapter: Adapter): string[] {
  const limits = limitsOf(adapter)
  return limits.length > 0 ? [`- **${adapter.name}.** ${prose(limits.join(' '))}`] : []
}

function glance(): string {
  const named = ({ id, name, tested }: Adapter): string => `${name} ${tested ? `${tested} ` : ''}(${code(id)})`
  const row = (title: string, members: Adapter[]): string[] => [
    title,
    `${members.length}`,
    members.map(named).join(', '),
  ]
  const { proved, unverified, withoutHooks } = byStanding(agents)
  return table(
    ['Standing', 'Agents', 'Name, tested version and id'],
    [
      row('**Proved**', proved),
      row('**Unverified**, with hooks', unverified),
      row('**Unverified**, without hooks', withoutHooks),
    ],
  )
}

/** By the name in their markers. `empty` is a project without files. */
function blocks(empty: ProjectFiles): Record<string, string> {
  const byAgent = <Column extends string>(
    rows: Adapter[],
    columns: readonly Column[],
    cell: (adapter: Adapter, column: Column) => string | undefined,
  ): string =>
    table(
      ['Agent', ...columns],
      rows.map((adapter) => [label(adapter), ...columns.map((column) => cell(adapter, column) ?? '')]),
    )
  const hooked = agents.filter(hasHooks)
  return {
    glance: glance(),
    events: byAgent(hooked, EVENTS, ({ events }, event) => powersOf(events[event])),
    tools: byAgent(hooked, TOOL_KINDS, ({ tools }, kind) => sightOf(tools[kind])),
    parts: byAgent(agents, Object.keys(PARTS), (adapter, part) =>
      PARTS[part]?.(adapter, { project: empty, served: [adapter.id] }),
    ),
    limits: agents.flatMap(limitList).join('\n'),
  }
}

export function withSupportTable(page: string, empty: ProjectFiles): string {
  return Object.entries(blocks(empty)).reduce((text, [name, block]) => {
    const open = `<!-- ${name}:begin -->`
    const close = `<!-- ${name}:end -->`
    const begin = text.indexOf(open)
    const end = text.indexOf(close)
    if (begin < 0 || end < begin) throw new Error(`The page needs the lines ${open} and ${close}.`)
    return [text.slice(0, begin) + open, block, text.slice(end)].join('\n\n')
  }, page)
}
