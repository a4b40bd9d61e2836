// The registry. The build, the tests and every command find the agents here.

import type { Target } from './adapter.ts'
import { amp } from './agents/amp/index.ts'
import { antigravity } from './agents/antigravity/index.ts'
import { augment } from './agents/augment/index.ts'
import { claude } from './agents/claude/index.ts'
import { cline } from './agents/cline/index.ts'
import { codebuddy } from './agents/codebuddy/index.ts'
import { codex } from './agents/codex/index.ts'
import { copilot } from './agents/copilot/index.ts'
import { crush } from './agents/crush/index.ts'
import { cursor } from './agents/cursor/index.ts'
import { devin } from './agents/devin/index.ts'
import { droid } from './agents/droid/index.ts'
import { gemini } from './agents/gemini/index.ts'
import { goose } from './agents/goose/index.ts'
import { grok } from './agents/grok/index.ts'
import { junie } from './agents/junie/index.ts'
import { kilo } from './agents/kilo/index.ts'
import { kimi } from './agents/kimi/index.ts'
import { kiro } from './agents/kiro/index.ts'
import { omp } from './agents/omp/index.ts'
import { opencode } from './agents/opencode/index.ts'
import { openhands } from './agents/openhands/index.ts'
import { pi } from './agents/pi/index.ts'
import { qwen } from './agents/qwen/index.ts'
import { vibe } from './agents/vibe/index.ts'
import { vscode } from './agents/vscode/index.ts'
import { warp } from './agents/warp/index.ts'
import { zed } from './agents/zed/index.ts'
import type { Agent } from './define.ts'
import type { InstallScope } from './places.ts'
import { atUserScope } from './user.ts'

/** The order is that of every report. */
export const projectAdapters: Agent[] = [
  claude,
  codex,
  pi,
  omp,
  opencode,
  gemini,
  copilot,
  cursor,
  cline,
  grok,
  qwen,
  kilo,
  codebuddy,
  droid,
  kimi,
  vscode,
  devin,
  amp,
  augment,
  antigravity,
  kiro,
  goose,
  crush,
  junie,
  zed,
  warp,
  vibe,
  openhands,
]

/** The agents as the command at work sees them: in a project, unless it runs inside `atUserLevel`. */
export let adapters: Agent[] = projectAdapters

export const currentScope = (): InstallScope => (adapters === projectAdapters ? 'project' : 'user')

export async function atUserLevel<T>(work: () => T | Promise<T>): Promise<T> {
  const before = adapters
  adapters = projectAdapters.map(atUserScope)
  try {
    return await work()
  } finally {
    adapters = before
  }
}

/** The agents that a first install serves even if it finds none of their files. */
export const alwaysServed: Agent[] = [claude, codex]

export const agentIds: string[] = adapters.map(({ id }) => id)

export type { Target }

/** The targets for a list such as `[claude, codex@0.123]`, in report order. */
export function targetsOf(agents: string[]): (Target & { adapter: Agent })[] {
  const versions = new Map(agents.map((agent) => agent.split('@') as [string, string | undefined]))
  return adapters
    .filter(({ id }) => versions.has(id))
    .map((adapter) => ({ adapter, version: versions.get(adapter.id) }))
}

export const targetIds = (targets: Target[]): string[] => targets.map(({ adapter }) => adapter.id)
