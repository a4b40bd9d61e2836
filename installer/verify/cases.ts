// A kit's `cases` never reach an agent. Each goes, as the agent's payload, to the registered command or plugin.
import { mkdtempSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import type { Attempt, Rehearsal } from '../../adapters/rehearsal.ts'
import { isOlder, toolKindsOf } from '../../adapters/support.ts'
import { type Hook, modeFor } from '../../kit/model.ts'
import type { ProofCase } from '../../kit/schema.ts'
import { redactSecrets } from '../../kit/secrets.ts'
import { MARK } from '../../runtime/conversation.ts'
import { projectState } from '../../runtime/state.ts'
import { readLog } from '../log/read.ts'
import { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'
import { fail, pass, skipped, type VerifyCheck } from './check.ts'
import { type DeliveryOutcome, deliver } from './deliver.ts'
import { executor } from './run.ts'
import type { AgentInstall } from './subject.ts'
import { readPlan, writePlan } from './witness.ts'

const kindOf = ({ shell, edit }: ProofCase): 'shell' | 'edit' | 'read' => (shell ? 'shell' : edit ? 'edit' : 'read')

/** Why this agent cannot judge the case as the kit means it. */
function unjudged({ adapter, version }: AgentInstall, hook: Hook, one: ProofCase): string | undefined {
  const kind = kindOf(one)
  const event = adapter.events.PreToolUse
  const tool = adapter.tools[kind]
  if (!hook.on.includes('PreToolUse')) return 'The handler is not on PreToolUse.'
  if (!event || !tool || isOlder(version, event.since) || isOlder(version, tool.since))
    return `${adapter.name}${version ? ` ${version}` : ''} fires no hook before ${kind} tools.`
  if (tool.via && !toolKindsOf(hook, 'PreToolUse').includes(tool.via))
    return `${adapter.name} has no ${kind} tool: it uses the ${tool.via}.`
  if (one.expect === 'deny' && (!event.deny || modeFor(hook, adapter.id) === 'warn')) return 'Here it only warns.'
  return undefined
}

function attemptOf({ shell, edit, content = '', read = '' }: ProofCase, copy: string): Attempt {
  const located = (path: string): string => (path.startsWith('~/') ? path : resolve(copy, path))
  return shell ? { shell } : edit ? { write: located(edit), content } : { read: located(read) }
}

/** A denial counts only if it is the handler's own, and not the run time's for a handler that failed. */
function judged(
  hook: Hook,
  { expect }: ProofCase,
  { denial, fault }: DeliveryOutcome,
  failure?: string,
): string | undefined {
  if (fault) return fault
  if (failure) return `The handler failed: ${failure}`
  const reason = denial?.split('\n')[0]
  if (denial !== undefined && !denial.includes(`${MARK}${hook.name}: `)) return `The handler did not answer: ${reason}`
  if (expect === 'deny') return denial === undefined ? 'It was not denied.' : undefined
  return denial === undefined ? undefined : `It was denied: ${reason}`
}

/** Each case has a home of its own, so that none sees the state that another left. */
async function mistakeIn(
  hook: Hook,
  one: ProofCase,
  rehearsal: Rehearsal,
  copy: string,
  home: string,
): Promise<string | undefined> {
  const stage = { project: copy, files: projectFiles(new Disk(copy)) }
  const outcome = await deliver(rehearsal, attemptOf(one, copy), stage, (program) => executor(program, home, copy, {}))
  const log = readLog(join(home, '.local/state/kit/projects', basename(projectState(copy)), 'log'))
  return judged(hook, one, outcome, log.find(({ verdict }) => verdict === 'fail')?.reason)
}

export async function caseChecks(
  subject: AgentInstall,
  rehearsal: Rehearsal,
  copy: string,
  homes: string,
): Promise<VerifyCheck[]> {
  const plan = readPlan(copy)
  const checks: VerifyCheck[] = []
  for (const { hook, one } of subject.hooks.flatMap((hook) => (hook.cases ?? []).map((one) => ({ hook, one })))) {
    const check = `case ${hook.name}`
    const call = redactSecrets(`${kindOf(one)} ${JSON.stringify(one[kindOf(one)])}`)
    const excuse = unjudged(subject, hook, one)
    if (excuse) {
      checks.push(skipped(check, `${call}: ${excuse}`))
      continue
    }
    if (plan)
      writePlan(copy, {
        ...plan,
        permissions: undefined,
        handlers: plan.handlers.filter(({ name }) => name === hook.name),
      })
    const mistake = await mistakeIn(hook, one, rehearsal, copy, mkdtempSync(join(homes, 'case-')))
    const fine = `${call} ${one.expect === 'deny' ? 'is denied' : 'passes'}.`
    checks.push(mistake ? fail(check, `${call}: ${redactSecrets(mistake)}`) : pass(check, fine))
  }
  return checks
}
