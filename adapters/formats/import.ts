// Reads an agent's hand-made files from the same places where an install puts ours.

import { posix } from 'node:path'
import { unique } from '../../system/grouped.ts'
import type { Protocol } from '../families/family.ts'
import {
  entryFile,
  type Found,
  type HandMade,
  type Importer,
  instructions,
  isAnyOf,
  isBelow,
  isFirstOf,
  nameBelow,
  type Reader,
  rule,
} from '../importer.ts'
import type { Place } from '../places.ts'
import type { Behavior } from '../profile.ts'
import type { Self } from '../self.ts'
import { rulesInFolders } from './rule-folders.ts'
import type { RuleForm } from './rules.ts'
import { skillFolders } from './skills.ts'

export function skillsIn(folder: string, project: HandMade): Found[] {
  const names = new Set(project.files(folder).map((file) => posix.relative(folder, file).split('/')[0] ?? ''))
  return [...names].flatMap((name): Found[] => {
    const file = `${folder}/${name}/SKILL.md`
    if (project.files(file).length > 0) return [{ part: 'skills', file, name }]
    return /^\.|^readme/i.test(name) ? [] : [{ file: `${folder}/${name}`, reason: 'it has no SKILL.md.' }]
  })
}

/** Those of its instruction files that are neither another agent's nor personal. */
function ownInstructions(files: string[], project: HandMade, { folders }: Self): Found[] {
  return files
    .filter((file) => !file.includes('/') || isBelow(file, folders.project))
    .filter((file) => !/^(AGENTS|CLAUDE)\.|\.(override|local)\./.test(file))
    .flatMap((file) =>
      file.includes('/') ? rule(file, nameBelow('.', file), project.text(file)) : instructions(file, project),
    )
    .map((one) => {
      const includes = one.text.match(/^@\S+$/gm) ?? []
      if (includes.join('') === one.text.replace(/\s/g, ''))
        return { file: one.file, reason: 'it only includes other files.' }
      const text = one.text.replace(/^@(\.\/)?AGENTS\.md$/m, '').trim()
      return {
        ...one,
        text,
        stays:
          one.file.includes('/') && /(^|\s)@\S+\.md/.test(text)
            ? 'it includes files by paths from its own folder.'
            : undefined,
      }
    })
}

function readsRule(rules: RuleForm, file: string, project: HandMade, { path }: Self): boolean {
  const { files, onlyFirst, scoped, folders, alwaysLoads = [] } = rules
  const paths = (places: Place[]): string[] => places.map((place) => path(place))
  const ofScoped = scoped ? [scoped.folder, ...(scoped.alsoReads ?? [])] : []
  const isInFolder = isBelow(file, ...paths([...ofScoped, ...(folders?.places ?? []), ...alwaysLoads]))
  return isInFolder || (onlyFirst ? isFirstOf : isAnyOf)(paths(files), file, project)
}

export function importerOf<Hooks>(behavior: Behavior<Hooks>, protocol: Protocol, self: Self): Importer {
  const { skills, rules, subagents, commands, servers, importer = {} } = behavior
  const paths = (places: Place[] = []): string[] => places.map((place) => self.path(place))
  const at = (place: Place | undefined, read?: Reader) => (place ? [{ path: self.path(place), read }] : [])
  const parts = () => [
    ...skillFolders(skills).flatMap((folder) => at(folder, skillsIn)),
    ...at(subagents?.folder, subagents?.read),
    ...at(commands?.folder, commands?.read),
    ...at(protocol.place, protocol.read),
    ...at(servers.file, servers.read),
  ]
  const placed = (found: Found): Found =>
    'part' in found && found.part === 'mcp' ? { at: [[servers.key, found.name]], ...found } : found
  return {
    find: (project) => [
      ...(rules.find?.(project, self) ?? ownInstructions(paths(rules.files), project, self)),
      ...rulesInFolders(rules.folders, project, self),
      ...parts()
        .flatMap(({ path, read }) => read?.(path, project, self) ?? [])
        .map(placed),
      ...(importer.find?.(project, self) ?? []),
    ],
    findIn: (subfolder, project) =>
      [
        ...at(skillFolders(skills)[0], skillsIn),
        ...at(subagents?.folder, subagents?.read),
        ...at(commands?.folder, commands?.read),
      ]
        .flatMap(({ path, read }) => read?.(`${subfolder}/${path}`, project, self) ?? [])
        .filter(({ file }) => isBelow(file, subfolder)),
    serversKey: servers.key,
    reads(original, project) {
      const decided = importer.gets?.(original, project, self)
      if (decided !== undefined) return decided
      const file = rules.expandsImports ? entryFile(original) : original.file
      if (isBelow(file, ...paths(importer.alsoReads))) return true
      return original.part === 'rules'
        ? readsRule(rules, file, project, self)
        : isBelow(file, ...parts().map(({ path }) => path))
    },
    unread() {
      const own = parts().filter(({ path }) => isBelow(path, self.folders.project))
      const unread = own.filter(({ path }) => !own.some((other) => other.read && other.path === path))
      return unique([...paths(importer.unread), ...unread.map(({ path }) => path)])
    },
  }
}
