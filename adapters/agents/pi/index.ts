import { missing } from '../../../kit/gap.ts'
import type { Server } from '../../../kit/model.ts'
import { mapValues } from '../../../kit/text.ts'
import { upwards } from '../../../system/upwards.ts'
import { type Payload, recordOf } from '../../../system/values.ts'
import type { ConfigGap, Layout } from '../../adapter.ts'
import { define } from '../../define.ts'
import { type Check, folderTrust, type Machine, noExtension, recordedFor } from '../../doctor.ts'
import { EXTENSION, hidesClaudeFile, IN_PROCESS, ourPlugin, pluginHooks } from '../../families/plugin.ts'
import { withHint } from '../../formats/commands.ts'
import { lostFallbacks, serverValue } from '../../formats/servers.ts'
import { userPath } from '../../places.ts'
import type { CopiedConfig } from '../../rehearsal.ts'
import type { Self } from '../../self.ts'
import { driver } from './driver.ts'
import { exporter } from './exporter.ts'
import { encode } from './runtime.ts'

const PLUGIN = ourPlugin(EXTENSION.folder)
const SETTINGS = 'settings.json'
const OVERRIDE = 'AGENTS.override.md'
/** An exclusion in `extensions`, such as `pi config` writes. */
const TURNS_OFF = /^(?:-(?:\.\/)?extensions\/kit\.js|!(?:extensions\/|\*\*\/)?(?:kit\.js|\*\*?|\*\.js))$/

/** Pi also expands a bare `$NAME`, and runs a value that starts with `!` as a command. */
const spelt = (text: string): string =>
  text.replace(/\$\{(\w+)(?::-[^}]*)?\}|\$|^!/g, (found, name) => (name ? `\${${name}}` : `$${found}`))

/** Without `direct`, a server's tools can be reached only from a script. */
function exposure({ tools, disabledTools = [] }: Pick<Server, 'tools' | 'disabledTools'>): Payload {
  const named = [...(tools ?? []).map((tool) => [tool, 'direct']), ...disabledTools.map((tool) => [tool, 'hidden'])]
  return {
    exposure: tools ? 'hidden' : 'direct',
    toolExposure: named.length > 0 ? Object.fromEntries(named) : undefined,
  }
}

/** A kit cannot hide tools by a pattern, so other agents then get only those that are named. */
function filterIn({ exposure, toolExposure }: Payload): Payload {
  const named = Object.entries(recordOf(toolExposure))
  const hidden = named.flatMap(([tool, how]) => (how === 'hidden' ? tool : []))
  if (exposure !== 'hidden' && !hidden.some((tool) => tool.includes('*')))
    return hidden.length > 0 ? { disabledTools: hidden } : {}
  return { tools: named.flatMap(([tool, how]) => (how === 'hidden' || tool.includes('*') ? [] : tool)) }
}

/** In these lists a path loads more code, and a pattern after `!` or `-` turns something off. */
const drop: CopiedConfig['drop'] = (settings) =>
  Object.entries(settings).flatMap(([key, value]) =>
    /^(extensions|skills)$/.test(key) && Array.isArray(value)
      ? value.flatMap((one, index) => (/^[!-]/.test(`${one}`) ? [] : [[key, index]])).reverse()
      : [[key]],
  )

function hiddenRules({ project }: Layout, { name, path }: Self): ConfigGap[] {
  const gap = missing(`${OVERRIDE} hides AGENTS.md from ${name}.`, 'Run `kit install`, whose extension passes it on.')
  return project.exists(OVERRIDE) && !project.exists(path(PLUGIN)) ? [{ part: 'rules', file: OVERRIDE, ...gap }] : []
}

function trust(machine: Machine, self: Self): Check {
  const data = (place: string): Payload => machine.data(userPath(self.folders, place, machine))
  // The nearest decision holds. It goes by path, so a worktree does not share its repository's.
  const nearest = upwards(machine.project)
    .flatMap((folder) => recordedFor(machine, data('trust.json'), folder))
    .find((decision) => typeof decision === 'boolean')
  return folderTrust(
    self,
    nearest ?? data(SETTINGS).defaultProjectTrust === 'always',
    'it loads neither handlers nor skills',
  )
}

export const pi = define({
  id: 'pi',
  name: 'Pi',
  folders: { project: '.pi', user: '~/.pi/agent', movedBy: { '~/.pi/agent': 'PI_CODING_AGENT_DIR' } },
  release: { package: '@earendil-works/pi-coding-agent', versions: ['1.11.0'] },
  trust: { first: 'trust the folder when it asks (`pi --print` does not ask, and skips hooks and skills until then)' },
  notes: (layout, { program, path }) => [
    `Started in a subfolder, it loads no hook, command or MCP server. \`${program} -e <root>/${path(PLUGIN)}\` brings the hooks.`,
    ...(hidesClaudeFile(layout)
      ? ['AGENTS.md hides your CLAUDE.md from it, and the extension passes that on: it is lost wherever hooks are off.']
      : []),
    'In print mode it shows no warnings, and drops a denied prompt without a word.',
    IN_PROCESS,
  ],
  user: { approvals: [['trust.json', String.raw`"{project}":\s*true`]], isHost: '!api.arktype' },

  family: pluginHooks,
  hooks: {
    ...EXTENSION,
    runtime: 'agents/pi/runtime.ts',
    encode,
    lists: [
      [SETTINGS, 'extensions'],
      [SETTINGS, 'packages'],
    ],
  },
  events: {
    SessionStart: { native: 'session_start', context: true },
    UserPromptSubmit: { native: 'input', deny: true, context: true },
    PreToolUse: { native: 'tool_call', deny: true, rewrite: true, ask: true },
    PostToolUse: { native: 'tool_result', context: true },
    PreCompact: { native: 'session_before_compact' },
    PostCompact: { native: 'session_compact', context: true },
    Stop: { native: 'agent_before_settle', deny: true },
    SessionEnd: { native: 'session_shutdown' },
    StatusLine: { native: 'ui.setStatus' },
  },
  ownEvents: (layout) => (hidesClaudeFile(layout) || layout.project.exists(OVERRIDE) ? ['SessionStart'] : []),
  hookFiles: { project: [EXTENSION.folder, SETTINGS], user: [EXTENSION.folder, SETTINGS, 'trust.json'] },

  tools: {
    write: { kind: 'edit', path: 'path', written: 'content' },
    edit: { kind: 'edit', path: 'path', changes: 'edits', written: 'newText', replaced: 'oldText', action: 'change' },
    read: { kind: 'read', path: 'path' },
    grep: { kind: 'read', path: 'path', searches: true },
    bash: { kind: 'shell', command: 'command', dialect: 'bash' },
    powershell: { kind: 'shell', command: 'command', dialect: 'powershell' },
    'mcp__.*': { kind: 'mcp' },
  },

  permissions: { neverAsks: true },
  skills: { prefix: '/skill:', personOnly: {} },
  // Where an install's AGENTS.md comes to hide CLAUDE.md, the extension passes that on.
  rules: { files: [`/${OVERRIDE}`, '/AGENTS.md', '/CLAUDE.md'], onlyFirst: true },
  servers: {
    file: 'mcp.json',
    key: 'mcpServers',
    value: ({ env, headers, ...server }) => ({
      ...serverValue({ ...server, env: env && mapValues(env, spelt), headers: headers && mapValues(headers, spelt) }),
      ...exposure(server),
    }),
    usual: filterIn,
    keys: { cwd: 'cwd', timeout: ['timeout', 's'] },
    filter: 'in value',
    noSse: true,
    noVariableInCommand: 'Pass it in `env` or `headers`.',
    approval: 'never asks',
    more: (server, _file, _project, self) => ({ gaps: lostFallbacks(server, self) }),
  },
  commands: { folder: 'prompts', fields: withHint, firstArgument: 1 },

  settings: [
    {
      files: [['project', SETTINGS]],
      switches: [{ keys: ['extensions'], off: (entry) => TURNS_OFF.test(entry) }],
      copy: drop,
    },
  ],
  ownSettings: { file: SETTINGS },
  configGaps: hiddenRules,
  doctor: { trust, subfolder: noExtension },
  exporter,
  transcripts: async () => (await import('./transcript.ts')).transcripts,
  driver,
  verify: { alsoCopies: ['SYSTEM.md', '/.ignore'] },
})
