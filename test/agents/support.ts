import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, onTestFinished } from 'vitest'
import type { Agent } from '../../adapters/define.ts'
import type { Driver, StdioServer, Step } from '../../adapters/driver.ts'
import { adapters } from '../../adapters/index.ts'
import { forwardTo } from '../../installer/verify/forwarding.ts'
import { type AgentRun, type RunOptions, runAgent } from '../../installer/verify/run.ts'
import { makeScratch, saveFiles } from '../../installer/verify/scratch.ts'
import { mapValues } from '../../kit/text.ts'
import { type PinnedAgent, packageVersion, pinnedAgents } from '../../scripts/pinned-agents.ts'
import { cli } from '../support.ts'

export interface TestAgent extends PinnedAgent {
  /** The installed version, which after `--latest` is newer than the pin. */
  version: string
  present: boolean
}

export const agents: TestAgent[] = pinnedAgents().map((agent) => {
  const installed = packageVersion(agent.folder, agent.driver.package)
  return { ...agent, version: installed ?? agent.pin, present: installed !== undefined }
})

export const echoServer: StdioServer = {
  command: process.execPath,
  args: [fileURLToPath(new URL('mcp-server.cjs', import.meta.url))],
}

/** One suite for each agent and version, skipped where that one is not installed. */
export function describeAgents(suite: (agent: TestAgent) => void, chosen: TestAgent[] = agents): void {
  for (const agent of chosen) describe.skipIf(!agent.present)(`${agent.id} ${agent.version}`, () => suite(agent))
}

export const profileOf = ({ id }: TestAgent): Agent => adapters.find((one) => one.id === id) as Agent

/** An agent that takes no context with a prompt gets it after a tool, so these steps must come first. */
export const forContext = (agent: TestAgent): Step[] =>
  profileOf(agent).events.UserPromptSubmit?.context ? [] : [{ shell: 'pwd' }]

/** Does what a person must for an agent that takes hooks only from its user, unless the home has a personal kit. */
export async function letHooksRun(agent: TestAgent, project: string, home: string): Promise<void> {
  const isNeeded = profileOf(agent).user?.isOnlyPlace && existsSync(join(project, '.kit'))
  if (isNeeded && !existsSync(join(home, '.config/kit'))) await forwardTo({ project, home }, agent.id, cli)
}

/** A driver writes the agent's user files anew. This one keeps the keys that a JSON file has from a user-level install. */
export const keepingFiles = (driver: Driver): Driver => ({
  ...driver,
  async launch(setup) {
    const launch = await driver.launch(setup)
    const files = mapValues(launch.files ?? {}, (text, path) => {
      const file = join(setup.home, path)
      if (!/(settings|mcp|kilo)\.json$/.test(path) || !existsSync(file)) return text
      const given = Object.entries(JSON.parse(text)).filter(([, value]) => JSON.stringify(value) !== '{}')
      return JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...Object.fromEntries(given) })
    })
    return { ...launch, files }
  },
})

export interface Workspace {
  project: string
  home: string
  /** The text of a file in the project, if it exists. */
  read(file: string): string | undefined
  run(agent: TestAgent, options?: Partial<RunOptions>): Promise<AgentRun>
}

/** A scratch git project holding `files`, and a scratch home. Both go when the calling test, not a concurrent one, ends. */
export function workspace(files: Record<string, string> = {}): Workspace {
  const { project, home, remove } = makeScratch()
  onTestFinished(remove)
  execFileSync('git', ['init', '--quiet'], { cwd: project, env: { PATH: process.env.PATH, HOME: home } })
  saveFiles(project, files)
  return {
    project,
    home,
    read: (file) => (existsSync(join(project, file)) ? readFileSync(join(project, file), 'utf8') : undefined),
    async run(agent, options) {
      const { driver, path, cache } = agent
      await letHooksRun(agent, project, home)
      return runAgent(driver, { project, home, path, cache, ...options })
    },
  }
}
