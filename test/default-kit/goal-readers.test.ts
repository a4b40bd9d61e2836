// keep-goal, brief-subagent and status-line: the handlers that pass on what the others have recorded.

import { expect, test } from 'vitest'
import { Conversation, ENTRIES, folder, repository } from './scratch.ts'

test('keep-goal carries the goal and the files across a compaction, and is otherwise silent', () => {
  const chat = new Conversation(folder(), ['clarity-lock', 'keep-goal'])
  expect(chat.send('PreCompact')).toEqual({})
  chat.say('goal: limit logins')
  chat.edited('a.js')
  expect(chat.send('PreCompact').context).toMatch(/"limit logins"\nFiles changed: "a.js"/)
  expect(chat.start('compact').context).toMatch(/"limit logins"\nFiles changed: "a.js"/)
  expect(chat.start('resume')).toEqual({})
})

test('brief-subagent gives the state of the lock and the goal', () => {
  const chat = new Conversation(folder(), ['clarity-lock', 'brief-subagent'])
  chat.say('Limit logins')
  expect(chat.send('SubagentStart').context).toContain('lock is on')
  expect(chat.send('SubagentStart', { attended: false }).context).toContain('lock is off')
  chat.say('yes')
  expect(chat.send('SubagentStart').context).toMatch(/lock is open.*"Limit logins"/)
})

test('status-line shows the state and the goal on one line of plain text', () => {
  const chat = new Conversation(folder(), ['clarity-lock', 'status-line'])
  expect(chat.send('StatusLine').status).toBe('kit: no goal')
  chat.say('Limit logins')
  expect(chat.send('StatusLine').status).toContain('locked')
  chat.say(`goal: limit\n\x1b[2Jlogins ${'and more '.repeat(50)}`)
  expect(chat.send('StatusLine').status).toMatch(/^kit: open · limit \[2Jlogins .{1,60}…$/)
})

test('without the lock, nobody speaks of a lock or a goal', () => {
  const chat = new Conversation(folder(), ['keep-goal', 'brief-subagent'])
  chat.say('Limit logins')
  chat.edited('a.js')
  expect(chat.send('SubagentStart')).toEqual({})
  expect(chat.start('compact').context).toMatch(/^Kept.*\nFiles changed: "a.js"/)
})

test('a repeated call writes nothing, and the state stops growing', () => {
  const chat = new Conversation(repository(), Object.keys(ENTRIES))
  const { session } = chat.store
  chat.say('goal: limit logins')
  const work = (from: number, to: number): number => {
    for (let n = from; n < to; n++) {
      chat.tool('PostToolUse', { kind: 'edit', paths: [`src/${n}.js`] })
      chat.ran(`node src/${n}.js`, { failed: true, output: `Error: ${n}` })
    }
    return [...session.values.values()].join().length
  }
  const size = work(1000, 1600)
  expect(work(1600, 3500)).toBeLessThan(size + 100)
  const { writes } = session
  chat.tool('PostToolUse', { kind: 'edit', paths: ['src/3499.js'] })
  chat.ran('git status')
  chat.say('Thanks')
  expect(session.writes).toBe(writes)
})
