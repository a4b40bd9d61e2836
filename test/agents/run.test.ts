import { spawnSync } from 'node:child_process'
import { expect, onTestFinished, test, vi } from 'vitest'
import { installedVersion } from '../../installer/verify/run.ts'
import { agents, describeAgents, workspace } from './support.ts'

function isRunning(pid: string): boolean {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout)
}

describeAgents(
  (agent) => {
    test("the user's environment does not reach the agent", async () => {
      vi.stubEnv('SOME_TOKEN', 'secret').stubEnv('CI', 'secret')
      onTestFinished(() => void vi.unstubAllEnvs())
      const { run, read } = workspace()
      await run(agent, { env: { GIVEN: 'yes' }, steps: [{ shell: 'echo "$GIVEN,$SOME_TOKEN,$CI" > env.txt' }] })
      expect(read('env.txt')).toMatch(/^yes,(?!.*secret)/)
    })

    test('a timeout ends the agent and what it started', async () => {
      const { run, read } = workspace()
      const steps = [{ shell: 'echo $$ > pid; sleep 60' }, { text: 'never said' }]
      const result = await run(agent, { steps, timeoutMs: 4000 })
      expect(result).toMatchObject({ status: null, timedOut: true, unplayed: steps.slice(1) })
      expect(read('pid')).toMatch(/^\d+\n$/)
      await expect.poll(() => isRunning(String(Number(read('pid'))))).toBe(false)
    })

    test('an agent has a version only when it is on the path', async () => {
      const { run, home } = workspace()
      expect(await installedVersion(agent.driver, agent)).toBe(agent.version)
      expect(await installedVersion(agent.driver, { path: home })).toBeUndefined()
      await expect(run(agent, { path: home })).rejects.toMatchObject({ code: 'ENOENT' })
    })
  },
  agents.slice(0, 1),
)
