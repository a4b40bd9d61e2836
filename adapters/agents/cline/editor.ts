// Answers a hook script of Cline's editor extensions, by playing its call to the plugin. See scripts.ts.

import { mapValues } from '../../../kit/text.ts'
import { CallState } from '../../../runtime/call-state.ts'
import { Conversation } from '../../../runtime/conversation.ts'
import { readInput, writeOutput } from '../../../runtime/descriptors.ts'
import type { Host } from '../../../runtime/host.ts'
import { parsePayload } from '../../../runtime/payload.ts'
import type { HookCall } from '../../../runtime/protocol.ts'
import { unicodeEscape } from '../../../system/escapes.ts'
import { type Payload, recordOf, textOf } from '../../../system/values.ts'
import { joined } from '../../families/plugin-calls.ts'
import { parsed } from './tools.ts'

type Hook = (raw: Payload) => Promise<Payload | undefined>

export interface ClinePlugin {
  name: string
  manifest: object
  setup(api: { registerRule(): void }, given: { session: { sessionId: string }; cwd: string }): void
  hooks: Record<'beforeRun' | 'beforeTool' | 'afterTool' | 'afterRun', Hook>
}

const STARTED = 'kit-started'

/** A script can change neither a command nor a result. A subagent, whose task is no prompt, has a conversation of its own. */
function limited(call: HookCall | undefined): HookCall | undefined {
  if (call?.type === 'PreToolUse') return { ...call, mayLackPrompts: true, keepsCommand: true, unblanked: 'always' }
  if (call?.type !== 'PostToolUse') return call && { ...call, mayLackPrompts: true }
  // A command's result arrives as "[object Object]", and says nothing of its exit code.
  const unknown = call.tool.output?.startsWith('[object Object]') && { output: undefined, failed: undefined }
  return { ...call, mayLackPrompts: true, result: undefined, tool: { ...call.tool, ...unknown } }
}

/** Each parameter that is not text arrives as JSON. */
function toolCall({ toolName, parameters }: Payload): Payload {
  const isText = (key: string): boolean => /text$|^(content|diff|input)$/.test(key)
  const input = mapValues(recordOf(parameters), (value, key) => (isText(key) ? value : parsed(value)))
  return { toolCall: { toolName }, input }
}

function played({ hooks }: ClinePlugin, payload: Payload): ReturnType<Hook> {
  const { userPromptSubmit: prompted, postToolUse: after, taskComplete: ended } = mapValues(payload, recordOf)
  if (prompted) return hooks.beforeRun({ snapshot: { messages: [{ role: 'user', content: prompted.prompt }] } })
  if (after) return hooks.afterTool({ ...toolCall(after), result: { output: after.result, isError: !after.success } })
  if (ended) return hooks.afterRun({ result: { status: 'completed', outputText: recordOf(ended.taskMetadata).result } })
  // Also what cannot be read, which a kit with guards then denies.
  return hooks.beforeTool(toolCall(recordOf(payload.preToolUse)))
}

async function answerTo(payload: Payload, host: Host, open: (host: Host) => ClinePlugin): Promise<Payload> {
  const sessionId = textOf(payload.taskId) ?? ''
  const store = new CallState(host.project).session(sessionId)
  const plugin = open({
    ...host,
    wants: (event) => host.wants(event) && !(event === 'SessionStart' && store.get(STARTED)),
    dispatch: (event, decode, started) => host.dispatch(event, () => limited(decode()), started),
  })
  plugin.setup({ registerRule() {} }, { session: { sessionId }, cwd: host.project })
  const { reason, appendContext } = (await played(plugin, payload)) ?? {}
  const isPrompt = payload.userPromptSubmit !== undefined
  if (isPrompt) store.set(STARTED, true)
  // The model is told neither why its turn was ended, nor anything at a prompt. Its next tool call carries both.
  const unheard = isPrompt ? textOf(appendContext) : reason && joined('Your last turn was ended here:', `${reason}`)
  if (unheard) new Conversation(store, () => undefined).hold(`${unheard}`)
  if (reason) return { cancel: true, errorMessage: reason }
  return { cancel: false, contextModification: isPrompt ? undefined : appendContext }
}

/** Reads the call from stdin, and ends the process. */
export async function answerScript(host: Host, open: (host: Host) => ClinePlugin): Promise<never> {
  const { exit } = process
  const answer = JSON.stringify(await answerTo(parsePayload(readInput()) ?? {}, host, open))
  // Windows PowerShell may pass on only ASCII unchanged.
  writeOutput(answer.replace(/[^ -~]/g, unicodeEscape))
  return exit(0)
}
