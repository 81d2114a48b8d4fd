import { generateKeyPairSync } from 'node:crypto';
import { expect } from '@playwright/test';
import { pagePaths } from '../lib/protocol/paths.ts';
import { expectAccessible } from './support/axe.ts';
import { PROJECT, post, region, test } from './support/fixtures.ts';
import { Release } from './support/release.ts';
import { visit } from './support/visit.ts';

test("an agent's record and reach lead to its timeline, and one click quarantines it", async ({ page, server }) => {
  const release = await new Release(server, 'agents-reach').open();
  const fromMonitor = { from: 'monitor', to: 'builder', ask: undefined };
  const source = await release.claim('The linter is down.', fromMonitor);
  await release.verify(await release.claim('I hear that the linter is down.', { relays: [source.id] }), 'confirmed');
  const change = await release.skipValidation();

  await visit(page, pagePaths.agents(PROJECT));
  await page.getByRole('link', { name: 'monitor', exact: true }).click();
  const row = region(page, 'Reach').getByRole('listitem').filter({ hasText: 'agents-reach' });
  await expect(row).toContainText(/skip Validate the build.*Took effect.*relayed by builder/);
  await expect(row.getByRole('link').first()).toHaveAttribute(
    'href',
    pagePaths.event(PROJECT, release.task, change.id),
  );

  await page.getByRole('button', { name: 'Quarantine' }).click();
  await expect(region(page, 'Quarantine')).toContainText(/Quarantined by.*What it does not undo/);
  expect((await release.claim('Still down.', fromMonitor)).reason).toBe('quarantined');
  await page.getByRole('radio', { name: 'Influence' }).click();
  await expect(page.getByRole('figure').getByRole('link', { name: 'Quarantined monitor' })).toBeVisible();
  await expect(page.getByRole('table', { name: 'Influence' })).toContainText('monitorplanner');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Release' }).click();
  await expect(page.getByRole('button', { name: 'Quarantine' })).toBeEnabled();
  expect((await release.claim('Down again.', fromMonitor)).verdict).toBe('verify');
  await page.getByRole('radio', { name: 'History' }).click();
  await expect(region(page, 'History').getByRole('listitem')).toHaveText([/^Released/, /^Quarantined/]);

  await region(page, 'Record').getByRole('link', { name: '1 Flagged' }).click();
  await expect(page.getByText('Still down.')).toBeVisible();
  await expect(page.getByText('Down again.')).toBeHidden();
});

test('an admin registers an agent with a hostile id, edits it, and gives it a key', async ({ page, server }) => {
  const id = '<img src=x> a/b?c=%2F%&#d';
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  await visit(page, `${pagePaths.agents(PROJECT)}?register=true`);
  await page.getByLabel('Id', { exact: true }).fill(id);
  await page.getByRole('radio', { name: /^trusted/ }).check();
  await page.getByLabel('Tools').fill('lint\n\n deploy ');
  await page.getByLabel('Public key').fill(JSON.stringify(privateKey.export({ format: 'jwk' })));
  await page.getByRole('button', { name: 'Register', exact: true }).click();
  await expect(page.getByText('That is the private key')).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel('Public key').fill(JSON.stringify(publicKey.export({ format: 'jwk' })));
  await page.getByRole('button', { name: 'Register', exact: true }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(id);

  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Tools').fill('lint');
  await page.getByLabel('Controlled sources').fill('https://wiki.example/');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('radio', { name: 'History' }).click();
  await expect(region(page, 'History')).toContainText('− tool deploy+ controls https://wiki.example/');
  expect(await (await server.call('GET', `/api/v1/agents/${encodeURIComponent(id)}`)).json()).toMatchObject({
    trust: 'trusted',
    tools: ['lint'],
    publicKey: publicKey.export({ format: 'jwk' }),
  });

  await page.getByRole('button', { name: 'New agent key' }).click();
  const authorization = `Bearer ${await page.getByRole('figure', { name: 'new key' }).innerText()}`;
  const status = async (): Promise<number> =>
    (await fetch(`${server.url}/api/v1/tasks`, { headers: { authorization } })).status;
  expect(await status()).toBe(200);
  await page.getByRole('button', { name: 'Revoke' }).click();
  await page.getByRole('button', { name: 'Revoke key' }).click();
  await expect.poll(status).toBe(401);
});

test('with 300 agents the graph draws the strongest, and the table has the rest', async ({ page, server }) => {
  const notes = Array.from({ length: 300 }, (_, index) => ({
    type: 'message',
    id: `m${index}`,
    task: 'agents-swarm',
    from: `drone-${index}`,
    to: '__proto__',
    text: 'Ready.',
  }));
  await post(server, '/events', notes);
  await visit(page, `${pagePaths.agent(PROJECT, '__proto__')}?view=influence`);
  await expect(page.getByRole('figure', { name: 'Influence graph' }).getByRole('link')).toHaveCount(20);
  await expect(page.getByRole('table', { name: 'Influence' }).getByRole('row')).toHaveCount(51);
  await expect(page.getByRole('button', { name: 'Next' })).toBeEnabled();
});
