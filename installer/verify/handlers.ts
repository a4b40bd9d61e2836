// The witness stands in for the kit's handlers, so they are checked apart: each is as installed, and loads.
import { join } from 'node:path'
import { RUNTIME } from '../../adapters/shared/hook-command.ts'
import { redactSecrets } from '../../kit/secrets.ts'
import { count, someOf } from '../output/terminal.ts'
import { builtPath } from '../package.ts'
import { type Check, fail, pass, skipped } from './check.ts'
import { programFiles } from './copy.ts'
import { executor } from './run.ts'
import type { Subject } from './subject.ts'

// As in the run time, a handler that calls `process.exit` fails alone.
const LOADER = `
const [report, exit] = [require('node:fs').writeSync, process.exit]
process.exit = () => { throw new Error('it calls process.exit') }
for (const name of process.argv.slice(1)) {
  let flaw = ''
  try {
    const exported = require('./${RUNTIME}/handlers/' + name + '.cjs')
    if (typeof (exported.default ?? exported) !== 'function') flaw = 'its default export is not a function'
  } catch (error) {
    flaw = String(error?.message ?? error).split('\\n')[0] || 'it throws'
  }
  report(1, '\\nkit-loaded ' + JSON.stringify([name, flaw]) + '\\n')
}
exit(0)`

async function loadFlaws(names: string[], copy: string, home: string): Promise<string[]> {
  const { stdout } = await executor(process.execPath, home, copy, { timeoutMs: 30_000 })({
    args: ['--eval', LOADER, '--', ...names],
    files: { 'modules/behavior-kit.js': `module.exports = require(${JSON.stringify(builtPath('api.cjs'))})` },
    env: { NODE_PATH: join(home, 'modules') },
  })
  const flaws = new Map<string, string>(
    [...stdout.matchAll(/^kit-loaded (.*)$/gm)].map(([, row]) => JSON.parse(`${row}`)),
  )
  const stuck = names.find((name) => !flaws.has(name))
  if (stuck) flaws.set(stuck, 'loading did not end')
  return [...flaws].flatMap(([name, flaw]) => (flaw ? `${name} does not load: ${redactSecrets(flaw)}.` : []))
}

function programFlaws({ hooks, disk, lock }: Subject): string[] {
  const copied = (name: string): boolean =>
    lock.entries.some(
      (entry) =>
        entry.kind === 'folder' && Object.keys(entry.files).some((file) => file.startsWith(`programs/${name}/`)),
    )
  return hooks.flatMap(({ name, run }) => {
    const [program] = programFiles(run)
    if (!program?.startsWith('./') || copied(name)) return []
    return disk.locate(program).kind === 'file' ? [] : `${name} runs ${program}, which is missing.`
  })
}

/** A sentence for each way in which the files are damaged, with the handlers that it hits and its remedy. */
export function damageReports({ damaged }: Subject): { reason: string; remedy: string }[] {
  return [...new Map(damaged.map((cell) => [cell.reason, cell])).values()].map(({ reason, remedy }) => {
    const names = damaged.filter((cell) => cell.reason === reason).map(({ name }) => name)
    return { reason: `${someOf(names, 3)}: ${reason}`, remedy }
  })
}

export async function handlersCheck(subject: Subject, copy: string, home: string): Promise<Check> {
  const { hooks, obstacles } = subject
  if (hooks.length === 0) return skipped('handlers', 'The kit has none for this agent.')
  const faults = [...obstacles, ...damageReports(subject)]
  const remedies = new Set(faults.map(({ remedy }) => remedy))
  if (faults.length > 0) return fail('handlers', [...faults.map(({ reason }) => reason), ...remedies].join(' '))
  const names = hooks.flatMap(({ name, run }) => (run ? [] : name))
  const flaws = [...programFlaws(subject), ...(await loadFlaws(names, copy, home))]
  if (flaws.length > 0) return fail('handlers', flaws.join(' '))
  return pass('handlers', `${count(hooks.length, 'handler')}: each is as installed, and loads.`)
}
