import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    include: ['lib/**/*.test.ts', 'components/**/*.test.ts'],
    globalSetup: 'scripts/prepare-store.ts',
    // These only end a test that hangs. Starting a database on a busy machine takes seconds.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
