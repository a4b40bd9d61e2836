// Makes of a profile all that the commands need.

import { TOOL_KINDS } from '../kit/event.ts'
import { mapValues } from '../kit/text.ts'
import { isRecord, type Payload } from '../system/values.ts'
import type { Adapter, ConfigGap, Layout } from './adapter.ts'
import type { Doctor } from './doctor.ts'
import type { Driver } from './driver.ts'
import { type Exporter, exporterOf } from './exporter.ts'
import type { Protocol } from './families/family.ts'
import { spell, spellingOf } from './families/spelling.ts'
import { commandTranslator } from './formats/commands.ts'
import { belowGitRoot } from './formats/git-root.ts'
import { importerOf } from './formats/import.ts'
import { settingPlacer, settingsPath } from './formats/own-settings.ts'
import { placePermission } from './formats/permissions.ts'
import { type Inspector, inspectorOf } from './formats/policy.ts'
import { promptPlacer, promptReader } from './formats/prompts.ts'
import { rulesOf } from './formats/rules.ts'
import { serverReader } from './formats/server-import.ts'
import { needsToolGuard, placeServer } from './formats/servers.ts'
import { copiedConfigs, type SettingsForm, settingGaps } from './formats/settings.ts'
import { skillsOf } from './formats/skills.ts'
import { subagentTranslator } from './formats/subagents.ts'
import type { Importer } from './importer.ts'
import { fromHome, type InstallScope, pathOf, userPath } from './places.ts'
import type { Behavior, Identity, Profile } from './profile.ts'
import type { Rehearsal } from './rehearsal.ts'
import type { Self } from './self.ts'

export interface Agent
  extends Adapter,
    Self,
    Pick<Protocol, 'runtime' | 'startVariable'>,
    Pick<Identity, 'transcripts' | 'managed'> {
  programs: string[]
  skills: ReturnType<typeof skillsOf>
  settings: SettingsForm[]
  doctor: Doctor
  rehearsal: Rehearsal
  importer: Importer
  inspector: Inspector
  /** Absent for an agent without a form of plugin. */
  exporter?: Exporter
  /** Absent for one that cannot be run headless. */
  driver?: Driver
}

export type Forkable<Hooks> = Agent & { profile: Profile<Hooks> }

function selfOf<Hooks>(profile: Profile<Hooks>, scope: InstallScope): Self {
  const { id, name, programs, folders, events, tools, toolKinds = {}, user } = profile
  const named = (text: string | undefined): string | undefined => text?.replaceAll('{name}', name)
  const kinds = TOOL_KINDS.flatMap((kind) => {
    const names = Object.keys(tools).filter((tool) => tools[tool]?.kind === kind || tools[tool]?.alsoKind === kind)
    const support = toolKinds[kind]
    return names.length > 0 || support ? [[kind, { ...support, names, unseen: named(support?.unseen) }]] : []
  })
  return {
    id,
    name,
    program: programs?.[0] ?? id,
    folders,
    scope,
    user,
    path: (place, given) =>
      given || scope === 'project' ? pathOf(folders, place, given) : fromHome(userPath(folders, place)),
    events: mapValues(events, (one, native) => ({
      native,
      ...one,
      caveat: named(one.caveat),
      denyCaveat: named(one.denyCaveat),
      leaks: named(one.leaks),
    })),
    toolTable: tools,
    tools: Object.fromEntries(kinds),
  }
}

function driverOf<Hooks>({ driver, release, tools, spelling }: Profile<Hooks>, self: Self): Driver | undefined {
  if (!driver || !release) return undefined
  return {
    ...driver,
    ...release,
    command: self.program,
    launch: (setup) => driver.launch(setup, self),
    tools: spellingOf(tools, { ...spelling, ...driver.tools }),
  }
}

function rehearsalOf<Hooks>(profile: Profile<Hooks>, { deliver }: Protocol, self: Self): Rehearsal {
  const { settings, rules, verify, tools, spelling } = profile
  return {
    configs: copiedConfigs(settings, self),
    reads: [...rules.files, ...(verify?.alsoCopies ?? [])].map((place) => self.path(place)),
    compact: verify?.compact,
    deliver: (attempt, stage) => deliver(spell(spellingOf(tools, spelling), attempt), stage),
  }
}

type Writers = Pick<Adapter, 'server' | 'needsToolGuard' | 'subagent' | 'command' | 'setting' | 'settingsFile'>

function writersOf<Hooks>(
  { servers, subagents, commands, settings, ownSettings }: Profile<Hooks>,
  protocol: Protocol,
  self: Self,
): Writers {
  const reserved = { [servers.key]: 'mcp', ...(protocol.registerOwn && { hooks: 'hooks' }) }
  return {
    server: (server, layout) => placeServer(servers, server, layout, self),
    needsToolGuard: (server) => needsToolGuard(servers, server),
    subagent: subagents && promptPlacer(subagentTranslator(subagents, self), self),
    command: commands && promptPlacer(commandTranslator(commands, self), self),
    setting: ownSettings && settingPlacer(ownSettings, settings, reserved, self),
    settingsFile: ownSettings && ((layout) => settingsPath(ownSettings, layout, self)),
  }
}

/** The profile with the reader that follows from each form. */
function withReaders<Hooks>(profile: Profile<Hooks>, self: Self): Profile<Hooks> {
  const { servers, subagents, commands } = profile
  const readCommands = commands?.notImported
    ? undefined
    : commands && promptReader(commandTranslator(commands, self), self)
  return {
    ...profile,
    servers: { read: serverReader(servers, self), ...servers },
    subagents: subagents && { read: promptReader(subagentTranslator(subagents, self), self), ...subagents },
    commands: commands && { read: readCommands, ...commands },
  }
}

export function define<Hooks>(profile: Profile<Hooks>, scope: InstallScope = 'project'): Forkable<Hooks> {
  const { settings, hookFiles } = profile
  const self = selfOf(profile, scope)
  const protocol = profile.family(profile.hooks, self)
  const { register, encode, listHooks, runtime } = protocol
  const configGaps = (layout: Layout): ConfigGap[] => [
    ...belowGitRoot(profile.onlyAtGitRoot, layout.project, self),
    ...settings.flatMap((form) => settingGaps(form, layout, self)),
    ...(profile.configGaps?.(layout, self) ?? []),
  ]
  return {
    ...self,
    profile,
    register,
    registerOwn: protocol.registerOwn,
    encode,
    listHooks,
    runtime,
    startVariable: protocol.startVariable,
    configGaps,
    doctor: profile.doctor ?? {},
    settings,
    trust: profile.trust,
    guest: profile.guest,
    readPlugin: profile.readPlugin,
    transcripts: profile.transcripts,
    managed: profile.managed,
    fixedTimeout: profile.fixedTimeout,
    contextLimit: profile.contextLimit,
    onWindows: profile.onWindows,
    ownEvents: profile.ownEvents,
    programs: profile.programs ?? [self.program],
    signs: profile.signs ?? [self.folders.project],
    tested: profile.release?.versions[0],
    caveat: profile.caveat?.replaceAll('{name}', self.name),
    notes: (layout) => profile.notes(layout, self),
    hookFiles: (['project', 'user'] as const).flatMap((scope) => hookFiles[scope].map((one) => self.path(one, scope))),
    personalHooks: profile.personalHooks && self.path(profile.personalHooks),
    skills: skillsOf(profile.skills, self),
    rules: rulesOf(profile.rules, self),
    permission: (permission) => placePermission(profile.permissions ?? {}, permission, self),
    guardsSubagents: profile.subagents?.guard !== undefined,
    sandboxExit: profile.permissions?.sandboxExit,
    ...writersOf(profile, protocol, self),
    rehearsal: rehearsalOf(profile, protocol, self),
    importer: importerOf(withReaders(profile, self), protocol, self),
    inspector: inspectorOf(profile, self),
    exporter: profile.exporter && exporterOf(profile.exporter, profile, { ...self, encode }),
    driver: driverOf(profile, self),
  }
}

/** Lists and functions are replaced whole. Any other field changes key by key, where `undefined` takes a key away. */
type Changes<Hooks> = {
  [Key in keyof Behavior<Hooks>]?: NonNullable<Behavior<Hooks>[Key]> extends unknown[] | CallableFunction
    ? Behavior<Hooks>[Key]
    : Partial<Behavior<Hooks>[Key]>
}

const IDENTITY: Record<keyof Identity, true> = {
  id: true,
  name: true,
  folders: true,
  programs: true,
  signs: true,
  release: true,
  onWindows: true,
  guest: true,
  transcripts: true,
  readPlugin: true,
  exporter: true,
  managed: true,
  contextLimit: true,
}

const WHOLE = new WeakSet<object>()

/** A fork's field that takes the place of the base's, so that no key of that is inherited. */
export function instead<Field extends object>(field: Field): Field {
  WHOLE.add(field)
  return field
}

/** Changed keys come first, so that a fork's own tool is the one that is spelt. */
function merged(base: unknown, change: unknown): unknown {
  if (!isRecord(base) || !isRecord(change) || WHOLE.has(change)) return change
  return Object.fromEntries(
    Object.entries({ ...change, ...base, ...change }).filter(([, value]) => value !== undefined),
  )
}

/** An agent that behaves as `base` does, but for the changes. */
export function fork<Hooks>({ profile }: Forkable<Hooks>, changes: Identity & Changes<Hooks>): Forkable<Hooks> {
  const inherited = Object.fromEntries(Object.entries(profile).filter(([key]) => !(key in IDENTITY)))
  const changed = mapValues({ ...changes } as Payload, (change, key) => merged(inherited[key], change))
  return define({ ...inherited, ...changed } as unknown as Profile<Hooks>)
}
