// What an import adds to `.kit/`, one original at a time.
import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { NotCarried } from '../../adapters/importer.ts'
import { agentIds } from '../../adapters/index.ts'
import { type Problem, Refusal } from '../../kit/errors.ts'
import { KitFolder } from '../../kit/load/folder.ts'
import { secretIn } from '../../kit/load/settings.ts'
import type { Item, KitFiles } from '../../kit/model.ts'
import type { Manifest } from '../../kit/schema.ts'
import { findSecret } from '../../kit/secrets.ts'
import { hashOf } from '../../kit/text.ts'
import { groupsOf } from '../../system/grouped.ts'
import { asStored, recordOf } from '../../system/values.ts'
import type { Disk } from '../project/disk.ts'
import { valueAt } from '../splice/values.ts'
import { type FileOriginal, filesFor, mainFile, originOf } from './files.ts'
import type { ManifestEdit } from './manifest.ts'
import type { OwnedOriginal } from './originals.ts'
import { SecretVariables } from './secrets.ts'
import type { Candidate } from './survey.ts'

export interface Carried {
  item: string
  file: string
  /** Those that get it from the kit. The others read the original. */
  agents: string[]
}

export interface ImportReport {
  imported: Carried[]
  /** Originals that the kit holds already, or that every agent reads. */
  present: { item: string; file: string }[]
  notCarried: NotCarried[]
  /** Variables that take the place of a secret. */
  variables: { name: string; item: string; file: string; line?: number }[]
}

export interface ImportStep extends Candidate {
  /** The kit's own item that stands for it. */
  earlier?: Item
  /** The original is to go, so anything less than all of it is refused. */
  moves?: boolean
}

type Entry = Extract<OwnedOriginal, { spec: object }>

function refuse(message: string): never {
  throw new Refusal({ message })
}

function refuseSecret(kind: string | undefined, path: string): void {
  if (kind) refuse(`${posix.basename(path)} holds a live-looking ${kind}. Take it out, and import again.`)
}

const differs = (item: string): string => `the kit's ${item} differs from it. Delete the one that you do not want.`

export class Additions {
  readonly report: ImportReport = { imported: [], present: [], notCarried: [], variables: [] }
  /** By their paths from `.kit/`. */
  readonly files: KitFiles = {}
  readonly edits: ManifestEdit[] = []
  /** The files beside an original that are not copied with it. */
  readonly leftBehind: Problem[] = []
  private readonly secrets = new SecretVariables()
  /** The items that this import has made, and the number to try next for each name. */
  private readonly claimed = new Set<string>()
  private readonly numbers = new Map<string, number>()
  private readonly disk: Disk
  private readonly project: KitFolder
  private readonly manifest: Manifest
  private readonly known: Map<string, Item>

  constructor(disk: Disk, manifest: Manifest, known: Map<string, Item>) {
    this.disk = disk
    this.project = projectFolder(disk, this.leftBehind)
    this.manifest = manifest
    this.known = known
  }

  /** Returns the item that stands for the original. Refuses one that cannot be carried. */
  add(step: ImportStep): string {
    const { original, agents, earlier, moves } = step
    const { part, file, line, lost = [] } = original
    if (!moves && (agents?.length === 0 || (earlier && this.isImported(original, earlier)))) {
      const item = `${part}/${earlier?.name ?? original.name}`
      this.report.present.push({ item, file })
      return item
    }
    if (this.project.ignoredPart(file)) refuse('git ignores it. If it is meant to be shared, add it to git.')
    const name = (moves && earlier?.name) || this.nameFor(original)
    const named = { ...original, name }
    if (named.part === 'settings') this.addSetting(named)
    else if ('spec' in named) this.addEntry(named, step)
    else this.addFiles(named, step)
    const item = `${part}/${name}`
    this.report.imported.push({ item, file, agents: agents ?? agentIds })
    if (lost.length > 0) this.report.notCarried.push({ file, line, reason: `${item} goes without ${lost.join(', ')}.` })
    return item
  }

  /** A skill, subagent or command of the same name may also be the kit's own work. */
  private isImported({ part }: OwnedOriginal, { name }: Item): boolean {
    if (part !== 'skills' && part !== 'subagents' && part !== 'commands') return true
    const item = this.known.get(`${part}/${name}`)
    return item?.agents !== undefined || originOf(`${this.disk.read(`.kit/${mainFile(part, name)}`)}`) !== undefined
  }

  private specOf(original: Entry): { spec: object; variables: string[] } {
    if (original.part === 'mcp') return this.secrets.server(original.name, original.spec)
    if (original.part === 'permissions') return { spec: original.spec, variables: [] }
    const { on, tools, run: given, ...rest } = original.spec
    const { run, variables } = this.secrets.command(original.name, given)
    return { spec: { on, tools, run, ...rest }, variables }
  }

  private addEntry(original: Entry, { agents, earlier, moves }: ImportStep): void {
    const { part, name, file, line } = original
    const { spec, variables } = this.specOf(original)
    refuseSecret(findSecret(JSON.stringify(spec)) ?? secretIn(recordOf(spec).native), file)
    if (moves && variables.length > 0)
      refuse(`it holds a secret, and the kit's needs ${variables.join(', ')} to be set.`)
    if (moves && earlier) {
      const { native, ...shared } = recordOf(spec)
      const { agents: _, native: savedNative = native, ...saved } = recordOf(valueAt(this.manifest, [part, name]))
      if (!isDeepStrictEqual([saved, savedNative], [asStored(shared), native])) refuse(differs(`${part}/${name}`))
      this.edits.push({ at: [part, name, 'agents'], value: agents }, { at: [part, name, 'native'], value: native })
    } else this.edits.push({ at: [part, name], value: { ...spec, agents } })
    this.report.variables.push(
      ...variables.map((variable) => ({ name: variable, item: `${part}/${name}`, file, line })),
    )
  }

  private addSetting({ owner, keys, value, name, file }: Extract<OwnedOriginal, { part: 'settings' }>): void {
    refuseSecret(secretIn(value, keys), `${name} in ${posix.basename(file)}`)
    const saved = valueAt(this.manifest, ['settings', owner, ...keys])
    const areLists = Array.isArray(saved) && Array.isArray(value)
    if (saved !== undefined && !areLists && !isDeepStrictEqual(saved, value)) refuse(differs(`settings/${name}`))
    const all = areLists ? groupsOf([...saved, ...value], (one) => JSON.stringify(one)).map(([one]) => one) : value
    this.edits.push({ at: ['settings', owner, ...keys], value: all })
  }

  /** Whether the kit's files are just what an import makes of the original. */
  private holds(original: FileOriginal, { agents }: Item): boolean {
    const isSaved = ([path, { hash }]: [string, { hash: string }]): boolean => {
      const bytes = this.disk.read(`.kit/${path}`)
      return bytes !== undefined && hashOf(bytes) === hash
    }
    return [true, false].some((stays) => Object.entries(filesFor(original, agents, this.project, stays)).every(isSaved))
  }

  private addFiles(original: FileOriginal, { agents, bridged, earlier, moves }: ImportStep): void {
    if ('data' in original) refuseSecret(secretIn(original.data.native), original.file)
    const behind = this.leftBehind.length
    const files = filesFor(original, bridged ? undefined : agents, this.project, !moves)
    for (const [path, { bytes }] of Object.entries(files)) refuseSecret(findSecret(bytes.toString('latin1')), path)
    const [leftOut] = this.leftBehind.slice(behind)
    if (moves && leftOut) refuse(`${posix.normalize(`${leftOut.file}`)} cannot go into the kit with it.`)
    if (moves && earlier && !this.holds(original, earlier)) refuse(differs(`${original.part}/${original.name}`))
    Object.assign(this.files, files)
  }

  /** Nobody calls a rule, a handler or a permission by name, so theirs may change. */
  private nameFor({ part, name: wanted }: OwnedOriginal): string {
    if (part === 'settings') return wanted
    for (let number = this.numbers.get(`${part}/${wanted}`) ?? 1; ; number++) {
      const name = number === 1 ? wanted : `${wanted}-${number}`
      const item = `${part}/${name}`
      if (!this.isTaken(item)) {
        this.claimed.add(item)
        this.numbers.set(`${part}/${wanted}`, number)
        return name
      }
      if (part !== 'rules' && part !== 'hooks' && part !== 'permissions')
        refuse(`the kit has another ${item}. Rename one of them, and import again.`)
    }
  }

  private isTaken(item: string): boolean {
    const isSaved = [item, `${item}.md`].some((path) => this.disk.locate(`.kit/${path}`).kind)
    return this.claimed.has(item) || this.known.has(item) || isSaved
  }
}

export const projectFolder = (disk: Disk, leftBehind: Problem[] = []): KitFolder =>
  new KitFolder({ label: '.', dir: disk.root, boundary: disk.root, origin: 'local' }, leftBehind)
