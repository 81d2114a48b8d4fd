import { readFile } from 'node:fs/promises';
import { expect, type Locator } from '@playwright/test';
import { asInsider } from '../lib/api/testing/insider.ts';
import { scratchServer } from '../lib/cli/scratch-server.ts';
import { parseCheckpoint, VerifierKey } from '../lib/proof/checkpoint.ts';
import { verifyExport } from '../lib/proof/verify-export.ts';
import { pagePaths } from '../lib/protocol/paths.ts';
import { openDatabase } from '../lib/store/database/open.ts';
import { scratchLocation } from '../lib/store/database/scratch.ts';
import { expectAccessible } from './support/axe.ts';
import { PROJECT, post, region, signIn, test } from './support/fixtures.ts';
import { visit } from './support/visit.ts';

const TASK = '<b>audited</b> $(task)';
const EVENTS = ['m1', 'm2'].map((id) => ({ type: 'message', id, task: TASK, from: 'a', to: 'b', text: 'Hello.' }));

async function download(control: Locator): Promise<Buffer> {
  const [saved] = await Promise.all([control.page().waitForEvent('download'), control.click()]);
  return readFile(await saved.path());
}

test('an auditor runs a check, and takes away a checkpoint and exports that verify', async ({ page, server }) => {
  await post(server, '/events', EVENTS);
  await visit(page, pagePaths.integrity(PROJECT));
  await expect(region(page, 'Full check')).toContainText('Not checked yet');
  await expect(page.getByRole('list', { name: 'Not covered' })).toContainText('Raw spans');
  await page.getByRole('button', { name: 'Check now' }).click();
  await expect(region(page, 'Full check')).toContainText('Passed just now', { timeout: 60_000 });

  const key = VerifierKey.parse(await region(page, 'Latest checkpoint').locator('code').last().innerText());
  const note = String(await download(page.getByRole('link', { name: 'Download' })));
  expect(key.hasSigned(note)).toBe(true);
  const project = await download(page.getByRole('button', { name: 'Export the project' }));
  expect((await verifyExport([project], { key, earlier: parseCheckpoint(note) })).header.task).toBeNull();

  await page.getByLabel('Task', { exact: true }).fill('none');
  await page.keyboard.press('Enter');
  await expect(region(page, 'Export for an auditor').getByRole('alert')).toHaveText('There is no task "none".');
  await page.getByLabel('Task', { exact: true }).fill(TASK);
  await expect(page.getByRole('figure', { name: 'command' })).toHaveText(/^hearsay verify [\w.-]+ --key \S+$/);
  const task = await download(page.getByRole('button', { name: 'Export the task' }));
  expect((await verifyExport([task], { key })).header).toMatchObject({ task: TASK, entries: 2 });
  await expectAccessible(page);
});

test('a log that was rewritten while the server was down is not signed, and fails the check', async ({
  visitor: page,
}) => {
  const location = await scratchLocation();
  let server = await scratchServer({ location });
  try {
    await post(server, '/events', EVENTS);
    await server.call('GET', '/api/v1/integrity/checkpoint');
    await server.stop();
    const database = await openDatabase(location);
    await asInsider(database, (sql) =>
      sql.query(
        `UPDATE events SET sent_by = 'someone'; DELETE FROM tiles; DELETE FROM checkpoints;
         DELETE FROM followers WHERE name = 'Merkle tree'`,
      ),
    ).finally(database.close);

    server = await scratchServer({ location, dashboard: true });
    await signIn(page, server);
    await visit(page, server.url + pagePaths.integrity(PROJECT));
    await expect(page.getByRole('main').getByRole('alert')).toContainText('stopped signing');
    await page.getByRole('button', { name: 'Check now' }).click();
    await expect(region(page, 'Full check')).toContainText(/Failed just now.*rewritten/, { timeout: 60_000 });
    await expectAccessible(page);
  } finally {
    await server.stop();
    await location.remove();
  }
});
