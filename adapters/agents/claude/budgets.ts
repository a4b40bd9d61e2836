// The room that Claude Code gives its list of skills (test/agents/skill-list.test.ts).
import type { SkillListing } from '../../../kit/model.ts'
import { isOn, type Payload, recordOf } from '../../../system/values.ts'
import type { Budget } from '../../adapter.ts'
import { describedBeyond, listed } from '../../formats/skills.ts'

export const USUAL_LIST_SHARE = 0.01
const BUILT_IN_SKILLS = 6300
const SMALL_MODEL = /haiku|-4-5\b(?!.*\[1m\])/i

/** The default model has a million tokens. It counts three characters to a token, and older models four. */
function contextWindow({ model, env }: Payload): { characters: number; tokens: string } {
  const { ANTHROPIC_MODEL: chosen = model, CLAUDE_CODE_DISABLE_1M_CONTEXT: held } = recordOf(env)
  if (SMALL_MODEL.test(`${chosen}`)) return { characters: 800_000, tokens: '200k' }
  return isOn(held) ? { characters: 600_000, tokens: '200k' } : { characters: 3_000_000, tokens: '1M' }
}

export function skillBudget(skills: SkillListing[], settings: Payload = {}): Budget {
  const { characters, tokens } = contextWindow(settings)
  const whole =
    Number(recordOf(settings.env).SLASH_COMMAND_TOOL_CHAR_BUDGET) ||
    Math.round(characters * Number(settings.skillListingBudgetFraction ?? USUAL_LIST_SHARE))
  const limit = Math.max(0, whole - (settings.disableBundledSkills ? 0 : BUILT_IN_SKILLS))
  const shown = listed(skills)
  const names = shown.reduce((sum, { name }) => sum + name.length + 3, 0)
  const descriptions = shown.map(({ description }) => Math.min(description.length, 1536) + 2)
  const used = descriptions.reduce((sum, cost) => sum + cost, names)
  const drops = `about ${describedBeyond(descriptions, limit - names)} whole descriptions on a ${tokens}-token model`
  return { name: 'skill list', used, limit, unit: 'characters', drops: used > limit ? drops : undefined }
}
