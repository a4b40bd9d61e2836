import { basename, posix } from 'node:path'
import type { Skill } from '../model.ts'
import { hashOf, kitFile } from '../text.ts'
import type { KitFolder } from './folder.ts'
import { type Frontmatter, readFrontmatter, withFields } from './frontmatter.ts'
import type { Problems } from './problems.ts'
import { agentsIn, firstLine, nativeOf } from './prompts.ts'

/** The Agent Skills format's limits. */
const NAME_LIMIT = 64
const DESCRIPTION_LIMIT = 1024

/** Most names are right as they are, and loading Unicode's tables takes as long as reading twenty skills. */
const isPlainName = (text: string): boolean => /^[a-z\d]+(-[a-z\d]+)*$/.test(text) && text.length <= NAME_LIMIT

export function skillName(text: string): string {
  if (isPlainName(text)) return text
  const slug = text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')
  return slug.slice(0, NAME_LIMIT).replace(/^-|-$/g, '') || 'skill'
}

/** The name of its folder, but for a fetched source that is one skill. In ASCII, as some agents drop any other. */
export function installedName({ source }: KitFolder, path: string, declared: unknown): string {
  const isCheckout = source.origin === 'remote' && source.dir === source.boundary
  const given = path.split('/').at(-2) ?? `${(isCheckout && declared) || basename(source.dir)}`
  if (isPlainName(given)) return given
  const plain = [given, `${declared ?? ''}`].map((name) => name.normalize('NFKD').replace(/\p{M}/gu, ''))
  const ascii = plain.find((name) => name && !/[^\P{L}a-zA-Z]/u.test(name))
  return skillName(ascii ?? `${plain[0]?.replace(/\W+/g, '-').slice(0, 50)}-skill-${hashOf(given).slice(0, 6)}`)
}

/** Some agent drops a skill where one of these is anything but text. */
const TEXT_KEYS = ['license', 'compatibility']

const asText = (value: unknown): string =>
  [value ?? []]
    .flat()
    .map((one) => (typeof one === 'object' ? JSON.stringify(one) : `${one}`))
    .join(', ')

const withinLimit = (description: string): string =>
  description.length > DESCRIPTION_LIMIT
    ? `${description.slice(0, DESCRIPTION_LIMIT - 3).toWellFormed()}...`
    : description

function repairInWords({ repeatedKey }: Frontmatter): string {
  return repeatedKey !== undefined
    ? `"${repeatedKey}" is set twice in its frontmatter; the installed copy has the last.`
    : 'its frontmatter is not valid YAML; the installed copy has it quoted.'
}

/**
 * The skill whose instructions are at `path`. Frontmatter that would make some agent drop the skill, or name it
 * differently from the others, is repaired in the installed copy.
 */
export function readSkill(folder: KitFolder, path: string, from: string, problems: Problems): Skill {
  const file = folder.show(path)
  const dir = path.slice(0, Math.max(path.lastIndexOf('/'), 0))
  const saved = posix.basename(path)
  const { [saved]: main = folder.file(path), ...others } = folder.files(dir)
  const text = folder.prose(path, main)
  const frontmatter = readFrontmatter(file, text)
  const { data, body, yamlProblem } = frontmatter
  const name = installedName(folder, path, data.name)
  const written = typeof data.description === 'string' ? data.description.trim() : ''
  const whole = written || firstLine(body) || name
  const description = withinLimit(whole)

  let repaired = !text.startsWith('---\n')
  const repair = (key: string, message: string, line?: number): void => {
    const keyLine = text.split('\n').findIndex((candidate) => candidate.startsWith(`${key}:`)) + 1
    problems.warn({ file, line: line ?? (keyLine || 1) }, `skill ${name}: ${message}`)
    repaired = true
  }
  if (yamlProblem) repair('', repairInWords(frontmatter), yamlProblem.line)
  if (data.name === undefined) repaired = true
  else if (data.name !== name)
    repair('name', `its name differs from its folder or is not plain ASCII; the installed copy is named ${name}.`)
  if (!written) repair('description', 'it has no description; the installed copy uses its first line.')
  if (description !== whole) {
    repair('description', 'its description is over 1,024 characters; the installed copy has all of it in the body.')
  }
  const notText = TEXT_KEYS.filter((key) => key in data && typeof data[key] !== 'string')
  for (const key of notText) repair(key, `its ${key} is not text; the installed copy has it as text.`)

  const fields = { name, description, ...Object.fromEntries(notText.map((key) => [key, asText(data[key])])) }
  const instructions = description === whole ? body : `${whole}\n\n${body}`
  const content = repaired ? withFields({ ...frontmatter, body: instructions }, fields) : text
  const unchanged = !repaired && main.bytes[0] === 0x2d && !main.bytes.includes('\r')
  return {
    name,
    from,
    description,
    agents:
      folder.find('', 'kit.yaml') || folder.source.origin === 'project' ? agentsIn(data, file, problems) : undefined,
    ...nativeOf(file, frontmatter, problems),
    personOnly: `${data['disable-model-invocation']}` === 'true' || undefined,
    files: { 'SKILL.md': unchanged ? main : kitFile(content), ...others },
  }
}
