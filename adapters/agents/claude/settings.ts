// What Claude Code accepts in its settings, and what in them turns hooks off.
import { isRecord, recordOf } from '../../../system/values.ts'
import { isOurCommand } from '../../families/hook-command.ts'
import type { SettingsForm } from '../../formats/settings.ts'
import {
  FLAG,
  isPositive,
  LIST,
  MAP,
  type Mistake,
  NUMBER,
  oneOf,
  type Shapes,
  shape,
  TEXT,
} from '../../formats/shapes.ts'
import type { Place } from '../../places.ts'
import type { CopiedConfig } from '../../rehearsal.ts'

export const SETTINGS: Place = { project: 'settings.json', managed: 'managed-settings.json' }
export const PERSONAL = 'settings.local.json'

/** The common ones of the keys whose wrong value voids the file (test/agents/obstacles.test.ts). */
const SHAPES: Shapes = {
  $schema: TEXT,
  model: TEXT,
  outputStyle: TEXT,
  apiKeyHelper: TEXT,
  language: TEXT,
  plansDirectory: TEXT,
  agent: TEXT,
  attribution: MAP,
  sandbox: MAP,
  'sandbox.enabled': FLAG,
  'statusLine.command': TEXT,
  companyAnnouncements: LIST,
  alwaysThinkingEnabled: FLAG,
  respectGitignore: FLAG,
  spinnerTipsEnabled: FLAG,
  env: MAP,
  statusLine: MAP,
  enabledPlugins: MAP,
  permissions: MAP,
  'permissions.allow': LIST,
  'permissions.ask': LIST,
  'permissions.deny': LIST,
  'permissions.additionalDirectories': LIST,
  'permissions.defaultMode': oneOf('default', 'manual', 'acceptEdits', 'plan', 'dontAsk', 'auto', 'bypassPermissions'),
  disableAllHooks: FLAG,
  includeCoAuthoredBy: FLAG,
  enableAllProjectMcpServers: FLAG,
  cleanupPeriodDays: NUMBER,
  skillListingBudgetFraction: shape('above 0 and at most 1', (value) => isPositive(value) && Number(value) <= 1),
}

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
  return needed !== undefined && TEXT.fits(hook[needed]) && (hook.timeout === undefined || isPositive(hook.timeout))
}

function invalidEntry(event: string, groups: unknown): Mistake | undefined {
  const why = `a ${event} entry is invalid`
  if (!Array.isArray(groups)) return isRecord(groups) ? { why, at: ['hooks', event] } : undefined
  const index = groups
    .map(recordOf)
    .findIndex(({ matcher = '', hooks }) => !TEXT.fits(matcher) || !Array.isArray(hooks) || !hooks.every(isValidHook))
  return index < 0 ? undefined : { why, at: ['hooks', event, index] }
}

const NAMES = /(Helper|Refresh|Export|Directory|Wrapper|Model)$|^(model|agent|forceLogin\w+)$/
const TABLES = /^(enabledPlugins|extraKnownMarketplaces|pluginConfigs|sandbox|mcpServers)$/
/** The variables that decide whether a hook runs. */
const VARIABLES = ['PATH', 'CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE']

// A value of the wrong type voids the whole file, so it stays: it is a fault to keep, and can start nothing.
export const drop: CopiedConfig['drop'] = (settings) => [
  ...Object.entries(settings).flatMap(([key, value]) => {
    const { command } = recordOf(value)
    const runs = typeof command === 'string' && !isOurCommand(command)
    return runs || (typeof value === 'string' && NAMES.test(key)) || (isRecord(value) && TABLES.test(key))
      ? [[key]]
      : []
  }),
  ...Object.keys(recordOf(settings.env)).flatMap((name) => (VARIABLES.includes(name) ? [] : [['env', name]])),
  ...['deny', 'ask'].flatMap((list) =>
    Array.isArray(recordOf(settings.permissions)[list]) ? [['permissions', list]] : [],
  ),
]

export const settings: SettingsForm = {
  files: [
    ['managed', SETTINGS],
    ['repository', PERSONAL],
    ['personal', PERSONAL],
    ['project', SETTINGS],
    ['user', SETTINGS],
  ],
  onMistake: 'discards',
  takes: { bom: true },
  shapes: () => SHAPES,
  mistake: ({ hooks }) => GUARDING_EVENTS.map((event) => invalidEntry(event, recordOf(hooks)[event])).find(Boolean),
  switches: [
    { keys: ['disableAllHooks'], off: true },
    { keys: ['allowManagedHooksOnly'], off: true, onlyAt: 'managed' },
  ],
  copy: drop,
}
