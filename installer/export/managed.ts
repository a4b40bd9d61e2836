// Compiles a kit into one agent's machine-wide files, for each system.

import { join, posix, win32 } from 'node:path'
import type { Agent } from '../../adapters/define.ts'
import type { Contents } from '../../adapters/exporter.ts'
import { isOurCommand } from '../../adapters/families/hook-command.ts'
import type { ManagedForm } from '../../adapters/managed.ts'
import { Refusal } from '../../kit/errors.ts'
import type { EventName } from '../../kit/event.ts'
import { missing } from '../../kit/gap.ts'
import { type Kit, type KitFiles, reaches } from '../../kit/model.ts'
import { PARTS } from '../../kit/parts.ts'
import { kitFile, mapValues } from '../../kit/text.ts'
import { unique } from '../../system/grouped.ts'
import { shellWord } from '../../system/shell-words.ts'
import { isRecord, type Payload } from '../../system/values.ts'
import { builtRuntimeFile } from '../cli/package.ts'
import { count } from '../cli/terminal.ts'
import { containerAt, setAt } from '../splice/values.ts'
import type { Built, Material } from './built.ts'
import { nodeStart, SYSTEM_NODES, shellStart } from './managed-start.ts'
import { below } from './plugin.ts'
import { exportedRuntime, INSTALL_IT } from './runtime.ts'

const SYSTEMS = [
  { name: 'Linux', platform: 'linux' },
  { name: 'macOS', platform: 'darwin' },
  { name: 'Windows', platform: 'win32' },
] as const

const WINDOWS_NODE = 'C:\\Program Files\\nodejs\\node.exe'
const CARRIED = ['hooks', 'permissions', 'rules']

/** `folder` is the agent's machine-wide one. */
function commandFor(event: EventName, folder: string, { takesArguments }: ManagedForm): Payload {
  const onWindows = !posix.isAbsolute(folder)
  const script = onWindows ? win32.join(folder, 'kit', 'start.cjs') : `${folder}/kit/start`
  if (takesArguments) return { command: onWindows ? WINDOWS_NODE : '/bin/sh', args: [script, event] }
  // PowerShell does not run a quoted program.
  return { command: `${onWindows ? 'node' : '/bin/sh'} "${script}" ${event}` }
}

function withCommand(value: unknown, command: Payload): unknown {
  if (Array.isArray(value)) return value.map((one) => withCommand(one, command))
  if (!isRecord(value)) return value
  return isOurCommand(value.command) ? { ...value, ...command } : mapValues(value, (one) => withCommand(one, command))
}

function settingsFor(registrations: Contents['registrations'], folder: string, form: ManagedForm): Payload {
  const settings: Payload = {}
  for (const { event, entries } of registrations)
    for (const entry of entries) {
      if (entry.kind === 'value') setAt(settings, entry.at, entry.value)
      if (entry.kind !== 'item') continue
      const list = containerAt(settings, entry.at, true) as unknown[]
      list.push(withCommand(entry.value, commandFor(event, folder, form)))
    }
  return settings
}

/** The run time goes first, so that no hook is registered without it. A shared file is never replaced unasked. */
function deployment(from: string, to: string, { file, isShared }: ManagedForm): string[] {
  const parent = posix.dirname(file)
  if (!posix.isAbsolute(to)) {
    const copy = (folder: string, rest: string): string =>
      `robocopy "${win32.join(from, folder)}" "${win32.join(to, folder)}" ${rest}`
    return [copy('kit', '/E'), copy(parent, `${posix.basename(file)}${isShared ? ' /XC /XN /XO' : ''}`)]
  }
  const [source, target] = [from, to].map((folder) => (name: string) => shellWord(posix.join(folder, name))) as [
    (name: string) => string,
    (name: string) => string,
  ]
  return [
    `sudo install -d -m 755 ${unique(['.', parent, 'kit']).map(target).join(' ')}`,
    `sudo cp -R ${source('kit')} ${target('.')}`,
    `sudo cp ${isShared ? '-i ' : ''}${source(file)} ${target(file)}`,
    `sudo chmod -R a+rX,go-w ${target('kit')} ${target(file)}`,
  ]
}

/** So that neither a variable, a file nor a prompt turns one off. */
const allRequired = (kit: Kit): Kit => ({
  ...kit,
  hooks: kit.hooks.map((hook) => ({ ...hook, required: hook.required ?? kit.name })),
  permissions: kit.permissions.map((one) => ({ ...one, required: one.required ?? kit.name })),
})

/** One for each part, since a kit may have dozens of skills. */
function leftParts(kit: Kit, agent: string): Built['gaps'] {
  return PARTS.filter((part) => !CARRIED.includes(part)).flatMap((part) => {
    const left = kit[part].filter((item) => reaches(item, agent)).length
    const reason = `Machine-wide files carry only handlers, permissions and rules, which leaves out ${count(left, 'item')}.`
    return left > 0 ? { item: `${part}/*`, agent, ...missing(reason, INSTALL_IT, 'plugin-limit') } : []
  })
}

export async function buildManaged(agent: Agent, { kit, compiled, out }: Material): Promise<Built> {
  const { id, name, folders } = agent
  const form = agent.managed as ManagedForm
  const runtime = await exportedRuntime(allRequired(kit), compiled, agent, `A machine-wide hook of ${name}`, [
    'StatusLine',
  ])
  if (runtime.registrations.length === 0)
    throw new Refusal({
      message: `this kit has no handler, permission or rule for ${name}.`,
      next: 'Add one, or leave that agent out with --agents.',
    })
  const own = below('kit', {
    ...below('runtime', { ...runtime.files, 'managed.cjs': builtRuntimeFile('managed.cjs') }),
    'start.cjs': kitFile(nodeStart(agent)),
  })

  const files: KitFiles = {}
  const systems = SYSTEMS.map(({ name: system, platform }) => {
    const path = `${system.toLowerCase()}/${id}`
    const to = `${folders.managed?.[platform] ?? folders.managed?.linux}`
    const settings = form.content(settingsFor(runtime.registrations, to, form), platform)
    const script: KitFiles = platform === 'win32' ? {} : { 'kit/start': kitFile(shellStart(agent)) }
    Object.assign(files, below(path, { ...own, ...script, [form.file]: settings }))
    return { name: system, dir: join(out, path), to, deploy: deployment(path, to, form) }
  })
  const notes = [
    `Run these in the export's folder. Node must be at ${SYSTEM_NODES.join(', ')} or behind a link kit/node; on Windows, at ${WINDOWS_NODE}.`,
    ...(form.isShared ? [`Where a machine has a ${form.file} of its own, add the exported one's lines to it.`] : []),
  ]
  return { agent: id, files, systems, gaps: [...runtime.gaps, ...leftParts(kit, id)], notes }
}
