// Claude Code's own rules. Lists from all levels add up, and a denial from any of them beats every allow.
import { readPattern } from '../../../kit/permission-patterns.ts'
import type { Entry } from '../../entries.ts'
import { type PermissionForm, prefixOf, serverAndTool } from '../../formats/permissions.ts'
import type { Self } from '../../self.ts'

const usualCommand = (words: string, isOpen: boolean): string => `Bash(${words}${isOpen ? ' *' : ''})`

function commandRules(pattern: string, { command = usualCommand }: RuleListForm): string[] {
  const prefix = prefixOf(pattern)
  return [(prefix && command(prefix.words.join(' '), prefix.open)) ?? []].flat()
}

function toolRules(pattern: string): string[] {
  const names = serverAndTool(pattern)
  return names ? [['mcp', names.server, ...(names.tool ? [names.tool] : [])].join('__')] : []
}

export interface RuleListForm {
  /** What stands before a path, so that it starts at the project root, and an absolute one at the disk's. */
  root: '/' | ''
  /** A name covers a folder's content without `/**`. */
  coversContent?: true
  /** The rule for a command of these words, which any more may follow if it is open. Undefined where it has none. */
  command?(words: string, isOpen: boolean): string | undefined
  /** What the file needs beside any rule. */
  needs?(path: string): Entry[]
}

function pathRules(tool: string, globs: string[], pattern: string, { root, coversContent }: RuleListForm): string[] {
  return globs.flatMap((glob) => {
    const named = /\/(\*\*)?$/.test(pattern) ? glob : glob.replace(/\/\*\*$/, '')
    const paths = coversContent || named === glob ? [named] : [named, glob]
    return paths.map((path) => `${tool}(${path[0] === '~' ? '' : root}${path})`)
  })
}

function translations(list: 'allow' | 'deny', form: RuleListForm): NonNullable<PermissionForm['deny']> {
  function entries(rules: string[], self: Self): Entry[] {
    const path = self.path('settings.json')
    const items = rules.map((value): Entry => ({ kind: 'item', path, at: ['permissions', list], value }))
    return items.length > 0 ? [...(form.needs?.(path) ?? []), ...items] : []
  }
  // An allow with a leading slash is for the project only.
  const globs = (pattern: string): string[] =>
    readPattern('write', pattern).filter((glob) => list === 'deny' || glob[0] !== '/')
  return {
    shell: (pattern, _, self) => entries(commandRules(pattern, form), self),
    // `Write(…)` is accepted, and does nothing.
    write: (pattern, _, self) => entries(pathRules('Edit', globs(pattern), pattern, form), self),
    read: (pattern, _, self) => entries(pathRules('Read', globs(pattern), pattern, form), self),
    mcp: (pattern, _, self) => entries(toolRules(pattern), self),
  }
}

/** For each agent that keeps such lists in its `settings.json`. */
export const permissionLists = (form: RuleListForm): PermissionForm => ({
  deny: translations('deny', form),
  allow: translations('allow', form),
})

export const permissions: PermissionForm = {
  ...permissionLists({ root: '/', coversContent: true }),
  sandboxExit: 'dangerouslyDisableSandbox',
}
