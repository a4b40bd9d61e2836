// What becomes of each handler's answer in this agent and this conversation, and how that is worded.
import { mayDeny } from '../kit/blocking.ts'
import { type EventName, isBeforeTool, type Tool, type Verdict } from '../kit/event.ts'
import { type Conversation, MARK, mostRounds } from './conversation.ts'
import type { HandlerPlan, HookCall, Powers } from './protocol.ts'
import type { Answer } from './run-handlers.ts'
import { shortHash } from './state.ts'
import { subjectOf } from './subject.ts'

/**
 * What becomes of a `deny` or an `ask`. `would-deny` is one that may only warn, `allowed` one that the person has let
 * through, and `dropped` one that would send the agent back to work once too often.
 */
type Effect = 'deny' | 'ask' | 'would-deny' | 'allowed' | 'dropped'

export interface Ruling extends Answer {
  effect?: Effect
  /** Why it is only a warning, where the kit's author may not have meant that. */
  hint?: string
}

interface RulingContext {
  call: HookCall
  project: string
  powers: Powers
  attended: boolean | undefined
  /** The handlers that are in `mode: warn` for this agent. */
  warnOnly: string[]
  conversation: Conversation
}

/** One answer, weakened to what the handler may do and the agent can honour. */
function rulingOn(answer: Answer, { call: { type }, powers, attended, warnOnly }: RulingContext): Ruling {
  const { handler, verdict } = answer
  if (!verdict.deny && !verdict.ask) return answer
  if (!powers.deny) return { ...answer, effect: 'would-deny' }
  if (!mayDeny(handler, type)) {
    const hint = handler.blocks ? `its \`blocks\` leaves out ${type}` : 'the handler lacks `blocks: true`'
    return { ...answer, effect: 'would-deny', hint }
  }
  if (warnOnly.includes(handler.part ? `${handler.part}/${handler.name}` : handler.name))
    return { ...answer, effect: 'would-deny' }
  return { ...answer, effect: !verdict.deny && powers.ask && attended ? 'ask' : 'deny' }
}

/** Of what the call does. An agent words the rest anew each time, such as a command's description. */
function fingerprintOf({ kind, name, input, command, paths, edits }: Tool, cwd: string): string {
  const effect = kind === 'shell' ? [command, cwd] : (edits ?? (kind === 'read' ? paths : [name, input]))
  return shortHash(JSON.stringify([kind, effect]))
}

/** What `kit skip` takes to turn off this objection and no other. */
const skipName = ({ handler, verdict }: Ruling): string =>
  verdict.rule ? `${handler.name}/${verdict.rule}` : handler.name

/** Lets through the call that the person has allowed, and remembers any other that is denied. */
function applyAllowance(objections: Ruling[], tool: Tool, { call, project, conversation }: RulingContext): void {
  const fingerprint = fingerprintOf(tool, call.cwd)
  const required = objections.find(({ handler, effect }) => handler.required && effect === 'deny')?.handler.name
  if (!required && conversation.useAllowance(call.type, fingerprint)) {
    for (const ruling of objections) if (!ruling.handler.required) ruling.effect = 'allowed'
  } else if (objections.some(({ effect }) => effect === 'deny')) {
    conversation.noteDenial({
      fingerprint,
      subject: subjectOf(call, project),
      rules: objections.map(skipName),
      required,
    })
  }
}

export function rulingsOn(answers: Answer[], context: RulingContext): Ruling[] {
  const { call, conversation } = context
  const rulings = answers.map((one) => rulingOn(one, context))
  const objections = rulings.filter(({ effect }) => effect === 'deny' || effect === 'ask')
  if (objections.length === 0) return rulings
  if ('tool' in call && isBeforeTool(call.type)) applyAllowance(objections, call.tool, context)
  if (call.type === 'Stop' || call.type === 'SubagentStop') {
    const round = conversation.nextRound(call, Math.max(...objections.map(({ handler }) => mostRounds(handler))))
    for (const ruling of objections) if (round > mostRounds(ruling.handler)) ruling.effect = 'dropped'
  }
  return rulings
}

const signed = ({ name }: HandlerPlan, text: string): string => `${MARK}${name}: ${text}`
const reasonOf = ({ verdict }: Ruling): string => verdict.deny || verdict.ask || ''

/** The last line of a denial. */
function wayOn(denials: Ruling[], type: EventName): string {
  if (denials.every(({ handler }) => handler.required)) return "The team's kit requires this, so it cannot be skipped."
  const required = denials.find(({ handler }) => handler.required)
  if (required) return `The team's kit requires ${required.handler.name}, so it cannot be skipped.`
  const names = denials.map(skipName)
  const once = isBeforeTool(type) ? '"kit allow" to let it through once, or ' : ''
  return `The person can type ${once}"kit skip ${[...new Set(names)].join(' ')}" to turn this off.`
}

/** All that a ruling says, but for its denial. */
function remarksOf(ruling: Ruling, type: EventName): Verdict[] {
  const { handler, effect, hint } = ruling
  const { context, status, warn } = ruling.verdict
  const remarks = { context, status, warn: warn && signed(handler, warn) }
  if (effect === 'ask') return [{ ...remarks, ask: signed(handler, reasonOf(ruling)) }]
  if (effect !== 'would-deny') return [remarks]
  const lead = type === 'PreToolUse' ? 'warning, the call was not stopped: ' : ''
  const warning = signed(handler, lead + reasonOf(ruling) + (hint ? ` (Only a warning: ${hint}.)` : ''))
  return [remarks, { context: warning, warn: warning }]
}

/** A denial is a line for each reason, and then one for the way on. */
export function verdictsOf(rulings: Ruling[], type: EventName): Verdict[] {
  const remarks = rulings.flatMap((ruling) => remarksOf(ruling, type))
  const denials = rulings.filter(({ effect }) => effect === 'deny')
  if (denials.length === 0) return remarks
  const reasons = new Set(denials.map((ruling) => signed(ruling.handler, reasonOf(ruling))))
  return [...remarks, { deny: [...reasons, wayOn(denials, type)].join('\n') }]
}
