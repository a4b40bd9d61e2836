// The examples in the manual, run as a new user would.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { cli, denial, installed, project, repository, shellCall } from '../support.ts'

const read = (page) => readFileSync(join(repository, page), 'utf8')
const blocks = (page, language) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)].flatMap(([, tag, text]) => (tag === language ? text : []))

function runAll(p, script) {
  const { status, output } = p.start('/bin/sh', ['-ec', `kit() { node "$CLI" "$@"; }\n${script}`], {
    env: { CLI: cli },
  })
  expect(status, output).toBe(0)
  return output
}

test('the commands page', () => {
  const output = runAll(project(), blocks('docs/commands.md', 'sh').join(''))
  for (const part of ['Dry run', 'The files match', 'git-force-push', 'no objection', 'kit orientation'])
    expect(output).toContain(part)
})

test('the kit format page', () => {
  const [manifest] = blocks('docs/kit-format.md', 'yaml')
  const p = installed({ '.kit/kit.yaml': manifest, '.kit/hooks/no-prod.ts': blocks('docs/handlers.md', 'ts')[0] })
  expect(Object.keys(p.json('.mcp.json').mcpServers)).toEqual(['docs', 'tickets'])
})

test('the handlers page', () => {
  const [noProd, noPublish] = blocks('docs/handlers.md', 'ts')
  const p = project({ '.kit/kit.yaml': blocks('docs/handlers.md', 'yaml')[0], '.kit/hooks/no-prod.ts': noProd })
  expect(runAll(p, blocks('docs/handlers.md', 'sh')[0])).toContain('Production is deployed from CI.')
  p.write({ '.kit/hooks/no-prod.ts': noPublish })
  p.install()
  expect(
    ['sudo npm publish', 'echo npm publish'].map((command) => Boolean(denial(p.hook('claude', shellCall(command))))),
  ).toEqual([true, false])
})

test('the README shows real output', () => {
  const p = project()
  const env = { COLUMNS: '80' }
  const words = (text) => text.replaceAll(p.dir, '~/app').replace(/\s+/g, ' ')
  const real = words(p.install({ env }).stdout + p.kit('audit', { env }).stdout)
  const shown = blocks('README.md', 'console')
    .join('')
    .split('\n')
    .filter((line) => line.trim() && !/^(\$|\.\.\.)/.test(line))
  expect(shown.length).toBeGreaterThan(15)
  for (const line of shown) expect(real).toContain(words(line).trim())
})

test('every link leads to a file, and the README lists every page', () => {
  const pages = readdirSync(join(repository, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`)
  for (const page of ['README.md', 'CONTRIBUTING.md', ...pages]) {
    for (const [, target] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g))
      expect(existsSync(join(repository, dirname(page), target)), `${page}: ${target}`).toBe(true)
  }
  for (const page of pages) expect(read('README.md')).toContain(`(${page})`)
})
