import { agentIds } from '../../adapters/index.ts'
import { isOlder } from '../../adapters/support.ts'
import { Refusal } from '../../kit/errors.ts'
import { LIMITS } from '../../kit/limits.ts'
import { type Loaded, loadKit, misnamedManifest } from '../../kit/load/index.ts'
import type { KitFiles } from '../../kit/model.ts'
import type { Policy } from '../../kit/policy.ts'
import { decodeText } from '../../kit/text.ts'
import { groupsOf } from '../../system/grouped.ts'
import type { Disk } from '../project/disk.ts'
import type { Lockfile, Pin } from '../project/lockfile.ts'
import { MANIFEST } from '../project/root.ts'
import { openSources, projectSource, type Sources } from './index.ts'

export interface InstallRequest {
  /** `kit.yaml` as it is to be, where that is not what is on disk. */
  manifest?: string
  /** The agents to serve if `kit.yaml` names none. */
  defaultAgents?(): Promise<string[]>
  /** The pins to keep. All of the lockfile's by default. */
  pins?: Record<string, Pin>
  /** The sources as the command line had them, with any credentials. */
  typed?: string[]
  /** Record this copy of kit in the lockfile, in place of the one there. */
  movesKit?: boolean
  /** Files of `.kit/` that are not written yet. */
  unsaved?: KitFiles
}

export interface ProjectKit extends Loaded {
  /** `kit.yaml` as it is to be, and as it is on disk. */
  manifest: { wanted: Buffer; saved?: Buffer }
  pins: Record<string, Pin>
}

export function readManifestBytes(disk: Disk): Buffer | undefined {
  const bytes = disk.read(MANIFEST, LIMITS.yamlBytes)
  const misnamed = !bytes && disk.list('.kit').find((name) => /^kit\.ya?ml$/i.test(name))
  if (misnamed) throw misnamedManifest(`.kit/${misnamed}`)
  return bytes
}

export function loadProject(disk: Disk, manifest: Buffer, sources: Sources, unsaved?: KitFiles): Loaded {
  const { resolve, readForeign, wasKnown, isSourcePattern } = sources
  return loadKit(
    { ...projectSource(disk.root), unsaved },
    {
      agentIds,
      resolve,
      readForeign,
      wasKnown,
      isSourcePattern,
      manifest: decodeText(MANIFEST, manifest),
    },
  )
}

/**
 * A policy is known only once its kit is read. So a source that the last install's policy would keep out
 * waits until all the others are read, and is then judged by the policy as it is now.
 */
function loadUnderPolicy(load: (sources: Sources) => Loaded, sources: Sources, earlier: Policy[] = []): Loaded {
  let someWait = false
  const first = load({
    ...sources,
    resolve(spec, parent, read) {
      if (!sources.isOffList(spec, parent, earlier)) return sources.resolve(spec, parent, read)
      someWait = true
      return undefined
    },
  })
  if (!someWait) return first
  const now = first.kit.policy ?? []
  return load({
    ...sources,
    resolve: (spec, parent, read = []) => sources.resolve(spec, parent, [...now, ...read]),
  })
}

/** The agents of a first install: those of the kit, or else the chosen ones, and any that a policy demands. */
export async function firstAgents({ kit, defaultAgents }: Loaded, choose?: () => Promise<string[]>): Promise<string[]> {
  const demanded = kit.policy?.flatMap(({ agents = [] }) => agents) ?? []
  const all = [...(defaultAgents ?? (await choose?.()) ?? []), ...demanded]
  const versionOf = (target: string): string | undefined => target.split('@')[1]
  return groupsOf(all, (target) => `${target.split('@')[0]}`).map((same) =>
    same.reduce((oldest, one) => (versionOf(oldest) && !isOlder(versionOf(one), versionOf(oldest)) ? oldest : one)),
  )
}

/** The hash of each file that was read from a local kit. */
export function localInputs({ folders }: Loaded): Record<string, string> {
  const local = [...folders.values()].filter(({ source }) => source.origin === 'project' || source.origin === 'local')
  const inputs = local.flatMap((folder) => [...folder.inputs].map(([path, hash]) => [folder.show(path), hash] as const))
  return Object.fromEntries(inputs.sort(([a], [b]) => (a < b ? -1 : 1)))
}

export async function loadSources(
  disk: Disk,
  last: Lockfile | undefined,
  request: InstallRequest,
): Promise<ProjectKit> {
  const saved = readManifestBytes(disk)
  const wanted = request.manifest === undefined ? saved : Buffer.from(request.manifest)
  if (!wanted)
    throw new Refusal({
      file: MANIFEST,
      message: 'this file is missing.',
      next: 'Restore it from git, or run `kit uninstall`.',
    })
  const sources = openSources(disk.root, { pins: request.pins ?? last?.sources ?? {}, typed: request.typed })
  const loaded = loadUnderPolicy(
    (given) => loadProject(disk, wanted, given, request.unsaved),
    sources,
    last?.resolved.policy,
  )
  const { kit } = loaded
  if (kit.agents.length === 0) kit.agents = last?.resolved.agents ?? (await firstAgents(loaded, request.defaultAgents))
  return { ...loaded, manifest: { wanted, saved }, pins: sources.pins }
}
