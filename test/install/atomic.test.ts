import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { cli, project, repository, scratch, skill } from '../support.ts'

const preload = ['--require', join(repository, 'test/install/interrupt.cjs')]
const FILES = {
  '.claude/settings.json': '{ "model": "x" }\n',
  '.codex/config.toml': 'model = "x"\n',
  'AGENTS.md': 'Mine.\n',
  '.kit/kit.yaml': 'agents: [claude, codex]\nhooks: { h: { on: Stop, run: "true" } }\n',
  '.kit/AGENTS.md': 'Ours.\n',
  '.kit/skills/a/SKILL.md': skill('a'),
}

/** A project that can be put back to how it is now, and how it is before and after `command`. */
function rehearsed(command, prepare = () => {}, files = FILES) {
  const p = project(files)
  prepare(p)
  const [base, saved] = [join(p.dir, '..'), join(scratch(), 'saved')]
  cpSync(base, saved, { recursive: true })
  const before = p.snapshot()
  const run = (env) => p.start(process.execPath, [...preload, cli, command], { env })
  const started = Date.now()
  const writes = Number(/writes: (\d+)/.exec(run().stderr)[1])
  const duration = Date.now() - started
  const after = p.snapshot()
  return {
    p,
    run,
    writes,
    duration,
    before,
    after,
    reset() {
      for (const folder of [p.dir, p.home]) rmSync(folder, { recursive: true })
      cpSync(saved, base, { recursive: true })
    },
    expectWhole(label) {
      const now = p.snapshot()
      for (const path of new Set([...Object.keys(before), ...Object.keys(now)])) {
        if (!path.includes('.kit-staged')) expect([before[path], after[path]], `${path}, ${label}`).toContain(now[path])
      }
      expect(p.kit(command).status, label).toBe(0)
      expect(p.snapshot(), label).toEqual(after)
    },
  }
}

const changeKit = (p) => {
  p.install()
  p.remove('.kit/skills/a')
  p.write({
    '.kit/AGENTS.md': 'Changed.\n',
    '.kit/skills/b/SKILL.md': skill('b'),
    '.kit/kit.yaml': 'agents: [claude]\nmcp: { a: { command: a } }',
  })
}

describe.each([
  ['a first install', 'install', undefined],
  ['a changed install', 'install', changeKit],
  ['an uninstall', 'uninstall', (p) => p.install()],
])('%s', (_, command, prepare) => {
  test('killed at each write in turn is completed by the next run', { timeout: 600_000 }, () => {
    const { run, writes, reset, expectWhole } = rehearsed(command, prepare)
    expect(writes).toBeGreaterThan(20)
    for (let at = 1; at <= writes; at++) {
      reset()
      expect(run({ FAULT: 'kill', FAULT_AT: `${at}` }).status).toBe(null)
      expectWhole(`write ${at}`)
    }
  })
})

test('a full disk at any write leaves nothing behind, or is completed by the next run', { timeout: 600_000 }, () => {
  const { p, run, writes, before, reset, expectWhole } = rehearsed('install')
  for (let at = 1; at <= writes; at++) {
    reset()
    const { status, stderr } = run({ FAULT: 'full', FAULT_AT: `${at}` })
    expect(stderr).toContain('ENOSPC')
    if (status === 2) expect(p.snapshot()).toEqual(before)
    expectWhole(`write ${at}`)
  }
})

test('real kills at random moments lose nothing', { timeout: 900_000 }, async () => {
  const skills = Object.fromEntries(
    Array.from({ length: 15 }, (_, n) => [`.kit/skills/s${n}/SKILL.md`, skill(`s${n}`)]),
  )
  const { p, duration, reset, expectWhole } = rehearsed('install', undefined, { ...FILES, ...skills })
  const wanted = Number(process.env.KIT_TEST_KILLS ?? 200)
  let kills = 0
  for (const share of fc.sample(fc.noBias(fc.integer({ min: 300, max: 1000 })), { seed: 9, numRuns: wanted * 20 })) {
    reset()
    const child = spawn(process.execPath, [cli, 'install'], { cwd: p.dir, env: p.env, stdio: 'ignore' })
    setTimeout(() => child.kill('SIGKILL'), (duration * share) / 1000)
    const [, signal] = await once(child, 'exit')
    if (!signal) continue
    expectWhole(`kill ${kills}`)
    if (++kills === wanted) break
  }
  expect(kills).toBe(wanted)
})

test('a file that changes between plan and write is not overwritten', () => {
  const { p, run, writes, reset } = rehearsed('install')
  for (const at of [5, writes >> 1, writes - 12]) {
    reset()
    const { status, stderr } = run({ FAULT: 'edit', FAULT_AT: `${at}`, FAULT_FILE: p.path('AGENTS.md') })
    expect(status).toBeGreaterThan(1)
    expect(stderr).toContain('changed while kit was working')
    p.install()
    expect(p.read('AGENTS.md')).toMatch(/^Mine\.\n\nMeanwhile\.\n.*Ours\./s)
  }
})

test('a read-only file stops the run before anything is written', () => {
  const p = project(FILES)
  chmodSync(p.path('AGENTS.md'), 0o444)
  const before = p.snapshot()
  expect(p.kit('install')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('AGENTS.md: this file is read-only'),
  })
  expect(p.snapshot()).toEqual(before)
})

test('installs at once do not mix', async () => {
  const { p, after, reset } = rehearsed('install')
  reset()
  const runs = Array.from({ length: 6 }, () =>
    once(spawn(process.execPath, [cli, 'install'], { cwd: p.dir, env: p.env, stdio: 'ignore' }), 'exit'),
  )
  expect((await Promise.all(runs)).map(([status]) => status)).toEqual([0, 0, 0, 0, 0, 0])
  expect(p.snapshot()).toEqual(after)
})
