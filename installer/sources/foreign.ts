// Reads a source that has no `kit.yaml`: a collection of skills, an agent's plugin or an apm package.

import { realpathSync } from 'node:fs'
import { basename, join } from 'node:path'
import { adapters } from '../../adapters/index.ts'
import { readPackage } from '../../adapters/installers/apm-package.ts'
import { Refusal } from '../../kit/errors.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import { noSuchSkills } from '../../kit/load/index.ts'
import { readSkills } from '../../kit/load/items.ts'
import type { Layer } from '../../kit/load/layer.ts'
import type { Problems } from '../../kit/load/problems.ts'
import { skillName } from '../../kit/load/skill.ts'
import type { Skill } from '../../kit/model.ts'
import { noItems } from '../../kit/parts.ts'
import { Disk } from '../project/disk.ts'
import { readLockfile } from '../project/lockfile.ts'
import { type FoundSkill, findSkills } from './collection.ts'

/** A local source may hold the folders that kit installs into. What kit put there is not the source's. */
export function skillsOffered(project: string, folder: KitFolder): FoundSkill[] {
  if (folder.source.origin !== 'local') return findSkills(folder)
  const disk = new Disk(project)
  const ours = (readLockfile(disk)?.entries ?? []).filter(({ kind, theirs }) => kind === 'folder' && !theirs)
  const installed = new Set(ours.map(({ path }) => disk.locate(path).real))
  return findSkills(folder, (dir) => installed.has(realpathSync.native(join(folder.source.dir, dir))))
}

function pick(offered: FoundSkill[], picked: string[], label: string): FoundSkill[] {
  const named = (name: string): FoundSkill | undefined =>
    offered.find((one) => one.name === name) ??
    offered.find((one) => [one.declared, skillName(one.path.split('/').at(-2) ?? one.name)].includes(name))
  const wanted = picked.map(skillName)
  const names = offered.map(({ name }) => name)
  const unknown = wanted.filter((name) => !named(name))
  if (unknown.length > 0) throw noSuchSkills(label, unknown, names)
  return offered.filter((one) => wanted.some((name) => named(name) === one))
}

/** An agent may load a skill's folder that has such a manifest as a plugin, and run its hooks a second time or unasked. */
function withoutPluginManifest(skill: Skill): Skill {
  const kept = Object.entries(skill.files).filter(([path]) => !/^\.\w+-plugin\//.test(path))
  return { ...skill, files: Object.fromEntries(kept) }
}

export function readForeign(project: string, folder: KitFolder, problems: Problems, picked?: string[]): Layer {
  const { label, origin, dir } = folder.source
  const plugin = picked
    ? undefined
    : (adapters.map((one) => one.readPlugin?.(folder, problems)).find(Boolean) ?? readPackage(folder, problems))
  const name = plugin?.name ?? (origin === 'local' ? basename(dir) : label)
  const offered = plugin?.skills ? [] : skillsOffered(project, folder)
  if (offered.length === 0 && !plugin) {
    throw new Refusal({
      message: `${label} has no kit.yaml, no plugin, and no SKILL.md within four folders of its top.`,
      next: 'Name the folder that holds one of them.',
    })
  }
  const chosen = picked ? pick(offered, picked, label) : offered
  for (const { name: skill, path, rivals } of chosen) {
    for (const rival of rivals) {
      const next = 'To get it instead, name its folder as a source after this one.'
      problems.warn({ file: folder.show(rival) }, `this skill is left out: ${path} is also named ${skill}.`, next)
    }
  }
  return {
    manifest: {},
    place: () => ({ file: label }),
    hasProblem: () => false,
    folder,
    ...noItems(),
    ...plugin,
    name,
    skills: (
      plugin?.skills ??
      readSkills(
        folder,
        chosen.map(({ path }) => path),
        name,
        problems,
      )
    ).map(withoutPluginManifest),
  }
}
