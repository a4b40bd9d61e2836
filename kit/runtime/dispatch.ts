// Answers one decoded call: keeps the conversation's state, runs the handlers that are on, and combines their verdicts.
import type { Store, Verdict } from '../event.ts'
import { absolutePath } from '../paths.ts'
import { Conversation, MARK } from './conversation.ts'
import type { AgentPlan, Call, HandlerPlan, RuntimePlan } from './protocol.ts'
import { type Code, runHandlers } from './run-handlers.ts'
import { codeFolder, projectState, safeName, stateRoot } from './state.ts'
import { folderStore, prune } from './store.ts'
import { standingSkips } from './switches.ts'
import { combined, settled } from './verdicts.ts'

export interface Runtime extends Code {
  project: string
  agent: string
  plan: RuntimePlan
}

const ROOT = 'kit-root'

/** Left of the agent's time limit for sending the answer. */
const margin = (limit: number): number => Math.min(400, limit / 4)

function attendance({ attended, mayLackPrompts }: Call, { memory }: Conversation): boolean | undefined {
  const { KIT_ATTENDED, CI } = process.env
  if (KIT_ATTENDED === '1' || KIT_ATTENDED === '0') return KIT_ATTENDED === '1'
  return (CI && CI !== 'false' && CI !== '0') || (mayLackPrompts && !memory.prompted) ? false : attended
}

/** Runs one step of the dispatcher's own bookkeeping. A state folder that cannot be written must not stop the guards. */
function tolerating<T>(verdicts: Verdict[], step: () => T): T | undefined {
  try {
    return step()
  } catch (error) {
    verdicts.push({ warn: `${MARK}cannot keep state under ${stateRoot()}: ${(error as Error).message}` })
    return undefined
  }
}

function briefing(
  { advise, rules }: AgentPlan,
  call: Call,
  active: HandlerPlan[],
  attended: boolean | undefined,
): Verdict[] {
  if (call.type === 'UserPromptSubmit') {
    const nobody =
      attended === false ? ' (No person is present: where this calls for one, state your assumptions.)' : ''
    const advised = active.filter(({ name, description }) => description && advise.includes(name))
    return advised.map(({ name, description }) => ({ context: `${MARK}${name}: ${description}${nobody}` }))
  }
  const starts = call.type === 'SubagentStart' || (call.type === 'SessionStart' && call.source !== 'resume')
  return starts ? [{ context: rules }] : []
}

/** A subagent's subagent may know only its parent, so each one leaves word of its root. */
function rootSession({ session, ownSession }: Call, storeOf: (session: string) => Store): string {
  if (!ownSession) return session
  const root = storeOf(session).get<string>(ROOT) ?? session
  if (storeOf(ownSession).get(ROOT) !== root) tolerating([], () => storeOf(ownSession).set(ROOT, root))
  return root
}

/** `started` is when the agent's clock began to run. Never throws for a handler's fault. */
export async function dispatch(call: Call, runtime: Runtime, started: number): Promise<Verdict> {
  const { project, agent, plan } = runtime
  const agentPlan = plan.agents[agent] ?? { events: {}, warn: [], advise: [] }
  const powers = agentPlan.events[call.type] ?? {}
  const state = projectState(project)
  const storeOf = (session: string): Store => folderStore(`${state}/sessions/${safeName(session)}`)
  call.session = rootSession(call, storeOf)
  // A subagent's task is no person's prompt.
  if (call.type === 'UserPromptSubmit' && call.subagent) return {}
  const store = { session: storeOf(call.session), project: folderStore(`${state}/store`) }
  const conversation = new Conversation(store.session)
  const verdicts: Verdict[] = []
  if (tolerating(verdicts, () => conversation.notePresence(call)) === false) return {}

  if (call.type === 'UserPromptSubmit') {
    if (!conversation.isTyped(call.prompt)) return {}
    call.lastMessage ??= conversation.memory.lastMessage
    verdicts.push(tolerating(verdicts, () => conversation.notePrompt(call.prompt, plan.handlers)) ?? {})
  }
  if (call.type === 'Stop') tolerating(verdicts, () => conversation.noteStop(call))
  if (call.type === 'SessionStart') tolerating(verdicts, () => [`${state}/sessions`, codeFolder()].forEach(prune))

  const { names: skipped, flaw } = standingSkips(project)
  if (flaw && call.type === 'UserPromptSubmit') verdicts.push({ warn: MARK + flaw })
  const off = new Set([...skipped, ...(conversation.memory.skip ?? [])].map((name) => name.toLowerCase()))
  const active = plan.handlers.filter(
    ({ name, required, agents }) => (required || !off.has(name.toLowerCase())) && (agents?.includes(agent) ?? true),
  )
  const attended = attendance(call, conversation)
  verdicts.push(...briefing(agentPlan, call, active, attended))

  const listening = active.filter(({ on }) => on.includes(call.type))
  const { continued, scheduled, mayLackPrompts, mayRepeat, ownSession, ...happening } = call
  const handlers = active.map(({ name }) => name)
  const hookFiles = [stateRoot(), ...plan.hookFiles.map((file) => absolutePath(project, file))]
  const end = powers.limit ? started + powers.limit - margin(powers.limit) : Number.POSITIVE_INFINITY

  const event = { ...happening, agent, project, attended, store, handlers, hookFiles }
  for (const [handler, verdict] of await runHandlers(listening, event, runtime, end)) {
    const warnOnly = agentPlan.warn.includes(handler.name)
    verdicts.push(settled(verdict, handler, { type: call.type, powers, attended, warnOnly }))
  }

  const stopping = call.type === 'Stop' || call.type === 'SubagentStop'
  if (stopping && verdicts.some(({ deny }) => deny) && !tolerating(verdicts, () => conversation.mayContinue(call))) {
    for (const verdict of verdicts) delete verdict.deny
  }
  if (powers.context && !call.subagent) {
    verdicts.unshift(...(tolerating(verdicts, () => conversation.release()) ?? []).map((context) => ({ context })))
  }
  const verdict = combined(verdicts)
  if (powers.context || !verdict.context) return verdict
  const { context, ...rest } = verdict
  if (rest.deny) return { ...rest, deny: `${rest.deny}\n\n${context}` }
  // A subagent's context must not reach the main agent, and nothing follows the end.
  if (!call.subagent && call.type !== 'SessionEnd' && call.type !== 'StatusLine')
    tolerating([], () => conversation.hold(context))
  return rest
}
