import { degraded, missing } from '../../../kit/gap.ts'
import type { SkillListing } from '../../../kit/model.ts'
import { recordOf } from '../../../system/values.ts'
import type { Budget, ConfigGap, Layout, ProjectFiles } from '../../adapter.ts'
import { listed } from '../../formats/skills.ts'
import type { Self } from '../../self.ts'
import { CONFIG } from './settings.ts'

const USUAL_WINDOW = 272_000
const BUNDLED_SKILL_TOKENS = 432
const RULE_BYTES = 32_768

const tokens = (line: string): number => Math.ceil((Buffer.byteLength(line) + 1) / 4)

export function skillBudget(skills: SkillListing[], project: ProjectFiles, { path }: Self): Budget {
  const config = project.data(path(CONFIG))
  const chosen = Number(recordOf(config?.skills).max_context_tokens)
  const limit = chosen
    ? Math.min(chosen, 10_000)
    : Math.floor(Number(config?.model_context_window ?? USUAL_WINDOW) * 0.02)
  const shown = listed(skills)
  const cost = (describe: (skill: SkillListing) => string): number =>
    shown.reduce(
      (sum, skill) => sum + tokens(`- ${skill.name}: ${describe(skill)}(file: r1/${skill.name}/SKILL.md)`),
      0,
    )
  const used = BUNDLED_SKILL_TOKENS + cost(({ description }) => `${description.slice(0, 1024)} `)
  const budget = { name: 'skill list', used, limit, unit: 'tokens' } as const
  if (used <= limit) return budget
  const bare = cost(() => '')
  const drops =
    bare > limit
      ? `every description, and about the last ${Math.ceil(shown.length * (1 - limit / bare))} skills by name`
      : `the end of each description, after about ${Math.floor(((limit - bare) * 4) / (shown.length + 4))} characters`
  return { ...budget, drops }
}

/** The most that any start folder within two levels adds to the root's file. Deeper ones are too costly to look for. */
function nestedBytes(project: ProjectFiles, folder: string, depth: number): number {
  const own = Buffer.byteLength(project.text(`${folder}AGENTS.override.md`) ?? project.text(`${folder}AGENTS.md`) ?? '')
  const below = depth === 0 ? [] : project.list(folder).filter((name) => !name.includes('.') && name !== 'node_modules')
  return own + below.reduce((most, name) => Math.max(most, nestedBytes(project, `${folder}${name}/`, depth - 1)), 0)
}

function ruleLimit(project: ProjectFiles, { path }: Self): number {
  return Number(project.data(path(CONFIG))?.project_doc_max_bytes ?? RULE_BYTES)
}

export function ruleBudget(project: ProjectFiles, self: Self): Budget {
  const used = nestedBytes(project, '', 2)
  const limit = ruleLimit(project, self)
  const drops = `the last ${used - limit} bytes of AGENTS.md, counted over root and nested files together`
  return { name: 'rules', used, limit, unit: 'bytes', drops: used > limit ? drops : undefined }
}

export function ruleGaps({ project }: Layout, self: Self): ConfigGap[] {
  // An empty one hides AGENTS.md too.
  if (project.text('AGENTS.override.md') !== undefined && !project.same('AGENTS.override.md', 'AGENTS.md')) {
    const remedy = 'Move its text into AGENTS.md and remove it.'
    const gap = missing(`${self.name} reads AGENTS.override.md in place of AGENTS.md.`, remedy)
    return [{ part: 'rules', file: 'AGENTS.override.md', ...gap }]
  }
  const rules = Buffer.from(project.text('AGENTS.md') ?? '')
  const limit = ruleLimit(project, self)
  if (!(rules.lastIndexOf('<!-- kit:end') > limit)) return []
  const gap = rules.indexOf('<!-- kit:begin') > limit ? missing : degraded
  const remedy = `Shorten it, or raise project_doc_max_bytes in ${self.path(CONFIG)}.`
  return [
    { part: 'rules', file: 'AGENTS.md', ...gap(`${self.name} stops reading AGENTS.md at ${limit} bytes.`, remedy) },
  ]
}
