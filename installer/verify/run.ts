import { mkdirSync, realpathSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { type Driver, type Execute, type RunSetup, readVersion, type Step } from '../../adapters/driver.ts'
import { type Exit, runProcess } from '../../system/process.ts'
import { type ModelRequest, startModel } from './model.ts'
import { scratchPath } from './path.ts'
import { saveFiles, withScratch } from './scratch.ts'
import { scriptOf } from './script.ts'

export interface ExecuteOptions {
  /** The PATH to find the agent on. Default: this process's. */
  path?: string
  /** A folder that runs share, for what agents unpack and compile. Default: one in the scratch home. */
  cache?: string
  /** Wins over the driver's variables. */
  env?: Record<string, string>
  timeoutMs?: number
  /** Ends the agent as soon as this holds. */
  until?(): boolean
}

export interface RunOptions
  extends ExecuteOptions,
    Partial<Pick<RunSetup, 'prompt' | 'steps' | 'model' | 'resume' | 'trust' | 'servers'>> {
  project: string
  /** A scratch folder, whose agent settings each run replaces. `resume` continues the latest conversation in it. */
  home: string
  /** Where the agent starts, relative to the project. */
  cwd?: string
  args?: string[]
}

export interface AgentRun extends Exit {
  requests: ModelRequest[]
  /** Each request that offered tools, as JSON text. */
  shown: string[]
  /** The steps that the agent never asked for. */
  unplayed: Step[]
}

/** Of the user's environment only the path gets through: no credentials, no proxy, no `CI`. */
export function executor(command: string, home: string, cwd: string, options: ExecuteOptions): Execute {
  const { path = scratchPath(), cache = join(home, '.cache'), timeoutMs = 60_000, until } = options
  // Holds what a run drops. It also takes the home out of the temp folder, where an agent may refuse to keep programs.
  const temp = join(home, 'tmp')
  mkdirSync(temp, { recursive: true })
  const clean = {
    PATH: path,
    HOME: home,
    USERPROFILE: home,
    PWD: cwd,
    TMPDIR: temp,
    XDG_CACHE_HOME: cache,
    NODE_COMPILE_CACHE: join(cache, 'node'),
    NO_COLOR: '1',
  }
  return ({ args, env, files = {}, leftovers = [], converse }) => {
    for (const path of leftovers) rmSync(join(home, path), { recursive: true, force: true })
    saveFiles(home, files)
    return runProcess(command, { args, converse, cwd, timeoutMs, until, env: { ...clean, ...env, ...options.env } })
  }
}

/** Runs a real agent, headless, against the scripted model. Rejects with `ENOENT` if it is not on the path. */
export async function runAgent(driver: Driver, options: RunOptions): Promise<AgentRun> {
  const { prompt = 'go', steps = [], model, resume = false, trust = true, servers = {}, args = [] } = options
  const project = realpathSync(options.project)
  const home = realpathSync(options.home)
  const cwd = resolve(project, options.cwd ?? '.')
  const execute = executor(driver.command, home, cwd, options)
  const script = scriptOf(driver, project, steps)
  const { url, requests, close } = await startModel(script)
  try {
    const launch = await driver.launch({
      project,
      cwd,
      home,
      url,
      prompt,
      steps,
      model,
      resume,
      trust,
      servers,
      execute,
    })
    const exit = await execute({ ...launch, args: [...launch.args, ...args] })
    const shown = requests.filter(({ tools }) => tools.length > 0).map(({ text }) => text)
    return { ...exit, requests, shown, unplayed: script.unplayed() }
  } finally {
    close()
  }
}

/** The version that the agent reports from a scratch home; undefined if it is absent or does not start. */
export function installedVersion(driver: Driver, options: ExecuteOptions = {}): Promise<string | undefined> {
  return withScratch(({ project, home }) =>
    readVersion(executor(driver.command, home, project, options), driver.versionEnv).catch(() => undefined),
  )
}
