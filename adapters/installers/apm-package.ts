// Reads an apm package as a kit. Skills are left to the search that every source without a `kit.yaml` gets.
import type { KitFolder } from '../../kit/load/folder.ts'
import type { Layer } from '../../kit/load/layer.ts'
import type { Problems } from '../../kit/load/problems.ts'
import { toCommand, toSubagent } from '../../kit/load/prompts.ts'
import { skillName } from '../../kit/load/skill.ts'
import { serverSettings } from '../../kit/load/specs.ts'
import { readYaml } from '../../kit/load/yaml.ts'
import { noItems } from '../../kit/parts.ts'
import { asStored, recordOf, textOf } from '../../system/values.ts'
import { type PluginConfig, pluginHooks } from '../formats/claude-plugin-hooks.ts'
import type { Original } from '../importer.ts'
import { dependenciesOf, FOLDER, MANIFEST, manifestOf, partsOf } from './apm.ts'
import type { Texts } from './installer.ts'

/** A hook's `./script` lies beside its file, or else at the top of the package. */
function hookConfig(file: string, folder: KitFolder): PluginConfig {
  const fromRoot = (whole: string, quote: string | undefined, path: string): string => {
    const found = [file.replace(/[^/]+$/, path), path].find((one) => folder.kind(one) === 'file')
    // The text is JSON, and the project's path may have a space in it.
    const root = quote ? `${quote}\${CLAUDE_PLUGIN_ROOT}` : '\\"${CLAUDE_PLUGIN_ROOT}\\"'
    return found ? `${root}/${found}` : whole
  }
  const text = folder
    .text(file)
    .replace(/\$\{(CURSOR_)?PLUGIN_ROOT\}/g, () => '${CLAUDE_PLUGIN_ROOT}')
    .replace(/(?:(\\")|(?<=["\s]))\.\/([\w./-]+)/g, fromRoot)
  const { hooks, ...events } = recordOf(readYaml(folder.show(file), text).value)
  return { file: folder.show(file), entries: recordOf(hooks ?? events) }
}

function add(
  layer: Pick<Layer, 'name' | 'rules' | 'mcp' | 'subagents' | 'commands'>,
  original: Original,
  problems: Problems,
): void {
  const { file } = original
  const item = { name: original.part === 'mcp' ? original.name : skillName(original.name), from: layer.name }
  if (!problems.checkName(item.name, () => ({ file }))) return
  for (const key of original.lost ?? []) problems.warn({ file }, `"${key}" of ${item.name} is not carried.`)
  if (original.part === 'rules') layer.rules.push({ ...item, text: original.text, paths: original.paths })
  else if (original.part === 'mcp')
    layer.mcp.push({
      ...item,
      ...serverSettings(asStored(original.spec), () => ({ file }), problems),
    })
  else if ('body' in original) {
    const prompt = { item, file, data: original.data, body: original.body.trim() }
    if (original.part === 'subagents') layer.subagents.push(toSubagent(prompt, problems))
    else layer.commands.push(toCommand(prompt, problems))
  }
}

export function readPackage(folder: KitFolder, problems: Problems): Partial<Layer> | undefined {
  if (folder.kind(MANIFEST) !== 'file') return undefined
  const texts: Texts = { text: (path) => folder.text(path), files: (path) => folder.paths(path, `${path}/`) }
  const manifest = manifestOf(texts)
  const { rules, mcp, subagents, commands } = noItems()
  const layer = { name: skillName(textOf(manifest.name) ?? folder.source.label), rules, mcp, subagents, commands }
  for (const found of partsOf(texts)) {
    const file = folder.show(found.file)
    if ('part' in found) add(layer, { ...found, file }, problems)
    else problems.warn({ file }, `this is not carried: ${found.reason}`)
  }
  const dependencies = dependenciesOf(manifest)
  for (const { name } of dependencies.filter(({ source }) => !source))
    problems.warn(
      { file: folder.show(MANIFEST) },
      `the dependency ${name} is not carried.`,
      'Add its folder as a source.',
    )
  const hookFiles = [`${FOLDER}/hooks`, 'hooks'].flatMap(texts.files).filter((file) => /hooks\/[^/]+\.json$/.test(file))
  return {
    ...layer,
    manifest: { extends: dependencies.flatMap(({ source }) => source ?? []) },
    hooks: pluginHooks(
      layer.name,
      hookFiles.map((file) => hookConfig(file, folder)),
      folder,
      problems,
    ),
  }
}
