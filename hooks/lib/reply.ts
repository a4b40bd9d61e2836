// Decides whether a person's reply is a go-ahead.

import { answersQuestions, pickedChoice } from './choices.ts'
import { asks, clausesOf, holdsBack, plain, refuses } from './objection.ts'

export interface Consent {
  /** What the reply adds to the goal: a condition, or the choice it picks. */
  detail?: string
}

interface Clause {
  /** The agreeing phrases at its start. */
  agreed: string[]
  /** The words after them, if there is more than filler. */
  rest: string[]
}

const GO_AHEAD = /\b(?:go ahead|proceed|do it|go for it)\b/
/** Words that may stand around an agreeing one and change nothing. */
const FILLER =
  /^(?:oh|ah|well|hm+|so|then|now|and|just|please|pls|plz|thanks|thank|thx|ty|cheers|you|u|can|could|may|lets|let|us|i|im|we|were|that|thats|this|it|its|the|your|a|plan|goal|summary|idea|approach|all|everything|is|are|sounds?|looks?|seems?|to|me|by|very|really|pretty|about|quite|with|totally|much|both|way|sir|mate|man|actually|otherwise|rest|else|thing|[:;]-?[)d]?|🙏|🙂|😊|🎉)$/
/** Agreeing words that also begin ordinary sentences: "go through the tests", "correct the typo", "right now it fails". */
const TWO_FACED =
  /^(?:go|go on|right|correct|good|great|fine|perfect|happy|roger|nice|cool|awesome|excellent|continue|proceed|start|begin|confirm|confirmed|approve|approved|accept|accepted|agree|exactly|absolutely|definitely|certainly|deal|do (?:it|that|this|so)|thats it|y|k|\+1)$/
const GOES_ON = /^(?:but|and|with|without|using|as|except|though|plus|then|just|for|like|in|on)$/
/** After "yes" or "ok", these show that the word was a name ("ok button") or only led into another thought. */
const NOT_A_SEQUEL =
  /^(?:so|or|is|was|isnt|should|button|buttons|dialog|option|flag|status|response|message|prompt|label|handler|enough|if|whether|about)$/
/** These may only mean "I have read that" or "that is so", so what follows them has to be about doing the work. */
const ACKNOWLEDGES =
  /^(?:yes|yeah|yea|yep|yup|ok|okay|okey|okie|k|kk|right|alright|all right|cool|good|great|nice|fine|sure|perfect|awesome)$/
const DIRECTS =
  /^(?:(?:but|and|just|also|please|then|only|though|lets|now|maybe|remember to|be sure to|(?:can|could|would) you|you can) )*(?:use|using|keep|add|make|put|call|name|rename|move|remove|drop|delete|replace|fix|change|update|write|create|build|implement|apply|do|dont|never|avoid|skip|leave|include|exclude|start|begin|stick|go with|try|set|limit|cap|default|return|log|handle|cover|support|store|switch|split|follow|match|prefer|commit|be careful|with|without|except|no|not|in|for|per|as long as|whatevers?|bump|let me know|nice work|nothing to add|thats the one|thats? (?:is )?what|whichever|see it|read .* from|thanks|dokie|one (?:tweak|change|thing)|i (?:think so|trust|like|want|prefer|guess))\b/
/** The same without a verb: "tests too please", "five instead of three". */
const SPECIFIES =
  /\b(?:instead of|(?:when|while|once) youre|i want it)\b|\b(?:please|only|as well|(?:is|are) (?:fine|good|ok|enough))$|^same for\b/
/** After any agreeing word, a report shows that it answers some other question: "yes, it fails on CI too". */
const REPORT =
  /^(?:(?:it|that|this|they|the \w+) (?:also |still |only |always )?(?:fail|crash|happen|break|broke|throw|hang|time[sd] out|error|did|was|used to)|(?:its|it is|they are|the \w+ is) (?:still |also )?(?:failing|broken|crashing|happening|installed|running)|i (?:also |still |already )?(?:see the|get (?:the|an?)|got (?:the|an?)|did|ran|restarted|can reproduce)\b)/
/** An agreeing word as a verb with an object: "correct the goal". */
const ORDER = /^(?:please )?(?:correct|confirm) (?:the|your|this|that|it)\b(?! is)/

function wordsOf(text: string): string[] {
  return text
    .replace(/[\u2600-\u27bf]|[\ud83c-\ud83e][\udc00-\udfff]/g, ' $& ')
    .split(' ')
    .filter(Boolean)
}

function readClause(clause: string, phrases: Set<string>): Clause {
  const words = wordsOf(clause)
  const agreed: string[] = []
  if (ORDER.test(clause)) return { agreed, rest: words }
  let restAt = 0
  for (let at = 0; at < words.length; ) {
    const phrase = [5, 4, 3, 2, 1]
      .map((length) => words.slice(at, at + length).join(' '))
      .concat(words[at]?.replace(/(\w)\1+$/, '$1') ?? [])
      .find((text) => phrases.has(text))
    if (phrase) {
      agreed.push(phrase)
      at += phrase.split(' ').length
      restAt = at
    } else if (FILLER.test(words[at] ?? '')) at++
    else return { agreed, rest: words.slice(restAt) }
  }
  return { agreed, rest: [] }
}

function agrees({ agreed, rest: [next] }: Clause): boolean {
  if (agreed.length === 0) return false
  if (next === undefined) return true
  if (GOES_ON.test(next)) return !/^(?:start|begin)$/.test(agreed.join())
  return !agreed.every((phrase) => TWO_FACED.test(phrase)) && !NOT_A_SEQUEL.test(next)
}

function startsAgreeing([first, second]: Clause[]): boolean {
  if (!first || !agrees(first)) return false
  const sequel = (first.rest.length > 0 ? first : second)?.rest.join(' ') ?? ''
  if (REPORT.test(sequel) && !GO_AHEAD.test(first.agreed.join())) return false
  return (
    !sequel || DIRECTS.test(sequel) || SPECIFIES.test(sequel) || !first.agreed.every((word) => ACKNOWLEDGES.test(word))
  )
}

function endsAgreeing(clauses: Clause[]): boolean {
  const last = clauses.at(-1)
  if (!last || clauses.length === 1 || !agrees(last)) return false
  return last.rest.length === 0 || !last.agreed.every((word) => TWO_FACED.test(word))
}

/** Reads `reply` to the agent's `lastMessage`. `agreeing` holds the phrases that mean yes, with commas between. */
export function readConsent(reply: string, agreeing: string, lastMessage = ''): Consent | undefined {
  const text = plain(reply)
  const phrases = new Set(
    agreeing
      .toLowerCase()
      .replace(/['’]|\ufe0f/g, '')
      .trim()
      .split(/\s*,\s*/),
  )
  const spoken = clausesOf(text)
  if (text === 'yeah right') return undefined
  const clauses = spoken
    .map((clause) => readClause(clause, phrases))
    .filter(({ agreed, rest }) => agreed.length + rest.length > 0)
  if (clauses.every(({ rest }) => rest.length === 0)) return clauses.length > 0 && !asks(text) ? {} : undefined

  const detail = answersQuestions(text, lastMessage) ? reply : agreedDetail()
  return detail && !asks(text) && !holdsBack(text) ? { detail } : undefined

  function agreedDetail(): string | undefined {
    // "No tests needed, go ahead" agrees; "no, it is fine" declines.
    if (spoken.slice(0, 2).some(refuses)) {
      return endsAgreeing(clauses) && GO_AHEAD.test(spoken.at(-1) ?? '') ? reply : undefined
    }
    const choice = pickedChoice(text, lastMessage)
    if (choice === undefined) return startsAgreeing(clauses) || endsAgreeing(clauses) ? reply : undefined
    const label = clausesOf(plain(choice))[0] ?? ''
    if (refuses(label) || holdsBack(label.replace(/^(?:should|shall|do|would) (?:i|we|you) /, ''))) return undefined
    return spoken.length > 1 || / (?:but|and) /.test(text) ? `${choice} (${reply})` : choice
  }
}
