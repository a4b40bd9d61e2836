import { expect, test } from 'vitest'
import { awkward } from '../sources/awkward.ts'
import { published } from '../sources/support.ts'
import { projectAt } from '../support.ts'
import { agents, describeAgents, workspace } from './support.ts'

describeAgents(
  (agent) => {
    test("shows the model every awkward skill of someone else's collection", async () => {
      const { project, home, run } = workspace()
      projectAt(project, home).install(published(awkward).spec, '--agents', agent.id)
      const { status, stderr, shown } = await run(agent)
      expect(status, stderr).toBe(0)
      for (const word of ['aardvarks', 'badgers', 'camels', 'dingoes', 'emus', 'ferrets', 'geckos'])
        expect(shown[0]).toContain(word)
    })
  },
  agents.filter(({ newest }) => newest),
)
