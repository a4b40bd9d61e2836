import { dirname, resolve } from 'node:path'
import { upwards } from '../../../system/upwards.ts'
import { recordOf } from '../../../system/values.ts'
import { type Doctor, folderTrust, type Machine, onlyAtRoot } from '../../doctor.ts'
import { userPath } from '../../places.ts'
import type { Self } from '../../self.ts'

/** It follows links on both sides, and ignores letter case on macOS and Windows. */
function comparable({ platform, project, real }: Machine, path: string): string {
  const whole = real(resolve(project, path))
  return platform === 'darwin' || platform === 'win32' ? whole.toLowerCase() : whole
}

/** By the rules in its `trustedFolders.json`, of which the one with the longest path holds. Undefined without one. */
export function listedAsTrusted(machine: Machine, self: Self): boolean | undefined {
  const folders = upwards(comparable(machine, machine.project))
  const [nearest] = Object.entries(machine.data(userPath(self.folders, 'trustedFolders.json', machine)))
    .filter(([path, level]) => folders.includes(comparable(machine, level === 'TRUST_PARENT' ? dirname(path) : path)))
    .sort(([a], [b]) => b.length - a.length)
  return nearest && /^TRUST_/.test(`${nearest[1]}`)
}

/** Whether the person's settings turn folder trust on or off. */
export function trustSwitch(machine: Machine, self: Self): unknown {
  const { security } = machine.data(userPath(self.folders, 'settings.json', machine))
  return recordOf(recordOf(security).folderTrust).enabled
}

function isTrusted(machine: Machine, self: Self): boolean {
  const { env } = machine
  if (env.GEMINI_RESTRICTED_MODE === 'true' || env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return false
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true
  return trustSwitch(machine, self) === false || listedAsTrusted(machine, self) === true
}

export const doctor: Doctor = {
  trust: (machine, self) => folderTrust(self, isTrusted(machine, self), 'it loads neither hooks nor skills'),
  subfolder: onlyAtRoot('A start from a subfolder loads neither hooks nor skills.'),
}
