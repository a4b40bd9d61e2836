// Holds what audit says of generated handlers against what the run time does with each agent's payloads.
import { existsSync } from 'node:fs'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { adapters, agentIds } from '../../adapters/index.ts'
import { EVENTS, TOOL_EVENTS, TOOL_KINDS } from '../../kit/event.ts'
import { installed } from '../support.ts'
import { conversation } from './stand-ins.ts'

const FILES = ['db/a.sql', 'db/b.md', 'c.sql']
/** Each filter, with those of `FILES` that it matches. */
const FILTERS = [
  { paths: ['db/**'], files: ['db/a.sql', 'db/b.md'] },
  { paths: ['*.sql'], files: ['db/a.sql', 'c.sql'] },
  { paths: ['db/', '!*.md'], files: ['db/a.sql'] },
]
const STOPS = ['Stop', 'SubagentStop']
const DENIABLE = ['UserPromptSubmit', 'PreToolUse', 'PermissionRequest', ...STOPS]

const sometimes = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary)
const someOf = (values, maxLength) => fc.shuffledSubarray([...values], { minLength: 1, maxLength })
const anyHandler = fc
  .record({
    on: fc.oneof(someOf(EVENTS, 2), someOf(TOOL_EVENTS, 2), someOf(DENIABLE, 3)),
    tools: sometimes(someOf(TOOL_KINDS, 2)),
    filter: sometimes(fc.constantFrom(...FILTERS)),
    blocks: fc.constantFrom(true, true, 'first', undefined),
    warns: fc.constantFrom(false, false, false, true),
  })
  .map(({ on, tools, filter, blocks, warns }) => {
    const watches = on.some((event) => TOOL_EVENTS.includes(event))
    const spec = { on, blocks: blocks === 'first' ? [on[0]] : blocks, mode: warns && blocks ? 'warn' : undefined }
    return watches ? { spec: { ...spec, tools, paths: filter?.paths }, files: filter?.files } : { spec }
  })

/** Cases that audit once took for `full`. */
const KNOWN = [
  { spec: { on: ['PreToolUse'], tools: ['shell'], paths: FILTERS[0].paths, blocks: true }, files: FILTERS[0].files },
  { spec: { on: ['UserPromptSubmit', 'PreToolUse'], blocks: true } },
  { spec: { on: ['PreToolUse'], tools: ['question'], blocks: true } },
]

const code = (name) => `import { appendFileSync } from 'node:fs'
export default ({ type, tool, project }) => {
  appendFileSync(project + '/fired.log', JSON.stringify({ name: '${name}', type, kind: tool?.kind, input: tool?.input }) + '\\n')
  return ${name === 'all' ? 'undefined' : "{ deny: 'no' }"}
}
`

function install(handlers) {
  const names = Object.keys(handlers)
  const hooks = Object.fromEntries(names.map((name) => [name, handlers[name].spec]))
  const project = installed({
    '.kit/kit.yaml': { agents: agentIds, hooks },
    ...Object.fromEntries(names.map((name) => [`.kit/hooks/${name}.js`, code(name)])),
  })
  return { project, cells: project.kit('audit', '--json').json.projects[0].handlers }
}

/** For each step of the conversation: the handlers' log, and what the agent was handed. */
async function play(adapter, project) {
  const env = { HOME: project.home, XDG_STATE_HOME: `${project.home}/${adapter.id}`, CI: '', KIT_ATTENDED: '1' }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  const steps = []
  for (const step of await conversation(adapter, project, FILES)) {
    const handed = JSON.stringify((await step()) ?? '').replaceAll('\\', '')
    const log = existsSync(project.path('fired.log')) ? project.read('fired.log').trim().split('\n') : []
    if (log.length > 0) project.remove('fired.log')
    steps.push({ handed, fired: log.map((line) => JSON.parse(line)) })
  }
  return steps
}

/** Whether the manual promises the handler this call. It is written apart from the code that selects. */
function isDue({ spec, files }, { type, kind, input }, hasReadTool) {
  if (!spec.on.includes(type) || !kind) return spec.on.includes(type)
  const touches = !files || files.some((file) => JSON.stringify(input).includes(file))
  const kinds = !hasReadTool && /^cat /.test(input?.command) ? [kind, 'read'] : [kind]
  return touches && (spec.tools?.some((one) => kinds.includes(one)) ?? true)
}

/** What falls short of the handler's entry in one conversation. `calls` lists, by step, all that the agent reported. */
function observe(name, handler, calls, steps) {
  const { on, blocks, tools, paths } = handler.spec
  // Other handlers' reasons may stand before the way on. Backslashes are gone from what was handed.
  const denial = new RegExp(`${name}: no(n\\[kit\\] [\\w-]+: no)*nThe person can type`)
  const hasReadTool = calls.flat().some(({ kind }) => kind === 'read')
  const seen = steps.flatMap(({ fired, handed }, index) =>
    calls[index].map((call) => ({
      ...call,
      due: isDue(handler, call, hasReadTool),
      fired: fired.some((one) => one.name === name && one.type === call.type && one.kind === call.kind),
      held: denial.test(handed),
    })),
  )
  const flaws = on.flatMap((event) => {
    const all = seen.filter(({ type }) => type === event)
    const due = all.filter(({ due }) => due)
    const denies = DENIABLE.includes(event) && (blocks === true || blocks?.includes(event))
    // An agent is sent back to work once for each prompt.
    const holds = STOPS.includes(event) ? due.some(({ held }) => held) : due.every(({ held }) => held)
    const fileless = TOOL_EVENTS.includes(event) && paths && tools?.some((kind) => !/edit|read|shell/.test(kind))
    return [
      (event === on[0] ? due : all).length === 0 && `nothing comes at ${event}`,
      due.some(({ fired }) => !fired) && `it misses a call at ${event}`,
      denies && !holds && `its denial does not hold at ${event}`,
      fileless && 'a tool of its list has no paths',
    ].filter(Boolean)
  })
  return {
    flaws,
    fires: seen.some(({ type, fired }) => fired && type === on[0]),
    strays: seen.filter(({ fired, due }) => fired && !due).length,
    denies: seen.some(({ held }) => held),
  }
}

/** What the adapter says of the agent itself, which no payload can show. */
const caveatsOf = ({ caveat, events, tools }) =>
  [
    caveat,
    ...Object.values(events).flatMap((one) => [one.caveat, one.denyCaveat]),
    ...Object.values(tools).map((one) => one.unseen),
  ].filter(Boolean)

function disagreement(adapter, { status, reason = '' }, { spec }, { flaws, fires, strays, denies }) {
  const beyondCaveats = caveatsOf(adapter).reduce((rest, caveat) => rest.replace(caveat, ''), reason ?? '')
  if (strays > 0) return 'it fires for a call that is not its own'
  if (denies && (!spec.blocks || spec.mode)) return 'it denies, though it may not'
  if (status === 'missing') return fires && 'missing, yet it fires'
  if (!fires) return `${status}, yet it never fires`
  if (!beyondCaveats.trim()) return flaws.length > 0 && `${status}, yet ${flaws}`
  return flaws.length === 0 && !spec.mode && `${status} (${reason}), yet nothing falls short`
}

test('audit and the run time agree on every generated handler, in every agent', { timeout: 120_000 }, async () => {
  onTestFinished(() => void vi.unstubAllEnvs())
  const generated = fc.sample(anyHandler, { seed: Number(process.env.SEED ?? 12), numRuns: 80 })
  const named = (handlers) => Object.fromEntries(handlers.map((handler, index) => [`h${index}`, handler]))
  // Many handlers leave no tool out of a registration, so a few are also installed alone.
  const narrow = generated.filter(({ spec }) => spec.tools && TOOL_EVENTS.includes(spec.on[0])).slice(0, 3)
  const kits = [
    { ...named([...KNOWN, ...generated]), all: { spec: { on: EVENTS } } },
    ...narrow.map((one) => named([one])),
  ]

  const calls = {}
  const statuses = new Set()
  const disagreements = []
  for (const handlers of kits) {
    const { project, cells } = install(handlers)
    for (const adapter of adapters) {
      const steps = await play(adapter, project)
      calls[adapter.id] ??= steps.map(({ fired }) => fired.filter(({ name }) => name === 'all'))
      for (const cell of cells.filter(({ agent, handler }) => agent === adapter.id && handler !== 'all')) {
        const handler = handlers[cell.handler]
        const problem = disagreement(adapter, cell, handler, observe(cell.handler, handler, calls[adapter.id], steps))
        if (problem) disagreements.push(`${adapter.id} ${JSON.stringify(handler.spec)}: ${problem}`)
        statuses.add(cell.status)
      }
    }
  }
  expect(disagreements).toEqual([])
  expect(statuses).toEqual(new Set(['full', 'degraded', 'missing']))
})
