// Tells when two originals are one thing, set up twice.
import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { frontmatterOf, type HandMade, type OriginalHook } from '../../adapters/importer.ts'
import { namedPaths, replacePaths } from '../../kit/run-command.ts'
import { hashOf } from '../../kit/text.ts'
import { asStored, type Payload, recordOf } from '../../system/values.ts'
import type { Disk } from '../project/disk.ts'
import type { OwnedOriginal } from './originals.ts'

/** The lines that say something, without comments and spacing. */
export const linesOf = (text: string): string[] =>
  text
    .replace(/<!--(?:(?!<!--).)*?-->/gs, '')
    .split('\n')
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .filter(Boolean)

export const ruleKey = (text: string, paths?: string[]): string => `${paths} ${linesOf(text).join('\n')}`

const isScript = (path: string): boolean => /^\.?\w[\w./-]{0,200}\.\w+$/.test(path)

/** Each agent may have its own copy of the script, and its own way to name the project. */
export function commandKey(run: string, disk: Disk): string {
  const byContent = replacePaths(run, ({ path }) => {
    const bytes = isScript(path) && disk.read(path)
    return bytes ? hashOf(bytes) : path
  })
  return byContent.replace(/["']/g, '').split(/\s+/).join(' ')
}

/** What is left of a hook when it is ported by hand: the name of its script, in whatever language. */
export function scriptKey(run: string): string {
  const scripts = namedPaths(run).filter(({ path }) => /\.(py|sh|bash|ps1|[mc]?[jt]s|rb|pl|php)$/.test(path))
  return scripts[0] ? posix.parse(scripts[0].path).name.toLowerCase().replaceAll('_', '-') : run
}

const plain = (value: unknown): unknown => asStored(value ?? null)

const isWithin = (part: Payload, whole: Payload): boolean =>
  Object.entries(part).every(
    ([key, value]) => value === undefined || isDeepStrictEqual(plain(value), plain(whole[key])),
  )

function hasSameFiles(lead: OwnedOriginal, other: OwnedOriginal, project: HandMade, disk: Disk): boolean {
  const ours = posix.dirname(lead.file)
  const theirs = posix.dirname(other.file)
  const beside = project.files(theirs).filter((file) => file !== other.file)
  return beside.every((file) => disk.read(ours + file.slice(theirs.length))?.equals(disk.read(file) ?? Buffer.alloc(0)))
}

/** A generator may fold a long description, or give a skill the name of its folder. */
const ownKeys = ({ name: _name, native: _native, targets: _targets, description, ...keys }: Payload): Payload => ({
  ...keys,
  description: description && linesOf(`${description}`).join(' '),
})

function isSamePrompt(lead: { data: Payload; body: string }, other: typeof lead, owner: string): boolean {
  const offered = ownKeys({ ...lead.data, ...recordOf(recordOf(lead.data.native)[owner]) })
  return ruleKey(lead.body) === ruleKey(other.body) && isWithin(ownKeys(other.data), offered)
}

function isSameSkill(
  lead: OwnedOriginal & { part: 'skills' },
  other: OwnedOriginal,
  project: HandMade,
  disk: Disk,
): boolean {
  if (project.same(lead.file, other.file)) return true
  const { data, body } = frontmatterOf(lead.file, project)
  const source = { data: { ...data, ...lead.fields }, body }
  return (
    isSamePrompt(source, frontmatterOf(other.file, project), other.owner) && hasSameFiles(lead, other, project, disk)
  )
}

/** An agent that edits by patch has other names for its tools. */
function isSameHook(lead: OriginalHook['spec'], other: typeof lead, disk: Disk): boolean {
  const filter = ({ tools, options }: typeof lead): string =>
    `${tools} ${`${tools}`.includes('edit') ? '' : options?.matcher}`
  const seesAll = !lead.options?.matcher && !other.options?.matcher
  return commandKey(lead.run, disk) === commandKey(other.run, disk) && (seesAll || filter(lead) === filter(other))
}

/** Whether all that `other` holds is in `lead`, which has its part and name. */
export function isCopy(lead: OwnedOriginal, other: OwnedOriginal, project: HandMade, disk: Disk): boolean {
  if (lead.part === 'skills') return isSameSkill(lead, other, project, disk)
  if ('body' in lead && 'body' in other) return isSamePrompt(lead, other, other.owner)
  if (lead.part === 'hooks' && other.part === 'hooks')
    return !other.ownAgentOnly && isSameHook(lead.spec, other.spec, disk)
  const common = (one: OwnedOriginal): unknown => plain('spec' in one && { ...one.spec, native: undefined })
  return isDeepStrictEqual(common(lead), common(other))
}
