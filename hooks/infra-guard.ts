import { type Handler, readShell, redactSecrets, type ShellCommand, type Verdict } from 'behavior-kit'
import { ClientCommand, type Earlier, loadedFiles } from './infra-guard/call.ts'
import { clientOf } from './infra-guard/clients.ts'
import { switchesTo } from './infra-guard/clusters.ts'
import { type InfraRule, RULES } from './infra-guard/rules.ts'

interface Options {
  /** Ids of rules that this project does without. */
  allow?: string[]
}

const infraGuard: Handler<'PreToolUse', Options> = ({ tool, cwd, options, skippedRules = [] }) => {
  if (!tool.command) return
  const off = [...(options.allow ?? []), ...skippedRules]
  const earlier: Earlier = { starts: new Map(), envFiles: new Set() }
  for (const command of readShell(tool.command, cwd).commands) {
    const verdict = judge(command, earlier, off)
    if (verdict) return verdict
    earlier.starts.set(command.program, command)
    earlier.context = switchesTo(command) ?? earlier.context
    for (const file of loadedFiles(command)) earlier.envFiles.add(file)
  }
}
export default infraGuard

function judge(command: ShellCommand, earlier: Earlier, off: string[]): Verdict | undefined {
  const client = clientOf(command.program)
  if (!client) return undefined
  const call = new ClientCommand(command, earlier, client.valued)
  if (call.onlyShows(client.harmless)) return undefined
  const requests = client.requests?.(call) ?? [call.words.join(' ')]
  const rule = RULES.find((one) => one.of === client.family && !off.includes(one.id) && breaks(one, requests, call))
  if (!rule || client.isLocal?.(call)) return undefined
  return { ask: question(call.program, rule, client.target?.(call)), rule: rule.id }
}

function breaks({ request, flagged = {} }: InfraRule, requests: string[], call: ClientCommand): boolean {
  const patterns = Object.entries(flagged).flatMap(([flags, pattern]) => (call.has(flags) ? pattern : []))
  return requests.some((text) => request?.test(text) || patterns.some((pattern) => pattern.test(text)))
}

/** It quotes no argument, because any of them may hold a password. */
function question(program: string, { loss }: InfraRule, target: string | undefined): string {
  const named = target && /^[\w.@-]{1,30}$/.test(target) && redactSecrets(target) === target
  return `\`${program}\` would ${loss}${named ? ` in ${target}` : ''}. That cannot be undone.`
}
