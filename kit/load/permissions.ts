// Reads the `permissions` of one kit.

import { Refusal } from '../errors.ts'
import { type Permission, SUBJECTS, type Subject, subjectsOf, VERDICTS } from '../permission.ts'
import { isException, readPattern } from '../permission-patterns.ts'
import type { PermissionSpec } from '../permission-schema.ts'
import { findSecret } from '../secrets.ts'
import { listOf } from '../text.ts'
import type { KitInput } from './items.ts'
import { named } from './items.ts'
import type { Locate, Problems } from './problems.ts'

/** A permission of its own, or only the `mode` or `agents` for an inherited one. */
export type PermissionEntry = Permission | (Pick<Permission, 'name' | 'mode' | 'agents'> & { verdict?: undefined })

function checkPatterns(subject: Subject, patterns: string[], place: Locate, problems: Problems): void {
  patterns.forEach((pattern, index) => {
    try {
      readPattern(subject, pattern)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      for (const { message, next = '' } of error.problems)
        problems.refuse(place(subject, index), `${JSON.stringify(pattern)} can never match: ${message}.`, next)
    }
  })
  const isLeftIn = (pattern: string): boolean => !isException(pattern) && !patterns.includes(`!${pattern}`)
  if (!patterns.some(isLeftIn))
    problems.refuse(place(subject), 'this can never match: its exceptions leave nothing.', 'Add a pattern without !.')
}

function checkShape(spec: PermissionSpec, place: Locate, problems: Problems): void {
  const subjects = subjectsOf(spec)
  const verdicts = VERDICTS.filter((verdict) => spec[verdict])
  if (subjects.length === 0)
    problems.refuse(place(), 'this permission matches nothing.', `Give it one of ${SUBJECTS.join(', ')}.`)
  if (verdicts.length !== 1) {
    const at = verdicts.slice(1, 2)
    problems.refuse(place(...at), 'a permission has one verdict.', `Give it one of ${VERDICTS.join(', ')}.`)
  }
  if (spec.contains && (spec.read || spec.push))
    problems.refuse(place('contains'), 'a read or a push has no text to look in.', 'Use it with write, shell or mcp.')
  listOf(spec.if?.exists)?.forEach((file, index) => {
    if (!/[*?\\]|^[/~]|(^|\/)\.\.(\/|$)/.test(file)) return
    problems.refuse(place('if', 'exists', index), `"${file}" is no path in the project.`, 'Name one file or folder.')
  })
}

function checkSettings(spec: PermissionSpec, place: Locate, problems: Problems): void {
  problems.checkAgentsOf(spec, place)
  const secret = findSecret(JSON.stringify({ ...spec, cases: [] }))
  if (secret) problems.refuse(place(), `this permission holds a live-looking ${secret}.`, 'Take it out.')
  spec.cases?.forEach(({ shell, edit, read, mcp }, index) => {
    if ([shell, edit, read, mcp].filter(Boolean).length === 1) return
    problems.refuse(place('cases', index), 'a case is one call.', 'Give it one of `shell`, `edit`, `read` and `mcp`.')
  })
}

function entryOf(name: string, spec: PermissionSpec, input: KitInput): PermissionEntry {
  const { from, hasProblem, problems } = input
  const place: Locate = (...at) => input.place('permissions', name, ...at)
  checkSettings(spec, place, problems)
  const { mode, agents, ...own } = spec
  const settings = { name, ...(mode && { mode }), ...(agents && { agents: listOf(agents) }) }
  if (Object.keys(own).length === 0 && (mode || agents)) return settings

  const patterns = subjectsOf(spec).map((subject) => [subject, listOf(spec[subject]) ?? []] as const)
  if (!hasProblem('permissions', name)) {
    checkShape(spec, place, problems)
    for (const [subject, list] of patterns) checkPatterns(subject, list, place, problems)
  }
  return {
    ...settings,
    from,
    ...Object.fromEntries(patterns),
    contains: listOf(spec.contains),
    ifExists: listOf(spec.if?.exists),
    verdict: VERDICTS.find((verdict) => spec[verdict]) ?? 'deny',
    reason: spec.deny ?? spec.ask ?? spec.warn ?? '',
    cases: spec.cases,
  }
}

export function permissionsIn(input: KitInput): PermissionEntry[] {
  return named(input, 'permissions', input.manifest.permissions).map(([name, spec]) => entryOf(name, spec, input))
}
