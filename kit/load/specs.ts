// The `hooks` and `mcp` entries of a valid manifest, in the form the rest of the program uses.

import { unique } from '../../system/grouped.ts'
import { passesFilesSafely, takesFiles } from '../check-command.ts'
import type { HookBase, Server } from '../model.ts'
import type { HookSpec, ServerSpec } from '../schema.ts'
import { findSecret } from '../secrets.ts'
import { listOf, mapValues } from '../text.ts'
import { nativeIn } from './native.ts'
import type { Locate, Problems } from './problems.ts'

export type HookSettings = Partial<Omit<HookBase, 'name' | 'from' | 'required'>> & { run?: string }

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000 }

function milliseconds(timeout: string | number): number {
  const unit = UNITS[/[a-z]*$/.exec(`${timeout}`)?.[0] || 's'] ?? 1000
  return Math.max(1, Math.round(Number.parseFloat(`${timeout}`) * unit))
}

/** Agents' files and the lockfile are committed, so a key in them is a leak. */
function refuseSecret(spec: object, place: Locate, problems: Problems): void {
  for (const [key, value] of Object.entries(spec)) {
    const kind = findSecret(JSON.stringify(value))
    if (kind) problems.refuse(place(key), `"${key}" holds a live-looking ${kind}.`, 'Refer to a variable: "${NAME}".')
  }
}

/** A `check:` is a `run:` of another protocol. It follows edits, unless it says otherwise. */
function checkSettings({ check, run, on = 'PostToolUse' }: HookSpec, place: Locate, problems: Problems): HookSettings {
  if (!check) return {}
  const refuse = (message: string, next: string): void => problems.refuse(place('check'), message, next)
  const events = listOf(on) ?? []
  if (run) refuse('a handler has either `check` or `run`.', 'Keep one of the two.')
  if (!passesFilesSafely(check)) {
    const message = "{files} must be a word of its own: here a shell would read the files' names as code."
    refuse(message, 'Write it like `ruff check {files}`, or put the rest in a script.')
  }
  if (takesFiles(check) && events.some((event) => event !== 'PostToolUse'))
    refuse(
      '{files} stands for the files of an edit, which only PostToolUse has.',
      'Remove {files}, or the other events.',
    )
  return {
    run: check,
    check: true,
    on: events,
    ...(events.includes('PostToolUse') && { tools: { PostToolUse: ['edit'] } }),
  }
}

/** Only the keys that the spec sets, so that it can be laid over an inherited handler. */
export function hookSettings(spec: HookSpec, place: Locate, problems: Problems): HookSettings {
  const { on, tools, paths, agents, timeout, check: _check, native, ...plain } = spec
  if (native && !spec.run)
    problems.refuse(place('native'), 'only a `run:` handler can have `native` keys.', 'Remove them.')
  problems.checkAgentsOf(spec, place)
  const blocking = on && Array.isArray(spec.blocks) ? spec.blocks : []
  blocking.forEach((event, index) => {
    if (listOf(on)?.includes(event)) return
    problems.refuse(
      place('blocks', index),
      `\`blocks\` names ${event}, which is not in \`on\`.`,
      'Add it there, or remove it.',
    )
  })
  refuseSecret({ ...spec, cases: [], native: {} }, place, problems)
  spec.cases?.forEach(({ shell, edit, read }, index) => {
    if ([shell, edit, read].filter(Boolean).length === 1) return
    problems.refuse(place('cases', index), 'a case is one call.', 'Give it one of `shell`, `edit` and `read`.')
  })
  return {
    ...(plain as HookSettings),
    ...checkSettings(spec, place, problems),
    ...nativeIn(native, (...at) => place('native', ...at), problems),
    ...(on && { on: unique(listOf(on) ?? []) }),
    ...(tools && {
      tools: typeof tools === 'string' || Array.isArray(tools) ? listOf(tools) : mapValues(tools, listOf),
    }),
    ...(paths && { paths: listOf(paths) }),
    ...(agents && { agents: listOf(agents) }),
    ...(timeout && { timeout: milliseconds(timeout) }),
  }
}

/** Under `native` these would start or reach something other than what kit.yaml shows, and a policy judges. */
export const STARTING_KEYS = ['command', 'args', 'url', 'httpUrl', 'serverUrl']

function refuseOtherStart({ native = {}, url }: ServerSpec, place: Locate, problems: Problems): void {
  for (const [agent, keys] of Object.entries(native)) {
    for (const key of STARTING_KEYS.filter((one) => ![undefined, null, url].includes(keys[one] as string))) {
      const next = 'Set it on the server itself, or add a second server with its own `agents`.'
      problems.refuse(place('native', agent, key), `\`native\` cannot change a server's "${key}".`, next)
    }
  }
}

export const TOOL_NAME = /^[\w.-]{1,128}$/

function refuseToolNames(spec: ServerSpec, place: Locate, problems: Problems): void {
  for (const key of ['tools', 'disabledTools'] as const) {
    const index = spec[key]?.findIndex((tool) => !TOOL_NAME.test(tool)) ?? -1
    if (index >= 0) problems.refuse(place(key, index), 'this is not the name of a tool.', 'Name each tool in full.')
  }
}

export function serverSettings(spec: ServerSpec, place: Locate, problems: Problems): Omit<Server, 'name' | 'from'> {
  const { command, args, env, url, headers, approval, agents } = spec
  problems.checkAgentsOf(spec, place)
  refuseSecret({ ...spec, native: {} }, place, problems)
  refuseOtherStart(spec, place, problems)
  refuseToolNames(spec, place, problems)
  if (/^\w+:\/\/[^/@]*:(?!\$\{)[^/@]+@/.test(url ?? '')) {
    problems.refuse(place('url'), 'this URL holds a password.', 'Send it in `headers`, as a "${NAME}" reference.')
  }
  const misplaced = (url ? (['command', 'args', 'env', 'cwd'] as const) : (['headers'] as const)).find(
    (key) => spec[key],
  )
  if (misplaced || !(command ?? url)) {
    const message = 'a server has either `command` (with `args`, `env` and `cwd`) or `url` (with `headers`).'
    problems.refuse(misplaced ? place(misplaced) : place(), message, 'Give it one of the two.')
  }
  return {
    command,
    args: args?.map(String),
    env: env && mapValues(env, String),
    url,
    headers: headers && mapValues(headers, String),
    approval,
    agents: listOf(agents),
    sse: (!!url && spec.type === 'sse') || undefined,
    cwd: spec.cwd,
    timeout: spec.timeout === undefined ? undefined : milliseconds(spec.timeout),
    tools: spec.tools,
    disabledTools: spec.disabledTools,
    ...nativeIn(spec.native, (...at) => place('native', ...at), problems),
  }
}
