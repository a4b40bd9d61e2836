// Puts a call to the kit's permissions, and gives their verdicts the form of handlers' answers.
import type { Tool } from '../kit/event.ts'
import { isRecord } from '../system/values.ts'
import type { Runtime } from './dispatch.ts'
import type { JudgedCall, Question } from './permissions/index.ts'
import type { HandlerPlan, HookCall, PermissionIndex, PermissionPlan } from './protocol.ts'
import { type Answer, failed } from './run-handlers.ts'
import { patchInShell, requireFields } from './select.ts'
import type { Switches } from './switches.ts'

/** The permissions of an installed run time. */
export interface Permissions {
  open(question: Question): JudgedCall
  /** Those on these lines of their file, or all. */
  read(lines?: number[]): PermissionPlan[]
}

function handlerOf({ name, required }: PermissionPlan): HandlerPlan {
  return { name, required, part: 'permissions', on: ['PreToolUse'], timeout: 0, blocks: true }
}

/** Whether a permission looks at this kind of tool at all. */
function concerns({ shell, push, write, read, mcp }: PermissionPlan | PermissionIndex, { kind }: Tool): unknown {
  if (kind === 'shell') return shell ?? push ?? write ?? read
  if (kind === 'edit') return write
  if (kind === 'read') return read
  return kind === 'mcp' && mcp
}

export function permissionAnswers(call: HookCall, runtime: Runtime, switches: Switches): Answer[] {
  const { plan, agent, project, readShell, permissions } = runtime
  if (!plan.permissions || call.type !== 'PreToolUse' || !concerns(plan.permissions, call.tool)) return []
  const { tool, cwd } = call
  const exit = plan.agents[agent]?.sandboxExit
  const leavesSandbox = exit && isRecord(tool.input) && tool.input[exit]
  const isActive = (one: PermissionPlan): unknown =>
    concerns(one, tool) &&
    (one.verdict !== 'allow' || leavesSandbox) &&
    (one.agents?.includes(agent) ?? true) &&
    switches.isOn(one)
  try {
    requireFields(tool)
    const script = tool.kind === 'shell' ? readShell(`${tool.command}`, cwd) : undefined
    const judged = permissions.open({ tool, script, project, patch: patchInShell(tool, cwd, readShell) })
    const active = permissions.read(judged.cuedLines(plan.permissions)).filter(isActive)
    return judged.judge(active).map(([permission, verdict]) => ({ handler: handlerOf(permission), verdict }))
  } catch (error) {
    return permissions
      .read()
      .filter(isActive)
      .map((permission) => failed(handlerOf(permission), error, permission.verdict !== 'warn'))
  }
}
