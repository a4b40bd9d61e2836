// Reads Codex's transcripts, which it calls rollouts: one file for each conversation, and one for each subagent.
import { dirname } from 'node:path'
import { itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import { commandLine, contentText } from '../../families/payload.ts'
import { userPath } from '../../places.ts'
import {
  objectIn,
  type Transcript,
  type TranscriptLine,
  type TranscriptStep,
  type Transcripts,
  throughCodec,
  transcriptsIn,
  Waiting,
} from '../../transcript.ts'

/** Codex sends the model its own notes as messages of the user. */
const INJECTED = /^\s*(<\/?([a-z]+(_[a-z]+)+|skill|image)[ >]|# AGENTS\.md instructions|Warning: apply_patch was)/
const GOAL_SET = /^<codex_internal_context source="user_goal">\nUser set the goal: "(.*)"/
const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command', 'container.exec']
/** The person, the sandbox or a hook refused the call, or the patch did not apply. No event follows. */
const DID_NOT_RUN =
  /^((Command|Tool call) blocked by|apply_patch verification failed|(exec command |patch )rejected|exec_command failed|aborted)/
/** Hooks hear of the calls that a script makes, and not of the script. */
const SCRIPT_TOOLS = ['exec', 'wait']
const OUTPUT_MARK = '\nOutput:\n'

/** The first versions wrote bare items, with no wrapper that says what kind each is. */
const itemOf = ({ record }: TranscriptLine): Payload => (record.payload ? recordOf(record.payload) : record)

function scriptOf(command: unknown): unknown {
  if (!Array.isArray(command)) return command
  const words = command.map(contentText)
  return words.length === 3 && /^-(l?c|Command)$/.test(words[1] ?? '') ? words[2] : commandLine(words)
}

/** Hooks know the tools by other names than the model does. Undefined for a call that they do not hear of. */
function callOf({ type, name: given, namespace, arguments: text, input, action }: Payload): Payload | undefined {
  const name = textOf(given) ?? ''
  if (SCRIPT_TOOLS.includes(name) && !namespace) return undefined
  const fields = type === 'local_shell_call' ? recordOf(action) : objectIn(text)
  const [program, patch] = itemsOf(fields.command)
  const tool = (tool_name: string, command: unknown): Payload | undefined =>
    typeof command === 'string' ? { tool_name, tool_input: { command } } : undefined
  if (name === 'apply_patch' || program === 'apply_patch') return tool('apply_patch', input ?? fields.input ?? patch)
  if (type === 'local_shell_call' || SHELL_TOOLS.includes(name))
    return tool('Bash', fields.cmd ?? scriptOf(fields.command))
  const server = textOf(namespace)?.startsWith('mcp__') ? `${`${namespace}`.replace(/__$/, '')}__` : ''
  return { tool_name: `${server}${name}`, tool_input: input ?? fields }
}

/** Codex keeps what a script's patch changed, and not the patch. */
function patchOf(changes: Payload): string {
  const hunks = Object.entries(changes).map(([path, change]) => {
    const { type, content, unified_diff: diff, move_path: target } = recordOf(change)
    if (type === 'delete') return `*** Delete File: ${path}`
    if (type === 'add')
      return `*** Add File: ${path}\n+${contentText(content).replace(/\n$/, '').replaceAll('\n', '\n+')}`
    const move = textOf(target) ? `*** Move to: ${target}\n` : ''
    return `*** Update File: ${path}\n${move}${contentText(diff).replace(/^@@.*/gm, '@@').replace(/\n$/, '')}`
  })
  return ['*** Begin Patch', ...hunks, '*** End Patch'].join('\n')
}

/** A finished call that a script made, with its result. */
function scriptCall(item: Payload): Payload | undefined {
  const { id, call_id: callId = id, command, changes, server, tool, arguments: input, result } = item
  if (!textOf(callId)?.startsWith('exec-')) return undefined
  const tool_response = result ?? item.aggregated_output ?? item.stdout
  if (command) return { tool_name: 'Bash', tool_input: { command: scriptOf(command) }, tool_response }
  if (changes) return { tool_name: 'apply_patch', tool_input: { command: patchOf(recordOf(changes)) }, tool_response }
  return textOf(server) && textOf(tool)
    ? { tool_name: `mcp__${server}__${tool}`, tool_input: input, tool_response }
    : undefined
}

/** A result without the lines that Codex puts before it for the model. */
function resultOf(output: unknown): { text: string; process?: string; failed: boolean } {
  const whole = contentText(output)
  const old = whole.startsWith('{"output":') ? objectIn(whole) : undefined
  if (old) return { text: contentText(old.output), failed: Boolean(recordOf(old.metadata).exit_code) }
  const end = /^(Chunk ID|Exit code|Wall time)/.test(whole) ? whole.indexOf(OUTPUT_MARK) : -1
  const preface = whole.slice(0, Math.max(0, end))
  return {
    text: end < 0 ? whole : whole.slice(end + OUTPUT_MARK.length),
    process: /running with session ID (\d+)/.exec(preface)?.[1],
    failed: /^Exit code: [^0]/.test(preface),
  }
}

const numberOf = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined)
const spawnOf = (source: unknown): Payload => recordOf(recordOf(recordOf(source).subagent).thread_spawn)

class Rollout {
  private readonly calls = new Waiting<Payload>()
  /** Commands that outlasted their call, by process. Their result comes with a later `write_stdin`. */
  private readonly processes = new Waiting<Payload>()
  /** The stop, if nothing follows the last message. */
  private stop: TranscriptStep | undefined
  private sentBack = false
  private goal: string | undefined
  private cwd: string
  private readonly identity: Payload | undefined

  constructor({ cwd, subagent }: Transcript, { source }: Payload) {
    this.cwd = cwd
    this.identity = subagent ? { agent_id: subagent, agent_type: spawnOf(source).agent_role ?? 'default' } : undefined
  }

  step(event: string, line: TranscriptLine, fields: Payload = {}): TranscriptStep {
    return { event, line, approved: this.goal, payload: { cwd: this.cwd, ...this.identity, ...fields } }
  }

  *read(line: TranscriptLine): Generator<TranscriptStep> {
    const item = itemOf(line)
    const type = textOf(item.type) ?? ''
    if (line.record.type === 'turn_context') this.cwd = textOf(item.cwd) ?? this.cwd
    else if (line.record.type === 'compacted') yield* this.compaction(line)
    else if (type === 'message') yield* this.message(line, item)
    else if (type === 'turn_aborted') this.stop = undefined
    else if (type === 'task_complete' || type === 'turn_complete') yield* this.endTurn()
    else if (/^(item_completed|(exec_command|patch_apply)_end)$/.test(type)) yield* this.finished(line, item)
    else if (/^(function|custom_tool|local_shell)_call$/.test(type)) yield* this.call(line, item)
    else if (/^(function|custom_tool)_call_output$/.test(type)) yield* this.result(line, item)
  }

  *endTurn(): Generator<TranscriptStep> {
    if (this.stop) yield this.stop
    this.stop = undefined
  }

  private *message(line: TranscriptLine, { role, content, phase }: Payload): Generator<TranscriptStep> {
    if (role === 'assistant') {
      const fields = { last_assistant_message: contentText(content), stop_hook_active: this.sentBack }
      this.stop = phase === 'commentary' ? undefined : this.step(this.identity ? 'SubagentStop' : 'Stop', line, fields)
    }
    if (role !== 'user') return
    const parts = [content].flat().map(contentText)
    const prompt = parts.filter((part) => part && !INJECTED.test(part)).join('\n')
    this.goal = GOAL_SET.exec(parts[0] ?? '')?.[1] ?? this.goal
    const sentBack = parts.some((part) => part.startsWith('<hook_prompt'))
    if (!prompt && !sentBack) return
    yield* this.endTurn()
    this.sentBack = sentBack
    if (prompt) yield this.step('UserPromptSubmit', line, { prompt })
  }

  private *call(line: TranscriptLine, item: Payload): Generator<TranscriptStep> {
    this.stop = undefined
    const polls = item.name === 'write_stdin'
    const call = polls ? this.processes.take(objectIn(item.arguments).session_id) : callOf(item)
    if (!call) return
    this.calls.add(item.call_id, call)
    if (!polls) yield this.step('PreToolUse', line, { ...call, tool_use_id: item.call_id })
  }

  private *result(line: TranscriptLine, { call_id: id, output }: Payload): Generator<TranscriptStep> {
    const call = this.calls.take(id)
    const { text, process, failed } = resultOf(output)
    if (!call || DID_NOT_RUN.test(contentText(output)) || (failed && call.tool_name === 'apply_patch')) return
    if (process) this.processes.add(Number(process), call)
    else yield this.step('PostToolUse', line, { ...call, tool_use_id: id, tool_response: text })
  }

  private *finished(line: TranscriptLine, event: Payload): Generator<TranscriptStep> {
    const call = scriptCall(recordOf(event.item ?? event))
    if (!call) return
    yield this.step('PreToolUse', line, { ...call, tool_response: undefined })
    yield this.step('PostToolUse', line, call)
  }

  private *compaction(line: TranscriptLine): Generator<TranscriptStep> {
    // The last message was the summary.
    this.stop = undefined
    yield this.step('PreCompact', line)
    yield this.step('PostCompact', line)
    if (!this.identity) yield this.step('SessionStart', line, { source: 'compact' })
  }
}

export const transcripts: Transcripts = {
  places: (_, folders) => ['sessions', 'archived_sessions'].map((name) => userPath(folders, name)),
  subagentFiles: (file) => transcriptsIn(dirname(file), 'rollout-'),
  recognises: ({ type, id, instructions }) =>
    type === 'session_meta' || type === 'response_item' || (!type && id !== undefined && instructions !== undefined),

  head(lines) {
    let first: Payload | undefined
    let cwd = ''
    for (const line of lines) {
      const item = itemOf(line)
      first ??= item
      cwd = textOf(item.cwd) ?? /(?:<cwd>|working directory: )([^<\n]+)/.exec(contentText(item))?.[1] ?? ''
      if (cwd || item.call_id) break
    }
    const { id, session_id: root, source } = first ?? {}
    const parent = textOf(spawnOf(source).parent_thread_id)
    if (parent) return { conversation: (root !== id && textOf(root)) || parent, cwd, subagent: textOf(id) }
    // Codex's own errands, such as judging an approval, are no conversations.
    return recordOf(source).subagent || recordOf(source).internal ? undefined : { conversation: textOf(id) ?? '', cwd }
  },

  *steps(lines, transcript) {
    const { subagent } = transcript
    let rollout: Rollout | undefined
    let last: TranscriptLine | undefined
    // A subagent's file may open with a copy of its parent's history.
    let inherited = 0
    for (const line of lines) {
      if (!rollout) {
        rollout = new Rollout(transcript, itemOf(line))
        inherited = numberOf(itemOf(line).subagent_history_start_ordinal) ?? 0
        yield rollout.step(subagent ? 'SubagentStart' : 'SessionStart', line, { source: 'startup' })
      }
      last = line
      if ((numberOf(line.record.ordinal) ?? inherited) >= inherited) yield* rollout.read(line)
    }
    if (!rollout || !last) return
    yield* rollout.endTurn()
    if (!subagent) yield rollout.step('SessionEnd', last, { reason: 'other' })
  },
  connect: throughCodec(),
}
