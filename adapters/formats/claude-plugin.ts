// Reads a Claude Code plugin as a kit.
import { posix } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import { readFrontmatter } from '../../kit/load/frontmatter.ts'
import { readSkills } from '../../kit/load/items.ts'
import type { Layer } from '../../kit/load/layer.ts'
import type { Problems } from '../../kit/load/problems.ts'
import { toCommand, toSubagent } from '../../kit/load/prompts.ts'
import { skillName } from '../../kit/load/skill.ts'
import { serverSettings } from '../../kit/load/specs.ts'
import type { KitFiles, Server, Skill } from '../../kit/model.ts'
import { listOf } from '../../kit/text.ts'
import { unique } from '../../system/grouped.ts'
import { asStored, isRecord, itemsOf, type Payload, recordOf, textOf } from '../../system/values.ts'
import {
  copyName,
  copyPath,
  PLUGIN_ROOT,
  programPaths,
  ROOT_VARIABLE,
  startedFromCopy,
  startedPaths,
} from './claude-plugin-files.ts'
import { type PluginConfig, pluginHooks } from './claude-plugin-hooks.ts'
import { commandName, inMarkdown, renamer } from './claude-plugin-names.ts'
import { jsonError } from './json-error.ts'
import { usualServer } from './usual-servers.ts'

const MANIFEST = '.claude-plugin/plugin.json'
const MARKETPLACE = '.claude-plugin/marketplace.json'
/** The manifest's keys for parts that a kit cannot hold, and where a plugin keeps each by default. */
const NOT_CARRIED = { lspServers: '.lsp.json', outputStyles: 'output-styles', settings: 'settings.json', bin: 'bin' }

/** A list in the manifest takes the place of these usual folders. Any other list adds to its part's. */
const REPLACED = ['agents', 'commands']
/** Variables that only a hook's program gets, or nothing does. */
const UNKNOWN_VARIABLE = /\$\{(CLAUDE_PLUGIN_|user_config\.)\w*\}/

interface Plugin {
  folder: KitFolder
  problems: Problems
  name: string
  manifest: Payload
  /** The texts, other than hooks, that name the plugin's folder. */
  rootUsers: string[]
}

interface PromptFile {
  path: string
  text: string
  /** In the plugin. */
  own: string
  name: string
}

function readJson(folder: KitFolder, path: string): Payload | undefined {
  if (folder.kind(path) !== 'file') return undefined
  const text = folder.text(path)
  try {
    return recordOf(JSON.parse(text))
  } catch {
    throw new Refusal({
      file: folder.show(path),
      line: jsonError(text) ?? 1,
      message: 'this is not valid JSON.',
      next: "Tell the plugin's author, or take only skills from it with --skills.",
    })
  }
}

const tidy = (path: string): string => posix.normalize(path).replace(/^\.\/?$|\/$/, '')

/** Where the plugin keeps a part. */
function placesOf({ folder, problems, manifest }: Plugin, key: string, usual: string): string[] {
  const named = (listOf(manifest[key]) ?? []).flatMap((path) => (typeof path === 'string' ? tidy(path) : []))
  for (const path of named.filter((one) => !folder.kind(one)))
    problems.warn({ file: folder.show(MANIFEST) }, `"${key}" names ${path}, which is not in the plugin.`)
  const places = named.length > 0 && REPLACED.includes(key) ? named : [usual, ...named]
  return unique(places).filter((path) => folder.kind(path))
}

function configsOf(plugin: Plugin, key: string, usual: string): PluginConfig[] {
  const { folder, manifest } = plugin
  const inline = (listOf(manifest[key]) ?? []).filter(isRecord).map((value) => ({ path: MANIFEST, value }))
  const saved = placesOf(plugin, key, usual).map((path) => ({ path, value: readJson(folder, path) ?? {} }))
  return [...saved, ...inline].map(({ path, value }) => ({
    file: folder.show(path),
    entries: isRecord(value[key]) ? value[key] : value,
  }))
}

function promptFiles(plugin: Plugin, key: 'agents' | 'commands'): PromptFile[] {
  const { folder, problems } = plugin
  const named = placesOf(plugin, key, key).flatMap((place) =>
    folder.kind(place) === 'file'
      ? [{ path: place, stem: posix.basename(place) }]
      : folder.paths(place).map((stem) => ({ path: posix.join(place, stem), stem })),
  )
  const stems = new Map(named.map(({ path, stem }) => [path, stem]))
  return [...stems].flatMap(([path, stem]) => {
    if (!/\.md$/i.test(stem) || /^readme\.md$/i.test(stem)) return []
    const file = folder.show(path)
    const text = folder.text(path)
    const own = skillName((key === 'agents' && textOf(readFrontmatter(file, text).data.name)) || stem.slice(0, -3))
    const name = key === 'commands' ? commandName(plugin.name, own) : own
    return problems.checkName(name, () => ({ file })) ? { path, text, own, name } : []
  })
}

/** `text` with `root` for the plugin's folder. */
function rooted({ rootUsers }: Plugin, text: string, root: string): string {
  rootUsers.push(...(PLUGIN_ROOT.test(text) ? text.split('\n').filter((line) => PLUGIN_ROOT.test(line)) : []))
  return text.replace(ROOT_VARIABLE, () => root)
}

function promptOf(plugin: Plugin, { path, name }: PromptFile, text: string): Parameters<typeof toCommand>[0] {
  const file = plugin.folder.show(path)
  const { data, body } = readFrontmatter(file, text)
  const [unknown] = UNKNOWN_VARIABLE.exec(text) ?? []
  if (unknown) plugin.problems.warn({ file }, `${unknown} is not filled in.`)
  return { item: { name, from: plugin.name }, file, data, body: body.trim() }
}

/** Each place is a skill, or holds skills one folder down. A plugin with no such place may itself be one. */
function skillsOf(plugin: Plugin): Skill[] {
  const { folder, name, problems } = plugin
  const main = (dir: string): string[] => {
    const found = folder.kind(dir) === 'folder' || !dir ? folder.find(dir, 'SKILL.md') : undefined
    return found ? [found] : []
  }
  const places = placesOf(plugin, 'skills', 'skills')
  const paths = places.flatMap((place) => {
    const inside = (): string[] => [...folder.list(place).keys()].flatMap((one) => main(posix.join(place, one)))
    return main(place).length > 0 ? main(place) : inside()
  })
  return readSkills(folder, places.length > 0 ? unique(paths) : main(''), name, problems)
}

function serverOf(plugin: Plugin, file: string, name: string, value: unknown): Server[] {
  const { problems, name: from } = plugin
  const leftOut = (reason: string): Server[] => {
    problems.warn({ file }, `the server ${name} is not carried: ${reason}`)
    return []
  }
  const read = usualServer(value)
  if (typeof read === 'string') return leftOut(read)
  const spec = startedFromCopy(read.spec, from)
  if (UNKNOWN_VARIABLE.test(JSON.stringify(spec))) return leftOut("it needs the plugin's data folder or settings.")
  if (!problems.checkName(name, () => ({ file }))) return []
  for (const key of read.lost) problems.warn({ file }, `"${key}" of the server ${name} is not carried.`)
  if (spec !== read.spec) plugin.rootUsers.push(JSON.stringify(read.spec))
  return [{ name, from, ...serverSettings(asStored(spec), () => ({ file }), problems) }]
}

const serversOf = (plugin: Plugin): Server[] =>
  configsOf(plugin, 'mcpServers', '.mcp.json').flatMap(({ file, entries }) =>
    Object.entries(entries).flatMap(([name, value]) => serverOf(plugin, file, name.replace(/[^\w-]+/g, '-'), value)),
  )

/** A marketplace stands for its one plugin. Of several, only the skills are taken. */
function readMarketplace(folder: KitFolder, problems: Problems): Partial<Layer> | undefined {
  const listed = itemsOf(readJson(folder, MARKETPLACE)?.plugins).map((one) => textOf(recordOf(one).source))
  const inside = unique(listed.flatMap((path) => (path ? tidy(path) : []))).filter(
    (path) => path && folder.kind(`${path}/${MANIFEST}`),
  )
  if (listed.length === 1 && inside[0]) return { manifest: { extends: `./${inside[0]}` }, skills: [] }
  if (inside.length > 0) {
    const next = `To get all of one plugin, name its folder in the source, such as ${inside[0]}.`
    problems.warn({ file: folder.show(MARKETPLACE) }, 'of these plugins, only the skills are carried.', next)
  }
  return undefined
}

/** Copies what its items need into the run time, and those of its hooks' files that differ from the plugin's. */
function copyFiles({ folder, name, rootUsers }: Plugin, hooks: Layer['hooks'], rename: (text: string) => string): void {
  const started = startedPaths([...rootUsers, ...hooks.map(({ settings }) => settings.run)].join('\n'))
  const ofHooks = hooks[0]?.settings.program?.paths.filter((path) => /\.md$/i.test(path) || started.includes(path))
  const files: KitFiles = {}
  for (const path of [...programPaths(folder, rootUsers.join('\n')), ...(ofHooks ?? [])]) {
    const file = folder.carried(path)
    if (file)
      files[`programs/${copyName(name)}/${path}`] = started.includes(path) ? { ...file, executable: true } : file
  }
  Object.assign(folder.runtimeFiles, inMarkdown(files, rename))
}

function itemsIn(plugin: Plugin): Partial<Layer> {
  const { name, folder, problems } = plugin
  const skills = skillsOf(plugin)
  const agents = promptFiles(plugin, 'agents')
  const commands = promptFiles(plugin, 'commands')
  const names = [...agents, ...commands, ...skills.map((skill) => ({ ...skill, own: skill.name }))]
  const rename = renamer(name, new Map(names.map((one) => [one.own, one.name])))
  const adapted = (text: string, root = copyPath(name)): string => rooted(plugin, rename(text), root)
  // A command's inline shell runs wherever the model has gone.
  const fromProject = `\${CLAUDE_PROJECT_DIR}/${copyPath(name)}`
  const items = {
    hooks: pluginHooks(name, configsOf(plugin, 'hooks', 'hooks/hooks.json'), folder, problems),
    mcp: serversOf(plugin),
    skills: skills.map((one) => ({
      ...one,
      description: rename(one.description),
      files: inMarkdown(one.files, adapted),
    })),
    subagents: agents.map((one) => toSubagent(promptOf(plugin, one, adapted(one.text)), problems)),
    commands: commands.map((one) => toCommand(promptOf(plugin, one, adapted(one.text, fromProject)), problems)),
  }
  copyFiles(plugin, items.hooks, rename)
  return items
}

export function readPlugin(folder: KitFolder, problems: Problems): Partial<Layer> | undefined {
  const manifest = readJson(folder, MANIFEST)
  // The manifest is optional.
  if (!manifest && !folder.kind('hooks/hooks.json')) return readMarketplace(folder, problems)
  const name = skillName(textOf(manifest?.name) ?? posix.basename(folder.source.dir))
  const plugin: Plugin = { folder, problems, name, manifest: manifest ?? {}, rootUsers: [] }
  for (const [key, usual] of Object.entries(NOT_CARRIED)) {
    if (manifest?.[key] || folder.kind(usual))
      problems.warn({ file: folder.show(folder.kind(usual) ? usual : MANIFEST) }, `the plugin's ${key} is not carried.`)
  }
  return { name, ...itemsIn(plugin) }
}
