import type { Codec } from '../../../runtime/host.ts'
import { dialectCodec, type HookDialect } from '../../families/dialect.ts'
import type { Facts } from '../../self.ts'

const dialect: HookDialect = {
  // OpenHands loads the same plugin, beside hooks of its own. Only its calls have `event_type`.
  fields: ({ event_type: isOthers, working_dir: cwd, message: prompt }) => (isOthers ? undefined : { cwd, prompt }),
  // It tells neither the output nor a command's exit status.
  outcome: ({ event }) => ({ failed: event === 'PostToolUseFailure' || undefined }),
  // Any other output, even `{}`, counts as a hook that failed.
  answer: ({ deny }) => (deny ? { decision: 'block', reason: deny } : undefined),
}

export const codec = ({ toolTable }: Facts): Codec => dialectCodec(dialect, toolTable)
