import { utimesSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { installed, project, projectAt, scratch, shellCall, skill, writeFiles } from '../support.ts'
import { findings, homeFiles, problems, programs } from './support.ts'

const KIT = {
  '.kit/kit.yaml': `agents: [claude, codex]
required: [hooks/firm]
hooks:
  shaky: { on: [PreToolUse, SessionEnd] }
  firm: { on: Stop }
`,
  '.kit/hooks/shaky.ts':
    "export default ({ tool }) => { if (tool?.command === 'ls') throw new Error('out of order') }\n",
  '.kit/hooks/firm.ts': 'export default () => {}\n',
  '.kit/skills/tidy/SKILL.md': skill('tidy'),
}

const trust = (made, folder = made.home) =>
  writeFiles(folder, { '.claude.json': { projects: { [made.dir]: { hasTrustDialogAccepted: true } } } })

function trusted() {
  const made = installed(KIT)
  trust(made)
  return made
}

const doctor = (made, env = {}) =>
  made.kit('doctor', '--json', { env: { PATH: programs({ claude: '2.1.358' }), ...env } })
const about = (result, check) => findings(result).filter((finding) => finding.check === check)

test('a healthy machine passes, an absent agent is one line, and nothing but cached code is written', () => {
  const made = trusted()
  const before = [made.snapshot(), homeFiles(made)]
  const { status, stdout } = made.kit('doctor', { env: { PATH: programs({ claude: '2.1.358' }), COLUMNS: '80' } })
  expect(status, stdout).toBe(0)
  expect(stdout).toContain('\nCodex: not installed\n')
  expect([made.snapshot(), homeFiles(made)]).toEqual(before)
})

test('each problem has its fix', () => {
  const result = doctor(installed(KIT))
  expect(result.status).toBe(1)
  expect(about(result, 'trust')).toMatchObject([{ level: 'problem', fix: expect.stringContaining('trust the folder') }])
})

test('a project without an install is refused', () => {
  expect(doctor(project())).toMatchObject({ status: 2, stderr: expect.stringContaining('kit install') })
})

test('CLAUDE_CONFIG_DIR moves the trust and the settings', () => {
  const [made, folder] = [installed(KIT), scratch()]
  trust(made, folder)
  writeFiles(folder, { 'settings.json': { disableAllHooks: true } })
  expect(problems(doctor(made, { CLAUDE_CONFIG_DIR: folder }))).toEqual(['settings'])
})

test('of the files that set disableAllHooks, the nearest decides', () => {
  const made = trusted()
  writeFiles(made.home, { '.claude/settings.json': { disableAllHooks: true } })
  made.edit('.claude/settings.json', (text) => text.replace('{', '{ "disableAllHooks": false,'))
  expect(problems(doctor(made))).toEqual([])
  made.edit('.claude/settings.local.json', (text) => text.replace('{', '{ "disableAllHooks": true,'))
  expect(about(doctor(made), 'settings')[0].message).toContain('settings.local.json')
})

test('a version is held against the pin, the events and the newest tested', () => {
  const made = installed(KIT, '--agents', 'codex@0.150')
  const versions = (codex) => about(doctor(made, { PATH: programs({ codex }) }), 'version')
  expect(versions('0.160.0')).toMatchObject([{ level: 'ok' }])
  expect(versions('0.149.0')).toMatchObject([{ level: 'problem', fix: 'Upgrade Codex to 0.150 or later.' }])
  expect(versions('0.130.0')[1]).toMatchObject({ level: 'problem', message: expect.stringContaining('SessionEnd') })
  expect(versions('9.0.0')).toMatchObject([{ level: 'note' }])
  expect(versions('broken')).toMatchObject([{ level: 'problem', message: '`codex --version` fails.' }])
})

test("Codex's user settings: hooks off, and a file that cannot be parsed", () => {
  const made = installed(KIT)
  const withConfig = (config) => {
    writeFiles(made.home, { '.codex/config.toml': config })
    return doctor(made, { PATH: programs({ codex: '0.177.4' }) })
  }
  expect(problems(withConfig('[features]\nhooks = false\n'))).toContain('settings')
  const broken = withConfig('model = "x"\ntoken = hunter2\n')
  expect(about(broken, 'settings')[0].message).toContain('config.toml:2')
  expect(broken.output).not.toContain('hunter2')
})

test('a fresh clone is not covered in subfolders until an install', () => {
  const made = trusted()
  made.commit()
  const clone = made.clone()
  trust(clone)
  expect(about(doctor(clone), 'subfolder')).toMatchObject([
    { level: 'problem', fix: 'Run `kit install`, or start `claude` once in the project root.' },
  ])
  clone.install()
  expect(doctor(clone).status).toBe(0)
})

test("a worktree's subfolders are covered by the main checkout alone", () => {
  const made = trusted()
  made.commit()
  const tree = projectAt(join(scratch(), 'tree'), made.home)
  made.git('worktree', 'add', '-q', tree.dir)
  expect(problems(doctor(tree))).toEqual([])
  made.remove('.claude/settings.local.json')
  tree.install()
  expect(about(doctor(tree), 'subfolder')).toMatchObject([{ level: 'problem', fix: expect.stringContaining(made.dir) }])
})

test('a project below the git root cannot be covered, which is a note', () => {
  const outer = project()
  const made = projectAt(outer.path('apps/web'), outer.home)
  made.write(KIT)
  made.install()
  trust(outer)
  const result = doctor(made)
  expect(about(result, 'subfolder')).toMatchObject([{ level: 'note' }])
  expect(result.status).toBe(0)
})

test("the user's skills hide the kit's, or eat the budget", () => {
  const made = trusted()
  writeFiles(made.home, { '.claude/skills/tidy/SKILL.md': skill('tidy', 'Mine.') })
  expect(about(doctor(made), 'skills')).toMatchObject([{ level: 'problem', fix: 'Rename or remove yours.' }])
  for (let index = 0; index < 90; index++)
    writeFiles(made.home, { [`.claude/skills/s${index}/SKILL.md`]: skill(`s${index}`, 'word '.repeat(200)) })
  expect(about(doctor(made), 'skills')[1].message).toContain('With your 90 skills')
})

test('Node is missing, too old, or only under a version manager', () => {
  const made = trusted()
  const node = (...folders) => about(doctor(made, { PATH: folders.join(delimiter) }), 'node')[0]
  const managed = programs({}, join(made.home, '.nvm/versions/node/v22.1.0/bin'))
  const old = scratch()
  writeFiles(old, { node: '#!/bin/sh\necho v18.19.0\n' })
  expect(node(scratch())).toMatchObject({ level: 'problem', message: expect.stringContaining('no `node`') })
  expect(node(old)).toMatchObject({ level: 'problem', message: expect.stringContaining('18.19.0') })
  expect(node(managed)).toMatchObject({
    message: expect.stringContaining('nvm'),
    fix: expect.stringContaining('ln -s'),
  })
  expect(node(managed, programs()).level).toBe('ok')
})

test('off switches are problems, unless they have no effect', () => {
  const made = trusted()
  made.write({ '.kit/local.json': { skip: ['shaky', 'firm'] } })
  expect(about(doctor(made, { KIT_SKIP: 'Shaky' }), 'skips').map(({ level, message }) => [level, message])).toEqual([
    ['problem', 'KIT_SKIP turns Shaky off.'],
    ['problem', '.kit/local.json turns shaky off.'],
    ['note', '.kit/local.json names firm, which is required and stays on.'],
  ])
  made.write({ '.kit/local.json': '{"skip":' })
  expect(problems(doctor(made))).toEqual(['skips'])
})

test("a handler's failures count until it is installed anew", () => {
  const made = trusted()
  made.hook('claude', shellCall('ls'))
  made.hook('codex', shellCall('ls'))
  expect(about(doctor(made), 'failures')[0].message).toMatch(/^shaky failed 2 times.*in codex: out of order$/)
  utimesSync(made.path('.kit/runtime/handlers/shaky.cjs'), new Date(), new Date())
  expect(doctor(made).status).toBe(0)
})

test.each([
  ['its command', { '.kit/kit.yaml': 'agents: [claude]\nhooks:\n  own: { on: Stop, run: "true" }\n' }],
  ['its script', { 'own.sh': 'exit 0\n' }],
])('the failures of a `run:` handler stop counting once %s is mended', (_, mended) => {
  const made = installed({
    '.kit/kit.yaml': 'agents: [claude]\nhooks:\n  own: { on: Stop, run: sh own.sh }\n',
    'own.sh': 'exit 1\n',
  })
  made.hook('claude', { hook_event_name: 'Stop' })
  expect(about(doctor(made), 'failures')[0].message).toMatch(/^own failed 1 time/)
  made.write(mended)
  made.install()
  expect(about(doctor(made), 'failures')).toMatchObject([{ level: 'ok' }])
})

test('the failures of a `run:` handler still count when another handler is added', () => {
  const manifest = 'agents: [claude]\nhooks:\n  own: { on: Stop, run: sh own.sh }\n'
  const made = installed({ '.kit/kit.yaml': manifest, 'own.sh': 'exit 1\n' })
  made.hook('claude', { hook_event_name: 'Stop' })
  made.write({ '.kit/kit.yaml': `${manifest}  other: { on: Stop, run: "true" }\n` })
  made.install()
  expect(about(doctor(made), 'failures')).toMatchObject([{ message: expect.stringMatching(/^own failed 1 time/) }])
})

test("the failures of another kit's program count until that program is mended", () => {
  const made = installed({
    '.kit/kit.yaml': 'agents: [claude]\nextends: [../team]\n',
    'team/kit.yaml': 'hooks:\n  own: { on: Stop, run: sh bin/own.sh }\n',
    'team/bin/own.sh': 'exit 1\n',
  })
  made.hook('claude', { hook_event_name: 'Stop' })
  expect(about(doctor(made), 'failures')[0].message).toMatch(/^own failed 1 time/)
  made.write({ 'team/bin/own.sh': 'exit 0\n' })
  made.install()
  expect(about(doctor(made), 'failures')).toMatchObject([{ level: 'ok' }])
})

test('a damaged install is a problem too', () => {
  const made = trusted()
  made.remove('.kit/runtime/dispatcher.cjs')
  expect(about(doctor(made), 'files')).toMatchObject([{ level: 'problem', fix: 'Run `kit install`.' }])
})
