import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { cli, denial, installed, project, repository, scratch, shellCall, writeFiles } from '../support.ts'
import { asGithub, committed, guard, published, refused, teamKit } from './support.ts'

test('a team kit goes from init to three projects, a restore, an update and a refusal', () => {
  const start = project({}, { name: 'acme' })
  expect(start.kit('init', '.').status).toBe(0)
  start.commit()
  start.git('tag', 'v1')
  const packs = scratch()
  const pack = start.start('npm', ['pack', '--offline', '--no-update-notifier', '--pack-destination', packs])
  expect(pack.status, pack.output).toBe(0)

  const url = `git+file://${start.dir}`
  const [web, api, docs] = [project(), project({ '.kit/AGENTS.md': 'Our own rule.\n' }), project()]
  asGithub(api, start, 'kit')
  expect(web.install(`${url}#v1`).stdout).toMatch(/^What will now run\n[\s\S]*new hooks\/no-prod from acme/)
  api.install('github:acme/kit#v1')
  docs.install(join(packs, 'acme-0.1.0.tgz'))
  for (const one of [web, api, docs]) {
    expect(denial(one.hook('claude', shellCall('./deploy --env prod')))).toContain('no-prod')
    expect(one.kit('check', '--rebuild').status).toBe(0)
    one.commit()
  }
  expect(api.read('AGENTS.md')).toContain('Our own rule.')

  start.write({ 'hooks/no-prod.ts': guard('staging') })
  start.commit()
  start.git('tag', '-f', 'v1')
  const fresh = project({ '.kit/kit.yaml': web.read('.kit/kit.yaml'), '.kit/lock.json': web.read('.kit/lock.json') })
  fresh.install('--frozen')
  expect(committed(fresh)).toEqual(committed(web))

  expect(web.kit('update', '--format', 'markdown').stdout).toMatch(
    /^### What will now run\n\n- changed `hooks\/no-prod`/,
  )
  expect(denial(web.hook('codex', shellCall('./deploy --env staging')))).toContain('No staging.')
  expect(denial(api.hook('codex', shellCall('./deploy --env staging')))).toBeUndefined()
  expect(web.kit('check', '--rebuild', '--require', url).status).toBe(0)

  api.edit('.kit/runtime/handlers/no-prod.cjs', (text) => `${text}\n// edited\n`)
  expect(api.kit('check')).toMatchObject({ status: 1, stdout: expect.stringContaining('no-prod.cjs') })
  web.edit('.kit/kit.yaml', (text) => `${text}disable: [hooks/no-prod]\n`)
  expect(refused(web, 'install')).toMatch(/kit.yaml:4: cannot disable hooks\/no-prod: the kit "acme" .* requires it/)
})

const page = readFileSync(join(repository, 'docs/rollout.md'), 'utf8')
const blocks = (language) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text)

test.skipIf(spawnSync('actionlint', ['-version']).error)("the guide's two workflows pass actionlint", () => {
  expect(blocks('yaml')).toHaveLength(2)
  for (const input of blocks('yaml'))
    expect(spawnSync('actionlint', ['-'], { input, encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' })
})

test("the guide's workflows push an update that passes their check", () => {
  const kit = published(teamKit())
  const origin = project()
  asGithub(origin, kit, 'kit')
  origin.install('github:acme/kit#v1')
  origin.commit()
  const runner = origin.clone()
  asGithub(runner, kit, 'kit')
  const temp = scratch()
  writeFiles(temp, {
    'bin/kit': `#!/bin/sh\nexec "${process.execPath}" "${cli}" "$@"\n`,
    'bin/gh': '#!/bin/sh\necho "gh $*" >&2\necho 0\n',
  })
  const env = { RUNNER_TEMP: temp, PATH: `${temp}/bin:${process.env.PATH}` }
  const [check, update] = blocks('yaml').map((text) => {
    const [{ steps }] = Object.values(parse(text).jobs)
    return () => runner.start('bash', ['-ec', steps.at(-1).run], { env })
  })
  expect(update()).toMatchObject({ status: 0, stderr: 'gh auth setup-git\n' })
  kit.release({ 'hooks/guard.ts': guard('live') })
  expect(update()).toMatchObject({ status: 0, stderr: expect.stringContaining('gh pr create') })
  expect(origin.git('show', 'kit-update:.kit/runtime/handlers/guard.cjs')).toContain('No live.')
  expect(readFileSync(join(temp, 'body.md'), 'utf8')).toContain('`hooks/guard`')
  expect(check().status).toBe(0)
})

test("the guide's Renovate pattern finds a source's tag", () => {
  const [pattern] = JSON.parse(blocks('json')[0]).customManagers[0].matchStrings
  expect({ ...new RegExp(pattern).exec('extends: ["github:acme/kit/web#v1.4.0"]')?.groups }).toEqual({
    depName: 'acme/kit',
    currentValue: 'v1.4.0',
  })
})

test("the guide's CODEOWNERS covers every file of an install that can run code", () => {
  const owned = blocks('text')[0]
    .trim()
    .split('\n')
    .map((line) => line.slice(1).replace(/\*? .*/, ''))
  const all = installed(
    { '.kit/kit.yaml': 'extends: [default]\nmcp: { docs: { command: docs } }\n' },
    '--agents',
    'all',
  )
  const paths = all.json('.kit/lock.json').entries.map(({ path }) => path)
  expect(paths.filter((path) => !/\.md$|ignore$/.test(path) && !owned.some((start) => path.startsWith(start)))).toEqual(
    [],
  )
})
