// An OpenCode subagent is limited by denials alone, as an `allow` would beat the user's own rules.

import { unique } from '../../../system/grouped.ts'
import { type Payload, recordOf } from '../../../system/values.ts'
import { lostTools, mayUseServers, type SubagentForm, type SubagentPowers } from '../../formats/subagents.ts'

/** Each of its permissions, and a kit's names for what that covers. */
const COVERS: Record<string, string[]> = {
  edit: ['Edit', 'Write'],
  bash: ['Bash'],
  task: ['Agent'],
  read: ['Read'],
  grep: ['Grep'],
  glob: ['Glob'],
  webfetch: ['WebFetch'],
  websearch: ['WebSearch'],
  todowrite: ['TodoWrite'],
  skill: ['Skill'],
}
/** It covers the tools of MCP servers. */
const SERVERS = '*_*'
const READ_ONLY = { edit: 'deny', bash: 'deny', task: 'deny', [SERVERS]: 'deny' }

function deniedOf(powers: SubagentPowers): string[] {
  const isDenied = (tools: string[]): boolean =>
    !tools.some(powers.may) || tools.some((tool) => powers.without.includes(tool))
  return [
    ...Object.keys(COVERS).filter((key) => isDenied(COVERS[key] ?? [])),
    ...(mayUseServers(powers) ? [] : [SERVERS]),
  ]
}

/** A tool that it may use only in part, or only after a question, is withheld elsewhere. */
function readLimits({ permission = {}, tools }: Payload): Payload {
  const rules: Payload = {
    ...recordOf(tools),
    ...(typeof permission === 'string' ? { '*': permission } : recordOf(permission)),
  }
  const isOpen = (rule: unknown): boolean =>
    typeof rule === 'object' ? Object.values(recordOf(rule)).every(isOpen) : rule === 'allow' || rule === true
  const closed = (key: string): boolean => !isOpen(rules[key] ?? rules['*'] ?? true)
  const isOwn = (key: string): boolean => key in COVERS || /^(external_directory|doom_loop)$/.test(key)
  const servers = Object.keys(rules).some((key) => !isOwn(key) && /[_*]/.test(key) && closed(key))
  const withheld = [
    ...Object.keys(COVERS).flatMap((key) => (closed(key) ? (COVERS[key] ?? []) : [])),
    ...(isOpen(rules.write ?? true) ? [] : ['Write']),
    ...(servers ? ['mcp__*'] : []),
  ]
  return withheld.length > 0 ? { disallowedTools: unique(withheld) } : {}
}

export const subagents: SubagentForm = {
  folder: 'agents',
  alsoIn: ['agent'],
  fields({ description, readonly, fields = {} }, { powers }) {
    const denied = deniedOf(powers).map((key) => [key, 'deny'])
    const onlyReads = readonly && !fields.tools && !fields.disallowedTools
    const permission = onlyReads ? READ_ONLY : denied.length > 0 ? Object.fromEntries(denied) : undefined
    return { description, mode: 'subagent', permission }
  },
  limitKey: 'permission',
  limitGap(powers, self) {
    const denied = deniedOf(powers)
    const granted = Object.keys(COVERS).flatMap((key) => (denied.includes(key) ? [] : (COVERS[key] ?? [])))
    const wanted = (powers.only ?? Object.values(COVERS).flat()).filter(powers.may)
    const partly = powers.only || mayUseServers(powers) || powers.without.includes('mcp__*') ? [] : ['mcp__*']
    return lostTools([...wanted.filter((tool) => !granted.includes(tool) && tool !== 'mcp__*'), ...partly], self)
  },
  readLimits,
}
