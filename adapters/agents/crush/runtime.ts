import type { Codec } from '../../../runtime/host.ts'
import { dialectCodec, type HookDialect } from '../../families/dialect.ts'
import type { Facts } from '../../self.ts'

const dialect: HookDialect = {
  mayLackPrompts: true,
  // Never `allow`, which would skip the person's own prompt.
  answer: ({ deny, context, input }) => ({ decision: deny && 'deny', reason: deny, context, updated_input: input }),
}

export const codec = ({ toolTable }: Facts): Codec => dialectCodec(dialect, toolTable)
