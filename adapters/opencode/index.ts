import type { Adapter } from '../adapter.ts'

export const opencode: Adapter = {
  id: 'opencode',
  name: 'OpenCode',
  signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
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
