// Compiles a kit into one agent's plugin.

import { posix } from 'node:path'
import type { Adapter, Layout } from '../../adapters/adapter.ts'
import type { Entry } from '../../adapters/entries.ts'
import type { About, Contents, Exporter } from '../../adapters/exporter.ts'
import { worst } from '../../adapters/support.ts'
import { degraded, missing } from '../../kit/gap.ts'
import type { Item, Kit, KitFiles, Skill } from '../../kit/model.ts'
import type { Part } from '../../kit/parts.ts'
import { hashOf } from '../../kit/text.ts'
import type { CompiledHandler } from '../compile/handlers.ts'
import { skillFor, skillGaps } from '../compile/native.ts'
import { WRITTEN_PARTS, writeItem } from '../compile/writers.ts'
import { ExportGaps } from './gaps.ts'
import { NO_PROJECT } from './no-project.ts'
import { exportedRuntime, INSTALL_IT } from './runtime.ts'

export const below = (folder: string, files: KitFiles): KitFiles =>
  Object.fromEntries(Object.entries(files).map(([path, file]) => [`${folder}/${path}`, file]))

export class ExportedPlugin {
  readonly files: KitFiles = {}
  readonly gaps: ExportGaps
  private readonly contents: Contents = { registrations: [], servers: {} }
  private readonly adapter: Adapter
  private readonly exporter: Exporter
  private readonly layout: Layout

  constructor(adapter: Adapter, exporter: Exporter) {
    this.adapter = adapter
    this.gaps = new ExportGaps(adapter.id)
    this.exporter = exporter
    this.layout = { project: NO_PROJECT, served: [adapter.id] }
  }

  async build(kit: Kit, compiled: Map<string, CompiledHandler>, about: About): Promise<void> {
    const { adapter, exporter, files } = this
    for (const skill of this.gaps.reaching('skills', kit.skills)) this.addSkill(skill)
    for (const part of WRITTEN_PARTS) if (part !== 'permissions') this.place(part, kit[part])
    const runtime = await exportedRuntime(kit, compiled, adapter, `A plugin for ${adapter.name}`, exporter.lacks)
    this.gaps.all.push(...runtime.gaps)
    this.contents.registrations = runtime.registrations
    Object.assign(files, below('runtime', runtime.files))
    Object.assign(files, exporter.wiring(this.contents))
    // Agents keep their copy of a plugin for as long as its version stays the same.
    const content = hashOf(JSON.stringify(Object.entries(files).map(([path, { hash }]) => [path, hash])))
    Object.assign(files, exporter.manifest({ ...about, version: `${about.version}+${content.slice(0, 8)}` }))
  }

  private addSkill(skill: Skill): void {
    const { adapter } = this
    const files = { ...(skill.personOnly && adapter.skills.personOnly), ...skill.files }
    Object.assign(this.files, below(`skills/${skill.name}`, skillFor(skill, files, [adapter.id])))
    this.gaps.add('skills', skill, worst(skillGaps(skill)({ adapter })))
  }

  /** False for an entry that has no place in a plugin. */
  private relocate(entry: Entry): boolean {
    if (entry.kind === 'value' && entry.at[0] === this.exporter.serversAt) {
      this.contents.servers[`${entry.at[1]}`] = entry.value
      return true
    }
    const [from = '', folder] =
      Object.entries(this.exporter.folders).find(([one]) => entry.path.startsWith(`${one}/`)) ?? []
    if (!folder || (entry.kind !== 'file' && entry.kind !== 'folder')) return false
    const name = posix.relative(from, entry.path)
    const moved = below(folder, entry.kind === 'file' ? { [name]: entry.file } : below(name, entry.files))
    if (Object.keys(moved).some((path) => path in this.files)) return false
    Object.assign(this.files, moved)
    return true
  }

  private place(part: Part, items: Item[]): void {
    const noPlace = `A plugin for ${this.adapter.name} has no place for`
    for (const item of this.gaps.reaching(part, items)) {
      const { entries = [], gap } = writeItem(this.adapter, part, item, this.layout) ?? {}
      const left = entries.filter((entry) => !this.relocate(entry))
      const unplaced = missing(`${noPlace} it.`, INSTALL_IT, 'plugin-limit')
      if (entries.length === 0) this.gaps.add(part, item, gap ?? unplaced)
      else if (left.length === entries.length) this.gaps.add(part, item, unplaced)
      else if (!left[0]) this.gaps.add(part, item, gap)
      else
        this.gaps.add(part, item, degraded(`${noPlace} its settings in ${left[0].path}.`, INSTALL_IT, 'plugin-limit'))
    }
  }
}
