import { adapters, agentIds, alwaysServed, targetsOf } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import { suggest } from '../../kit/nearest.ts'
import { decodeText } from '../../kit/text.ts'
import { exclusively } from '../apply/index.ts'
import type { Permissions } from '../carry-out.ts'
import { Disk } from '../disk.ts'
import { allDrift } from '../drift.ts'
import { type Lock, readLock } from '../lock.ts'
import { type Extension, newManifest, withList } from '../manifest-text.ts'
import { finish, outcomeJson } from '../outcome.ts'
import { ask, canAsk } from '../output/ask.ts'
import { summary } from '../output/summary.ts'
import { print, printJson } from '../output/terminal.ts'
import { ownSkills } from '../own-skills.ts'
import { contentHash, version } from '../package.ts'
import { type Prepared, prepare, readManifestBytes } from '../prepare.ts'
import { findProject, LOCK, MANIFEST, refuseBadPlace } from '../project.ts'
import { projectFiles } from '../project-files.ts'
import { specFor } from '../sources/index.ts'

export interface Options extends Permissions {
  C?: string
  agents?: string
  skills?: string
  frozen?: boolean
  watch?: boolean
}

const namesIn = (list: string | undefined): string[] | undefined => list?.split(/[\s,]+/).filter(Boolean)

function agentsFlag(list: string | undefined): string[] | undefined {
  const agents = list === 'all' ? agentIds : namesIn(list)
  const unknown = (agents?.length === 0 ? [''] : (agents ?? []))
    .map((agent) => agent.split('@')[0] ?? '')
    .filter((id) => !agentIds.includes(id))
  if (unknown.length > 0)
    throw new Refusal(
      unknown.map((id) => ({ message: `--agents: unknown agent "${id}".`, next: suggest(id, agentIds) })),
    )
  return agents
}

async function chooseAgents(disk: Disk, { json }: Options): Promise<string[]> {
  const found = adapters.filter(
    (adapter) => alwaysServed.includes(adapter) || adapter.signs.some((path) => disk.locate(path).kind),
  )
  if (!canAsk() || json) return found.map(({ id }) => id)
  const choices = adapters.map((adapter) => ({
    title: adapter.name,
    value: adapter.id,
    selected: found.includes(adapter),
  }))
  const hint = 'Space toggles, Enter confirms'
  return ask<string[]>({
    type: 'multiselect',
    message: 'Which agents does this project use?',
    choices,
    hint,
    instructions: false,
    min: 1,
  })
}

function withExtensions(current: Extension[], added: Extension[]): Extension[] {
  const sourceOf = (extension: Extension): string => (typeof extension === 'string' ? extension : extension.source)
  const merged = current.map((known) => {
    const again = added.find((extension) => sourceOf(extension) === sourceOf(known))
    if (typeof again !== 'object') return known
    return {
      ...again,
      skills: [...new Set([...(typeof known === 'object' ? [known.skills ?? []].flat() : []), ...again.skills])],
    }
  })
  return [...merged, ...added.filter((extension) => !current.some((known) => sourceOf(known) === sourceOf(extension)))]
}

/** `kit.yaml` as the command line wants it. Undefined if that is as it stands. */
async function wantedManifest(
  disk: Disk,
  last: Lock | undefined,
  sources: string[],
  options: Options,
): Promise<string | undefined> {
  const [agents, skills] = [agentsFlag(options.agents), namesIn(options.skills)]
  if (skills && sources.length !== 1)
    throw new Refusal({ message: '--skills picks from one source.', next: 'Name exactly one.' })
  const added = [...new Set(sources.map((source) => specFor(source, disk.root)))].map((source) =>
    skills ? { source, skills } : source,
  )
  const saved = readManifestBytes(disk)
  if (!saved)
    return last
      ? undefined
      : newManifest(added.length > 0 ? added : ['default'], agents ?? (await chooseAgents(disk, options)))
  if (!agents && added.length === 0) return undefined
  decodeText(MANIFEST, saved)
  const extended = withList(saved.toString(), 'extends', (current) => withExtensions(current, added))
  return agents ? withList(extended, 'agents', () => agents) : extended
}

/** Another version of kit has another run time and default kit, and only `update` may move to those. */
function asLocked(disk: Disk, lock: Lock, manifest: string | undefined): Prepared {
  const changesManifest = manifest !== undefined && manifest !== readManifestBytes(disk)?.toString()
  if (changesManifest || allDrift(disk, lock).length > 0) {
    const message = `this project is pinned to kit ${lock.kit.version}, and this is ${lock.kit.version === version ? 'another build of it' : version}.`
    throw new Refusal({
      file: LOCK,
      line: 4,
      message,
      next: `Run \`npx behavior-kit@${lock.kit.version} install\`, or move the pin with \`kit update\`.`,
    })
  }
  const targets = targetsOf(lock.resolved.agents)
  const own = ownSkills(disk, projectFiles(disk), targets, lock.entries)
  const pinned = { message: `The project stays on kit ${lock.kit.version}; \`kit update\` moves it to this one.` }
  return { plan: { ...lock, differences: [], changes: [], emptied: [] }, lock, targets, own, warnings: [pinned] }
}

export async function installOnce(project: string, sources: string[], options: Options): Promise<Lock> {
  const disk = new Disk(project)
  const last = readLock(disk)
  const manifest = await wantedManifest(disk, last, sources, options)
  const prepared =
    last && last.kit.hash !== contentHash
      ? asLocked(disk, last, manifest)
      : await prepare(disk, last, { manifest, defaultAgents: () => chooseAgents(disk, options) })
  if (options.frozen && prepared.plan.changes.some(({ path }) => path === LOCK || path === MANIFEST)) {
    const message = last
      ? 'the lock would have to change, and --frozen forbids that.'
      : 'there is no lock, and --frozen forbids writing one.'
    throw new Refusal({ file: LOCK, message, next: 'Run `kit install` without it, and commit the result.' })
  }
  const outcome = await finish(disk, prepared, last, options)
  if (options.json) printJson(outcomeJson(outcome))
  else print(summary(outcome))
  return prepared.lock
}

export async function run(sources: string[], options: Options): Promise<number> {
  const project = findProject(options.C)
  refuseBadPlace(project)
  const install = (named: string[]): Promise<Lock> =>
    options.dryRun
      ? installOnce(project, named, options)
      : exclusively(project, () => installOnce(project, named, options))
  const lock = await install(sources)
  if (options.watch) await (await import('../watch.ts')).watch(project, lock, () => install([]))
  return 0
}
