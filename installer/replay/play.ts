// Puts each step of a conversation to the agent's own codec or plugin, and so to the dispatcher.
import type { EventName } from '../../kit/event.ts'
import type { Host } from '../../runtime/host.ts'
import type { InMemory } from '../../runtime/in-memory.ts'
import type { LogEntry } from '../../runtime/log-entry.ts'
import type { HookCall } from '../../runtime/protocol.ts'
import type { PastConversation } from './conversations.ts'
import { relocation } from './relocate.ts'
import { stepsOf, type TimedStep } from './steps.ts'

export interface ReplayEntry extends LogEntry {
  transcript: string
  line: number
  conversation: string
  subagent?: string
  /** The line of the person's latest prompt, in the main agent's transcript. */
  promptLine?: number
}

export interface ReplayListener {
  call(call: HookCall): void
  entry(entry: ReplayEntry): void
  skipped(file: string, line: number): void
}

export interface ReplayStage {
  dispatcher: InMemory
  project: string
  /** Earlier steps are played, since later ones depend on them, but the listener does not hear of them. */
  since: number
}

export async function play(
  conversation: PastConversation,
  stage: ReplayStage,
  listener: ReplayListener,
): Promise<void> {
  const { dispatcher, project, since } = stage
  const [{ reader, cwd, attended, conversation: id }] = conversation
  const registered = dispatcher.plan.agents[reader.agent]?.events ?? {}
  let current: TimedStep
  let approved: string | undefined
  let promptLine: number | undefined

  async function dispatch(event: EventName, decode: () => HookCall | undefined): ReturnType<Host['dispatch']> {
    const { step, transcript, time } = current
    const counts = time >= since
    let subagent: string | undefined
    const { entries } = await dispatcher.run(reader.agent, event, () => {
      const call = decode()
      if (call && counts) listener.call(call)
      if (call?.type === 'UserPromptSubmit') promptLine = step.line.number
      subagent = call?.subagent
      // An event that the kit does not register is only counted.
      return call && registered[event] && { ...call, attended: attended ?? call.attended, approved: () => approved }
    })
    const place = { transcript: transcript.file, line: step.line.number, conversation: id, subagent, promptLine }
    for (const entry of counts ? entries : [])
      listener.entry({ ...entry, time: new Date(time).toISOString(), ...place })
    // What follows in the transcript happened whatever the kit would have said.
    return {}
  }

  const deliver = reader.connect(dispatcher.adapter(reader.agent), { project, wants: () => true, dispatch })
  const relocated = relocation(cwd, project)
  for (current of stepsOf(conversation, listener.skipped)) {
    const { step, transcript } = current
    approved = relocated(step.approved) ?? approved
    const payload = relocated(step.payload)
    await deliver({ ...step, payload: { ...payload, cwd: payload.cwd || project } }, transcript)
  }
  dispatcher.forgetConversations()
}
