// Finds the choices that the agent offered, and the one that a reply picks.

import { clausesOf, plain } from './objection.ts'

interface Choice {
  /** Its number or letter. */
  mark?: string
  text: string
}

const MOST_CHARACTERS = 6000
const LIST_ITEM =
  /^[ \t#|]{0,8}(?:[-*•] +)?\**(?:(?:option|approach) (\w)\b[.):]?|\(?(\d{1,2}|[a-h])[.)](?=[\s*]))\**\s*(.+)|^ {0,8}[-*•] +(.+)/i
const INVITES = /\?|\b(?:which|choose|pick|prefer|options?|approaches|let me know|your call|reply with)\b/i
const AROUND_A_PICK =
  /^(?:i|id|ill|we|well|lets|let|us|would|think|say|guess|like|want|prefer|pick|choose|take|try|use|using|do|go|going|stick|with|for|just|only|please|pls|thanks|definitely|probably|ok|okay|yes|yeah|then|the|an|one|it|is|in|on|to|of|as|sounds|seems|looks|works|good|fine|best|better|enough|will|be|option|approach|choice|number|route|way|version|you|me|should|or)$/
const ORDINALS = ['first|1st|former', 'second|2nd|two', 'third|3rd|three', 'fourth|4th|four', 'fifth|5th|five']

function listed(message: string): Choice[] {
  return message.split('\n').flatMap((line) => {
    const [, named, numbered, text, bullet] = LIST_ITEM.exec(line) ?? []
    const item = text ?? bullet
    return item ? { mark: (named ?? numbered)?.toLowerCase(), text: item.replaceAll('**', '') } : []
  })
}

/** The alternatives in "Postgres, MySQL or SQLite?". */
function inline(message: string): Choice[] {
  return message
    .split(/(?<=[.!?:])\s|\n/)
    .filter((sentence) => / or /.test(sentence) && INVITES.test(sentence))
    .flatMap((sentence) => sentence.replace(/[?.]\W*$/, '').split(/,? or |, /))
    .map((text) => ({ text }))
}

function wordsOf(text: string): string[] {
  return text.split(/[\s,;:!?()/#]+|\.(?!\w)|(?<=\w)-(?=\w)/).filter(Boolean)
}

function byPosition(word: string, choices: Choice[]): Choice | undefined {
  const marked = choices.filter(({ mark }) => mark)
  const row = marked.length > 0 ? marked : choices
  if (word === 'last' || word === 'latter') return row.at(-1)
  if (/^(?:both|all|either)$/.test(word)) return { text: word }
  const ordinal = ORDINALS.findIndex((names) => names.split('|').includes(word))
  if (ordinal >= 0) return row[ordinal]
  if (marked.length === 0 && /^\d$/.test(word)) return row[Number(word) - 1]
  return marked.findLast(({ mark }) => mark === word || (/^\d[a-h]$/.test(word) && mark === word[1]))
}

function byName(words: string[], choices: Choice[]): Choice | undefined {
  const named = words.filter((word) => word !== 'a')
  if (named.length === 0) return undefined
  return choices.find(({ text }) => {
    const offered = wordsOf(plain(text))
    // "Postgres" picks "PostgreSQL".
    return named.every((word) => offered.some((its) => its === word || (word.length > 4 && its.startsWith(word))))
  })
}

/** The text of the choice in `message` that the plain `reply` picks. */
export function pickedChoice(reply: string, message: string): string | undefined {
  const offer = message.slice(-MOST_CHARACTERS)
  if (!INVITES.test(offer)) return undefined
  const head = clausesOf(reply)
    .map((clause) => wordsOf(clause.split(/ (?:but|and|because|since|for now|plus|\+) ?/)[0] ?? ''))
    .map((words) => words.filter((word) => !AROUND_A_PICK.test(word)))
    .find((words) => words.length > 0)
  if (!head || head.length > 6 || /^(?:not|no|dont)$/.test(head[0] ?? '')) return undefined
  const [first = '', ...rest] = head
  const offers = [listed(offer), inline(offer)].filter((choices) => choices.length > 1)
  for (const choices of offers) {
    const positioned = byPosition(first, choices)
    if (positioned && (rest.length === 0 || byName(rest, [positioned]))) return positioned.text
    const named = byName(head, choices)
    if (named) return named.text
  }
  return undefined
}

/** Whether the plain `reply` answers the message's numbered questions in turn: "1. per user 2. no". */
export function answersQuestions(reply: string, message: string): boolean {
  const questions = listed(message.slice(-MOST_CHARACTERS)).filter(({ mark, text }) => mark && text.includes('?'))
  return questions.length > 1 && /^1[.):]? ?\S[\s\S]*[\s,;]2[.):]? ?\S/.test(reply)
}
