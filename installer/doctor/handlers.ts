// Handlers that this user has turned off, or that have failed here.

import { statSync } from 'node:fs'
import { join } from 'node:path'
import { type Check, note, ok, problem } from '../../adapters/doctor.ts'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import type { Hook } from '../../kit/model.ts'
import { itemOf } from '../../kit/permission.ts'
import { JOINED_HANDLERS, JOINED_MODULE, moduleOf } from '../../runtime/handler-module.ts'
import { logFolder } from '../../runtime/log.ts'
import { standingSkips } from '../../runtime/switches.ts'
import { attempt } from '../../system/attempt.ts'
import { count } from '../cli/terminal.ts'
import { readLog } from '../log/read.ts'
import type { ResolvedHook } from '../project/lockfile.ts'

const DAYS = 7

export function skipChecks(project: string, hooks: Hook[]): Check[] {
  const { names, problem: ignored } = standingSkips(project)
  // Where there is no project, only the variable counts.
  const byVariable = standingSkips(join(project, RUNTIME)).names
  const checks = names.map((name, index): Check => {
    const source = index < byVariable.length ? 'KIT_SKIP' : '.kit/local.json'
    const hook = hooks.find((one) => one.name.toLowerCase() === name.toLowerCase().split('/')[0])
    if (hook && !hook.required) return problem('skips', `${source} turns ${name} off.`, `Take it out of ${source}.`)
    return note(
      'skips',
      `${source} names ${name}, ${hook ? 'which is required and stays on' : 'which is no handler here'}.`,
    )
  })
  if (ignored) checks.push(problem('skips', ignored, 'Correct it, or delete it.'))
  return checks.length > 0 ? checks : [ok('skips', 'No handler is turned off.')]
}

/** The files that decide what the handler does. The command of a `run:` handler is in the manifest. */
function filesOf({ name, run, script }: Hook & Pick<ResolvedHook, 'script'>): string[] {
  if (run) return [`${RUNTIME}/manifest.json`, ...(script ? [script] : [])]
  const modules = [moduleOf({ name }), ...(JOINED_HANDLERS.includes(name) ? [JOINED_MODULE] : [])]
  return modules.map((module) => `${RUNTIME}/${module}.cjs`)
}

const changedAt = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0

/** Those of the last week, unless the handler has been changed since. */
export function failureChecks(project: string, hooks: Hook[], trialLog: string): Check[] {
  const entries = [...(attempt(() => readLog(logFolder(project))) ?? []), ...readLog(trialLog)]
  const failures = entries.filter(({ verdict }) => verdict === 'fail')
  const checks = hooks.flatMap((hook) => {
    const { name } = hook
    const since = Math.max(
      Date.now() - DAYS * 86_400_000,
      ...filesOf(hook).map((file) => changedAt(join(project, file))),
    )
    const own = failures.filter(({ item, time }) => item === itemOf(hook) && Date.parse(time) > since)
    const last = own.at(-1)
    if (!last) return []
    const when = `${new Date(last.time).toISOString().slice(0, 16).replace('T', ' ')} UTC`
    return problem(
      'failures',
      `${name} failed ${count(own.length, 'time')}, last at ${when} on ${last.event} in ${last.agent}: ${last.reason}`,
      `Run it with \`kit try ${name}\`, correct it and run \`kit install\`. \`kit log\` lists each failure.`,
    )
  })
  return checks.length > 0 ? checks : [ok('failures', `No handler has failed in the last ${DAYS} days.`)]
}
