import type { Adapter } from '../adapter.ts'

export const cursor: Adapter = {
  id: 'cursor',
  name: 'Cursor',
  signs: ['.cursor', '.cursorrules'],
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
}
