// Signs that a reply, however it starts, is not a go-ahead. All text here is in the form that `plain` gives.

/** Lower case, without apostrophes, emphasis, code blocks and quoted lines. */
export function plain(text: string): string {
  return text
    .slice(0, 4000)
    .toLowerCase()
    .replace(/```[\s\S]*?(```|$)|^ *>.*$|https?:\/\/\S+/gm, ' ')
    .replace(/`[^`\n]*`/g, (code) => code.replaceAll('?', ''))
    .replace(/['’‘`*"“”]|\ufe0f|\ud83c[\udffb-\udfff]/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .trim()
}

export function clausesOf(text: string): string[] {
  return text
    .split(/[,;!?\n—–…()，。！]|[.:](?=\s|$|\.)| -+ /)
    .map((clause) => clause.trim())
    .filter(Boolean)
}

const LEAD_IN =
  /^(?:(?:ok|okay|yes|yeah|yep|sure|right|so|but|and|now|well|hm+|um+|oh|just|please|actually|then|first|only|go ahead|lets|(?:can|could|would|will) you) )+/

const REFUSES =
  /^(?:no+|nope|nah|negative|never|neither|none(?: of .*)?|no way|no thanks?(?: you)?|not (?:really|quite|exactly|that|this|so fast|like that)\b.*|wrong|incorrect|almost|close|nein|non|👎|❌)$/

const HOLDS = [
  /\b(?:hold (?:on|off|up|it|that|your)|hang on|(?:one|just a) (?:sec|moment|min|minute)\b(?=$|[,.!])|not (?:just |right )?(?:yet|now|today)|never ?mind|nvm|forget (?:it|that)|scratch that|second thought|(?:maybe|it|that|this) (?:later|tomorrow)|just kidding)\b/,
  /(?<!dont |not |need to |never )\bwait\b(?! for (?!me|my|us|our|the go)| \d| between| time)/,
  /\bbefore (?:you|we|that|doing|starting|changing|making|editing|any)\b(?! (?:commit|push|finish|merge|ship))/,
  /\b(?:dont|do not|never|no|without) (?:\w+ ){0,3}(?:yet|anything(?! else| outside| in| under| but| other)|for now)\b/,
  /\b(?:dont|do not|never|shouldnt|wouldnt|cant|cannot) (?:start|begin|proceed|continue|go ahead|do (?:it|that|this)|implement (?:it|that|this)|agree|approve|think|like|want (?:that|this|it)|understand|follow|know|get it)\b/,
  /\b(?:not|isnt|arent|doesnt (?:look|sound|seem)) (?:quite |really |at all |so |entirely )?(?:what i|sure|convinced|right|correct|good|ok|okay|ready|approved|it\b|the (?:goal|point|problem|issue|plan))/,
  /\b(?:(?:thats|its|youre|got it|(?:this|that|goal|plan|summary) is) (?:all |still )?(?:wrong|incorrect|backwards)|misunderst|disagree|rather not|no (?:code |file )?(?:changes|edits)\b(?! to| in| outside)|read.only\b(?: for now|$))/,
  /\b(?:let me|(?:i|we) (?:need|want|have|would like) to|id like to|ill|i will) (?:first )?(?:think|check|ask|see|look|review|read|discuss|talk|understand|get back|let you know|decide|confirm|do it myself)\b(?![^.\n]{0,40}\b(?:after|afterwards|when|once)\b)/,
  /\b(?:i|we) (?:need|have|want|should|must)\b[^.,\n]{0,60}\bfirst\b(?! \w)/,
  /\b(?:questions?(?: first|:)|(?:a|one|quick|another) (?:more )?question|(?:until|once|after|when) i (?:say|confirm|approve|tell|give))/,
  /\b(?:what i (?:really |actually )?(?:need|want|meant?) (?:is|was)|actually\b[^.\n]{0,80}\binstead\b(?! of))/,
  /\b(?:is|was) (?:what|all) (?:the|it|my|he|she|they)\b[^.\n]{0,30}\b(?:says?|said|prints?|printed|shows?|showed)\b/,
  // Some other time.
  /(?:^|[,.] ?|\bbut )(?:only |maybe )?(?:tomorrow|tonight|next (?:week|month|sprint|time)|on \w+day|after the \w+)\W*$|\b(?:brb|all for (?:today|now)|in (?:principle|theory))\b/,
  // No change at all.
  /\b(?:dont|do not) (?:edit|change|touch|modify|write)(?: (?:any|the) (?:files?|code))?(?=$|[,.!])|\bleave (?:it|the code|everything|things) (?:alone|as)|\b(?:fine|good|ok|okay) as (?:it )?is\W*$|\bno change (?:is )?needed/,
  // The goal itself is still being talked about.
  /\b(?:(?:change|revise|rewrite|rethink|restate|narrow|update|fix) (?:the|your) (?:goal|plan)|(?:goal|plan|scope) is (?:too|not|missing)|lets (?:discuss|talk)|doubts?)\b|\b(?:ask|check|run|talk)\b[^.,\n]{0,40} first\W*$/,
  /^\w+,? (?:(?:but |only ){0,2}(?:after|once) (?:i|ive|we|weve)|i (?:saw|noticed|know|tried))\b/,
]
const STOPS =
  /^(?:stop|cancel|abort|pause|dont|dont bother|do not|later|maybe|perhaps|unsure|skip it|leave it|drop it|no code|do nothing)(?: (?:it|that|this|there|here|please|now|as is))*$/

const ASKS =
  /^(?:why(?! not$| (?:i|we) )|what(?! (?:you|i|we) )|whats|how|hows|which (?:of|\w+$|\w+ (?:is|are|do|does|will|would))|who|where (?:is|are|does|do|did|will|would)|when (?:is|does|did|will|would)|(?:is|are|was|were|does|did|isnt|doesnt|wont|wouldnt|will|would|should|shouldnt|can|could|has) (?:it|that|this|there|we|i|you|the|they)|do (?:we|you|i|they))\b/
const POLITE_REQUEST =
  /\b(?:can|could|would|will) (?:you|u|we) (?:please |just )?(?:also|add|make|use|update|keep|put|rename|call|fix|change|remove|drop|include|write|do it|go ahead|start)\b/
const WANTS_WORDS =
  /^(?:explain|tell me|show me|show (?:the|your|a) (?:plan|diff)|describe|walk me|talk me|summari[sz]e|clarify|elaborate|remind me|outline|give me|go (?:through|over)|look (?:at|into|through)|take a look|have a look|(?:read|list|review|compare)(?=(?: \S+){0,3}$|.* first$)|investigate|explore|research|analy[sz]e|think|find out|figure out|check (?:if|whether|what|why|how)|(?:try to )?convince me|make a list|keep (?:thinking|looking|reading|digging|investigating)|(?:make|write|draft|propose) (?:a|the) plan|plan (?:it|this|that|first))\b/
const AFTER_THE_WORK =
  /\b(?:(?:when|once|after) (?:you|youre|its|done|finished)|afterwards?|at the end|as you go|then (?:fix|implement|go|do|make|apply|start))\b/

/** Whether a clause is a plain no. */
export function refuses(clause: string): boolean {
  return REFUSES.test(clause.replace(LEAD_IN, ''))
}

/** "Can you also add tests?" does not count: it is a request in the form of a question. */
export function asks(text: string): boolean {
  return text.split(/(?<=[.!?])\s|\n/).some((sentence) => {
    if (POLITE_REQUEST.test(sentence)) return /\b(?:first|instead|really|sure|why|what|how)\b/.test(sentence)
    return /[?？](?!\w)/.test(sentence) || clausesOf(sentence).some((clause) => ASKS.test(clause.replace(LEAD_IN, '')))
  })
}

/** Whether `text` asks for time, or wants an explanation before any work. */
export function holdsBack(text: string): boolean {
  if (HOLDS.some((pattern) => pattern.test(text))) return true
  const demands = clausesOf(text).map((clause) => clause.replace(LEAD_IN, ''))
  if (demands.some((demand) => STOPS.test(demand))) return true
  return demands.some((demand) => WANTS_WORDS.test(demand)) && !AFTER_THE_WORK.test(text)
}
