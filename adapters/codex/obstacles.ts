import type { Layout, Obstacle } from '../adapter.ts'
import { configuredHooks, strictJsonFlaw } from '../shared/hook-lists.ts'
import { recordOf } from '../shared/payload.ts'
import { degraded, missing } from '../shared/placing.ts'
import { ruleLimit } from './budgets.ts'
import { CONFIG } from './servers.ts'

export const HOOKS = '.codex/hooks.json'

/** Why the agent throws the whole hooks file away, if it does. */
function voiding({ project }: Layout): { why: string; line?: number } | undefined {
  const text = project.text(HOOKS)
  const line = strictJsonFlaw(text)
  if (line) return { why: 'it is not plain JSON (a comment or a trailing comma is enough)', line }
  const file = project.data(HOOKS) ?? {}
  const unknown = Object.keys(file).find((key) => key !== 'hooks' && key !== 'description')
  if (unknown !== undefined)
    return { why: `it has the unknown top-level key "${unknown}"`, line: project.lineOf(HOOKS, [unknown]) }
  const invalid = configuredHooks(file).find(({ group, hook }) => {
    const knownType = ['command', 'prompt', 'agent', 'mcp_tool'].includes(`${hook.type}`)
    return group !== hook && (!knownType || !Number.isInteger(hook.timeout ?? 0))
  })
  return (
    invalid && { why: 'a hook has an unknown type or a fractional timeout', line: project.lineOf(HOOKS, invalid.at) }
  )
}

export function obstacles(layout: Layout): Obstacle[] {
  const { project } = layout
  const found: Obstacle[] = []
  const voided = voiding(layout)
  if (voided) {
    found.push({
      part: 'hooks',
      file: HOOKS,
      line: voided.line,
      ...missing(`Codex discards all of ${HOOKS}: ${voided.why}.`, `Fix line ${voided.line}.`),
    })
  }
  const features = recordOf(project.data(CONFIG)?.features)
  const inConfig = (key: string): Pick<Obstacle, 'file' | 'line'> => ({
    file: CONFIG,
    line: project.lineOf(CONFIG, ['features', key]),
  })
  for (const key of ['hooks', 'codex_hooks']) {
    if (features[key] === false)
      found.push({
        part: 'hooks',
        ...inConfig(key),
        ...missing(`${CONFIG} sets features.${key} = false.`, 'Remove that line.'),
      })
  }
  if (features.omit_skill_descriptions === true) {
    const lack = degraded(`${CONFIG} sets omit_skill_descriptions, so the model sees only names.`, 'Set it to false.')
    found.push({ part: 'skills', ...inConfig('omit_skill_descriptions'), ...lack })
  }
  if (project.text('AGENTS.override.md')?.trim()) {
    const lack = missing(
      'Codex reads AGENTS.override.md in place of AGENTS.md.',
      'Move its text into AGENTS.md and remove it.',
    )
    found.push({ part: 'rules', file: 'AGENTS.override.md', ...lack })
  }
  const rules = Buffer.from(project.text('AGENTS.md') ?? '')
  const limit = ruleLimit(project)
  if (rules.lastIndexOf('<!-- kit:end') > limit) {
    const lack = rules.indexOf('<!-- kit:begin') > limit ? missing : degraded
    const remedy = `Shorten it, or raise project_doc_max_bytes in ${CONFIG}.`
    found.push({
      part: 'rules',
      file: 'AGENTS.md',
      ...lack(`Codex stops reading AGENTS.md at ${limit} bytes.`, remedy),
    })
  }
  return found
}
