import type { Adapter } from '../adapter.ts'

export const omp: Adapter = {
  id: 'omp',
  name: 'Oh My Pi',
  signs: ['.omp'],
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
