import type { Adapter } from '../adapter.ts'

export const pi: Adapter = {
  id: 'pi',
  name: 'Pi',
  signs: ['.pi'],
  notes: () => [],
  events: {},
  tools: {},
  hookFiles: [],
  register: () => [],
  encode: () => '',
  skills: { folder: '.agents/skills', reads: ['.agents/skills'], call: (name) => `/skill:${name}` },
  rules: {},
  obstacles: () => [],
  listHooks: () => [],
  driver: () => import('./driver.ts'),
}
