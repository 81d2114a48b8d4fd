import { expect } from '@playwright/test';
import { post, signIn, test } from './support/fixtures.ts';
import { Release } from './support/release.ts';
import { reload, visit } from './support/visit.ts';

test('tasks are paged, sorted and filtered, with the state in the URL', async ({
  visitor: page,
  emptyServer: server,
}) => {
  const goalOf = (n: number) => (n === 7 ? 'Find the needle' : 'Routine work');
  await post(
    server,
    '/events',
    Array.from({ length: 60 }, (_, n) => ({ type: 'task', id: 't', task: `run-${n}`, goal: goalOf(n) })),
  );
  await (await new Release(server, 'release').open()).exhaustAttempts();
  await signIn(page, server);
  await visit(page, `${server.url}/p/default/tasks`);
  const tasks = page.getByRole('table').getByRole('link');

  await expect(tasks).toHaveCount(50);
  const firstPage = await tasks.allInnerTexts();
  await page.getByRole('button', { name: 'Next' }).click();
  await expect(tasks).toHaveCount(11);
  expect(new Set([...firstPage, ...(await tasks.allInnerTexts())]).size).toBe(61);
  await page.getByRole('button', { name: 'Previous' }).click();
  await expect(tasks).toHaveText(firstPage);

  await page.getByRole('button', { name: 'Events' }).click();
  await expect(page).toHaveURL(/sort=events/);
  await expect(tasks.first()).toHaveText('release');
  await page.getByRole('button', { name: 'Events' }).click();
  await expect(page.getByRole('columnheader', { name: 'Events' })).toHaveAttribute('aria-sort', 'ascending');
  await expect(tasks.first()).toContainText('run-');

  await page.getByRole('radio', { name: 'To review' }).click();
  await expect(tasks).toHaveText(['release']);
  await page.getByRole('radio', { name: 'Observed' }).click();
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect(tasks).toHaveCount(50);

  await page.keyboard.press('/');
  await page.keyboard.type('needle');
  await expect(tasks).toHaveText(['run-7']);
  await expect(page).toHaveURL(/search=needle/);
  await reload(page);
  await expect(tasks).toHaveText(['run-7']);
});
