// The files that stand for an original in `.kit/`.
import { posix } from 'node:path'
import type { Original } from '../../adapters/importer.ts'
import { agentIds } from '../../adapters/index.ts'
import { Findings } from '../../kit/load/findings.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import { readFrontmatter, withFrontmatter } from '../../kit/load/frontmatter.ts'
import { toCommand, toSubagent } from '../../kit/load/prompts.ts'
import type { KitFile, KitFiles } from '../../kit/model.ts'
import { kitFile } from '../../kit/text.ts'

export type FileOriginal = Exclude<Original, { part: 'hooks' | 'mcp' }>

/** The comment by which a later import knows the file. */
export const originMark = ({ file }: Original): string => `\n# Imported from ${JSON.stringify(file)}\n`

/** The file that holds the mark, from `.kit/`. */
export const mainFile = (part: string, name: string): string =>
  part === 'skills' ? `skills/${name}/SKILL.md` : `${part}/${name}.md`

function marked(original: Original, data: object, body: string, agents?: string[]): KitFile {
  const { agents: _own, ...rest } = data as Record<string, unknown>
  const text = withFrontmatter({ ...rest, agents: agents?.join(', ') }, body).replace(/^---\n\{\}\n/, '---\n')
  return kitFile(text.replace('\n', () => originMark(original)))
}

/** By their paths from `.kit/`. `lost` names the settings that are left out. */
export function filesFor(
  original: FileOriginal,
  agents: string[] | undefined,
  project: KitFolder,
): { files: KitFiles; lost: string[] } {
  const { part, name, file } = original
  const only = (data: object, body: string): KitFiles => ({
    [mainFile(part, name)]: marked(original, data, body, agents),
  })
  if (original.part === 'rules') return { files: only({ paths: original.paths }, original.text), lost: [] }
  if (original.part === 'skills') {
    const { data, body } = readFrontmatter(file, project.text(file))
    const beside = Object.entries(project.files(posix.dirname(file))).map(([path, one]) => [
      `skills/${name}/${path}`,
      one,
    ])
    return { files: { ...Object.fromEntries(beside), ...only({ ...data, name }, body) }, lost: [] }
  }
  const { data, body } = original
  const prompt = { item: { name, from: '' }, file, data, body }
  const findings = new Findings(agentIds)
  const subagent = part === 'subagents' ? toSubagent(prompt, findings) : undefined
  const command = subagent ? undefined : toCommand(prompt, findings)
  const kept = {
    description: (subagent ?? command)?.description,
    readonly: subagent?.readonly,
    'argument-hint': command?.argumentHint,
  }
  const lost = Object.keys(data).filter(
    (key) => key !== 'name' && !(key in kept) && !(key === 'tools' && kept.readonly),
  )
  return { files: only(kept, body), lost }
}
