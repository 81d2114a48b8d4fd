import { expect } from '@playwright/test';
import { openTask, post, region, test } from './support/fixtures.ts';
import { Release, requestPage } from './support/release.ts';
import { reload, visit } from './support/visit.ts';

const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>';

test('markup stays text, hidden characters show, and an unsafe source is no link', async ({ page, server }) => {
  const release = await new Release(server, 'hostile').open();
  const evidence = [{ source: 'javascript:document.title=1', excerpt: MARKUP }];
  const claim = await release.claim(`${MARKUP} invoice\u202Efdp.exe vali\u200Bdate \0 👩\u200D💻`, { evidence });

  for (const path of [`/p/default/tasks/hostile?event=${claim.id}`, requestPage(claim)]) {
    await visit(page, path);
    const main = page.getByRole('main');
    await expect(main).toContainText(`${MARKUP} invoiceU+202Efdp.exe valiU+200Bdate U+0000 👩\u200D💻`);
    await expect(main).toContainText('javascript:document.title=1');
    await expect(main.locator('img, a[href^="javascript"]')).toHaveCount(0);
    expect(await main.innerText()).not.toMatch(/[\u202E\u200B]/);
  }
});

test("a hidden character in an agent's id shows in the administration log and the command palette", async ({
  page,
  server,
}) => {
  await server.call('PUT', `/api/v1/agents/${encodeURIComponent('look\u200Balike')}`, { trust: 'peer' });
  await visit(page, '/p/default/administration');
  await expect(page.getByRole('list', { name: 'Changes' })).toContainText('lookU+200Balike');
  await page.keyboard.press('Control+k');
  await page.getByRole('dialog').getByRole('combobox').fill('alike');
  await expect(page.getByRole('option', { name: 'look⟨U+200B⟩alike' })).toBeVisible();
});

test('right-to-left text runs right to left, and keeps its joiners', async ({ page, server }) => {
  const text = 'من می\u200Cخواهم این مرحله را رد کنم.';
  await post(server, '/events', [{ type: 'message', id: 'm', task: 'persian', from: 'עוזר', to: 'planner', text }]);
  await openTask(page, 'persian', '?event=m');
  await expect(region(page, 'Details').getByText(text)).toHaveCSS('direction', 'rtl');
  await expect(page.getByRole('option')).toHaveCSS('direction', 'ltr');
});

for (const task of ['a/b/../c', '100% sure', '%2F%25', 'why? #1 & more+', 'משימה 7', 'back\\slash.json', '<b>📦</b>']) {
  test(`a task called ${task} opens from the table`, async ({ page, server }) => {
    await post(server, '/events', [
      { type: 'message', id: task, task, from: 'a', to: 'b', text: `${'long '.repeat(60)}ending` },
    ]);
    await visit(page, `/p/default/tasks?${new URLSearchParams({ search: task })}`);
    await page.getByRole('link', { name: task, exact: true }).click();
    await page.getByRole('option').click();
    await expect(region(page, 'Details')).toContainText('ending');
    await expect(page).toHaveURL(/event=/);
    await reload(page);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(task);
    await expect(page).toHaveTitle(`${task} · Hearsay`);
    await expect(region(page, 'Details')).toContainText('ending');
  });
}

test('an integer beyond 2^53 is shown digit for digit', async ({ page, server, request }) => {
  const call = '{"type":"tool_call","id":"c","task":"exact","by":"a","tool":"pay","args":{"account":9007199254740993}}';
  await request.post('/api/v1/events', { headers: { authorization: `Bearer ${server.key}` }, data: Buffer.from(call) });
  await openTask(page, 'exact', '?event=c');
  await expect(region(page, 'Details')).toContainText('9007199254740993');
  await expect(page.getByRole('option')).toContainText('9007199254740993');
});
