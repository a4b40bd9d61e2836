// Rulesync keeps each part in `.rulesync/`, with `targets` and a section of its own keys for each agent.
import { valuesIn } from '../../kit/load/prompts.ts'
import { isRecord, type Payload, recordOf, textOf } from '../../system/values.ts'
import { hooksIn } from '../families/claude-hooks/import.ts'
import { skillsIn } from '../formats/import.ts'
import { permissionFor } from '../formats/permission-rules.ts'
import { type Found, frontmatterOf, type HandMade, nameBelow, rule } from '../importer.ts'
import { agentIds } from '../index.ts'
import { agentId, agentsOf, markdownIn, type OtherInstaller, serversBelow } from './installer.ts'

const FOLDER = '.rulesync'
const CONFIG = 'rulesync.jsonc'

/** The file in use, of the two that it takes. */
const jsonFile = (name: string, project: HandMade): string =>
  project.files(`${FOLDER}/${name}.jsonc`)[0] ?? `${FOLDER}/${name}.json`

function rules(project: HandMade): Found[] {
  return markdownIn(`${FOLDER}/rules`, project).flatMap(({ file, data, body }): Found[] => {
    if (data.localRoot === true) return [{ file, reason: 'it is personal, and a kit is shared.' }]
    const folder = textOf(recordOf(data.agentsmd).subprojectPath)
    const paths = data.root === true ? undefined : (valuesIn(data.globs) ?? (folder ? [`${folder}/**`] : undefined))
    const only = agentsOf(data.targets)
    return rule(file, nameBelow(`${FOLDER}/rules`, file), body, paths).map((one) => ({ ...one, only }))
  })
}

/** Maps that are a skill's own fields, and no agent's section. */
const PLAIN_MAPS = ['metadata', 'hooks', 'compatibility']

const sectionsOf = (data: Payload): [string, unknown][] =>
  Object.entries(data).filter(([key, value]) => isRecord(value) && !PLAIN_MAPS.includes(key))

const isKnown = (agent: string): boolean => agentIds.includes(agentId(agent))

/** Those for agents that kit does not know. */
const lostSections = (data: Payload): string[] =>
  sectionsOf(data).flatMap(([agent]) => (isKnown(agent) ? [] : `its section "${agent}"`))

/** The changes that turn its frontmatter into a kit's. */
function asNative(data: Payload, sections = sectionsOf(data)): Payload {
  const known = sections.filter(([agent]) => isKnown(agent))
  const native = Object.fromEntries(known.map(([agent, keys]) => [agentId(agent), keys]))
  const removed = Object.fromEntries(sectionsOf(data).map(([agent]) => [agent, undefined]))
  return { ...removed, targets: undefined, native: known.length > 0 ? native : undefined }
}

function prompts(part: 'subagents' | 'commands', project: HandMade): Found[] {
  return markdownIn(`${FOLDER}/${part}`, project).map(({ file, data, body }) => {
    const name = (part === 'subagents' && textOf(data.name)) || nameBelow(`${FOLDER}/${part}`, file)
    const only = agentsOf(data.targets)
    const lost = lostSections(data)
    return { part, file, name, body, data: { ...data, ...asNative(data) }, only, lost }
  })
}

function skills(project: HandMade): Found[] {
  return skillsIn(`${FOLDER}/skills`, project).map((found) => {
    if (!('part' in found) || found.part !== 'skills') return found
    const { data } = frontmatterOf(found.file, project)
    // A kit's skill is written in Claude Code's form.
    const others = sectionsOf(data).filter(([agent]) => agent !== 'claudecode')
    const fields = { ...recordOf(data.claudecode), ...asNative(data, others) }
    return { ...found, fields, only: agentsOf(data.targets), lost: lostSections(data) }
  })
}

/** What a file holds beside `read`, which is for single agents. */
function sections(file: string, read: string[], project: HandMade): Found[] {
  return Object.keys(project.data(file))
    .filter((key) => !['$schema', 'version', ...read].includes(key))
    .map((key) => ({ file, reason: `its section "${key}" is not read. What rulesync has made of it is.` }))
}

const eventOf = (name: string): string =>
  name === 'beforeSubmitPrompt' ? 'UserPromptSubmit' : name.replace(/^./, (first) => first.toUpperCase())

/** The plugin in which it gives OpenCode the same hooks. */
const PLUGIN = '.opencode/plugins/rulesync-hooks.js'

function hooks(file: string, project: HandMade): Found[] {
  const only = project.files(PLUGIN).length > 0 ? agentIds.filter((id) => id !== 'opencode') : undefined
  return Object.entries(recordOf(project.data(file).hooks)).flatMap(([event, list]) =>
    hooksIn({ hooks: { [eventOf(event)]: list } }, file, project).map((found) =>
      'part' in found ? { ...found, only, at: found.at?.map((at) => at.with(1, event)) } : found,
    ),
  )
}

function permissions(file: string, project: HandMade): Found[] {
  return Object.entries(recordOf(project.data(file).permission)).flatMap(([tool, patterns]) =>
    Object.entries(recordOf(patterns)).map(([pattern, verdict]): Found => {
      // A verdict on everything is a default, to which the other patterns make exceptions.
      const permission = /^[*/]+$/.test(pattern) ? undefined : permissionFor(file, tool, pattern, verdict)
      const reason = `"${tool}: ${pattern}: ${verdict}" is not read. What rulesync has made of it is.`
      return permission ? { ...permission, at: [['permission', tool, pattern]] } : { file, reason }
    }),
  )
}

export const rulesync: OtherInstaller = {
  id: 'rulesync',
  folder: FOLDER,
  configs: [CONFIG],
  commands: ['rulesync generate'],
  signs: [CONFIG, `${FOLDER}/rules/overview.md`],
  joined: {
    mark: /^Please also reference the following rules as needed/m,
    ownText: /^(Please also reference the following rules.*|rules\[\d+\].*(\n .*)*|@\S+ description: .*)$/gm,
  },
  agents(project) {
    const { targets } = project.data(CONFIG)
    return agentsOf(isRecord(targets) ? Object.keys(targets) : targets) ?? []
  },
  find(project) {
    const serverFile = jsonFile('mcp', project)
    const hookFile = jsonFile('hooks', project)
    const permissionFile = jsonFile('permissions', project)
    return [
      ...rules(project),
      ...skills(project),
      ...prompts('subagents', project),
      ...prompts('commands', project),
      ...serversBelow(serverFile, 'mcpServers', project),
      ...sections(serverFile, ['mcpServers'], project),
      ...hooks(hookFile, project),
      ...sections(hookFile, ['hooks'], project),
      ...permissions(permissionFile, project),
      ...sections(permissionFile, ['permission'], project),
    ]
  },
}
