// All checks of one agent.
import type { ConfigGap } from '../../adapters/adapter.ts'
import type { Agent } from '../../adapters/define.ts'
import { type Check, type Machine, note, ok, problem } from '../../adapters/doctor.ts'
import { startChecks } from '../../adapters/formats/settings.ts'
import { userPath } from '../../adapters/places.ts'
import { Refusal } from '../../kit/errors.ts'
import { planPersonal } from '../plan/personal.ts'
import { entryProblemReports } from '../verify/handlers.ts'
import { onPath } from '../verify/path.ts'
import { installedVersion } from '../verify/run.ts'
import type { AgentInstall } from '../verify/subject.ts'
import { levelsOf, withForwarding } from './levels.ts'
import { personalEntryChecks } from './personal.ts'
import { settingChecks } from './settings.ts'
import { shadowChecks, skillChecks } from './skills.ts'
import { trialCheck } from './trial.ts'
import { versionChecks } from './version.ts'

export interface AgentReport {
  agent: string
  name: string
  installed: boolean
  /** Null where the agent does not tell. */
  version: string | null
  findings: Check[]
}

function subfolderCheck({ adapter, disk, lockfile }: AgentInstall, machine: Machine): Check | undefined {
  const loss = adapter.doctor.subfolder?.(machine)
  if (loss) return note('subfolder', loss)
  const file = adapter.personalHooks
  const uncovered = (why: string, fix: string): Check =>
    problem('subfolder', `A start from a subfolder is not covered: ${file} ${why}.`, fix)
  try {
    const differences = file
      ? planPersonal(disk, lockfile.entries).differences.filter(({ entry }) => entry.path === file)
      : []
    if (differences.some(({ state }) => state === 'edited'))
      return uncovered("has the kit's hooks altered", 'Run `kit install --force`.')
    if (differences.some(({ state }) => state !== 'unwanted'))
      return uncovered(
        "lacks the kit's hooks",
        `Run \`kit install\`, or start \`${adapter.program}\` once in the project root.`,
      )
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return uncovered('cannot be read', `Fix line ${error.problems[0]?.line ?? 1}, and run \`kit install\`.`)
  }
  return adapter.tested ? ok('subfolder', 'A start from a subfolder is covered.') : undefined
}

/** In a kit without hooks: what takes away the skills, as an agent that does not start does. */
function otherGaps({ adapter, files, version }: AgentInstall): ConfigGap[] {
  const found = adapter.configGaps({ project: files, version, served: [adapter.id] })
  return found.filter(({ part, status }) => part === 'skills' && status === 'missing')
}

/** Of the project's kit, where it serves this agent. */
async function projectChecks(subject: AgentInstall, machine: Machine): Promise<Check[]> {
  const { adapter, configGaps } = subject
  const faults = machine.hasHooks ? [...configGaps, ...entryProblemReports(subject)] : otherGaps(subject)
  // Broken files are reported as such, and not run.
  const canTry = machine.hasHooks && faults.length === 0
  const own = settingChecks(adapter, machine)
  const startMatters = machine.hasHooks && !own.some(({ check }) => check === 'subfolder')
  const subfolder = startMatters && subfolderCheck(subject, machine)
  const env = { ...machine.env, ...adapter.doctor.hookVariables?.(machine, adapter) }
  return [
    ...own,
    ...faults.map(({ reason, remedy }) => problem('files', reason, remedy)),
    ...(canTry ? [await trialCheck(subject, env)] : []),
    ...(subfolder ? [subfolder] : []),
    ...skillChecks(subject, machine),
  ]
}

function untoldVersion({ driver }: Agent): Check {
  if (!driver)
    return note('version', 'kit knows this agent only from its documentation, and has tested no version of it.')
  const fix = `Run it to see why, or install ${driver.package} again.`
  return problem('version', `\`${driver.command} --version\` fails.`, fix)
}

const NO_ENTRY = problem(
  'levels',
  "It runs none of the project's handlers: it takes hooks only from you, and no personal kit of yours serves it.",
  'Run `kit install --global`, with this agent among its `agents`, and `kit trust` here.',
)

/** What holds for this agent whatever the state of its files. */
const inherentChecks = (
  { user, onWindows }: Agent,
  { hasHooks, platform }: Machine,
  hasPersonalKit: boolean,
): Check[] => [
  ...(user?.isOnlyPlace && hasHooks && !hasPersonalKit ? [NO_ENTRY] : []),
  ...(onWindows && platform === 'win32' ? [note('windows', onWindows)] : []),
]

/** The kits that serve one agent in this folder. */
export interface Serving {
  subject?: AgentInstall
  /** Set where the personal kit does: the files in which its entries are not as installed. */
  personal?: string[]
  /** Where the agent would be started. */
  start: string
}

export async function examineAgent(
  agent: Agent,
  { subject, personal, start }: Serving,
  base: Omit<Machine, 'hasHooks'>,
): Promise<AgentReport> {
  const { doctor, driver, programs, folders } = agent
  // One that cannot be run headless may be an editor, which is on no PATH.
  const installed =
    programs.flatMap(onPath).length > 0 || (!driver && base.list(userPath(folders, '.', base)).length > 0)
  const head = { agent: agent.id, name: agent.name, installed }
  if (!installed) return { ...head, version: null, findings: [] }

  const version = driver && (await installedVersion(driver))
  const machine = { ...base, version, hasHooks: (subject?.registrations.length ?? 0) > 0 }
  const entry = personal ? personalEntryChecks(agent, machine, personal) : []
  const isPersonalOn = personal !== undefined && entry.every(({ level }) => level !== 'problem')
  const levels = levelsOf(agent, machine, start, isPersonalOn)
  const own = subject
    ? await projectChecks(subject, machine)
    : [...agent.settings.flatMap((form) => startChecks(form, machine, agent)), ...shadowChecks(agent, machine)]
  const findings = [
    ...(version ? [] : [untoldVersion(agent)]),
    ...(version && subject ? versionChecks(subject, version) : []),
    ...inherentChecks(agent, machine, personal !== undefined),
    ...levels.checks,
    ...entry,
    ...(levels.forwards ? own.map(withForwarding) : own),
    ...(doctor.bothLevels?.(machine, agent) ?? []),
  ]
  return { ...head, version: version ?? null, findings }
}
