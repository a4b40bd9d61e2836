// What subagents and commands have in common. Most agents keep them as Markdown with frontmatter.

import type { JsonMap } from '@iarna/toml'
import stringify from '@iarna/toml/stringify.js'
import { degraded, type Gap, toAccept } from '../../kit/gap.ts'
import { withFrontmatter } from '../../kit/load/frontmatter.ts'
import { Problems } from '../../kit/load/problems.ts'
import { type Prompt, sharedKeys, typedFields } from '../../kit/load/prompts.ts'
import { type Command, reaches, type Subagent } from '../../kit/model.ts'
import type { Payload } from '../../system/values.ts'
import { asStored } from '../../system/values.ts'
import type { Layout, Placement } from '../adapter.ts'
import { type Entry, fileEntry } from '../entries.ts'
import { type Found, frontmatterOf, type HandMade, nameBelow, type Reader } from '../importer.ts'
import type { Place } from '../places.ts'
import type { Self } from '../self.ts'
import { worst } from '../support.ts'
import { folderFor, lostKeys, nativeFor, withNative } from './native.ts'

type Placer<Item> = (item: Item, layout: Layout) => Placement

export interface PromptForm<Item> {
  folder: Place
  /** Other folders that it reads them from. */
  alsoIn?: Place[]
  /** Default: `.md`. */
  ending?: string
  /** In a TOML file, the key that holds the text. In Markdown that is the body, which `native` calls `prompt`. */
  textKey?: string
  /** Of a kit's further frontmatter, what it takes as it is written. */
  takes?: 'all' | string[]
  /** Why every one of them is `degraded`. `{name}` stands for the agent's name. */
  caveat?: string
  /** Its files have no frontmatter. */
  bare?: true
  /** For a form that is more than one file. `path` is where that file would go. */
  entries?(keys: Payload, item: Item, path: string, self: Self): Entry[]
  /** It reads those of this agent too, so where that one gets the item it needs no other. */
  sharedWith?: { id: string; place?: Placer<Item> }
  /** Set where people keep none in this folder. */
  notImported?: true
  /** In place of the reader that follows from the form. */
  read?: Reader
}

/** An item in one agent's terms. */
export interface Translation {
  keys: Payload
  text: string
  /** The fields that `keys` stand for. */
  covered: string[]
  gaps: Gap[]
  limit?: Placement['limit']
  /** The agent does not get the item. */
  isWithheld?: boolean
}

/** Both directions between a kit's form of one part and an agent's. */
export interface Translator<Item> {
  part: 'subagents' | 'commands'
  form: PromptForm<Item>
  load(prompt: Prompt, problems: Problems): Item
  /** Without a layout, only the keys and the text are wanted. */
  toAgent(item: Item, layout?: Layout): Translation
  /** The nearest frontmatter and text of a kit. */
  toKit(keys: Payload, text: string): { data: Payload; body: string }
}

const takenBy = ({ takes = [] }: PromptForm<never>, fields: Payload = {}): Payload =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => takes === 'all' || takes.includes(key)))

/** All that the agent's file holds, the text too, before `native`. */
function documentOf<Item extends Subagent | Command>({ form, toAgent }: Translator<Item>, item: Item, layout?: Layout) {
  const { keys, text, covered, ...rest } = toAgent(item, layout)
  const taken = takenBy(form as PromptForm<never>, item.fields)
  const document = { ...(!form.bare && asStored({ ...keys, ...taken, ...asStored(keys) })), [textKeyOf(form)]: text }
  const lost = Object.entries(item.fields ?? {}).flatMap(([key, value]) =>
    key in taken || covered.includes(key) || value === 'inherit' || value === false ? [] : key,
  )
  return { document, lost, ...rest }
}

const textKeyOf = ({ textKey = 'prompt' }: { textKey?: string }): string => textKey

export function fileText(form: Pick<PromptForm<never>, 'ending' | 'textKey' | 'bare'>, document: Payload): string {
  if (form.ending === '.toml') return stringify(document as JsonMap)
  const { [textKeyOf(form)]: text = '', ...keys } = document
  return Object.keys(keys).length > 0 ? withFrontmatter(keys, `${text}`) : `${text}\n`
}

export function promptPlacer<Item extends Subagent | Command>(translator: Translator<Item>, self: Self): Placer<Item> {
  const { form } = translator
  const { folder, ending = '.md', sharedWith: other } = form
  return (item, layout) => {
    const { document, lost, gaps, limit, isWithheld } = documentOf(translator, item, layout)
    const own = item.native?.[self.id]
    const remedy = toAccept(`${translator.part}/${item.name}@${self.id}`)
    if (form.caveat) gaps.push(degraded(form.caveat.replaceAll('{name}', self.name), remedy))
    const gap = worst([...gaps, ...lostKeys(item, self, lost)])
    if (isWithheld) return { entries: [], gap }
    if (!own && other?.place && layout.served.includes(other.id) && reaches(item, other.id))
      return { entries: other.place(item, layout).entries, gap }
    const keys = withNative(document, { ...own, savedIn: null, savedAs: null })
    const path = `${folderFor(self.path(folder), item, self)}/${own?.savedAs ?? item.name}${ending}`
    return { entries: form.entries?.(keys, item, path, self) ?? [fileEntry(path, fileText(form, keys))], gap, limit }
  }
}

function savedDocument(form: PromptForm<never>, file: string, project: HandMade): Payload {
  if (form.ending === '.toml') return project.data(file)
  if (form.bare) return { [textKeyOf(form)]: project.text(file) }
  const frontmatter = frontmatterOf(file, project)
  return { ...typedFields(file, frontmatter), [textKeyOf(form)]: frontmatter.body }
}

/** What the kit's keys do not give back goes under `native`, so the agent gets its file again with every key. */
export function promptReader<Item extends Subagent | Command>(translator: Translator<Item>, self: Self): Reader {
  const { part, form, load, toKit } = translator
  const textKey = textKeyOf(form)
  const ending = /\.\w+$/.exec(form.ending ?? '.md')?.[0] ?? ''

  function read(folder: string, file: string, project: HandMade): Found[] {
    const { [textKey]: saved, ...keys } = savedDocument(form as PromptForm<never>, file, project)
    if (typeof saved !== 'string') return [{ file, reason: `it has no \`${textKey}\`.` }]
    const stem = nameBelow(folder, file).replace(/\.agent$/, '')
    const name = part === 'subagents' && /^[\w-]+$/.test(`${keys.name ?? ''}`) ? `${keys.name}` : stem
    if (/^readme$/i.test(name)) return []
    const nearest = toKit(keys, saved.trim())
    const shared = takenBy(form as PromptForm<never>, sharedKeys(part, keys))
    const data = asStored({ description: keys.description, ...shared, ...nearest.data })
    const item = load({ item: { name, from: '' }, file, data, body: nearest.body }, new Problems([]))
    const native = nativeFor({ ...keys, [textKey]: saved.trim() }, documentOf(translator, item).document, self)
    return [{ part, file, name, data: { ...data, ...(native && { native }) }, body: nearest.body }]
  }

  return (main, project) =>
    [main, ...(form.alsoIn ?? []).map((place) => self.path(place))].flatMap((folder) =>
      project.files(folder).flatMap((file) => (file.toLowerCase().endsWith(ending) ? read(folder, file, project) : [])),
    )
}
