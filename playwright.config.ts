import { defineConfig } from '@playwright/test';
import { findBrowser } from './e2e/support/find-browser.ts';

export default defineConfig({
  testDir: 'e2e',
  forbidOnly: !!process.env.CI,
  workers: 2,
  reporter: 'list',
  // These only end a test that hangs. Starting a database on a busy machine takes seconds.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    trace: 'retain-on-failure',
    launchOptions: { executablePath: findBrowser() },
  },
});
