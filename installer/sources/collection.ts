// Finds the skills in a source that has no `kit.yaml`.
import { posix } from 'node:path'
import { unlessRefused } from '../../kit/errors.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import { readFrontmatter } from '../../kit/load/frontmatter.ts'
import { installedName, skillName } from '../../kit/load/skill.ts'

export interface FoundSkill {
  /** Of its `SKILL.md`. */
  path: string
  /** The name that it is installed under. */
  name: string
  /** The name in its frontmatter. */
  declared: string
  description: string
  /** Different skills that it took the name from. */
  rivals: string[]
}

const DEPTH = 4
const SKIPPED = /^(\.kit|_*fixtures_*|testdata)$/
const LANGUAGE = '(ar|cn|cs|de|es|fa|fr|he|hi|id|it|ja|jp|ko|kr|nl|pl|pt|ru|sv|th|tr|tw|uk|ur|vi|zh)([-_][a-z]{2,4})?'
const TRANSLATED = new RegExp(`(^|/|skills[-_.])(${LANGUAGE}|i18n|locales|translations)/(?!SKILL.md$)`, 'i')
const TRANSLATED_NAME = new RegExp(`-${LANGUAGE}$`)

function skillFiles(folder: KitFolder, dir: string, depth: number): string[] {
  return [...folder.list(dir)].flatMap(([name, kind]) => {
    if (kind === 'file' || SKIPPED.test(name)) return []
    const path = posix.join(dir, name)
    const main = [...folder.list(path)].find(([file, sort]) => sort === 'file' && file.toLowerCase() === 'skill.md')
    return main ? `${path}/${main[0]}` : depth > 1 ? skillFiles(folder, path, depth - 1) : []
  })
}

function describe(folder: KitFolder, path: string): FoundSkill {
  // One that cannot be read is refused when it is read as a skill, which a pick of others spares the user.
  const data = unlessRefused(() => readFrontmatter(path, folder.text(path)).data) ?? {}
  const name = installedName(folder, path, data.name)
  return {
    path,
    name,
    declared: skillName(`${data.name ?? name}`),
    description: `${data.description ?? ''}`,
    rivals: [],
  }
}

const isHidden = (path: string): boolean => path.startsWith('.')

/** Lower for the likelier original. Of the copies for agents, the one in the shared folder is the most neutral. */
function rank({ path }: FoundSkill): number {
  const hidden = isHidden(path) ? (path.startsWith('.agents/') ? 10 : 20) : 0
  return (TRANSLATED.test(path) ? 100 : 0) + hidden + path.split('/').length
}

/** One entry for each skill, however many translations and copies it has. `skips` is asked about each folder. */
export function findSkills(folder: KitFolder, skips: (dir: string) => boolean = () => false): FoundSkill[] {
  const own = folder.find('', 'SKILL.md')
  if (own) return [describe(folder, own)]
  const all = skillFiles(folder, '', DEPTH).filter((path) => !skips(posix.dirname(path)))
  const byName = new Map<string, FoundSkill>()
  const byDeclared = new Map<string, FoundSkill>()
  const candidates = all.map((path) => describe(folder, path))
  for (const one of candidates.sort((a, b) => rank(a) - rank(b) || a.name.length - b.name.length)) {
    const isCopy = TRANSLATED.test(one.path) || isHidden(one.path) || TRANSLATED_NAME.test(one.name)
    const namesake = byName.get(one.name)
    if (namesake && !isCopy && namesake.description !== one.description) namesake.rivals.push(one.path)
    const twin = byDeclared.get(one.declared)
    const besideTwin = twin && posix.join(twin.path, '../..') === posix.join(one.path, '../..')
    if (namesake || (twin && isCopy && (!besideTwin || TRANSLATED_NAME.test(one.name)))) continue
    byName.set(one.name, one)
    if (!twin) byDeclared.set(one.declared, one)
  }
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1))
}
