// The handlers, permissions and rules of a kit, as a run time that lies outside any project.

import type { Adapter } from '../../adapters/adapter.ts'
import type { Contents } from '../../adapters/exporter.ts'
import { handlerGap } from '../../adapters/support.ts'
import type { EventName } from '../../kit/event.ts'
import { degraded, missing } from '../../kit/gap.ts'
import type { Kit, KitFiles } from '../../kit/model.ts'
import { handlersOf, isPermission } from '../../kit/permission.ts'
import type { CompiledHandler } from '../compile/handlers.ts'
import { registrationsFor } from '../compile/registrations.ts'
import { joinedRules } from '../compile/rules.ts'
import { runtimeFiles } from '../compile/runtime.ts'
import type { ItemGap } from '../project/lockfile.ts'
import { ExportGaps } from './gaps.ts'
import { NO_PROJECT } from './no-project.ts'

export const INSTALL_IT = 'Use `kit install` in the project.'

export interface ExportedRuntime extends Pick<Contents, 'registrations'> {
  /** Empty where nothing is registered. */
  files: KitFiles
  gaps: ItemGap[]
}

/** `carrier` is what messages call the export, and `lacks` are the events that it cannot register. */
export async function exportedRuntime(
  kit: Kit,
  compiled: Map<string, CompiledHandler>,
  agent: Adapter,
  carrier: string,
  lacks: EventName[] = [],
): Promise<ExportedRuntime> {
  const { id, name, events, contextLimit = Number.POSITIVE_INFINITY } = agent
  const gaps = new ExportGaps(id)
  const kept = Object.fromEntries(Object.entries(events).filter(([event]) => !lacks.includes(event as EventName)))
  const adapter = { ...agent, name: carrier, events: kept, ownEvents: undefined, personalHooks: undefined }
  const target = { adapter }
  const layout = { project: NO_PROJECT, served: [id] }

  const permissions = gaps.reaching('permissions', kit.permissions)
  const unsaved = missing(`${carrier} cannot save a prompt.`, INSTALL_IT, 'plugin-limit')
  for (const one of permissions) if (one.verdict === 'allow') gaps.add('permissions', one, unsaved)
  const hooks = handlersOf({
    hooks: gaps.reaching('hooks', kit.hooks),
    permissions: permissions.filter(({ verdict }) => verdict !== 'allow'),
  })
  for (const hook of hooks) gaps.add(isPermission(hook) ? 'permissions' : 'hooks', hook, handlerGap(hook, target))

  const stated = gaps.reaching('rules', kit.rules).filter(({ text }) => text)
  const rules = joinedRules(stated)
  if (rules && rules.length > contextLimit) {
    const reason = `A hook delivers an export's rules, and ${name} cuts its text at ${contextLimit} characters.`
    for (const rule of stated) gaps.add('rules', rule, degraded(reason, INSTALL_IT, 'plugin-limit'))
  }
  const registrations = registrationsFor(hooks, rules !== undefined, target, layout)
  const own = new Map([...compiled].filter(([handler]) => hooks.some((hook) => hook.name === handler)))
  return {
    registrations: registrations.map((one) => ({ event: one.event, entries: adapter.register(one, layout) })),
    files: registrations.length > 0 ? await runtimeFiles(hooks, own, [{ target, registrations, rules }]) : {},
    gaps: gaps.all,
  }
}
