// `native` on the parts that no adapter writes one by one: handlers, skills and rules.
import type { Layout, Placement } from '../../adapters/adapter.ts'
import { type Entry, fileEntry } from '../../adapters/entries.ts'
import { INLINE_SHELL } from '../../adapters/formats/commands.ts'
import { lostKeys } from '../../adapters/formats/native.ts'
import type { Target } from '../../adapters/index.ts'
import { targetIds } from '../../adapters/index.ts'
import { worst } from '../../adapters/support.ts'
import { degraded, type Gap, missing } from '../../kit/gap.ts'
import { fieldsOf, readFrontmatter, withFields, withFrontmatter } from '../../kit/load/frontmatter.ts'
import { type KitFiles, type LoadedHook, modeFor, type Rule, reaches, type Skill } from '../../kit/model.ts'
import { type HasNative, ownEventOf } from '../../kit/native.ts'
import { kitFile, mapValues } from '../../kit/text.ts'
import type { Payload } from '../../system/values.ts'
import type { CompiledHandler } from './handlers.ts'
import type { Wishes } from './wishes.ts'

/** The keys of all the agents that read one file. Undefined takes a key out. */
function keysFor({ native = {} }: HasNative, agents: string[]): Payload {
  return mapValues(Object.assign({}, ...agents.toReversed().map((id) => native[id])), (value) => value ?? undefined)
}

/** Why the agent cannot run the handler by itself, and what to do about that. */
function whyNotDirect(hook: LoadedHook, compiled: CompiledHandler | undefined, { adapter }: Target): string[] {
  if (hook.paths || modeFor(hook, adapter.id) === 'warn')
    return ["only kit's run time knows `paths` and `mode`", 'Remove those, or `native`.']
  if (!adapter.registerOwn) return [`${adapter.name} runs no command as a hook`, 'Remove them.']
  const isCopied = Object.keys(compiled?.files ?? {}).length > 0
  return isCopied
    ? ["its program is another kit's, which only kit's run time can start", 'Copy it into the project.']
    : []
}

/** Without `entries`, the run time runs the handler. */
function ownPlacement(
  hook: LoadedHook,
  compiled: CompiledHandler | undefined,
  target: Target,
  layout: Layout,
): Partial<Placement> {
  const { adapter } = target
  const own = hook.native?.[adapter.id]
  const ownEvent = ownEventOf(hook, adapter.id)
  if (hook.on.length === 0 && !ownEvent)
    return { entries: [], gap: missing("It is written for another agent's own event.", 'List that agent in `agents`.') }
  if (!own || (!adapter.registerOwn && Object.keys(own).length === 0))
    return { gap: worst([...lostKeys(beyondOptions(hook), adapter), ...secondRun(hook, target, layout)]) }
  const limit = whyNotDirect(hook, compiled, target)
  const entries = limit.length === 0 && adapter.registerOwn?.(hook, layout)
  if (entries) return { entries }
  const [why = `${adapter.name} would misread its text, such as a URL`, remedy = 'Move that into a script.'] = limit
  const reason = `Its \`native\` keys are not used: ${why}.`
  return ownEvent ? { entries: [], gap: missing(reason, remedy) } : { gap: degraded(reason, remedy) }
}

/** A `run:` handler with keys for an agent is registered there by itself. Returns the handlers as the run time has them. */
export function placeOwnHooks(
  hooks: LoadedHook[],
  compiled: Map<string, CompiledHandler>,
  served: [Target, Layout][],
  wishes: Wishes,
): LoadedHook[] {
  return hooks.map((hook) => {
    if (!hook.native) return hook
    const item = `hooks/${hook.name}`
    const reached = served.filter(([{ adapter }]) => reaches(hook, adapter.id))
    const dispatched = reached.filter(([target, layout]) => {
      const { id } = target.adapter
      const { entries, gap } = ownPlacement(hook, compiled.get(hook.name), target, layout)
      if (entries) wishes.add(entries, item, [id])
      wishes.gap(gap, item, id)
      return !entries
    })
    return { ...hook, agents: targetIds(dispatched.map(([target]) => target)) }
  })
}

/** Without the keys that the run time honours in every agent, through the handler's `options`. */
function beyondOptions({ native = {}, options = {} }: LoadedHook): HasNative {
  const honoured = {
    matcher: null,
    ...(Boolean(options.if) && { if: null }),
    ...(Boolean(options.async) && { async: null, asyncRewake: null }),
  }
  return { native: mapValues(native, (keys) => ({ ...keys, ...honoured })) }
}

function secondRun(hook: LoadedHook, { adapter: { guest, name, id } }: Target, { served }: Layout): Gap[] {
  const host = guest?.of ?? ''
  if (!served.includes(host) || !reaches(hook, host) || !hook.native?.[host]) return []
  return [
    degraded(
      `${name} also runs the hooks of ${host}, so it may run this one twice.`,
      `Take ${id} out of its \`agents\`.`,
    ),
  ]
}

/** The files of a skill for the agents that share one folder. */
export function skillFor(skill: Skill, files: KitFiles, agents: string[]): KitFiles {
  if (!skill.native) return files
  const frontmatter = readFrontmatter('SKILL.md', `${files['SKILL.md']?.bytes}`)
  const fields = { native: undefined, agents: undefined, ...keysFor(skill, agents), savedIn: undefined }
  return { ...files, 'SKILL.md': kitFile(withFields(frontmatter, fields)) }
}

/** The keys of a skill that do something in one agent and are passed over in the others. */
const ACTING = ['allowed-tools', 'disallowed-tools', 'model', 'effort', 'context', 'agent', 'hooks']
const MAY_ACT = new RegExp(`^(?:${ACTING.join('|')}):|!\`|\`!`, 'm')

/** Gives, for an agent, what it does not get of the skill. */
export function skillGaps(skill: Skill): (target: Target) => Gap[] {
  const text = `${skill.files['SKILL.md']?.bytes}`
  const mayAct = MAY_ACT.test(text)
  const fields = mayAct ? fieldsOf(text) : {}
  const acting = ACTING.filter((key) => fields[key] && fields[key] !== 'inherit')
  const hasShell = mayAct && text.search(INLINE_SHELL) >= 0
  return ({ adapter }) => {
    const { takes = [] } = adapter.skills
    if (takes === 'all') return lostKeys(skill, adapter)
    const reason = `${adapter.name} does not run a skill's inline shell: the model sees only the command.`
    return [
      ...(hasShell ? [degraded(reason, 'Have the text tell the model what to run.')] : []),
      ...lostKeys(
        skill,
        adapter,
        acting.filter((key) => !takes.includes(key)),
      ),
    ]
  }
}

/** Line by line, because the frontmatter of some agents' rules is not YAML. */
export function ruleFor(rule: Rule, entry: Entry, agents: string[]): Entry {
  const keys = keysFor(rule, agents)
  if (entry.kind !== 'file' || Object.keys(keys).length === 0) return entry
  const [, head = '', body] = /^(?:---\n(.*?\n)---\n)?(.*)$/s.exec(`${entry.file.bytes}`) ?? []
  const kept = head.split(/^(?=[\w-]+:)/m).filter((lines) => !Object.hasOwn(keys, lines.split(':')[0] ?? ''))
  const added = withFrontmatter(keys, '').replace(/^---\n(\{\}\n)?|---\s*$/g, '')
  return fileEntry(entry.path, `---\n${kept.join('')}${added}---\n${body}`)
}

/** `withFile` lists the agents that get the rule as a file of its own. */
export function ruleGap(rule: Rule, withFile: string[], { adapter }: Target): Gap | undefined {
  const isUnused = Object.keys(rule.native?.[adapter.id] ?? {}).length > 0 && !withFile.includes(adapter.id)
  const reason = `Its \`native\` keys are not used: ${adapter.name} gets this rule as text, not as a file of its own.`
  return isUnused ? degraded(reason, 'Remove them, or give the rule `paths`.') : worst(lostKeys(rule, adapter))
}
