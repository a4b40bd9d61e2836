import { type SpawnSyncReturns, spawnSync } from 'node:child_process'
import { readFileSync, rmSync } from 'node:fs'
import path from 'node:path'
import { buildSync } from 'esbuild'
import { describe, expect, test } from 'vitest'
import { writeFiles } from '../support.ts'
import { commit, folder, git, ROOT, repository } from './scratch.ts'

const [BUNDLE] = buildSync({
  entryPoints: [path.join(ROOT, 'skills/review-changes/scripts/review.ts')],
  bundle: true,
  platform: 'node',
  write: false,
}).outputFiles

function review(cwd: string, args: string[], input = ''): SpawnSyncReturns<string> {
  const home = folder({ 'review.cjs': BUNDLE?.text ?? '' })
  const env = { ...process.env, TMPDIR: home }
  return spawnSync(process.execPath, [path.join(home, 'review.cjs'), ...args], { cwd, input, env, encoding: 'utf8' })
}

function prepare(cwd: string, ...args: string[]): { stdout: string; brief: string; added: string[] } {
  const { stdout, stderr } = review(cwd, ['prepare', ...args])
  expect(stderr).toBe('')
  const file = (label: string): string => {
    const name = new RegExp(`^${label}: (.*)`, 'm').exec(stdout)?.[1]
    return name ? readFileSync(name, 'utf8') : ''
  }
  return { stdout, brief: file('Brief'), added: file('Diff').match(/(?<=^\+)(?!\+\+).*/gm) ?? [] }
}

describe('prepare', () => {
  test('takes staged, unstaged and untracked work from a subfolder, and changes nothing', () => {
    const project = repository({ '.gitignore': '*.log', 'a.js': '', 'src/b.js': '' })
    writeFiles(project, {
      'a.js': 'staged\n',
      'src/b.js': 'unstaged\n',
      '-é x.js': 'untracked\n',
      'c.log': 'ignored\n',
    })
    git(project, 'add', 'a.js')
    const status = git(project, 'status', '--porcelain')
    const { added, brief } = prepare(path.join(project, 'src'), '--uncommitted', 'mind the locks')
    expect(added).toEqual(['staged', 'unstaged', 'untracked'])
    expect(brief).toMatch(/- "-é x.js"[\s\S]*mind the locks/)
    expect(git(project, 'status', '--porcelain')).toBe(status)
  })

  test('names an untracked file of secrets without showing it', () => {
    const project = repository()
    writeFiles(project, { '.env': 'secret\n', '.env.example': 'template\n' })
    const { added, brief } = prepare(project)
    expect(added).toEqual(['template'])
    expect(brief).toContain('- ".env"')
  })

  test('works before the first commit, and says when there is nothing', () => {
    const project = folder({ 'a.js': 'first\n' })
    git(project, 'init')
    expect(prepare(project).added).toEqual(['first'])
    expect(prepare(repository()).stdout).toMatch(/^Nothing to review/)
  })

  test('--base starts at the merge base, also when the local base lags its upstream', () => {
    const origin = repository({ 'a.js': 'old\n' })
    const project = folder()
    git(project, 'clone', origin, '.')
    commit(origin, { 'theirs.js': 'theirs\n' })
    git(project, 'fetch')
    git(project, 'checkout', '-b', 'feature', 'origin/main')
    commit(project, { 'mine.js': 'mine\n' })
    commit(origin, { 'a.js': 'later\n' })
    git(project, 'fetch')
    expect(prepare(project, '--base', 'main').added).toEqual(['mine'])
  })

  test('--commit takes one commit, a root commit too', () => {
    const project = repository({ 'a.js': 'root\n' })
    commit(project, { 'b.js': 'second\n' })
    expect(prepare(project, '--commit', 'HEAD~').added).toEqual(['root'])
    expect(prepare(project, '--commit', 'HEAD')).toMatchObject({
      added: ['second'],
      stdout: expect.stringMatching(/report .* --commit \w{40}/),
    })
  })

  test('instructions alone need no repository', () => {
    expect(prepare(folder(), 'check the parser').brief).toContain('check the parser')
  })

  test.each([['--base', 'nowhere'], ['--commit=--all'], ['--uncommitted', '--base', 'main'], ['--typo']])(
    'refuses %s',
    (...args) => {
      expect(review(repository(), ['prepare', ...args])).toMatchObject({ status: 2, stdout: '' })
    },
  )
})

describe('report', () => {
  const at = (file: string, start = 1, end = 2): object => ({
    code_location: { absolute_file_path: file, line_range: { start, end } },
  })
  const result = (project: string, findings: object[], overall = {}): string =>
    JSON.stringify({
      findings: findings.map((finding) => ({
        title: 'Off by one',
        body: 'The last row is lost.',
        confidence_score: 0.8,
        priority: 1,
        ...at(path.join(project, 'a.js')),
        ...finding,
      })),
      overall_correctness: 'patch is incorrect',
      overall_explanation: 'It drops a row.',
      overall_confidence_score: 0.9,
      ...overall,
    })
  const FILES = { 'a.js': 'one\ntwo\n' }

  test('prints findings by priority', () => {
    const project = repository(FILES)
    const text = result(project, [{ priority: 3 }, { priority: 0, title: '[P0] Crash' }])
    const { status, stdout } = review(project, ['report'], `\`\`\`json\n${text}\n\`\`\`\n`)
    expect(status).toBe(0)
    expect(stdout.match(/^\[P.*/gm)).toEqual(['[P0] Crash', '[P3] Off by one'])
    expect(stdout).toContain(`${project}/a.js:1-2 (confidence 0.8)`)
  })

  test('prints a clean result from a file, also as JSON', () => {
    const text = result('', [], { overall_correctness: 'patch is correct' })
    const project = folder({ 'result.json': text })
    expect(review(project, ['report', 'result.json']).stdout).toMatch(/patch is correct[\s\S]*No findings/)
    expect(JSON.parse(review(project, ['report', 'result.json', '--json']).stdout)).toEqual(JSON.parse(text))
  })

  test.each<[string, (project: string) => string]>([
    ['JSON', () => ''],
    ['JSON', () => 'Looks good to me!'],
    ['findings must be a list', () => 'null'],
    ['overall_correctness', (project) => result(project, [], { overall_correctness: 'fine' })],
    ['cannot be', (project) => result(project, [{}], { overall_correctness: 'patch is correct' })],
    ['overall_confidence_score', (project) => result(project, [], { overall_confidence_score: 90 })],
    ['priority', (project) => result(project, [{ priority: 'P1' }])],
    ['body', (project) => result(project, [{ body: ' ' }])],
    ['absolute_file_path', (project) => result(project, [at('a.js')])],
    ['absolute_file_path', (project) => result(project, [at(`${project}/missing.js`)])],
    ['absolute_file_path', (project) => result(project, [at(`${folder(FILES)}/a.js`)])],
    ['has 2 lines', (project) => result(project, [at(`${project}/a.js`, 2, 3)])],
    ['start <= end', (project) => result(project, [at(`${project}/a.js`, 2, 1)])],
  ])('a malformed result is never clean: %s', (problem, make) => {
    const project = repository(FILES)
    const expected = { status: 1, stdout: '', stderr: expect.stringContaining(problem) }
    expect(review(project, ['report'], make(project))).toMatchObject(expected)
  })

  test('with --commit, lines are checked in that commit', () => {
    const project = repository(FILES)
    rmSync(path.join(project, 'a.js'))
    expect(review(project, ['report'], result(project, [{}])).status).toBe(1)
    expect(review(project, ['report', '--commit', 'HEAD'], result(project, [{}])).status).toBe(0)
  })
})
