// What the skills in a user's home and those in the project do to one another.
import { join, resolve } from 'node:path'
import type { Agent } from '../../adapters/define.ts'
import { type Check, type Machine, note, ok, problem } from '../../adapters/doctor.ts'
import { userPath } from '../../adapters/places.ts'
import { reaches, type SkillListing } from '../../kit/model.ts'
import { unique } from '../../system/grouped.ts'
import { count, figure, someOf } from '../cli/terminal.ts'
import { type OwnSkill, ownSkills, readListing } from '../project/own-skills.ts'
import type { AgentInstall } from '../verify/subject.ts'

const usersSkills = ({ skills, folders }: Agent, machine: Machine): OwnSkill[] =>
  skills.places
    .map((place) => userPath(folders, place, machine))
    .flatMap((folder) =>
      machine.list(folder).flatMap((name) => {
        const text = machine.text(join(folder, name, 'SKILL.md'))
        return text ? { ...readListing(name, text), folder } : []
      }),
    )

/** Each skill of the user's that has the name of one in the project, whoever put either there. */
export function shadowChecks(agent: Agent, machine: Machine): Check[] {
  const { reads, clash } = agent.skills
  const fileOf = (folder: string, name: string): string =>
    machine.real(resolve(machine.project, folder, name, 'SKILL.md'))
  const shadowed = usersSkills(agent, machine).filter(({ folder, name }) =>
    reads.some((own) => machine.text(fileOf(own, name)) && fileOf(own, name) !== fileOf(folder, name)),
  )
  if (clash)
    return shadowed.map(({ folder, name }) =>
      problem(
        'skills',
        `${join(folder, name)} has the name of a skill of the project: ${clash}.`,
        'Rename or remove yours.',
      ),
    )
  const names = unique(shadowed.map(({ name }) => name))
  return names.length > 0
    ? [note('skills', `The project's skills hide yours of the same name: ${someOf(names, 5)}.`)]
    : []
}

export function skillChecks(subject: AgentInstall, machine: Machine): Check[] {
  const { adapter, disk, files, lockfile } = subject
  const ours = lockfile.resolved.skills.filter((skill) => reaches(skill, adapter.id))
  const checks = shadowChecks(adapter, machine)
  if (ours.length === 0) return checks
  const users = usersSkills(adapter, machine)
  const isOurs = ({ name }: SkillListing): boolean => ours.some((skill) => skill.name === name)
  const others = users.filter((skill) => !isOurs(skill))
  const inProject = [...ours, ...ownSkills(disk, files, [subject], lockfile.entries)]
  const all = new Map([...others, ...inProject].map((skill) => [skill.name, skill]))
  const listing = [...all.values()]
  const budget = adapter.doctor.skillBudget?.(listing, machine, adapter) ?? adapter.skills.budget?.(listing, files)
  if (budget?.drops && others.length > 0) {
    const { used, limit, unit, drops } = budget
    checks.push(
      problem(
        'skills',
        `With your ${count(others.length, 'skill')} its list takes ${figure(used)} of ${figure(limit)} ${unit}, so it drops ${drops}.`,
        `Remove or shorten skills in ${unique(others.map(({ folder }) => folder)).join(' and ')}.`,
      ),
    )
  }
  return checks.length > 0 ? checks : [ok('skills', "No skill in your home folder hides or crowds out the kit's.")]
}
