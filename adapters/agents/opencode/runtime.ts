import type { EventName, Tool, Verdict } from '../../../kit/event.ts'
import type { Host, Plugin } from '../../../runtime/host.ts'
import type { Decision } from '../../../runtime/verdicts.ts'
import { absolutePath } from '../../../system/paths.ts'
import { textIn } from '../../../system/text-in.ts'
import { itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import { contentText } from '../../families/payload.ts'
import { joined, refusal, send } from '../../families/plugin-calls.ts'
import type { Facts } from '../../self.ts'
import { hiddenRules } from './rules.ts'
import { type Client, type Session, Sessions } from './sessions.ts'
import { outcome, toolOf } from './tools.ts'

const synthetic = (text: string): Payload => ({ type: 'text', text, synthetic: true })

export function encode(verdict: Verdict, event: EventName): Payload | undefined {
  const { context, warn } = verdict
  const reason = refusal(verdict)
  const carried = (text: string): Payload => {
    if (event === 'PostToolUse') return { output: text }
    return event === 'PreCompact' ? { context: [text] } : { parts: [synthetic(text)] }
  }
  const refused = (text: string): Payload => (event === 'Stop' ? { prompt: carried(text) } : { throw: text })
  const answer = reason ? refused(reason) : context ? carried(context) : undefined
  return warn ? { ...answer, toast: warn } : answer
}

/** A server, as for the desktop app, does not show whether anyone is there. */
function attendance(): boolean | undefined {
  const { argv } = process
  if (/worker\.js$/.test(argv[1] ?? '')) return true
  return argv.includes('run') && !argv.includes('--interactive') && !argv.includes('-i') ? false : undefined
}

/** `opencode run` puts quotes around each argument that has a space. */
function asTyped(text: string): string {
  const spaced = attendance() === false ? process.argv.filter((word) => word.includes(' ')) : []
  return spaced.reduce((typed, word) => typed.replace(`"${word.replaceAll('"', '\\"')}"`, () => word), text)
}

type Hooks = Record<string, (input: Payload, output: Payload) => Promise<unknown>>

/** A turn that outlasts `opencode run` makes the agent call the plugin anew, so this is kept outside it. */
interface Shared {
  sessions: Sessions
  pending: Set<Promise<void>>
  lastTurns: (() => Promise<unknown>)[]
  /** By the id of their part. Each request is made anew from the saved messages, which keep the original. */
  blankedErrors: Map<unknown, unknown>
  exiting?: boolean
}

function hooks(facts: Facts, host: Host, client: Client, directory: string, shared: Shared): Hooks {
  const sessionOf = (id: unknown, created?: Payload): Promise<Session> => shared.sessions.get(client, id, created)
  let config: Payload = {}

  function show(message: string): void {
    if (attendance() !== false) client.tui.showToast({ body: { message, variant: 'warning' } }).catch(() => {})
  }

  async function fire(
    type: EventName,
    { root, subagent }: Session,
    details: Parameters<typeof send>[3],
  ): Promise<Decision> {
    const verdict = await send(host, type, { session: root, subagent, cwd: directory, attended: attendance() }, details)
    if (verdict.warn) show(verdict.warn)
    return verdict
  }

  function toolCall(name: unknown, args: unknown): { tool: Tool; cwd: string } {
    if (!textOf(name)) throw new Error('it names no tool')
    const tool = toolOf(facts, `${name}`, recordOf(args), directory, Object.keys(recordOf(config.mcp)))
    return {
      tool,
      cwd: tool.kind === 'shell' ? absolutePath(directory, textOf(recordOf(args).workdir) || '.') : directory,
    }
  }

  const start = (session: Session, raw: unknown): Promise<Verdict> =>
    session.subagent
      ? fire('SubagentStart', session, () => ({ raw }))
      : fire('SessionStart', session, () => ({ raw, source: session.resumed ? 'resume' : 'startup' }))

  async function stop(session: Session, raw: unknown): Promise<void> {
    if (!session.answered) return
    session.answered = false
    const { id, subagent, lastMessage, settings } = session
    const { deny } = await fire(subagent ? 'SubagentStop' : 'Stop', session, () => ({ raw, lastMessage }))
    // The person may have sent the next prompt while the handlers ran.
    if (!deny || session.settings !== settings) return
    const goOn = (): Promise<unknown> =>
      client.session.prompt({ path: { id }, body: { ...settings, parts: [synthetic(deny)] } }).catch(() => {})
    // `opencode run` is about to cancel all that is running. A turn that starts after that is left alone.
    if (attendance() === false) shared.lastTurns.push(goOn)
    else goOn()
  }

  async function compacted(session: Session, raw: unknown): Promise<string> {
    const after = await fire('PostCompact', session, () => ({ raw }))
    const anew = session.subagent ? {} : await fire('SessionStart', session, () => ({ raw, source: 'compact' }))
    return joined(after.context, anew.context)
  }

  async function afterError(raw: Payload): Promise<void> {
    const state = recordOf(raw.state)
    const session = await sessionOf(raw.sessionID)
    const args = session.running.get(raw.callID)
    if (!session.running.delete(raw.callID)) {
      state.error = shared.blankedErrors.get(raw.id) ?? state.error
      return
    }
    const { context, result } = await fire('PostToolUse', session, () => {
      const { tool, cwd } = toolCall(raw.tool, args)
      return { tool: { ...tool, output: textOf(state.error), failed: true }, cwd, result: state.error, raw }
    })
    state.error = joined(textOf(result ?? state.error), context)
    if (result !== undefined) shared.blankedErrors.set(raw.id, state.error)
  }

  async function onEvent(event: Payload): Promise<void> {
    const properties = recordOf(event.properties)
    const info = recordOf(properties.info)
    if (event.type === 'session.created') await sessionOf(info.id, info)
    if (event.type === 'message.updated' && info.role === 'assistant') {
      const ended = Boolean(info.finish) && info.finish !== 'tool-calls' && !info.error && !info.summary
      ;(await sessionOf(info.sessionID)).answered = ended
    }
    if (event.type === 'session.idle') await stop(await sessionOf(properties.sessionID), event)
    if (event.type === 'session.compacted') {
      const session = await sessionOf(properties.sessionID)
      session.kept = compacted(session, event)
    }
    // `opencode run` has stopped listening, and the question would wait for ever.
    if (event.type === 'permission.asked' && shared.exiting) {
      const path = { id: properties.sessionID, permissionID: properties.id }
      await client.postSessionIdPermissionsPermissionId({ path, body: { response: 'reject' } })
    }
  }

  return {
    async config(given) {
      config = given
    },

    // Nobody awaits this hook, so `dispose` does.
    async event({ event }) {
      const handled = onEvent(recordOf(event)).catch(() => {})
      shared.pending.add(handled)
      await handled
      shared.pending.delete(handled)
    },

    async dispose() {
      shared.exiting = true
      await Promise.all(shared.pending)
      for (const turn of shared.lastTurns.splice(0)) await turn()
      await Promise.all(shared.pending)
      shared.exiting = false
      for (const session of await shared.sessions.all()) {
        if (!session.started || session.subagent) continue
        Object.assign(session, { started: false, resumed: true })
        await fire('SessionEnd', session, () => ({ raw: {} }))
      }
    },

    async 'command.execute.before'({ sessionID, command, arguments: rest }) {
      ;(await sessionOf(sessionID)).command = `/${command} ${rest ?? ''}`.trim()
    },

    async 'chat.message'(input, output) {
      const raw = { input, output }
      const session = await sessionOf(input.sessionID)
      const { id: messageID, agent, model } = recordOf(output.message)
      const parts = itemsOf(output.parts) as Payload[]
      const { started, subagent, command } = session
      const settings = { agent, model, variant: recordOf(model).variant }
      Object.assign(session, { settings, started: true, command: undefined, answered: false })

      const verdicts = started ? [] : [await start(session, raw)]
      const typed = parts.filter((part) => !part.synthetic)
      if (!subagent && typed.length > 0) {
        session.running.clear()
        const prompt = asTyped(command ?? contentText(typed.filter(({ type }) => type === 'text')))
        const verdict = await fire('UserPromptSubmit', session, () => ({ raw, prompt }))
        if (verdict.deny) {
          // The start's context goes down with the prompt, so the next one must bring it again.
          session.started = started
          show(verdict.deny)
          throw new Error(verdict.deny)
        }
        verdicts.push(verdict)
      }
      const text = joined(...verdicts.map(({ context }) => context))
      // The model is shown parts in the order of their ids.
      const id = `${parts.at(-1)?.id ?? `prt_${messageID}`}kit`
      if (text) parts.push({ id, sessionID: session.id, messageID, ...synthetic(text) })
    },

    async 'tool.execute.before'(input, output) {
      const session = await sessionOf(input.sessionID)
      const details = () => ({ ...toolCall(input.tool, output.args), raw: { input, output } })
      const verdict = await fire('PreToolUse', session, details)
      const reason = refusal(verdict)
      if (reason) throw new Error(reason)
      // It runs the object that it handed over.
      Object.assign(recordOf(output.args), verdict.input)
      session.running.set(input.callID, output.args)
    },

    async 'tool.execute.after'(input, output) {
      const session = await sessionOf(input.sessionID)
      session.running.delete(input.callID)
      const result = recordOf(output)
      const { context, result: replaced } = await fire('PostToolUse', session, () => {
        const { tool, cwd } = toolCall(input.tool, input.args)
        if (tool.kind === 'plan') session.planFile = tool.paths[0] ?? session.planFile
        const plan = (): string => textIn(session.planFile ?? '') || 'The approved plan.'
        return { tool: { ...tool, ...outcome(tool, result, plan) }, cwd, result, raw: { input, output } }
      })
      Object.assign(result, replaced)
      if (context && Array.isArray(result.content)) result.content.push({ type: 'text', text: context })
      else if (context) result.output = joined(textOf(result.output), context)
    },

    // A call that fails has no after hook. Its error is in the messages of the next request.
    async 'experimental.chat.messages.transform'(_, { messages }) {
      const parts = itemsOf(messages).flatMap((message) => itemsOf(recordOf(message).parts).map(recordOf))
      for (const part of parts) if (recordOf(part.state).status === 'error') await afterError(part)
    },

    async 'experimental.chat.system.transform'({ sessionID }, output) {
      const system = itemsOf(output.system)
      const kept = sessionID ? await (await sessionOf(sessionID)).kept : undefined
      const text = joined(...hiddenRules(facts, host.project, directory, system.join('\n')), kept)
      if (text) system.push(text)
    },

    async 'experimental.text.complete'({ sessionID }, { text }) {
      ;(await sessionOf(sessionID)).lastMessage = textOf(text)
    },

    async 'experimental.session.compacting'(input, output) {
      const { context } = await fire('PreCompact', await sessionOf(input.sessionID), () => ({ raw: { input, output } }))
      if (context) itemsOf(output.context).push(context)
    },
  }
}

export const plugin =
  (facts: Facts): Plugin =>
  (host) => {
    // One server may serve several folders of the project.
    const instances = new Map<string, Shared>()
    return async ({ client, directory }: { client: Client; directory: string }): Promise<Hooks> => {
      const shared = instances.get(directory) ?? {
        sessions: new Sessions(),
        pending: new Set(),
        lastTurns: [],
        blankedErrors: new Map(),
      }
      instances.set(directory, shared)
      return hooks(facts, host, client, directory, shared)
    }
  }
