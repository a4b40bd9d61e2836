// The secret values of a project: those in its environment files, and those of secret-named variables.

import { type Dirent, readdirSync } from 'node:fs'
import { dirname, resolve, sep } from 'node:path'
import { type Event, isInside, secretFileKind, secretsOfSetting } from 'behavior-kit'
import { namesIn, readText } from '../lib/folders.ts'
import { covers } from '../lib/glob.ts'

type ToolEvent = Event<'PreToolUse' | 'PostToolUse', { allow?: string[] }>

const KEY = 'secret-guard-files'
/** Milliseconds for which a search below the root is trusted. */
const FRESH = 300_000
const MOST_FOLDERS = 1000
const DEEPEST = 4
const NOT_SEARCHED = /^(\.(?!devcontainer$).*|node_modules|vendor|venv|target|dist|build|__pycache__)$/

const isEnvironment = (name: string): boolean =>
  name === '.env' || (name.toLowerCase().includes('.env') && secretFileKind(name) === 'an environment file')

/** Empty for a folder that cannot be read. */
function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
}

const filesAmong = (names: string[], folder: string): string[] =>
  names.filter(isEnvironment).map((name) => folder + sep + name)

const filesIn = (folder: string): string[] => filesAmong(namesIn(folder), folder)

/** The nearest folders first. */
function search(project: string): string[] {
  const folders = [{ path: project, depth: 0 }]
  const files: string[] = []
  for (const { path, depth } of folders) {
    const entries = entriesIn(path)
    files.push(
      ...filesAmong(
        entries.map(({ name }) => name),
        path,
      ),
    )
    for (const entry of depth < DEEPEST ? entries : []) {
      if (folders.length < MOST_FOLDERS && entry.isDirectory() && !NOT_SEARCHED.test(entry.name))
        folders.push({ path: path + sep + entry.name, depth: depth + 1 })
    }
  }
  return files
}

/** The root and the working folder are listed on each call. The rest is searched again when a call names such a file. */
export function environmentFiles({ project, cwd, tool, store, options }: ToolEvent): string[] {
  const named = `${tool.command} ${tool.paths}`.replaceAll('process.env', '')
  let known = store.session.get<{ time: number; files: string[] }>(KEY)
  if (!Array.isArray(known?.files) || Date.now() - known.time > FRESH || named.includes('.env')) {
    known = { time: Date.now(), files: search(project) }
    store.session.set(KEY, known)
  }
  const near = cwd !== project && isInside(project, cwd) ? [project, cwd] : [project]
  const files = new Set([...near.flatMap(filesIn), ...known.files])
  return [...files].filter((file) => !options.allow?.some((entry) => covers(resolve(project, entry), file)))
}

/** A line that is commented out counts too: it often holds the other environment's key. */
const SETTING = /^[ \t#\ufeff]*(?:export[ \t]+)?(([\w.-]+)[ \t]*=[ \t]*)(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*))/gm

interface SecretLine {
  line: string
  values: string[]
}

function secretsIn(text = ''): SecretLine[] {
  return [...text.matchAll(SETTING)].flatMap(([line, lead, name = '', double, single, bare]) => {
    const written = double ?? single ?? `${` ${bare}`.replaceAll('\t', ' ').split(' #')[0]}`.trim()
    const mark = double === undefined ? "'" : '"'
    const quote = bare === undefined ? mark : ''
    const values = secretsOfSetting(name, written, lead + quote)
    if (values.length === 0) return []
    const loaded = double?.includes('\\') ? secretsOfSetting(name, double.replace(/\\(["\\$])/g, '$1')) : []
    return { line, values: [...values, ...loaded] }
  })
}

/** A line that was copied from the template beside the file is known to everyone. */
export function secretsInFile(file: string): SecretLine[] {
  const settings = secretsIn(readText(file))
  const template =
    settings.length > 0 ? readText(dirname(file), '.env.example')?.replaceAll('\r', '').split('\n') : undefined
  return settings.filter(({ line }) => !template?.includes(line))
}

/** Each secret variable, as `env` would print it. */
export function secretVariables(): SecretLine[] {
  return Object.entries(process.env).flatMap(([name, value = '']) => {
    const values = secretsOfSetting(name, value)
    return values.length > 0 ? { line: `${name}=${value}`, values } : []
  })
}

export function secretValues(call: ToolEvent): string[] {
  const settings = [...environmentFiles(call).flatMap(secretsInFile), ...secretVariables()]
  return [...new Set(settings.flatMap(({ values }) => values))]
}
