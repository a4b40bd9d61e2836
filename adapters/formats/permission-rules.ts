// Rules such as `Bash(git push:*)`, as a kit's permissions. An `allow` is never passed on to other agents.

import { unlessRefused } from '../../kit/errors.ts'
import { skillName } from '../../kit/load/skill.ts'
import { readPattern } from '../../kit/permission-patterns.ts'
import { itemsOf, recordOf } from '../../system/values.ts'
import type { Found, HandMade, Original } from '../importer.ts'

type Subject = 'shell' | 'read' | 'write'

const SUBJECTS: Record<string, Subject | undefined> = { bash: 'shell', read: 'read', edit: 'write', write: 'write' }

const MESSAGES = { deny: 'This project does not allow it.', ask: 'This project wants a person to agree first.' }

const canMatch = (subject: Subject, pattern: string): boolean =>
  Boolean(unlessRefused(() => readPattern(subject, pattern))?.length)

/** Undefined where a permission would mean something else. */
export function permissionFor(file: string, tool: string, pattern: string, verdict: unknown): Original | undefined {
  const subject = SUBJECTS[tool.toLowerCase()]
  if (!subject || (verdict !== 'deny' && verdict !== 'ask')) return undefined
  // In a permission, `!` makes an exception, and a leading slash means the project's root and the disk's alike.
  if (/^[!/]/.test(pattern) || !canMatch(subject, pattern)) return undefined
  const name = skillName(`${verdict} ${subject === 'shell' ? '' : subject} ${pattern.replace(/\W/g, ' ')}`.slice(0, 56))
  return { part: 'permissions', file, name, spec: { [subject]: pattern, [verdict]: MESSAGES[verdict] } }
}

/**
 * The rules also stay settings of their own agent, which enforces them with hooks off and in its sandbox. `slash` says
 * where a path with one leading slash starts. `usual` gives a rule in the spelling that most agents share.
 */
export function readPermissions(
  file: string,
  project: HandMade,
  slash: 'project' | 'disk' = 'project',
  usual = (rule: string): string => rule,
): Found[] {
  const lists = recordOf(project.data(file).permissions)
  return ['deny', 'ask'].flatMap((verdict) =>
    itemsOf(lists[verdict]).flatMap((rule): Found[] => {
      if (typeof rule !== 'string') return []
      const [, tool = '', pattern = ''] = /^(\w+)\((.+)\)$/s.exec(usual(rule)) ?? []
      const path = slash === 'project' ? pattern.replace(/^\/(?!\/)/, './') : pattern
      const plain = tool === 'Bash' ? pattern.replace(/:\*$/, ' *') : path
      const permission = permissionFor(file, tool, plain, verdict)
      const reason = `the ${verdict} rule ${rule} is for this agent alone, as a kit's permissions cannot say it.`
      return [permission ? { ...permission, at: [] } : { file, reason }]
    }),
  )
}
