import { expect, test } from 'vitest'
import type { Step } from '../../adapters/driver.ts'
import { describeAgents, echoServer, workspace } from './support.ts'

const EDITS: Step[] = [
  { write: 'new.txt', content: 'written\n' },
  { edit: 'old.txt', from: 'before', to: 'after' },
]

describeAgents((agent) => {
  test('plays each step, and a resumed prompt continues the conversation', async () => {
    const { run, read } = workspace({ 'old.txt': 'before\n', 'note.txt': 'a note to read\n' })
    const first = await run(agent, {
      prompt: 'the first prompt',
      servers: { 'my-server': echoServer },
      steps: [
        ...EDITS,
        { read: 'note.txt' },
        { shell: 'echo ran > shell.txt' },
        { mcp: 'my-server', tool: 'echo', input: { text: 'hello' } },
        { text: 'the first answer' },
      ],
    })
    expect(first.status, first.stderr).toBe(0)
    expect(first.unplayed).toEqual([])
    expect(['new.txt', 'old.txt', 'shell.txt'].map(read)).toEqual(['written\n', 'after\n', 'ran\n'])
    expect(first.shown.at(-1)).toContain('a note to read')
    expect(first.shown.at(-1)).toContain('echo:hello')

    const second = await run(agent, { prompt: 'the second prompt', resume: true })
    expect(second.status, second.stderr).toBe(0)
    expect(second.shown[0]).toMatch(/the first prompt.*the first answer.*the second prompt/)
  })

  if (agent.driver.tools.subagent) {
    test('a subagent plays its own steps before its parent goes on', async () => {
      const { run, read } = workspace()
      const { status, stderr, shown, unplayed } = await run(agent, {
        prompt: 'the parent prompt',
        steps: [
          { subagent: 'the inner task', steps: [{ shell: 'echo inner >> order.txt' }] },
          { shell: 'echo outer >> order.txt' },
        ],
      })
      expect(status, stderr).toBe(0)
      expect(unplayed).toEqual([])
      expect(read('order.txt')).toBe('inner\nouter\n')
      expect(shown.findLast((text) => text.includes('echo inner'))).not.toContain('the parent prompt')
    })
  }

  if (agent.driver.patchModel) {
    test('edits go as patches with a model that is offered apply_patch', async () => {
      const { run, read } = workspace({ 'old.txt': 'before\n' })
      const { shown } = await run(agent, { model: agent.driver.patchModel, steps: EDITS })
      expect(shown.at(-1)).toMatch(/Add File: \S+new\.txt/)
      expect(['new.txt', 'old.txt'].map((file) => read(file)?.trim())).toEqual(['written', 'after'])
    })
  }
})
