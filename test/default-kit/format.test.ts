import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { Conversation, folder, has, ROOT, repository } from './scratch.ts'

function withPackages(files: Record<string, string>): string {
  const project = repository({ '.gitignore': 'node_modules\nbuilt/\n', ...files })
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(project, 'node_modules'))
  return project
}

function afterEdit(project: string, file: string, text: string): string {
  expect(new Conversation(project, ['format']).edited(file, text)).toEqual({})
  return readFileSync(path.join(project, file), 'utf8')
}

/** A project whose Prettier is `script`. */
function withFormatter(script: string): string {
  return folder({
    '.prettierrc': '{}',
    'node_modules/prettier/package.json': '{"bin":"cli.cjs"}',
    'node_modules/prettier/cli.cjs': script,
  })
}

interface Case {
  name: string
  program: string
  config: Record<string, string>
  ending: string
  messy: string
  tidy: string
}
const JS = { program: 'node', ending: 'js', messy: 'f( 1 )', tidy: 'f(1);\n' }
const PYTHON = { ending: 'py', messy: 'f( 1 )', tidy: 'f(1)\n' }
const CASES: Case[] = [
  { ...JS, name: 'Prettier', config: { '.prettierrc': '{}', '.prettierignore': 'vendor\n' } },
  { ...JS, name: 'Biome', config: { 'biome.json': '{"files":{"includes":["**","!vendor"]}}' } },
  { ...PYTHON, name: 'Ruff', program: 'ruff', config: { 'ruff.toml': 'extend-exclude = ["vendor"]\n[format]\n' } },
  {
    ...PYTHON,
    name: 'Black',
    program: 'black',
    config: { 'pyproject.toml': "[tool.black]\nextend-exclude = '''\n  ^/vendor/  # theirs\n'''\n" },
  },
  {
    name: 'gofmt',
    program: 'gofmt',
    config: { 'go.mod': '' },
    ending: 'go',
    messy: 'package   a',
    tidy: 'package a\n',
  },
  {
    name: 'rustfmt',
    program: 'rustfmt',
    config: { 'rustfmt.toml': 'ignore = ["vendor"]', 'Cargo.toml': '[package]\nedition = "2021"' },
    ending: 'rs',
    messy: 'async fn f( ){}',
    tidy: 'async fn f() {}\n',
  },
  {
    name: 'clang-format',
    program: 'clang-format',
    config: { '.clang-format': 'BasedOnStyle: LLVM', '.clang-format-ignore': 'vendor/*\n' },
    ending: 'c',
    messy: 'int  a ;\n',
    tidy: 'int a;\n',
  },
]

describe.each(CASES)('$name', ({ program, config, ending, messy, tidy }) => {
  test.skipIf(!has(program))('formats an edited file, unless it is ignored or not configured', () => {
    const project = withPackages(config)
    expect(afterEdit(project, `src/-a $(b).${ending}`, messy)).toBe(tidy)
    expect(afterEdit(project, `vendor/a.${ending}`, messy)).toBe(messy)
    expect(afterEdit(project, `built/a.${ending}`, messy)).toBe(messy)
    expect(afterEdit(withPackages({}), `a.${ending}`, messy)).toBe(messy)
  })
})

test('the nearest configuration wins, and ignore files above it still hold', () => {
  const project = withPackages({
    'biome.json': '{}',
    'web/.prettierrc': '{"semi":false}',
    '.prettierignore': 'web/old.js',
  })
  expect(afterEdit(project, 'web/a.js', JS.messy)).toBe('f(1)\n')
  expect(afterEdit(project, 'web/old.js', JS.messy)).toBe(JS.messy)
})

test('leaves the file alone when the formatter is missing, rejects it or prints nothing', () => {
  expect(afterEdit(folder({ '.prettierrc': '{}' }), 'a.js', JS.messy)).toBe(JS.messy)
  expect(afterEdit(withPackages({ '.prettierrc': '{}' }), 'a.js', 'f( 1')).toBe('f( 1')
  expect(afterEdit(withFormatter(''), 'a.js', JS.messy)).toBe(JS.messy)
})

test('does not overwrite an edit made while the formatter ran', () => {
  const project = withFormatter('require("fs").writeFileSync("a.js", "parallel"); console.log("formatted")')
  expect(afterEdit(project, 'a.js', JS.messy)).toBe('parallel')
})

test('skips deleted files, folders, other encodings and files outside the project', () => {
  const project = withFormatter('console.log("formatted")')
  const outside = path.join(folder({ 'a.js': 'theirs' }), 'a.js')
  const latin = Buffer.from('// é', 'latin1')
  writeFileSync(path.join(project, 'latin.js'), latin)
  mkdirSync(path.join(project, 'folder.js'))
  symlinkSync(outside, path.join(project, 'link.js'))
  const paths = ['gone.js', 'folder.js', 'latin.js', 'link.js', outside]
  expect(new Conversation(project, ['format']).tool('PostToolUse', { kind: 'edit', paths })).toEqual({})
  expect(readFileSync(path.join(project, 'latin.js'))).toEqual(latin)
  expect(readFileSync(outside, 'utf8')).toBe('theirs')
})

test('stops a slow formatter in time, and tells the person once', () => {
  const chat = new Conversation(withFormatter('setTimeout(() => {}, 60_000)'), ['format'], { timeout: 400 })
  expect(chat.edited('a.js').warn).toContain('ran out of time')
  expect(chat.edited('a.js')).toEqual({})
})
