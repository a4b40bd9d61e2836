// One agent's share of an install: what `doctor` and `verify` expect of it.

import type { ProjectFiles, Registration } from '../../adapters/adapter.ts'
import type { Agent } from '../../adapters/define.ts'
import { type Target, targetIds, targetsOf } from '../../adapters/index.ts'
import { hasHooks } from '../../adapters/support.ts'
import { type Hook, reaches } from '../../kit/model.ts'
import { handlersOf } from '../../kit/permission.ts'
import { type Cell, coverage } from '../audit/coverage.ts'
import { entryProblemOf } from '../audit/entry-problems.ts'
import { registrationsFor } from '../compile/registrations.ts'
import { plan } from '../plan/index.ts'
import { registersHooks } from '../plan/types.ts'
import { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'
import { type Lockfile, requireLockfile } from '../project/lockfile.ts'

export interface AgentInstall extends Target {
  adapter: Agent
  disk: Disk
  files: ProjectFiles
  lockfile: Lockfile
  /** Its handlers, and its permissions in the form of handlers. */
  hooks: Hook[]
  registrations: Registration[]
  /** The handlers that get less than they would from the files as `kit install` wrote them. */
  broken: Cell[]
  /** What else in the project's files keeps the agent from running hooks. */
  configGaps: { reason: string; remedy: string }[]
}

/** One for each agent that the project serves. */
export function subjectsOf(project: string): AgentInstall[] {
  const disk = new Disk(project)
  const lockfile = requireLockfile(disk)
  const files = projectFiles(disk)
  const { resolved, entries } = lockfile
  const { differences, unreadable } = plan(disk, entries, lockfile)
  const whole = coverage(lockfile, files, [])
  const broken = coverage(lockfile, files, differences.flatMap(entryProblemOf)).cells.filter(
    ({ part, reason }, index) => (part === 'hooks' || part === 'permissions') && reason !== whole.cells[index]?.reason,
  )
  const targets = targetsOf(resolved.agents)
  const served = targetIds(targets)

  return targets.map((target) => {
    const { id } = target.adapter
    const hooks = hasHooks(target.adapter) ? handlersOf(resolved).filter((hook) => reaches(hook, id)) : []
    const ownRules = resolved.rules.some(
      (rule) => !rule.paths && reaches(rule, id) && !served.every((one) => reaches(rule, one)),
    )
    const hookEntries = entries.filter((entry) => entry.agents.includes(id) && registersHooks(entry))
    const registrations = registrationsFor(hooks, ownRules, target, { project: files, version: target.version, served })
    const configGaps = whole.configGaps.filter((one) => one.agent === id && one.part === 'hooks' && !one.inEditor)
    const unread = unreadable
      .filter(
        ({ file }) => hookEntries.some(({ path }) => path === file) && !configGaps.some((one) => one.file === file),
      )
      .map(({ file, line = 1, message }) => ({ reason: `${file}:${line}: ${message}`, remedy: 'Fix that file.' }))
    return {
      ...target,
      disk,
      files,
      lockfile,
      hooks,
      registrations: registrations.filter(
        ({ event }) =>
          target.adapter.user?.isOnlyPlace || hookEntries.some(({ items }) => items.includes(`events/${event}`)),
      ),
      broken: broken.filter(({ agent }) => agent === id),
      configGaps: [...configGaps, ...unread],
    }
  })
}
