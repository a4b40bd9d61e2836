// After a call: blanks what handlers name from its result, from what later handlers see, and from what any of them says.

import { anyOf, mapTexts, partsIn, textsIn } from '../system/values.ts'
import { MARK } from './conversation.ts'
import type { HandlerPlan } from './protocol.ts'
import type { Answer, HandlersOutcome, RunHandlers, ToolEvent } from './run-handlers.ts'
import type { Decision } from './verdicts.ts'

/** What the model is shown in the place of a secret. */
const BLANK = '[kit:redacted]'
/** Far more than a project has. With more, blanking could outlast the agent's patience, and the original go through. */
const MOST_VALUES = 5000
/** Fields that give a result its shape, or hold an image. An agent drops a replacement in which they have changed. */
const SHAPE = /^(type|mode|status|result_?type|mime_?type|media_type|base64)$/i
const WITHHELD = `${MARK}withheld`

/** Some results hold JSON as text. */
function spellings(values: string[]): string[] {
  return [...new Set(values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]))].filter(Boolean)
}

function foundIn(subject: unknown, values: string[]): string[] {
  if (values.length === 0) return []
  return partsIn([...new Set(textsIn(subject))].join('\0'), spellings(values))
}

/** `subject` with each of `values` blanked. */
export function blanked<T>(subject: T, values: string[]): T {
  const found = foundIn(subject, values)
  if (found.length === 0) return subject
  const pattern = anyOf(found)
  // An event holds its output several times over.
  const done = new Map(textsIn(subject).map((text) => [text, text]))
  for (const text of done.keys()) done.set(text, text.replace(pattern, BLANK))
  return mapTexts(subject, (text, key) => (SHAPE.test(key) ? text : (done.get(text) ?? text)))
}

function withheld<T>(subject: T): T {
  return mapTexts(subject, (text, key) => (!text || SHAPE.test(key) ? text : WITHHELD))
}

const shownOf = ({ result, tool }: ToolEvent): unknown => result ?? tool.output

function withBlanks(event: ToolEvent, values: string[]): ToolEvent {
  const { output, command, answer } = event.tool
  const { result, raw, ...tool } = blanked({ result: event.result, raw: event.raw, output, command, answer }, values)
  return { ...event, result, raw, tool: { ...event.tool, ...tool } }
}

/** Why what the handler found cannot be blanked, if it cannot. */
function troubleOf({ handler, failure, verdict }: Answer): string | undefined {
  if (failure !== undefined) return handler.redacts ? `${handler.name} could not check it for secrets` : undefined
  return (verdict.redact?.length ?? 0) > MOST_VALUES ? `${handler.name} found too many secrets in it` : undefined
}

function withholding(event: ToolEvent, why: string): Decision {
  if (event.result === undefined) return { warn: `${MARK}The model was shown a result, although ${why}.` }
  const context = `${MARK}The call ran, but its result is withheld: ${why}. Do not repeat it if it changed anything.`
  return { result: withheld(event.result), context }
}

function blanking({ result }: ToolEvent): Decision {
  if (result !== undefined)
    return {
      result,
      context: `${MARK}${BLANK} stands for a secret. The real value is unchanged: do not write over it.`,
    }
  return {
    warn: `${MARK}A secret reached the model, in output that this agent lets no hook blank. Consider replacing it.`,
    context: `${MARK}That output holds a secret. Do not repeat it, or write it anywhere.`,
  }
}

/** No handler runs after a result has been withheld, since it would be given that result. */
async function redacting(handlers: HandlerPlan[], given: ToolEvent, run: RunHandlers): Promise<HandlersOutcome> {
  const answers: Answer[] = []
  const values = (): string[] => answers.flatMap(({ verdict }) => verdict.redact ?? [])
  let event = given
  let found = false
  const stops = (answer: Answer): boolean => {
    found = !troubleOf(answer) && foundIn(shownOf(event), answer.verdict.redact ?? []).length > 0
    return found || troubleOf(answer) !== undefined
  }
  for (let waiting = handlers; waiting.length > 0; ) {
    found = false
    answers.push(...(await run(waiting, event, stops, event !== given)))
    const last = answers.at(-1)
    const trouble = last && troubleOf(last)
    if (trouble)
      return { answers: [{ ...last, verdict: { warn: last.verdict.warn } }], change: withholding(given, trouble) }
    if (!last || !found) break
    event = withBlanks(event, values())
    waiting = handlers.slice(handlers.indexOf(last.handler) + 1)
  }
  const said = answers.map(({ verdict: { redact, ...verdict }, failure, ...rest }) => ({
    ...rest,
    ...(failure || Object.keys(verdict).length > 0 ? blanked({ verdict, failure }, values()) : { verdict }),
  }))
  return event === given ? { answers: said } : { answers: said, tool: event.tool, change: blanking(event) }
}

export async function withRedaction(
  handlers: HandlerPlan[],
  given: ToolEvent,
  run: RunHandlers,
): Promise<HandlersOutcome> {
  try {
    return await redacting(handlers, given, run)
  } catch (error) {
    if (!handlers.some(({ redacts }) => redacts)) throw error
    return { answers: [], change: withholding(given, 'its secrets could not be blanked') }
  }
}
