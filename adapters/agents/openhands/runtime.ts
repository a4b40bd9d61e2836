import type { Codec } from '../../../runtime/host.ts'
import { recordOf } from '../../../system/values.ts'
import { dialectCodec, type HookDialect } from '../../families/dialect.ts'
import { contentText } from '../../families/payload.ts'
import type { ToolForm } from '../../families/tools.ts'
import type { Facts } from '../../self.ts'

/** One tool views, creates and changes files, as its `command` says. */
const FILE_EDITOR: Record<string, Partial<ToolForm>> = { view: { kind: 'read' }, create: { action: 'write' } }

const dialect: HookDialect = {
  fields: ({ working_dir: cwd, message: prompt }) => ({ cwd, prompt }),
  form: (form, { command }) => (form.alsoKind ? { ...form, action: 'change', ...FILE_EDITOR[`${command}`] } : form),
  outcome({ tool_response: response }) {
    const { content, is_error: isError, exit_code: status } = recordOf(response)
    // A command that is still running has the status -1.
    return { output: contentText(content), failed: status === -1 ? undefined : isError === true || Number(status) > 0 }
  },
  answer: ({ deny, context }) => ({ decision: deny && 'deny', reason: deny, additionalContext: context }),
}

export const codec = ({ toolTable }: Facts): Codec => dialectCodec(dialect, toolTable)
