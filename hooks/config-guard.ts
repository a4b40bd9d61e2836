import { type Event, type Handler, readShell, type ShellCommand, type Verdict } from 'behavior-kit'
import { changedHookFile, replacedTrees } from './config-guard/hook-files.ts'
import { grantsTrust, removesKit, stopsGitHooks } from './config-guard/switches.ts'
import { shown, shownPath } from './lib/wording.ts'

type BeforeTool = Event<'PreToolUse'>

const configGuard: Handler<'PreToolUse'> = (event) => {
  const { tool, cwd } = event
  if (tool.kind === 'edit') return changesHooks(tool.paths, [], event)
  for (const command of tool.command ? readShell(tool.command, cwd).commands : []) {
    const verdict =
      changesHooks(command.writes, replacedTrees(command, event.project), event) ?? turnsOff(command, event)
    if (verdict) return verdict
  }
}
export default configGuard

function changesHooks(files: string[], trees: string[], event: BeforeTool): Verdict | undefined {
  const file = event.skippedRules?.includes('hook-files') ? undefined : changedHookFile(files, trees, event)
  if (!file) return undefined
  const ask = `This changes ${shownPath(event.project, file)}, which decides what hooks check the agent's work. Propose the change instead.`
  return { ask, rule: 'hook-files' }
}

function turnsOff(command: ShellCommand, { project, skippedRules }: BeforeTool): Verdict | undefined {
  if (removesKit(command) && !skippedRules?.includes('uninstall')) {
    return { ask: `${shown(command)} removes the kit and its hooks. Leave that to the person.`, rule: 'uninstall' }
  }
  if (grantsTrust(command) && !skippedRules?.includes('trust')) {
    return { ask: `${shown(command)} decides whose code runs in hooks. Leave that to the person.`, rule: 'trust' }
  }
  if (stopsGitHooks(command, project) && !skippedRules?.includes('git-hooks')) {
    return {
      ask: `${shown(command)} keeps the project's git hooks from running. Fix what they report instead.`,
      rule: 'git-hooks',
    }
  }
  return undefined
}
