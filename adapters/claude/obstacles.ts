import type { Layout, Obstacle, ProjectFiles } from '../adapter.ts'
import { strictJsonFlaw } from '../shared/hook-lists.ts'
import { isRecord, recordOf } from '../shared/payload.ts'
import { missing } from '../shared/placing.ts'

export const SETTINGS = '.claude/settings.json'
export const PERSONAL = '.claude/settings.local.json'

type Test = (value: unknown) => boolean
type Path = (string | number)[]

const isString: Test = (value) => typeof value === 'string'
const isBoolean: Test = (value) => typeof value === 'boolean'
const isPositive: Test = (value) => typeof value === 'number' && value > 0
const MODES: unknown[] = ['default', 'manual', 'acceptEdits', 'plan', 'dontAsk', 'auto', 'bypassPermissions']

/** The common ones of the keys whose wrong value voids the file (test/agents/obstacles.test.ts). */
const KNOWN_KEYS: [path: string[], valid: Test][] = [
  [['$schema'], isString],
  [['model'], isString],
  [['outputStyle'], isString],
  [['env'], isRecord],
  [['statusLine'], isRecord],
  [['enabledPlugins'], isRecord],
  [['permissions'], isRecord],
  [['permissions', 'allow'], Array.isArray],
  [['permissions', 'ask'], Array.isArray],
  [['permissions', 'deny'], Array.isArray],
  [['permissions', 'defaultMode'], (value) => MODES.includes(value)],
  [['disableAllHooks'], isBoolean],
  [['includeCoAuthoredBy'], isBoolean],
  [['enableAllProjectMcpServers'], isBoolean],
  [['cleanupPeriodDays'], (value) => typeof value === 'number'],
  [['skillListingBudgetFraction'], (value) => isPositive(value) && Number(value) <= 1],
]

/** An invalid entry under any other event is skipped alone. */
const GUARDING_EVENTS = ['PreToolUse', 'PermissionRequest']
const NEEDED_KEY = new Map<unknown, string>([
  ['command', 'command'],
  ['prompt', 'prompt'],
  ['agent', 'prompt'],
  ['http', 'url'],
  ['mcp_tool', 'tool'],
])

function isValidHook(value: unknown): boolean {
  const hook = recordOf(value)
  const needed = NEEDED_KEY.get(hook.type)
  return needed !== undefined && isString(hook[needed]) && (hook.timeout === undefined || isPositive(hook.timeout))
}

function invalidEntry(event: string, groups: unknown): Path | undefined {
  if (!Array.isArray(groups)) return isRecord(groups) ? ['hooks', event] : undefined
  const index = groups
    .map(recordOf)
    .findIndex(({ matcher = '', hooks }) => !isString(matcher) || !Array.isArray(hooks) || !hooks.every(isValidHook))
  return index < 0 ? undefined : ['hooks', event, index]
}

/** Why the agent throws the whole settings file away, if it does. */
function voiding(project: ProjectFiles): { why: string; line?: number } | undefined {
  const line = strictJsonFlaw(project.text(SETTINGS))
  if (line) return { why: 'it is not plain JSON (a comment or a trailing comma is enough)', line }
  const settings = project.data(SETTINGS) ?? {}
  for (const [at, valid] of KNOWN_KEYS) {
    const value = at.reduce<unknown>((node, key) => recordOf(node)[key], settings)
    if (value !== undefined && !valid(value))
      return { why: `"${at.join('.')}" has an invalid value`, line: project.lineOf(SETTINGS, at) }
  }
  for (const event of GUARDING_EVENTS) {
    const at = invalidEntry(event, recordOf(settings.hooks)[event])
    if (at) return { why: `a ${event} entry is invalid`, line: project.lineOf(SETTINGS, at) }
  }
  return undefined
}

export function obstacles({ project }: Layout): Obstacle[] {
  const place = { part: 'hooks', file: SETTINGS } as const
  const voided = voiding(project)
  if (voided) {
    const { why, line } = voided
    return [{ ...place, line, ...missing(`Claude Code discards all of ${SETTINGS}: ${why}.`, `Fix line ${line}.`) }]
  }
  if (project.data(SETTINGS)?.disableAllHooks !== true) return []
  const line = project.lineOf(SETTINGS, ['disableAllHooks'])
  return [{ ...place, line, ...missing(`${SETTINGS} sets disableAllHooks.`, 'Remove that key.') }]
}
