import type { Adapter } from '../adapter.ts'

export const cline: Adapter = {
  id: 'cline',
  name: 'Cline',
  signs: ['.cline', '.clinerules'],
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
