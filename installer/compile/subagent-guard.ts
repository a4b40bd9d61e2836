// The handler that holds subagents to their tools, in the agents that would give them more. A kit without such subagents has none.

import type { Layout } from '../../adapters/adapter.ts'
import type { Target } from '../../adapters/index.ts'
import { type Hook, reaches, type Subagent } from '../../kit/model.ts'
import type { SubagentLimit } from '../../kit/subagent-limit.ts'
import { unique } from '../../system/grouped.ts'
import { builtRuntimeFile } from '../cli/package.ts'
import type { Carrier } from './rule-carrier.ts'

/** It is `required`, since a person cannot skip a subagent's limits in any other agent. */
export const SUBAGENT_GUARD: Hook = {
  name: 'subagent.guard',
  from: 'kit',
  required: 'kit',
  kind: 'code',
  on: ['PreToolUse'],
  tools: ['edit', 'shell', 'mcp', 'subagent'],
  blocks: true,
}

export function subagentGuard(subagents: Subagent[], layouts: [Target, Layout][]): Omit<Carrier, 'gaps'> {
  const options: Record<string, Record<string, SubagentLimit>> = {}
  for (const [{ adapter }, layout] of layouts.filter(([target]) => target.adapter.guardsSubagents)) {
    for (const subagent of subagents.filter((one) => reaches(one, adapter.id))) {
      const limit = adapter.subagent?.(subagent, layout).limit
      if (limit) options[adapter.id] = { ...options[adapter.id], [subagent.name]: limit }
    }
  }
  const agents = Object.keys(options)
  if (agents.length === 0) return { hooks: [], compiled: [] }
  const { name } = SUBAGENT_GUARD
  const limited = unique(Object.values(options).flatMap(Object.keys))
  const files = { [`handlers/${name}.cjs`]: builtRuntimeFile('subagent-guard.cjs') }
  return {
    hooks: [{ ...SUBAGENT_GUARD, agents, subagents: limited, options }],
    compiled: [[name, { files, codeKind: 'built-in' }]],
  }
}
