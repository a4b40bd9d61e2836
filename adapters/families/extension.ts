// The extension interface that Pi defined and Oh My Pi follows.
import type { EventName, Tool, Verdict } from '../../kit/event.ts'
import type { Host } from '../../runtime/host.ts'
import type { HookCall } from '../../runtime/protocol.ts'
import type { Decision } from '../../runtime/verdicts.ts'
import { itemsOf, type Payload, recordOf, textOf } from '../../system/values.ts'
import { contentText } from './payload.ts'
import { refusal, type Speaker, send } from './plugin-calls.ts'

export interface Context {
  cwd: string
  /** True in the terminal, and in RPC mode, where the client may be a script. */
  hasUI: boolean
  mode: string
  isIdle(): boolean
  sessionManager: { getSessionId(): string; getEntries(): Payload[]; getHeader(): Payload | null }
  ui: {
    notify(text: string, level: 'warning'): void
    setStatus(key: string, text: string | undefined): void
    confirm(title: string, text: string): Promise<boolean>
  }
}

export interface ExtensionApi {
  on(event: string, handler: (event: Payload, context: Context) => unknown): void
  sendMessage(message: Note, options?: Payload): void
}

export interface Note {
  customType: 'kit'
  content: string
  display: false
}

export const note = (content: string): Note => ({ customType: 'kit', content, display: false })

export function speakerOf({ cwd, hasUI, mode, sessionManager }: Context): Speaker {
  return { session: sessionManager.getSessionId(), cwd, attended: mode === 'tui' || (hasUI && undefined) }
}

/** A resumed conversation is reported like a new one, and differs only in having messages. */
export function startSource(reason: unknown, context: Context): 'startup' | 'resume' | 'clear' {
  if (context.sessionManager.getEntries().some(({ type }) => type === 'message')) return 'resume'
  return reason === 'new' ? 'clear' : 'startup'
}

/** What the agent is handed for a verdict: a callback's result, or the calls that are made on its interface. */
export function encodeExtension(verdict: Verdict, event: EventName): Payload | undefined {
  const { ask, context, warn, status } = verdict
  const reason = refusal(verdict)
  const handed = {
    ...(event === 'PreToolUse' && reason && (ask ? { confirm: ask } : { block: true, reason })),
    ...(context && (event === 'PostToolUse' ? { content: [textPart(context)] } : { message: note(context) })),
    ...(warn && { notify: warn }),
    ...(status && { setStatus: status }),
  }
  return Object.keys(handed).length > 0 ? handed : undefined
}

const textPart = (text: string): Payload => ({ type: 'text', text })

export interface ExtensionDialect {
  speaker(context: Context): Speaker
  /** Undefined for a call that another one repeats. `result` is given after the call. */
  tool(name: string, input: Payload, cwd: string, result?: Payload): { tool: Tool; cwd?: string } | undefined
  /** Gives the model a note with its next request, without starting a turn. */
  tell(text: string, context: Context): void
}

export interface Extension {
  /** Dispatches, and shows the person what is meant for them. */
  fire(type: EventName, context: Context, details: Partial<HookCall> & { raw: unknown }): Promise<Verdict>
}

/** Registers the callbacks that are the same in both agents. */
export function extend(host: Host, api: ExtensionApi, { speaker, tool, tell }: ExtensionDialect): Extension {
  async function dispatch(type: EventName, context: Context, details: Parameters<typeof send>[3]): Promise<Decision> {
    const who = speaker(context)
    const verdict = await send(host, type, who, details)
    if (verdict.warn) context.ui.notify(verdict.warn, 'warning')
    // The line is never polled, so it follows each event that may have changed it.
    if (context.hasUI && !who.subagent && type !== 'PreToolUse' && type !== 'SessionEnd' && host.wants('StatusLine')) {
      const { status, warn } = await send(host, 'StatusLine', who, () => ({ raw: {} }))
      context.ui.setStatus('kit', status ?? warn)
    }
    return verdict
  }
  const fire: Extension['fire'] = (type, context, details) => dispatch(type, context, () => details)

  function decodeTool(event: Payload, { cwd }: Context, result?: Payload): ReturnType<ExtensionDialect['tool']> {
    const name = textOf(event.toolName)
    if (!name) throw new Error('it names no tool')
    return tool(name, recordOf(event.input), cwd, result)
  }

  api.on('tool_call', async (event, context) => {
    const verdict = await dispatch('PreToolUse', context, () => {
      const found = decodeTool(event, context)
      return found && { ...found, raw: event }
    })
    const reason = refusal(verdict)
    if (reason && !(verdict.ask && context.hasUI && (await context.ui.confirm('Allow this call?', verdict.ask))))
      return { block: true, reason }
    // Pi runs the input that it handed over, and Oh My Pi the one that is returned.
    return verdict.input ? { input: Object.assign(recordOf(event.input), verdict.input) } : undefined
  })

  api.on('tool_result', async (event, context) => {
    const { content, details, structuredContent } = event
    const verdict = await dispatch('PostToolUse', context, () => {
      const result = { content, details, structuredContent }
      const found = decodeTool(event, context, recordOf(event.details))
      const outcome = { output: contentText(event.content), failed: event.isError === true }
      return found && { ...found, tool: { ...found.tool, ...outcome }, result, raw: event }
    })
    // What is returned takes the place of the result.
    if (!verdict.context) return verdict.result
    // The result of a call that a script made goes to the script.
    if (event.parentToolCallId) {
      tell(verdict.context, context)
      return verdict.result
    }
    const shown = recordOf(verdict.result ?? { content, structuredContent })
    return { ...shown, content: [...itemsOf(shown.content), textPart(verdict.context)] }
  })

  api.on('session_compact', async (raw, context) => {
    const verdicts = [await fire('PostCompact', context, { raw })]
    if (!speaker(context).subagent) verdicts.push(await fire('SessionStart', context, { raw, source: 'compact' }))
    for (const verdict of verdicts) if (verdict.context) tell(verdict.context, context)
  })

  return { fire }
}
