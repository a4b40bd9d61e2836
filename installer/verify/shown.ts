// Whether the rules and skills are in what the model was sent.

import { listed } from '../../adapters/formats/skills.ts'
import { reaches } from '../../kit/model.ts'
import { textsIn } from '../../system/values.ts'
import { budgets } from '../audit/budgets.ts'
import { count, someOf } from '../cli/terminal.ts'
import { ownSkills } from '../project/own-skills.ts'
import { fail, pass, skipped, type VerifyCheck } from './check.ts'
import type { AgentRun } from './run.ts'
import type { AgentInstall } from './subject.ts'
import { readPlan } from './witness.ts'

/** Agents wrap, escape and indent text, so only its words are compared. */
const words = (text: string): string =>
  ` ${
    text
      .replace(/&#?\w+;/g, ' ')
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(' ') ?? ''
  } `

/** Agents drop comments, and put a file in the place of an `@` import. */
const linesOf = (rules: string): string[] =>
  rules
    .replace(/<!--.*?-->/gs, '\n')
    .split(/\n|(?<!\S)@\S+/)
    .filter((line) => words(line).trim())

const hasGap = ({ lockfile, adapter }: AgentInstall, item: RegExp | string): boolean =>
  lockfile.resolved.gaps.some(
    (gap) => gap.agent === adapter.id && (typeof item === 'string' ? gap.item === item : item.test(gap.item)),
  )

function rulesCheck(subject: AgentInstall, lines: string[], sent: string): VerifyCheck[] {
  const { lockfile, adapter } = subject
  const scoped = lockfile.entries.filter(
    ({ agents, items }) => agents.includes(adapter.id) && items.some((item) => item.startsWith('rules/')),
  )
  const later =
    scoped.length > 0 ? [skipped('scoped rules', 'They load only once the agent reads a matching file.')] : []
  if (lines.length === 0) return later.length > 0 ? later : [skipped('rules', 'The kit has none for this agent.')]
  const lost = lines.filter((line) => !sent.includes(words(line)))
  const all = count(lines.length, 'line')
  const detail = `The model did not get ${lost.length} of ${all}, starting with "${lost[0]?.trim().slice(0, 60)}".`
  return [lost.length > 0 ? fail('rules', detail) : pass('rules', `The model got all of ${all}.`), ...later]
}

function skillsCheck(subject: AgentInstall, sent: string, besideRules: string): VerifyCheck {
  const { adapter, disk, files, lockfile } = subject
  const skills = listed(
    lockfile.resolved.skills.filter((skill) => reaches(skill, adapter.id) && !hasGap(subject, `skills/${skill.name}`)),
  )
  if (skills.length === 0) return skipped('skills', 'The kit has none that this agent lists.')
  const { agents } = budgets(lockfile.resolved, ownSkills(disk, files, [subject], lockfile.entries), files)
  const rationed = agents.some(({ agent, name, drops }) => agent === adapter.id && name !== 'rules' && drops)
  const bare = skills.filter(({ description }) => !description || !sent.includes(words(description).slice(0, 60)))
  const lost = bare.filter(({ name, description }) =>
    rationed || !description ? !besideRules.includes(words(name)) : true,
  )
  const all = count(skills.length, 'skill')
  if (lost.length > 0) {
    const names = someOf(
      lost.map(({ name }) => name),
      5,
    )
    return fail('skills', `The model was not shown ${lost.length} of ${all}: ${names}.`)
  }
  return pass('skills', `The model was shown all of ${all}${bare.length > 0 ? `, ${bare.length} by name only` : ''}.`)
}

export function shownChecks(subject: AgentInstall, { requests }: AgentRun): VerifyCheck[] {
  const { adapter, disk, lockfile } = subject
  const block = lockfile.entries.find(({ kind, items }) => kind === 'block' && items.includes('rules'))
  // Rules that are not for every agent arrive through a hook. Where the agent cuts them, the lockfile has a gap.
  const own = hasGap(subject, /^rules\//) ? '' : readPlan(disk.root)?.agents[adapter.id]?.rules
  const lines = linesOf(`${block?.kind === 'block' ? block.text : ''}\n${own ?? ''}`)
  const sent = words(textsIn(requests.find(({ tools }) => tools.length > 0)?.body).join('\n'))
  // A rule that names a skill does not show that the skill is listed.
  const besideRules = lines.reduce((text, line) => text.replace(words(line), ' '), sent)
  return [...rulesCheck(subject, lines, sent), skillsCheck(subject, sent, besideRules)]
}
