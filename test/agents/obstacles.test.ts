// Audit says that a file keeps hooks or rules from an agent exactly when the real agent goes without them.
import { expect, test } from 'vitest'
import { adapters } from '../../adapters/index.ts'
import { Disk } from '../../installer/disk.ts'
import { projectFiles } from '../../installer/project-files.ts'
import { agents, describeAgents, workspace } from './support.ts'

const idle = { type: 'command', command: 'true' }
const config = (keys = {}, hooks = {}) =>
  JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ ...idle, command: 'touch fired' }] }], ...hooks }, ...keys })
const withHook = (event, hook, group = {}) => config({}, { [event]: [{ ...group, hooks: [hook] }] })

const HOOK_FILES = {
  plain: config(),
  'a comment': `// note\n${config()}`,
  'an unknown key': config({ version: 1 }),
  'a byte-order mark': `\ufeff${config()}`,
  'a repeated key': config().replace('{', '{"hooks":{},'),
  'a repeated event': config().replace('"hooks":{', '"hooks":{"SessionStart":[],'),
  'no command on PreToolUse': withHook('PreToolUse', { type: 'command' }),
  'no command on PermissionRequest': withHook('PermissionRequest', { type: 'command' }),
  'no command on Stop': withHook('Stop', { type: 'command' }),
  'an unknown type': withHook('PreToolUse', { ...idle, type: 'other' }),
  'an unknown event': withHook('Other', { type: 'other' }),
  'a fractional timeout': withHook('PreToolUse', { ...idle, timeout: 1.5 }),
  'a timeout of 0': withHook('PreToolUse', { ...idle, timeout: 0 }),
  'a list as matcher': withHook('PreToolUse', idle, { matcher: ['Bash'] }),
  'a hook outside a group': config({}, { PreToolUse: [idle] }),
  'a group outside a list': config({}, { PreToolUse: { hooks: [idle] } }),
}
const inFile = (file, texts) => Object.entries(texts).map(([name, text]) => [name, { [file]: text }])
const settings = [
  { disableAllHooks: true },
  { model: null },
  { includeCoAuthoredBy: 'no' },
  { skillListingBudgetFraction: 2 },
  { permissions: { deny: 'Bash' } },
  { permissions: { ask: 'Bash' } },
  { permissions: { defaultMode: 'other' } },
  { permissions: { defaultMode: 'manual' } },
  { permissions: { defaultMode: 'default' } },
]

const CASES = {
  claude: inFile('.claude/settings.json', {
    ...HOOK_FILES,
    ...Object.fromEntries(settings.map((keys) => [JSON.stringify(keys), config(keys)])),
  }),
  codex: [
    ...inFile('.codex/hooks.json', HOOK_FILES),
    ...inFile('.codex/config.toml', {
      'hooks off': '[features]\nhooks = false\n',
      'hooks off by the old name': '[features]\ncodex_hooks = false\n',
      'both names': '[features]\ncodex_hooks = false\nhooks = true\n',
      'invalid TOML': '[features\n',
    }),
    ...inFile('AGENTS.override.md', { 'an empty override': '' }),
  ].map(([name, files]) => [name, { '.codex/hooks.json': config(), ...files }]),
}

describeAgents(
  (agent) => {
    test.each(CASES[agent.id])('%s', async (_, files) => {
      const { project, run, read } = workspace({ 'AGENTS.md': 'The rule of thumb.\n', ...files })
      const found = adapters
        .find(({ id }) => id === agent.id)
        .obstacles({ project: projectFiles(new Disk(project)), served: [agent.id] })
      const { shown } = await run(agent)
      const lacks = { hooks: read('fired') === undefined, rules: !shown.join().includes('The rule of thumb.') }
      const named = (part) => found.some((obstacle) => obstacle.part === part)
      expect({ hooks: named('hooks'), rules: named('rules') }).toEqual(lacks)
    })
  },
  agents.filter(({ id, newest }) => newest && id in CASES),
)
