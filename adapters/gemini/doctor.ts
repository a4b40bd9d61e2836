import { dirname, join } from 'node:path'
import { type Doctor, type Finding, folderTrust, type Machine, turnedOff, upwards } from '../doctor.ts'
import { isOurCommand } from '../shared/hook-command.ts'
import { configuredHooks } from '../shared/hook-lists.ts'
import { itemsOf, recordOf } from '../shared/payload.ts'

const userHome = ({ env, home }: Machine): string => env.GEMINI_CLI_HOME || home
const userSettings = (machine: Machine): string => join(userHome(machine), '.gemini/settings.json')

function isTrusted(machine: Machine): boolean {
  const { project, env, data } = machine
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true
  if (recordOf(recordOf(data(userSettings(machine)).security).folderTrust).enabled === false) return true
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(userHome(machine), '.gemini/trustedFolders.json')
  const covering = Object.entries(data(file))
    .filter(([path, level]) => upwards(project).includes(level === 'TRUST_PARENT' ? dirname(path) : path))
    .sort(([a], [b]) => b.length - a.length)
  // The rule with the longest path holds.
  return /^TRUST_/.test(`${covering[0]?.[1]}`)
}

function switches(machine: Machine): Finding[] {
  const file = userSettings(machine)
  const shared = machine.data(join(machine.project, '.gemini/settings.json'))
  const { enabled, disabled } = recordOf(machine.data(file).hooksConfig)
  if (enabled === false && recordOf(shared.hooksConfig).enabled === undefined)
    return [turnedOff(file, 'hooksConfig.enabled')]
  const ours = configuredHooks(shared).flatMap(({ hook }) =>
    isOurCommand(hook.command) ? [hook.name ?? hook.command] : [],
  )
  return itemsOf(disabled).some((name) => ours.includes(name)) ? [turnedOff(file, 'hooksConfig.disabled')] : []
}

export const doctor: Doctor = {
  examine: (machine) => [
    folderTrust(isTrusted(machine), 'it loads neither hooks nor skills', 'Start `gemini` here, and trust the folder.'),
    ...(machine.hasHooks ? switches(machine) : []),
  ],
  subfolder: () => 'A start from a subfolder loads neither hooks nor skills. Start it in the project root.',
  userSkills: (machine) => ['.agents/skills', '.gemini/skills'].map((folder) => join(userHome(machine), folder)),
}
