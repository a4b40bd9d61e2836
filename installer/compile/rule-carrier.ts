// The handler that delivers rules with `paths` to the agents that cannot scope them. A kit without such rules has none.

import { posix } from 'node:path'
import { RUNTIME } from '../../adapters/families/hook-command.ts'
import type { Target } from '../../adapters/index.ts'
import { isOlder } from '../../adapters/support.ts'
import type { EventName } from '../../kit/event.ts'
import { degraded } from '../../kit/gap.ts'
import type { Hook, KitFiles } from '../../kit/model.ts'
import { MOST_RULE_CHARS, type ScopedRule } from '../../kit/scoped-rule.ts'
import { kitFile } from '../../kit/text.ts'
import { unique } from '../../system/grouped.ts'
import { builtRuntimeFile } from '../cli/package.ts'
import type { ItemGap } from '../project/lockfile.ts'
import type { CompiledHandler } from './handlers.ts'
import { type HookedRule, joinedRules } from './rules.ts'
import { pathPatterns } from './runtime.ts'

/** It is `required`, since a person cannot skip a rule. No other handler's name has a dot. */
export const RULE_CARRIER: Hook = {
  name: 'scoped.rules',
  from: 'kit',
  required: 'kit',
  kind: 'code',
  on: ['PostToolUse', 'PreCompact', 'SubagentStart'],
  tools: ['edit', 'read', 'shell'],
}

export interface Carrier {
  /** One, or none. */
  hooks: Hook[]
  compiled: [string, CompiledHandler][]
  gaps: ItemGap[]
}

const textOf = ({ rule }: HookedRule): string => `${joinedRules([rule])}\n`

/** Why the rule may be out of the model's sight while it works on a matching file. */
function reasonsFor(hooked: HookedRule, { adapter: { name, events, caveat }, version }: Target): string[] {
  const has = (event: EventName): boolean => Boolean(events[event]) && !isOlder(version, events[event]?.since)
  if (!has('PostToolUse') || !events.PostToolUse?.context)
    return [
      `${[name, version].join(' ').trim()} takes no text from a hook after a tool, so the model has to fetch the rule.`,
    ]
  const unreported = has('PreCompact') ? events.PreCompact?.caveat : `${name} reports no compaction.`
  const isLong = textOf(hooked).length > MOST_RULE_CHARS
  return [
    caveat ?? [],
    events.PostToolUse.lateContext ?? [],
    unreported ? `${unreported} After one, the rule is not shown again.` : [],
    isLong ? `It is over ${MOST_RULE_CHARS} characters, so the model is only told to read it.` : [],
  ].flat()
}

function gapsOf(hooked: HookedRule, targets: Target[]): ItemGap[] {
  const item = `rules/${hooked.rule.name}`
  return targets.flatMap((target) => {
    const agent = target.adapter.id
    const reason = hooked.agents.includes(agent) && reasonsFor(hooked, target).join(' ')
    const remedy = `Remove its \`paths\` to have it always on, or add ${item}@${agent} to \`accept\`.`
    return reason ? { item, agent, ...degraded(reason, remedy) } : []
  })
}

export async function ruleCarrier(hooked: HookedRule[], targets: Target[]): Promise<Carrier> {
  if (hooked.length === 0) return { hooks: [], compiled: [], gaps: [] }
  const { name } = RULE_CARRIER
  const files: KitFiles = { [`handlers/${name}.cjs`]: builtRuntimeFile('scoped-rules.cjs') }
  const rules: ScopedRule[] = []
  for (const one of hooked) {
    files[posix.relative(RUNTIME, one.file)] = kitFile(textOf(one))
    rules.push({ file: one.file, paths: await pathPatterns(one.rule.paths), agents: one.agents })
  }
  const agents = unique(hooked.flatMap((one) => one.agents))
  return {
    hooks: [{ ...RULE_CARRIER, agents, options: { rules } }],
    compiled: [[name, { files, codeKind: 'built-in' }]],
    gaps: hooked.flatMap((one) => gapsOf(one, targets)),
  }
}
