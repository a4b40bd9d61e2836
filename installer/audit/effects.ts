// What one broken entry takes away from one item.

import { readFileSync } from 'node:fs'
import type { Gap, ProjectFiles } from '../../adapters/adapter.ts'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import type { Target } from '../../adapters/index.ts'
import { isAdvised } from '../../adapters/support.ts'
import { blocksOn, mayDeny } from '../../kit/blocking.ts'
import type { EventName } from '../../kit/event.ts'
import { degraded, missing } from '../../kit/gap.ts'
import type { Hook } from '../../kit/model.ts'
import { isPermission } from '../../kit/permission.ts'
import { JOINED_HANDLERS, JOINED_MODULE, programFolderOf } from '../../runtime/handler-module.ts'
import { builtPath } from '../cli/package.ts'
import type { Wanted } from '../plan/types.ts'
import { plannedHandler } from '../project/planned-handler.ts'
import { editedHookGaps, type HandlerInAgent } from './edited-hook.ts'
import type { EntryProblem } from './entry-problems.ts'

export const softened = (gap: Gap): Gap => ({ ...gap, status: 'degraded' })

const gapOf = ({ state, reason, remedy }: EntryProblem, fatal: boolean): Gap =>
  (fatal && state !== 'ignored' ? missing : degraded)(reason, remedy)

const programFolder = (hook: Hook, project: ProjectFiles): string =>
  programFolderOf(plannedHandler(hook, project.data(`${RUNTIME}/manifest.json`)))

/** Whether this file of the run time is loaded for the agent, and for the handler if there is one. */
function isLoaded(file: string, { adapter }: Target, project: ProjectFiles, hook?: Hook): boolean {
  const name = file.slice(RUNTIME.length + 1)
  const handler = `handlers/${hook?.name}.cjs`
  const ownCode = (): string | undefined => hook && project.text(`${RUNTIME}/${handler}`)
  const isJoined = (): boolean => !!hook && !hook.run && JOINED_HANDLERS.includes(hook.name) && ownCode() === undefined
  const mentions = (word: string): boolean =>
    !!(isJoined() ? readFileSync(builtPath(`default/hooks/${hook?.name}.cjs`), 'utf8') : ownCode())?.includes(word)
  if (name === `${JOINED_MODULE}.cjs`) return isJoined()
  if (name.startsWith('agents/')) return name === `agents/${adapter.id}.cjs`
  if (name.startsWith('handlers/')) return name === handler
  if (name.startsWith('programs/')) return !!hook && name.startsWith(`${programFolder(hook, project)}/`)
  if (name === 'bridge.cjs') return hook?.run !== undefined
  if (name.startsWith('permissions.')) return !!hook && isPermission(hook)
  if (name === 'shell.cjs') return (!!hook && isPermission(hook)) || mentions('readShell')
  return name !== 'LICENSE'
}

/** Altered code counts as missing: nothing can be said of what it does. */
export function runtimeGaps(problem: EntryProblem, target: Target, project: ProjectFiles, hook?: Hook): Gap[] {
  const hit = problem.entry.path !== RUNTIME || isLoaded(problem.file, target, project, hook)
  return hit ? [gapOf(problem, true)] : []
}

/** The events that the dispatcher needs on a handler's behalf, and what the handler loses without each. */
export function helpingEvents(hook: Hook, target: Target): [event: EventName, loss: string][] {
  const { on } = hook
  const advised = isAdvised(hook, target)
  const stops = on.some((event) => (event === 'Stop' || event === 'SubagentStop') && mayDeny(hook, event))
  const late =
    on.includes('PreToolUse') &&
    !target.adapter.events.PreToolUse?.context &&
    (advised || !blocksOn(hook, 'PreToolUse'))
  const all: [EventName, string, boolean][] = [
    ['UserPromptSubmit', 'Its description no longer reaches the model.', advised],
    ['UserPromptSubmit', 'It can send the agent back to work only once in a conversation.', stops],
    [
      'Stop',
      "It no longer learns the agent's last message, or which prompts nobody typed.",
      on.includes('UserPromptSubmit'),
    ],
    ['PostToolUse', 'What it tells the model waits for the next prompt.', late],
  ]
  return all.flatMap(([event, loss, needed]) => (needed && !on.includes(event) ? [[event, loss]] : []))
}

/** An agent may report one event under several names, such as a second one for calls that failed. */
function isSecondary(entry: Wanted, event: EventName, { adapter }: Target, entries: Wanted[]): boolean {
  const isMain = (one: Wanted): boolean =>
    one.kind === 'item' && one.agents.includes(adapter.id) && one.at.at(-1) === adapter.events[event]?.native
  return entry.kind === 'item' && !isMain(entry) && entries.some(isMain)
}

/** For a broken entry that registers `event`. `missing` here speaks of this one event. */
export function registrationGaps(
  problem: EntryProblem,
  event: EventName,
  listener: HandlerInAgent,
  entries: Wanted[],
): Gap[] {
  const edited = problem.state === 'altered' && 'at' in problem.entry
  const gaps = edited ? editedHookGaps(problem, event, listener) : [gapOf(problem, true)]
  return isSecondary(problem.entry, event, listener.target, entries) ? gaps.map(softened) : gaps
}

/** For a broken entry that carries a skill, rule, server, subagent or command. */
export function itemGap(problem: EntryProblem): Gap {
  const { entry, file, state } = problem
  const aside = entry.kind === 'item' || (entry.kind === 'folder' && file !== `${entry.path}/SKILL.md`)
  return gapOf(problem, state === 'lost' && !aside)
}
