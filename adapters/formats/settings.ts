// An agent's settings files: what makes it refuse one, and the switches that turn a part of the kit off.
// Audit looks at those that a project commits, doctor at all the others, and verify copies the project's.

import { join } from 'node:path'
import { degraded, type Gap, missing } from '../../kit/gap.ts'
import type { Leniency } from '../../kit/json.ts'
import { PARTS, type Part } from '../../kit/parts.ts'
import { itemsOf, type Payload, recordOf } from '../../system/values.ts'
import type { ConfigGap, Layout } from '../adapter.ts'
import { type Check, type Machine, problem, turnedOff } from '../doctor.ts'
import { managedPath, type Place, type Scope, userPath } from '../places.ts'
import type { CopiedConfig } from '../rehearsal.ts'
import type { Self } from '../self.ts'
import { jsonError } from './json-error.ts'
import { valuesAt } from './keys.ts'
import { firstMistake, type Mistake, type Shapes } from './shapes.ts'

/** `personal` is an uncommitted file in the project, and `repository` one at the root of the main checkout. */
type Level = Scope | 'personal' | 'repository'

export interface Switch {
  /** Default: `hooks`. */
  part?: Part
  /** With dots between the steps. Of several names for it, the first that is set counts. */
  keys: string[]
  /** The value that turns the part off, or the member of a list that does. */
  off: boolean | ((member: string, project: string, self: Self) => boolean)
  /** It counts in every file. Otherwise the first file that sets it decides. */
  inAnyFile?: true
  onlyAt?: Level
  /** For a switch that leaves the part working: what it costs. */
  loss?: string
}

export interface SettingsForm {
  /** The files of this form, strongest first. */
  files: [Level, Place][]
  /** What it does with a file that has a mistake. Undefined where that is not known. */
  onMistake?: 'does not start' | 'discards' | 'may discard'
  /** What it takes beyond plain JSON. */
  takes?: Leniency & { bom?: true }
  shapes?(version: string | undefined): Shapes
  /** Any other mistake. */
  mistake?(values: Payload, text: string): Mistake | undefined
  switches?: Switch[]
  /**
   * What verify's copy keeps: these keys, everything, or all but the keys that the function names.
   * Whatever starts a program, holds a credential or picks a model must go.
   */
  copy: string[] | 'whole' | CopiedConfig['drop']
}

interface Contents {
  file: string
  text: string | undefined
  /** Undefined if it cannot be parsed. */
  values: Payload | undefined
  hasBom?: boolean
}

function syntaxMistake({ takes = {} }: SettingsForm, { file, text, hasBom }: Contents): Mistake | undefined {
  if (file.endsWith('.toml')) return undefined
  if (hasBom && !takes.bom) return { why: 'the text starts with a byte-order mark', line: 1 }
  const line = jsonError(text, takes)
  if (!line) return undefined
  if (!takes.comments) return { why: 'the text is not plain JSON (a comment or a trailing comma is enough)', line }
  const isComma = line !== jsonError(text, { comments: true, trailingCommas: true })
  return { why: isComma ? 'there is a trailing comma' : 'the text is not valid JSON', line }
}

function mistakeIn(form: SettingsForm, contents: Contents, version: string | undefined): Mistake | undefined {
  const { file, text, values } = contents
  if (!form.onMistake || text === undefined) return undefined
  const syntax = syntaxMistake(form, contents)
  if (syntax) return syntax
  if (!values && text.trim() && form.onMistake === 'does not start')
    return { why: `the text is not valid ${file.endsWith('.toml') ? 'TOML' : 'JSON'}` }
  return firstMistake(values, form.shapes?.(version) ?? {}) ?? form.mistake?.(values ?? {}, text)
}

const fixing = (line: number | undefined): string => (line ? `Fix line ${line}.` : 'Fix that file.')

/** An agent that does not start lacks every part of the kit. */
export function stopsAgent(file: string, line: number | undefined, gap: Gap): ConfigGap[] {
  return PARTS.map((part) => ({ part, file, line, ...gap }))
}

/** Undefined where the file does not set the switch. `member` is the one that turns it off, in a list. */
function stateOf(
  { keys, off }: Switch,
  values: Payload | undefined,
  self: Self,
  project = '',
): { key: string; at: string[]; isOff: boolean; member?: number } | undefined {
  const [at, value] =
    keys
      .flatMap((one) => valuesAt(values, one))
      .find(([, one]) => (typeof off === 'boolean' ? typeof one === 'boolean' : one)) ?? []
  if (!at) return undefined
  const key = at.join('.')
  if (typeof off === 'boolean') return { key, at, isOff: value === off }
  const member = itemsOf(value).findIndex((one) => off(`${one}`, project, self))
  return { key, at, isOff: member >= 0, member }
}

function switchGaps(one: Switch, file: string, { project }: Layout, self: Self): ConfigGap[] {
  const state = stateOf(one, project.data(file), self)
  if (!state?.isOff || (one.onlyAt ?? 'project') !== 'project') return []
  const { key, at, member } = state
  const { part = 'hooks', off, loss } = one
  const place = {
    part,
    file,
    line: project.lineOf(file, [...at, ...(member === undefined ? [] : [member])]),
  }
  if (member !== undefined)
    return [{ ...place, ...missing(`${file} turns the kit's ${part} off in ${key}.`, 'Take that entry off the list.') }]
  if (loss) return [{ ...place, ...degraded(`${file} sets ${key} to ${off}, so ${loss}.`, `Set it to ${!off}.`) }]
  return [{ ...place, ...missing(`${file} sets ${key} to ${off}.`, 'Remove that key.') }]
}

function fileGaps(form: SettingsForm, file: string, layout: Layout, self: Self): ConfigGap[] {
  const { project, version } = layout
  const { name } = self
  const contents = { file, text: project.text(file), values: project.data(file), hasBom: project.hasBom(file) }
  const mistake = mistakeIn(form, contents, version)
  if (!mistake) return (form.switches ?? []).flatMap((one) => switchGaps(one, file, layout, self))
  const { why, at } = mistake
  const line = at ? project.lineOf(file, at) : mistake.line
  if (form.onMistake === 'does not start')
    return stopsAgent(file, line, missing(`${name} does not start: in ${file}, ${why}.`, fixing(line)))
  const gap = form.onMistake === 'discards' ? missing : degraded
  return [{ part: 'hooks', file, line, ...gap(`${name} ${form.onMistake} all of ${file}: ${why}.`, fixing(line)) }]
}

/** For audit. */
export function settingGaps(form: SettingsForm, layout: Layout, self: Self): ConfigGap[] {
  return form.files.flatMap(([level, place]) =>
    level === 'project' ? fileGaps(form, self.path(place), layout, self) : [],
  )
}

export function locate(level: Level, place: Place, machine: Machine, self: Self): string | undefined {
  const { project, gitRoot, mainCheckout, platform } = machine
  if (level === 'user') return userPath(self.folders, place, machine)
  if (level === 'managed') return managedPath(self.folders, place, platform)
  return join(level === 'repository' ? (mainCheckout ?? gitRoot ?? project) : project, self.path(place))
}

interface Layer {
  level: Level
  file: string
  values: Payload
  mistake?: Mistake
}

/** The files of this form on this machine, strongest first. */
export function layersOf(form: SettingsForm, machine: Machine, self: Self): Layer[] {
  return form.files.flatMap(([level, place]) => {
    const file = locate(level, place, machine, self)
    if (!file) return []
    const values = machine.data(file)
    const line = machine.errorLine(file)
    const mistake = mistakeIn(
      form,
      { file, text: machine.text(file), values: line ? undefined : values },
      machine.version,
    )
    return { level, file, values, mistake: mistake && { line, ...mistake } }
  })
}

/** For doctor: the user's own files that keep the agent from starting. */
export function startChecks(form: SettingsForm, machine: Machine, self: Self): Check[] {
  return layersOf(form, machine, self).flatMap(({ level, file, mistake }) =>
    mistake && level !== 'project' && form.onMistake === 'does not start'
      ? problem(
          'settings',
          `It cannot start: in ${[file, mistake.line ?? []].flat().join(':')}, ${mistake.why}.`,
          fixing(mistake.line),
        )
      : [],
  )
}

/** Each setting in force that turns our hooks off, in a file of any level. */
export function offSwitches(form: SettingsForm, machine: Machine, self: Self): (Layer & { key: string })[] {
  const layers = layersOf(form, machine, self)
  const ofHooks = (form.switches ?? []).filter(({ part = 'hooks' }) => part === 'hooks')
  return ofHooks.flatMap((one) => {
    const setting = layers
      .filter(({ level, mistake }) => !mistake && (one.onlyAt ?? level) === level)
      .flatMap((layer) => {
        const state = stateOf(one, layer.values, self, machine.project)
        return state ? { ...layer, ...state } : []
      })
    return (one.inAnyFile ? setting : setting.slice(0, 1)).filter(({ isOff }) => isOff)
  })
}

/** For doctor: what turns the hooks off, outside the files that the project commits. */
export function switchChecks(form: SettingsForm, machine: Machine, self: Self): Check[] {
  const layers = layersOf(form, machine, self)
  const discarded = layers.flatMap(({ level, file, mistake }) =>
    mistake && level === 'personal'
      ? problem('settings', `It discards ${file}: ${mistake.why}.`, fixing(mistake.line))
      : [],
  )
  const switched = offSwitches(form, machine, self).flatMap(({ level, file, key }) => {
    if (level === 'project') return []
    const check = turnedOff(file, key)
    return level === 'managed' ? { ...check, fix: 'Ask whoever manages this machine to remove it.' } : check
  })
  return [...switched, ...discarded]
}

/** The keys of `values` that are none of `kept`, nor on the way to one. */
function allBut(kept: string[], values: Payload, at: string[] = []): string[][] {
  return Object.entries(values).flatMap(([name, value]) => {
    const key = [...at, name].join('.')
    if (!name.includes('.') && kept.includes(key)) return []
    return kept.some((one) => one.startsWith(`${key}.`))
      ? allBut(kept, recordOf(value), [...at, name])
      : [[...at, name]]
  })
}

/** For verify. */
export function copiedConfigs(forms: SettingsForm[], self: Self): CopiedConfig[] {
  return forms.flatMap(({ files, copy }) => {
    const drop: CopiedConfig['drop'] =
      typeof copy === 'function' ? copy : (values) => (copy === 'whole' ? [] : allBut(copy, values))
    return files.flatMap(([level, place]) =>
      level === 'project' || level === 'personal' ? { path: self.path(place), drop } : [],
    )
  })
}
