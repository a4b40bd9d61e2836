// What a policy looks for in an agent's files: the settings that turn a safeguard off, and the MCP servers.
import { parse } from 'yaml'
import { addressOf } from '../../kit/policy.ts'
import { unique } from '../../system/grouped.ts'
import { isRecord, type Payload, recordOf, textOf } from '../../system/values.ts'
import type { ConfigGap, Layout, ProjectFiles } from '../adapter.ts'
import type { Place } from '../places.ts'
import type { Self } from '../self.ts'
import { valuesAt } from './keys.ts'
import { membersIn, type ServerForm, withUsualVariables } from './servers.ts'
import { type SettingsForm, settingGaps } from './settings.ts'

export type Safeguard = 'approvals' | 'the sandbox' | 'hooks'

export interface BypassForm {
  /** `agents/*.json` stands for each such file of that folder. */
  files: Place[]
  /**
   * Each key has dots between its steps, and `?` for any one step. In a list, one such member is enough.
   * A function tells whether a rule, which is a map, allows every command.
   */
  keys: [key: string, off: RegExp | ((rule: Payload) => boolean), safeguard: Safeguard][]
}

export interface Bypass {
  file: string
  line?: number
  /** Such as `approval_policy = "never"`. */
  setting: string
  safeguard: Safeguard
}

export interface PolicyForm {
  bypasses?: BypassForm[]
  /** Those that no key of a settings file shows. */
  moreBypasses?(project: ProjectFiles, self: Self): Bypass[]
  /** Other files that it reads servers from, beside the one that ours go to. */
  serverFiles?: Place[]
  /** Those that no such file shows. */
  moreServers?(project: ProjectFiles, self: Self): ConfiguredServer[]
}

export interface ConfiguredServer {
  name: string
  /** Its URL or command line, with variables spelt `${NAME}`. */
  address: string
  file: string
  /** The keys that lead to it. */
  at?: string[]
}

export interface Inspector {
  bypasses(project: ProjectFiles): Bypass[]
  servers(project: ProjectFiles): ConfiguredServer[]
  /** What its personal files would cost everyone, if they were committed. */
  personalGaps(layout: Layout): ConfigGap[]
}

/** A file that the agent cannot read either has no values. */
function valuesOf(file: string, project: ProjectFiles): unknown {
  if (!/\.ya?ml$/.test(file)) return project.data(file)
  try {
    return parse(project.text(file) ?? '', { uniqueKeys: false, merge: true, logLevel: 'error' })
  } catch {
    return undefined
  }
}

const turnsOff = (off: BypassForm['keys'][number][1], value: unknown): boolean =>
  off instanceof RegExp ? typeof value !== 'object' && off.test(`${value}`) : off(recordOf(value))

export function bypassesIn(
  file: string,
  values: unknown,
  keys: BypassForm['keys'],
  lineOf: (at: (string | number)[]) => number | undefined,
): Bypass[] {
  return keys.flatMap(([key, off, safeguard]) =>
    valuesAt(values, key, '?').flatMap(([at, found]) =>
      [found].flat().flatMap((value, index) => {
        if (!turnsOff(off, value)) return []
        const name = at.join('.')
        const line = lineOf(Array.isArray(found) ? [...at, index] : at)
        const setting = isRecord(value)
          ? `a rule in ${name} that allows every command`
          : `${name}: ${JSON.stringify(value)}`
        return { file, line, setting, safeguard }
      }),
    ),
  )
}

/** An entry may have both a URL and a command, and agents differ in which they take. */
export function serversIn(table: unknown, file: string, at?: string[]): ConfiguredServer[] {
  return Object.entries(recordOf(table)).flatMap(([name, entry]) => {
    const { command, args = [], url, httpUrl, serverUrl } = recordOf(entry)
    const words = command === undefined ? [] : [command, args].flat().map((word) => (isRecord(word) ? '' : `${word}`))
    const line = words.length > 0 ? addressOf({ command: words[0], args: words.slice(1) }) : undefined
    const addresses = [line, ...[url, httpUrl, serverUrl].map(textOf)]
    return addresses.flatMap((address) => (address ? { name, address, file, at: at && [...at, name] } : []))
  })
}

function configured(form: ServerForm, file: string, project: ProjectFiles): ConfiguredServer[] {
  const { key, isList } = form
  const values: Payload = project.data(file) ?? {}
  if (isList) return membersIn(form, values).flatMap(([name, member]) => serversIn({ [name]: member }, file))
  // A file of servers alone may leave out the key.
  const isBare = !(key in values) && file.endsWith('mcp.json')
  const servers = isBare ? serversIn(values, file, []) : serversIn(values[key], file, [key])
  return servers.map((server) => ({ ...server, address: withUsualVariables(form, server.address) }))
}

function filesAt(path: string, project: ProjectFiles): string[] {
  const [folder = '', ending] = path.split('/*')
  if (ending === undefined) return [path]
  return project.list(folder).flatMap((name) => (name.endsWith(ending) ? `${folder}/${name}` : []))
}

export function inspectorOf(
  { policy = {}, servers, settings }: { policy?: PolicyForm; servers: ServerForm; settings: SettingsForm[] },
  self: Self,
): Inspector {
  const existing = (places: Place[], project: ProjectFiles): string[] =>
    unique(places.flatMap((place) => filesAt(self.path(place), project))).filter(project.exists)
  return {
    bypasses: (project) => [
      ...(policy.bypasses ?? []).flatMap(({ files, keys }) =>
        existing(files, project).flatMap((file) =>
          bypassesIn(file, valuesOf(file, project), keys, (at) => project.lineOf(file, at)),
        ),
      ),
      ...(policy.moreBypasses?.(project, self) ?? []),
    ],
    servers: (project) => [
      ...existing([...(servers.file ? [servers.file] : []), ...(policy.serverFiles ?? [])], project).flatMap((file) =>
        configured(servers, file, project),
      ),
      ...(policy.moreServers?.(project, self) ?? []),
    ],
    personalGaps: (layout) =>
      settings.flatMap((form) => {
        const personal = form.files.filter(([level]) => level === 'personal')
        const files = personal.map(([, place]): SettingsForm['files'][number] => ['project', place])
        // A mistake there costs only that file, so only its switches count.
        return settingGaps({ ...form, files, onMistake: undefined }, layout, self)
      }),
  }
}
