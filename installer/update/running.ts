// The code and the commands that a new lockfile brings, or that it changes.

import { RUNTIME } from '../../adapters/families/hook-command.ts'
import { fieldsOf } from '../../kit/load/frontmatter.ts'
import type { Server } from '../../kit/model.ts'
import type { HasNative } from '../../kit/native.ts'
import { handlersOf, patternsText } from '../../kit/permission.ts'
import { redactSecrets } from '../../kit/secrets.ts'
import { codePathOf } from '../../runtime/handler-module.ts'
import type { RuntimePlan } from '../../runtime/protocol.ts'
import { filesOf } from '../plan/files.ts'
import type { Fingerprint } from '../plan/types.ts'
import { isFiles } from '../plan/types.ts'
import type { Lockfile, Resolved, ResolvedHook } from '../project/lockfile.ts'

export interface Running {
  /** Such as `hooks/x`, or `runtime`. */
  item: string
  from: string
  change: 'new' | 'changed'
  /** What it is and when it runs, in words. */
  what: string
  commands: string[]
  /** What it lets the agent do unasked, or sets for it. */
  grants?: string[]
  /** The new and changed files to read, from the project root. */
  files: string[]
}

const SCRIPT =
  /\.(sh|bash|zsh|fish|ps1|bat|cmd|py|rb|pl|php|lua|r|go|[mc]?[jt]s|exe|jar|wasm)$|(^|\/)(scripts|bin|hooks)\/|(plugin|mcp)\.json$/i
/** Some agents run these lines of a skill or command as they load it, and the hooks in a skill's frontmatter. */
const INLINE = /(?<=(?:^|\s)!`)[^`\n]+(?=`)|(?<=^```!\n)[^`]+/gm

const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b)

/** By item. Every agent's copy of a skill is the same, so the first stands for all. */
function filesByItem(lockfile: Lockfile | undefined): Map<string, [path: string, print: Fingerprint][]> {
  const owned = (lockfile?.entries ?? []).flatMap((entry) =>
    isFiles(entry) ? [[`${entry.items[0]}`, filesOf(entry)] as const] : [],
  )
  return new Map(owned.reverse())
}

function inlineCommands(text: string): string[] {
  const { hooks } = fieldsOf(text)
  return [hooks ? `hooks: ${JSON.stringify(hooks)}` : [], text.match(INLINE) ?? []].flat()
}

function serverCommand({ command, args = [], env = {}, url }: Server): string {
  const variables = Object.entries(env).map(([name, value]) => redactSecrets(`${name}=${value}`))
  const words = [command ?? '', ...args].map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word)))
  return url ?? [...variables, ...words].join(' ')
}

const nativeKeys = ({ native }: HasNative): string[] | undefined =>
  native && Object.entries(native).map(([agent, keys]) => redactSecrets(`for ${agent}: ${JSON.stringify(keys)}`))

const namesake = <T extends { name: string }>({ name }: T, among: T[] = []): T | undefined =>
  among.find((one) => one.name === name)

const changeOf = (was: unknown): Running['change'] => (was ? 'changed' : 'new')

/** Each `allow` and each setting that is new, or not as it was. */
function granted(last: Resolved | undefined, now: Resolved): Running[] {
  const grantsOf = ({ permissions, settings }: Resolved) => [
    ...permissions
      .filter(({ verdict }) => verdict === 'allow')
      .map((one) => ({
        item: `permissions/${one.name}`,
        what: 'calls that need no approval',
        grant: patternsText(one),
        one,
      })),
    ...settings.map((one) => ({
      item: `settings/${one.name}`,
      what: 'setting',
      grant: JSON.stringify(one.value),
      one,
    })),
  ]
  const before = last ? grantsOf(last) : []
  return grantsOf(now).flatMap(({ item, what, grant, one }) => {
    const was = before.filter((other) => other.item === item)
    if (was.some((other) => !differ({ ...other.one, from: '' }, { ...one, from: '' }))) return []
    return {
      item,
      from: one.from,
      change: changeOf(was[0]),
      what,
      commands: [],
      grants: [redactSecrets(grant)],
      files: [],
    }
  })
}

/** Frontmatter by which a skill, command or subagent spares the agent an approval, or brings it a server. */
const GRANTING = ['allowed-tools', 'allowedTools', 'permissionMode', 'mcpServers']

function grantsIn(text: string): string[] {
  const fields = fieldsOf(text)
  const shown = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))
  return GRANTING.flatMap((key) => (fields[key] ? redactSecrets(`${key}: ${shown(fields[key])}`) : []))
}

/** The keys of a handler that decide what runs, and when. */
const RUNNING_KEYS = [
  ...(['hash', 'run', 'on', 'tools', 'paths', 'agents'] as const),
  ...(['options', 'mode', 'blocks', 'native', 'within', 'programs'] as const),
]

/** `was` is the same handler in the last lockfile, and `files` are its new and changed ones. */
function runningHandler(hook: ResolvedHook, was: ResolvedHook | undefined, files: string[]): Running[] {
  const changed = RUNNING_KEYS.filter((key) => differ(was?.[key], hook[key]))
  if (changed.length === 0) return []
  const how = was ? `, with other ${changed.map((key) => (key === 'hash' ? 'code' : `"${key}"`)).join(', ')}` : ''
  const what = `${hook.check ? 'check' : 'handler'} on ${hook.on.join(', ') || "an agent's own event"}${how}`
  const { name, from, run } = hook
  return [
    {
      item: `hooks/${name}`,
      from,
      change: changeOf(was),
      what,
      commands: run ? [run] : [],
      grants: nativeKeys(hook),
      files,
    },
  ]
}

function runningServer(server: Server, was: Server | undefined): Running[] {
  if (!differ(was && { ...was, from: '' }, { ...server, from: '' })) return []
  const { name, from, url } = server
  const what = url ? 'remote MCP server' : 'MCP server'
  const commands = [serverCommand(server)]
  return [{ item: `mcp/${name}`, from, change: changeOf(was), what, commands, grants: nativeKeys(server), files: [] }]
}

const isScript = ([path, { executable, bytes }]: [string, Fingerprint]): boolean =>
  executable || bytes?.toString('latin1', 0, 2) === '#!' || SCRIPT.test(path.split('/').slice(3).join('/'))

/** Of a skill, command or subagent, going by its new and changed files. */
function runningPrompt(head: Pick<Running, 'item' | 'from' | 'change'>, fresh: [string, Fingerprint][]): Running[] {
  const files = fresh.filter(isScript).map(([path]) => path)
  const texts = fresh
    .filter(([path]) => !head.item.startsWith('skills/') || path.endsWith('/SKILL.md'))
    .map(([, { bytes }]) => `${bytes ?? ''}`)
  const commands = texts.flatMap(inlineCommands)
  const grants = texts.flatMap(grantsIn)
  const what = [
    commands.length > 0 ? 'commands that run when it is used' : files.length > 0 && 'scripts that the agent may run',
    grants.length > 0 && 'tools that need no approval while it is used',
  ]
    .filter(Boolean)
    .join(', and ')
  return what ? [{ ...head, what, commands, files, ...(grants[0] && { grants }) }] : []
}

export function whatWillRun(last: Lockfile | undefined, lockfile: Lockfile): Running[] {
  const before = last?.resolved
  const now = lockfile.resolved
  const oldFiles = filesByItem(last)
  const newFiles = filesByItem(lockfile)
  const freshFiles = (item: string): [string, Fingerprint][] => {
    const earlier = new Map(oldFiles.get(item))
    return (newFiles.get(item) ?? []).filter(([path, { hash, executable }]) => {
      const was = earlier.get(path)
      return was?.hash !== hash || (executable && !was.executable)
    })
  }
  const runtime = freshFiles('runtime').map(([path]) => path)
  const manifest = newFiles.get('runtime')?.find(([path]) => path === `${RUNTIME}/manifest.json`)?.[1].bytes
  const planned: RuntimePlan['handlers'] = manifest ? JSON.parse(`${manifest}`).handlers : []
  const codeOf = ({ name, run }: ResolvedHook): string[] => {
    const home = codePathOf(planned.find((handler) => handler.name === name) ?? { name, run })
    return runtime.filter((path) => path.startsWith(`${RUNTIME}/${home}`))
  }
  const core = runtime.filter((path) => /^(agents\/)?[^/]+\.cjs$/.test(path.slice(RUNTIME.length + 1)))
  const dispatcher: Running = {
    item: 'runtime',
    from: `kit ${lockfile.kit.version}`,
    change: changeOf(last),
    what: 'the run time, which starts every handler',
    commands: [],
    files: core,
  }
  return [
    ...now.hooks.flatMap((hook) => runningHandler(hook, namesake(hook, before?.hooks), codeOf(hook))),
    ...granted(before, now),
    ...now.mcp.flatMap((server) => runningServer(server, namesake(server, before?.mcp))),
    ...(['skills', 'commands', 'subagents'] as const).flatMap((part) =>
      now[part].flatMap(({ name, from }) => {
        const item = `${part}/${name}`
        return runningPrompt({ item, from, change: changeOf(oldFiles.get(item)) }, freshFiles(item))
      }),
    ),
    ...(core.length > 0 && handlersOf(now).length > 0 ? [dispatcher] : []),
  ]
}
