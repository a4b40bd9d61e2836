// Finds all that a project's people have set up, in other tools' sources and in each agent's own files.

import { posix } from 'node:path'
import type { Agent } from '../../adapters/define.ts'
import type { Found, HandMade, NotCarried, Original } from '../../adapters/importer.ts'
import { adapters, agentIds } from '../../adapters/index.ts'
import { editor, generators, UNSERVED } from '../../adapters/installers/index.ts'
import { leavesOf, settingName } from '../../kit/load/settings.ts'
import { skillName } from '../../kit/load/skill.ts'
import { isPathBelow } from '../../kit/native.ts'
import { unique } from '../../system/grouped.ts'
import { asStored, recordOf } from '../../system/values.ts'

/** An original with a name that a kit accepts. `owner` is the agent or tool that it was written for. */
export type OwnedOriginal = Original & { owner: string }

function validName({ part, name }: Original, owner: string): string {
  // A handler named after its script alone would take the place of an inherited one, such as `format`.
  if (part === 'hooks') return `${owner}-${name}`
  if (part === 'settings') return name
  return part === 'rules' || part === 'skills' || !/^[A-Za-z0-9][\w-]{0,63}$/.test(name)
    ? skillName(name.replace(/\W/g, '-')).slice(0, part === 'rules' ? 60 : 64)
    : name
}

/** Such folders hold what a project ships or tests, and not its own instructions. */
const MATERIAL = /(^|\/)_*(fixtures|testdata|templates?|starters|examples|vendor|third[_-]party)_*\//i

function whyItStays(original: Original, isRenamed: boolean, name: string): string | undefined {
  const isCalledByName = ['skills', 'subagents', 'commands', 'mcp'].includes(original.part)
  if (isCalledByName && isRenamed) return `in a kit it would be called ${name}.`
  return MATERIAL.test(original.file) && !original.file.startsWith('.') ? 'it may be part of a sample.' : original.stays
}

function member(original: Original, owner: string): OwnedOriginal {
  const name = validName(original, owner)
  const isRenamed = name !== original.name
  if (!('body' in original) || !agentIds.includes(owner))
    return { ...original, name, owner, stays: whyItStays(original, isRenamed, name) }
  // Its own agent gets it back where it was, and so under the name that it had, such as `git:sync`.
  const savedAs = isRenamed && isPathBelow(original.name) ? original.name : undefined
  const own = asStored({ ...recordOf(recordOf(original.data.native)[owner]), savedIn: original.savedIn, savedAs })
  const data = Object.keys(own).length > 0 ? { ...original.data, native: { [owner]: own } } : original.data
  return { ...original, data, name, owner, stays: whyItStays(original, isRenamed && !savedAs, name) }
}

/** The agents' folders that lie in subfolders of the project. */
function nestedFolders(project: HandMade): string[] {
  const names = unique(adapters.flatMap(({ folders, skills }) => [folders.project, skills.folder].map(firstName)))
  return names.flatMap((name) => project.nested(name)).filter((path) => !path.startsWith('.'))
}

const firstName = (path: string): string => path.replace(/\/.*/, '')

const FOR_ONE_FOLDER = 'it holds for that folder alone.'

function nestedOriginals(agent: Agent, subfolders: string[], project: HandMade): Found[] {
  return subfolders.flatMap((savedIn) =>
    agent.importer
      .findIn(savedIn, project)
      .map((found) => ('part' in found ? { ...found, savedIn, ownAgentOnly: FOR_ONE_FOLDER } : found)),
  )
}

/** Every key of the agent's settings that is no hook or server. */
function settingsOf(agent: Agent, project: HandMade, taken: Found[]): Original[] {
  const file = agent.settingsFile?.({ project: project.whole, served: [] })
  if (!file) return []
  const parts = taken.flatMap((found) => ('part' in found && found.file === file ? (found.at?.[0]?.[0] ?? []) : []))
  const skipped = new Set(['$schema', 'hooks', agent.importer.serversKey, ...parts])
  return leavesOf(project.data(file)).flatMap(([keys, value]): Original[] => {
    if (skipped.has(keys[0] ?? '') || value === undefined || value === null) return []
    // Members of ours have left gaps in a list.
    const own = Array.isArray(value) ? value.filter((one) => one !== undefined) : value
    return [{ part: 'settings', file, name: settingName(agent.id, keys), keys, value: own, at: [keys] }]
  })
}

/** Whether the file or folder holds anything that is neither kit's nor read. */
function holdsMore(path: string, isRead: (file: string) => boolean, project: HandMade): boolean {
  if (isRead(path)) return false
  if (/\.jsonc?$/.test(path)) return Object.keys(project.data(path)).some((key) => !/^(\$schema|version)$/.test(key))
  if (path.endsWith('.md') && !project.text(path)) return false
  return project.files(path).some((file) => !isRead(file))
}

/** What lies in the agents' and the tools' folders, and has come to no reader. */
export function unread(project: HandMade, found: { file: string }[]): NotCarried[] {
  const files = new Set(
    found.flatMap(({ file }) => (file.endsWith('/SKILL.md') ? project.files(posix.dirname(file)) : file)),
  )
  const isRead = (file: string): boolean => files.has(file)
  const ofAgents = adapters.flatMap(({ importer }) => importer.unread())
  const ofTools = generators.flatMap(({ folder = '', configs }) =>
    project.whole
      .list(folder)
      .map((name) => `${folder}/${name}`)
      .filter((path) => !configs.includes(path) && !path.endsWith('/skills')),
  )
  return [
    ...unique([...ofAgents, ...ofTools])
      .filter((path) => holdsMore(path, isRead, project))
      .map((file) => ({ file, reason: 'kit does not import this.' })),
    ...UNSERVED.filter((path) => project.files(path).length > 0).map((file) => ({
      file,
      reason: 'it is for an agent that kit does not serve.',
    })),
    ...[...nestedFolders(project), ...project.nested('.mcp.json')]
      .flatMap((path) =>
        project.whole
          .list(path)
          .map((name) => `${path}/${name}`)
          .concat(path.endsWith('.json') ? path : []),
      )
      .filter((path) => project.files(path).some((file) => !isRead(file)))
      .map((file) => ({ file, reason: `${FOR_ONE_FOLDER} So it stays there.` })),
  ]
}

/** In the order in which they count, where several stand for one thing. */
export function findOriginals(project: HandMade): { members: OwnedOriginal[]; left: NotCarried[] } {
  const ofAgents = adapters.map((agent): [string, Found[]] => {
    const found = agent.importer.find(project)
    return [agent.id, [...found, ...settingsOf(agent, project, found)]]
  })
  const subfolders = unique(nestedFolders(project).map(posix.dirname)).filter(
    (folder) => isPathBelow(folder) && !MATERIAL.test(`${folder}/`),
  )
  const asking = editor.find(project)
  const isAsking = ({ file }: Found): boolean => file === asking[0]?.file
  const byOwner = [
    ...generators.map((tool): [string, Found[]] => [tool.id, tool.find(project)]),
    ...ofAgents.map(([id, all]): [string, Found[]] => [id, all.filter((found) => !isAsking(found))]),
    [editor.id, asking] as const,
    ...adapters.map((agent): [string, Found[]] => [agent.id, nestedOriginals(agent, subfolders, project)]),
  ]
  // Several agents may read one folder.
  const seen = new Map<string, string>()
  const firsts = byOwner.flatMap(([owner, all]) =>
    all.flatMap((found) => {
      const key = `${'part' in found && found.part} ${found.file}`
      if (!seen.has(key)) seen.set(key, owner)
      return seen.get(key) === owner ? { found, owner } : []
    }),
  )
  return {
    members: firsts.flatMap(({ found, owner }) => ('part' in found ? member(found, owner) : [])),
    left: firsts.flatMap(({ found }) => ('part' in found ? [] : found)),
  }
}
