import { basename, join, relative, resolve } from 'node:path'
import type { Agent } from '../../adapters/define.ts'
import type { About, Exporter } from '../../adapters/exporter.ts'
import { adapters } from '../../adapters/index.ts'
import { describeProblem, Refusal } from '../../kit/errors.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import type { Loaded } from '../../kit/load/index.ts'
import { skillName } from '../../kit/load/skill.ts'
import { readYaml } from '../../kit/load/yaml.ts'
import type { Manifest } from '../../kit/schema.ts'
import { shellWord } from '../../system/shell-words.ts'
import { textOf } from '../../system/values.ts'
import { apply, exclusively } from '../apply/index.ts'
import { count, print, printJson, styled, wrapped } from '../cli/terminal.ts'
import { compileHandlers } from '../compile/handlers.ts'
import { diskAbove } from '../init/new-folder.ts'
import { agentsFlag } from '../install/command.ts'
import { kitAtHand } from '../sources/kit-at-hand.ts'
import type { Built, Material } from './built.ts'
import { planOutput } from './output.ts'
import { below, ExportedPlugin } from './plugin.ts'
import { withProgram } from './programs.ts'

interface Options {
  C?: string
  out?: string
  agents?: string
  managed?: boolean
  force?: boolean
  json?: boolean
}

function chosenAgents({ agents: list, managed }: Options): Agent[] {
  const able = adapters.filter((agent) => (managed ? agent.managed : agent.exporter))
  const ids = able.map(({ id }) => id)
  const wanted = (list === 'all' ? undefined : agentsFlag(list)) ?? ids
  const other = wanted.find((id) => !ids.includes(id))
  if (other)
    throw new Refusal({
      message: `--agents: kit builds no ${managed ? 'machine-wide hooks' : 'plugin'} for ${other}.`,
      next: `Choose from ${ids.join(', ')}.`,
    })
  return able.filter(({ id }) => wanted.includes(id))
}

function aboutKit({ kit, folders }: Loaded, root: string): About {
  const [folder] = [...folders.values()] as [KitFolder]
  const text = (name: string): string => (folder.kind(name) === 'file' ? folder.text(name) : '')
  const manifest: Manifest = readYaml(folder.show('kit.yaml'), text('kit.yaml')).value ?? {}
  const { origin, dir } = folder.source
  const title = manifest.name ?? (origin === 'remote' ? kit.name : basename(origin === 'project' ? root : dir))
  return {
    name: skillName(title.replace(/\W/g, '-')),
    description: textOf(manifest.description) ?? `The rules, skills and hooks of the kit ${title}.`,
    version: /"version"\s*:\s*"(\d+\.\d+\.\d+(?:-[\w.-]+)?)/.exec(text('package.json'))?.[1] ?? '0.0.0',
  }
}

/** Without `./`, an agent takes a path for a repository's name. */
function forShell(folder: string): string {
  return shellWord((relative('.', folder) || '.').replace(/^(?!\.\.?(\/|$))/, './'))
}

function describe({ agent, install = [], systems = [], gaps, notes }: Built): string {
  return [
    styled('bold', adapters.find(({ id }) => id === agent)?.name ?? agent),
    ...install.map((command) => `  $ ${command}`),
    ...systems.flatMap(({ name, to, deploy }) => [`  ${name}: ${to}`, ...deploy.map((command) => `    $ ${command}`)]),
    ...gaps.map(({ status, item, reason }) =>
      wrapped(`  ${styled(status === 'missing' ? 'red' : 'yellow', status)} `, `${item}: ${reason}`, 4),
    ),
    ...notes.map((note) => wrapped('  ', note, 4)),
  ].join('\n')
}

async function buildPlugin(agent: Agent, { kit, compiled, about, out }: Material): Promise<Built> {
  const exporter = agent.exporter as Exporter
  const plugin = new ExportedPlugin(agent, exporter)
  const dir = join(out, agent.id)
  await plugin.build(kit, compiled, about)
  const files = { ...below(agent.id, plugin.files), ...exporter.marketplace?.(about, agent.id) }
  const install = exporter.install(about.name, { out: forShell(out), plugin: forShell(dir) })
  return { files, agent: agent.id, dir, install, gaps: plugin.gaps.all, notes: exporter.notes ?? [] }
}

/** Returns how many files have changed. */
function write(out: string, built: Built[], { managed, force }: Options): Promise<number> {
  const { disk, prefix } = diskAbove(out)
  const byKey = Object.fromEntries(built.map(({ agent, files }) => [managed ? `managed/${agent}` : agent, files]))
  return exclusively(disk.root, async () => {
    const { changes, emptied } = planOutput(disk, prefix, byKey, force)
    apply(disk, changes, emptied)
    return changes.length
  })
}

export async function run([named]: string[], options: Options): Promise<number> {
  const agents = chosenAgents(options)
  const { disk: project, loaded, standsIn } = kitAtHand(options.C, named)
  if (standsIn)
    throw new Refusal({
      file: project.root,
      message: 'there is no kit here.',
      next: 'Name one: `kit export <source>`.',
    })
  const { kit, folders, warnings } = loaded
  const about = aboutKit(loaded, project.root)
  const compiled = await compileHandlers(
    kit.hooks.map((hook) => withProgram(hook, project, loaded)),
    folders,
    { exported: true },
  )
  const out = options.out === undefined ? resolve(options.C ?? '.', 'kit-export') : resolve(options.out)

  const build = options.managed ? (await import('./managed.ts')).buildManaged : buildPlugin
  const built = await Promise.all(agents.map((agent) => build(agent, { kit, compiled, about, out })))
  const changed = await write(out, built, options)

  const reports = built.map(({ files: _, ...report }) => report)
  if (options.json)
    printJson({ name: about.name, out, changed, [options.managed ? 'managed' : 'plugins']: reports, warnings })
  else {
    const title = `Exported ${about.name} to ${out}: ${count(changed, 'file')} changed.`
    const warned = warnings.map((warning) => `${styled('yellow', 'warning')} ${describeProblem(warning)}`)
    print([title, ...built.map(describe), ...warned].join('\n\n'))
  }
  return 0
}
