import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { afterAll, vi } from 'vitest'
import type { Event, Handler, Store, Tool, Verdict } from '../../kit/index.ts'
import { writeFiles } from '../support.ts'

/** A folder under the temp folder, removed after the test file, whose `home` becomes the home folder. */
export function scratchHome(): string {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'kit-guards-')))
  afterAll(() => rmSync(root, { recursive: true, force: true }))
  const home = path.join(root, 'home')
  mkdirSync(home)
  vi.stubEnv('HOME', home)
  return home
}

export function git(folder: string, ...args: string[]): void {
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd: folder,
    stdio: 'pipe',
  })
}

/** A repository with one commit and nothing else. */
export function cleanProject(folder: string): string {
  writeFiles(folder, {
    '.gitignore': 'node_modules/\ndist/\n/artifacts/\n.env\n',
    'README.md': '# App\n',
    'docs/logo.svg': '<svg/>\n',
    'src/index.ts': 'export {}\n',
    'src/util.ts': 'export {}\n',
    'packages/api/index.ts': 'export {}\n',
  })
  git(folder, 'init', '-q', '-b', 'main')
  git(folder, 'add', '.')
  git(folder, 'commit', '-qm', 'Start')
  return folder
}

/** Gives a clean project something of each kind to lose: a branch, a stash, an edit, untracked and ignored files. */
export function addWork(folder: string): string {
  git(folder, 'switch', '-qc', 'unmerged')
  git(folder, 'commit', '-qm', 'Try', '--allow-empty')
  git(folder, 'switch', '-q', 'main')
  writeFiles(folder, { 'README.md': '# Stashed\n' })
  git(folder, 'stash', '-q')
  writeFiles(folder, {
    'src/index.ts': 'export const a = 1\n',
    'notes.txt': 'idea\n',
    'dist/a.js': '',
    'artifacts/a': '',
  })
  return folder
}

export function shell(command: string): Partial<Tool> {
  return { kind: 'shell', command }
}

/** A handler's answer to a tool call. The call is only described, never made. */
export function judge<Options>(
  handler: Handler<'PreToolUse', Options>,
  project: string,
  tool: Partial<Tool>,
  more: Partial<Event<'PreToolUse', Options>> = {},
): Verdict | undefined {
  const store: Store = { get: () => undefined, set: () => {}, update: (_, change) => change(undefined) }
  return handler({
    type: 'PreToolUse',
    tool: { kind: 'other', name: 'tool', input: {}, paths: [], ...tool },
    agent: 'test',
    session: 'one',
    project,
    cwd: project,
    attended: true,
    raw: {},
    options: {} as Options,
    store: { session: store, project: store },
    hookFiles: [],
    timeout: 60_000,
    ...more,
  }) as Verdict | undefined
}
