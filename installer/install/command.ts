import { adapters, agentIds, alwaysServed, currentScope, targetsOf } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import { suggest } from '../../kit/nearest.ts'
import { decodeText } from '../../kit/text.ts'
import { unique } from '../../system/grouped.ts'
import { exclusively } from '../apply/index.ts'
import type { ApplyOptions } from '../apply/plan.ts'
import { fileProblems } from '../check/changes.ts'
import { ask, canAsk } from '../cli/ask.ts'
import { contentHash } from '../cli/package.ts'
import { print, printJson } from '../cli/terminal.ts'
import { applyInstall, planInstall } from '../pipeline.ts'
import type { PlannedInstall } from '../plan/install.ts'
import { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'
import { type Lockfile, readLockfile } from '../project/lockfile.ts'
import { otherKit } from '../project/other-kit.ts'
import { ownSkills } from '../project/own-skills.ts'
import { findProject, LOCKFILE, MANIFEST, MANIFEST_HEADING, refuseBadPlace } from '../project/root.ts'
import { refuseOutsideCone, refusePartialCheckout, refuseSkippedInstall } from '../project/sparse.ts'
import { outcomeJson } from '../report/outcome.ts'
import { summary } from '../report/summary.ts'
import { openSources, projectSource, type Sources, specFor } from '../sources/index.ts'
import { firstAgents, loadProject, readManifestBytes } from '../sources/load.ts'
import { parseRemote } from '../sources/spec.ts'
import { inline, withList } from '../splice/yaml.ts'
import { trustProject } from '../trust/record.ts'
import { report, TEXT } from '../update/report.ts'
import { review } from '../update/review.ts'
import { PERSONAL_HEADING, withSkillChoice } from '../user/skills.ts'
import { inScopeWords } from '../user/wording.ts'

export interface InstallOptions extends ApplyOptions {
  C?: string
  agents?: string
  /** `true` where it names none. */
  skills?: string | true
  frozen?: boolean
  watch?: boolean
}

type Extension = string | { source: string; skills?: string[]; paths?: string[] }

const CREDENTIALS_DROPPED = {
  message: 'The credentials in the URL served this run, and were saved nowhere.',
  next: "For later ones, use git's credential helper or an .npmrc.",
}

const namesIn = (list: string | undefined): string[] | undefined => list?.split(/[\s,]+/).filter(Boolean)

export function agentsFlag(list: string | undefined): string[] | undefined {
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

export async function chooseAgents(disk: Disk, { json }: InstallOptions): Promise<string[]> {
  const found = adapters.filter(
    (adapter) =>
      alwaysServed.some(({ id }) => id === adapter.id) || adapter.signs.some((path) => disk.locate(path).kind),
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
    message: currentScope() === 'user' ? 'Which agents do you use?' : 'Which agents does this project use?',
    choices,
    hint,
    instructions: false,
    min: 1,
  })
}

/** A source that is already listed, under any ref, takes the new one's ref and adds its picks. */
function withExtensions(current: Extension[], added: Extension[], identify: (spec: string) => string): Extension[] {
  const sourceOf = (extension: Extension): string => (typeof extension === 'string' ? extension : extension.source)
  const picksOf = (extension?: Extension): string[] =>
    typeof extension === 'object' ? [extension.skills ?? []].flat() : []
  const merged = [...current]
  for (const extension of added) {
    const source = sourceOf(extension)
    const at = merged.findIndex((known) => identify(sourceOf(known)) === identify(source))
    const skills = unique([...picksOf(merged[at]), ...picksOf(extension)])
    const { paths } = typeof merged[at] === 'object' ? merged[at] : {}
    const limits = { ...(skills.length > 0 && { skills }), ...(paths && { paths }) }
    merged[at < 0 ? merged.length : at] = skills.length > 0 || paths ? { source, ...limits } : source
  }
  return merged
}

async function firstManifest(
  disk: Disk,
  added: Extension[],
  given: string[] | undefined,
  sources: Sources,
  options: InstallOptions,
): Promise<string> {
  const heading = currentScope() === 'user' ? PERSONAL_HEADING : MANIFEST_HEADING
  const head = `${heading}\nextends: ${inline(added.length > 0 ? added : ['default'])}\n`
  const choose = (): Promise<string[]> => chooseAgents(disk, options)
  const agents =
    given ?? (await (added.length > 0 ? firstAgents(loadProject(disk, Buffer.from(head), sources), choose) : choose()))
  return `${head}agents: ${inline(agents)}\n`
}

/** The sources on the command line, each with the skills that are picked from it. */
async function namedExtensions(
  disk: Disk,
  named: string[],
  sources: Sources,
  options: InstallOptions,
): Promise<Extension[]> {
  // At the user level, "all of them" is no pick, and nobody is asked for one.
  const isPersonal = currentScope() === 'user'
  const unnamed = isPersonal ? undefined : []
  const skills = options.skills === true ? unnamed : namesIn(options.skills)
  if (skills && (named.length !== 1 || skills.length === 0))
    throw new Refusal({ message: '--skills picks from one source.', next: 'Name exactly one, and at least one skill.' })
  const mayAsk = !isPersonal && !options.json && !options.frozen && canAsk()
  const added: Extension[] = []
  for (const source of new Set(named.map((argument) => specFor(argument, disk.root)))) {
    const asks = !skills && mayAsk && !readManifestBytes(disk)?.includes(source)
    const picked = asks ? await (await import('../sources/choose.ts')).chooseSkills(disk.root, sources, source) : skills
    added.push(picked ? { source, skills: picked } : source)
  }
  return added
}

/** `kit.yaml` as the command line wants it. Undefined if that is as it stands. */
async function wantedManifest(
  disk: Disk,
  last: Lockfile | undefined,
  named: string[],
  sources: Sources,
  options: InstallOptions,
): Promise<string | undefined> {
  const agents = agentsFlag(options.agents)
  const saved = readManifestBytes(disk)
  const added = await namedExtensions(disk, named, sources, options)
  const identify = (spec: string): string => sources.identify(spec, projectSource(disk.root))
  if (!saved) return last ? undefined : firstManifest(disk, added, agents, sources, options)
  if (!agents && added.length === 0) return undefined
  decodeText(MANIFEST, saved)
  const extended = withList<Extension>(MANIFEST, saved.toString(), 'extends', (current) =>
    withExtensions(current, added, identify),
  )
  return agents ? withList(MANIFEST, extended, 'agents', () => agents) : extended
}

/** Under another version of kit, an install can only find that there is nothing to do. */
function asLocked(disk: Disk, lockfile: Lockfile, manifest: string | undefined): PlannedInstall {
  const changesManifest = manifest !== undefined && manifest !== readManifestBytes(disk)?.toString()
  if (changesManifest || fileProblems(disk, lockfile).length > 0) throw new Refusal(otherKit(lockfile, 'install'))
  const targets = targetsOf(lockfile.resolved.agents)
  const own = ownSkills(disk, projectFiles(disk), targets, lockfile.entries)
  const pinned = { message: `The project stays on kit ${lockfile.kit.version}; \`kit update\` moves it to this one.` }
  return {
    plan: { ...lockfile, differences: [], changes: [], emptied: [] },
    lockfile,
    own,
    warnings: [pinned],
  }
}

async function installOnce(disk: Disk, typed: string[], options: InstallOptions): Promise<Lockfile> {
  const last = readLockfile(disk)
  if (!last) refuseSkippedInstall(disk)
  const sources = openSources(disk.root, { pins: last?.sources ?? {}, typed, policies: last?.resolved.policy })
  const asked = await wantedManifest(disk, last, typed, sources, options)
  const manifest = currentScope() === 'user' ? withSkillChoice(disk, asked, typed, options) : asked
  // What the person picked from is what gets installed, even if its branch has just moved.
  const pins = { ...last?.sources, ...sources.pins }
  const planned =
    last && last.kit.hash !== contentHash
      ? asLocked(disk, last, manifest)
      : await planInstall(disk, last, { manifest, pins, typed, defaultAgents: () => chooseAgents(disk, options) })
  refusePartialCheckout(disk, planned.lockfile)
  refuseOutsideCone(disk, planned.lockfile)
  if (options.frozen && planned.plan.changes.some(({ path }) => path === LOCKFILE || path === MANIFEST)) {
    const message = last
      ? 'the lockfile would have to change, and --frozen forbids that.'
      : 'there is no lockfile, and --frozen forbids writing one.'
    throw new Refusal({ file: LOCKFILE, message, next: 'Run `kit install` without it, and commit the result.' })
  }
  const hasNewSource = Object.keys(planned.lockfile.sources).some((label) => !last?.sources[label])
  const found = hasNewSource ? review(disk, last, planned) : undefined
  if (typed.some((argument) => parseRemote(argument)?.credentials)) planned.warnings.unshift(CREDENTIALS_DROPPED)
  const outcome = await applyInstall(disk, planned, last, options)
  if (options.json) printJson({ ...outcomeJson(outcome), review: found })
  else print(inScopeWords(`${found ? `${report(found, TEXT)}\n\n` : ''}${summary(outcome)}`))
  return planned.lockfile
}

export async function run(sources: string[], options: InstallOptions): Promise<number> {
  const project = findProject(options.C)
  const isPersonal = currentScope() === 'user'
  if (!isPersonal) refuseBadPlace(project)
  // In `--skills github:acme/kit`, the source has been taken for the names.
  if (isPersonal && /[:/]|^\.|^default$/.test(`${options.skills}`))
    return run([...sources, `${options.skills}`], { ...options, skills: true })
  const install = (named: string[]): Promise<Lockfile> =>
    options.dryRun
      ? installOnce(new Disk(project), named, options)
      : exclusively(project, (leftovers) => installOnce(new Disk(project, leftovers), named, options))
  const lockfile = await install(sources)
  if (!isPersonal && !options.dryRun) trustProject(project)
  if (options.watch) await (await import('./watch.ts')).watch(project, lockfile, () => install([]))
  return 0
}
