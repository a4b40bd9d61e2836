// `npm run bench [-- <part>… <skills>… --quick]` prints the tables of docs/benchmarks.md.
import { cpus } from 'node:os'
import { hookedProject } from './calls.ts'
import { checkpoints } from './checkpoint.ts'
import { otherCommands } from './commands.ts'
import { hookCalls } from './hooks.ts'
import { inProcess } from './in-process.ts'
import { losses } from './losses.ts'
import { againstPeers } from './peers.ts'
import { findNodes, installTools } from './tools.ts'

const words = process.argv.slice(2).filter((word) => word !== '--quick')
const sizes = words.map(Number).filter(Boolean)
const named = words.filter((word) => !Number(word))

const nodes = findNodes()
const [node24] = nodes
let largeProject: string | undefined

function large(): string {
  largeProject ??= hookedProject(50_000)
  return largeProject
}

/** In this order, since the hook calls would make the large project's first checkpoint. */
const PARTS: Record<string, () => unknown> = {
  peers: () => nodes.map((node) => againstPeers(node, sizes.length > 0 ? sizes : [12, 70, 500])),
  losses: () => node24.run(losses),
  checkpoints: () => node24.run(() => checkpoints([20, 5000, 50_000].map((files) => [files, projectOf(files)]))),
  hooks: () => hookCalls(nodes, large()),
  'in-process': inProcess,
  commands: () => node24.run(otherCommands),
}

const projectOf = (files: number): string => (files === 50_000 ? large() : hookedProject(files))

const unknown = named.find((word) => !Object.hasOwn(PARTS, word))
if (unknown) throw new Error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(', ')}.`)

console.log(`${cpus().length} cores (${cpus()[0]?.model}), ${process.platform}. ${installTools()}`)
for (const { name, hasSnapshot } of nodes)
  console.log(`${name} starts from ${hasSnapshot ? 'its own snapshot' : 'a snapshot made for this run'}.`)
for (const [name, part] of Object.entries(PARTS)) if (named.length === 0 || named.includes(name)) await part()
console.log(`\nThis took ${Math.round(performance.now() / 1000)} seconds.`)
