// What an install prints: one screen, however many agents it serves.
import type { Adapter } from '../../adapters/adapter.ts'
import { currentScope, targetsOf } from '../../adapters/index.ts'
import { fromHome } from '../../adapters/places.ts'
import { byStanding } from '../../adapters/support.ts'
import { describeProblem, type Problem } from '../../kit/errors.ts'
import type { Hook } from '../../kit/model.ts'
import { PART_TABLE, PARTS } from '../../kit/parts.ts'
import { personalFolder } from '../../runtime/user/folders.ts'
import { groupsOf, unique } from '../../system/grouped.ts'
import type { Applied } from '../apply/plan.ts'
import { type Budgets, isOverBudget, overruns } from '../audit/budgets.ts'
import type { Cell, Coverage } from '../audit/coverage.ts'
import { count, figure, padded, someOf, styled, wrapped } from '../cli/terminal.ts'
import type { Difference } from '../plan/types.ts'
import { holdsOurCommand } from '../plan/values.ts'
import type { Resolved } from '../project/lockfile.ts'

export interface InstallOutcome extends Applied, Pick<Coverage, 'cells' | 'configGaps'> {
  /** The way back, where that is not an uninstall. */
  undo?: string
  dir: string
  dryRun?: boolean
  servedBefore: Adapter[]
  resolved: Resolved
  differences: Difference[]
  budgets: Budgets
  warnings: Problem[]
}

/** Past this many agents, the reasons for their gaps no longer fit. */
const ROOM_FOR_REASONS = 3
/** Past this many, they no longer get a line each. */
const ROOM_FOR_LINES = 9
/** A screen of 24 lines, less the next prompt. */
const SCREEN_LINES = 23

/** What is spelt out: the reason for each gap, and each agent's own way of asking for trust. */
interface Detail {
  reasons: boolean
  trust: boolean
  /** The most reasons for one agent. */
  most: number
}

/** A status line is not counted as a handler, nor its refresh as an event. */
function handlerTotals(hooks: Hook[]): { handlers: number; events: number; statusLine: boolean } {
  const handlers = hooks.filter(({ on }) => on.some((event) => event !== 'StatusLine'))
  const events = new Set(hooks.flatMap(({ on }) => on))
  return { statusLine: events.delete('StatusLine'), handlers: handlers.length, events: events.size }
}

export function describeTotals(hooks: Hook[]): string {
  const { handlers, events, statusLine } = handlerTotals(hooks)
  return `${count(handlers, 'handler')} on ${count(events, 'event')}${statusLine ? ' and a status line' : ''}`
}

/** What a person must do in an agent that trusts each hook by its position and text. */
export function renewedApprovals({ id, name, trust }: Adapter, differences: Difference[]): string[] {
  if (!trust?.again) return []
  const hooks = differences.filter(
    ({ entry }) => entry.kind === 'item' && entry.agents.includes(id) && holdsOurCommand(entry.value),
  )
  const events = (some: Difference[]): string =>
    unique(some.map(({ entry }) => ('at' in entry ? entry.at.at(-1) : ''))).join(', ')
  const fresh = hooks.filter(({ expected, shifts }) => expected !== undefined && shifts === undefined)
  const moving = hooks.filter(({ shifts }) => shifts)
  return [
    ...(fresh.length > 0
      ? [`${name} has ${count(fresh.length, 'new or changed hook')} (${events(fresh)}): ${trust.again}.`]
      : []),
    ...(moving.length > 0
      ? [
          `Your own ${events(moving)} hooks in ${moving[0]?.file} move up, so ${name} no longer trusts them: ${trust.again} again.`,
        ]
      : []),
  ]
}

/** An agent that an item leaves out on purpose is for `audit` to list. */
const isUnmeant = ({ status, code }: Cell): boolean => status !== 'full' && code !== 'left-out'

function agentLines(
  adapter: Adapter,
  cells: Cell[],
  { resolved }: InstallOutcome,
  width: number,
  { reasons, most }: Detail,
): string[] {
  const statusLines = resolved.hooks.filter((hook) => handlerTotals([hook]).handlers === 0).map(({ name }) => name)
  const got = PARTS.flatMap((part) => {
    const arrived = cells.filter(
      (cell) =>
        cell.part === part && cell.status !== 'missing' && !(part === 'hooks' && statusLines.includes(cell.name)),
    )
    if (!arrived[0]) return []
    if (part === 'rules') return 'rules'
    return count(arrived.length, PART_TABLE[part].noun) + (part === 'skills' ? ` (${adapter.skills.call('name')})` : '')
  })
  const head = wrapped(
    `  ${padded(styled('bold', adapter.name), width)}  `,
    `${got.join(', ') || 'nothing'}${adapter.tested ? '' : ', unverified'}`,
  )
  const gaps = cells.filter(isUnmeant)
  if (!reasons) return [head]
  const lines = groupsOf(gaps, ({ status, reason }) => status + reason).map((group) => {
    const [{ status, reason }] = group
    return wrapped(
      `    ${styled(status === 'missing' ? 'red' : 'yellow', status)} `,
      `${someOf(
        group.map(({ name }) => name),
        4,
      )}: ${reason}`,
      6,
    )
  })
  return [
    head,
    ...lines.slice(0, most),
    ...(lines.length > most ? [`    and ${lines.length - most} more: see \`kit audit\``] : []),
  ]
}

/** Many agents, by how far the kit is known to work in them. */
function agentGroups(adapters: Adapter[]): string[] {
  const { proved, unverified, withoutHooks } = byStanding(adapters)
  const groups = [
    { label: 'Proved', members: proved },
    { label: 'Unverified', members: unverified },
    { label: 'Unverified, no hooks', members: withoutHooks },
  ].filter(({ members }) => members.length > 0)
  const width = Math.max(...groups.map(({ label }) => label.length))
  return groups.map(({ label, members }) =>
    wrapped(`  ${padded(styled('bold', label), width)}  `, members.map(({ name }) => name).join(', ')),
  )
}

function agentsPart(adapters: Adapter[], outcome: InstallOutcome, detail: Detail): string[] {
  if (adapters.length > ROOM_FOR_LINES) return agentGroups(adapters)
  const width = Math.max(...adapters.map(({ name }) => name.length))
  return adapters.flatMap((adapter) => {
    const cells = outcome.cells.filter(({ agent }) => agent === adapter.id)
    return agentLines(adapter, cells, outcome, width, detail)
  })
}

function notices(
  { cells, differences, configGaps, budgets, warnings, copies }: InstallOutcome,
  { reasons }: Detail,
): string[] {
  const gaps = cells.filter(isUnmeant)
  const names = unique(gaps.map(({ name }) => name))
  const clashes = differences
    .filter(({ state }) => state === 'clash')
    .map(({ file, at }) => (at ? `${at.join('.')} in ${file}` : file))
  return [
    ...(!reasons && gaps.length > 0
      ? [`Some agents do not get all of ${someOf(names, 8)}: \`kit audit\` says which and why.`]
      : []),
    ...(clashes.length > 0 ? [`Name clash, yours stays: ${someOf(clashes, 10)}.`] : []),
    ...new Set(
      configGaps
        .filter(({ reason }) => !reasons || !gaps.some((gap) => gap.reason.includes(reason)))
        .map(({ reason, remedy }) => `${reason} ${remedy}`),
    ),
    ...overruns(budgets),
    ...warnings.slice(0, 10).map(describeProblem),
    ...(warnings.length > 10 ? [`${warnings.length - 10} more warnings: see \`kit install --json\`.`] : []),
    ...(copies ? [`What was overwritten is kept in ${copies}`] : []),
  ]
}

function wordingFor({
  dir,
  undo = '`kit uninstall`',
  resolved,
}: InstallOutcome): Record<'dir' | 'next' | 'details', string> {
  if (currentScope() === 'project') {
    const details = `Details: \`kit audit\`. To undo: ${undo}.`
    return { dir, next: 'commit the changes and start your agent again.', details }
  }
  const lacksSkills = resolved.disabled.some((item) => item.startsWith('skills/'))
  const skills = lacksSkills
    ? "Its skills could hide a team's, and are left out: `kit install --global --skills` adds them. "
    : ''
  return {
    dir: fromHome(personalFolder()),
    next: "start your agent again. A project's own handlers and formatter run after `kit trust` there.",
    details: `${skills}Details: \`kit audit --global\`. To undo: \`kit uninstall --global\`.`,
  }
}

function summaryIn(detail: Detail, outcome: InstallOutcome): string {
  const { changes, dryRun, servedBefore, resolved, budgets, differences } = outcome
  const adapters = targetsOf(resolved.agents).map(({ adapter }) => adapter)
  const files = count(changes.length, 'file')
  const { dir, next, details } = wordingFor(outcome)
  const change = dryRun ? `Dry run: ${files} would change in ${dir}.` : `Installed in ${dir}: ${files} changed.`
  const title = changes.length > 0 ? change : `${dir} is up to date: nothing was written.`
  const joined = new Set(
    differences.flatMap(({ state, entry }) =>
      state === 'absent' && entry.items[0]?.startsWith('events/') ? entry.agents : [],
    ),
  )
  const trusting = adapters.filter(
    (adapter) => adapter.trust && joined.has(adapter.id) && !servedBefore.includes(adapter),
  )
  const steps = [
    ...(detail.trust || trusting.length < 2
      ? trusting.map(({ name, trust }) => `In ${name}, ${trust?.first}.`)
      : [
          `Trust the folder in ${trusting.map(({ name }) => name).join(', ')}: until then no hook runs. \`kit doctor\` checks it.`,
        ]),
    ...adapters.flatMap((adapter) => renewedApprovals(adapter, differences)),
  ]
  const { used, limit } = budgets.skills
  return [
    wrapped('', title),
    '',
    ...agentsPart(adapters, outcome, detail),
    '',
    ...(used > 0 && !isOverBudget(budgets) ? [`Skill list: ${figure(used)} of ${figure(limit)} characters.`] : []),
    ...notices(outcome, detail).map((notice) => wrapped(`${styled('yellow', 'warning')} `, notice, 2)),
    ...(changes.length > 0 && !dryRun ? [wrapped('Next: ', next)] : []),
    ...steps.map((step) => wrapped('  ', step, 4)),
    wrapped('', details),
  ].join('\n')
}

/** The fullest form that fits. Warnings are never left out, nor the first reason for each of two agents. */
export function summary(outcome: InstallOutcome): string {
  const agents = outcome.resolved.agents.length
  const reasons = agents <= ROOM_FOR_REASONS
  const fuller: Detail[] = [
    { reasons, trust: true, most: 5 },
    { reasons, trust: false, most: 5 },
    { reasons, trust: false, most: 3 },
  ]
  for (const detail of fuller) {
    const text = summaryIn(detail, outcome)
    if (text.split('\n').length <= SCREEN_LINES) return text
  }
  return summaryIn({ reasons: agents < ROOM_FOR_REASONS, trust: false, most: 1 }, outcome)
}
