import { dirname, join } from 'node:path'
import type { EventName, Verdict } from '../../../kit/event.ts'
import type { Host, Plugin } from '../../../runtime/host.ts'
import { itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import {
  type Context,
  type ExtensionApi,
  encodeExtension,
  extend,
  note,
  speakerOf,
  startSource,
} from '../../families/extension.ts'
import { contentText } from '../../families/payload.ts'
import { hiddenByUs, ourRules, type RulesFile } from '../../families/plugin-rules.ts'
import { decodeTool, formOf } from '../../families/tools.ts'
import type { Facts } from '../../self.ts'

const continuation = (reason: string, earlier: unknown[] = []): Payload => ({
  continue: true,
  entries: [...earlier, { type: 'custom_message', ...note(reason) }],
})

export function encode(verdict: Verdict, event: EventName): Payload | undefined {
  const handed = encodeExtension(verdict, event)
  if (!verdict.deny || event === 'PreToolUse') return handed
  return { ...handed, ...(event === 'Stop' ? continuation(verdict.deny) : { action: 'handled', notify: verdict.deny }) }
}

/** Pi reads one file in each folder. Adds to its list what that choice hides in the project's root. */
function passOnHidden(project: string, files: RulesFile[]): void {
  const index = files.findIndex(({ path }) => dirname(path) === project)
  const shown = files[index]?.path
  const hidden = [
    ...(shown === join(project, 'AGENTS.md') ? hiddenByUs(project) : []),
    ...(shown === join(project, 'AGENTS.override.md') ? ourRules(project) : []),
  ]
  files.splice(index + 1, 0, ...hidden.filter(({ path }) => !files.some((file) => file.path === path)))
}

function extendPi({ toolTable }: Facts, host: Host, pi: ExtensionApi): void {
  const tell = (text: string): void => pi.sendMessage(note(text), { triggerTurn: false })
  const { fire } = extend(host, pi, {
    speaker: speakerOf,
    tool: (name, input, cwd) => ({ tool: decodeTool(formOf(toolTable, name), name, input, cwd) }),
    tell,
  })

  // A reload ends and starts the extension, not the conversation.
  pi.on('session_start', async (raw, context) => {
    if (raw.reason === 'reload') return
    const verdict = await fire('SessionStart', context, { raw, source: startSource(raw.reason, context) })
    if (verdict.context) tell(verdict.context)
  })
  pi.on('session_shutdown', async (raw, context) => {
    if (raw.reason !== 'reload') await fire('SessionEnd', context, { raw })
  })

  pi.on('input', async (raw, context: Context) => {
    if (raw.source === 'extension') return undefined
    const verdict = await fire('UserPromptSubmit', context, { raw, prompt: textOf(raw.text) ?? '' })
    if (verdict.deny) {
      context.ui.notify(verdict.deny, 'warning')
      return { action: 'handled' }
    }
    if (verdict.context && raw.streamingBehavior) tell(verdict.context)
    else if (verdict.context) pi.sendMessage(note(verdict.context), { deliverAs: 'nextTurn' })
    return undefined
  })

  pi.on('before_agent_start', ({ systemPromptOptions }) => {
    passOnHidden(host.project, itemsOf(recordOf(systemPromptOptions).contextFiles) as RulesFile[])
  })

  pi.on('session_before_compact', async (raw, context) => void (await fire('PreCompact', context, { raw })))

  pi.on('agent_before_settle', async (raw, context) => {
    if (raw.outcome !== 'completed' || raw.continue) return undefined
    const messages = itemsOf(recordOf(raw.context).contextMessages).map(recordOf)
    const lastMessage = contentText(messages.findLast(({ role }) => role === 'assistant'))
    const { deny } = await fire('Stop', context, { raw, lastMessage })
    return deny ? continuation(deny, itemsOf(raw.entries)) : undefined
  })
}

export const plugin =
  (facts: Facts): Plugin =>
  (host) =>
  (pi: ExtensionApi) =>
    extendPi(facts, host, pi)
