// All checks of one agent.
import { join } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import { builtPath } from '../cli/package.ts'
import { LOCKFILE } from '../project/root.ts'
import { caseChecks } from './cases.ts'
import { fail, skipped, type VerifyCheck } from './check.ts'
import { casePrograms, copyProject } from './copy.ts'
import { forwardTo } from './forwarding.ts'
import { handlersCheck } from './handlers.ts'
import { liveChecks } from './live.ts'
import { onPath } from './path.ts'
import { installedVersion } from './run.ts'
import { withScratch } from './scratch.ts'
import type { AgentInstall } from './subject.ts'

export interface Proof {
  /** The version that ran. */
  installed?: string
  checks: VerifyCheck[]
}

async function allChecks(subject: AgentInstall): Promise<Proof> {
  const { id, name, driver, rehearsal, user } = subject.adapter
  if (driver && onPath(driver.command).length === 0)
    return { checks: [skipped('agent', `${name} is not installed: there is no \`${driver.command}\` on the PATH.`)] }

  // The kit's own code runs in a copy that no agent sees.
  const offline = await withScratch(async (scratch) => {
    const copy = copyProject(subject, rehearsal, scratch, casePrograms(subject))
    return [
      await handlersCheck(subject, copy, scratch.home),
      ...(await caseChecks(subject, rehearsal, copy, scratch.home)),
    ]
  })
  if (!driver) return { checks: [skipped('agent', `kit cannot run ${name} against a scripted model.`), ...offline] }

  return withScratch(async (scratch) => {
    const { home } = scratch
    const cache = join(home, '.cache')
    const installed = await installedVersion(driver, { cache })
    if (!installed)
      return { checks: [fail('agent', `\`${driver.command} --version\` fails with an empty home folder.`), ...offline] }
    // By the lockfile, the user's entry tells a kit that is broken from one that was never installed.
    const project = copyProject(subject, rehearsal, scratch, user?.isOnlyPlace ? [LOCKFILE] : [])
    if (user?.isOnlyPlace) await forwardTo({ project, home }, id, builtPath('kit.cjs'))
    const checks = await liveChecks({ ...subject, driver, rehearsal, installed }, { project, home, cache })
    return { installed, checks: [...checks, ...offline] }
  })
}

export function prove(subject: AgentInstall): Promise<Proof> {
  return allChecks(subject).catch((error: Error) => {
    const why = error instanceof Refusal ? 'No safe copy can be made' : 'It could not be run'
    return { checks: [fail('agent', `${why}: ${error.message}`)] }
  })
}
