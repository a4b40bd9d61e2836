import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import type { AgentLaunch, Driver } from '../../adapters/driver.ts'
import { handMade } from '../porting/setup.ts'
import { awkward } from '../sources/awkward.ts'
import { published } from '../sources/support.ts'
import { projectAt, scratch, skill, writeFiles } from '../support.ts'
import { agents, describeAgents, echoServer, type TestAgent, workspace } from './support.ts'

const newest = agents.filter((agent) => agent.newest)
const python = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).stdout?.trim()
const steps = [{ shell: 'touch forbidden.txt' }, { shell: 'touch allowed.txt' }]

const timesShown = (text: string, marks: string[]) =>
  Object.fromEntries(marks.map((mark) => [mark, text.match(new RegExp(`${mark}\\b`, 'g'))?.length ?? 0]))
const onceEach = (marks: string[]) => Object.fromEntries(marks.map((mark) => [mark, 1]))

function imported(agent: TestAgent, files: Record<string, string>, ...sources: string[]) {
  const space = workspace(files)
  const project = projectAt(space.project, space.home)
  expect(project.kit('import').status).toBe(0)
  project.install(...sources, '--agents', 'all')
  return { space, run: (options = {}) => space.run(agent, options) }
}

describeAgents((agent) => {
  // Codex lists a skill that kit did not install without its description.
  const skills = [agent.id === 'codex' ? 'ship-it/SKILL' : 'MARK_SKILL']

  test.skipIf(!python)('an imported guard blocks and runs once, and each rule and skill shows once', async () => {
    const { space, run } = imported(agent, handMade)
    const { shown } = await run({ steps })
    const marks = ['MARK_CLAUDE', 'MARK_INCLUDED', 'MARK_CLAUDE_RULE', 'MARK_CURSOR', 'MARK_CLINE', 'MARK_COPILOT']
    expect(timesShown(shown.at(-1) ?? '', [...marks, ...skills])).toEqual(onceEach([...marks, ...skills]))
    expect([space.read('forbidden.txt'), space.read('allowed.txt')]).toEqual([undefined, ''])
    expect(space.read('calls.log')?.match(/forbidden|allowed/g)).toEqual(['forbidden', 'allowed'])
    // Copilot runs the original, and keeps its reason from the model.
    if (agent.id !== 'copilot') expect(shown.at(-1)).toContain('The Python guard says no.')
  })

  test('beside the default kit, CLAUDE.md and what it includes still show once', async () => {
    const { 'CLAUDE.md': main, 'docs/style.md': style } = handMade
    const { shown } = await imported(agent, { 'CLAUDE.md': main, 'docs/style.md': style }, 'default').run()
    expect(timesShown(shown.at(-1) ?? '', ['MARK_CLAUDE', 'MARK_INCLUDED'])).toEqual({
      MARK_CLAUDE: 1,
      MARK_INCLUDED: 1,
    })
  })

  test('AGENTS.md, CLAUDE.md and the instructions of Copilot, side by side, show once each, and every awkward skill of a collection shows', async () => {
    const files = {
      'AGENTS.md': 'MARK_AGENTS\n',
      'CLAUDE.md': 'MARK_CLAUDE\n',
      '.github/copilot-instructions.md': 'MARK_COPILOT\n',
      '.agents/skills/ship-it/SKILL.md': skill('ship-it', 'Use for MARK_SKILL.'),
    }
    const { shown } = await imported(agent, files, published(awkward).spec).run()
    const marks = ['MARK_AGENTS', 'MARK_CLAUDE', 'MARK_COPILOT', ...skills]
    expect(timesShown(shown.at(-1) ?? '', marks)).toEqual(onceEach(marks))
    for (const word of ['aardvarks', 'badgers', 'camels', 'dingoes', 'emus', 'ferrets', 'geckos'])
      expect(shown[0]).toContain(word)
  })
}, newest)

/** An export in a folder with a space in its name, whose kit is gone. */
function exported(cwd: string) {
  const base = scratch()
  const team = projectAt(join(base, 'acme'), join(base, 'home'))
  writeFiles(team.dir, {
    'kit.yaml': {
      name: 'acme',
      extends: ['default'],
      hooks: { guard: { on: 'PreToolUse', tools: ['shell'], blocks: true } },
      mcp: { echo: echoServer },
    },
    'hooks/guard.ts': `export default ({ tool }) => (tool.command.includes('forbidden') ? { deny: 'MARK_DENIED' } : undefined)\n`,
    'AGENTS.md': 'MARK_RULE\n',
    'skills/ship-it/SKILL.md': skill('ship-it'),
    'commands/greet.md': '---\ndescription: Greets\n---\nSay MARK_COMMAND to $ARGUMENTS.\n',
  })
  const out = join(base, 'my plugins')
  const { status, json } = team.kit('export', team.dir, '--out', out, '--json', { cwd })
  expect(status).toBe(0)
  team.remove('.')
  return { out, plugins: json.plugins }
}

const CODEX_CONFIG = '.codex/config.toml'

/** The driver, after the agent's own commands have installed the plugin as the export says. */
function withPlugin(driver: Driver, commands: string[]): Driver {
  return {
    ...driver,
    async launch(setup) {
      // With plugins on, Codex would fetch its own marketplace. The stand-in takes that request, and drops it.
      const local = { HTTPS_PROXY: setup.url, NO_PROXY: '127.0.0.1,localhost', GIT_ALLOW_PROTOCOL: 'file' }
      const env = { ...(await driver.launch(setup)).env, ...local }
      writeFiles(setup.home, { [CODEX_CONFIG]: '' })
      for (const command of commands) {
        const args =
          command
            .match(/'[^']*'|\S+/g)
            ?.slice(1)
            .map((word) => word.replaceAll("'", '')) ?? []
        expect(await setup.execute({ args, env })).toMatchObject({ status: 0 })
      }
      // Its driver writes the whole config, with plugins off.
      const installed = projectAt(setup.home, setup.home).read(CODEX_CONFIG)
      const enabled = (launch: AgentLaunch): AgentLaunch => {
        const config = launch.files?.[CODEX_CONFIG]?.replace('plugins = false', 'remote_plugin = false')
        return { ...launch, env, ...(config && { files: { [CODEX_CONFIG]: `${config}\n${installed}` } }) }
      }
      return enabled(await driver.launch({ ...setup, execute: (launch) => setup.execute(enabled(launch)) }))
    },
  }
}

describeAgents(
  (agent) => {
    test('an exported guard denies, and the rules, skills and server arrive', async () => {
      const space = workspace()
      const { install } = exported(space.project).plugins.find((plugin) => plugin.agent === agent.id)
      const call = { mcp: agent.id === 'claude' ? 'plugin_acme_echo' : 'echo', tool: 'echo', input: { text: 'hi' } }
      const { shown } = await space.run(
        { ...agent, driver: withPlugin(agent.driver, install) },
        { steps: [...steps, call], prompt: 'goal: go' },
      )
      const last = shown.at(-1) ?? ''
      expect([space.read('forbidden.txt'), space.read('allowed.txt')]).toEqual([undefined, ''])
      expect(timesShown(last, ['MARK_RULE', 'MARK_DENIED'])).toEqual({ MARK_RULE: 1, MARK_DENIED: 1 })
      expect(last).toContain('ship-it')
      expect(last).toContain('echo:hi')
      expect(existsSync(join(space.project, '.kit'))).toBe(false)
    })

    if (agent.id !== 'claude') return
    test('the strict validator accepts the marketplace and the plugin', () => {
      const { out } = exported(scratch())
      const user = projectAt(out, scratch())
      const env = { PATH: agent.path, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }
      for (const folder of ['.', 'claude'])
        expect(user.start('claude', ['plugin', 'validate', '--strict', folder], { env })).toMatchObject({ status: 0 })
    })
  },
  newest.filter(({ id }) => ['claude', 'codex', 'pi'].includes(id)),
)
