// kit and the tools it is compared with.
import { execFileSync } from 'node:child_process'
import { join, resolve } from 'node:path'
import fs from 'fs-extra'
import { kitInput, rulerInput, rulesyncInput } from './inputs.ts'
import { KIT } from './measure.ts'

const FOLDER = resolve('.cache/peers')
const PACKAGES = { rulesync: '17.0.0', '@intellectronica/ruler': '0.3.44' }
const bin = (name: string): string => join(FOLDER, 'node_modules/.bin', name)

export const TOOLS = [
  { name: 'kit', input: kitInput, install: [KIT, 'install'], check: [KIT, 'check'] },
  {
    name: 'rulesync',
    input: rulesyncInput,
    install: [bin('rulesync'), 'generate'],
    check: [bin('rulesync'), 'generate', '--check'],
  },
  { name: 'ruler', input: rulerInput, install: [bin('ruler'), 'apply', '--local-only'], check: undefined },
]

export function installPeers(): void {
  fs.outputJsonSync(join(FOLDER, 'package.json'), { private: true, dependencies: PACKAGES })
  execFileSync('npm', ['install', '--ignore-scripts', '--loglevel=error'], {
    cwd: FOLDER,
    stdio: ['ignore', 'ignore', 'inherit'],
  })
}
