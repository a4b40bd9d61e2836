import { join } from 'node:path'
import { isOn, itemsOf, recordOf } from '../../../system/values.ts'
import { type Check, type Doctor, folderTrust, type Machine, problem } from '../../doctor.ts'
import { userPath } from '../../places.ts'
import type { Self } from '../../self.ts'
import { CONFIG } from './hooks.ts'

function isTrusted(machine: Machine, { folders }: Self): boolean {
  const { env, data, list, text, project } = machine
  if (isOn(env.KIMI_CODE_TRUST_WORKSPACE)) return true
  if (recordOf(data(userPath(folders, CONFIG, machine)).workspace).require_trust === false) return true
  const records = userPath(folders, 'workspace-trust', machine)
  return list(records).some((name) =>
    text(join(records, name))?.includes(JSON.stringify(project.replaceAll('\\', '/'))),
  )
}

const HOOK_KEYS = ['event', 'matcher', 'command', 'timeout']

function badHooks(machine: Machine, { folders }: Self): Check[] {
  const file = userPath(folders, CONFIG, machine)
  return itemsOf(machine.data(file).hooks).flatMap((hook) => {
    const key = Object.keys(recordOf(hook)).find((one) => !HOOK_KEYS.includes(one))
    const message = `It ignores every hook in ${file}, because one has the key "${key}".`
    return key ? problem('personal', message, 'Remove that key.') : []
  })
}

export const doctor: Doctor = {
  userApprovals: badHooks,
  // Its trust decides about a project's servers alone.
  trust: (machine, self) =>
    machine.text(join(machine.project, self.path('mcp.json'))) === undefined
      ? undefined
      : folderTrust(self, isTrusted(machine, self), "it starts none of the project's servers"),
}
