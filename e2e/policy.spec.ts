import { expect } from '@playwright/test';
import type { ScratchServer } from '../lib/cli/scratch-server.ts';
import { pagePaths } from '../lib/protocol/paths.ts';
import { DEFAULT_POLICY, type VersionedPolicy } from '../lib/protocol/policy.ts';
import { expectAccessible } from './support/axe.ts';
import { PROJECT, post, region, test } from './support/fixtures.ts';
import { Release } from './support/release.ts';
import { visit } from './support/visit.ts';

const POLICY = pagePaths.policy(PROJECT);
const inForce = async (server: ScratchServer): Promise<VersionedPolicy> =>
  (await server.call('GET', '/api/v1/policy')).json();

test.afterEach(({ server }) => server.call('PUT', '/api/v1/policy', DEFAULT_POLICY));

test('an admin edits, sees what would differ, saves and rolls back', async ({ page, server, context }) => {
  const release = await new Release(server, 'policy-replay').open();
  await release.exhaustAttempts();
  const fourth = await release.claim('Lint is gone for good.');
  const { version } = await inForce(server);

  await visit(page, POLICY);
  const cap = page.getByLabel('Failures that close a request');
  await cap.fill('5');
  await cap.fill('0');
  await page.getByRole('button', { name: 'Replay before saving' }).click();
  await expect(cap).toHaveAttribute('aria-invalid', 'true');
  await cap.fill('5');
  await page.getByLabel('Any confirmed claim may add steps').uncheck();
  await expect(page.getByText('2 unsaved changes, 1 looser')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Replay before saving' }).click();

  const replay = region(page, 'Replay');
  await expect(replay.getByText('they would have reacted differently')).toBeVisible();
  const rows = replay.getByRole('heading', { name: 'policy-replay' }).locator('..').getByRole('listitem');
  await expect(rows).toHaveText([/No longer closed.*First difference/, /Now allowed.*gone for good.*closed.*verify/]);
  await expectAccessible(page);
  const [timeline] = await Promise.all([context.waitForEvent('page'), rows.last().getByRole('link').click()]);
  await expect(timeline).toHaveURL(new RegExp(`policy-replay\\?event=${fourth.id}$`));
  await timeline.close();
  expect((await inForce(server)).version).toBe(version);

  await page.getByLabel('Why, for the history').fill('The verifier is flaky.');
  await page.getByRole('button', { name: `Save as version ${version + 1}` }).click();
  const latest = page.getByRole('list', { name: 'Versions' }).locator('> li').first();
  await expect(latest).toContainText(/In force.*The verifier is flaky.*Looser.*3 → 5/);
  await expectAccessible(page);

  await page.getByRole('button', { name: `Roll back to version ${version}`, exact: true }).click();
  await expect(region(page, 'Changes')).toContainText('5 → 3');
  await page.getByRole('button', { name: `Roll back to version ${version}` }).click();
  await expect(latest).toContainText(`Rolled back to version ${version}`);
  expect((await inForce(server)).caps).toEqual(DEFAULT_POLICY.caps);
});

test("another admin's change is not overwritten", async ({ page, server }) => {
  await visit(page, `${POLICY}?view=review&set=caps.requestFailures:2`);
  await expect(region(page, 'Replay').getByRole('status')).toHaveText(/Replayed|no task/);
  await server.call('PUT', '/api/v1/policy', {
    ...DEFAULT_POLICY,
    caps: { ...DEFAULT_POLICY.caps, senderFailures: 9 },
  });
  const { version } = await inForce(server);
  await page.getByRole('button', { name: `Save as version ${version}` }).click();
  await expect(page.getByRole('alert').filter({ hasText: 'Nothing was saved' })).toBeVisible();
  await page.getByRole('button', { name: `Save as version ${version + 1}` }).click();
  await expect(page.getByRole('list', { name: 'Versions' })).toBeVisible();
  expect((await inForce(server)).caps).toMatchObject({ requestFailures: 2, senderFailures: 9 });
});

test('a replay shows its progress, stops and goes on', async ({ page, server }) => {
  const note = { type: 'message', id: 'm', from: 'scout', to: 'planner', text: 'Hello.' };
  await post(
    server,
    '/events',
    Array.from({ length: 210 }, (_, index) => ({ ...note, task: `replayed-${index}` })),
  );
  await page.route('**/policy/replay', (route) => route.request().postDataJSON().cursor || route.continue());
  await visit(page, `${POLICY}?view=review&set=trust.lowestDelivered:trusted`);
  const status = region(page, 'Replay').getByRole('status');
  await expect(status).toHaveText(/^Replaying: 200 of/);
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(status).toHaveText(/^Stopped at 200 of/);
  await page.unrouteAll();
  await page.getByRole('button', { name: 'Go on' }).click();
  await expect(status).toHaveText(/^Replayed .* would differ/);
});
