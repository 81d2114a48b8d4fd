import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, type Page } from '@playwright/test';
import { region, signIn, test } from './support/fixtures.ts';
import { magenticOneLog } from './support/magentic-one-log.ts';

const file = (name: string, text: string) => ({ name, mimeType: 'application/json', buffer: Buffer.from(text) });

/** An empty project's task list has a file drop too, so this waits until that one has gone. */
async function openConnect(page: Page): Promise<void> {
  await page.getByRole('link', { name: 'Connect' }).click();
  await page.waitForURL('**/connect');
  await expect(page.getByLabel('Drop files here')).toBeEnabled();
}

test("the empty state's curl command works when pasted", async ({ visitor: page, emptyServer }) => {
  await signIn(page, emptyServer);
  await page.getByRole('button', { name: 'Create a key' }).click();
  await expect(page.getByRole('figure', { name: 'key' })).toBeVisible();

  const line = await page.getByRole('figure', { name: 'curl command' }).innerText();
  const { stdout } = await promisify(exec)(line, { env: { ...process.env, no_proxy: '127.0.0.1' } });
  expect(JSON.parse(stdout)).toMatchObject({ stored: 3, errors: [] });

  await page.getByRole('link', { name: 'Open the task' }).click();
  await expect(region(page, 'Details')).toContainText('No need to test.');
});

test('the settings have the address before any script runs, and a malformed address is not found', async ({ page }) => {
  await openConnect(page);
  const { origin } = new URL(page.url());
  expect(await (await page.request.get(page.url())).text()).toContain(`${origin}/v1/traces`);
  expect((await page.request.get(`${origin}/p/default/tasks/x%ff`)).status()).toBe(404);
});

test('an admin can get a key that registers agents, with no restart', async ({ page }) => {
  await openConnect(page);
  await page.getByLabel("The key's role").selectOption('admin');
  await page.getByRole('button', { name: 'Create a key' }).click();
  const key = await page.getByRole('figure', { name: 'key' }).innerText();
  const headers = { authorization: `Bearer ${key.trim()}` };
  const answer = await page.request.put(new URL('/api/v1/agents/newcomer', page.url()).href, {
    headers,
    data: { trust: 'peer' },
  });
  expect(answer.status()).toBe(200);
});

test('an uploaded log shows each re-plan as a diff beside its likely cause', async ({ page }) => {
  await openConnect(page);
  await page.getByLabel('Drop files here').setInputFiles(file('run.json', JSON.stringify(magenticOneLog)));
  await expect(region(page, 'Details')).toContainText('The operator website is offline');

  await page.getByRole('radio', { name: 'Plan changes' }).click();
  const changes = page.getByRole('article');
  await expect(changes).toHaveCount(3);
  const [edit, removal] = [changes.nth(1), changes.nth(2)];
  await expect(edit.getByRole('deletion')).toHaveText('operator website');
  await expect(edit.getByRole('insertion')).toHaveText('harbour archive');
  await expect(edit.getByRole('list', { name: 'Causes' })).toContainText(
    /WebSurfer.*peer.*The operator website is offline/,
  );
  await expect(removal.getByRole('list', { name: 'Step diff' })).toContainText(/Remove.*checks holiday exceptions/);
  await expect(removal.getByRole('list', { name: 'Causes' })).toContainText(/FileSurfer.*peer.*no longer apply/);
  for (const change of [edit, removal]) {
    await expect(change).toContainText(/Likely cause.*Inferred/);
    await expect(change).not.toContainText('Declared');
    await expect(change).toContainText('The guard would have refused');
  }
});

test('each of several files gets its own outcome', async ({ page }) => {
  const message = { type: 'message', task: 'partly', from: 'a', to: 'b' };
  const lines = [
    { ...message, id: 'whole', text: 'Hello' },
    { ...message, id: 'textless' },
  ].map((event) => JSON.stringify(event));
  await openConnect(page);
  await page
    .getByLabel('Drop files here')
    .setInputFiles([file('other.json', '{"a":1}'), file('events.jsonl', lines.join('\n'))]);
  await expect(page.getByRole('list', { name: 'Imported files' }).getByRole('listitem')).toHaveText([
    /other\.json.*format/,
    /events\.jsonl.*1 event stored, 1 skipped.*text: is required/,
  ]);
});

test('the demo opens in a project of its own', async ({ visitor: page, emptyServer }) => {
  await signIn(page, emptyServer);
  await page.getByRole('button', { name: 'Load the demo' }).click();
  await expect(page.getByRole('table', { name: 'Tasks' })).toContainText('to review');

  await page.getByRole('button', { name: 'Project: Demo' }).click();
  await page.getByRole('menuitemradio', { name: 'Default' }).click();
  await expect(page.getByRole('heading', { name: 'No tasks yet' })).toBeVisible();
});
