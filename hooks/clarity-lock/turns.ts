// How each thing that a person does moves the lock and its goal.

import type { Tool } from 'behavior-kit'
import { GOAL_LENGTH, type Lock } from '../lib/lock.ts'
import { oneLine } from '../lib/text.ts'
import { agreedGoal, planGoal, statedGoal } from './goal.ts'
import { agreement, agreesAndAsks, asksPerson, carriesOn, holdsBack, namesOption, pickedChoice } from './reply.ts'
import { readRequest } from './request.ts'
import { sentencesOf } from './sentences.ts'

export interface LockOptions {
  confirm: 'when-unclear' | 'always'
  /** Each is a list, or text with commas between the phrases. */
  agree: string | string[]
  alsoAgree: string | string[]
}

/** A prompt, and the agent's message before it. */
interface Turn {
  prompt: string
  lastMessage: string
  options: LockOptions
}

const GOAL_PREFIX =
  /^(?:\/goal\s+(?!(?:clear|pause|resume)$)|[\s*_`"']{0,20}(?:(new goal)\b[\s*_`:,.-]*|goal[*_`]* ?[:：][*_`]*))/i
/** After this many remarks that were not read as requests, the conversation has moved on all the same. */
const REMARKS_TO_OUTDATE = 5

function opened({ approved }: Lock, goal: string | undefined): Lock {
  return { open: true, goal, approved }
}

export function afterPrompt(lock: Lock, turn: Turn): Lock {
  const [prefix, anew] = GOAL_PREFIX.exec(turn.prompt) ?? []
  const said = oneLine(turn.prompt.slice(prefix?.length), GOAL_LENGTH)
  if (anew) return { open: false, requests: [said], approved: lock.approved }
  if (prefix) return opened(lock, said || lock.goal || agreedGoal(turn.lastMessage, lock.requests ?? []))
  return lock.open ? whileOpen(lock, turn, said) : whileShut(lock, turn, said)
}

function whileShut(lock: Lock, turn: Turn, said: string): Lock {
  const { prompt, lastMessage, options } = turn
  const { requests = [], approved } = lock
  const underWay = requests.length > 0 || lastMessage !== ''
  const request = options.confirm === 'when-unclear' ? readRequest(prompt, underWay) : undefined
  if (request === 'specific' && !statedGoal(lastMessage)) return opened(lock, said)
  // A denial tells the agent to ask, so it counts where its words are unknown or in another language.
  const asked = lock.denied || asksPerson(lastMessage) || namesOption(prompt)
  const goal = underWay && goalAfterReply(turn, requests, asked)
  if (goal) return opened(lock, goal)
  if (request === 'specific') return opened(lock, said)
  if (request === 'step' && !holdsBack(prompt)) return opened(lock, agreedGoal('', [...requests, said]))
  // "Add the cache. Will it need a migration?" takes up an offer before it asks.
  if (request && asked && !holdsBack(sentencesOf(prompt)[0] ?? ''))
    return opened(lock, agreedGoal(lastMessage, requests, said))
  const [first, ...later] = [...requests, said]
  return { open: false, requests: [first, ...later.slice(-2)], approved }
}

function whileOpen(lock: Lock, turn: Turn, said: string): Lock {
  const agreed = statedGoal(turn.lastMessage) && goalAfterReply(turn, [], true)
  if (agreed) return opened(lock, agreed)
  const request = readRequest(turn.prompt, true)
  if (request === 'specific' || request === 'open-ended') return opened(lock, said)
  if (request || said.length < 15 || holdsBack(turn.prompt)) return lock
  const requests = [...(lock.requests ?? []), said]
  return requests.length < REMARKS_TO_OUTDATE ? { ...lock, requests } : opened(lock, agreedGoal('', requests.slice(-2)))
}

/** The goal that the prompt lets the agent go ahead with, if it does. */
function goalAfterReply(
  { prompt, lastMessage, options }: Turn,
  requests: string[],
  asked: boolean,
): string | undefined {
  const phrases = [options.agree, options.alsoAgree].join().split(',')
  const agrees = agreement(prompt, phrases)
  const reply = pickedChoice(prompt, lastMessage)
  const isAnswer = options.confirm === 'when-unclear' ? asked || carriesOn(prompt) : asked && reply !== undefined
  if (!(isAnswer || agrees)) return undefined
  if (holdsBack(reply?.replaceAll('?', '') ?? prompt) && !(isAnswer && agreesAndAsks(prompt, phrases))) return undefined
  return agreedGoal(lastMessage, requests, agrees === 'all' ? undefined : (reply ?? prompt)) ?? prompt
}

export function afterDialog(lock: Lock, tool: Tool, options: LockOptions): Lock {
  if (!tool.answer || tool.failed) return lock
  if (tool.kind === 'plan') return opened(lock, planGoal(tool.answer))
  const { question = '' } = tool
  if (tool.kind !== 'question' || (lock.open && !statedGoal(question))) return lock
  const goal = goalAfterReply({ prompt: goalAnswer(tool), lastMessage: question, options }, lock.requests ?? [], true)
  return goal ? opened(lock, goal) : lock
}

/** A dialog may hold several questions, one to a line. The one about the goal counts, else the last. */
function goalAnswer({ question = '', answer = '' }: Tool): string {
  const questions = question.split('\n')
  const answers = answer.replace(/ ?\(recommended\)/gi, '').split('\n')
  if (answers.length !== questions.length) return answers.join('\n')
  return answers.at(questions.findLastIndex((line) => /\b(?:goal|proceed|go ahead)\b/i.test(line))) ?? ''
}
