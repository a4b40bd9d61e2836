// What a fork of Claude Code changes in its hooks: none of Claude Code's own variables, transcripts and off switches count.
import type { CommandHookForm } from '../commands.ts'
import { blocking } from './form.ts'
import { importHooks } from './import.ts'
import { codec } from './plain-codec.ts'

export const PLAIN_HOOKS = {
  runtime: 'families/claude-hooks/plain-codec.ts',
  codec,
  launch: { briefDenial: blocking },
  read: (file, project) => importHooks(file, project),
} satisfies Partial<CommandHookForm>
