import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../system/values.ts'
import { isSpent } from './bracket-edit.ts'
import { attachTraces, type Brackets, collectTraces } from './brackets.ts'
import { type Editor, refusalAt, type SourceText, type Table } from './format.ts'
import type { BracketLayout } from './items.ts'
import { appendInline, findInline, hasInline, removeInline, setInline } from './toml-inline.ts'
import { isPair, type Pair, type TomlLine, TomlLines, type TomlSection } from './toml-lines.ts'
import { tomlOffset } from './toml-read.ts'
import { INLINE } from './toml-render.ts'
import type { Path, Traces } from './types.ts'
import { childOf, describePath, samePath, startsWith } from './values.ts'

/** A `key = value` line, and the part of a path that lies inside its value. */
interface Holder {
  section: TomlSection
  pair: Pair
  inside: Path
}

export class TomlEditor implements Editor {
  private readonly source: SourceText
  private readonly file: TomlLines
  private readonly layout: BracketLayout

  constructor(source: SourceText, traces: Traces) {
    this.source = source
    this.file = new TomlLines(source)
    this.layout = { ...INLINE, eol: this.file.eol }
    for (const at of traces.containers ?? []) {
      const section = this.sectionAt(at)
      if (section?.header) section.created = true
    }
    // An inline table is never ours: missing parents become parts of a dotted key.
    const containers = traces.containers?.filter((at) => this.bracketsAt(at)?.list)
    attachTraces({ ...traces, containers }, (at) => this.bracketsAt(at))
  }

  set(at: Path, value: unknown, old: unknown): void {
    // Emptied key by key, a table with no header or braces of its own would vanish. A list's item always has them.
    if (isRecord(old) && isRecord(value) && (Object.keys(value).length > 0 || typeof at.at(-1) === 'number')) {
      this.update(at, value, old)
      return
    }
    const holder = this.holderOf(at)
    if (holder?.inside.length) setInline(holder.pair.value, holder.inside, value, this.layout)
    else if (holder) this.file.replaceValue(holder.section, holder.pair, value)
    else {
      if (old !== undefined) this.drop(at)
      this.add(at, value)
    }
  }

  append(at: Path, value: unknown): void {
    const isNew = !this.has(at)
    // People add to a list of tables by headers, which they could not do to one in brackets.
    if (isRecord(value) && !this.holderOf(at) && at.every((key) => typeof key === 'string')) {
      this.addListedTable(at, value)
      return
    }
    if (isNew) this.set(at, [], undefined)
    const holder = this.holderOf(at)
    if (!holder) {
      const message = `${describePath(at)} is a list of [[tables]], to which kit cannot add this`
      throw refusalAt(this.source, tomlOffset(this.source, at), message, 'Write it as one list in brackets.')
    }
    appendInline(holder.pair.value, holder.inside, value, this.layout)
    if (isNew) (this.bracketsAt(at) as Brackets).created = true
  }

  remove(at: Path): Path {
    this.drop(at)
    this.renumberAfter(at)
    const list = typeof at.at(-1) === 'number' && this.bracketsAt(at.slice(0, -1))
    if (list && isSpent(list)) return this.remove(at.slice(0, -1))
    // A table that only dotted keys or sub-table headers spell out ends with the last of them.
    let gone = at
    while (gone.length > 1 && !this.has(gone.slice(0, -1))) gone = gone.slice(0, -1)
    return gone
  }

  print(): string {
    return this.file.print()
  }

  traces(): Required<Traces> {
    const traces: Required<Traces> = { containers: [], separators: {} }
    for (const { path, created, lines } of this.file.sections) {
      if (created && lines.some(isPair)) traces.containers.push(path)
      for (const line of lines) {
        if (isPair(line) && line.value.opened) collectTraces(line.value, [...path, ...line.keys], traces)
      }
    }
    return traces
  }

  /** Key by key, so that the table keeps its place, spelling and comments. */
  private update(at: Path, value: Table, old: Table): void {
    for (const [key, child] of Object.entries(value)) {
      if (!isDeepStrictEqual(child, childOf(old, key))) this.set([...at, key], child, childOf(old, key))
    }
    for (const key of Object.keys(old)) if (!Object.hasOwn(value, key)) this.drop([...at, key])
  }

  private add(at: Path, value: unknown): void {
    const parent = at.slice(0, -1)
    // A header cannot say which item of a `[[list]]` it is under.
    const canHaveHeader = at.every((key) => typeof key === 'string')
    if (isRecord(value) && canHaveHeader) {
      this.addTable(at, value)
      return
    }
    const above = this.sectionsAbove(parent)
    for (const section of above) {
      const dotted = parent.slice(section.path.length)
      const sibling = section.lines.findLast((line) => isPairUnder(line, dotted))
      if (sibling || dotted.length === 0) {
        this.file.addPair(section, at.slice(section.path.length), value, sibling)
        return
      }
    }
    const host = canHaveHeader ? Object.assign(this.file.addSection(parent), { created: true }) : above[0]
    if (host) this.file.addPair(host, at.slice(host.path.length), value)
  }

  private addTable(at: Path, table: Table): void {
    const entries = Object.entries(table)
    const section = this.file.addSection(at)
    for (const [key, child] of entries) if (!isRecord(child)) this.file.addPair(section, [key], child)
    for (const [key, child] of entries) if (isRecord(child)) this.addTable([...at, key], child)
  }

  private addListedTable(list: Path, table: Table): void {
    const members = this.file.sections.filter(({ path }) => samePath(path.slice(0, -1), list))
    const section = this.file.addSection([...list, members.length])
    for (const [key, child] of Object.entries(table)) this.file.addPair(section, [key], child)
  }

  private drop(at: Path): void {
    const holder = this.holderOf(at)
    if (holder?.inside.length) {
      removeInline(holder.pair.value, holder.inside, this.layout)
      return
    }
    for (const section of this.file.sections.filter(({ path }) => startsWith(path, at))) this.file.dropSection(section)
    for (const section of this.sectionsAbove(at)) {
      const unwanted = (line: TomlLine): boolean => isPairUnder(line, at.slice(section.path.length))
      if (section.lines.some(unwanted)) this.file.dropPairs(section, unwanted)
    }
  }

  private renumberAfter(removed: Path): void {
    const depth = removed.length - 1
    const index = removed[depth]
    if (typeof index !== 'number') return
    const list = removed.slice(0, depth)
    for (const section of this.file.sections) {
      const own = Number(section.path[depth])
      if (own > index && startsWith(section.path, list)) section.path = section.path.with(depth, own - 1)
    }
  }

  private has(at: Path): boolean {
    if (this.file.sections.some(({ path }) => startsWith(path, at))) return true
    const holder = this.holderOf(at)
    if (holder?.inside.length) return hasInline(holder.pair.value, holder.inside, this.layout)
    return this.sectionsAbove(at).some(({ path, lines }) =>
      lines.some((line) => isPairUnder(line, at.slice(path.length))),
    )
  }

  private sectionAt(at: Path): TomlSection | undefined {
    return this.file.sections.find(({ path }) => samePath(path, at))
  }

  /** The sections whose keys can reach `at`, innermost first. */
  private sectionsAbove(at: Path): TomlSection[] {
    return this.file.sections.filter(({ path }) => startsWith(at, path)).sort((a, b) => b.path.length - a.path.length)
  }

  private holderOf(at: Path): Holder | undefined {
    for (const section of this.sectionsAbove(at)) {
      const rest = at.slice(section.path.length)
      const pair = section.lines.find((line): line is Pair => isPair(line) && startsWith(rest, line.keys))
      if (pair) return { section, pair, inside: rest.slice(pair.keys.length) }
    }
    return undefined
  }

  private bracketsAt(at: Path): Brackets | undefined {
    const holder = this.holderOf(at)
    return holder && findInline(holder.pair.value, holder.inside, this.layout)
  }
}

function isPairUnder(line: TomlLine, keys: Path): line is Pair {
  return isPair(line) && startsWith(line.keys, keys)
}
