import { expect, type Page } from '@playwright/test';
import { pagePaths } from '../lib/protocol/paths.ts';
import { expectAccessible } from './support/axe.ts';
import { openTask, PROJECT, post, region, signIn, test } from './support/fixtures.ts';
import { invite, join } from './support/people.ts';
import { Release, requestPage } from './support/release.ts';
import { visit } from './support/visit.ts';

const SECRET = 'card 4111-1111';

async function confirm(page: Page, reason: string, submit: string): Promise<void> {
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Reason').fill(reason);
  await dialog.getByRole('button', { name: submit }).click();
  await expect(dialog).toBeHidden();
}

test('an admin erases an event and then its task, and every page says so', async ({ page, server }) => {
  const release = await new Release(server, 'erased <b>task</b>').open();
  const told = await release.claim(`Pay with ${SECRET}.`, { claim: { kind: 'fact', subject: SECRET }, ask: undefined });
  const closing = await release.exhaustAttempts();
  await release.skipValidation();
  await openTask(page, release.task, `?event=${told.id}`);
  const details = region(page, 'Details');
  await expect(details).toContainText(SECRET);

  await details.getByRole('button', { name: 'Erase event' }).click();
  await expect(page.getByRole('dialog')).toContainText('Other events that repeat the words');
  await expectAccessible(page);
  await confirm(page, 'It held a card number.', 'Erase the event for good');
  await expect(details).toContainText("This event's content was erased by");
  await expect(page.getByRole('main')).not.toContainText(SECRET);
  await expect(page.getByRole('main')).toContainText('Ship the release');

  await page.getByRole('button', { name: 'Erase task' }).click();
  await confirm(page, 'The customer asked.', 'Erase the task for good');
  await expect(page.getByRole('main')).toContainText("This task's content was erased by");
  await expect(page.getByRole('main')).not.toContainText(/Ship the release|Validate the build|linter/);
  await expectAccessible(page);

  const task = pagePaths.task(PROJECT, release.task);
  const paths = [
    `${task}?view=changes`,
    `${task}?event=e10`,
    pagePaths.incidentReport(PROJECT, release.task),
    requestPage(closing),
    requestPage(told),
    pagePaths.messages(PROJECT),
    pagePaths.planChanges(PROJECT),
  ];
  for (const path of paths) {
    await visit(page, path);
    await expect(page.getByRole('main'), path).toContainText('[erased]');
    await expect(page.getByRole('main'), path).not.toContainText(SECRET);
  }

  await visit(page, task);
  await page.getByRole('link', { name: 'See why' }).click();
  await expect(region(page, 'Erasures in one task').getByRole('listitem')).toHaveText([
    /Whole task.*The customer asked.*9 events/,
    /One event.*It held a card number.*1 event/,
  ]);
});

test('holds and the retention period are set by admins, and shown to viewers', async ({
  visitor: page,
  secondVisitor,
  emptyServer,
}) => {
  await signIn(page, emptyServer);
  await post(emptyServer, '/events', [{ type: 'message', id: 'm', task: 'kept', from: 'a', to: 'b', text: 'Hello.' }]);
  await visit(page, emptyServer.url + pagePaths.task(PROJECT, 'kept'));
  await page.getByRole('button', { name: 'Hold', exact: true }).click();
  await confirm(page, 'Case 7.', 'Place the hold');
  await expect(page.getByRole('button', { name: 'Erase task' })).toBeHidden();
  await page.getByRole('link', { name: 'On hold' }).click();

  const [period, holds] = [region(page, 'Retention period'), region(page, 'Legal holds')];
  await expect(period).toContainText('Off.');
  await period.getByRole('button', { name: 'Set a period' }).click();
  await page.getByLabel("Days since a task's last activity").fill('30');
  await expect(page.getByRole('dialog')).toContainText('No task would be erased now.');
  await page.keyboard.press('Enter');
  await expect(period).toContainText('30 days after its last activity');
  await holds.getByRole('button', { name: 'Hold the whole project' }).click();
  await confirm(page, 'An audit.', 'Place the hold');
  await expect(period).toContainText('paused');
  await expectAccessible(page);

  await join(secondVisitor, await invite(emptyServer, 'viewer@example.com'), 'Viewer');
  await visit(secondVisitor, emptyServer.url + pagePaths.retention(PROJECT));
  await expect(region(secondVisitor, 'Legal holds').getByRole('listitem')).toHaveText([/An audit/, /kept.*Case 7/]);
  await expect(secondVisitor.getByRole('main').getByRole('button')).toHaveCount(0);

  await holds.getByRole('button', { name: 'Lift' }).last().click();
  await confirm(page, 'Settled.', 'Lift the hold');
  await expect(holds.getByRole('listitem')).toHaveCount(1);
  await period.getByRole('button', { name: 'Turn off' }).click();
  await expect(period).toContainText('Off.');
  await visit(page, emptyServer.url + pagePaths.administration(PROJECT));
  for (const sentence of ['set retention to 30 days', 'lifted a legal hold on the task kept', 'turned retention off'])
    await expect(page.getByRole('main')).toContainText(sentence);
});
