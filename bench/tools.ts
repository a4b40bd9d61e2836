// What is measured: kit from its packed package, the tools that it is compared with, and the Nodes that run them.
import { execFileSync } from 'node:child_process'
import { delimiter, dirname, join, resolve } from 'node:path'
import fs from 'fs-extra'
import { installNode, nodeFolder } from '../scripts/other-node.ts'
import { unique } from '../system/grouped.ts'
import { kitInput, rulerInput, rulesyncInput } from './inputs.ts'
import { newFolder, timed, withEnv } from './measure.ts'

const PEERS = resolve('.cache/peers')
export const VERSIONS = { rulesync: '17.0.0', '@intellectronica/ruler': '0.3.44', 'cc-safety-net': '2.4.5' }
export const peer = (name: string): string => join(PEERS, 'node_modules/.bin', name)

const INSTALLED = newFolder({ 'package.json': '{ "private": true }' })
const KIT = join(INSTALLED, 'node_modules/behavior-kit/dist/kit.cjs')

export const kit = (cwd: string, ...args: string[]): number => timed(cwd, ['node', KIT, ...args]).milliseconds

export interface Tool {
  name: string
  input(skills: number): Record<string, string>
  /** Node's arguments. */
  install: string[]
  check?: string[]
}

export const TOOLS: [Tool, Tool, Tool] = [
  { name: 'kit', input: kitInput, install: [KIT, 'install'], check: [KIT, 'check'] },
  {
    name: `rulesync ${VERSIONS.rulesync}`,
    input: rulesyncInput,
    install: [peer('rulesync'), 'generate'],
    check: [peer('rulesync'), 'generate', '--check'],
  },
  {
    name: `ruler ${VERSIONS['@intellectronica/ruler']}`,
    input: rulerInput,
    install: [peer('ruler'), 'apply', '--local-only'],
  },
]

function npm(cwd: string, ...args: string[]): void {
  const flags = ['--prefix', cwd, '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error']
  execFileSync('npm', [...args, ...flags], { cwd, stdio: ['ignore', 'ignore', 'inherit'] })
}

/** Packs the built kit, installs it outside the checkout, and says how large that is. */
export function installTools(): string {
  fs.outputJsonSync(join(PEERS, 'package.json'), { private: true, dependencies: VERSIONS })
  npm(PEERS, 'install')
  const packed = newFolder()
  npm(resolve('.'), 'pack', '--pack-destination', packed)
  npm(INSTALLED, 'install', join(packed, `${fs.readdirSync(packed)[0]}`))

  const modules = join(INSTALLED, 'node_modules')
  const { packages } = fs.readJsonSync(join(modules, '.package-lock.json'))
  const files = fs.readdirSync(modules, { recursive: true }).map((name) => fs.lstatSync(join(modules, `${name}`)))
  const bytes = files.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0)
  return `kit installs as ${Object.keys(packages).length} packages, ${(bytes / 1e6).toFixed(1)} MB.`
}

export interface Node {
  name: string
  /** Whether it was built with a snapshot of its own start, as the releases of nodejs.org are. */
  hasSnapshot: boolean
  /** With this Node first on the `PATH`, and with a snapshot in any case. */
  run<T>(work: () => T): T
}

/** Has a Node that was built without a snapshot of its start make one. Returns the option that uses it. */
function snapshotOption(folder: string): string {
  const dir = newFolder({ 'empty.js': '' })
  const option = `--snapshot-blob=${join(dir, 'start.blob')}`
  timed(dir, [join(folder, 'node'), option, '--build-snapshot', 'empty.js'])
  return option
}

function nodeIn(folder: string): Node {
  const facts = 'JSON.stringify([process.version, process.config.variables.node_use_node_snapshot])'
  const [version, hasSnapshot] = JSON.parse(timed('.', [join(folder, 'node'), '-p', facts]).stdout)
  const settings = {
    PATH: folder + delimiter + process.env.PATH,
    NODE_OPTIONS: hasSnapshot ? undefined : snapshotOption(folder),
  }
  return { name: `Node ${version.slice(1)}`, hasSnapshot, run: (work) => withEnv(settings, work) }
}

/** Node 24, and the one that runs the benchmark if that is another. */
export function findNodes(): [Node, ...Node[]] {
  if (!installNode(24)) throw new Error('Run this on Node 24, or with micromamba on the PATH to fetch it.')
  return unique([nodeFolder(24), dirname(process.execPath)]).map(nodeIn) as [Node, ...Node[]]
}
