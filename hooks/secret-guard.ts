import { type Event, type Handler, keysIn, readShell, type Verdict } from 'behavior-kit'
import { secretExposed } from './secret-guard/exposure.ts'
import { Secrets } from './secret-guard/files.ts'
import { keyWritten } from './secret-guard/keys.ts'
import { secretLost } from './secret-guard/losses.ts'
import { placeholderWritten } from './secret-guard/placeholder.ts'
import { secretRead, secretShown } from './secret-guard/reads.ts'
import { secretValues } from './secret-guard/values.ts'

export interface SecretGuardOptions {
  /** Files, folders or wildcard paths that are no secret, relative to the project. */
  allow?: string[]
}

function judge(event: Event<'PreToolUse', SecretGuardOptions>): Verdict | undefined {
  const { tool, cwd, skippedRules } = event
  const commands = tool.kind === 'shell' && tool.command ? readShell(tool.command, cwd).commands : []
  const secrets = new Secrets(event)
  const rules: Record<string, () => Verdict | undefined> = {
    'read-secret': () => (tool.kind === 'read' ? secretRead(tool.paths, secrets) : secretShown(commands, secrets)),
    'write-key': () => keyWritten(tool, commands, secrets),
    'write-placeholder': () => placeholderWritten(tool, commands),
    'print-secret': () => secretExposed(event, commands),
    'lose-secret': () => secretLost(event, commands, secrets),
  }
  for (const rule in rules) {
    const verdict = skippedRules?.includes(rule) ? undefined : rules[rule]?.()
    if (verdict) return { ...verdict, rule }
  }
  return undefined
}

const secretGuard: Handler<'PreToolUse' | 'PostToolUse', SecretGuardOptions> = (event) => {
  if (event.type === 'PreToolUse') return judge(event)
  if (event.skippedRules?.includes('redact')) return undefined
  // Values that this result lacks are named too, for what other handlers say of it.
  return { redact: [...secretValues(event), ...keysIn(event.result ?? event.tool.output)] }
}
export default secretGuard
