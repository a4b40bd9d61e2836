// A kit's `cases` never reach an agent. Each goes, as the agent's payload, to the registered command or plugin.
import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import type { Exit } from '../../adapters/driver.ts'
import { type Attempt, answerOf, type PluginDelivery, type Rehearsal } from '../../adapters/rehearsal.ts'
import { textOf } from '../../adapters/shared/payload.ts'
import { isOlder, toolKindsOf } from '../../adapters/support.ts'
import { type Hook, modeFor } from '../../kit/model.ts'
import { MARK } from '../../kit/runtime/conversation.ts'
import { FAILURES, type Failure } from '../../kit/runtime/run-handlers.ts'
import { projectState } from '../../kit/runtime/state.ts'
import { folderStore } from '../../kit/runtime/store.ts'
import type { ProofCase } from '../../kit/schema.ts'
import { redactSecrets } from '../../kit/secrets.ts'
import { Disk } from '../disk.ts'
import { projectFiles } from '../project-files.ts'
import { type Check, fail, pass, skipped } from './check.ts'
import { executor } from './run.ts'
import type { Subject } from './subject.ts'
import { readPlan, writePlan } from './witness.ts'

interface Outcome {
  denial?: string
  /** Why the call was not judged. */
  fault?: string
}

const kindOf = ({ shell, edit }: ProofCase): 'shell' | 'edit' | 'read' => (shell ? 'shell' : edit ? 'edit' : 'read')

/** Why this agent cannot judge the case as the kit means it. */
function unjudged({ adapter, version }: Subject, hook: Hook, one: ProofCase): string | undefined {
  const kind = kindOf(one)
  const [event, tool] = [adapter.events.PreToolUse, adapter.tools[kind]]
  if (!hook.on.includes('PreToolUse')) return 'The handler is not on PreToolUse.'
  if (!event || !tool || isOlder(version, event.since) || isOlder(version, tool.since))
    return `${adapter.name}${version ? ` ${version}` : ''} fires no hook before ${kind} tools.`
  if (tool.via && (hook.paths || !toolKindsOf(hook, 'PreToolUse').includes(tool.via)))
    return `${adapter.name} has no ${kind} tool: it uses the ${tool.via}.`
  if (one.expect === 'deny' && (!event.deny || modeFor(hook, adapter.id) === 'warn')) return 'Here it only warns.'
  return undefined
}

function attemptOf({ shell, edit, content = '', read = '' }: ProofCase, copy: string): Attempt {
  const located = (path: string): string => (path.startsWith('~/') ? path : resolve(copy, path))
  return shell ? { shell } : edit ? { write: located(edit), content } : { read: located(read) }
}

/** Node takes a `.js` file for a module only in some packages, so it is given the same text under `.mjs`. */
function pluginScript({ plugin, call, host }: PluginDelivery, copy: string): string {
  const [file, given] = [JSON.stringify(join(copy, `${plugin}.mjs`)), JSON.stringify([call, copy])]
  return `import(require('node:url').pathToFileURL(${file}))
    .then((exports) => (${host})(exports, ...${given}))
    .then((denial) => process.stdout.write(JSON.stringify({ denial }), () => process.exit(0)))`
}

async function deliver(rehearsal: Rehearsal, attempt: Attempt, copy: string, home: string): Promise<Outcome> {
  const delivery = rehearsal.deliver(attempt, { project: copy, files: projectFiles(new Disk(copy)) })
  const crashed = ({ status, stderr }: Exit): string | undefined =>
    status === 0
      ? undefined
      : `The hook ended with status ${status}: ${/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr.slice(0, 200)}`
  if ('plugin' in delivery) {
    const file = join(copy, delivery.plugin)
    if (!existsSync(file)) return { fault: `${delivery.plugin} is missing.` }
    copyFileSync(file, `${file}.mjs`)
    const exit = await executor(process.execPath, home, copy, {})({ args: ['--eval', pluginScript(delivery, copy)] })
    rmSync(`${file}.mjs`)
    return { denial: textOf(answerOf(exit).denial), fault: crashed(exit) }
  }
  const [command] = delivery.commands
  if (command === undefined) return {}
  const exit = await executor(
    process.platform === 'win32' ? 'bash' : '/bin/sh',
    home,
    copy,
    {},
  )({
    args: ['-c', command],
    env: delivery.env,
    converse: async ({ stdin }) => void stdin.end(JSON.stringify(delivery.payload)),
  })
  return { denial: delivery.denial(exit), fault: crashed(exit) }
}

/** A denial counts only if it is the handler's own, and not the run time's for a handler that failed. */
function judged(hook: Hook, { expect }: ProofCase, { denial, fault }: Outcome, failure?: Failure): string | undefined {
  if (fault) return fault
  if (failure) return `The handler failed: ${failure.message}`
  const reason = denial?.split('\n')[0]
  if (denial !== undefined && !denial.includes(`${MARK}${hook.name}: `)) return `The handler did not answer: ${reason}`
  if (expect === 'deny') return denial === undefined ? 'It was not denied.' : undefined
  return denial === undefined ? undefined : `It was denied: ${reason}`
}

export async function caseChecks(
  subject: Subject,
  rehearsal: Rehearsal,
  copy: string,
  homes: string,
): Promise<Check[]> {
  const plan = readPlan(copy)
  const checks: Check[] = []
  for (const hook of subject.hooks) {
    for (const one of hook.cases ?? []) {
      const check = `case ${hook.name}`
      const call = redactSecrets(`${kindOf(one)} ${JSON.stringify(one[kindOf(one)])}`)
      const excuse = unjudged(subject, hook, one)
      if (excuse) {
        checks.push(skipped(check, `${call}: ${excuse}`))
        continue
      }
      if (plan) writePlan(copy, { ...plan, handlers: plan.handlers.filter(({ name }) => name === hook.name) })
      // A home for each case, so that none sees the state that another left.
      const home = mkdtempSync(join(homes, 'case-'))
      const outcome = await deliver(rehearsal, attemptOf(one, copy), copy, home)
      const store = folderStore(join(home, '.local/state/kit/projects', basename(projectState(copy)), 'store'))
      const flaw = judged(hook, one, outcome, store.get<Failure[]>(FAILURES)?.[0])
      const fine = `${call} ${one.expect === 'deny' ? 'is denied' : 'passes'}.`
      checks.push(flaw ? fail(check, `${call}: ${redactSecrets(flaw)}`) : pass(check, fine))
    }
  }
  return checks
}
