// The entries of `required`, and what their `adjustable` lets a kit further down do.
import { suggest } from '../nearest.ts'
import { listOf } from '../text.ts'
import type { Layer } from './layer.ts'
import type { FileAndLine, Problems } from './problems.ts'
import type { HookSettings } from './specs.ts'

export interface Requirement {
  item: string
  adjustable: string[]
  place(): FileAndLine
}

const HANDLER_KEYS = [
  'options',
  'mode',
  'timeout',
  'paths',
  'tools',
  'programs',
  'agents',
  'on',
  'blocks',
  'description',
  'cases',
]

const KEYS: Record<string, string[]> = { hooks: HANDLER_KEYS, permissions: ['mode', 'agents'] }

export function requirementsOf({ manifest, place }: Layer): Requirement[] {
  const given = manifest.required ?? []
  return (Array.isArray(given) ? given : [given]).flatMap((entry, index) => {
    const { item, adjustable } = typeof entry === 'string' ? { item: entry } : entry
    return { item, adjustable: listOf(adjustable) ?? [], place: () => place('required', index) }
  })
}

export function checkAdjustable(
  item: string,
  adjustable: string[],
  place: () => FileAndLine,
  problems: Problems,
): void {
  const known = [...(KEYS[`${item.split('/')[0]}`] ?? []), 'accept']
  for (const key of adjustable) {
    if (!known.includes(key.replace(/^options\..+/, 'options')))
      problems.refuse(place(), `${item} has no "${key}" to adjust.`, suggest(key, known))
  }
}

/** What an adjustment sets, in the words of `adjustable`. */
export function keysSetBy({ options = {}, ...settings }: HookSettings): string[] {
  const given = Object.entries(settings).flatMap(([key, value]) => (value === undefined ? [] : key))
  return [...given, ...Object.keys(options).map((option) => `options.${option}`)]
}

export function mayAdjust(adjustable: string[], keys: string[] | undefined): boolean {
  const isListed = (key: string): boolean =>
    adjustable.some((listed) => key === listed || (listed === 'options' && key.startsWith('options.')))
  return adjustable.length > 0 && keys?.every(isListed) === true
}
