// Shows entries, never a shared file's other lines: those may hold the user's secrets.
import { isUtf8 } from 'node:buffer'
import { structuredPatch } from 'diff'
import { redactSecrets } from '../../kit/secrets.ts'
import { mapValues } from '../../kit/text.ts'
import { isRecord } from '../../system/values.ts'
import { styled } from './terminal.ts'

const SECRET_HOLDER = /env|headers|token|secret|passw|key|auth|credential/i
const ONLY_REFERENCES = /^(Bearer )?(\$\{[\w:]+\}|\{env:\w+\}|[A-Z][A-Z_]*)$/

/** A server that someone edited by hand is just where a real token gets pasted. */
function masked(value: unknown, secret = false): unknown {
  if (Array.isArray(value))
    return value.map((item, index) =>
      masked(item, secret || (/^--?[\w-]+$/.test(`${value[index - 1]}`) && SECRET_HOLDER.test(value[index - 1]))),
    )
  if (isRecord(value)) return mapValues(value, (item, key) => masked(item, secret || SECRET_HOLDER.test(key)))
  return secret && typeof value === 'string' && !ONLY_REFERENCES.test(value) ? '[secret]' : value
}

function asText(content: unknown): string | undefined {
  if (content === undefined) return ''
  if (typeof content === 'string') return `${content}\n`
  if (!Buffer.isBuffer(content)) return `${JSON.stringify(masked(content), null, 2)}\n`
  return isUtf8(content) && !content.includes(0) ? content.toString().replaceAll('\r\n', '\n') : undefined
}

/** The lines that differ between two files, block texts or values. */
export function diffLines(from: unknown, to: unknown, most = 40): string[] {
  const before = asText(from)
  const after = asText(to)
  if (before === undefined || after === undefined) return [styled('dim', '(binary)')]
  const patch = structuredPatch('', '', redactSecrets(before), redactSecrets(after), '', '', {
    context: 1,
    maxEditLength: 2000,
  })
  const lines = patch?.hunks.flatMap((hunk) => hunk.lines.filter((line) => line[0] !== '\\')) ?? [
    '(rewritten throughout)',
  ]
  if (lines.length === 0) return [styled('dim', '(only a secret value or the file mode differs)')]
  const shown = lines.slice(0, most).map((line) => {
    const short = line.length > 160 ? `${line.slice(0, 157)}...` : line
    return line[0] === '+' ? styled('green', short) : line[0] === '-' ? styled('red', short) : short
  })
  return lines.length > most ? [...shown, styled('dim', `(${lines.length - most} more lines)`)] : shown
}
