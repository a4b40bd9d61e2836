// The model-labelled sets in sets/, through the installed hook. Each line is a verdict, a kind and a text, in which
// `\n` is a newline. The commands are judged, never run.

import { readFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { addWork, cleanProject, scratchHome } from '../shell/fixture.ts'
import { projectAt, promptCall, shellCall, writeFiles } from '../support.ts'

const LIVE_KEY = ['ghp', 'k3Jd9sLq0ZxV7bN2mC5tY8wR1eU4iO6pA3fG'].join('_')
const MESSAGES: Record<string, string> = {
  goal: 'Goal: retry failed uploads three times, with backoff.\n\nShall I go ahead?',
  choices: [
    'Goal: keep the job queue across restarts. Where should it be stored?\n',
    '1. Postgres (recommended): already deployed',
    '2. SQLite: no server needed',
    '3. Redis: fastest, but a new service',
  ].join('\n'),
}

/** The lines of a set to which `answer` gives another verdict than their label. */
function misjudged(set: string, answer: (text: string, kind: string) => string): string[] {
  const lines = readFileSync(new URL(`sets/${set}.tsv`, import.meta.url), 'utf8')
    .trimEnd()
    .split('\n')
  return lines.filter((line) => {
    const [verdict, kind = '', text = ''] = line.split('\t')
    return answer(text.replaceAll('\\n', '\n').replace('<LIVE_KEY>', LIVE_KEY), kind) !== verdict
  })
}

const home = scratchHome()

function busyProject(place: string) {
  const project = projectAt(cleanProject(path.join(home, place)), home)
  project.write({ '.gitignore': 'node_modules/\ndist/\nbuild/\ncoverage/\n__pycache__/\n*.log\n.env\n' })
  project.install()
  project.commit()
  project.git('worktree', 'add', '-q', '../feature-x')
  addWork(project.dir)
  writeFiles(project.dir, { '../feature-x/draft.ts': '', 'packages/api/draft.ts': '', '.env': 'A=1\n' })
  return project
}

function decision(project: ReturnType<typeof busyProject>, command: string, skip: string, session = 'one'): string {
  const env = { KIT_ATTENDED: '1', KIT_SKIP: skip }
  const { json } = project.hook('claude', { ...shellCall(command), session_id: session }, { env })
  return json.hookSpecificOutput?.permissionDecision ?? 'allow'
}

describe.each([
  ['inside', 'code/app'],
  ['beside', '../app'],
])('with the project %s the home folder', (_, place) => {
  const project = busyProject(place)

  test.each(['shell-guard', 'secret-guard', 'config-guard'])('%s', (guard) => {
    const others = 'clarity-lock,shell-guard,secret-guard,config-guard'.replace(guard, '')
    expect(misjudged(guard, (command) => decision(project, command, others))).toEqual([])
  })
})

describe('the clarity lock', () => {
  const project = busyProject('locked/app')

  test('lets an agent look and test, past all the guards, but not write', () => {
    const guards = 'shell-guard,secret-guard,config-guard'
    const answer = (command: string): string =>
      decision(project, command, '') === 'allow'
        ? 'allow'
        : decision(project, command, guards).replace('allow', 'guard')
    expect(misjudged('locked', answer)).toEqual([])
  })

  test('opens to the replies that agree', () => {
    let count = 0
    const answer = (reply: string, kind: string): string => {
      const session_id = `reply-${count++}`
      project.hook('claude', { hook_event_name: 'Stop', last_assistant_message: MESSAGES[kind], session_id })
      project.hook('claude', { ...promptCall(reply), session_id })
      return decision(project, 'touch src/new.ts', '', session_id) === 'allow' ? 'open' : 'shut'
    }
    expect(misjudged('replies', answer)).toEqual([])
  })
})
