import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  resolve: { alias: { 'behavior-kit': fileURLToPath(new URL('kit/index.ts', import.meta.url)) } },
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/agents/**'], testTimeout: 120_000 },
      },
      {
        extends: true,
        test: {
          name: 'agents',
          // A real agent now and then stalls on its own start-up.
          retry: 1,
          include: ['test/agents/**/*.test.ts'],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
})
