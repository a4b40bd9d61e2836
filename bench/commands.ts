// The other commands, each on an input and on ten times as much.
import { join } from 'node:path'
import fs from 'fs-extra'
import { agentIds } from '../adapters/index.ts'
import { caller, hookedProject, shellCall } from './calls.ts'
import { beginTurn, removeSources } from './checkpoint.ts'
import { kitInput, skills, transcript, typedGuards } from './inputs.ts'
import { commit, median, newFolder, peakMemory, type Run, race, repository, withEnv } from './measure.ts'
import { figure, ms, ratio, table } from './tables.ts'
import { kit } from './tools.ts'

function installed(files: Record<string, string>, ...flags: string[]): string {
  const dir = repository(files)
  kit(dir, 'install', ...flags)
  return dir
}

const teamKit = (count: number): Record<string, string> => ({
  'kit.yaml': 'skillBudget: 1000000',
  ...skills('skills', count),
})

function repeat(count: number): Run {
  const dir = installed(kitInput(count))
  return () => kit(dir, 'install')
}

function update(count: number): Run {
  const team = repository(teamKit(count))
  commit(team)
  const dir = installed({}, `git+file://${team}`)
  return () => {
    fs.appendFileSync(join(team, 'skills/skill-0/SKILL.md'), 'More.\n')
    commit(team)
    return kit(dir, 'update')
  }
}

function userLevel(count: number): Run {
  const team = newFolder(teamKit(count))
  const XDG_CACHE_HOME = newFolder()
  const flags = ['--global', '--agents', 'claude,codex', '--skills']
  return () => withEnv({ HOME: newFolder(), XDG_CACHE_HOME }, () => kit(team, 'install', team, ...flags))
}

function importWithMove(count: number): number {
  const dir = repository({ 'CLAUDE.md': 'Be brief.\n', ...skills('.claude/skills', count) })
  commit(dir)
  return kit(dir, 'import', '--move')
}

function fleet(count: number): Run {
  const model = installed({})
  const folder = newFolder()
  const dirs = Array.from({ length: count }, (_, index) => join(folder, `repository-${index}`))
  for (const dir of dirs) fs.copySync(model, dir)
  return () => kit(folder, 'audit', ...dirs)
}

function replay(calls: number): Run {
  const dir = hookedProject(20)
  const folder = newFolder({ 'bench.jsonl': transcript(dir, calls) })
  return () => kit(dir, 'replay', join(folder, 'bench.jsonl'))
}

/** The entry of a real warning, many times over. */
function log(entries: number): Run {
  const dir = hookedProject(20, WARNING_KIT)
  const XDG_STATE_HOME = newFolder()
  withEnv({ XDG_STATE_HOME }, caller(dir, shellCall('deploy now')))
  const name = fs.readdirSync(XDG_STATE_HOME, { recursive: true }).find((path) => /log.*\.jsonl$/.test(`${path}`))
  const file = join(XDG_STATE_HOME, `${name}`)
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').repeat(entries))
  return () => withEnv({ XDG_STATE_HOME }, () => kit(dir, 'log'))
}

function undo(files: number): Run {
  const dir = hookedProject(files + 1)
  return () => {
    const endTurn = beginTurn(dir)
    removeSources(dir, files)
    endTurn()
    return kit(dir, 'undo')
  }
}

const WARNING_KIT = {
  '.kit/kit.yaml': 'permissions:\n  deploy: { shell: "deploy *", warn: Tell the team that owns it first. }\n',
}

const JOBS: [label: string, size: number, unit: string, setUp: (size: number) => Run][] = [
  [
    `install, all ${agentIds.length} agents`,
    40,
    'skills',
    (size) => () => kit(repository(kitInput(size)), 'install', '--agents', 'all'),
  ],
  ['install, TypeScript handlers', 5, 'handlers', (size) => () => kit(repository(typedGuards(size)), 'install')],
  ['repeat install', 70, 'skills', repeat],
  ['install, user level', 70, 'skills', userLevel],
  ['update, from git', 70, 'skills', update],
  ['import with a move', 70, 'skills', (size) => () => importWithMove(size)],
  ['uninstall', 70, 'skills', (size) => () => kit(installed(kitInput(size)), 'uninstall')],
  ['audit, default kit', 20, 'repositories', fleet],
  ['replay, default kit', 500, 'calls', replay],
  ['log', 1500, 'entries', log],
  ['undo', 300, 'files', undo],
]

export function otherCommands(): void {
  const rows = JOBS.map(([label, size, unit, setUp]) => {
    const runs = [setUp(size), setUp(size * 10)]
    const [small = 0, large = 0] = race(3, runs).map(median)
    const memory = runs.map((run) => figure(peakMemory(run))).join(' / ')
    return [label, `${figure(size)} ${unit}`, ms(small), `${ms(large)} (${ratio(large / small)})`, memory]
  })
  table('Other commands', ['Command', 'Input', 'ms', 'Ten times the input, ms', 'Peak MB of both'], rows)
}
