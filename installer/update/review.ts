// What a change of the lockfile means, for whoever has to approve it.

import { targetsOf } from '../../adapters/index.ts'
import { PARTS } from '../../kit/parts.ts'
import { handlersOf } from '../../kit/permission.ts'
import { unique } from '../../system/grouped.ts'
import { budgets } from '../audit/budgets.ts'
import type { PlannedInstall } from '../plan/install.ts'
import type { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'
import type { Lockfile, Pin } from '../project/lockfile.ts'
import { ownSkills } from '../project/own-skills.ts'
import { renewedApprovals } from '../report/summary.ts'
import { type Running, whatWillRun } from './running.ts'

export interface PinMove {
  /** A source, or `kit` for the run time and the default kit. */
  source: string
  before?: string
  after?: string
}

export interface Review {
  runs: Running[]
  approvals: string[]
  sources: PinMove[]
  /** Such as `skills/x`. */
  added: string[]
  changed: string[]
  removed: string[]
  /** Characters of the skill list. */
  budget: { before: number; after: number; limit: number }
}

function pinsOf(lockfile: Lockfile | undefined): Map<string, string> {
  const shown = (pin: Pin): string =>
    pin?.commit?.slice(0, 12) ?? `${pin?.version ?? 'content'} (${`${pin?.hash}`.slice(0, 8)})`
  const pins = lockfile ? Object.entries({ kit: lockfile.kit, ...lockfile.sources }) : []
  return new Map(pins.map(([source, pin]) => [source, shown(pin)]))
}

/** Rules of several kits may share a name. Where an item comes from is no change to it. */
function itemsOf(lockfile: Lockfile | undefined): Map<string, string> {
  const items = new Map<string, string>()
  for (const part of PARTS) {
    for (const { from: _, ...item } of lockfile?.resolved[part] ?? []) {
      const key = `${part}/${item.name}`
      items.set(key, (items.get(key) ?? '') + JSON.stringify(item))
    }
  }
  return items
}

/** Call it before the plan is applied. */
export function review(disk: Disk, last: Lockfile | undefined, { lockfile, plan, own }: PlannedInstall): Review {
  const project = projectFiles(disk)
  const oldPins = pinsOf(last)
  const newPins = pinsOf(lockfile)
  const before = itemsOf(last)
  const after = itemsOf(lockfile)
  const served = targetsOf(last?.resolved.agents ?? []).map(({ adapter }) => adapter)
  const ownBefore = last ? ownSkills(disk, project, targetsOf(last.resolved.agents), last.entries) : own
  const { used, limit } = budgets(lockfile.resolved, own, project).skills
  return {
    runs: whatWillRun(last, lockfile),
    approvals: targetsOf(lockfile.resolved.agents).flatMap(({ adapter }) =>
      adapter.trust && !served.includes(adapter) && handlersOf(lockfile.resolved).length > 0
        ? `In ${adapter.name}, ${adapter.trust.first}.`
        : renewedApprovals(adapter, plan.differences),
    ),
    sources: unique([...newPins.keys(), ...oldPins.keys()])
      .map((source) => ({ source, before: oldPins.get(source), after: newPins.get(source) }))
      .filter((move) => move.before !== move.after),
    added: [...after.keys()].filter((key) => !before.has(key)),
    changed: [...after.keys()].filter((key) => before.has(key) && before.get(key) !== after.get(key)),
    removed: [...before.keys()].filter((key) => !after.has(key)),
    budget: {
      before: budgets(last?.resolved ?? { ...lockfile.resolved, skills: [] }, ownBefore, project).skills.used,
      after: used,
      limit,
    },
  }
}
