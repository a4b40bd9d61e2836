// What Cline leaves out of its system prompt.
import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { joined } from '../shared/plugin-calls.ts'
import { ourRules, presented, readText } from '../shared/plugin-rules.ts'

/** A frontmatter field as one line, whether it is plain, quoted or folded. */
function field(frontmatter: string, key: string): string | undefined {
  const value = new RegExp(`^${key}:(.*(?:\\r?\\n(?:[ \\t].*)?$)*)`, 'm').exec(frontmatter)?.[1]
  return value
    ?.replace(/^ *[>|][-+\d]*(?=\s)/, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
}

/** The model is shown only the names of skills. */
function skillList(project: string): string | undefined {
  const folder = join(project, '.agents/skills')
  const lines = (existsSync(folder) ? readdirSync(folder).sort() : []).flatMap((name) => {
    const frontmatter = /^\s*---([\s\S]*?)\n---/.exec(readText(join(folder, name, 'SKILL.md')) ?? '')?.[1] ?? ''
    const description = field(frontmatter, 'description')
    if (!description || field(frontmatter, 'disable-model-invocation') === 'true') return []
    return `- ${field(frontmatter, 'name') || name}: ${description}`
  })
  return lines.length > 0 ? ['What each skill of the `skills` tool is for:', ...lines].join('\n') : undefined
}

/** Cline reads rules from the folder where it was started, and from no other. */
export function standingRules(project: string, cwd: string): string {
  const atRoot = realpathSync(cwd) === realpathSync(project)
  return joined(...(atRoot ? [] : ourRules(project).map(presented)), skillList(project))
}
