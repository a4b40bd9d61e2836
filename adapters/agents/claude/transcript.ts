// Reads Claude Code's transcripts: one file for each conversation, and one for each subagent.
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import { contentText } from '../../families/payload.ts'
import { type Folders, userPath } from '../../places.ts'
import {
  foldersIn,
  objectIn,
  type Transcript,
  type TranscriptLine,
  type TranscriptStep,
  type Transcripts,
  throughCodec,
  transcriptsIn,
  transcriptsUnder,
  Waiting,
} from '../../transcript.ts'

const INTERRUPTED = /^\[Request interrupted by user/
/** What the person ran without the model, and its output. */
const LOCAL = /^<(bash-(input|stdout|stderr)|local-command-\w+|user-memory-input)>/
const INJECTED = /^<(system-reminder|ide_\w+|teammate-message|user-prompt-submit-hook)[ >]/
/** The call was not valid, so no hook heard of it. */
const INVALID = /^<tool_use_error>/
/** The person, a rule or a hook refused the call, so it never ran. */
const REFUSED = /^(The user doesn't want to|\[Request interrupted|Permission (to|for) |(Hook )?PreToolUse:|\[kit\] )/
const SAVED_PLAN = /[\\/]\.claude[\\/]plans[\\/]([^\\/]+)$/
/** A longer folder name is cut, and ends in a hash. */
const LONGEST_FOLDER_NAME = 200

const blocksOf = (message: Payload, type: string): Payload[] =>
  itemsOf(message.content)
    .map(recordOf)
    .filter((block) => block.type === type)

function typedText(content: unknown): string {
  const parts = Array.isArray(content) ? content.map(contentText) : [contentText(content)]
  return parts.filter((part) => part && !INJECTED.test(part)).join('\n')
}

function tagged(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`)
  return start < 0 ? '' : text.slice(start + tag.length + 2, text.lastIndexOf(`</${tag}>`))
}

/** The call as today's Claude Code would report it on this machine. */
function callOf({ id, name, input }: Payload, folders: Folders): Payload {
  const plan = SAVED_PLAN.exec(textOf(recordOf(input).file_path) ?? '')?.[1]
  return {
    tool_name: name === 'Task' ? 'Agent' : name,
    tool_input: plan ? { ...recordOf(input), file_path: userPath(folders, `plans/${plan}`) } : input,
    tool_use_id: id,
  }
}

/** False for a wake-up or a notification, and for a plan that is carried into a fresh conversation. */
function isSubmitted({ planContent, turnOrigin, origin }: Payload): boolean {
  const from = turnOrigin ?? recordOf(origin).kind ?? 'human'
  return !planContent && (from === 'human' || from === 'sdk')
}

/** Of the commands that Claude Code answers itself, this one alone also starts a turn. */
const setsGoal = (command: TranscriptStep | undefined): boolean =>
  /^\/goal\b/.test(textOf(command?.payload.prompt) ?? '')

/** A plan that was carried over, or the condition of a `/goal`. */
function approvedIn({ planContent, attachment }: Payload): string | undefined {
  const { type, met, sentinel, condition } = recordOf(attachment)
  return textOf(type === 'goal_status' && sentinel && !met ? condition : planContent)
}

/** Follows the main agent or one subagent from record to record. */
class Speaker {
  /** Calls that wait for their result, which alone tells whether the hooks heard of them. */
  private readonly calls = new Waiting<TranscriptStep>()
  /** Calls that start a subagent. They are reported at once, ahead of its work. */
  readonly delegations = new Map<unknown, TranscriptStep>()
  /** A slash command is a prompt only if the model answers it. */
  private command: TranscriptStep | undefined
  /** The stop, if nothing follows the last message. */
  private stop: TranscriptStep | undefined
  private sentBack = false
  private approved: string | undefined
  private cwd: string
  private readonly folders: Folders
  private readonly identity: Payload | undefined

  constructor({ cwd, folders }: Transcript, identity?: Payload) {
    this.folders = folders
    this.cwd = cwd
    this.identity = identity
  }

  step(event: string, line: TranscriptLine, fields: Payload = {}): TranscriptStep {
    this.cwd = textOf(line.record.cwd) || this.cwd
    return { event, line, approved: this.approved, payload: { cwd: this.cwd, ...this.identity, ...fields } }
  }

  *read(line: TranscriptLine, record: Payload): Generator<TranscriptStep> {
    const message = recordOf(record.message)
    const { type, prompt, commandMode, isMeta } = recordOf(record.attachment)
    this.approved = approvedIn(record) ?? this.approved
    if (record.type === 'assistant') yield* this.answer(line, message)
    else if (record.type === 'user') yield* this.user(line, record, message)
    else if (record.subtype === 'compact_boundary') yield* this.compaction(line, recordOf(record.compactMetadata))
    else if (record.subtype === 'stop_hook_summary' || record.subtype === 'turn_duration') yield* this.endTurn()
    else if (type === 'queued_command' && commandMode === 'prompt' && !isMeta)
      yield this.step('UserPromptSubmit', line, { prompt: typedText(prompt) })
  }

  *endTurn(): Generator<TranscriptStep> {
    yield* this.calls.takeAll()
    if (this.stop) yield this.stop
    this.stop = undefined
  }

  private *answer(line: TranscriptLine, message: Payload): Generator<TranscriptStep> {
    // Claude Code words its own errors as answers.
    if (message.model === '<synthetic>') return
    if (this.command) yield this.command
    this.command = undefined
    const text = contentText(textOf(message.content) ?? blocksOf(message, 'text'))
    const fields = { last_assistant_message: text, stop_hook_active: this.sentBack }
    const uses = blocksOf(message, 'tool_use')
    if (uses.length > 0 || message.stop_reason === 'tool_use') this.stop = undefined
    else if (text) this.stop = this.step(this.identity ? 'SubagentStop' : 'Stop', line, fields)
    for (const use of uses) {
      const call = this.step('PreToolUse', line, callOf(use, this.folders))
      if (call.payload.tool_name !== 'Agent') yield* this.calls.add(use.id, call)
      else {
        this.delegations.set(use.id, call)
        yield call
      }
    }
  }

  private *user(line: TranscriptLine, record: Payload, message: Payload): Generator<TranscriptStep> {
    const results = blocksOf(message, 'tool_result')
    for (const result of results) yield* this.result(line, result, record.toolUseResult)
    if (results.length > 0 || record.isCompactSummary) return
    const text = typedText(message.content)
    const sentBack = text.startsWith('Stop hook feedback:')
    if (!sentBack && (record.isMeta || !text)) return
    if (INTERRUPTED.test(text)) this.stop = undefined
    yield* this.endTurn()
    this.sentBack = sentBack
    if (sentBack || INTERRUPTED.test(text)) return
    if (LOCAL.test(text)) this.command = setsGoal(this.command) ? this.command : undefined
    else if (isSubmitted(record)) yield* this.prompt(line, text)
  }

  private *prompt(line: TranscriptLine, text: string): Generator<TranscriptStep> {
    this.command = undefined
    if (this.identity) return
    const name = text.startsWith('<command-') && tagged(text, 'command-name')
    const prompt = name ? `/${name.replace(/^\//, '')} ${tagged(text, 'command-args')}`.trim() : text
    const step = this.step('UserPromptSubmit', line, { prompt })
    if (name) this.command = step
    else yield step
  }

  private *result(line: TranscriptLine, result: Payload, details: unknown): Generator<TranscriptStep> {
    const id = result.tool_use_id
    const unreported = this.calls.take(id)
    const call = unreported ?? this.delegations.get(id)
    this.delegations.delete(id)
    const text = contentText(result.content)
    if (!call || (result.is_error && INVALID.test(text))) return
    if (unreported) yield call
    if (!result.is_error) yield this.step('PostToolUse', line, { ...call.payload, tool_response: details ?? text })
    else if (!REFUSED.test(text)) yield this.step('PostToolUseFailure', line, { ...call.payload, error: text })
  }

  private *compaction(line: TranscriptLine, { trigger }: Payload): Generator<TranscriptStep> {
    if (trigger === 'manual') yield* this.endTurn()
    yield this.step('PreCompact', line, { trigger })
    if (!this.identity) yield this.step('SessionStart', line, { source: 'compact' })
    yield this.step('PostCompact', line, { trigger })
  }
}

const subagentFolder = (file: string): string => join(dirname(file), basename(file, '.jsonl'), 'subagents')

function subagentOf(id: string, type: unknown, transcript: Transcript): Speaker {
  return new Speaker(transcript, { agent_id: id, agent_type: textOf(type) || 'general-purpose' })
}

/** Older versions put a subagent's records among those of the main agent. */
class InlineSubagents {
  private readonly running = new Map<unknown, Speaker>()
  private readonly main: Speaker
  private readonly transcript: Transcript

  constructor(main: Speaker, transcript: Transcript) {
    this.main = main
    this.transcript = transcript
  }

  *read(line: TranscriptLine): Generator<TranscriptStep> {
    const { record } = line
    const { type, message, agentId } = recordOf(record.data)
    // The oldest records do not say which call started their subagent.
    const [call] = this.main.delegations.keys()
    if (type === 'agent_progress') yield* this.follow(line, recordOf(message), agentId, record.parentToolUseID)
    else if (record.isSidechain) yield* this.follow(line, record, record.agentId, call)
    else if (record.type === 'user') yield* this.end(recordOf(record.message))
  }

  /** `call` is the id of the call that started it. */
  private *follow(line: TranscriptLine, record: Payload, given: unknown, call: unknown): Generator<TranscriptStep> {
    const id = textOf(given) ?? 'subagent'
    let speaker = this.running.get(call)
    if (!speaker) {
      if (existsSync(join(subagentFolder(this.transcript.file), `agent-${id}.jsonl`))) return
      const { subagent_type: type } = recordOf(this.main.delegations.get(call)?.payload.tool_input)
      speaker = subagentOf(id, type, this.transcript)
      this.running.set(call, speaker)
      yield speaker.step('SubagentStart', line)
    }
    yield* speaker.read(line, record)
  }

  /** Ends those whose result is in `message`, or without one, all. */
  *end(message?: Payload): Generator<TranscriptStep> {
    const ended = message && blocksOf(message, 'tool_result').map((result) => result.tool_use_id)
    for (const call of ended ?? [...this.running.keys()]) {
      yield* this.running.get(call)?.endTurn() ?? []
      this.running.delete(call)
    }
  }
}

/** Versions that store no attachments show only in their queue what was typed in the middle of a turn. */
class PromptQueue {
  private readonly texts: string[] = []
  private storesAttachments = false

  /** The text, if this record hands one to the running turn. */
  handed({ type, operation, content }: Payload): string | undefined {
    this.storesAttachments ||= type === 'attachment'
    if (type !== 'queue-operation' || this.storesAttachments) return undefined
    if (operation === 'enqueue') this.texts.push(typedText(content))
    const [text] = operation === 'enqueue' ? [] : this.texts.splice(0, operation === 'popAll' ? this.texts.length : 1)
    return operation === 'remove' && !text?.startsWith('{"task_id"') ? text : undefined
  }
}

function* mainSteps(lines: Iterable<TranscriptLine>, transcript: Transcript): Generator<TranscriptStep> {
  const main = new Speaker(transcript)
  const subagents = new InlineSubagents(main, transcript)
  const queue = new PromptQueue()
  let last: TranscriptLine | undefined
  for (const line of lines) {
    const { record } = line
    const prompt = queue.handed(record)
    if (prompt) yield main.step('UserPromptSubmit', line, { prompt })
    if (!last && !opens(record)) continue
    if (!last) yield main.step('SessionStart', line, { source: startSource(record) })
    last = line
    yield* subagents.read(line)
    if (!record.isSidechain) yield* main.read(line, record)
  }
  yield* subagents.end()
  yield* main.endTurn()
  if (last) yield main.step('SessionEnd', last, { reason: 'other' })
}

const opens = ({ type, data }: Payload): boolean =>
  type === 'user' || type === 'assistant' || recordOf(data).hookEvent === 'SessionStart'

function startSource({ data, planContent, message }: Payload): string {
  const text = typedText(recordOf(message).content)
  const cleared = planContent || INTERRUPTED.test(text) || recordOf(data).hookName === 'SessionStart:clear'
  return cleared ? 'clear' : 'startup'
}

function* subagentSteps(lines: Iterable<TranscriptLine>, transcript: Transcript): Generator<TranscriptStep> {
  const { file, subagent = '' } = transcript
  const facts = file.replace(/\.jsonl$/, '.meta.json')
  const speaker = subagentOf(subagent, existsSync(facts) && objectIn(readFileSync(facts, 'utf8')).agentType, transcript)
  let started = false
  for (const line of lines) {
    if (!started) yield speaker.step('SubagentStart', line)
    started = true
    yield* speaker.read(line, line.record)
  }
  yield* speaker.endTurn()
}

export const transcripts: Transcripts = {
  places(project, folders) {
    const name = project.replace(/[^a-zA-Z0-9]/g, '-').slice(0, LONGEST_FOLDER_NAME)
    return foldersIn(userPath(folders, 'projects')).filter((folder) => basename(folder).startsWith(name))
  },
  subagentFiles: (file) => [...transcriptsUnder(subagentFolder(file)), ...transcriptsIn(dirname(file), 'agent-')],
  recognises: ({ type, sessionId, leafUuid, message }) =>
    (typeof type === 'string' && (sessionId ?? leafUuid) !== undefined) ||
    type === 'file-history-snapshot' ||
    ((type === 'user' || type === 'assistant') && message !== undefined),

  head(lines) {
    let head: ReturnType<Transcripts['head']>
    for (const { record } of lines) {
      if (record.type !== 'user' && record.type !== 'assistant') continue
      const entrypoint = textOf(record.entrypoint)
      head = {
        // After a plan with "clear context", the first record can still bear the earlier conversation's id.
        conversation: textOf(record.sessionId) ?? '',
        cwd: head?.cwd || (textOf(record.cwd) ?? ''),
        subagent: record.isSidechain ? (textOf(record.agentId) ?? 'subagent') : undefined,
        attended: !entrypoint?.startsWith('sdk'),
      }
      if (record.type === 'assistant') break
    }
    return head
  },
  steps: (lines, transcript) => (transcript.subagent ? subagentSteps : mainSteps)(lines, transcript),
  connect: throughCodec({ PostToolUseFailure: 'PostToolUse' }),
}
