// What can be told of a project's kit without running any of it.
import { existsSync } from 'node:fs'
import type { EventName } from '../../kit/event.ts'
import { absolutePath } from '../../system/paths.ts'
import { textIn } from '../../system/text-in.ts'
import type { PermissionPlan, RuntimePlan } from '../protocol.ts'
import { projectAround, realFolder } from './folders.ts'
import type { OwnHooks } from './protocol.ts'

const MANIFEST = '.kit/kit.yaml'

export interface StartPlace {
  /** Where the agent started. */
  start: string
  project: string
}

export interface InstalledKit {
  /** The folder of its run time. */
  folder: string
  /** Undefined where it cannot be read. */
  plan?: RuntimePlan
  /** Its handlers and permissions for this agent, as `hooks/<name>` and `permissions/<name>`. */
  items: string[]
  /** Its run time knows of the user level. That of 0.1.0 does not. */
  cooperates: boolean
}

export function placeOf(folder: string): StartPlace {
  const start = realFolder(folder)
  return { start, project: projectAround(start, MANIFEST) }
}

export const permissionsIn = (lines: string): PermissionPlan[] =>
  lines.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []))

export function itemsFor({ handlers }: RuntimePlan, folder: string, agent: string): string[] {
  const reaches = ({ agents }: { agents?: string[] }): boolean => agents?.includes(agent) ?? true
  return [
    ...handlers.filter(reaches).map(({ name }) => `hooks/${name}`),
    ...permissionsIn(textIn(`${folder}/permissions.jsonl`))
      .filter(reaches)
      .map(({ name }) => `permissions/${name}`),
  ]
}

/** Undefined where the project has no kit for this agent. Nothing that a clone holds makes it throw. */
export function projectKit(project: string, agent: string): InstalledKit | undefined {
  if (!existsSync(`${project}/${MANIFEST}`)) return undefined
  const folder = `${project}/.kit/runtime`
  const cooperates = textIn(`${folder}/hook.cjs`).includes('takeOver')
  try {
    const plan: RuntimePlan = JSON.parse(textIn(`${folder}/manifest.json`))
    const events = plan.agents[agent]?.events
    return events && Object.keys(events).length > 0
      ? { folder, plan, items: itemsFor(plan, folder, agent), cooperates }
      : undefined
  } catch {
    // A kit that was never installed has no hooks to miss.
    return existsSync(`${project}/.kit/lock.json`) ? { folder, items: [], cooperates } : undefined
  }
}

/** The project's files that would register its hooks for an agent started here. */
export const registrations = ({ files }: OwnHooks, { start, project }: StartPlace): string[] =>
  files.flatMap(({ path, fromSubfolder }) =>
    (fromSubfolder || start === project) && textIn(`${project}/${path}`).includes('.kit/runtime/hook.cjs') ? path : [],
  )

/** Whether the agent's files show that it runs the project's own registration. Any doubt is a no. */
export function looksRegistered(ownHooks: OwnHooks, place: StartPlace, event: EventName): boolean {
  if (registrations(ownHooks, place).length === 0) return false
  const project = JSON.stringify(place.project)
    .slice(1, -1)
    .replace(/[^\w/ -]/g, '\\$&')
  const snakeEvent = event.replace(/\B[A-Z]/g, '_$&').toLowerCase()
  return ownHooks.approvals.every(({ file, pattern }) =>
    new RegExp(pattern.replace('{snake_event}', snakeEvent).replace('{project}', () => project)).test(
      textIn(absolutePath('/', file)),
    ),
  )
}
