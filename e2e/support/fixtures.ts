import { type BrowserContext, test as base, expect, type Locator, type Page } from '@playwright/test';
import { type ScratchServer, scratchServer } from '../../lib/cli/scratch-server.ts';
import { pagePaths } from '../../lib/protocol/paths.ts';
import type { Link } from '../../lib/protocol/views.ts';
import { visit } from './visit.ts';

export const PROJECT = 'default';

/** Posts with the admin key, and fails the test on any answer but a success. */
export async function post<Answer>(server: ScratchServer, path: string, body: unknown = {}): Promise<Answer> {
  const response = await server.call('POST', `/api/v1${path}`, body);
  const text = await response.text();
  expect(response.ok, text).toBe(true);
  return JSON.parse(text);
}

export async function signIn(page: Page, server: ScratchServer): Promise<void> {
  await visit(page, (await post<Link>(server, '/sign-in-links')).url);
}

/** Resolves once the page has hydrated and holds all of the task's events. */
export async function openTask(page: Page, task: string, search = ''): Promise<void> {
  await visit(page, pagePaths.task(PROJECT, task) + search);
  await expect(page.getByRole('status').filter({ hasText: /^[\d,]+ events?$/ })).toBeVisible();
}

export function region(page: Page, name: string): Locator {
  return page.getByRole('region', { name, exact: true });
}

type Fixtures = { emptyServer: ScratchServer; visitor: Page; secondVisitor: Page };

/**
 * `server` is shared by a worker's tests, each of which uses tasks of its own, and `page` is signed in to it.
 * `visitor` has no session, nor has `secondVisitor`, in a browser of its own, and `emptyServer` has no tasks.
 */
export const test = base.extend<Fixtures, { server: ScratchServer }>({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    ({}, use) => serveDuring(use),
    { scope: 'worker', timeout: 180_000 },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  emptyServer: ({}, use) => serveDuring(use),
  baseURL: ({ server }, use) => use(server.url),
  context: async ({ context }, use) => {
    const expectNoFaults = await watchForFaults(context);
    await use(context);
    expectNoFaults();
  },
  visitor: async ({ context }, use) => use(await context.newPage()),
  secondVisitor: async ({ browser }, use) => {
    const context = await browser.newContext();
    const expectNoFaults = await watchForFaults(context);
    await use(await context.newPage());
    await context.close();
    expectNoFaults();
  },
  page: async ({ visitor, server }, use) => {
    await signIn(visitor, server);
    await use(visitor);
  },
});

async function serveDuring(use: (server: ScratchServer) => Promise<void>): Promise<void> {
  const server = await scratchServer({ dashboard: true });
  await use(server);
  await server.stop();
}

/** Watches every page of a browser, new tabs included. Returns the check to make at the end. */
async function watchForFaults(context: BrowserContext): Promise<() => void> {
  const faults: string[] = [];
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  context.on('request', (request) => {
    const { hostname } = new URL(request.url());
    if (hostname && hostname !== '127.0.0.1') faults.push(request.url());
  });
  // The console misses some violations, such as an `eval` whose failure is caught.
  await context.addInitScript(() =>
    addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI, sourceFile }) =>
      console.error(`Content-Security-Policy: ${effectiveDirective} blocked ${blockedURI} in ${sourceFile}`),
    ),
  );
  return () => expect(faults, 'script errors, policy violations and requests to other hosts').toEqual([]);
}
