import type { Layout, Obstacle, ProjectFiles } from '../adapter.ts'
import { configuredHooks, strictJsonFlaw } from '../shared/hook-lists.ts'
import { isRecord } from '../shared/payload.ts'

export const SETTINGS = '.claude/settings.json'

const KNOWN_TYPES: Record<string, (value: unknown) => boolean> = {
  model: (value) => typeof value === 'string',
  env: isRecord,
  permissions: isRecord,
  statusLine: isRecord,
  disableAllHooks: (value) => typeof value === 'boolean',
  skillListingBudgetFraction: (value) => typeof value === 'number',
}

/** Why the agent throws the whole settings file away, if it does. */
function voiding(project: ProjectFiles): { why: string; line?: number } | undefined {
  const line = strictJsonFlaw(project.text(SETTINGS))
  if (line) return { why: 'it is not plain JSON (a comment or a trailing comma is enough)', line }
  const settings = project.data(SETTINGS) ?? {}
  const mistyped = Object.entries(KNOWN_TYPES).find(([key, valid]) => key in settings && !valid(settings[key]))?.[0]
  if (mistyped) return { why: `"${mistyped}" has the wrong type`, line: project.lineOf(SETTINGS, [mistyped]) }
  const invalid = configuredHooks(settings).find(({ event, group, hook }) => {
    const lacksCommand = hook.type === 'command' && typeof hook.command !== 'string'
    const badTimeout = hook.timeout !== undefined && typeof hook.timeout !== 'number'
    return event === 'PreToolUse' && (group === hook || typeof hook.type !== 'string' || lacksCommand || badTimeout)
  })
  return invalid && { why: 'a PreToolUse entry is invalid', line: project.lineOf(SETTINGS, invalid.at) }
}

export function obstacles({ project }: Layout): Obstacle[] {
  const base = { part: 'hooks', status: 'missing', file: SETTINGS } as const
  const voided = voiding(project)
  if (voided) {
    return [
      {
        ...base,
        line: voided.line,
        reason: `Claude Code discards all of ${SETTINGS}: ${voided.why}.`,
        remedy: `Fix line ${voided.line}.`,
      },
    ]
  }
  if (project.data(SETTINGS)?.disableAllHooks !== true) return []
  return [
    {
      ...base,
      line: project.lineOf(SETTINGS, ['disableAllHooks']),
      reason: `${SETTINGS} sets disableAllHooks.`,
      remedy: 'Remove that key.',
    },
  ]
}
