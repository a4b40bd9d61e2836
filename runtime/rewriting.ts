// Before a shell call: handlers may change the command, one after another, and all of them judge what it ends as.
import { mayDeny } from '../kit/blocking.ts'
import type { Tool } from '../kit/event.ts'
import { mapTexts, textsIn } from '../system/values.ts'
import { MARK } from './conversation.ts'
import type { HandlerPlan } from './protocol.ts'
import type { Answer, HandlersOutcome, RunHandlers, ToolEvent } from './run-handlers.ts'
import type { Decision } from './verdicts.ts'

/** The command that a verdict asks for, where that is another one. A denial beats its own rewrite. */
function commandAsked({ deny, rewrite }: Decision, { kind, command }: Tool): string | undefined {
  return kind === 'shell' && !deny && rewrite && rewrite.command !== command ? rewrite.command : undefined
}

function withCommand(event: ToolEvent, command: string): ToolEvent {
  const { tool, raw } = event
  const swap = (text: string): string => (text === tool.command ? command : text)
  return { ...event, raw: mapTexts(raw, swap), tool: { ...tool, command, input: mapTexts(tool.input, swap) } }
}

/** What a handler that has rewritten the command still holds against its last form. */
function objectionOf({ verdict: { deny, ask, rule }, ...rest }: Answer): Answer[] {
  return deny || ask ? [{ ...rest, verdict: { deny, ask, rule } }] : []
}

/** Each handler rewrites at most once. Those that saw an earlier command are asked again, and that answer counts. */
async function chain(handlers: HandlerPlan[], given: ToolEvent, run: RunHandlers): Promise<Chain> {
  const rewrites: Answer[] = []
  const rewritten = (handler: HandlerPlan): boolean => rewrites.some((one) => one.handler === handler)
  let event = given
  let next = 0
  for (;;) {
    const { tool } = event
    const answers = await run(handlers.slice(next), event, ({ verdict }) => commandAsked(verdict, tool) !== undefined)
    const last = answers.at(-1)
    const command = last && commandAsked(last.verdict, tool)
    if (last && command) {
      rewrites.push(last)
      event = withCommand(event, command)
      next = handlers.indexOf(last.handler) + 1
      continue
    }
    if (next === 0) return { event, rewrites, answers }
    const earlier = handlers.slice(0, next).filter((one) => !rewritten(one) || mayDeny(one, 'PreToolUse'))
    const again = (await run(earlier, event)).flatMap((one) => (rewritten(one.handler) ? objectionOf(one) : one))
    return { event, rewrites, answers: [...rewrites, ...again, ...answers] }
  }
}

interface Chain {
  event: ToolEvent
  /** The answers that changed the command, in order. */
  rewrites: Answer[]
  answers: Answer[]
}

/** `able` says that the agent runs a changed command. Where it does not, the model is asked to. */
export async function withRewrites(
  handlers: HandlerPlan[],
  given: ToolEvent,
  run: RunHandlers,
  able: boolean,
): Promise<HandlersOutcome> {
  const { event, rewrites, answers } = await chain(handlers, given, run)
  const { tool } = event
  const command = `${tool.command}`
  if (tool.command === given.tool.command) return { answers }
  const names = rewrites.map(({ handler }) => handler.name).join(', ')
  // A command that kit put together from several fields has no one place to go back to.
  if (!able || !textsIn(tool.input).includes(command)) {
    const deny = `${MARK}${names}: The command was not run, and cannot be changed here. Run this instead: ${command}`
    return { answers, tool, change: { deny } }
  }
  const note = `${MARK}${names} changed this command. What runs in its place: ${command}`
  return { answers, tool, change: { rewrite: { command }, input: tool.input, note } }
}
