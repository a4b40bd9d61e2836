// `.kit/runtime/handlers/scoped.rules.cjs`: gives the model a rule with `paths` when it first touches a matching file.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readShell } from 'behavior-kit'
import type { Event, Verdict } from '../kit/event.ts'
import { PathFilter } from '../kit/path-filter.ts'
import { MOST_RULE_CHARS, type ScopedRule } from '../kit/scoped-rule.ts'
import { recordOf } from '../system/values.ts'

type RuleEvent<Name extends Event['type']> = Event<Name, { rules: ScopedRule[] }>

function touched(rules: ScopedRule[], { tool, project, cwd }: RuleEvent<'PostToolUse'>): ScopedRule[] {
  const commands = tool.kind === 'shell' ? readShell(`${tool.command}`, cwd).commands : []
  return rules.filter(({ paths }) => {
    const filter = new PathFilter(paths, project, ['.git', 'node_modules'])
    // `**` in a path is a search, which shows a few lines of many files and works on none.
    const named = (files: string[]): string[] => files.filter((file) => !file.includes('**'))
    return (
      tool.paths.some((path) => filter.matches(path)) ||
      commands.some((one) => filter.touchedBy({ ...one, reads: named(one.reads) }).length > 0)
    )
  })
}

/** What does not fit in one answer is left for the model to read. */
function stated(rules: ScopedRule[], project: string): string {
  let room = MOST_RULE_CHARS
  const texts = rules.map(({ file }) => {
    const text = readFileSync(join(project, file), 'utf8').trim()
    if (text.length > room) return `Read ${file} now. It is a rule for a file that you have just touched.`
    room -= text.length
    return text
  })
  return texts.join('\n\n')
}

export default function scopedRules(event: RuleEvent<'PostToolUse' | 'PreCompact' | 'SubagentStart'>): Verdict {
  const { agent, subagent = '', options, store, project } = event
  // Each subagent has a context of its own, and several of one type may run at once.
  const key = `kit-rules ${recordOf(event.raw).agent_id ?? subagent}`
  const given = (stored: unknown): unknown[] => (Array.isArray(stored) ? stored : [])
  if (event.type !== 'PostToolUse') {
    store.session.set(key, undefined)
    return {}
  }
  const known = given(store.session.get(key))
  const waiting = options.rules.filter(({ file, agents }) => agents.includes(agent) && !known.includes(file))
  let due = waiting.length > 0 ? touched(waiting, event) : []
  if (due.length === 0) return {}
  // Calls run side by side, so only the update can tell which of them is the first.
  store.session.update(key, (stored) => {
    due = due.filter(({ file }) => !given(stored).includes(file))
    return [...given(stored), ...due.map(({ file }) => file)]
  })
  return { context: stated(due, project) }
}
