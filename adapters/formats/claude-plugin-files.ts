// Which of a plugin's files are copied into the run time, and how its items find them there.
import { posix } from 'node:path'
import { unlessRefused } from '../../kit/errors.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import type { ServerSpec } from '../../kit/schema.ts'
import { unique } from '../../system/grouped.ts'
import { PLUGIN_ENDING } from '../families/claude-hooks/plugin-program.ts'
import { RUNTIME } from '../families/hook-command.ts'

export const PLUGIN_ROOT = /CLAUDE_PLUGIN_ROOT/
export const ROOT_VARIABLE = /\$\{CLAUDE_PLUGIN_ROOT\}/g
const NOT_CODE = /^(\.|(skills|agents|commands|docs?|tests?|assets|examples)$)|\.md$|[.-]lock(\.\w+)?$/i

/** Starts the names of its handlers. */
export const prefixOf = (plugin: string): string =>
  plugin
    .replace(/[^a-z\d-]/g, '')
    .slice(0, 20)
    .replace(/^-+|-+$/g, '') || 'plugin'

/** The folder of its copy in `programs/`. */
export const copyName = (plugin: string): string => prefixOf(plugin) + PLUGIN_ENDING

/** The same from the project root. */
export const copyPath = (plugin: string): string => `${RUNTIME}/programs/${copyName(plugin)}`

/** Undefined also for a link that leads out of the plugin. */
export const kindIn = (folder: KitFolder, path: string): string | undefined => unlessRefused(() => folder.kind(path))

/** All that could be a path in the plugin: each run of steps, and each of its tails. */
export const pathsIn = (text: string): string[] =>
  [...text.matchAll(/(?<![\w.-])[\w.-]+(?:\/[\w.-]+){1,16}/g)].flatMap(([path]) =>
    path.split('/').map((_, start, steps) => steps.slice(start).join('/')),
  )

/** A program may load any file of its plugin. It gets all the code, and of the rest what `users` or it spell out. */
export function programPaths(folder: KitFolder, users: string): string[] {
  if (!PLUGIN_ROOT.test(users)) return []
  const exists = (path: string): boolean => kindIn(folder, path) === 'file'
  const below = (tops: string[]): string[] =>
    unique(tops)
      .flatMap((top) => [top, ...folder.paths(top, `${top}/`)])
      .filter(exists)
  const folders = [...folder.list('')].flatMap(([name, kind]) => (kind === 'folder' ? name : []))
  const loose = [...folder.list('').keys()].filter((name) => !NOT_CODE.test(name) && exists(name))
  const programs = pathsIn(users).filter(exists)
  const beside = below(programs.map(posix.dirname).filter((dir) => dir !== '.'))
  const spelt = beside.flatMap((path) => pathsIn(folder.file(path).bytes.toString('latin1', 0, 1 << 18))).filter(exists)
  const named = [...users.matchAll(/CLAUDE_PLUGIN_ROOT\}?"?((?:\/[\w-][\w.-]*)+)/g)].map(([, path]) =>
    `${path}`.slice(1),
  )
  const whole = below([
    ...folders.filter((name) => !NOT_CODE.test(name)),
    ...named.filter((path) => kindIn(folder, path) === 'folder'),
  ])
  return unique([...loose, ...whole, ...programs, ...beside, ...spelt]).sort()
}

/** The files that stand first in a command. One may lack the `#!` by which a kit's programs are told. */
export const startedPaths = (users: string): string[] =>
  [...users.matchAll(/(?:^|[;&|`]|"command":)\s*"?\$\{?CLAUDE_PLUGIN_ROOT\}?"?\/([\w./-]+)/gm)].flatMap(([, path]) =>
    /\.md$/i.test(`${path}`) ? [] : `${path}`,
  )

/**
 * An agent starts a server in whichever folder it was itself started in, and a committed file can hold no absolute path.
 * So this looks upward for the copy, and puts its place into the command and the variables.
 */
const LAUNCHER = [
  "let p=require('path'),d=process.cwd(),e=process.env,[r,...a]=process.argv.slice(1),f",
  "while(!require('fs').existsSync(f=p.join(d,r))&&d!=(d=p.dirname(d)));a=a.map(w=>w.split(r).join(f))",
  'for(let k in e)e[k]=e[k].split(r).join(f)',
  'e.CLAUDE_PLUGIN_ROOT=f',
  "let s=require('child_process').spawn(a[0],a.slice(1),{stdio:'inherit',cwd:e.KIT_SERVER_FOLDER})",
  "s.on('exit',c=>process.exit(c??1))",
  "process.on('SIGTERM',()=>s.kill())",
].join(';')

/** The server, started from the plugin's copy if it names that. */
export function startedFromCopy(spec: ServerSpec, plugin: string): ServerSpec {
  const text = JSON.stringify(spec)
  const root = copyPath(plugin)
  if (!spec.command || !PLUGIN_ROOT.test(text)) return spec
  const { command, args = [], cwd, ...rest } = JSON.parse(text.replace(ROOT_VARIABLE, root))
  const env = cwd ? { ...rest.env, KIT_SERVER_FOLDER: cwd } : rest.env
  return { ...rest, command: 'node', args: ['-e', LAUNCHER, root, command, ...args], env }
}
