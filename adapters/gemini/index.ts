import type { Adapter } from '../adapter.ts'

export const gemini: Adapter = {
  id: 'gemini',
  name: 'Gemini CLI',
  signs: ['.gemini', 'GEMINI.md'],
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
