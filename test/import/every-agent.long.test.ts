// Import reads each agent from its profile: whatever an install writes for an agent, a person may have written by hand.
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { agentIds } from '../../adapters/index.ts'
import { project, skill } from '../support.ts'
import { moved } from './support.ts'

const KIT = {
  '.kit/kit.yaml': { mcp: { docs: { command: 'docs-mcp', args: ['--stdio'] } } },
  '.kit/rules/types.md': '---\npaths: ["src/**"]\n---\nType it.\n',
  '.kit/skills/ship/SKILL.md': skill('ship'),
  '.kit/subagents/critic.md': '---\ndescription: Finds faults\n---\nLook.\n',
  '.kit/commands/fix.md': '---\ndescription: Fixes\n---\nFix it.\n',
}

test.for(agentIds)('the files of %s are imported, and not for that agent', (id) => {
  const app = project(KIT)
  app.install('--agents', id)
  const files = Object.entries(app.snapshot()).filter(([path]) => !path.startsWith('.kit'))
  const written = ['docs-mcp', 'Type it.', 'name: ship', 'Look.', 'Fix it.'].filter((mark) =>
    files.some(([, text]) => text.includes(mark)),
  )
  expect(written).toContain('name: ship')
  // The kit goes, and so does all that leads to it.
  app.remove('.kit')
  for (const [path, text] of files.filter(([, text]) => /^\d/.test(text))) {
    if (!/\.kit\/|kit:begin/.test(text)) continue
    if (text.includes('docs-mcp')) app.write({ [path]: { ...app.json(path), hooks: undefined } })
    else app.remove(path)
  }
  const { status, json, output } = app.kit('import', '--json')
  expect(status, output).toBe(0)
  const kit = Object.entries(app.snapshot()).filter(([path]) => path.startsWith('.kit'))
  expect(
    written.filter((mark) => !kit.some(([, text]) => text.includes(mark))),
    output,
  ).toEqual([])
  expect(json.imported.filter(({ agents }) => agents.includes(id))).toEqual([])
  if (written.includes('docs-mcp'))
    expect(parse(app.read('.kit/kit.yaml')).mcp.docs).toMatchObject({ command: 'docs-mcp', args: ['--stdio'] })
})

const withHead = (head, text = 'Type it.') => `---\n${head}\n---\n${text}\n`

test.for([
  ['kiro', '.kiro/steering/a.md', 'Type it.\n', undefined],
  ['kiro', '.kiro/steering/a.md', withHead('inclusion: fileMatch\nfileMatchPattern: "*.ts"'), ['**/*.ts']],
  ['devin', '.windsurf/rules/a.md', withHead('trigger: glob\nglobs: src/**, lib/**'), ['src/**', 'lib/**']],
  ['antigravity', '.agent/rules/a.md', withHead('trigger: always_on'), undefined],
  ['augment', '.augment/rules/a.md', withHead('type: always_apply'), undefined],
  ['junie', '.junie/rules/a.md', 'Type it.\n', undefined],
])('a rule of %s in %s keeps its scope', ([id, file, text, paths]) => {
  const app = project({ [file]: text })
  const [{ item, agents }] = app.kit('import', '--json').json.imported
  const [, head, body] = app.read(`.kit/${item}.md`).split(/^---$/m)
  expect([parse(head).paths, body.trim(), agents.includes(id), agents.includes('claude')]).toEqual([
    paths,
    'Type it.',
    false,
    true,
  ])
})

test('a rule that is not always on, or that includes a file, is not taken from its agent', () => {
  const files = {
    '.kiro/steering/asked.md': withHead('inclusion: manual', 'A.'),
    '.kiro/steering/fits.md': withHead('inclusion: auto\ndescription: Releases', 'B.'),
    '.kiro/steering/spec.md': 'Follow #[[file:api.yaml]].\n',
    '.windsurf/rules/silent.md': 'C.\n',
  }
  const app = project(files)
  const { kept, left } = moved(app)
  expect([...kept, ...left].map((line) => line.split(':')[0]).sort()).toEqual(Object.keys(files))
  for (const [file, text] of Object.entries(files)) expect(app.read(file)).toBe(text)
})
