// Hooks that an agent runs by itself, without kit's run time: how a handler becomes one, and how one becomes a handler.
import { EVENTS, type EventName, TOOL_EVENTS } from '../../kit/event.ts'
import { DEFAULT_TIMEOUT, type Hook } from '../../kit/model.ts'
import { ownEventOf } from '../../kit/native.ts'
import { toolsOn } from '../../kit/tool-filter.ts'
import { groupsOf } from '../../system/grouped.ts'
import { asStored, itemsOf, type Payload, recordOf, textOf } from '../../system/values.ts'
import type { Entry } from '../entries.ts'
import { withNative } from '../formats/native.ts'
import type { Found, HandMade, Reader } from '../importer.ts'
import type { Place } from '../places.ts'
import type { Self } from '../self.ts'
import { isOurCommand } from './hook-command.ts'
import { type ConfiguredHook, configuredHooks, hookName, toolNames } from './hook-lists.ts'

/** Where an agent keeps its lists of hooks, and what their members look like. */
export interface HookListForm {
  file: Place
  /** Set where every file of this folder holds hooks. */
  folder?: Place
  /** `names` is undefined for every tool, and for events without one. */
  matcher(names: string[] | undefined, event: EventName): string | undefined
  /** One member of an event's list. The timeout is in milliseconds. */
  entry(hook: { event: EventName; matcher?: string; command: string; timeout: number }): object
  /** The keys of a hook of its own that a `run:` handler's options stand for. */
  ownKeys?(options: Payload): Payload
  /** Reads the hooks that other agents can run too. The rest is imported for this agent alone. */
  read?: Reader
}

/** A handler for one of kit's events. Its `native` keys go beside the command, but for the matcher. */
function translatedEntry(form: HookListForm, hook: Hook, event: EventName, self: Self): Payload {
  const { matcher: ownMatcher, ...own } = hook.native?.[self.id] ?? {}
  const kinds = TOOL_EVENTS.includes(event) ? toolsOn(event, hook.tools) : undefined
  const written = itemsOf(hook.options?.matcher).join('|')
  const matcher = written || (kinds && `${toolNames(self.tools, [...kinds]).join('|')}`)
  const made = recordOf(
    form.entry({ event, matcher, command: `${hook.run}`, timeout: hook.timeout ?? DEFAULT_TIMEOUT }),
  )
  // What names a hook as kit's, or makes room for kit's rules, is not for this one.
  const theirs = ({ name: _name, statusMessage: _status, additionalContextLimit: _limit, ...keys }: Payload): Payload =>
    withNative({ ...keys, ...form.ownKeys?.(hook.options ?? {}) }, own)
  const entry = made.hooks ? { ...made, hooks: itemsOf(made.hooks).map(recordOf).map(theirs) } : theirs(made)
  return withNative(entry, ownMatcher === undefined ? {} : { matcher: ownMatcher })
}

/** A handler for an event of the agent's own. Kit adds nothing to its keys but the command. */
function verbatimEntry({ run, native }: Hook, { id }: Self): Payload {
  const { event: _event, group, commandKey = 'command', ...keys } = native?.[id] ?? {}
  const entry = { [`${commandKey}`]: run, ...keys }
  return group ? { ...recordOf(group), hooks: [entry] } : entry
}

/** What registers a `run:` handler in the agent's own list of hooks. */
export function ownHookEntries(form: HookListForm, hook: Hook, self: Self): Entry[] {
  const path = self.path(form.file)
  const ownEvent = ownEventOf(hook, self.id)
  if (ownEvent) return [{ kind: 'item', path, at: ['hooks', ownEvent], value: verbatimEntry(hook, self) }]
  return hook.on.flatMap((event): Entry | [] => {
    const native = self.events[event]?.native
    if (!native) return []
    if (event !== 'StatusLine')
      return { kind: 'item', path, at: ['hooks', native], value: translatedEntry(form, hook, event, self) }
    const value = withNative({ type: 'command', command: hook.run }, hook.native?.[self.id])
    return { kind: 'value', path, at: [native], value }
  })
}

/** Kit's name for an agent's event. One that kit does not register, as before a shell command alone, counts as the nearest. */
export function nearestEvent(native: string, { events }: Self): EventName | undefined {
  const isNamed = (event: EventName): boolean =>
    [event, events[event]?.native].some((name) => name?.toLowerCase() === native.toLowerCase())
  const named = EVENTS.find(isNamed)
  if (named || !/(Execution|File|Edit)$/.test(native)) return named
  return native.startsWith('before') ? 'PreToolUse' : 'PostToolUse'
}

const COMMAND_KEYS = ['command', 'bash', 'powershell']

/** The inverse of `verbatimEntry`. Undefined for a hook that runs no command. */
function verbatimSpec({ event, group, hook }: ConfiguredHook, { id }: Self) {
  const key = COMMAND_KEYS.find((one) => textOf(hook[one])?.trim())
  if (!key) return undefined
  const { [key]: run, ...keys } = hook
  const { hooks: _hooks, ...groupKeys } = group
  const own = { event, group: group === hook ? undefined : groupKeys, commandKey: key === 'command' ? undefined : key }
  return { run: `${run}`, native: { [id]: asStored({ ...own, ...keys }) } }
}

/** Why the hooks of a file would not do the same from the one that kit writes. */
function whyFileStays(form: HookListForm, file: string, project: HandMade, self: Self): string | undefined {
  const { disableAllHooks, version } = project.data(file)
  if (disableAllHooks === true) return 'its hooks are turned off by `disableAllHooks`.'
  const isAnotherVersion = file !== self.path(form.file) && version !== undefined && version !== 1
  return isAnotherVersion ? `its hooks are in version ${version} of the format.` : undefined
}

/** `portable` is what the agent's own reader has made of the file: handlers that any agent can run, and reasons why not. */
function hooksOfFile(form: HookListForm, file: string, portable: Found[], project: HandMade, self: Self): Found[] {
  const byPlace = new Map(portable.flatMap((found) => (found.at ?? []).map((at) => [`${at}`, found])))
  const configured = configuredHooks(project.data(file)).filter(
    ({ at, hook }) =>
      Object.keys(hook).length > 0 &&
      !COMMAND_KEYS.some((key) => isOurCommand(hook[key])) &&
      !('part' in (byPlace.get(`${at}`) ?? {})),
  )
  const fileStays = whyFileStays(form, file, project, self)
  const repeats = groupsOf(configured, (one) => JSON.stringify(verbatimSpec(one, self) ?? one.at))
  return repeats.map(([one, repeated]): Found => {
    const { event, at, hook } = one
    const place = { file, line: project.lineOf(file, at) }
    const left = byPlace.get(`${at}`)
    const spec = verbatimSpec(one, self)
    const reason = left && 'reason' in left ? left.reason : undefined
    if (!spec)
      return { ...place, reason: reason ?? `a ${event} hook: it is of type ${hook.type}, and runs no command.` }
    return {
      ...place,
      part: 'hooks',
      name: hookName(spec.run),
      at: [at],
      spec: { ...spec, on: nearestEvent(event, self) },
      only: [self.id],
      ownAgentOnly: reason ?? `a ${event} hook: it speaks ${self.name}'s own protocol.`,
      stays: fileStays ?? (repeated && 'it is listed twice, and from the kit it would run once.'),
    }
  })
}

/** Every hook in these files. One that no other agent can run becomes a handler for this agent alone. */
export function readHooks(form: HookListForm, files: string[], project: HandMade, self: Self): Found[] {
  const portable = form.read?.(self.path(form.folder ?? form.file), project, self) ?? []
  const isOff = (file: string): boolean => portable.some((found) => found.file === file && !found.at)
  const ofFile = (file: string): Found[] =>
    hooksOfFile(
      form,
      file,
      portable.filter((found) => found.file === file),
      project,
      self,
    )
  const all = [
    ...portable.filter((found) => 'part' in found || !found.at || !files.includes(found.file)),
    ...files.filter((file) => !isOff(file)).flatMap(ofFile),
  ]
  // An event's hooks come back in the order in which they are found.
  const placeOf = ({ at }: Found): string => `${at?.[0]?.slice(2)}`
  return groupsOf(all, ({ file, at }) => `${file} ${at?.[0]?.[1]}`).flatMap((some) =>
    some.sort((a, b) => placeOf(a).localeCompare(placeOf(b), 'en', { numeric: true })),
  )
}
