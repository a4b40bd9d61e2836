// The witness stands in for the kit's handlers, so they are checked apart: each is as installed, and loads.
import { join } from 'node:path'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import { startedFile } from '../../kit/run-command.ts'
import { programFolderOf } from '../../runtime/handler-module.ts'
import { builtPath } from '../cli/package.ts'
import { count, someOf } from '../cli/terminal.ts'
import { fail, pass, skipped, type VerifyCheck } from './check.ts'
import { executor } from './run.ts'
import type { AgentInstall } from './subject.ts'

/** Through the run time's own loader. */
async function loadErrors(copy: string, home: string): Promise<string[]> {
  const script = 'module.load(process.argv[1]);module.exports.printLoadErrors(...process.argv.slice(2))'
  const { stdout } = await executor(process.execPath, home, copy, { timeoutMs: 30_000 })({
    args: ['--eval', script, builtPath('runtime/hook.cjs'), join(copy, RUNTIME), copy],
  })
  if (!stdout.endsWith(']')) return ['Loading the handlers did not end.']
  const errors: [string, string][] = JSON.parse(stdout)
  return errors.map(([name, error]) => `${name} does not load: ${error.split('\n')[0]}.`)
}

function programErrors({ hooks, disk, lockfile }: AgentInstall): string[] {
  const copied = (name: string): boolean =>
    lockfile.entries.some(
      (entry) =>
        entry.kind === 'folder' &&
        Object.keys(entry.files).some((file) => file.startsWith(`${programFolderOf({ name })}/`)),
    )
  return hooks.flatMap(({ name, run }) => {
    const started = startedFile(run ?? '')
    if (!started || (started.from !== 'project' && started.from !== 'dot') || copied(name)) return []
    return disk.locate(started.path).kind === 'file' ? [] : `${name} runs ./${started.path}, which is missing.`
  })
}

/** A sentence for each way in which the files are broken, with the handlers that it hits and its remedy. */
export function entryProblemReports({ broken }: AgentInstall): { reason: string; remedy: string }[] {
  return [...new Map(broken.map((cell) => [cell.reason, cell])).values()].map(({ reason, remedy }) => {
    const names = broken.filter((cell) => cell.reason === reason).map(({ name }) => name)
    return { reason: `${someOf(names, 3)}: ${reason}`, remedy }
  })
}

export async function handlersCheck(subject: AgentInstall, copy: string, home: string): Promise<VerifyCheck> {
  const { hooks, configGaps } = subject
  if (hooks.length === 0) return skipped('handlers', 'The kit has none for this agent.')
  const faults = [...configGaps, ...entryProblemReports(subject)]
  const remedies = new Set(faults.map(({ remedy }) => remedy))
  if (faults.length > 0) return fail('handlers', [...faults.map(({ reason }) => reason), ...remedies].join(' '))
  const errors = [...programErrors(subject), ...(await loadErrors(copy, home))]
  if (errors.length > 0) return fail('handlers', errors.join(' '))
  return pass('handlers', `${count(hooks.length, 'handler')}: each is as installed, and loads.`)
}
