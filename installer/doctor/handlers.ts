// Handlers that this user has turned off, or that have failed here.

import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { type Check, note, ok, problem } from '../../adapters/doctor.ts'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import type { Hook } from '../../kit/model.ts'
import { itemOf } from '../../kit/permission.ts'
import { codePathOf } from '../../runtime/handler-module.ts'
import { logFolder } from '../../runtime/log.ts'
import { type LogEntry, loggedCommand } from '../../runtime/log-entry.ts'
import type { HandlerPlan } from '../../runtime/protocol.ts'
import { standingSkips } from '../../runtime/switches.ts'
import { attempt } from '../../system/attempt.ts'
import { textIn } from '../../system/text-in.ts'
import { parsedRecord } from '../../system/values.ts'
import { count } from '../cli/terminal.ts'
import { readLog } from '../log/read.ts'
import type { ResolvedHook } from '../project/lockfile.ts'
import { plannedHandler } from '../project/planned-handler.ts'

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

const changedAt = (file: string): number => attempt(() => statSync(file).mtimeMs) ?? 0

/** Its compiled file, or the copy of its program. */
function installedCode(handler: HandlerPlan | Hook, project: string): string[] {
  const path = join(project, RUNTIME, codePathOf(handler))
  const inside = attempt(() => readdirSync(path, { recursive: true, encoding: 'utf8' }))
  return inside?.map((name) => join(path, name)) ?? [path]
}

/** The failures of the handler as it now is: with the same command, and no later change to its code. */
function currentFailures(
  hook: Hook & Pick<ResolvedHook, 'script'>,
  failures: LogEntry[],
  project: string,
  manifest: unknown,
): LogEntry[] {
  const own = failures.filter(({ item }) => item === itemOf(hook))
  if (own.length === 0) return []
  const planned = plannedHandler(hook, manifest)
  const files = [...installedCode(planned, project), ...(hook.script ? [join(project, hook.script)] : [])]
  const since = files.reduce((latest, file) => Math.max(latest, changedAt(file)), 0)
  const command = loggedCommand(planned.run)
  return own.filter(({ run, time }) => run === command && Date.parse(time) > since)
}

/** Those of the last week, unless the handler has been changed since. */
export function failureChecks(project: string, hooks: Hook[], trialLog: string): Check[] {
  const since = Date.now() - DAYS * 86_400_000
  const entries = [...(attempt(() => readLog(logFolder(project), since)) ?? []), ...readLog(trialLog)]
  const failures = entries.filter(({ verdict }) => verdict === 'fail')
  const manifest = parsedRecord(textIn(join(project, RUNTIME, 'manifest.json')))
  const checks = hooks.flatMap((hook) => {
    const { name } = hook
    const own = currentFailures(hook, failures, project, manifest)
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
