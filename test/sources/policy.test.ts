import { rmSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { hashOf } from '../../kit/text.ts'
import { installed, project, skill } from '../support.ts'
import { editLock, guard, published, refused, teamKit } from './support.ts'

function layers() {
  const org = published(
    teamKit('mcp: { docs: { command: docs } }\nrequired: [hooks/guard, skills/ship, rules/acme, mcp/docs]\n'),
  )
  const team = published({
    'kit.yaml': `name: team\nextends: ["${org.spec}"]\n`,
    'skills/plan/SKILL.md': skill('plan'),
  })
  return { org, team }
}

test('a kit that is reached twice loads once, and audit says where each item is from', () => {
  const { org, team } = layers()
  const user = installed({}, team.spec, `${org.url}/#main`)
  expect(user.read('AGENTS.md').match(/Acme rule one/g)).toHaveLength(1)
  expect(user.kit('audit').stdout).toMatch(/from acme\n +ship.*from team\n +plan/s)
})

test('nothing further down gets round `required`', () => {
  const { team } = layers()
  const attempts = [
    ...['hooks/guard', 'skills/ship', 'rules/acme', 'mcp/docs'].map((item) => [`disable: [${item}]`]),
    ...['mode: warn', 'agents: [pi]', 'tools: [read]', 'timeout: 1ms', 'on: Stop, run: "true"'].map((keys) => [
      `hooks: { guard: { ${keys} } }`,
    ]),
    ['hooks: { guard: { on: PreToolUse } }', { '.kit/hooks/guard.ts': guard('nothing') }],
    ['', { '.kit/skills/ship/SKILL.md': skill('ship', 'Mine.') }],
    ['mcp: { docs: { command: mine } }'],
    ['accept: [hooks/guard]'],
  ]
  for (const [line, files] of attempts) {
    const user = project({ '.kit/kit.yaml': `extends: ["${team.spec}"]\n${line}\n`, ...files })
    expect(refused(user, 'install'), line).toMatch(/the kit "acme" .* requires it/)
  }
})

test("check fails where the project's own skill or server takes the place of a required one", () => {
  const { org } = layers()
  const own = {
    '.claude/skills/ship/SKILL.md': skill('ship', 'Mine.'),
    '.mcp.json': { mcpServers: { docs: { command: 'mine' } } },
  }
  const { status, stdout } = installed(own, org.spec).kit('check')
  expect(status).toBe(1)
  expect(stdout).toMatch(/"acme" requires skills\/ship[\s\S]*"acme" requires mcp\/docs/)
})

test('--require follows extends, at any ref, and believes neither a pick nor the lock', () => {
  const { org, team } = layers()
  const nested = installed({}, team.spec)
  nested.commit()
  expect(nested.clone().kit('check', '--require', `${org.url}#v9`, '--require', team.url).status).toBe(0)
  expect(nested.kit('check', '--require', 'default').status).toBe(1)
  for (const picker of [installed({}, org.spec, '--skills', 'ship'), installed({}, team.spec, '--skills', 'plan')])
    expect(picker.kit('check', '--require', org.url)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('is required'),
    })

  const dropped = installed({}, published({ 'kit.yaml': '' }).spec)
  editLock(dropped, ({ sources, resolved }) => {
    Object.assign(sources, nested.json('.kit/lock.json').sources)
    resolved.layers.unshift(org.spec)
  })
  expect(dropped.kit('check', '--require', org.url).status).toBe(1)

  rmSync(team.dir, { recursive: true })
  expect(nested.clone().kit('check', '--require', org.url)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('could not be read'),
  })
})

const HANDLER = '.kit/runtime/handlers/guard.cjs'
const runtimeOf = (lock) => lock.entries.find(({ path }) => path === '.kit/runtime')
const slip = (user, path = HANDLER) => {
  user.write({ [path]: guard('nothing') })
  return hashOf(guard('nothing'))
}

test.each(
  Object.entries({
    'a handler and its hash': (user, lock) =>
      Object.assign(runtimeOf(lock).files, { 'handlers/guard.cjs': slip(user) }),
    "the run time and kit's own hash": (user, lock) => {
      runtimeOf(lock).files['hook.cjs'] = slip(user, '.kit/runtime/hook.cjs')
      lock.kit.hash = 'another'
    },
    'a file that the lock does not list': (user) => slip(user, '.kit/runtime/node_modules/x/index.js'),
    'an added entry': (user, lock) =>
      lock.entries.push({ kind: 'file', path: '.pi/x.js', items: [], agents: [], file: slip(user, '.pi/x.js') }),
    "a script passed off as the user's": (user, lock) => {
      const entry = lock.entries.find(({ path }) => path === '.claude/skills/ship')
      entry.files['scripts/run.sh'] = slip(user, '.claude/skills/ship/scripts/run.sh')
      entry.theirs = true
    },
    'a link in place of a handler': (user, lock) => {
      user.remove(HANDLER)
      slip(user, 'mine.cjs')
      symlinkSync('../../../mine.cjs', user.path(HANDLER))
      delete runtimeOf(lock).files['handlers/guard.cjs']
    },
  }),
)('--rebuild catches %s, and writes nothing', (_, tamper) => {
  const user = installed({}, published(teamKit()).spec)
  editLock(user, (lock) => tamper(user, lock))
  const before = user.snapshot()
  const { status, output } = user.kit('check', '--rebuild')
  expect(status, output).toBe(1)
  expect(user.snapshot()).toEqual(before)
})
