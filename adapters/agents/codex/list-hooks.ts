import type { Execute } from '../../driver.ts'
import { overJsonRpc } from '../../json-rpc.ts'

export interface CodexHook {
  /** `<file>:<event>:<group index>:<handler index>` */
  key: string
  command?: string
  enabled: boolean
  currentHash: string
  trustStatus: 'trusted' | 'untrusted' | 'modified' | 'managed'
}

export interface HookListing {
  hooks: CodexHook[]
  /** Why a hooks file was dropped. */
  warnings: string[]
}

/** The first 0.x release that lists hooks and wants each one trusted. */
export const HOOK_TRUST_MINOR = 129

/** The hooks that Codex finds from `cwd`; none in an untrusted project. Needs no login and grants no trust. */
export async function listHooks(execute: Execute, cwd: string): Promise<HookListing> {
  let listing: HookListing | undefined
  await execute({
    args: ['app-server'],
    converse: overJsonRpc(async (ask) => {
      await ask('initialize', { clientInfo: { name: 'kit', version: '0' } })
      listing = (await ask<{ data: HookListing[] }>('hooks/list', { cwds: [cwd] })).data[0]
    }),
  })
  if (!listing) throw new Error(`Codex did not list the hooks of ${cwd}.`)
  return listing
}
