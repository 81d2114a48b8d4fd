import { writeFile } from 'node:fs/promises';
import { expect, type Page } from '@playwright/test';
import { expectAccessible } from './support/axe.ts';
import { post, region, signIn, test } from './support/fixtures.ts';
import { visit } from './support/visit.ts';

/** Drags a file from the disk onto the drop zone, as the desktop would. */
async function drop(page: Page, path: string): Promise<void> {
  const zone = page.getByLabel('Drop files here');
  await expect(zone).toBeEnabled();
  await zone.scrollIntoViewIfNeeded();
  const { x, y } = (await zone.boundingBox()) ?? { x: 0, y: 0 };
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: x + 40, y: y + 40, data });
}

test('a dropped file shows its progress, and then its report', async ({ page }, info) => {
  const rows = Array.from({ length: 3000 }, (_, index) => `dropped-${index % 50};scout;lead;Report ${index}`);
  await writeFile(
    info.outputPath('chat.csv'),
    ['Export', 'Task;From;To;Text', ...rows, 'dropped-0;;lead;Whose?'].join('\r\n'),
  );
  // The answer is held back, and the polled report shown as running, so that the page is seen in that state however fast the server is.
  let release = (): void => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/api/v1/imports/*', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, json: { ...(await response.json()), state: 'running' } });
  });
  await visit(page, '/p/default/connect');
  const session = await page.context().newCDPSession(page);
  await session.send('Fetch.enable', { patterns: [{ urlPattern: '*/api/v1/imports\\?*', requestStage: 'Response' }] });
  session.on('Fetch.requestPaused', ({ requestId }) =>
    released.then(() => session.send('Fetch.continueRequest', { requestId })),
  );
  await drop(page, info.outputPath('chat.csv'));

  const item = page.getByRole('list', { name: 'Imported files' }).getByRole('listitem');
  await expect(item.getByRole('progressbar')).toHaveAttribute(
    'aria-valuetext',
    /^Read [\d.]+ KiB of [\d.]+ KiB, 3,000 events$/,
  );
  await expectAccessible(page);
  release();
  await expect(item).toContainText('3,000 events stored, 1 skipped, in 50 tasks');
  await expect(item).toContainText('line 3003: The "From" cell is empty.');

  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await visit(page, '/p/default/ingestion');
  await expect(region(page, 'Imports')).toContainText(/chat\.csv.*3,000 events stored.*line 3003/);
});

test('an ambiguous date is named, and an option settles it', async ({ page }) => {
  const file = {
    name: 'dates.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('from,to,text,time\nAda,bot,Hi,03/04/2026 10:00Z'),
  };
  await visit(page, '/p/default/connect');
  await expect(page.getByLabel('Drop files here')).toBeEnabled();
  await page.getByLabel('Drop files here').setInputFiles(file);
  const files = page.getByRole('list', { name: 'Imported files' });
  await expect(files).toContainText(/03\/04\/2026.*ambiguous/);

  await page.getByText('Options for the next files').click();
  await page.getByLabel('Dates such as').selectOption('month-first');
  await page.getByLabel('Task', { exact: true }).fill('dated');
  await page.getByLabel('Drop files here').setInputFiles(file);
  await expect(files.getByRole('link', { name: 'dated' })).toBeVisible();
});

test("an exporter's first spans, and its failures, show without a reload", async ({
  visitor: page,
  emptyServer: server,
}) => {
  await signIn(page, server);
  await visit(page, `${server.url}/p/default/ingestion`);
  await expect(page.getByRole('heading', { name: 'Nothing arrived in the last day' })).toBeVisible();
  await page.getByRole('link', { name: 'Connect or import' }).click();
  await page.getByRole('button', { name: 'Create a key' }).click();
  await expect(page.getByText('Waiting for spans')).toBeVisible();
  const settings = await page.getByRole('figure', { name: 'exporter settings' }).innerText();
  const [, url = '', header = ''] = /ENDPOINT="(.*?)".*Authorization=(.*?)"/s.exec(settings) ?? [];
  const send = (body: string, authorization = decodeURIComponent(header)): Promise<Response> =>
    fetch(url, { method: 'POST', body, headers: { authorization, 'content-type': 'application/json' } });

  const resource = { attributes: [{ key: 'service.name', value: { stringValue: '<b>checkout</b>' } }] };
  const span = {
    traceId: 'a'.repeat(32),
    spanId: 'b'.repeat(16),
    name: 'run',
    startTimeUnixNano: '1',
    endTimeUnixNano: '2',
  };
  await send(JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans: [span] }] }] }));
  await expect(page.getByText('Received 1 span from <b>checkout</b>')).toBeVisible();

  await visit(page, `${server.url}/p/default/ingestion?range=hour`);
  await expect(page.getByRole('table', { name: 'Sources' })).toContainText('<b>checkout</b>');
  await expect(region(page, 'Refused')).toContainText('Nothing was refused');
  await Promise.all([send('{'), send('{'), send('{}', 'Bearer mistyped')]);
  await post(server, '/events', [{ type: 'message' }]);
  await expect(region(page, 'Refused')).toContainText(/JSON.*whole request \(400\).*2 times/);
  await expect(region(page, 'Refused')).toContainText('id: is required');
  await expect(region(page, 'Without a valid key')).toContainText('not one that this server issued');
  await expectAccessible(page);
});
