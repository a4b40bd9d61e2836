import { expect, test } from 'vitest'
import { Conversation, folder, repository } from './scratch.ts'

const FILES = { 'package.json': '{"scripts":{"test":"x"}}', '.gitignore': 'dist/\n' }

const started = (files: Record<string, string> = FILES, options = {}): Conversation =>
  new Conversation(repository(files), ['verify-done'], { options })

test('sends the agent back once for unchecked code, and again only after more edits', () => {
  const chat = started()
  expect(chat.send('Stop')).toEqual({})
  chat.edited('src/a.js')
  expect(chat.send('Stop').deny).toMatch(/"src\/a.js".*`npm test`/)
  expect(chat.send('Stop')).toEqual({})
  chat.ran('npm test && sed -i s/a/b/ src/a.js')
  expect(chat.send('Stop').deny).toBeDefined()
})

test.each([
  ['npm test', true],
  ['CI=1 pnpm --filter web run test:unit 2>&1 | tail', true],
  ['sed -i s/a/b/ a.js && npm t', true],
  ['npm test > result.txt', true],
  ['npx vitest run a.test.js', true],
  ['./node_modules/.bin/jest', true],
  ['node --test', true],
  ['uv run python -m pytest -q', true],
  ['cargo +nightly test', true],
  ['go vet ./...', true],
  ['make -j4 check', true],
  ['./gradlew :app:test', true],
  ['./scripts/test.sh', true],
  ['./gradlew :app:testDebugUnitTest', true],
  ['yarn workspace web jest', true],
  ['coverage run -m pytest', true],
  ['docker compose exec -T app npm test', true],
  ['docker compose logs app', false],
  ['echo npm test', false],
  ['git commit -m "make test"', false],
  ['npm install vitest', false],
  ['pytest --version', false],
  ['test -f a.js', false],
  ['npm run dev', false],
])('%s is a check: %s', (command, isCheck) => {
  const chat = started()
  chat.edited('a.js')
  chat.ran(command, {})
  expect(chat.send('Stop').deny === undefined).toBe(isCheck)
})

test.each([
  ["sed -n '1,9p' a.js | head && git status", false],
  ["sed -n '1,9p' -i a.js", true],
  ['cat a.js | tee b.js', true],
  ['cd src; echo x > b.js', true],
])('%s changes code: %s', (command, changes) => {
  const chat = started()
  chat.ran(command)
  expect(chat.send('Stop').deny !== undefined).toBe(changes)
})

test('is silent for prose, ignored files, failed edits, outside files and projects without checks', () => {
  const chat = started()
  for (const file of ['README.md', 'dist/a.js']) chat.edited(file)
  chat.tool('PostToolUse', { kind: 'edit', paths: ['a.js'], failed: true })
  chat.tool('PostToolUse', { kind: 'edit', paths: [`${folder()}/a.js`] })
  expect(chat.send('Stop')).toEqual({})
  const bare = started({})
  bare.edited('a.js')
  expect(bare.send('Stop')).toEqual({})
})

test('names the checks of the nearest manifest, in the language of the file', () => {
  const chat = started({ ...FILES, 'api/go.mod': '', 'api/package.json': FILES['package.json'] })
  chat.edited('api/cmd/main.go')
  expect(chat.send('Stop').deny).toContain('has `go test ./...`, `go vet ./...` (in "api").')
})

test.each([
  ['web/a.ts', { 'web/package.json': '{"scripts":{"test:unit":"x"}}' }, '`pnpm run test:unit` (in "web")'],
  ['site/a.py', { 'site/manage.py': '' }, '`python manage.py test` (in "site")'],
  ['c/a.c', { 'c/Makefile': 'all test: a\n' }, '`make test` (in "c")'],
  ['py/a.py', { 'py/pyproject.toml': '' }, undefined],
])('in a monorepo, %s is checked by its own package', (file, files, checks) => {
  const chat = started({ 'package.json': '{"packageManager":"pnpm@9.0.0","scripts":{"test":"x"}}', ...files })
  chat.edited(file)
  expect(/has (.*?)\. Run/.exec(chat.send('Stop').deny ?? '')?.[1]).toBe(checks)
})

test('a project can name its own commands', () => {
  const chat = started({}, { commands: ['.ci/run'] })
  chat.edited('a.js')
  expect(chat.send('Stop').deny).toContain('`.ci/run`')
  chat.edited('a.js')
  chat.ran('.ci/run 2>&1|tail')
  expect(chat.send('Stop')).toEqual({})
})
