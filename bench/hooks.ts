// A hook call, against an empty Node script.
import { join } from 'node:path'
import {
  caller,
  deliver,
  editOf,
  FIRST_PROMPT,
  hookedProject,
  type SampleCall,
  SHELL,
  send,
  shellCall,
} from './calls.ts'
import { asyncGuards, permissions } from './inputs.ts'
import { commit, median, newFolder, type Run, race, repository, timed, withEnv } from './measure.ts'
import { ms, msAndRatio, table } from './tables.ts'
import { kit, type Node, peer, VERSIONS } from './tools.ts'

const ROUNDS = 41
const CODEX = '.codex/hooks.json'

/** Of the call and of the same one with the default kit alone, if it is to be compared with that. */
type Row = [label: string, run: Run, without?: Run]

function patchCall(lines: number): SampleCall {
  const added = '+export const padding = "twenty-one characters";\n'.repeat(lines)
  const command = `*** Begin Patch\n*** Add File: src/new.ts\n${added}*** End Patch`
  return ['PreToolUse', { tool_name: 'apply_patch', tool_input: { command } }]
}

/** In a turn that has begun. */
function inTurn(dir: string, settings?: string): [edit: Run, shell: Run] {
  caller(dir, FIRST_PROMPT, settings)()
  return [caller(dir, ['PreToolUse', editOf(dir)], settings), caller(dir, shellCall(SHELL), settings)]
}

/** A prompt or a stop in the same conversation would make each tool call the first of its turn. */
const betweenTurns = (dir: string, event: string, payload: object, settings?: string): Run =>
  caller(dir, [event, { ...payload, session_id: 'turns' }], settings)

function otherCalls(dir: string): Row[] {
  const [, shell] = shellCall(SHELL)
  return [
    ['after an edit', caller(dir, ['PostToolUse', { ...editOf(dir), tool_response: {} }])],
    ['after a shell command', caller(dir, ['PostToolUse', { ...shell, tool_response: { stdout: 'ok' } }])],
    ['before a patch, Codex', caller(dir, patchCall(20), CODEX)],
    ['before a 1 MB patch, Codex', caller(dir, patchCall(21_000), CODEX)],
    ['prompt', betweenTurns(dir, 'UserPromptSubmit', { prompt: 'and the docs too' })],
    ['stop', betweenTurns(dir, 'Stop', { last_assistant_message: 'Done.' })],
    ['status line', betweenTurns(dir, 'StatusLine', {})],
  ]
}

const sessionStart = (dir: string): Run => betweenTurns(dir, 'SessionStart', { source: 'startup' })

/** With the default kit as the personal one, in a home folder of their own. */
function userLevelCalls(): Row[] {
  const HOME = newFolder()
  const settings = join(HOME, '.claude/settings.json')
  const rows = withEnv({ HOME }, (): Row[] => {
    const bare = repository({ 'a.ts': 'a\n' })
    const trusted = hookedProject(20)
    commit(bare)
    kit(bare, 'install', '--global', '--agents', 'claude')
    const [edit, shell] = inTurn(bare, settings)
    return [
      ['user level: nothing to do', caller(bare, ['PostCompact'], settings)],
      ['user level: edit', edit],
      ['user level: shell', shell],
      ['user level: shell, in a project with a kit', inTurn(trusted, settings)[1]],
    ]
  })
  return rows.map(([label, run]) => [label, () => withEnv({ HOME }, run)])
}

function safetyNet(dir: string): Row {
  const command = `node "${peer('cc-safety-net')}" hook --coding-cli`
  if (!send(dir, command, shellCall('git reset --hard')).stdout.includes('"deny"'))
    throw new Error('cc-safety-net does not judge these calls.')
  return [
    `cc-safety-net ${VERSIONS['cc-safety-net']}: shell`,
    () => deliver(dir, command, shellCall(SHELL)).milliseconds,
  ]
}

function allRows(large: string): Row[] {
  const small = hookedProject(20)
  const [edit, shell] = inTurn(small)
  const pair = (label: string, [withEdit, withShell]: [Run, Run]): Row[] => [
    [`${label}: edit`, withEdit, edit],
    [`${label}: shell`, withShell, shell],
  ]
  return [
    ['before an edit', edit],
    ['before a shell command', shell],
    ...otherCalls(small),
    ['session start', sessionStart(small)],
    ['50,000 files: session start', sessionStart(large)],
    ...pair('50,000 files', inTurn(large)),
    ...pair('three async handlers added', inTurn(hookedProject(20, asyncGuards(3)))),
    ...pair('200 permissions added', inTurn(hookedProject(20, permissions(200)))),
    ...userLevelCalls(),
    safetyNet(small),
  ]
}

/** With the time as a multiple of the first row's, and the median of what a row adds in each round. */
function cellsOf(rows: Row[]): [label: string, cell: string][] {
  const runs = rows.map(([, run]) => run)
  const times = race(ROUNDS, runs)
  return rows.map(([label, , without], row) => {
    const base = without && times[runs.indexOf(without)]
    const added = base && median(times[row]?.map((time, round) => time - (base[round] ?? 0)))
    const cell = msAndRatio(median(times[row]), median(times[0]))
    return [label, added === undefined ? cell : `${cell}, ${added < 0 ? '' : '+'}${ms(added)}`]
  })
}

export function hookCalls(nodes: Node[], large: string): void {
  const empty = newFolder({ 'empty.cjs': '' })
  const emptyScript: Row = ['empty Node script', () => timed(empty, ['node', 'empty.cjs']).milliseconds]
  // Each Node gets its own installs, since a user-level entry starts the Node that made it.
  const columns = nodes.map(({ run }) => run(() => cellsOf([emptyScript, ...allRows(large)])))
  table(
    'A hook call',
    ['Call', ...nodes.map(({ name }) => `${name}, ms`)],
    columns[0]?.map(([label], row) => [label, ...columns.map((column) => column[row]?.[1] ?? '')]) ?? [],
  )
}
