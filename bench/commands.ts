// The other commands, on a small and a large input each.
import { join } from 'node:path'
import fs from 'fs-extra'
import { kitInput, skills } from './inputs.ts'
import { commit, kit, ms, race, repository, scratch, table } from './measure.ts'

function installed(files: Record<string, string>, ...flags: string[]): string {
  const dir = repository(files)
  kit(dir, 'install', ...flags)
  return dir
}

function typedHandlers(count: number): Record<string, string> {
  const names = Array.from({ length: count }, (_, index) => `h${index}`)
  const code = (name: string): string =>
    `export default ({ tool }: { tool: { command?: string } }) => tool.command === '${name}' && { deny: 'No.' }`
  const hooks = Object.fromEntries(names.map((name) => [name, { on: 'PreToolUse', blocks: true }]))
  return {
    '.kit/kit.yaml': JSON.stringify({ hooks }),
    ...Object.fromEntries(names.map((name) => [`.kit/hooks/${name}.ts`, code(name)])),
  }
}

function update(count: number): () => number {
  const team = repository({ 'kit.yaml': 'skillBudget: 1000000', ...skills('skills', count) })
  commit(team)
  const dir = installed({}, `git+file://${team}`)
  return () => {
    fs.appendFileSync(join(team, 'skills/skill-0/SKILL.md'), 'More.\n')
    commit(team)
    return kit(dir, 'update')
  }
}

function fleet(count: number): () => number {
  const model = installed({})
  const dirs = Array.from({ length: count }, (_, index) => join(scratch, `fleet-${count}`, `repository-${index}`))
  for (const dir of dirs) fs.copySync(model, dir)
  return () => kit(scratch, 'audit', ...dirs)
}

const JOBS: [label: string, unit: string, sizes: [number, number], setUp: (size: number) => () => number][] = [
  [
    'install, nine agents',
    'skills',
    [17, 2000],
    (size) => () => kit(repository(kitInput(size)), 'install', '--agents', 'all'),
  ],
  [
    'install, TypeScript handlers',
    'handlers',
    [1, 50],
    (size) => () => kit(repository(typedHandlers(size)), 'install'),
  ],
  ['update, from git', 'skills', [17, 2000], update],
  [
    'import',
    'skills',
    [17, 2000],
    (size) => () => kit(repository({ 'CLAUDE.md': 'Be brief.\n', ...skills('.claude/skills', size) }), 'import'),
  ],
  ['uninstall', 'skills', [17, 2000], (size) => () => kit(installed(kitInput(size)), 'uninstall')],
  ['audit, default kit', 'repositories', [1, 200], fleet],
]

export function otherCommands(): void {
  const rows = JOBS.map(([label, unit, sizes, setUp]) => [
    label,
    ...sizes.map((size) => `${ms(race(3, [setUp(size)])[0] ?? 0)} ms (${unit}: ${size})`),
  ])
  table('Other commands', ['Command', 'Small', 'Large'], rows)
}
