// Checks what a handler answered, and joins several verdicts into one.
import type { Verdict } from '../kit/event.ts'
import { recordOf, textOf } from '../system/values.ts'

const TEXTS = ['deny', 'ask', 'context', 'warn', 'status'] as const
const SEPARATORS = { deny: '\n\n', ask: '\n\n', context: '\n\n', warn: '\n', status: ' | ' }
const FIELDS: string[] = [...TEXTS, 'rule', 'rewrite', 'redact']

/** What the dispatcher hands to an agent's codec or plugin. */
export interface Decision extends Verdict {
  /** With `rewrite`: the tool's whole input, with the new command in it. */
  input?: unknown
  /** With `rewrite`: says so to the model, and to a person who is asked. A denial drops it. */
  note?: string
  /** What takes the place of the call's `result`, in the same shape. Set only where that differs. */
  result?: unknown
}

function checkField(key: string, value: unknown): void {
  if (!FIELDS.includes(key)) throw new Error(`it returned "${key}", which is not one of ${FIELDS.join(', ')}`)
  if (!value) return
  if (key === 'rewrite') {
    if (!textOf(recordOf(value).command)?.trim()) throw new Error('its "rewrite" is not like { command: "ls" }')
  } else if (key === 'redact') {
    if (!Array.isArray(value) || value.some((one) => typeof one !== 'string'))
      throw new Error('its "redact" is not a list of texts')
  } else if (typeof value !== 'string') throw new Error(`its "${key}" is not text`)
}

/** Throws for an answer that is not a verdict, so that a misspelt `deny` cannot pass for silence. */
export function checked(answer: unknown): Verdict {
  if (answer === undefined || answer === null || answer === false) return {}
  if (typeof answer !== 'object')
    throw new Error(`it returned a ${typeof answer}, not a verdict such as { deny: "why" }`)
  for (const [key, value] of Object.entries(answer)) checkField(key, value)
  const { deny, ask, rule } = answer as Verdict
  if (rule && !/^[a-z\d-]{1,64}$/.test(rule))
    throw new Error('its "rule" is not a name of lower-case letters, digits and hyphens')
  return { ...answer, ...(deny === '' && { deny: 'Denied.' }), ...(ask === '' && { ask: 'Allow this?' }) }
}

function withNotesTold(verdicts: Decision[]): Decision[] {
  const note = verdicts.find((one) => one.note)?.note
  if (!note || verdicts.some(({ deny }) => deny)) return verdicts
  return [...verdicts, { context: note, ask: verdicts.some(({ ask }) => ask) ? note : undefined }]
}

function lastChanges(verdicts: Decision[], { deny }: Decision): Decision {
  const rewriting = deny ? undefined : verdicts.findLast(({ rewrite }) => rewrite)
  const replacing = verdicts.findLast(({ result }) => result !== undefined)
  return {
    ...(rewriting && { rewrite: rewriting.rewrite, input: rewriting.input }),
    ...(replacing && { result: replacing.result }),
  }
}

export function combined(given: Decision[]): Decision {
  const result: Decision = {}
  const verdicts = withNotesTold(given)
  for (const field of TEXTS) {
    const texts = [...new Set(verdicts.flatMap((verdict) => verdict[field] || []))]
    if (texts.length > 0) result[field] = texts.join(SEPARATORS[field])
  }
  if (result.deny) delete result.ask
  return { ...result, ...lastChanges(verdicts, result) }
}
