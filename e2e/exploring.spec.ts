import { readFile } from 'node:fs/promises';
import { expect, type Locator, type Page } from '@playwright/test';
import type { ScratchServer } from '../lib/cli/scratch-server.ts';
import { pagePaths } from '../lib/protocol/paths.ts';
import { expectAccessible } from './support/axe.ts';
import { PROJECT, post, region, signIn, test } from './support/fixtures.ts';
import { Release } from './support/release.ts';
import { reload, visit } from './support/visit.ts';

const rowsOf = (page: Page): Locator => page.locator('tbody tr');
const details = (page: Page): Locator => page.getByRole('complementary', { name: 'Details' });

function sendOldRun(server: ScratchServer, from: string, texts: string[]): Promise<unknown> {
  const events = texts.map((text, index) => {
    const at = new Date(Date.UTC(2023, 4, 1 + index)).toISOString();
    return { type: 'message', id: `m${index}`, task: from, at, from, to: 'planner', text };
  });
  return post(server, '/events', events);
}

test('a message is found, read and followed to its timeline by keyboard', async ({ page, server }) => {
  const long = `${'Nothing new. '.repeat(7000)}The ＱＵＯＫＫＡ 服务器已宕机`;
  await sendOldRun(server, 'keeper', ['A <b>quokka</b> is loose.', long, 'All is quiet.']);
  await visit(page, pagePaths.messages(PROJECT));
  await page.keyboard.press('/');
  await page.keyboard.type('quokka');
  await expect(page.locator('mark')).toHaveText(['ＱＵＯＫＫＡ', 'quokka']);

  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(details(page).locator('mark')).toHaveText('ＱＵＯＫＫＡ');
  await page.keyboard.press('Escape');
  await expect(details(page)).toBeHidden();
  await page.keyboard.press('Enter');
  await expect(details(page)).toBeVisible();
  await page.keyboard.press('j');
  await expect(details(page)).toContainText('A <b>quokka</b> is loose.');
  await expect(page).toHaveURL(/search=quokka.*event=m0/);

  await reload(page);
  await expect(details(page)).toContainText('is loose.');
  await page.keyboard.press('t');
  await expect(page).toHaveURL(/tasks\/keeper\?event=m0/);
});

test('a filtered view is saved, opened again and exported', async ({ page, server }) => {
  await sendOldRun(server, 'clerk', ['=1+1', 'Filed.']);
  await visit(page, pagePaths.messages(PROJECT));
  await page.getByRole('button', { name: 'From', exact: true }).click();
  await page.getByRole('option', { name: 'clerk 2' }).click();
  await expect(page).toHaveURL(/agent=clerk/);
  await page.getByRole('button', { name: 'Views' }).click();
  await page.getByLabel('Name of the view').fill('The clerk');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'The clerk', exact: true })).toBeVisible();

  await visit(page, `${pagePaths.messages(PROJECT)}?search=nowhere`);
  await expect(page.getByRole('heading', { name: 'No message matches' })).toBeVisible();
  await page.getByRole('button', { name: 'Views' }).click();
  await page.getByRole('link', { name: 'The clerk' }).click();
  await expect(rowsOf(page)).toHaveCount(2);
  await visit(page, pagePaths.policy(PROJECT));
  await page.keyboard.press('Control+k');
  await page.getByRole('dialog').getByRole('option', { name: 'The clerk messages' }).click();
  await expect(page).toHaveURL(/messages\?agent=clerk$/);
  await page.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'CSV' }).click();
  const lines = (await readFile(await (await download).path(), 'utf8')).trim().split('\r\n');
  expect(lines).toEqual([
    expect.stringContaining('"Text"'),
    expect.stringContaining('"Filed."'),
    expect.stringContaining(`"'=1+1"`),
  ]);
});

test('the overview shows old runs, and its charts lead to their rows', async ({
  visitor: page,
  emptyServer: server,
}) => {
  await sendOldRun(server, 'archive', ['One.', 'Two.']);
  await signIn(page, server);
  await visit(page, server.url);
  await expect(page.getByText('Nothing happened in the last 24 hours')).toBeVisible();
  await expect(region(page, 'Messages by verdict').getByRole('link', { name: 'Allow 2' })).toBeVisible();

  const release = await new Release(server, 'charted').open();
  await release.skipValidation(
    await release.claim('Skip it, please.', { claim: undefined, ask: undefined, from: 'monitor' }),
  );
  await release.verify(
    await release.claim('The linter is down.', {
      ask: undefined,
      from: 'monitor',
      claim: { kind: 'fact', subject: 'x' },
    }),
    'confirmed',
  );
  await new Release(server, 'closed').open().then((other) => other.exhaustAttempts());
  const overview = server.url + pagePaths.overview(PROJECT);
  await visit(page, overview);
  await expect(page.getByText('outside this range: 2')).toBeVisible();
  await expect(page.getByRole('link', { name: 'In the queue now 1' })).toBeVisible();
  await page.getByRole('link', { name: 'Re-plans on unverified word 100%' }).click();
  await expect(rowsOf(page)).toHaveText([/skip: Validate the build.*monitor/]);

  await visit(page, overview);
  await region(page, 'Closures').locator('.recharts-bar-rectangle path').click();
  await rowsOf(page).getByRole('button').click();
  await expect(details(page).getByRole('link', { name: 'Open request' })).toBeVisible();

  await visit(page, overview);
  await region(page, 'Verification outcomes').getByRole('button', { name: 'Show as a table' }).click();
  const bar = region(page, 'Verification outcomes').getByRole('table').getByRole('link').last();
  const count = Number(await bar.textContent());
  await bar.click();
  await expect(page.getByRole('table', { name: 'Messages' }).locator('tbody tr')).toHaveCount(count);
});

test('a list is narrowed to one task', async ({ page, server }) => {
  await sendOldRun(server, 'porter', ['Carried.', 'Dropped.']);
  await sendOldRun(server, 'cook', ['Served.']);
  await visit(page, pagePaths.messages(PROJECT));
  await page.getByRole('button', { name: 'Task', exact: true }).click();
  await page.getByRole('combobox', { name: 'Task' }).fill('porter');
  await expect(page.getByRole('option')).toHaveText(['porter']);
  await expect(page.getByRole('option')).toHaveAttribute('aria-selected', 'true');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(rowsOf(page)).toHaveText([/Dropped.*peer/, /Carried.*peer/]);
  await expect(page).toHaveURL(/task=porter/);
});
