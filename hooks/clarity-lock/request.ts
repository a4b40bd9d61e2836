// Decides whether a prompt asks for a change, and whether it says enough to build from.

import { isOneOf } from '../lib/text.ts'
import { clausesOf, core, isMusing, isQuestion, sentencesOf, wantsWords } from './sentences.ts'

/** A `step` carries on the work in hand ("commit", "fix it"), so it is no goal of its own. */
export type RequestKind = 'specific' | 'step' | 'open-ended'

const STEPS =
  'commit push pull merge rebase squash cherry-pick stash revert undo checkout tag release publish deploy install'
const CHANGES =
  'add address adjust align allow append apply build bump call center change clean complete configure convert copy correct ' +
  'create delete deprecate disable display do document drop edit enable ensure execute expose extend extract finish ' +
  'fix format generate get handle hide implement improve include increase inline insert limit make mention migrate ' +
  'modify move optimise optimize patch port prevent put reduce refactor regenerate remove rename reorder replace ' +
  'resolve restore return rewrite save set setup show simplify sort split support swap switch sync translate turn update ' +
  'upgrade use wire wrap write'
/** Fix, add, remove, rename, change, update, create and implement, in the languages that people most often type. */
const CHANGES_ELSEWHERE =
  /^(?:corri[gj]|arregl|consert|adicion|ajout|añad|agreg|remov[ae]|supprim|elimin|renom|alter[ae]|cambi|modifi[qe]|a[ct]+uali[zs]|implement|implément)(?:[aei]|e[rz]|[aei]r|ue|iere|[mb]?[aer]+)? |^(?:crie|criar|crea|crée|faça|behebe|füge|entferne|ändere|erstelle|(?:исправь|добавь|удали|переименуй|измени|замени|обнови|создай|сделай|реализуй)(?:те)?) |修复|添加|删除|修改|重命名|(?:修正|追加|削除|変更)して/
/** "The button should be blue" says what to change without a verb. */
const WISHES = /^(?!i ).{2,80} (?:should|must|needs? to)(?:nt)? \w|^(?:i|we)(?: would|d)? (?:want|need|like) /
/** The first word is a noun in "build fails on Linux". */
const REPORTS =
  /^\S+ (?:(?:to|on|in) \S+ )?(?:is|was|has|fail(?:s|ed|ing)|broke|works|worked|doesnt|didnt)(?: (?!tests?|ci|checks?)|$)/
/** A wish for a quality or a whole product, which leaves the change itself to be chosen. */
const VAGUE =
  /^(?:improve|optimi[sz]e|refactor|clean|simplify|sort out|do something|(?:build|create|make) (?:me |us )?an? )|\b(?:better|faster|nicer|cleaner|prettier|more \w+|less \w+|production.ready|everything|somehow|something (?:about|like)|some kind)\b| (?:the|this|my|our) (?:app|api|project|(?:web)?site|code(?:base)?)$| (?:bugs|issues|problems|performance)$/

/** A file, symbol, option, link, issue number, version or quoted text. */
const NAMES_A_THING =
  /\w\.[a-z]\w{0,4}\b(?<!e\.g|i\.e)|\w\/[\w.-]+\/|(?:^|\s)(?:[@/]|--|\.)\w|[a-z]_[a-z]|\b[a-z]{2,}[A-Z]|[a-z]{3}[A-Z][a-z]+[A-Z]|[A-Z]_[A-Z]|\w\(\)|`|["“][^"\n]+["”]|#\d|\b[A-Z]{2,}-\d|\d\.\d|:\/\//
const NAMES_A_TASK =
  /\b(?:(?:the|this|these|that|failing|failed) (?:\w+ )?(?:tests?|errors?|warnings?|plan|build|comments)|(?:issue|ticket|phase|step|task|line) \d+|pr|pull request|review|ci|lint|typos?|conflicts?|readme|changelog|branch|worktree)\b/
const PASTED_ERROR = /\w(?:Error|Exception)\b|\berror(?:\[\w+\]| \w+\d)?:|Traceback|^ +at .+:\d+|\bFAIL(?:ED)?\b/m
/** One agent calls a skill with `$`. */
const SLASH_COMMAND = /^[/$]([a-z][\w:-]*)(?:\s+(\S)|$)/
const FOLLOWS_UP = /^\S+(?: (?:it|that|this|them|these|those|both|all|isso|tudo|tod[oa]s|amb[oa]s)(?: \S+){0,2})?$/
export const NO_CHANGE =
  /\b(?:(?:dont|do not|without) (?:\w+ )?(?:chang|edit|touch|modify|implement|writ|cod)\w*(?: any\w*(?: code| files)?| code| it)?(?: yet)?|no (?:code |file )?(?:changes|edits)(?: yet| please)?|read.only)(?:[,.!]|$)/

/** The clauses of a sentence that tell the agent to change something. */
function instructions(sentence: string): string[] {
  if (isQuestion(sentence) || isMusing(sentence)) return []
  return clausesOf(sentence)
    .flatMap((clause) => [clause, ...clause.split(/ (?:and|then|please|e|y|et|und|и) /).slice(1)])
    .map(core)
    .filter((clause) => startsWith(clause, `${CHANGES} ${STEPS}`) || CHANGES_ELSEWHERE.test(`${clause} `))
    .filter((clause) => !wantsWords(clause) && !REPORTS.test(clause))
}

/** Beside a question, "I would like to use…" and a listed idea are part of what is being discussed. */
function isOrder(sentence: string): boolean {
  const opening = clausesOf(sentence).find(core) ?? ''
  if (/^(?:\w+ )?(?:i|id|we) |^[-•]/.test(opening)) return false
  return wantsWords(opening) || instructions(opening).length > 0 || / please /.test(sentence)
}

function startsWith(clause: string, verbs: string): boolean {
  return isOneOf(clause.split(' ', 1)[0] ?? '', verbs)
}

/** "Remove the export button" points at something that exists; "add accounts" and "fix the app" do not. */
function saysWhat(instruction: string): boolean {
  const words = instruction.split(' ').length
  if (VAGUE.test(instruction)) return words >= 20
  if (startsWith(instruction, 'remove delete rename replace move hide bump fix')) return words >= 4
  return words >= (/ (?:the|this|these|os?|est[ae]|el|l[ae]s?|den|die|das) /.test(instruction) ? 6 : 12)
}

/** `underWay`: the agent has had a turn, so "it" and "that" refer to something. */
export function readRequest(prompt: string, underWay: boolean): RequestKind | undefined {
  const [, command, given] = SLASH_COMMAND.exec(prompt) ?? []
  if (!command) return readProse(prompt, underWay)
  if (isOneOf(command, 'plan goal')) return undefined
  return given ? 'specific' : 'step'
}

function readProse(prompt: string, underWay: boolean): RequestKind | undefined {
  const sentences = sentencesOf(prompt)
  // What is asked stands at the start or the end. The middle of a long prompt is mostly pasted.
  const ends = sentences.filter((_, at) => at < 4 || at >= sentences.length - 3)
  const isLong = sentences.length > 10
  if ((isLong ? ends.slice(0, 2) : ends).some((sentence) => NO_CHANGE.test(sentence))) return undefined
  const talks = ends.some((sentence) => isQuestion(sentence) || isMusing(sentence) || wantsWords(sentence))
  const told = (talks ? ends.filter(isOrder) : ends).flatMap(instructions)
  if (told.length > 0) return kindOf(told, prompt, underWay)
  if (talks) return undefined
  const wishes = ends.flatMap(clausesOf).filter((clause) => WISHES.test(clause))
  if (wishes.length > 0) return kindOf(wishes, prompt, underWay)
  const isBrief = isLong && sentences.some((sentence) => instructions(sentence).length > 0)
  return isBrief || PASTED_ERROR.test(prompt) ? 'specific' : undefined
}

function kindOf(told: string[], prompt: string, underWay: boolean): RequestKind {
  const isStep = (clause: string): boolean =>
    startsWith(clause, STEPS) || (underWay && FOLLOWS_UP.test(clause) && !VAGUE.test(clause) && !/^make/.test(clause))
  if (told.every(isStep)) return 'step'
  const start = prompt.slice(0, 4000)
  const namesTask = NAMES_A_TASK.test(start.toLowerCase()) && !told.every((clause) => VAGUE.test(clause))
  const named = namesTask || NAMES_A_THING.test(start) || PASTED_ERROR.test(start)
  return named || told.some((clause) => isStep(clause) || saysWhat(clause)) ? 'specific' : 'open-ended'
}
