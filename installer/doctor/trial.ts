// Runs what an agent would run: in the project, with this user's environment, state and caches.
import { type Check, ok, problem } from '../../adapters/doctor.ts'
import { BROKEN, isOurCommand } from '../../adapters/families/hook-command.ts'
import { NO_RUNTIME } from '../../adapters/families/plugin.ts'
import type { EventName } from '../../kit/event.ts'
import { redactSecrets } from '../../kit/secrets.ts'
import { MARK, UNREADABLE_CALL } from '../../runtime/conversation.ts'
import { codeFolder } from '../../runtime/state.ts'
import { runProcess } from '../../system/process.ts'
import { crashOf, deliver, runCommand, type Starter, strayOutput } from '../verify/deliver.ts'
import type { AgentInstall } from '../verify/subject.ts'

/** Handlers judge it. It is never run. */
const HARMLESS = { shell: 'echo kit doctor' }

/** What a command or a plugin says in place of a run time that does not start. */
const NOT_STARTED = [BROKEN, NO_RUNTIME]

const starterIn =
  (cwd: string, base: NodeJS.ProcessEnv): Starter =>
  (program) =>
  ({ args, converse, env }) =>
    runProcess(program, { args, converse, cwd, env: { ...base, ...env }, timeoutMs: 30_000 })

/** Each event has its own command and its own cached code. No handler is called. */
async function eventFault(
  { adapter, files }: AgentInstall,
  event: EventName,
  start: Starter,
): Promise<string | undefined> {
  const { native } = adapter.events[event] ?? {}
  const hook = adapter.listHooks(files).find((one) => one.event === native && isOurCommand(one.command))
  if (!hook) return undefined
  const exit = await runCommand(start, hook.command, 'kit doctor')
  const canAnswer = JSON.stringify(adapter.encode({ warn: UNREADABLE_CALL }, event) ?? '').includes(UNREADABLE_CALL)
  const isLost = (canAnswer || event === 'PreToolUse') && !exit.stdout.includes(UNREADABLE_CALL)
  const lost = exit.stdout.includes(MARK) ? 'The run time does not start.' : 'The hook gave no answer.'
  return crashOf(exit) ?? strayOutput(exit) ?? (isLost ? lost : undefined)
}

async function firstFault(subject: AgentInstall, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const { adapter, disk, files, registrations } = subject
  const start = starterIn(disk.root, env)
  for (const { event } of registrations) {
    const fault = await eventFault(subject, event, start)
    if (fault) return `On ${event}: ${fault}`
  }
  const { fault, denial = '' } = await deliver(adapter.rehearsal, HARMLESS, { project: disk.root, files }, start)
  const cause =
    fault ?? (NOT_STARTED.some((text) => denial.startsWith(text)) ? 'The run time does not start.' : undefined)
  return cause && `On a shell call: ${cause}`
}

/** The cause is found by trying again without it. */
export async function trialCheck(subject: AgentInstall, env: NodeJS.ProcessEnv): Promise<Check> {
  const fault = await firstFault(subject, env)
  if (!fault) return ok('trial', "The kit's hooks start and answer here.")
  const message = `The kit's hooks do not work here. ${redactSecrets(fault)}`
  if (env.NODE_OPTIONS && !(await firstFault(subject, { ...env, NODE_OPTIONS: '' })))
    return problem('trial', `${message} They work without NODE_OPTIONS.`, 'Start the agent without NODE_OPTIONS.')
  const fix = `Delete the cached code in ${codeFolder()}. If that does not help, run \`kit install --force\` and \`kit verify\`.`
  return problem('trial', message, fix)
}
