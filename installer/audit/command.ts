import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import { groupsOf } from '../../system/grouped.ts'
import { print, printJson } from '../cli/terminal.ts'
import { findProject } from '../project/root.ts'
import { minimumOf } from '../sources/releases.ts'
import { inScopeWords } from '../user/wording.ts'
import type { AuditReport } from './formats/digest.ts'
import { auditJson } from './formats/json.ts'
import { auditProject } from './project.ts'
import { fails } from './verdict.ts'

interface Options {
  C?: string
  strict?: boolean
  require?: string[]
  min?: string
  json?: boolean
  format?: keyof typeof FORMATS
}

const FORMATS = {
  text: () => import('./formats/text.ts'),
  markdown: () => import('./formats/markdown.ts'),
  github: () => import('./formats/github.ts'),
  html: () => import('./formats/html.ts'),
}

/** Folders that are named start from `-C`. Among several, one that is wrong gets its row like any other. */
function foldersOf(dirs: string[], given: string | undefined): string[] {
  if (dirs.length === 0) return [findProject(given)]
  const base = given === undefined ? '.' : findProject(given)
  const folders = dirs.map((dir) => resolve(base, dir))
  if (dirs.length > 1 || statSync(`${folders[0]}`, { throwIfNoEntry: false })?.isDirectory()) return folders
  throw new Refusal({ file: dirs[0], message: 'there is no such folder.', next: 'Name the folder of a project.' })
}

export async function run(dirs: string[], options: Options): Promise<number> {
  const { C, strict = false, json, format, require: required } = options
  const min = minimumOf(options.min, required)
  if (json && format) throw new Refusal({ message: '--json and --format are both given.', next: 'Keep one of them.' })
  const found = groupsOf(foldersOf(dirs, C).map(auditProject), ({ dir }) => dir).map(([audit]) => audit)
  const audits = required ? (await import('./required-kit.ts')).withRequiredKits(found, required, min) : found
  const report: AuditReport = { audits, strict, fleet: dirs.length > 1 }
  if (json) printJson(auditJson(audits, strict))
  else print(inScopeWords((await FORMATS[format ?? 'text']()).render(report)))
  return audits.some((audit) => fails(audit, strict)) ? 1 : 0
}
