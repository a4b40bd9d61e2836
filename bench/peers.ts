// Install and check against other tools, on the same kit.
import { join } from 'node:path'
import fs from 'fs-extra'
import { ms, peakMemory, race, ratio, repository, table, timed } from './measure.ts'
import { TOOLS } from './tools.ts'

export function againstPeers(sizes: number[]): void {
  const rows = sizes.flatMap((size) => {
    const rounds = size > 1000 ? 3 : 9
    const node = (dir: string, args: string[]): number => timed(dir, ['node', ...args]).milliseconds
    const installed = TOOLS.map(({ input }) => repository(input(size)))
    const firstMemory = TOOLS.map(({ install }, index) => peakMemory(installed[index] ?? '', install))
    for (const dir of installed) fs.accessSync(join(dir, `.claude/skills/skill-${size - 1}/references/notes.md`))

    const again = (job: 'install' | 'check'): [number[], number[]] => {
      const runs = TOOLS.flatMap((tool, index) => (tool[job] ? { dir: installed[index] ?? '', args: tool[job] } : []))
      return [
        race(
          rounds,
          runs.map(
            ({ dir, args }) =>
              () =>
                node(dir, args),
          ),
        ),
        runs.map(({ dir, args }) => peakMemory(dir, args)),
      ]
    }
    const first = race(
      rounds,
      TOOLS.map(
        ({ input, install }) =>
          () =>
            node(repository(input(size)), install),
      ),
    )
    const jobs = { 'first install': [first, firstMemory], 'repeat install': again('install'), check: again('check') }
    return Object.entries(jobs).map(([job, [[ours = 0, rulesync = 0, ruler = 0] = [], memory = []]]) => [
      size,
      job,
      ms(ours),
      `${ms(rulesync)} (${ratio(rulesync / ours)})`,
      ruler ? `${ms(ruler)} (${ratio(ruler / ours)})` : 'has none',
      memory.map((megabytes) => megabytes.toFixed(0)).join(' / '),
    ])
  })
  table(
    'Install and check',
    ['Skills', 'Job', 'kit, ms', 'rulesync 17.0.0', 'ruler 0.3.44', 'Peak MB, in that order'],
    rows,
  )
}
