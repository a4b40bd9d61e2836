import { mkdirSync, symlinkSync } from 'node:fs'
import { win32 } from 'node:path'
import { describe, expect, test } from 'vitest'
import { adapters } from '../../adapters/index.ts'
import { hookCommand } from '../../adapters/shared/hook-command.ts'
import { EVENTS } from '../../kit/event.ts'
import { absolutePath, isInside, relativePath } from '../../kit/paths.ts'
import { denial, installed, project, projectAt, promptCall, shellCall } from '../support.ts'

const KIT = {
  '.kit/kit.yaml': 'agents: [claude, codex]\nhooks: { where: { on: PreToolUse, blocks: true } }',
  '.kit/hooks/where.ts': 'export default ({ project }) => ({ deny: `<${project}>` })',
  'packages/web/keep': '',
}

describe.each(['claude', 'codex'])('the hook command of %s', (agent) => {
  const from = (p, start) => p.hook(agent, shellCall('ls'), { cwd: start })

  test('runs from a subfolder, in a path with spaces, without git and under either module type', () => {
    for (const type of ['module', 'commonjs']) {
      const p = project({ ...KIT, 'package.json': { type } }, { git: type === 'module', name: "A B (x) & $y's" })
      p.install()
      expect(denial(from(p, p.path('packages/web')))).toContain(`<${p.dir}>`)
    }
  })

  test('runs while package.json has a merge conflict', () => {
    const p = installed(KIT)
    p.write({ 'package.json': '<<<<<<< ours\n{' })
    expect(denial(from(p, p.dir))).toContain(`<${p.dir}>`)
  })

  test('runs in a project that is a subfolder of a repository', () => {
    const outer = project()
    const p = projectAt(outer.path('app'), outer.home)
    p.write(KIT)
    p.install()
    expect(denial(from(p, p.path('packages/web')))).toContain(`<${p.dir}>`)
  })

  test("runs a work tree's own copy, and is silent on a branch without a kit", () => {
    const p = project({ 'a.txt': '' })
    p.commit()
    p.git('worktree', 'add', '-q', 'old')
    p.write({ ...KIT, '.gitignore': 'old\nnew\n', 'old/.kit/local.json': '{}' })
    p.install()
    p.commit()
    p.git('worktree', 'add', '-q', 'new')
    p.remove('.kit/runtime')
    expect(denial(from(p, p.path('new/packages')))).toContain(`<${p.path('new')}>`)
    expect(from(p, p.path('old'))).toMatchObject({ status: 0, output: '' })
  })

  test.each(['.kit/runtime', '.kit/runtime/manifest.json', '.kit/runtime/agents'])(
    'denies without %s, and lets a prompt through',
    (path) => {
      const p = installed(KIT)
      p.remove(path)
      expect(denial(from(p, p.dir))).toContain('run kit install')
      expect(Object.keys(p.hook(agent, promptCall('hi')).json)).toEqual(['systemMessage'])
    },
  )

  test("runs in a teammate's clone", () => {
    const p = installed(KIT)
    p.commit()
    const other = p.clone()
    expect(denial(from(other, other.dir))).toContain(`<${other.dir}>`)
  })
})

test('Claude Code goes by where it started, not by where the model has moved', () => {
  const p = installed(KIT)
  mkdirSync(p.path('vendor/.git'), { recursive: true })
  expect(
    denial(p.hook('claude', shellCall('ls'), { cwd: p.path('vendor'), env: { CLAUDE_PROJECT_DIR: p.dir } })),
  ).toContain(`<${p.dir}>`)
})

test('a project that is reached through a link is the same project', () => {
  const p = installed(KIT)
  const link = project().path('link')
  symlinkSync(p.dir, link)
  expect(denial(p.hook('claude', shellCall('ls'), { env: { CLAUDE_PROJECT_DIR: link } }))).toContain(`<${p.dir}>`)
})

test('compiled code is never taken for other code of the same length', () => {
  const p = installed(KIT)
  expect(denial(p.hook('claude', shellCall('ls')))).toContain(`<${p.dir}>`)
  p.edit('.kit/runtime/handlers/where.cjs', (text) => text.replace('`<$', '`[$'))
  expect(denial(p.hook('claude', shellCall('ls')))).toContain(`[${p.dir}>`)
})

test("Codex's entries never change, since a change would void each user's trust", () => {
  expect(installed(KIT).json('.codex/hooks.json').hooks.PreToolUse).toEqual([
    {
      matcher: '.*',
      hooks: [
        {
          type: 'command',
          timeout: 600,
          command:
            "node --v8-pool-size=1 -e \"var p=require('path'),f=require('fs'),m={},d=p.resolve('.');for(;;d=p.dirname(d))if(f.existsSync(d+'/.kit/kit.yaml')||f.existsSync(d+'/.git')||d==p.dirname(d))break;if(f.existsSync(d+'/.kit/kit.yaml'))try{Function('module','require','__dirname',f.readFileSync(d+'/.kit/runtime/hook.cjs','utf8'))(m,require,d+'/.kit/runtime');m.exports.main('codex','PreToolUse')}catch(e){console.log(JSON.stringify({'hookSpecificOutput':{'hookEventName':'PreToolUse','permissionDecision':'deny','permissionDecisionReason':'[kit] .kit/runtime/hook.cjs is missing or broken, so no handler can run. Restore it from git, or run kit install.'}}))}\"",
        },
      ],
    },
  ])
})

describe('on Windows', () => {
  const root = 'C:\\Users\\A B (x)\\app'
  const commands = adapters
    .filter((adapter) => typeof adapter.encode({ deny: 'x' }, 'PreToolUse') === 'string')
    .flatMap((adapter) => EVENTS.filter((event) => adapter.events[event]).map((event) => hookCommand(adapter, event)))

  test('no command holds a character that cmd or PowerShell would read inside double quotes', () => {
    expect(commands.length).toBeGreaterThan(30)
    for (const command of commands) expect(command).toMatch(/^node --v8-pool-size=1 -e "[^"$`%!\\\n]+"$/)
  })

  test('the command finds the project from a subfolder', () => {
    const loaded = []
    const modules = {
      path: { ...win32, resolve: () => `${root}\\src\\deep` },
      fs: {
        existsSync: (path) => win32.normalize(path) === `${root}\\.kit\\kit.yaml`,
        readFileSync: (path) => loaded.push(win32.normalize(path)) && 'module.exports = { main() {} }',
      },
    }
    new Function('require', commands[0].split('"')[1])((id) => modules[id])
    expect(loaded).toEqual([`${root}\\.kit\\runtime\\hook.cjs`])
  })

  test('paths compare without regard to case or slashes', () => {
    expect(absolutePath(root, 'src/a.ts', win32)).toBe(`${root}\\src\\a.ts`)
    expect(relativePath(root, 'c:\\users\\a b (x)\\app\\src\\a.ts', win32)).toBe('src/a.ts')
    expect([`${root}\\..x`, `${root}2`, 'D:\\app'].map((path) => isInside(root, path, win32))).toEqual([
      true,
      false,
      false,
    ])
  })
})
