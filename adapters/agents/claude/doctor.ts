import { join } from 'node:path'
import { upwards } from '../../../system/upwards.ts'
import { isOn, type Payload, recordOf } from '../../../system/values.ts'
import {
  type Check,
  type Doctor,
  folderTrust,
  type Machine,
  ok,
  outsideGit,
  problem,
  turnedOff,
  turnedOffByVariable,
} from '../../doctor.ts'
import { isOurCommand } from '../../families/hook-command.ts'
import { configuredHooks } from '../../families/hook-lists.ts'
import { layersOf, locate } from '../../formats/settings.ts'
import { userPath } from '../../places.ts'
import type { Self } from '../../self.ts'
import { skillBudget } from './budgets.ts'
import { PERSONAL, SETTINGS, settings } from './settings.ts'

/** What `--bare` and `--safe-mode` set. */
const BARE_MODES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE']

/** It takes personal settings from the repository's root too, which for a worktree is the main checkout. */
const rootSettings = (machine: Machine, self: Self): string => `${locate('repository', PERSONAL, machine, self)}`

function trust(machine: Machine, self: Self): Check | undefined {
  if (!machine.hasHooks) return undefined
  const { project, gitRoot, mainCheckout, data, text } = machine
  const projects = recordOf(data(userPath(self.folders, '/.claude.json', machine)).projects)
  // Trust in a folder above does not reach into a repository. With settings at its root, only the root's trust counts.
  const above = upwards(project)
  const inReach = gitRoot ? above.slice(0, above.indexOf(gitRoot) + 1) : above
  const nearer = gitRoot && text(rootSettings(machine, self)) ? [] : inReach
  const folders = [...nearer, mainCheckout ?? gitRoot ?? project]
  const trusted = folders.some(
    (folder) => recordOf(projects[folder.replaceAll('\\', '/')]).hasTrustDialogAccepted === true,
  )
  return folderTrust(self, trusted, 'an interactive session runs no hooks')
}

/** Started in a subfolder of a worktree, it reads the main checkout's personal settings and not the worktree's. */
function worktreeCover(machine: Machine, self: Self): Check[] {
  const { project, gitRoot, mainCheckout, data } = machine
  if (!mainCheckout || gitRoot !== project) return []
  const commands = (file: string): unknown[] =>
    configuredHooks(data(file))
      .map(({ hook }) => hook.command)
      .filter(isOurCommand)
  const there = commands(rootSettings(machine, self))
  if (commands(join(project, self.path(SETTINGS))).every((command) => there.includes(command)))
    return [ok('subfolder', 'A start from a subfolder is covered, by the main checkout.')]
  const message = `A start from a subfolder is not covered: ${rootSettings(machine, self)} lacks the kit's hooks.`
  return [problem('subfolder', message, `Run \`kit install\` in ${mainCheckout}, with this kit checked out.`)]
}

/** The files that it does not discard, strongest first. */
const filesInForce = (machine: Machine, self: Self) =>
  layersOf(settings, machine, self).filter(({ mistake }) => !mistake)

/** Its settings as one object, in which `env` has the variables of every file. */
function mergedSettings(machine: Machine, self: Self): Payload & { env: Record<string, string> } {
  const all = filesInForce(machine, self)
    .map(({ values }) => values)
    .reverse()
  return Object.assign({}, ...all, { env: Object.assign({}, ...all.map(({ env }) => recordOf(env))) })
}

function strayGits({ strayGits: find }: Machine): Check[] {
  return find().map((folder) =>
    problem(
      'stray .git',
      `Started in ${folder} or below, it takes the .git there for a repository, and runs no hooks.`,
      `Remove ${join(folder, '.git')}, which is no repository.`,
    ),
  )
}

function variables(machine: Machine, self: Self): Check[] {
  const { env } = mergedSettings(machine, self)
  const fileOf = (name: string): string | undefined =>
    filesInForce(machine, self).find(({ values }) => name in recordOf(values.env))?.file
  const found = BARE_MODES.flatMap((name) => {
    const file = fileOf(name)
    if (file) return isOn(env[name]) ? turnedOff(file, `env.${name}`) : []
    return isOn(machine.env[name]) ? turnedOffByVariable(name) : []
  })
  if (!env.KIT_SKIP) return found
  return [
    ...found,
    problem('skips', `${fileOf('KIT_SKIP')} sets env.KIT_SKIP, which turns handlers off.`, 'Remove that setting.'),
  ]
}

export const doctor: Doctor = {
  trust,
  examine: (machine, self) =>
    machine.hasHooks ? [...variables(machine, self), ...worktreeCover(machine, self), ...strayGits(machine)] : [],
  hookVariables: (machine, self) => ({ ...mergedSettings(machine, self).env, CLAUDE_PROJECT_DIR: machine.project }),
  skillBudget(skills, machine, self) {
    const merged = mergedSettings(machine, self)
    return skillBudget(skills, { ...merged, env: { ...machine.env, ...merged.env } })
  },
  subfolder: (machine) =>
    machine.gitRoot && machine.gitRoot !== machine.project
      ? 'The project lies below the git root, so a start from one of its subfolders runs no hooks.'
      : outsideGit(machine),
}
