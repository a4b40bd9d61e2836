// What runs in this folder, and from where: the project's kit, the person's own and the machine's.

import { join } from 'node:path'
import type { Agent } from '../../adapters/define.ts'
import { type Check, type Machine, note, ok, problem } from '../../adapters/doctor.ts'
import { fromHome, managedPath } from '../../adapters/places.ts'
import type { RuntimePlan } from '../../runtime/protocol.ts'
import { personalFolder } from '../../runtime/user/folders.ts'
import { runsProjectTools } from '../../runtime/user/personal.ts'
import { itemsFor, placeOf, projectKit } from '../../runtime/user/project-kit.ts'
import type { UserPlan } from '../../runtime/user/protocol.ts'
import { type Shares, sharesIn } from '../../runtime/user/shares.ts'
import { isTrusted } from '../../runtime/user/trust.ts'
import { attempt } from '../../system/attempt.ts'
import { someOf } from '../cli/terminal.ts'

export interface Levels {
  checks: Check[]
  /** The user's entry runs the project's handlers, whether or not the agent would. */
  forwards: boolean
}

const named = (items: string[]): string =>
  someOf(
    items.map((item) => item.replace(/^hooks\//, '')),
    20,
  ) || 'no handler'

const planIn = (runtime: string, { text }: Machine): RuntimePlan | undefined =>
  attempt(() => JSON.parse(text(join(runtime, 'manifest.json')) ?? ''))

/** The folder of the kit that an administrator has deployed for this agent. */
export function managedKit(
  { folders, managed }: Agent,
  { platform, text }: Omit<Machine, 'hasHooks'>,
): string | undefined {
  if (!managed) return undefined
  const registered = text(`${managedPath(folders, managed.file, platform)}`) ?? ''
  return /[/\\]kit[/\\]+start\b/.test(registered) ? managedPath(folders, 'kit', platform) : undefined
}

function managedChecks(agent: Agent, machine: Machine): Check[] {
  const folder = managedKit(agent, machine)
  if (!folder) return []
  const runtime = join(folder, 'runtime')
  const items = attempt(() => itemsFor(planIn(runtime, machine) as RuntimePlan, runtime, agent.id))
  if (items) return [ok('levels', `From this machine's kit, in ${folder}: ${named(items)}.`)]
  const message = `This machine's kit, in ${folder}, cannot be read, so tool calls are denied.`
  return [problem('levels', message, 'Ask whoever manages this machine to deploy it again.')]
}

function personalChecks({ id }: Agent, machine: Machine, replaced: string[], trusted: boolean): Check[] {
  const runtime = join(personalFolder(), 'runtime')
  const plan = planIn(runtime, machine)
  const all = attempt(() => itemsFor(plan as RuntimePlan, runtime, id)) ?? []
  const needTrust = plan?.handlers.filter((one) => !trusted && runsProjectTools(one)).map(({ name }) => `hooks/${name}`)
  const givesWay = all.filter((item) => replaced.includes(item))
  const waits = all.filter((item) => !givesWay.includes(item) && needTrust?.includes(item))
  const runs = all.filter((item) => !givesWay.includes(item) && !waits.includes(item))
  const sentences = [
    `From your personal kit, in ${fromHome(personalFolder())}: ${named(runs)}.`,
    ...(givesWay.length > 0 ? [`The project's take the place of your ${named(givesWay)}.`] : []),
    ...(waits.length > 0 ? [`Off until you run \`kit trust\` here: ${named(waits)}.`] : []),
  ]
  return [ok('levels', sentences.join(' '))]
}

function projectCheck(items: string[], { forwards, tells }: Shares): Check {
  if (tells)
    return problem(
      'levels',
      `Started here, it runs none of the project's handlers: ${named(items)}.`,
      'Run `kit trust`, and your personal entry runs them.',
    )
  const route = forwards ? ' You trust this project, so your personal entry runs them where the agent would not.' : ''
  return ok('levels', `From the project's kit, in .kit: ${named(items)}.${route}`)
}

/** `start` is where the agent would be started. With the project's kit alone there is nothing to tell apart. */
export function levelsOf(agent: Agent, machine: Machine, start: string, isPersonalOn: boolean): Levels {
  const managed = managedChecks(agent, machine)
  const plan = machine.data(join(personalFolder(), 'runtime', 'user.json')) as Partial<UserPlan>
  const own = isPersonalOn ? plan.agents?.[agent.id] : undefined
  if (!own && managed.length === 0) return { checks: [], forwards: false }

  const place = placeOf(start)
  const kit = projectKit(place.project, agent.id)
  const trusted = isTrusted(place.project)
  const shares: Shares =
    own && kit ? sharesIn({ event: 'PreToolUse', place, ownHooks: own.ownHooks, kit, trusted }) : { replaced: [] }
  const checks = [
    ...managed,
    ...(kit ? [projectCheck(kit.items, shares)] : []),
    ...(own ? personalChecks(agent, machine, shares.replaced, trusted) : []),
  ]
  return { checks, forwards: shares.forwards === true }
}

const ABOUT_STARTING = ['subfolder', 'worktree', 'hook trust']

/** A reason why the agent skips the project's own entry costs nothing where the user's entry steps in. */
export function withForwarding(check: Check): Check {
  if (check.level === 'ok' || !ABOUT_STARTING.includes(check.check)) return check
  return note(check.check, `${check.message} Your personal entry runs the project's handlers all the same.`)
}
