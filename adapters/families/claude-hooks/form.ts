// The hook protocol that Claude Code defined, as the base of a profile's `hooks`.
import { recordOf } from '../../../system/values.ts'
import { REHEARSED_SESSION } from '../../rehearsal.ts'
import type { CommandHookForm } from '../commands.ts'
import { seconds } from '../hook-lists.ts'
import { matches } from './matcher.ts'

export const CLAUDE_HOOKS: Pick<CommandHookForm, 'matcher' | 'entry' | 'covers' | 'payload' | 'denial'> = {
  matcher(names) {
    const list = names?.join('|')
    // Plain names match exactly, but one pattern among them makes the whole matcher an unanchored expression.
    return list?.includes('*') ? `^(${list})$` : list
  },
  entry: ({ matcher, command, timeout }) => ({
    matcher,
    hooks: [{ type: 'command', command, timeout: seconds(timeout) }],
  }),
  covers: matches,
  payload: ({ tool, input }, cwd, event) => ({
    session_id: REHEARSED_SESSION,
    cwd,
    hook_event_name: event,
    tool_name: tool,
    tool_input: input,
  }),
  denial({ hookSpecificOutput }) {
    const { permissionDecision, permissionDecisionReason } = recordOf(hookSpecificOutput)
    return permissionDecision === 'deny' && permissionDecisionReason
  },
}

/** For `Launch.briefDenial`. */
export const blocking = (reason: string): object => ({ decision: 'block', reason })

/** For an agent that takes every matcher for a regular expression, so that `*` would not compile. */
export const WHOLE_NAMES: Pick<CommandHookForm, 'matcher' | 'covers'> = {
  matcher: (names) => names && `^(${names.join('|')})$`,
  covers: (matcher, tool) => new RegExp(matcher).test(tool),
}
