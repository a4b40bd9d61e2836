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
import { contentText, plainTool } from '../../families/payload.ts'
import { joined, type Speaker, send } from '../../families/plugin-calls.ts'
import type { Facts } from '../../self.ts'
import { hiddenRules } from './rules.ts'
import { toolReader } from './tools.ts'

/** A subagent runs in the same process, but may be given its own copy of this module. */
const MAIN = Symbol.for('kit.omp.main')

function whoSpeaks(context: Context): Speaker {
  const own = speakerOf(context)
  const init = context.sessionManager.getEntries().find(({ type }) => type === 'session_init')
  if (!init) {
    Reflect.set(globalThis, MAIN, own)
    return own
  }
  const main: Speaker | undefined = Reflect.get(globalThis, MAIN)
  // The files of all subagents lie in a folder named after the root's. With `--no-session` there are none.
  const parent = textOf(context.sessionManager.getHeader()?.parentSession) ?? ''
  const session = /\dZ_([0-9a-f-]+)(?:\.jsonl$|[/\\])/.exec(parent)?.[1] ?? main?.session ?? own.session
  return { ...own, session, attended: main?.attended, subagent: textOf(init.agent) || own.session }
}

const isTyped = ({ role, attribution, customType }: Payload): boolean =>
  attribution === 'user' && (role === 'user' || customType === 'skill-prompt')

/** The outcome of `xd://propose` comes as a message, once the person has approved the plan. */
function approvedPlan(message: Payload): string | undefined {
  const text = message.role === 'developer' ? contentText(message) : ''
  return text.startsWith('Plan approved.')
    ? (/<plan\b[^>]*>([\s\S]*)<\/plan>/.exec(text)?.[1]?.trim() ?? text)
    : undefined
}

const keyOf = ({ role, timestamp }: Payload): string => `${role} ${timestamp}`

export function encode(verdict: Verdict, event: EventName): Payload | undefined {
  const { deny, context, warn } = verdict
  if (event === 'PreCompact' && context) return { ...encodeExtension({ warn }, event), context: [context] }
  const handed = encodeExtension(verdict, event)
  return event === 'Stop' && deny ? { ...handed, continue: true, additionalContext: deny } : handed
}

function extendOmp(facts: Facts, host: Host, omp: ExtensionApi): void {
  let current: { id: string; speaker: Speaker } | undefined
  function speaker(context: Context): Speaker {
    const id = context.sessionManager.getSessionId()
    if (current?.id !== id) current = { id, speaker: whoSpeaks(context) }
    return { ...current.speaker, cwd: context.cwd }
  }

  // A message sent during a turn would steer it, and could prolong it. These notes are put into each request instead.
  const notes = new Map<string, string>()
  const waiting: string[] = []
  const tell = (text: string, context: Context): void =>
    context.isIdle() ? omp.sendMessage(note(text)) : void waiting.push(text)
  const { fire } = extend(host, omp, { speaker, tool: toolReader(facts.toolTable), tell })

  /** Messages from before this time belong to the history. */
  let since = 0
  const heard = new Set<string>()
  /** The text last entered in the terminal, which alone reports it before a command is expanded. */
  let entered = ''

  async function begin(raw: Payload, context: Context): Promise<void> {
    const ended = current?.speaker
    const { session, subagent } = speaker(context)
    if (ended && ended.session !== session) await send(host, 'SessionEnd', ended, () => ({ raw }))
    since = Date.now()
    const verdict = subagent
      ? await fire('SubagentStart', context, { raw })
      : await fire('SessionStart', context, { raw, source: startSource(raw.reason, context) })
    if (verdict.context) tell(verdict.context, context)
  }
  for (const event of ['session_start', 'session_switch', 'session_branch']) omp.on(event, begin)

  async function hear(raw: Payload, context: Context): Promise<string | undefined> {
    const plan = approvedPlan(raw)
    const isNew = !heard.has(keyOf(raw)) && Number(raw.timestamp) >= since
    if (!isNew || !(plan || isTyped(raw)) || speaker(context).subagent) return undefined
    heard.add(keyOf(raw))
    if (plan) {
      const tool = { ...plainTool('plan', 'propose', {}), answer: plan, failed: false }
      return (await fire('PostToolUse', context, { raw, tool })).context
    }
    const prompt = textOf(recordOf(raw.details).prompt) ?? (entered.startsWith('/') ? entered : contentText(raw))
    entered = ''
    return (await fire('UserPromptSubmit', context, { raw, prompt })).context
  }

  omp.on('input', ({ text }) => {
    entered = textOf(text) ?? ''
  })

  /** The message, and after it our note to it if there is one. */
  async function withNote(message: Payload, isLast: boolean, context: Context): Promise<Payload[]> {
    const key = keyOf(message)
    const text = joined(notes.get(key), await hear(message, context), ...(isLast ? waiting.splice(0) : []))
    if (!text) return [message]
    notes.set(key, text)
    return [message, { role: 'custom', ...note(text), attribution: 'agent', timestamp: message.timestamp }]
  }

  // This is the one callback that both says who wrote a message and is awaited before the model is asked.
  omp.on('context', async (event, context) => {
    const given = itemsOf(event.messages).map(recordOf)
    const messages: Payload[] = []
    for (const message of given) messages.push(...(await withNote(message, message === given.at(-1), context)))
    return messages.length > given.length ? { messages } : undefined
  })

  omp.on('before_agent_start', (event) => {
    const parts = itemsOf(event.systemPrompt)
    const hidden = hiddenRules(facts, host.project, parts.join('\n'))
    return hidden.length > 0 ? { systemPrompt: [...parts, ...hidden] } : undefined
  })

  omp.on('session.compacting', async (raw, context) => encode(await fire('PreCompact', context, { raw }), 'PreCompact'))

  omp.on('session_stop', async (raw, context) => {
    const lastMessage = contentText(raw.last_assistant_message)
    const { deny } = await fire('Stop', context, { raw, lastMessage })
    return encode({ deny }, 'Stop')
  })

  omp.on('session_shutdown', async (raw, context) => {
    if (!speaker(context).subagent) await fire('SessionEnd', context, { raw })
  })
}

export const plugin =
  (facts: Facts): Plugin =>
  (host) =>
  (omp: ExtensionApi) =>
    extendOmp(facts, host, omp)
