// Finds the dependencies that a tool call added.

import path from 'node:path'
import { type Event, type FileEdit, readShell, type ShellCommand } from 'behavior-kit'
import { foldersUp, jsonObject, nearest, readText } from './folders.ts'
import { git } from './git.ts'
import { projectFiles } from './project-files.ts'
import { mentions } from './text.ts'

type AfterTool = Event<'PostToolUse', unknown>

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].flatMap(([, name]) => name ?? [])
}

function inJson(text: string): string[] {
  return Object.entries(jsonObject<Record<string, object>>(text)).flatMap(([key, value]) =>
    /^(?:(?:dev|peer|optional)?dependencies|require(?:-dev)?)$/i.test(key) ? Object.keys(value ?? {}) : [],
  )
}

function inToml(text: string): string[] {
  return text.split(/^(?=\[)/m).flatMap((table) => {
    const header = /^\[(.*)\]/.exec(table)?.[1] ?? ''
    const requirements = (list: string): string[] => captures(list, /[[,\n] *["']([a-z][\w.-]*)/gi)
    if (header === 'project')
      return captures(table, /^dependencies *=([\s\S]*?)(?=^\w|$(?![\s\S]))/gm).flatMap(requirements)
    if (/optional-dependencies$|^dependency-groups$/.test(header)) return requirements(table)
    if (header.endsWith('dependencies')) return captures(table, /^([\w-]+)(?:\.\w+)? *=/gm)
    return captures(header, /dependencies\.([\w-]+)$/g)
  })
}

const MANIFESTS: [name: RegExp, read: (text: string) => string[]][] = [
  [/^(?:package|composer)\.json$/, inJson],
  [/^(?:Cargo|pyproject)\.toml$/, inToml],
  [/^requirements[\w.-]*\.(?:txt|in)$/, (text) => captures(text, /^([a-z][\w.-]*)/gim)],
  [/^go\.mod$/, (text) => captures(text, /^(?:require |\t)(\S+) v(?!.*\/\/ indirect)/gm)],
  [/^Gemfile$/, (text) => captures(text, /^ *gem ["']([\w.-]+)/gm)],
]

const INSTALLERS: [command: RegExp, manifest: string][] = [
  [/^(?:npm|pnpm|yarn|bun) (?:(?:--filter|-F|-w|workspace) \S+ )?(?:add|install|i) /, 'package.json'],
  [/^(?:uv|poetry|pdm) add /, 'pyproject.toml'],
  [/^cargo add /, 'Cargo.toml'],
  [/^go get /, 'go.mod'],
  [/^bundle add /, 'Gemfile'],
  [/^composer require /, 'composer.json'],
]
const MAY_INSTALL =
  /\b(?:npm|pnpm|yarn|bun|uv|poetry|pdm|cargo|go|bundle|composer) .{0,80}?\b(?:add|install|i|get|require) /

/** The names that `manifest` declares now and did not at the last commit, among those that `text` mentions. */
function newIn(event: AfterTool, manifest: string, text: string): string[] {
  const read = MANIFESTS.find(([name]) => name.test(path.basename(manifest)))?.[1]
  const [file] = read ? projectFiles(event.project, [manifest]) : []
  if (!read || !file) return []
  const names = read(readText(manifest) ?? '').filter((name) => mentions(text, name))
  if (names.length === 0) return names
  const committed = new Set(read(git(event, ['show', `HEAD:./${file}`]) ?? ''))
  return names.filter((name) => !committed.has(name))
}

function addedByEdit(event: AfterTool, { path: file, written, replaced }: FileEdit): string[] {
  return newIn(event, file, written).filter((name) => !mentions(replaced ?? '', name))
}

function addedByCommand(event: AfterTool, { program, args, cwd = event.cwd }: ShellCommand): string[] {
  const line = [program, ...args].join(' ')
  const name = INSTALLERS.find(([command]) => command.test(line))?.[1]
  if (!name) return []
  const target = /(?:^| )(?:--prefix|--workspace|-w|--filter|-F|-C)[ =]([^-\s]\S*)/.exec(line)?.[1] ?? '.'
  const found = nearest(foldersUp(event.project, path.resolve(cwd, target)), [name])
  return found ? newIn(event, path.join(found.dir, name), args.join(' ')) : []
}

/** Goes by the manifest as it now is, so a failed install, an upgrade and a global install do not count. */
export function addedDependencies(event: AfterTool): string[] {
  const { kind, edits = [], command = '' } = event.tool
  if (kind === 'edit') return edits.flatMap((edit) => addedByEdit(event, edit))
  if (!MAY_INSTALL.test(command)) return []
  return readShell(command, event.cwd).commands.flatMap((each) => addedByCommand(event, each))
}
