// The other side of the hook protocol: what a program written for Claude Code expects, and what its answer means.

import type { Event, EventName, FileEdit, Tool, Verdict } from '../../../kit/event.ts'
import { wasContinued } from '../../../runtime/conversation.ts'
import { type Payload, parsedRecord, recordOf, textOf } from '../../../system/values.ts'

export interface ProgramOutput {
  status: number | null
  stdout: string
  stderr: string
}

export function programEnvironment(project: string, kitFolder: string): Record<string, string> {
  return { CLAUDE_PROJECT_DIR: project, CLAUDE_PLUGIN_ROOT: kitFolder }
}

/** The protocol has no tool that deletes, so a deletion is a write of nothing. */
function editCall({ path, action, written, replaced }: FileEdit): Payload {
  return action === 'change'
    ? { tool_name: 'Edit', tool_input: { file_path: path, old_string: replaced ?? '', new_string: written } }
    : { tool_name: 'Write', tool_input: { file_path: path, content: written } }
}

function toolCalls(tool: Tool): Payload[] {
  if (tool.kind === 'edit') return (tool.edits ?? []).map(editCall)
  if (tool.kind === 'read') return tool.paths.map((path) => ({ tool_name: 'Read', tool_input: { file_path: path } }))
  if (tool.kind === 'shell') return [{ tool_name: 'Bash', tool_input: { command: tool.command } }]
  const serverAndTool = tool.name.replace(/^mcp_+/, '')
  const mcpName = `mcp__${serverAndTool.includes('__') ? serverAndTool : serverAndTool.replace(/[_-]/, '__')}`
  const names: Record<string, string> = {
    mcp: mcpName,
    subagent: 'Agent',
    plan: 'ExitPlanMode',
    question: 'AskUserQuestion',
  }
  return [{ tool_name: names[tool.kind] ?? tool.name, tool_input: tool.input }]
}

function details(event: Event): Payload {
  switch (event.type) {
    case 'SessionStart':
      return { source: event.source }
    case 'UserPromptSubmit':
      return { prompt: event.prompt }
    case 'PostToolUse':
      return {
        tool_response: { stdout: event.tool.output ?? '', stderr: '', interrupted: false, success: !event.tool.failed },
      }
    case 'Stop':
    case 'SubagentStop':
      return {
        stop_hook_active:
          recordOf(event.raw).stop_hook_active === true || wasContinued(event.store.session, event.subagent),
        last_assistant_message: event.lastMessage,
      }
    case 'SessionEnd':
      return { reason: 'other' }
    case 'PreCompact':
    case 'PostCompact':
      return { trigger: 'auto' }
    default:
      return {}
  }
}

/** One input per run of the program: a patch gives one for each file. */
export function programInputs(event: Event): Payload[] {
  const raw = recordOf(event.raw)
  const tool = 'tool' in event ? event.tool : undefined
  if (event.agent === 'claude' && (!tool || tool.name === raw.tool_name)) return [raw]
  const base = {
    session_id: event.session,
    transcript_path: textOf(raw.transcript_path) ?? '',
    cwd: event.cwd,
    permission_mode: 'default',
    hook_event_name: event.type,
    ...(event.subagent && { agent_id: event.subagent, agent_type: event.subagent }),
    ...details(event),
  }
  return (tool ? toolCalls(tool) : [{}]).map((call) => ({ ...base, ...call }))
}

function parsed(stdout: string): Payload | undefined {
  if (!stdout.trimStart().startsWith('{')) return undefined
  const answer = parsedRecord(stdout.trim())
  if (!answer) throw new Error('its output starts like JSON but is not')
  return answer
}

export function programVerdict({ status, stdout, stderr }: ProgramOutput, event: EventName): Verdict {
  if (status === 2) return { deny: stderr.trim() || 'The program exited with status 2.' }
  if (status !== 0) throw new Error(`its program ended with status ${status}. ${stderr.trim().slice(-300)}`.trim())
  if (event === 'StatusLine') return { status: stdout.trim() }
  const answer = parsed(stdout)
  if (answer) return answerVerdict(answer, event)
  return event === 'SessionStart' || event === 'UserPromptSubmit' || event === 'PreCompact'
    ? { context: stdout.trim() }
    : {}
}

function answerVerdict(answer: Payload, event: EventName): Verdict {
  const specific = recordOf(answer.hookSpecificOutput)
  const permission = recordOf(specific.decision)
  const reason =
    textOf(specific.permissionDecisionReason ?? permission.message ?? answer.reason ?? answer.stopReason) ||
    textOf(answer.systemMessage) ||
    'No reason was given.'
  // On a stop, `continue: false` asks for just what is about to happen.
  const halts = answer.continue === false && event !== 'Stop' && event !== 'SubagentStop'
  const denies =
    specific.permissionDecision === 'deny' || permission.behavior === 'deny' || answer.decision === 'block' || halts
  // An `allow` beside it is passed over: a rewrite skips no approval.
  const command = event === 'PreToolUse' ? textOf(recordOf(specific.updatedInput).command) : undefined
  const unapplied = specific.updatedInput && !command
  return {
    deny: denies ? reason : undefined,
    ask: specific.permissionDecision === 'ask' ? reason : undefined,
    // A program that finds itself inside Copilot answers in that agent's form.
    context: textOf(specific.additionalContext ?? answer.additionalContext),
    rewrite: command ? { command } : undefined,
    warn: unapplied
      ? 'its `updatedInput` was not applied: only a shell command can be rewritten.'
      : textOf(answer.systemMessage),
  }
}
