// Kimi Code reads hooks only from one list in the user's own config. A project registers nothing, and the user's entry
// runs its handlers.
import { itemsOf, recordOf, textOf } from '../../../system/values.ts'
import type { Entry } from '../../entries.ts'
import { CLAUDE_HOOKS } from '../../families/claude-hooks/form.ts'
import type { Family } from '../../families/family.ts'
import { hookCommand } from '../../families/hook-command.ts'
import { seconds } from '../../families/hook-lists.ts'
import { userCommand } from '../../families/user-entry.ts'
import { answerOf } from '../../rehearsal.ts'
import { codec } from './runtime.ts'

export const CONFIG = 'config.toml'

export const inUserConfig: Family<undefined> = (_, self) => {
  const path = self.path(CONFIG)
  const isUser = self.scope === 'user'
  const { encode } = codec(self)
  return {
    runtime: { module: 'agents/kimi/runtime.ts', export: 'codec' },
    encode,

    register({ event, timeout }) {
      const { native, onFailure } = self.events[event] ?? {}
      // With any other key it would ignore every hook.
      const hook = { command: userCommand(self.id, event), timeout: seconds(timeout) }
      const entry = (name: string): Entry => ({ kind: 'item', path, at: ['hooks'], value: { event: name, ...hook } })
      return isUser ? [native, onFailure].flatMap((name) => (name ? entry(name) : [])) : []
    },

    listHooks: (home) =>
      itemsOf(isUser ? home.data(path)?.hooks : [])
        .map(recordOf)
        .map(({ event, command }) => ({ file: path, event: `${event}`, command: `${command}` })),

    // This starts the project's run time as the user's entry would.
    deliver: (call, { project }) => ({
      commands: [hookCommand({ id: self.id, encode }, 'PreToolUse')],
      payload: CLAUDE_HOOKS.payload(call, project, 'PreToolUse'),
      denial: (exit) => textOf(CLAUDE_HOOKS.denial(answerOf(exit))),
    }),
  }
}
