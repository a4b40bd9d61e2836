// Hooks in Claude Code's shape, as the entries of a `kit.yaml`. Codex's hooks have that shape too.
import { EVENTS, type EventName, TOOL_EVENTS, type ToolKind } from '../../../kit/event.ts'
import { unique } from '../../../system/grouped.ts'
import { itemsOf, type Payload, textOf } from '../../../system/values.ts'
import type { RunSpec } from '../../importer.ts'
import { isOurCommand } from '../hook-command.ts'
import { type ConfiguredHook, configuredHooks, hookName } from '../hook-lists.ts'
import { isCondition } from './condition.ts'
import { MATCHED, matches, namesIn } from './matcher.ts'

/** `at` is its place in the file. It has a `spec`, without the `lost` keys, or else the `reason` why it has none. */
type Translated = { at: (string | number)[]; name: string } & (
  | { spec: RunSpec; lost: string[]; reason?: undefined }
  | { spec?: undefined; reason: string }
)

/** The names under which a program is shown the tools of any agent. */
const SHOWN: Record<Exclude<ToolKind, 'mcp' | 'other'>, string[]> = {
  edit: ['Write', 'Edit', 'apply_patch'],
  read: ['Read'],
  shell: ['Bash'],
  subagent: ['Agent'],
  plan: ['ExitPlanMode'],
  question: ['AskUserQuestion'],
}

/** Seconds, where a hook names none. */
const TIMEOUTS: Record<string, number> = { UserPromptSubmit: 30, SessionEnd: 1.5 }

/** The kinds of tool for which one of the matchers can fire in an agent other than Claude Code. */
export function matchedKinds(matchers: string[]): Exclude<ToolKind, 'other'>[] {
  const fires = (name: string): boolean => matchers.some((matcher) => matches(matcher, name))
  // An expression is unanchored, so it may match any part of some MCP tool's name.
  const mcp = matchers.some(
    (matcher) => matcher.includes('mcp') || !(namesIn(matcher) ?? /^[\w|^$()?:]+$/.test(matcher)),
  )
  return [
    ...Object.entries(SHOWN).flatMap(([kind, names]) => (names.some(fires) ? (kind as keyof typeof SHOWN) : [])),
    ...(mcp ? (['mcp'] as const) : []),
  ]
}

/** One word of the shell-free form, in which only `${VAR}` expands. */
function wordWithVariables(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `"${word.replace(/["\\`]|\$(?!\{\w+\})/g, '\\$&')}"`
}

function whyNotCarried({ event, group, hook }: ConfiguredHook): string | undefined {
  if (!EVENTS.includes(event as EventName) || event === 'StatusLine') return `a kit has no ${event} event.`
  if ((hook.type ?? 'command') !== 'command') return `it is a hook of type ${hook.type}, and a handler runs a command.`
  if (!textOf(hook.command)?.trim()) return 'it has no command.'
  if (hook.shell === 'powershell') return 'it needs PowerShell, and a handler runs in sh.'
  if (hook.if && !TOOL_EVENTS.includes(event as EventName)) return 'with an `if`, it never runs at this event.'
  if (hook.if && !isCondition(hook.if)) return 'its `if` is not like `Bash(git *)`.'
  try {
    matches(`${group.matcher ?? ''}`, '')
    return undefined
  } catch {
    return 'its matcher is not a valid regular expression.'
  }
}

/** `once` does nothing outside a skill. */
const CARRIED = 'type command args timeout onFailure matcher shell if async asyncRewake once'.split(' ')

/** How often a stop's hook may send the agent back to work after one prompt. Most agents set no bound. */
const STOP_ROUNDS = 50

function commandOf({ command = '', args }: Payload): string {
  const words = [command ?? '', ...itemsOf(args)].map(String)
  return Array.isArray(args) ? words.map(wordWithVariables).join(' ') : words.join().trim()
}

function optionsOf({ event, group, hook }: ConfiguredHook): RunSpec['options'] {
  const matcher = (event in MATCHED && textOf(group.matcher)) || '*'
  const async = hook.asyncRewake ? 'rewake' : Boolean(hook.async)
  const options = {
    ...(matcher !== '*' && matcher !== '.*' && { matcher: [matcher] }),
    ...(Boolean(hook.if) && { if: `${hook.if}` }),
    ...(async && { async }),
    ...(event.endsWith('Stop') && async !== true && { loop: STOP_ROUNDS }),
  }
  return Object.keys(options).length > 0 ? options : undefined
}

function specOf(configured: ConfiguredHook, run: string): RunSpec {
  const { event, hook } = configured
  const closes = (hook.onFailure === 'block' && TOOL_EVENTS.includes(event as EventName)) || undefined
  const seconds = Number(hook.timeout) > 0 ? Number(hook.timeout) : (TIMEOUTS[event] ?? 600)
  return {
    on: event as EventName,
    run,
    timeout: `${seconds}s`,
    blocks: hook.async && !hook.asyncRewake ? false : closes,
    options: optionsOf(configured),
  }
}

/** An identical command runs once, however many of its matchers fire. */
function widen(twin: RunSpec, { options }: RunSpec): void {
  const { matcher: had, ...rest } = twin.options ?? {}
  const matcher = had && options?.matcher && unique([...had, ...options.matcher])
  twin.options = matcher || Object.keys(rest).length > 0 ? { ...(matcher && { matcher }), ...rest } : undefined
}

/**
 * The `hooks` of a settings or hooks file, but for kit's own. Names may repeat. The matcher goes into `options`, and
 * `tools` is left open, because only the matcher knows Claude Code's other tools: see `matchedKinds`.
 */
export function translateHooks(config: Payload | undefined): Translated[] {
  const found: Translated[] = []
  const twins = new Map<string, RunSpec>()
  for (const configured of configuredHooks(config)) {
    const { event, at, hook } = configured
    const run = commandOf(hook)
    if (isOurCommand(run) || Object.keys(hook).length === 0) continue
    const reason = whyNotCarried(configured)
    const spec = specOf(configured, run)
    const key = JSON.stringify([event, run, hook.if])
    const twin = twins.get(key)
    if (reason) found.push({ at, name: hookName(run), reason })
    else if (twin) widen(twin, spec)
    else {
      twins.set(key, spec)
      found.push({ at, name: hookName(run), spec, lost: Object.keys(hook).filter((key) => !CARRIED.includes(key)) })
    }
  }
  return found
}
