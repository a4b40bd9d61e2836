// A secret file is in no commit, so overwriting or deleting it cannot be undone.

import { statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { type Event, type FileEdit, realPath, type ShellCommand, type Verdict } from 'behavior-kit'
import { readText } from '../lib/folders.ts'
import { ABSENT, ownVersions } from '../lib/own-edits.ts'
import { entryPath } from '../lib/project-files.ts'
import { isOneOf } from '../lib/text.ts'
import { isScratch } from '../shell-guard/disposable.ts'
import { kindByName, type Secret, type Secrets } from './files.ts'

type BeforeTool = Event<'PreToolUse', unknown>

export function secretLost(event: BeforeTool, commands: ShellCommand[], secrets: Secrets): Verdict | undefined {
  const { tool, project } = event
  const place = { project, line: tool.command ?? '', commands }
  const isOnlyCopy = ({ file }: Secret): boolean =>
    hasContent(file) &&
    !isScratch(realPath(file), place) &&
    ownVersions(event, file)[0] !== ABSENT &&
    !isCopied(file, project, commands)
  const edits = tool.kind === 'edit' ? (tool.edits ?? []) : []
  const deleted = [
    ...edits.filter(({ action }) => action === 'delete').map(({ path }) => path),
    ...commands.flatMap(({ removes }) => removes.filter(({ how }) => how !== 'move').map(({ path }) => path)),
  ]
  const dropsSecretLines = ({ action, path, written }: FileEdit): boolean =>
    action === 'write' && secrets.among([path]).length > 0 && !keepsLines(path, written)
  const replaced = [
    ...edits.filter(dropsSecretLines).map(({ path }) => path),
    ...commands.flatMap(({ replaces = [] }) => replaces).filter((file) => !isTestedFor(file, commands)),
  ]
  // Deleting a link leaves what it leads to.
  const gone = secrets
    .among(deleted, false)
    .find((secret) => entryPath(secret.file) === realPath(secret.file) && isOnlyCopy(secret))
  const secret = gone ?? secrets.among(replaced).find(isOnlyCopy)
  if (!secret) return undefined
  return {
    ask: `${secret.description} that git cannot bring back, and this would ${gone ? 'delete' : 'overwrite'} it. Move it aside first, or add to it.`,
  }
}

function hasContent(file: string): boolean {
  try {
    return statSync(file).size > 0
  } catch {
    return false
  }
}

function keepsLines(file: string, written: string): boolean {
  const kept = new Set(written.split(/\r?\n/))
  return (
    readText(file)
      ?.split(/\r?\n/)
      .every((line) => !line || kept.has(line)) ?? false
  )
}

/** `[ -f .env ] || cp .env.example .env` overwrites nothing. */
function isTestedFor(file: string, commands: ShellCommand[]): boolean {
  return commands.some(
    ({ program, operands, cwd }) =>
      isOneOf(program, '[ test') && cwd && operands.some((word) => resolve(cwd, word) === file),
  )
}

/** Whether the line saves the file first, or its text is also in its template, the project or what replaces it. */
function isCopied(file: string, project: string, commands: ShellCommand[]): boolean {
  const isSaved = commands.some(
    ({ program, reads, removes, writes }) =>
      isOneOf(program, 'cp mv') &&
      (reads.includes(file) || removes.some(({ path }) => path === file)) &&
      writes.some((copy) => copy !== file && kindByName(copy)),
  )
  const sources = commands.flatMap(({ reads, replaces }) => (replaces?.includes(file) ? reads : []))
  const twins = [`${file}.example`, resolve(project, basename(file)), ...sources]
  const text = readText(file)
  return (
    isSaved ||
    (text !== undefined && twins.some((twin) => realPath(twin) !== realPath(file) && readText(twin) === text))
  )
}
