// `personal.cjs`: the dispatcher as the personal kit runs it, in a project that may be anyone's.

import { blocksOn } from '../../kit/blocking.ts'
import { textIn } from '../../system/text-in.ts'
import { CallState } from '../call-state.ts'
import { Conversation } from '../conversation.ts'
import type { Host } from '../host.ts'
import { openInstallation, type Start, type Surroundings } from '../installation.ts'
import type { HandlerPlan, HookCall, OuterKit } from '../protocol.ts'
import { type StandingSkips, standingSkips } from '../switches.ts'

export { ownProcess } from '../hook-process.ts'

/** The personal kit's part in one call. */
export interface Share {
  /** The items that the project's kit runs, as `hooks/<name>` and `permissions/<name>`. */
  replaced: string[]
  /** Those that can deny run all the same. */
  keepsGuards?: boolean
  /** Milliseconds that the agent gives the entry at work, where that is not the user's. */
  limit?: number
}

/** A project's files turn nothing of it off. */
class PersonalState extends CallState {
  private readonly start: Start

  constructor(start: Start, level: string) {
    super(start.project, level)
    this.start = start
  }

  /** `kit allow` is for the last denied call alone, so of two kits that remember different ones, one must forget. */
  settleDenial(session: string, isOursLater: boolean): void {
    const [ours, theirs] = [this.session(session), new CallState(this.start.project).session(session)].map(
      (store) => new Conversation(store, () => this.trouble),
    ) as [Conversation, Conversation]
    const own = ours.memory.denied
    const other = theirs.memory.denied
    if (own && other && own.fingerprint !== other.fingerprint) (isOursLater ? theirs : ours).forgetDenial()
  }

  override standingSkips(): StandingSkips {
    return standingSkips('', `${this.start.folder}/../local.json`)
  }
}

/** A formatter or a linter is the project's program, or runs the project's config. */
export const runsProjectTools = ({ name, codeKind, check }: HandlerPlan): boolean =>
  check === true || (codeKind === 'built-in' && name === 'format')

/** Without each rule that the project's own instructions hold word for word. */
function newRules(rules: string | undefined, { project, folder }: Start): string | undefined {
  const theirs = rules && textIn(`${project}/AGENTS.md`).replaceAll('\r', '')
  if (!theirs) return rules
  const each: (string | null)[] = JSON.parse(textIn(`${folder}/rules.json`) || '[]')
  const known = each.filter((rule) => rule && `\n${theirs}\n`.includes(`\n${rule}\n`))
  const left = known.reduce<string>((text, rule) => text.replace(`\n\n${rule}\n\n`, '\n\n'), `\n\n${rules}\n\n`)
  return left.trim() || undefined
}

export function openPersonal(
  start: Start,
  trusted: boolean,
  surroundings: Surroundings = {},
  level: OuterKit['level'] = 'user',
): (share: Share) => Host['dispatch'] {
  const state = new PersonalState(start, level)
  let gone: string[] = []
  const isReplaced = (name: string): boolean => gone.includes(`permissions/${name}`)
  const { plan, run } = openInstallation(start, { ...surroundings, state, outer: { level, trusted }, isReplaced })
  const { handlers, agents } = plan
  const own = agents[start.agent] ?? { events: {}, warn: [], advise: [] }

  return ({ replaced, keepsGuards, limit = Number.POSITIVE_INFINITY }) =>
    async (event, decode, started = Date.now()) => {
      const stays = (one: HandlerPlan): boolean =>
        !replaced.includes(`hooks/${one.name}`) || (keepsGuards === true && one.on.some((on) => blocksOn(one, on)))
      plan.handlers = handlers.filter((one) => stays(one) && (trusted || !runsProjectTools(one)))
      gone = keepsGuards ? [] : replaced
      const powers = { ...own.events[event], limit: Math.min(limit, own.events[event]?.limit ?? limit) }
      const rules = event.endsWith('Start') ? newRules(own.rules, start) : undefined
      agents[start.agent] = { ...own, rules, events: { [event]: powers } }
      state.trouble = undefined
      let call: HookCall | undefined
      const noting = (): HookCall | undefined => {
        call = decode()
        if (call?.type === 'UserPromptSubmit') state.settleDenial(call.session, false)
        return call
      }
      const verdict = await run(start.agent, event, noting, started)
      if (call && 'tool' in call && verdict.deny) state.settleDenial(call.session, true)
      return verdict
    }
}
