// A rule without code, and the form in which it passes for a handler.

import { unique } from '../system/grouped.ts'
import type { ToolKind } from './event.ts'
import type { CodeHook, Hook, Item, Mode } from './model.ts'
import type { PermissionCase } from './permission-schema.ts'

export const SUBJECTS = ['shell', 'push', 'write', 'read', 'mcp'] as const
export type Subject = (typeof SUBJECTS)[number]

export const VERDICTS = ['deny', 'ask', 'warn', 'allow'] as const
export type PermissionVerdict = (typeof VERDICTS)[number]

/** Each subject holds patterns as they were written. */
export interface Permission extends Item, Partial<Record<Subject, string[]>> {
  verdict: PermissionVerdict
  /** Empty for `allow`. */
  reason: string
  contains?: string[]
  /** It holds only while one of these files exists. */
  ifExists?: string[]
  mode?: Mode | Record<string, Mode>
  cases?: PermissionCase[]
}

export type PermissionHook = CodeHook & { permission: Permission }

const KINDS: Record<Subject, ToolKind[]> = {
  shell: ['shell'],
  push: ['shell'],
  write: ['edit', 'shell'],
  read: ['read', 'shell'],
  mcp: ['mcp'],
}

export const subjectsOf = (permission: Partial<Record<Subject, unknown>>): Subject[] =>
  SUBJECTS.filter((subject) => permission[subject] !== undefined)

/** Such as `shell "npm *", "npx *"`. */
export function patternsText(permission: Permission): string {
  const listed = (subject: Subject): string => `${subject} ${permission[subject]?.map((one) => `"${one}"`).join(', ')}`
  return subjectsOf(permission).map(listed).join('; ')
}

/** An agent must report the same calls for a permission as for a handler that guards those tools, and has the same gaps. */
export function asHandler(permission: Permission): PermissionHook {
  const { name, from, agents, required, verdict } = permission
  const stops = verdict === 'deny' || verdict === 'ask'
  return {
    name,
    from,
    agents,
    required,
    permission,
    kind: 'code',
    on: ['PreToolUse'],
    tools: unique(subjectsOf(permission).flatMap((subject) => KINDS[subject])),
    blocks: verdict !== 'warn',
    mode: stops ? permission.mode : undefined,
  }
}

export const isPermission = (hook: Hook): hook is PermissionHook => 'permission' in hook

/** Such as `hooks/format` or `permissions/no-sudo`. */
export const itemOf = (hook: Hook): string => `${isPermission(hook) ? 'permissions' : 'hooks'}/${hook.name}`

/** All that the dispatcher answers for. */
export function handlersOf<H extends Hook>(kit: { hooks: H[]; permissions: Permission[] }): (H | PermissionHook)[] {
  return [...kit.hooks, ...kit.permissions.map(asHandler)]
}
