// The files of `.kit/runtime/`.

import type { Registration } from '../../adapters/adapter.ts'
import { guestsOf, hostsOf, signOf } from '../../adapters/guests.ts'
import { adapters, type Target } from '../../adapters/index.ts'
import { canRewrite, hasHooks, isAdvised } from '../../adapters/support.ts'
import { DEFAULT_TIMEOUT, type Hook, type KitFiles, modeFor, reaches } from '../../kit/model.ts'
import { isPermission, itemOf, type PermissionVerdict } from '../../kit/permission.ts'
import { kitFile } from '../../kit/text.ts'
import type { AgentPlan, HandlerPlan, RuntimePlan } from '../../runtime/protocol.ts'
import { unique } from '../../system/grouped.ts'
import { builtRuntimeFile } from '../cli/package.ts'
import type { CompiledHandler } from './handlers.ts'
import { permissionIndex, permissionPlan } from './permission-plan.ts'

/** One agent's share of the run time. */
export interface Service {
  target: Target
  registrations: Registration[]
  /** The rules that only some agents get. */
  rules?: string
}

/** Globs become regular expressions here, so that no hook call has to load a glob library. */
export async function pathPatterns(globs: string[]): Promise<NonNullable<HandlerPlan['paths']>> {
  const { default: picomatch } = await import('picomatch')
  const rooted = (glob: string): string => {
    const bare = glob.replace(/^\.?\//, '').replace(/\/$/, '/**')
    // As in .gitignore, a bare name matches in every folder.
    return glob.includes('/') ? bare : `**/${bare}`
  }
  const sourceOf = (glob: string): string => picomatch.makeRe(rooted(glob), { dot: true, windows: false }).source
  const included = globs.filter((glob) => !glob.startsWith('!'))
  return {
    include: included.map(sourceOf),
    bases: included.map((glob) => picomatch.scan(rooted(glob), { unescape: true }).base),
    exclude: globs.filter((glob) => glob.startsWith('!')).map((glob) => sourceOf(glob.slice(1))),
  }
}

async function handlerPlan(hook: Hook, compiled: CompiledHandler | undefined): Promise<HandlerPlan> {
  const { name, description, on, tools, blocks, options, agents, timeout = DEFAULT_TIMEOUT } = hook
  const paths = hook.paths && (await pathPatterns(hook.paths))
  return {
    name,
    description,
    on,
    tools,
    paths,
    within: hook.within,
    programs: hook.programs?.map((program) => program.toLowerCase()),
    subagents: hook.subagents,
    timeout,
    blocks,
    rewrites: hook.rewrites,
    redacts: hook.redacts,
    required: hook.required ? true : undefined,
    options,
    agents,
    run: compiled?.run,
    check: hook.check,
    codeKind: compiled?.codeKind,
    isJoined: compiled?.isJoined,
    folder: hook.program?.folder,
  }
}

/** The index of permissions takes one line: every call reads this file, and a kit may have hundreds. */
function manifestText({ permissions, ...plan }: RuntimePlan): string {
  const text = JSON.stringify(plan, null, 2)
  return permissions ? `${text.slice(0, -2)},\n  "permissions": ${JSON.stringify(permissions)}\n}\n` : `${text}\n`
}

const gives = (hook: Hook, ...verdicts: PermissionVerdict[]): boolean =>
  isPermission(hook) && verdicts.includes(hook.permission.verdict)

function agentPlan(hooks: Hook[], { target, registrations, rules }: Service): AgentPlan {
  const { id, events } = target.adapter
  const powers = registrations.flatMap(({ event, timeout }) => {
    const { deny, ask, context, limit = timeout } = events[event] ?? {}
    const rewrite = (event === 'PreToolUse' && canRewrite(target)) || undefined
    return events[event] ? [[event, { deny, ask, rewrite, context, limit: Math.min(limit, timeout) }]] : []
  })
  const names = (test: (hook: Hook) => boolean): string[] =>
    hooks
      .filter((hook) => reaches(hook, id) && test(hook))
      .map((hook) => (isPermission(hook) ? itemOf(hook) : hook.name))
  return {
    events: Object.fromEntries(powers),
    warn: names((hook) => modeFor(hook, id) === 'warn'),
    advise: names((hook) => !isPermission(hook) && isAdvised(hook, target)),
    guarded: names((hook) => gives(hook, 'deny', 'ask') && modeFor(hook, id) === 'deny').length > 0 || undefined,
    sandboxExit: hooks.some((hook) => gives(hook, 'allow')) ? target.adapter.sandboxExit : undefined,
    rules,
  }
}

/** A guest that is not served gets a plan too, for the events that its hosts have registered. */
function agentPlans(hooks: Hook[], services: Service[]): RuntimePlan['agents'] {
  const isServed = (adapter: Target['adapter']): boolean => services.some(({ target }) => target.adapter === adapter)
  const served = services
    .filter(({ target }) => hasHooks(target.adapter))
    .map((service) => {
      const { id } = service.target.adapter
      const guests = guestsOf(id, adapters).map((one) => ({ ...signOf(one), served: isServed(one) }))
      return [id, { ...agentPlan(hooks, service), guests: guests.length > 0 ? guests : undefined }]
    })
  const others = adapters.flatMap((adapter) => {
    const hosts = services.filter(({ target }) => hostsOf(adapter).includes(target.adapter.id))
    if (hosts.length === 0 || isServed(adapter)) return []
    const registrations = hosts.flatMap((host) => host.registrations)
    return [[adapter.id, agentPlan(hooks, { target: { adapter }, registrations })]]
  })
  return Object.fromEntries([...served, ...others])
}

/** `hooks` are the handlers and the permissions, as `handlersOf` gives them. */
export async function runtimeFiles(
  hooks: Hook[],
  compiled: Map<string, CompiledHandler>,
  services: Service[],
): Promise<KitFiles> {
  const agents = agentPlans(hooks, services)
  const permissions = hooks.filter(isPermission).map(({ permission }) => permissionPlan(permission))
  const handlers = hooks.filter((hook): boolean => !isPermission(hook))
  const plan: RuntimePlan = {
    permissions: permissions.length > 0 ? permissionIndex(permissions) : undefined,
    handlers: await Promise.all(handlers.map((hook) => handlerPlan(hook, compiled.get(hook.name)))),
    agents,
    hookFiles: unique(['.kit', ...services.flatMap(({ target }) => target.adapter.hookFiles)]),
  }

  const modules = [
    'hook',
    'dispatcher',
    'shell',
    'windows-shells',
    ...(plan.permissions ? ['permissions'] : []),
    ...(hooks.some(({ run }) => run) ? ['bridge'] : []),
    ...Object.keys(agents).map((id) => `agents/${id}`),
    ...services.flatMap(({ target: { adapter } }) => (adapter.personalHooks ? `agents/${adapter.id}-start` : [])),
  ]
  const built = [...modules.map((name) => `${name}.cjs`), 'LICENSE'].map((name) => [name, builtRuntimeFile(name)])
  return Object.assign(
    Object.fromEntries(built),
    { 'manifest.json': kitFile(manifestText(plan)) },
    plan.permissions && { 'permissions.jsonl': kitFile(permissions.map((one) => `${JSON.stringify(one)}\n`).join('')) },
    ...[...compiled.values()].map(({ files }) => files),
  )
}
