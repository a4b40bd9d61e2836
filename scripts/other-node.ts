// A second version of Node, for the tests. It comes from conda-forge, where micromamba is at hand.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'

const isRunning = (major: number): boolean => process.versions.node.startsWith(`${major}.`)

/** The folder in which `node` is of this major version, once `installNode` has run. */
export function nodeFolder(major: number): string {
  return isRunning(major) ? dirname(process.execPath) : resolve(`.cache/node-${major}/bin`)
}

/** False if it is not there and there is no micromamba to fetch it. */
export function installNode(major: number): boolean {
  const folder = nodeFolder(major)
  if (isRunning(major) || existsSync(join(folder, 'node'))) return true
  if (spawnSync('micromamba', ['--version']).error) return false
  const source = ['--override-channels', '--channel', 'conda-forge', `nodejs=${major}`]
  execFileSync('micromamba', ['create', '--yes', '--quiet', '--prefix', dirname(folder), ...source], { stdio: 'pipe' })
  return true
}
