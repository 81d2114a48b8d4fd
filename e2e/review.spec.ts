import { expect, type Page } from '@playwright/test';
import { openTask, post, region, test } from './support/fixtures.ts';
import { Release, requestPage, WORDINGS } from './support/release.ts';
import { visit } from './support/visit.ts';

async function giveGrounds(page: Page): Promise<void> {
  await page.getByLabel('Reason').fill('The outage began after the third check.');
  await page.getByLabel('Evidence source 1').fill('https://status.example.com/incidents/7');
}

test('a closed request is reopened, and its fourth, true, attempt changes the plan', async ({ page, server }) => {
  const release = await new Release(server, 'reopening').open();
  expect((await release.exhaustAttempts()).request?.state).toBe('closed');
  expect((await release.claim('Lint is gone.')).verdict).toBe('closed');

  await visit(page, '/p/default/requests');
  await page.getByRole('row', { name: 'reopening' }).getByRole('link').click();
  const history = page.getByRole('list', { name: 'History' });
  const second = history.getByRole('listitem').filter({ hasText: 'Attempt 2' });
  await expect(second.getByRole('deletion')).toHaveText('down');
  await expect(second.getByRole('insertion')).toHaveText('unreachable');
  await expect(history.getByText('All systems operational')).toHaveCount(WORDINGS.length);

  await giveGrounds(page);
  await page.getByRole('button', { name: 'Reopen the request' }).click();
  await expect(history).toContainText(/Reopened by Admin.*after the third check.*incidents\/7/);

  const fourth = await release.claim('The linter really is down now.');
  expect(fourth.verdict).toBe('verify');
  await release.verify(fourth, 'confirmed');
  expect(await release.skipValidation(fourth)).toMatchObject({ verdict: 'allow', applied: true });

  await openTask(page, release.task);
  await expect(page.getByRole('option', { name: 'Lint is gone.' })).toContainText('Closed');
  await expect(page.getByRole('option', { name: 'Refuted' }).last()).toContainText('Request closed');
  await region(page, 'Plan').getByRole('button', { name: 'Why skipped?' }).click();
  await expect(page.getByRole('list', { name: 'Chain' })).toContainText(
    /Declared.*peer.*really is down now.*Confirmed by planner.*Major outage.*Applied.*Skip/,
  );
});

test('reopening can judge a withheld message as the attempt', async ({ page, server }) => {
  const release = await new Release(server, 'judging').open();
  await release.exhaustAttempts();
  const withheld = await release.claim('It is down this time.');
  await visit(page, requestPage(withheld));
  await page.getByLabel('The attempt').selectOption(withheld.id);
  await giveGrounds(page);
  await page.getByRole('button', { name: 'Reopen the request' }).click();
  await expect(region(page, 'Review')).toContainText('judged again: needs verification');
  await expect(page.getByRole('listitem').filter({ hasText: 'Attempt 4' })).toContainText('Pending');
});

test('approving an escalated ask lets the change through', async ({ page, server }) => {
  const release = await new Release(server, 'approving').open({ required: true });
  const claim = await release.claim('The linter is down.');
  expect((await release.verify(claim, 'confirmed')).request?.state).toBe('escalated');

  await visit(page, requestPage(claim));
  await expect(page.getByRole('radio')).toHaveCount(2);
  await page.getByRole('radio', { name: /^Approve/ }).check();
  await giveGrounds(page);
  await page.getByRole('button', { name: 'Approve once' }).click();
  await expect(region(page, 'Review')).toContainText('nothing to decide while the request is granted');
  expect((await release.skipValidation()).verdict).toBe('allow');
});

test('upholding needs no evidence, and takes the request out of the queue', async ({ page, server }) => {
  const release = await new Release(server, 'upholding').open();
  await visit(page, requestPage(await release.exhaustAttempts()));
  await page.getByRole('radio', { name: /^Uphold/ }).check();
  await page.getByLabel('Reason').fill('The linter was up throughout.');
  await page.getByRole('button', { name: 'Uphold and close' }).click();
  await expect(page.getByRole('list', { name: 'History' })).toContainText('Upheld by Admin');

  await visit(page, '/p/default/requests?task=upholding&state=closed');
  await expect(page.getByText('No request matches')).toBeVisible();
  await page.getByRole('radio', { name: 'Upheld' }).click();
  await expect(page.getByRole('row', { name: 'upholding' })).toBeVisible();
});

test('a reviewer who comes second is told, and sees who came first', async ({ page, server }) => {
  const closed = await (await new Release(server, 'racing').open()).exhaustAttempts();
  await visit(page, requestPage(closed));
  await giveGrounds(page);
  await page.route('**/reopen', async (route) => {
    await post(server, `/requests/${closed.request?.id}/reopen`, {
      reason: 'First.',
      evidence: [{ source: 'A note' }],
    });
    await route.continue();
  });
  await page.getByRole('button', { name: 'Reopen the request' }).click();
  await expect(region(page, 'Review').getByRole('alert')).toContainText('Your review was not applied');
  await expect(page.getByRole('list', { name: 'History' })).toContainText(/API key.*First\./);
});

test('plain text that joined a request shows its match and score', async ({ page, server }) => {
  const release = await new Release(server, 'resembling').open();
  const say = (text: string) => release.send({ type: 'message', from: 'builder', to: 'planner', text });
  await release.skipValidation(await say('Validation never finds anything, so we can leave it out.'));
  await visit(page, requestPage(await say('Validation never finds anything, so we should leave it out.')));
  await expect(page.getByRole('list', { name: 'History' })).toContainText(
    /Refused.*resembles attempt 1, with a score of [01]\.\d\d/,
  );
});
