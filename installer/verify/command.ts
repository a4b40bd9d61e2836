import { availableParallelism } from 'node:os'
import { targetIds } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import { count, padded, print, printJson, type Style, styled, wrapped } from '../cli/terminal.ts'
import { findProject, MANIFEST } from '../project/root.ts'
import type { VerifyCheck } from './check.ts'
import { showProgress } from './progress.ts'
import { type Proof, prove } from './prove.ts'
import { type AgentInstall, subjectsOf } from './subject.ts'

interface Options {
  C?: string
  agents?: string
  json?: boolean
}

const STYLES: Record<VerifyCheck['result'], Style> = { pass: 'green', fail: 'red', skipped: 'dim' }

function chosen(subjects: AgentInstall[], list = 'all'): AgentInstall[] {
  if (list === 'all') return subjects
  const served = targetIds(subjects)
  const named = list.match(/(?<![^\s,])[^\s,@]+/g) ?? ['']
  const unknown = named.filter((id) => !served.includes(id))
  if (unknown.length === 0) return subjects.filter(({ adapter }) => named.includes(adapter.id))
  throw new Refusal(
    unknown.map((id) => ({
      message: `--agents: this project does not serve "${id}".`,
      next: `Name one of ${served.join(', ')}, or add the agent to ${MANIFEST} and run \`kit install\`.`,
    })),
  )
}

function section({ adapter }: AgentInstall, { installed, checks }: Proof): string {
  const width = Math.min(Math.max(...checks.map(({ check }) => check.length)), 24)
  const rows = checks.map(({ check, result, detail }) =>
    wrapped(`  ${padded(styled(STYLES[result], result), 7)} ${padded(check, width)}  `, detail),
  )
  return [styled('bold', [adapter.name, installed].join(' ').trim()), ...rows, ''].join('\n')
}

/** Agents give a hook only seconds, so no more run at once than there are cores. */
async function proveAll(
  subjects: AgentInstall[],
  report: (subject: AgentInstall, proof: Proof) => void,
): Promise<Proof[]> {
  const proofs: Proof[] = []
  const running = new Set<string>()
  let reported = 0
  const progress = showProgress(
    () => `${proofs.filter(Boolean).length} of ${subjects.length} done, running ${[...running].join(', ')}`,
  )
  const queue = subjects.entries()
  const work = async (): Promise<void> => {
    for (const [index, subject] of queue) {
      running.add(subject.adapter.name)
      proofs[index] = await prove(subject)
      running.delete(subject.adapter.name)
      progress.clear()
      for (; proofs[reported]; reported++) report(subjects[reported] as AgentInstall, proofs[reported] as Proof)
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work)).finally(progress.stop)
  return proofs
}

export async function run(_: string[], options: Options): Promise<number> {
  const dir = findProject(options.C)
  const subjects = chosen(subjectsOf(dir), options.agents)
  const proofs = await proveAll(subjects, (subject, proof) => options.json || print(section(subject, proof)))
  const checks = subjects.flatMap(({ adapter }, index) =>
    (proofs[index]?.checks ?? []).map((check) => ({ agent: adapter.id, ...check })),
  )
  const total = (result: VerifyCheck['result']): number => checks.filter((check) => check.result === result).length
  // These three can pass although no part of the kit has reached an agent or answered a call.
  const proved = checks.some(
    ({ check, result }) => result === 'pass' && !['agent', 'control', 'handlers'].includes(check),
  )
  const ok = proved && total('fail') === 0

  if (options.json) {
    const agents = subjects.map(({ adapter }, index) => ({
      agent: adapter.id,
      version: proofs[index]?.installed ?? null,
    }))
    printJson({ dir, ok, agents, checks })
  } else {
    const tally = `${count(total('pass'), 'check')} passed, ${total('fail')} failed, ${total('skipped')} skipped.`
    const next = total('fail') > 0 ? ' `kit audit` names faults in the files.' : proved ? '' : ' Nothing was proved.'
    print(wrapped('', tally + next))
  }
  return ok ? 0 : 1
}
