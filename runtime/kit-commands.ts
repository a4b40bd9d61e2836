// What a person can type as a prompt: `kit allow`, `kit skip <name>…` and `kit unskip <name>…`.
import type { Verdict } from '../kit/event.ts'
import { type Conversation, MARK } from './conversation.ts'
import type { HandlerPlan } from './protocol.ts'
import { namesIn, type StandingSkips } from './switches.ts'

export interface KitCommand {
  /** As it stands at the start of the prompt. */
  text: string
  verb: 'allow' | 'skip' | 'unskip'
  names: string[]
}

/** How the answer starts if the command is not for this kit. A personal kit reads it from project kits of every version. */
export const NO_DENIED_CALL = 'There is no denied call'
export const NO_SUCH_HANDLER = 'There is no handler'

const UNSAVED = 'as the state folder cannot be written'

/** The command must be the whole first line, so that a sentence about one is not taken for it. */
export function readKitCommand(prompt: string): KitCommand | undefined {
  const start = prompt.slice(0, 500)
  if (!start.toLowerCase().includes('kit ')) return undefined
  const found = /^\s*["'`]?kit (?:allow|(skip|unskip) ([\w/ ,-]+))["'`.!]*[ \t]*(?:\r?\n|$)/i.exec(start)
  if (!found) return undefined
  const [text, verb = 'allow', names = ''] = found
  return { text, verb: verb.toLowerCase() as KitCommand['verb'], names: namesIn(names.toLowerCase()) }
}

const told = (text: string): Verdict => ({ warn: MARK + text, context: MARK + text })

function allow(conversation: Conversation): Verdict {
  const { denied } = conversation.memory
  if (!denied) return told(`${NO_DENIED_CALL} to allow in this conversation.`)
  if (denied.required) return told(`${denied.required} is required by the team's kit, so the call stays denied.`)
  conversation.allow(denied)
  if (conversation.trouble()) return told(`The call cannot be allowed by a prompt, ${UNSAVED}.`)
  return {
    warn: `${MARK}Allowed once: ${denied.subject}`,
    context: `${MARK}The person allows the last denied call, once. Make it again, exactly as before: ${denied.subject}`,
  }
}

function skip(name: string, conversation: Conversation): string {
  conversation.skip(name)
  // Only the handler knows its rules, so a misspelt one cannot be refused.
  const isKnown = !name.includes('/') || conversation.memory.denied?.rules?.includes(name)
  if (!conversation.trouble())
    return `${name} is off for this conversation${isKnown ? '' : ', if there is such a rule'}.`
  return `${name} cannot be skipped by a prompt, ${UNSAVED}. Use KIT_SKIP=${name} or .kit/local.json.`
}

function unskip(name: string, conversation: Conversation, standing: StandingSkips): string {
  conversation.unskip(name)
  if (conversation.trouble()) return `${name} cannot be turned on by a prompt, ${UNSAVED}.`
  const covering = (names: string[] = []): string | undefined =>
    names.find((one) => `${name}/`.startsWith(`${one.toLowerCase()}/`))
  const always = covering(standing.names)
  const here = covering(conversation.memory.skip)
  if (always) return `${name} stays off until ${always} is taken out of KIT_SKIP or .kit/local.json.`
  return here ? `${name} stays off until you type "kit unskip ${here}".` : `${name} is on.`
}

export function answerKitCommand(
  { verb, names }: KitCommand,
  conversation: Conversation,
  handlers: Pick<HandlerPlan, 'name' | 'required'>[],
  standing: StandingSkips,
): Verdict {
  if (verb === 'allow') return allow(conversation)
  const answers = names.map((name) => {
    const [item] = name.split('/')
    const handler = handlers.find((one) => one.name.toLowerCase() === item)
    if (!handler) return `${NO_SUCH_HANDLER} "${item}". This kit has: ${handlers.map((one) => one.name).join(', ')}.`
    if (handler.required) return `${item} is required by the team's kit, and stays on.`
    return verb === 'skip' ? skip(name, conversation) : unskip(name, conversation, standing)
  })
  return told(answers.join(' '))
}
