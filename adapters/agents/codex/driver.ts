import {
  type Asked,
  type DriverForm,
  type EditStep,
  type RunSetup,
  readVersion,
  type ToolCall,
  underscored,
  type WriteStep,
} from '../../driver.ts'
import { patchOf } from '../../families/spelling.ts'
import { type CodexHook, HOOK_TRUST_MINOR, listHooks } from './list-hooks.ts'
import { CONFIG } from './settings.ts'

const quote = JSON.stringify

// Only a model that this version knows gets apply_patch, and only these get it directly rather than inside `exec`.
function defaultModel(minor: number): string {
  return minor < 128 ? 'gpt-5.4' : 'gpt-5.5'
}

// Plugins are off so that no marketplace is fetched. Turning hooks on in an old version is left to the project.
function userConfig({ project, url, model, trust, servers }: RunSetup, minor: number): string {
  const serverTables = Object.entries(servers).map(
    ([name, { command, args }]) => `[mcp_servers.${quote(name)}]\ncommand = ${quote(command)}\nargs = ${quote(args)}\n`,
  )
  return `model = ${quote(model ?? defaultModel(minor))}
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "danger-full-access"
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
[analytics]
enabled = false
[features]
plugins = false
[projects.${quote(project)}]
trust_level = "${trust ? 'trusted' : 'untrusted'}"
${serverTables.join('')}`
}

/** What the review screen stores when a person trusts a hook. Only a plugin's hash has a second part. */
function trustTable({ key, currentHash }: CodexHook): string {
  const [entry, content] = currentHash.split('/')
  const table = `[hooks.state.${quote(key)}]\ntrusted_hash = ${quote(entry)}\n`
  return content ? `${table}trusted_content_hash = ${quote(content)}\n` : table
}

const patch = (step: WriteStep | EditStep): ToolCall => ({ tool: 'apply_patch', input: patchOf(step) })
const shell = (cmd: string): ToolCall => ({ tool: 'exec_command', input: { cmd, login: false } })

// 0.123 offers these tools outright. 0.177 leaves them to a search, in a namespace, but runs them without one.
function agentCall(tool: string, input: object, { tools }: Asked): ToolCall {
  return { tool, input, namespace: tools.includes(tool) ? undefined : 'multi_agent_v1' }
}

export const driver: DriverForm = {
  async launch(setup, self) {
    const { cwd, prompt, resume, trust, execute } = setup
    const minor = Number((await readVersion(execute))?.split('.')[1])
    const file = self.path(CONFIG, 'user').slice('~/'.length)
    const config = userConfig(setup, minor)
    const { hooks } =
      trust && minor >= HOOK_TRUST_MINOR
        ? await listHooks((launch) => execute({ ...launch, files: { [file]: config } }), cwd)
        : { hooks: [] }
    return {
      files: { [file]: config + hooks.map(trustTable).join('') },
      args: ['exec', '--skip-git-repo-check', ...(resume ? ['resume', '--last'] : []), prompt],
    }
  },

  tools: {
    write: patch,
    edit: patch,
    shell,
    mcp({ mcp, tool, input }, { tools }) {
      const namespace = `mcp__${underscored(mcp)}`
      // In 0.123 the name ends in two underscores.
      return { namespace: tools.includes(`${namespace}__`) ? `${namespace}__` : namespace, tool, input }
    },
    subagent: {
      start: ({ subagent, type }, asked) => agentCall('spawn_agent', { message: subagent, agent_type: type }, asked),
      wait(asked) {
        const started = [...asked.text.matchAll(/\\"agent_id\\":\\"([\w-]+)/g)].map(([, id]) => id)
        return agentCall('wait_agent', { targets: started.slice(-1) }, asked)
      },
    },
  },
}
