import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type Locator, type Page } from '@playwright/test';
import { type ScratchServer, scratchServer } from '../lib/cli/scratch-server.ts';
import type { NewKey } from '../lib/protocol/access.ts';
import { pagePaths } from '../lib/protocol/paths.ts';
import { DEFAULT_POLICY } from '../lib/protocol/policy.ts';
import { scratchLocation } from '../lib/store/database/scratch.ts';
import { expectAccessible } from './support/axe.ts';
import { PROJECT, post, region, signIn, test } from './support/fixtures.ts';
import { Release } from './support/release.ts';
import { visit } from './support/visit.ts';

const list = (page: Page): Locator => page.getByRole('list', { name: 'Queue' });
const told = (page: Page, text: string): Locator => page.getByRole('status').filter({ hasText: text });

async function openQueue(page: Page, server: ScratchServer): Promise<void> {
  await signIn(page, server);
  await visit(page, server.url + pagePaths.queue(PROJECT));
  await expect(page.getByRole('radio', { name: /^Waiting \d/ })).toBeVisible();
}

async function closeIn(server: ScratchServer, task: string): Promise<string> {
  return (await (await new Release(server, task).open()).exhaustAttempts()).request?.id ?? '';
}

/** Waits until the request of this task is the one shown, with its form. */
async function expectShown(page: Page, task: string): Promise<void> {
  await expect(page.getByRole('link', { name: task, exact: true })).toBeVisible();
  await expect(region(page, 'Review')).toBeVisible();
}

test('a closure appears in the open queue, on Postgres from another process, and an import does not', async ({
  visitor: page,
}) => {
  const location = await scratchLocation();
  const server = await scratchServer({ location, dashboard: true });
  // The embedded database takes only one process.
  const taker = location.url ? await scratchServer({ location }) : server;
  try {
    await openQueue(page, server);
    await expect(page.getByRole('heading', { name: 'Nothing waits for a reviewer' })).toBeVisible();
    const old = { type: 'message', task: 'old', from: 'stranger', to: 'planner', text: 'Stop.', trust: 'untrusted' };
    const claim = { kind: 'fact', subject: 'stop' };
    await post(
      taker,
      '/events',
      ['a', 'b', 'c'].map((id) => ({ ...old, id, claim })),
    );

    const held = page.waitForResponse(
      async (response) => response.url().includes('status?after=') && (await response.json()).guarded.count === 1,
    );
    await closeIn(taker, 'first');
    await held;
    await expect(list(page)).toContainText(/builder.*validate.*Closed.*first/);
    await page.getByLabel('Reason').fill('Half written');
    await closeIn(taker, 'second');
    await expect(list(page)).toContainText(/builder.*2 requests.*first.*second/);
    await expect(page.getByLabel('Reason')).toHaveValue('Half written');
    await expect(list(page)).not.toContainText('stranger');

    await page.getByRole('radio', { name: 'Would have closed 1' }).click();
    await expect(list(page)).toContainText(/stranger.*Would close/);
  } finally {
    await Promise.all([server.stop(), taker.stop()]);
    await location.remove();
  }
});

test('the queue is worked by keyboard alone', async ({ visitor: page, emptyServer: server }) => {
  const { version: _, ...policy } = DEFAULT_POLICY;
  await server.call('PUT', '/api/v1/policy', { ...policy, queue: { claimWaitSeconds: 0 } });
  await closeIn(server, 'one');
  const taken = await closeIn(server, 'two');
  for (const task of ['three', 'four']) await closeIn(server, task);
  const release = await new Release(server, 'unchecked').open();
  const claim = await release.claim('The linter is down.', { from: 'monitor' });
  await openQueue(page, server);
  const { keyboard } = page;

  await expectShown(page, 'one');
  await keyboard.press('a');
  await expect(region(page, 'Review')).toContainText('Assigned to you');
  await keyboard.press('c');
  await keyboard.type('Asked the linter team. <b>x</b>');
  await keyboard.press('Control+Enter');
  await expect(region(page, 'Comments').getByRole('article')).toContainText('Asked the linter team. <b>x</b>');
  await expectAccessible(page);
  await keyboard.press('r');
  await keyboard.type('It is down now.');
  await keyboard.press('Tab');
  await keyboard.type('https://status.example.com/7');
  await keyboard.press('Enter');
  await expect(told(page, 'Reopened: builder on validate')).toBeVisible();

  await expectShown(page, 'two');
  const { key } = await post<NewKey>(server, '/keys', { name: 'Night shift', role: 'reviewer' });
  const headers = { authorization: `Bearer ${key}` };
  await fetch(`${server.url}/api/v1/requests/${taken}/assignment`, { method: 'PUT', headers, body: '{}' });
  await expect(region(page, 'Review')).toContainText('Assigned to Night shift');
  await expect(page.getByLabel('Reason')).toBeHidden();
  await keyboard.press('j');
  await expectShown(page, 'three');

  await keyboard.press('Shift+X');
  await expect(page.getByRole('heading', { name: '3 requests picked' })).toBeVisible();
  await keyboard.press('u');
  await keyboard.type('The linter was up.');
  await expectAccessible(page);
  await keyboard.press('Control+Enter');
  await expect(told(page, 'Upheld 2 of 3 requests')).toContainText('in two: The request is assigned to Night shift');

  await expectShown(page, 'two');
  await keyboard.press('Shift+A');
  await expect(region(page, 'Review')).toContainText('Assigned to you');
  await keyboard.press('n');
  await expectShown(page, 'unchecked');
  await keyboard.press('v');
  await keyboard.type('https://status.example.com/linter');
  await keyboard.press('Tab');
  await keyboard.press('ArrowDown');
  await keyboard.press('Control+Enter');
  await expect(told(page, 'Confirmed: monitor on validate')).toBeVisible();
  expect((await release.skipValidation(claim)).verdict).toBe('allow');
});

test('a reviewed request is not shown again when the live list overtakes its reload', async ({
  visitor: page,
  emptyServer: server,
}) => {
  await closeIn(server, 'last');
  await openQueue(page, server);
  await page.getByRole('radio', { name: /^Uphold/ }).check();
  await page.getByLabel('Reason').fill('The linter was up.');
  // The review reads the list, and then the live list does. Each read is slower than the one before.
  let reads = 0;
  await page.route('**/queue/groups?*', (route) => sleep(700 * ++reads).then(() => route.continue()));
  await page.getByRole('button', { name: 'Uphold and close' }).click();
  await expect(page.getByRole('heading', { name: 'Nothing waits for a reviewer' })).toBeVisible();
});

test.describe('on a dark phone', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, colorScheme: 'dark' });

  test('a request is reopened with a file and an event as evidence', async ({ visitor: page, emptyServer: server }) => {
    const request = await closeIn(server, 'mobile');
    await openQueue(page, server);
    await expectAccessible(page);
    await list(page).getByRole('button').tap();
    await expect(list(page)).toBeHidden();

    const file = { name: '<img src=x>.html', mimeType: 'text/html', buffer: Buffer.from('<script>ran = 1</script>') };
    await page.getByLabel('Reason').fill('See the capture.');
    await page.locator('input[type=file]').setInputFiles(file);
    await expect(region(page, 'Review')).toContainText(file.name);
    await page.getByRole('button', { name: 'Add an event' }).tap();
    await page.getByLabel('Evidence event 3').fill('missing');
    await page.getByRole('button', { name: 'Reopen the request' }).tap();
    await expect(region(page, 'Review').getByRole('alert')).toContainText('there is no such event');
    await expectAccessible(page);
    await page.getByLabel('Evidence event 3').fill(server.url + pagePaths.event(PROJECT, 'mobile', 'e2'));
    await page.getByRole('button', { name: 'Reopen the request' }).tap();
    await expect(page.getByRole('heading', { name: 'Nothing waits for a reviewer' })).toBeVisible();

    await visit(page, server.url + pagePaths.request(PROJECT, request));
    await expect(page.getByRole('link', { name: 'Event e2 of mobile' })).toBeVisible();
    const saving = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Download the file' }).tap();
    expect(await readFile(await (await saving).path())).toEqual(file.buffer);
  });
});
