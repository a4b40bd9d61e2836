// Rules, subagents and commands: each is one Markdown file with optional frontmatter.

import { type Payload, recordOf } from '../../system/values.ts'
import type { Command, Item, Rule, Subagent } from '../model.ts'
import { type PromptDetails, wholeFolder } from '../native.ts'
import { suggest } from '../nearest.ts'
import type { KitFolder } from './folder.ts'
import { type Frontmatter, readFrontmatter } from './frontmatter.ts'
import { nativeIn } from './native.ts'
import type { Problems } from './problems.ts'
import { refuseSecretIn } from './settings.ts'
import { readYaml } from './yaml.ts'

export interface Prompt {
  item: Item
  file: string
  data: Record<string, unknown>
  body: string
}

/** A YAML list, or text with commas between the values. A comma inside a glob's braces does not count. */
export function valuesIn(value: unknown): string[] | undefined {
  if (value === undefined || value === null || value === '') return undefined
  const values = Array.isArray(value) ? value : `${value}`.split(/,(?![^{]*\})/)
  return values.map((one) => `${one}`.trim())
}

/** Tools stand in a list, or between commas or spaces. Those inside the brackets of `Bash(git add *)` do not count. */
export function toolsIn(value: unknown): string[] | undefined {
  if (value === undefined || value === null || value === '') return undefined
  return [value].flat().flatMap((one) => `${one}`.match(/(?:[^\s,(]|\([^)]*\)?)+/g) ?? [])
}

/** The frontmatter with each number as a number, for the keys that go to an agent unread. */
export const typedFields = (file: string, { yaml }: Frontmatter): Payload => recordOf(readYaml(file, yaml).value)

/** The `native` of a Markdown file. */
export function nativeOf(file: string, read: Frontmatter, problems: Problems): Pick<PromptDetails, 'native'> {
  if (read.data.native === undefined) return {}
  const line = read.yaml.split('\n').findIndex((one) => one.startsWith('native:')) + 1 || 2
  return nativeIn(typedFields(file, read).native, () => ({ file, line }), problems)
}

export function agentsIn(data: Record<string, unknown>, file: string, problems: Problems): string[] | undefined {
  const agents = valuesIn(data.agents)
  problems.checkAgents(agents, () => ({ file, line: 2 }))
  return agents
}

export function firstLine(body: string): string {
  return (/[^\s#].*/.exec(body)?.[0] ?? '').slice(0, 200).trim()
}

export function readPrompts(folder: KitFolder, dir: string, from: string, problems: Problems): Prompt[] {
  const files = new Map<string, string>()
  return folder.paths(dir).flatMap((path) => {
    const file = folder.show(`${dir}/${path}`)
    const name = path.replace(/\.md$/i, '').replace(/[/. ]/g, '-')
    if (!/\.md$/i.test(path) || /^readme\.md$|(^|\/)\./i.test(path) || !problems.checkName(name, () => ({ file })))
      return []
    // Rules add up. Of any other two, one would be lost.
    if (files.has(name) && dir !== 'rules')
      problems.refuse({ file }, `this and ${files.get(name)} are both named ${name}.`, 'Rename one of them.')
    files.set(name, file)
    const read = problems.attempt(() => readFrontmatter(file, folder.prose(`${dir}/${path}`)))
    if (!read) return []
    if (read.yamlProblem)
      problems.warn(read.yamlProblem, 'its frontmatter is not valid YAML, and was read line by line.')
    return {
      item: { name, from, agents: agentsIn(read.data, file, problems), ...nativeOf(file, read, problems) },
      file,
      data: read.data,
      body: read.body.trim(),
    }
  })
}

/** Reports each key that would otherwise be lost in silence. */
function checkKeys({ data, file }: Prompt, known: string[], problems: Problems): void {
  for (const key of Object.keys(data)) {
    if (['name', 'description', 'agents', 'native', ...known].includes(key)) continue
    problems.warn({ file, line: 1 }, `the frontmatter key "${key}" is not passed on.`, suggest(key, known))
  }
}

const descriptionOf = ({ data, body, item }: Prompt): string =>
  `${data.description ?? ''}`.trim() || firstLine(body) || item.name

export function toRule(prompt: Prompt, problems: Problems): Rule {
  checkKeys(prompt, ['paths', 'savedAs'], problems)
  const paths = valuesIn(prompt.data.paths)
  const savedAs = valuesIn(prompt.data.savedAs)
  const refuse = (message: string, next: string): void => problems.refuse({ file: prompt.file, line: 2 }, message, next)
  if (savedAs && !paths?.every(wholeFolder))
    refuse('`savedAs` needs `paths` that are whole folders.', 'Write it like `paths: docs/**`.')
  if (savedAs?.some((name) => !/^\w+\.md$/.test(name)))
    refuse('`savedAs` takes the names of instruction files.', 'Write it like `savedAs: AGENTS.md`.')
  return { ...prompt.item, text: prompt.body, paths, ...(savedAs && { savedAs }) }
}

/** The further frontmatter that a kit knows. The adapters translate it. */
const SHARED_KEYS = {
  subagents: `tools disallowedTools model permissionMode maxTurns skills mcpServers hooks memory background effort
    isolation color initialPrompt`.split(/\s+/),
  commands: `allowed-tools disallowed-tools model effort context agent hooks arguments disable-model-invocation
    user-invocable hide-from-slash-command-tool when_to_use shell paths`.split(/\s+/),
}

export const sharedKeys = (part: keyof typeof SHARED_KEYS, data: Payload): Payload =>
  Object.fromEntries(Object.entries(data).filter(([key, value]) => SHARED_KEYS[part].includes(key) && value !== null))

function fieldsIn(part: keyof typeof SHARED_KEYS, { data, file }: Prompt, problems: Problems): Payload | undefined {
  const fields = sharedKeys(part, data)
  for (const [key, value] of Object.entries(fields)) refuseSecretIn(value, [key], () => ({ file, line: 1 }), problems)
  return Object.keys(fields).length > 0 ? fields : undefined
}

export function toSubagent(prompt: Prompt, problems: Problems): Subagent {
  checkKeys(prompt, ['readonly', ...SHARED_KEYS.subagents], problems)
  return {
    ...prompt.item,
    description: descriptionOf(prompt),
    prompt: prompt.body,
    readonly: /^(true|yes)$/i.test(`${prompt.data.readonly}`) || undefined,
    fields: fieldsIn('subagents', prompt, problems),
  }
}

export function toCommand(prompt: Prompt, problems: Problems): Command {
  checkKeys(prompt, ['argument-hint', ...SHARED_KEYS.commands], problems)
  const hint = prompt.data['argument-hint']
  // `argument-hint: [file]` is meant as text.
  const argumentHint = Array.isArray(hint) ? `[${hint.join(', ')}]` : hint ? `${hint}` : undefined
  return {
    ...prompt.item,
    description: descriptionOf(prompt),
    prompt: prompt.body,
    argumentHint,
    fields: fieldsIn('commands', prompt, problems),
  }
}
