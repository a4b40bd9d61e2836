// Finds the formatter that a project has configured for a file, as a command that filters stdin.

import { basename, extname, join, posix } from 'node:path'
import { relativePath } from 'behavior-kit'
import { jsonObject, nearest, readText } from './folders.ts'
import { isOneOf } from './text.ts'

export interface Formatter {
  name: string
  program: string
  args: string[]
  cwd: string
}

/** Asked for each folder from the file's upwards; `folders` is all of them. `false`: configured, but not to be run. */
type Finder = (dir: string, file: string, folders: string[]) => Formatter | false | undefined

const BIOME = '@biomejs/biome'
const PRETTIER = 'prettier'
const manifestOf = (name: string): string => `node_modules/${name}/package.json`

function nodeTool(name: string, cwd: string, folders: string[], args: string[]): Formatter | false {
  const found = nearest(folders, [manifestOf(name)])
  if (!found) return false
  const { bin } = jsonObject<{ bin: string | Record<string, string> }>(readText(found.dir, found.name))
  const script = typeof bin === 'string' ? bin : bin?.[basename(name)]
  // Through `node`, because the launchers in node_modules/.bin need a shell on Windows.
  return !!script && { name, program: 'node', args: [join(found.dir, found.name, '..', script), ...args], cwd }
}

function pythonTool(name: string, cwd: string, folders: string[], args: string[]): Formatter {
  const local = ['.venv', 'venv'].flatMap((env) => [`${env}/bin/${name}`, `${env}/Scripts/${name}.exe`])
  const found = nearest(folders, local)
  return { name, program: found ? join(found.dir, found.name) : name, args, cwd }
}

const biome: Finder = (dir, file, folders) =>
  nearest([dir], ['biome.json', 'biome.jsonc']) &&
  !/"formatter"\s*:\s*\{[^{}]*"enabled"\s*:\s*false/.test(
    readText(dir, 'biome.json') ?? readText(dir, 'biome.jsonc') ?? '',
  )
    ? nodeTool(BIOME, dir, folders, ['format', `--stdin-file-path=${relativePath(dir, file)}`])
    : undefined

const prettier: Finder = (dir, file, folders) => {
  const scripts = ['js', 'cjs', 'mjs', 'ts', 'cts', 'mts']
  const configs = [
    '.prettierrc',
    ...['json', 'yaml', 'yml', 'json5', 'toml', ...scripts].map((ending) => `.prettierrc.${ending}`),
    ...scripts.map((ending) => `prettier.config.${ending}`),
  ]
  if (!nearest([dir], configs)) {
    const text = readText(dir, 'package.json')
    if (!text?.includes('prettier')) return undefined
    const manifest = jsonObject<{ prettier: unknown; scripts: object }>(text)
    if (!manifest.prettier && !/\bprettier\b/.test(Object.values(manifest.scripts ?? {}).join())) return undefined
  }
  // Prettier reads only the ignore file of the folder it starts in.
  const ignores = folders.flatMap((folder) =>
    nearest([folder], ['.prettierignore']) ? ['--ignore-path', join(folder, '.prettierignore')] : [],
  )
  return nodeTool(PRETTIER, dir, folders, [...ignores, '--stdin-filepath', file])
}

const black: Finder = (dir, file, folders) => {
  const table = /^\[tool\.black\]([\s\S]*?)(?=^\[|$(?![\s\S]))/m.exec(readText(dir, 'pyproject.toml') ?? '')?.[1]
  if (table === undefined) return undefined
  // For stdin Black applies `force-exclude` alone, so the other two lists are passed as part of it.
  const excludes = [...table.matchAll(/^(?:extend-|force-)?exclude *= *('''|"""|'|")([\s\S]+?)\1/gm)].map(
    ([, mark = '', text = '']) =>
      `(?${text.includes('\n') ? 'x' : '-x'}:${mark.startsWith('"') ? text.replaceAll('\\\\', '\\') : text})`,
  )
  const flags = excludes.length > 0 ? [`--force-exclude=${excludes.join('|')}`] : []
  return pythonTool('black', dir, folders, ['--quiet', ...flags, '--stdin-filename', file, '-'])
}

// Many projects configure Ruff as a linter only.
const ruff: Finder = (dir, file, folders) =>
  ['pyproject.toml', 'ruff.toml', '.ruff.toml', '.pre-commit-config.yaml', 'Makefile'].some((name) =>
    /^\[(?:tool\.ruff\.)?format\]|\bruff[ -]format\b/m.test(readText(dir, name) ?? ''),
  )
    ? pythonTool('ruff', dir, folders, ['format', '--force-exclude', '--stdin-filename', file, '-'])
    : undefined

const gofmt: Finder = (dir, file) =>
  nearest([dir], ['go.mod']) &&
  !/(?:^|\/)(?:vendor|testdata)\//.test(relativePath(dir, file)) && {
    name: 'gofmt',
    program: 'gofmt',
    args: [],
    cwd: dir,
  }

const rustfmt: Finder = (dir, file, folders) => {
  const config = readText(dir, 'rustfmt.toml') ?? readText(dir, '.rustfmt.toml')
  if (config === undefined) return undefined
  // On stdin rustfmt knows neither the file's name nor its crate's edition.
  const ignored = /^ignore *= *\[([^\]]*)/m.exec(config)?.[1]?.match(/(?<=["'])[^"',\s]+(?=["'])/g) ?? []
  const isIgnored = (entry: string): boolean =>
    `/${relativePath(dir, file)}/`.includes(posix.join('/', entry.replace(/[^/]*\*.*/, ''), '/'))
  if (ignored.some(isIgnored)) return false
  const manifests = folders.map((folder) => readText(folder, 'Cargo.toml') ?? '').join('\n')
  const edition = /^edition *= *"(\d+)"/m.exec(manifests)?.[1]
  return { name: 'rustfmt', program: 'rustfmt', args: edition ? ['--edition', edition] : [], cwd: dir }
}

const clangFormat: Finder = (dir, file) =>
  nearest([dir], ['.clang-format', '_clang-format']) && {
    name: 'clang-format',
    program: 'clang-format',
    args: [`--assume-filename=${file}`],
    cwd: dir,
  }

/** Without one of `packages` nothing can run, and that is quicker to see than that no folder has any of their configs. */
const BY_ENDING: [endings: string, Finder[], packages?: string[]][] = [
  ['.js .jsx .cjs .mjs .ts .tsx .cts .mts .json .jsonc .css .graphql .gql', [biome, prettier], [BIOME, PRETTIER]],
  ['.md .mdx .yml .yaml .html .vue .svelte .astro .scss .less .json5', [prettier], [PRETTIER]],
  ['.py .pyi', [black, ruff]],
  ['.go', [gofmt]],
  ['.rs', [rustfmt]],
  ['.c .cc .cpp .cxx .h .hh .hpp', [clangFormat]],
]

/** `folders` lead from the file's own to the root; the nearest configuration wins. */
export function formatterFor(file: string, folders: string[]): Formatter | undefined {
  const ending = extname(file)
  const [, finders = [], packages] = BY_ENDING.find(([endings]) => isOneOf(ending, endings)) ?? []
  if (packages && !nearest(folders, packages.map(manifestOf))) return undefined
  for (const dir of folders) {
    for (const find of finders) {
      const formatter = find(dir, file, folders)
      if (formatter !== undefined) return formatter || undefined
    }
  }
  return undefined
}
