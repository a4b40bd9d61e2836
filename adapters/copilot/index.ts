import type { Adapter } from '../adapter.ts'

export const copilot: Adapter = {
  id: 'copilot',
  name: 'Copilot CLI',
  signs: ['.github/copilot-instructions.md', '.github/instructions', '.github/hooks', '.github/agents'],
  notes: () => [],
  events: {},
  tools: {},
  hookFiles: [],
  register: () => [],
  encode: () => '',
  skills: { folder: '.agents/skills', reads: ['.agents/skills'], call: (name) => `/${name}` },
  rules: {},
  obstacles: () => [],
  listHooks: () => [],
  driver: () => import('./driver.ts'),
}
