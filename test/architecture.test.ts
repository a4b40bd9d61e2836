import { readdirSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { expect, test } from 'vitest'
import { adapters } from '../adapters/index.ts'
import { repository } from './support.ts'

function sources(folder) {
  const names = readdirSync(join(repository, folder), { recursive: true }).filter((name) => name.endsWith('.ts'))
  expect(names).not.toEqual([])
  return names.map((name) => ({
    path: `${folder}/${name}`,
    text: readFileSync(join(repository, folder, name), 'utf8'),
  }))
}

function imports({ path, text }) {
  const named = [...text.matchAll(/(?:^(?:import|export|\})[^\n'`]* from |\bimport\()['`]([^'`]+)['`]/gm)].map(
    ([, target]) => target,
  )
  return named.map((target) => (target.startsWith('.') ? posix.join(posix.dirname(path), target) : target))
}

const offences = (folder, isAllowed) =>
  sources(folder).flatMap((file) =>
    imports(file).flatMap((target) => (isAllowed(target) ? [] : `${file.path} imports ${target}`)),
  )

test.each([
  ['system', /^(shell|kit|runtime|adapters|installer|hooks|scripts|bench)\//],
  ['shell', /^(kit|runtime|adapters|installer|hooks|scripts|bench)\//],
  ['kit', /^(runtime|adapters|installer|hooks|scripts|bench)\//],
  ['runtime', /^(adapters|installer|hooks|scripts|bench)\//],
  ['adapters', /^(installer|hooks|scripts|bench)\//],
  // `kit undo` shares the store of checkpoints with the handler that fills it.
  ['installer', /^(hooks(?!\/checkpoint\/store\/)|scripts|bench)\//],
])('imports flow one way from %s', (folder, forbidden) => {
  expect(offences(folder, (target) => !forbidden.test(target))).toEqual([])
})

test('the default handlers use only the public API', () => {
  expect(offences('hooks', (target) => /^(behavior-kit$|node:|hooks\/)/.test(target))).toEqual([])
})

test('nothing outside the adapters names an agent', () => {
  const naming = new RegExp(
    `['"/](${adapters.map(({ id }) => id).join('|')})['"/@]|\\b(${adapters.map(({ name }) => name.split(' CLI')[0]).join('|')})\\b`,
  )
  const named = ['system', 'shell', 'kit', 'runtime', 'installer', 'hooks']
    .flatMap(sources)
    .flatMap(({ path, text }) => (naming.test(text) ? `${path}: ${naming.exec(text)[0]}` : []))
  expect(named).toEqual([])
})

test("nothing outside the adapters knows an agent's tools or variables", () => {
  // A name that is one lower-case word, such as `bash` or `write`, is also plain English. `apply_patch` is a program too.
  const tools = adapters
    .flatMap(({ toolTable }) => Object.keys(toolTable))
    .filter((name) => /^\w*[A-Z_]\w*$/.test(name) && name !== 'apply_patch')
  const variables = adapters
    .flatMap(({ folders }) => Object.values(folders.movedBy ?? {}))
    .filter((name) => !name.startsWith('XDG'))
  const naming = new RegExp(`['"](${tools.join('|')})['"]|\\b(CLAUDE_\\w+|${variables.join('|')})\\b`, 'g')
  const named = ['system', 'shell', 'kit', 'runtime', 'installer', 'hooks']
    .flatMap(sources)
    .flatMap(({ path, text }) => (text.match(naming) ?? []).map((name) => `${path}: ${name}`))
  expect(named).toEqual([])
})

test('no two files export a type of the same name', () => {
  const names = ['system', 'shell', 'kit', 'runtime', 'adapters', 'installer', 'hooks']
    .flatMap(sources)
    .flatMap(({ text }) => text.match(/(?<=^export (?:interface|type|class) )\w+/gm) ?? [])
  expect(names).toContain('Verdict')
  expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([])
})

test('no import among the adapters leads in a circle, not even of types', () => {
  const imported = new Map(sources('adapters').map((file) => [file.path, imports(file)]))
  const [done, circles] = [new Set(), []]
  function follow(path, way) {
    if (way.includes(path)) circles.push([...way.slice(way.indexOf(path)), path].join(' > '))
    if (done.has(path)) return
    done.add(path)
    for (const next of imported.get(path) ?? []) follow(next, [...way, path])
  }
  for (const path of imported.keys()) follow(path, [])
  expect(circles).toEqual([])
})

test('the families and formats know no agent, and nothing is found by a computed file name', () => {
  expect(
    ['adapters/families', 'adapters/formats'].flatMap((folder) =>
      offences(folder, (target) => !target.startsWith('adapters/agents/')),
    ),
  ).toEqual([])
  expect(offences('adapters', (target) => !target.includes('${'))).toEqual([])
})

test('the package lock names no registry', () => {
  expect(readFileSync(join(repository, 'package-lock.json'), 'utf8')).not.toContain('"resolved"')
})
