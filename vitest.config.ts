import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('.', import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: '@', replacement: root },
      { find: /^hearsay-audit\/redteam$/, replacement: `${root}lib/redteam/index.ts` },
      { find: 'hearsay-audit/redteam/model', replacement: `${root}lib/redteam/model.ts` },
      { find: /^hearsay-audit\/sdk$/, replacement: `${root}lib/sdk/index.ts` },
      { find: 'hearsay-audit/sdk/extractor', replacement: `${root}lib/sdk/extractor.ts` },
      { find: /^hearsay-audit\/sdk\/(.+)/, replacement: `${root}lib/sdk/adapters/$1.ts` },
    ],
  },
  test: {
    include: ['lib/**/*.test.ts', 'components/**/*.test.ts', 'faults/**/*.test.ts'],
    // The default leaves a core idle, and most of these tests wait for a database.
    maxWorkers: '100%',
    globalSetup: 'scripts/prepare-tests.ts',
    // These only end a test that hangs. Starting a database on a busy machine takes seconds.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
