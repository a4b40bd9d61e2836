// The skills in a project that kit did not put there.
import type { ProjectFiles } from '../../adapters/adapter.ts'
import type { Target } from '../../adapters/index.ts'
import { fieldsOf } from '../../kit/load/frontmatter.ts'
import type { SkillListing } from '../../kit/model.ts'
import { unique } from '../../system/grouped.ts'
import type { Wanted } from '../plan/types.ts'
import type { Disk } from './disk.ts'

export interface OwnSkill extends SkillListing {
  /** The folder that holds the skill's folder. */
  folder: string
}

export function readListing(name: string, text: string): SkillListing {
  const fields = fieldsOf(text)
  return {
    name,
    description: `${fields.description ?? ''}`.trim(),
    personOnly: fields['disable-model-invocation'] === true,
  }
}

/** `entries` are those that the lockfile records, now or once it is written. */
export function ownSkills(disk: Disk, project: ProjectFiles, targets: Target[], entries: Wanted[]): OwnSkill[] {
  const ours = new Set(
    entries.flatMap(({ kind, path, theirs }) => (kind === 'folder' && !theirs ? disk.locate(path).real : [])),
  )
  return unique(targets.flatMap(({ adapter }) => adapter.skills.reads)).flatMap((folder) =>
    project.list(folder).flatMap((name) => {
      const text =
        project.exists(`${folder}/${name}`) &&
        !ours.has(disk.locate(`${folder}/${name}`).real) &&
        project.text(`${folder}/${name}/SKILL.md`)
      return text ? { ...readListing(name, text), folder } : []
    }),
  )
}
