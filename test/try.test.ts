import { expect, test } from 'vitest'
import { agentIds } from '../adapters/index.ts'
import { project, snapshot } from './support.ts'

test('shows the verdict and what each agent would be sent, and leaves nothing behind', () => {
  const p = project({ 'a.txt': 'work' })
  const before = [p.snapshot(), snapshot(p.home)]
  const { verdict, agents } = p.kit('try', 'shell-guard', '--shell', 'git reset --hard', '--json').json
  expect(verdict.deny).toContain('git-reset')
  expect(agents.map(({ agent }) => agent)).toEqual(agentIds)
  for (const { sent } of agents) expect(JSON.stringify(sent)).toContain('git-reset')
  expect(p.kit('try', 'shell-guard', '--shell', 'ls').stdout).toContain('no objection')
  expect([p.snapshot(), snapshot(p.home)]).toEqual(before)
})

test('sends a prompt before the tool', () => {
  const tried = (...flags) =>
    project().kit('try', 'clarity-lock', '--edit', 'a.txt', '--json', ...flags).json.verdict.deny
  expect([tried(), tried('--prompt', 'goal: add a.txt')]).toEqual([expect.stringContaining('a.txt'), undefined])
})

test("runs a kit's handler as it is written now", () => {
  const p = project({
    'kit.yaml': 'hooks: { echo: { on: UserPromptSubmit } }',
    'hooks/echo.ts': 'export default ({ prompt }) => ({ context: prompt })',
  })
  expect(p.kit('try', 'echo', '--prompt', 'Hello.', '--json').json.verdict).toEqual({ context: 'Hello.' })
  expect(p.kit('try', 'ecco').stderr).toContain('Did you mean "echo"?')
  expect(p.kit('try', 'echo', '--shell', 'ls').stderr).toContain('only on UserPromptSubmit')
})
