// Plans an import: what goes into `.kit/`, and what is left.
import { posix } from 'node:path'
import { entryFile, type HandMade, type NotCarried } from '../../adapters/importer.ts'
import { targetsOf } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import { readYaml } from '../../kit/load/yaml.ts'
import { type Item, reaches } from '../../kit/model.ts'
import { PARTS } from '../../kit/parts.ts'
import type { Manifest } from '../../kit/schema.ts'
import { decodeText } from '../../kit/text.ts'
import { groupsOf } from '../../system/grouped.ts'
import { isInside } from '../../system/paths.ts'
import type { Change } from '../plan/types.ts'
import type { Disk } from '../project/disk.ts'
import { type Lockfile, readLockfile } from '../project/lockfile.ts'
import { remains } from '../project/remains.ts'
import { LOCKFILE, MANIFEST, MANIFEST_HEADING } from '../project/root.ts'
import { openSources } from '../sources/index.ts'
import { loadProject, readManifestBytes } from '../sources/load.ts'
import { Additions, type ImportReport, type ImportStep, projectFolder } from './additions.ts'
import { withAudiences } from './audience.ts'
import { markSpared, whySpared } from './crowding.ts'
import { earlierItems } from './earlier.ts'
import { type Group, groupOriginals, membersOf } from './groups.ts'
import { handMade } from './hand-made.ts'
import { withEdits } from './manifest.ts'
import { findOriginals, type OwnedOriginal, unread } from './originals.ts'
import { besideOriginals, type Candidate } from './survey.ts'

const NEW_MANIFEST = `${MANIFEST_HEADING} \`kit install default\` adds the default kit.\n`

/** A project, read once. */
export interface ProjectSetup {
  disk: Disk
  project: HandMade
  lockfile?: Lockfile
  saved?: Buffer
  manifest: Manifest
  /** The items of the project's kit and of those it extends, as far as they can be known without fetching. */
  known: Map<string, Item>
  groups: Group[]
  earlier: Map<Group, Item>
  left: NotCarried[]
}

function itemsOfKit(disk: Disk, manifest: Buffer | undefined, lockfile: Lockfile | undefined) {
  const sources = openSources(disk.root, { pins: lockfile?.sources ?? {}, offline: true })
  const kit = manifest && loadProject(disk, manifest, sources).kit
  const isOwn = ({ from }: Item): boolean => from === kit?.name
  const named = PARTS.flatMap((part) =>
    [...(lockfile?.resolved[part].filter((item) => !isOwn(item)) ?? []), ...(kit?.[part] ?? [])].map(
      (item): [string, Item] => [`${part}/${item.name}`, item],
    ),
  )
  return { known: new Map(named), own: new Map(named.filter(([, item]) => isOwn(item))) }
}

/** Of several copies, one that git has and that is no link goes into the kit. */
function inOrderOfMerit(members: OwnedOriginal[], disk: Disk): OwnedOriginal[] {
  const folder = projectFolder(disk)
  const isLinked = ({ file, part }: OwnedOriginal): boolean =>
    [file, ...(part === 'skills' ? [posix.dirname(file)] : [])].some((path) => disk.locate(path).linked)
  const ranks = new Map(members.map((one) => [one, folder.ignoredPart(one.file) ? 2 : Number(isLinked(one))]))
  return members.toSorted((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0))
}

const differing = ({ lead, variants }: Group): NotCarried[] =>
  variants
    .filter(({ ownAgentOnly }) => !ownAgentOnly)
    .map(({ file, line, name }) => ({
      file,
      line,
      reason: `${name} differs from the one in ${lead.file}, so each stays with its own agents.`,
    }))

/** With `merge`, no agent is spared the others' instructions. */
export function readSetup(disk: Disk, merge?: boolean): ProjectSetup {
  const lockfile = readLockfile(disk)
  if (!lockfile && remains(disk)) {
    const message = 'this is missing, so kit cannot tell its own files from yours.'
    throw new Refusal({ file: LOCKFILE, message, next: 'Run `kit install` first.' })
  }
  const saved = readManifestBytes(disk)
  const { known, own } = itemsOfKit(disk, saved, lockfile)
  const strays = new Set<string>()
  const project = handMade(disk, lockfile?.entries ?? [], strays)
  const { members, left } = findOriginals(project)
  left.push(...unread(project, [...members, ...left]))
  const ranked = inOrderOfMerit(members, disk)
  const groups = withAudiences(groupOriginals(ranked, project, disk), [...own.values()], project)
  left.push(...groups.flatMap(differing))
  left.push(...[...strays].map((file) => ({ file, reason: 'it links out of the project.' })))
  const manifest: Manifest = (saved && readYaml(MANIFEST, decodeText(MANIFEST, saved)).value) ?? {}
  const earlier = earlierItems(groups, own, project.whole)
  if (!merge) markSpared(groups, earlier, own, project)
  return { disk, project, lockfile, saved, manifest, known, groups, earlier, left }
}

export interface ImportDraft extends Pick<Additions, 'files'> {
  report: ImportReport
  /** `kit.yaml` as it is to be. */
  manifest: string
  /** The item of each group that moves, and the reason for each that was to move and cannot. */
  items: Map<Group, string>
  refused: Map<Group, string>
}

const asLeft = ({ problems }: Refusal, original: OwnedOriginal): NotCarried[] =>
  problems.map((problem) => {
    const { file = original.file, line } = problem.file ? problem : original
    return { file, line, reason: problem.message }
  })

/** Which instructions an agent reads may depend on which others are there. An install writes `AGENTS.md` again. */
function withoutInstructions(project: HandMade, going: Group[]): HandMade {
  const rules = going.flatMap(membersOf).filter((one) => one.part === 'rules' && !one.paths)
  const gone = new Set(rules.map(entryFile).filter((file) => file !== 'AGENTS.md'))
  return { ...project, text: (path) => (gone.has(path) ? '' : project.text(path)) }
}

/** Whether the install has a rule for all of its agents, and so has linked each to `AGENTS.md`. */
function linksAgents({ resolved: { rules, agents } }: Lockfile): boolean {
  return rules.some((rule) => !rule.paths && targetsOf(agents).every(({ adapter }) => reaches(rule, adapter.id)))
}

/** `moving` has the groups whose originals are to go. */
export function draftImport(setup: ProjectSetup, moving = new Map<Group, Candidate>()): ImportDraft {
  const { disk, project, lockfile, saved } = setup
  const isLinked = lockfile !== undefined && linksAgents(lockfile)
  const additions = new Additions(disk, setup.manifest, setup.known)
  const { report, files, edits, leftBehind } = additions
  const items = new Map<Group, string>()
  const refused = new Map<Group, string>()

  function take(group: Group, step: ImportStep): void {
    const earlier = step.bridged ? setup.known.get(`rules/${step.original.name}`) : setup.earlier.get(group)
    try {
      const item = additions.add({ ...step, earlier })
      if (step.moves) items.set(group, item)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      if (step.moves) refused.set(group, `${error.problems[0]?.message}`)
      report.notCarried.push(...asLeft(error, step.original))
    }
  }

  const left = [...setup.left]
  const afterwards = withoutInstructions(project, [...moving.keys()])
  for (const group of setup.groups) {
    const moved = moving.get(group)
    if (moved) take(group, { ...moved, moves: true })
    else for (const candidate of besideOriginals(group, afterwards, isLinked, left)) take(group, candidate)
  }
  const behind = leftBehind.map(({ file = '', message }) => ({ file: posix.normalize(file), reason: message }))
  report.notCarried = onceEach([...report.notCarried, ...behind, ...left])
  return { report, files, items, refused, manifest: withEdits(saved?.toString() ?? NEW_MANIFEST, edits) }
}

export const onceEach = (all: NotCarried[]): NotCarried[] =>
  groupsOf(all, ({ file, line, reason }) => `${file}:${line} ${reason}`).map(([{ file, line, reason }]) => ({
    file,
    line,
    reason,
  }))

/** The draft's files, without `kit.yaml`. */
export function kitChanges(disk: Disk, { files }: ImportDraft): Change[] {
  const stray = [MANIFEST, ...Object.keys(files).map((name) => `.kit/${name}`)].find(
    (path) => !isInside(`${disk.root}/.kit`, disk.locate(path).real),
  )
  if (stray) throw new Refusal({ file: stray, message: 'a link leads this out of .kit/.', next: 'Remove the link.' })
  return Object.entries(files).map(([name, { bytes: after, executable }]) => {
    const path = `.kit/${name}`
    return { path, real: disk.locate(path).real, before: disk.read(path), after, executable }
  })
}

/** A move says this of the agents that it serves. An import serves none yet, and names those that the project uses. */
function notShared({ groups, project }: ProjectSetup): NotCarried[] {
  return groups.flatMap(({ lead: { file }, spared = [] }) => {
    const agent = spared.find(({ signs }) => signs.some(project.whole.exists))
    return agent ? { file, reason: whySpared(agent) } : []
  })
}

export function planImport(disk: Disk, merge?: boolean): { report: ImportReport; changes: Change[] } {
  const setup = readSetup(disk, merge)
  const draft = draftImport(setup)
  const { report, manifest } = draft
  report.notCarried.push(...notShared(setup))
  if (report.imported.length === 0) return { report, changes: [] }
  const changes = kitChanges(disk, draft)
  if (manifest !== setup.saved?.toString())
    changes.push({
      path: MANIFEST,
      real: disk.locate(MANIFEST).real,
      before: setup.saved,
      after: Buffer.from(manifest),
      shared: true,
    })
  return { report, changes }
}
