import type { SkillListing } from '../kit/model.ts'
import type { Payload } from '../system/values.ts'
import type { Budget } from './adapter.ts'
import type { User } from './places.ts'
import type { Self } from './self.ts'

export interface Check {
  check: string
  /** A `problem` has a `fix`. A `note` is something that needs none, or that nobody can fix. */
  level: 'ok' | 'note' | 'problem'
  message: string
  fix?: string
}

export const ok = (check: string, message: string): Check => ({ check, level: 'ok', message })
export const note = (check: string, message: string): Check => ({ check, level: 'note', message })
export const problem = (check: string, message: string, fix: string): Check => ({
  check,
  level: 'problem',
  message,
  fix,
})

/** All paths are absolute. */
export interface Machine extends User {
  project: string
  gitRoot?: string
  /** Set where the project lies in a linked worktree. */
  mainCheckout?: string
  platform: NodeJS.Platform
  /** The installed version of the agent, where it tells. */
  version?: string
  /** The kit has registered hooks for this agent. */
  hasHooks: boolean
  text(file: string): string | undefined
  /** A JSON or TOML file's values. Empty if it is absent or cannot be parsed. */
  data(file: string): Payload
  /** Where a JSON or TOML file cannot be parsed. */
  errorLine(file: string): number | undefined
  list(folder: string): string[]
  /** With links followed. The path itself where nothing is there. */
  real(path: string): string
  /** Folders of the project, a few levels down, with a `.git` that is no repository. A sandbox leaves those. */
  strayGits(): string[]
}

export interface Doctor {
  /** Absent for an agent that runs hooks in any folder. */
  trust?(machine: Machine, self: Self): Check | undefined
  /** On what else, outside the repository, keeps the kit from working. */
  examine?(machine: Machine, self: Self): Check[]
  /** What keeps it from running the user-level entry, where that needs an approval. */
  userApprovals?(machine: Machine, self: Self): Check[]
  /** What goes wrong when it joins the user's files with the project's, whoever wrote them. */
  bothLevels?(machine: Machine, self: Self): Check[]
  /** What it lacks in a linked worktree because it reads the main checkout's files. `install` warns of it too. */
  worktree?(machine: Machine, self: Self): Check[]
  /** The variables that its settings add to a hook's environment. */
  hookVariables?(machine: Machine, self: Self): Record<string, string>
  /** Where the user's own settings change the room for skills. */
  skillBudget?(skills: SkillListing[], machine: Machine, self: Self): Budget
  /** What a start from a subfolder loses, where nothing can be done about it. */
  subfolder?(machine: Machine): string | undefined
}

/** A path as agents compare it that ignore letter case on Windows alone. */
export function windowsKey({ platform }: Machine, path: string): string {
  return platform === 'win32' ? path.toLowerCase().replaceAll('/', '\\') : path
}

/** What a record of trust holds under each name for `folder`, in its order. */
export function recordedFor(machine: Machine, record: Payload, folder: string): unknown[] {
  const wanted = windowsKey(machine, folder)
  return Object.entries(record).flatMap(([path, value]) => (windowsKey(machine, path) === wanted ? [value] : []))
}

/** `loss` completes "It does not trust this folder, so …". */
export function folderTrust({ program }: Self, trusted: boolean, loss: string, how = 'trust the folder'): Check {
  return trusted
    ? ok('trust', 'It trusts this folder.')
    : problem('trust', `It does not trust this folder, so ${loss}.`, `Start \`${program}\` here, and ${how}.`)
}

/** `setting` in `file` turns the kit's hooks off. */
export function turnedOff(file: string, setting: string): Check {
  return problem('settings', `${file} turns the kit's hooks off with ${setting}.`, 'Remove that setting.')
}

/** The variable `name` turns `lost` off. */
export function turnedOffByVariable(name: string, lost = 'hooks'): Check {
  return problem('settings', `${name} is set, which turns ${lost} off.`, `Unset ${name}.`)
}

/** For an agent that finds a repository's files from anywhere in it, but not without one. */
export function outsideGit({ gitRoot }: Machine): string | undefined {
  return gitRoot ? undefined : 'Outside a git repository, a start from a subfolder runs no hooks.'
}

/** For an agent that finds the project's files only where it starts. `loss` is a sentence. */
export const onlyAtRoot = (loss: string) => (): string => `${loss} Start it in the project root.`

export const noExtension = onlyAtRoot('A start from a subfolder loads no extension, so no handler runs.')

export const onlyAsWorkspace = (): string =>
  'It takes hooks from the folder that is open as the workspace, so open the project root.'
