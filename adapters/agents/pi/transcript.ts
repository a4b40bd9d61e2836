// Reads Pi's transcripts, which it calls sessions, and plays them to the kit's extension.
import { basename } from 'node:path'
import { absolutePath } from '../../../system/paths.ts'
import { isRecord, itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import type { Context, ExtensionApi } from '../../families/extension.ts'
import { contentText } from '../../families/payload.ts'
import { userPath } from '../../places.ts'
import { foldersIn, type TranscriptLine, type TranscriptStep, type Transcripts, Waiting } from '../../transcript.ts'

/** Pi stores a skill's text in the place of the command that the person typed. */
function typedText(text: string): string {
  const skill = /^<skill name="([^"]+)"/.exec(text)?.[1]
  return skill ? `/skill:${skill} ${text.slice(text.indexOf('</skill>') + '</skill>'.length).trim()}`.trim() : text
}

class Session {
  private readonly calls = new Waiting<TranscriptStep>();

  *read(line: TranscriptLine): Generator<TranscriptStep> {
    const message = recordOf(line.record.message)
    if (line.record.type === 'compaction') {
      yield { event: 'session_before_compact', line, payload: {} }
      yield { event: 'session_compact', line, payload: {} }
    } else if (message.role === 'user') {
      yield* this.unanswered()
      yield { event: 'input', line, payload: { source: 'interactive', text: typedText(contentText(message)) } }
    } else if (message.role === 'assistant') yield* this.answer(line, message)
    else if (message.role === 'toolResult') yield* this.result(line, message)
  }

  *unanswered(): Generator<TranscriptStep> {
    yield* this.calls.takeAll()
  }

  private *answer(line: TranscriptLine, message: Payload): Generator<TranscriptStep> {
    // The calls in a message that was broken off are never made.
    if (message.stopReason === 'aborted' || message.stopReason === 'error') return
    const calls = itemsOf(message.content)
      .map(recordOf)
      .filter(({ type }) => type === 'toolCall')
    for (const { id, name, arguments: input } of calls)
      yield* this.calls.add(id, { event: 'tool_call', line, payload: { toolCallId: id, toolName: name, input } })
    const payload = { outcome: 'completed', context: { contextMessages: [message] } }
    if (calls.length === 0) yield { event: 'agent_before_settle', line, payload }
  }

  private *result(line: TranscriptLine, { toolCallId, content, details, isError }: Payload): Generator<TranscriptStep> {
    const call = this.calls.take(toolCallId)
    const error = isError ? contentText(content) : ''
    // No extension hears of a call that is not valid.
    if (!call || /^(Validation failed for tool|Tool \S+ not found)/.test(error)) return
    yield call
    if (!/^(\[kit\] |Tool execution was blocked|Skipped due to)/.test(error))
      yield { event: 'tool_result', line, payload: { ...call.payload, content, details, isError } }
  }
}

export const transcripts: Transcripts = {
  places(project, folders) {
    const chosen = process.env.PI_CODING_AGENT_SESSION_DIR
    const name = `--${project.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}-`
    const all = foldersIn(userPath(folders, 'sessions'))
    return [...(chosen ? [absolutePath('.', chosen)] : []), ...all.filter((one) => basename(one).startsWith(name))]
  },
  recognises: ({ type, id, message }) =>
    (type === 'session' && id !== undefined) || (type === 'message' && isRecord(message)),
  head([first]) {
    const { id, cwd } = first?.record.type === 'session' ? first.record : ({} as Payload)
    return { conversation: textOf(id) ?? '', cwd: textOf(cwd) ?? '' }
  },

  *steps(lines, { cwd }) {
    const session = new Session()
    const placed = (step: TranscriptStep): TranscriptStep => ({ ...step, payload: { ...step.payload, cwd } })
    let last: TranscriptLine | undefined
    for (const line of lines) {
      if (!last) yield placed({ event: 'session_start', line, payload: { reason: 'startup' } })
      last = line
      for (const step of session.read(line)) yield placed(step)
    }
    for (const step of session.unanswered()) yield placed(step)
    if (last) yield placed({ event: 'session_shutdown', line: last, payload: { reason: 'quit' } })
  },

  connect({ plugin }, host) {
    const listeners = new Map<string, Parameters<ExtensionApi['on']>[1]>()
    const extension = plugin({ ...host, wants: (event) => event !== 'StatusLine' && host.wants(event) })
    ;(extension as (api: ExtensionApi) => void)({
      on: (event, listener) => listeners.set(event, listener),
      sendMessage() {},
    })
    return async ({ event, payload }, { conversation }) => {
      const context: Context = {
        cwd: `${payload.cwd}`,
        hasUI: true,
        mode: 'tui',
        isIdle: () => false,
        sessionManager: { getSessionId: () => conversation, getEntries: () => [], getHeader: () => null },
        ui: { notify() {}, setStatus() {}, confirm: async () => true },
      }
      return listeners.get(event)?.({ type: event, ...payload }, context)
    }
  },
}
