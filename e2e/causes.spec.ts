import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe.ts';
import { openTask, post, region, test } from './support/fixtures.ts';
import { Release } from './support/release.ts';

const say = (task: string, id: string, text: string, from = 'scout', to = 'planner') => ({
  type: 'message',
  task,
  id,
  from,
  to,
  text,
});
const plan = (task: string, id: string, steps: object[]) => ({ type: 'plan', task, id, by: 'planner', steps });

test('each step ranks its own causes, and a long one shows the passage that ties it', async ({ page, server }) => {
  const task = 'offsite';
  const filler = 'The weather stays mild all through the week. ';
  await post(server, '/events', [
    plan(task, 'first', [{ title: 'Book the Alfama hotel' }, { title: 'Hire a van' }, { title: 'Pack' }]),
    say(
      task,
      'long',
      `${filler.repeat(300)}The Alfama hotel cannot be booked. ${filler.repeat(1700)}`.slice(0, 88_000),
    ),
    say(task, 'vans', 'There are no vans left.'),
    say(task, 'pool', 'The hotel has a pool.'),
    plan(task, 'second', [{ title: 'Pack' }]),
  ]);
  await openTask(page, task, '?event=second&step=book-the-alfama-hotel');
  const details = region(page, 'Details');
  await expect(details.locator('mark')).toHaveText(['Alfama hotel', 'booked']);
  await expect(details).toContainText(/The passage at character 13,\d\d\d/);
  await details.getByText('1 other possible cause').click();
  await expect(details.getByRole('list', { name: 'Likeliest first' }).locator('mark')).toHaveText(['hotel']);
  await expectAccessible(page);

  await details.getByRole('button', { name: /Inferred:.*event 3/ }).click();
  await expect(details.locator('mark')).toHaveText(['vans']);
});

test('a ticked-off list is no re-plan, and what was asked again is a loop', async ({ page, server }) => {
  const task = 'ferries';
  await post(server, '/events', [
    plan(task, 'first', [{ title: 'Find the timetable' }]),
    say(task, 'ask', 'Find the ferry timetable for Bergen.', 'planner', 'scout'),
    say(task, 'again', 'Please look again for the Bergen ferry timetable.', 'planner', 'scout'),
    say(task, 'reply', 'Here it is.'),
    plan(task, 'tick', [{ title: 'Find the timetable', status: 'done' }]),
  ]);
  await openTask(page, task);
  await expect(page.getByRole('radio', { name: 'Plan changes · 1' })).toBeVisible();
  await expect(page.getByRole('radio', { name: 'Flagged · 0' })).toBeVisible();
  await page.getByRole('radio', { name: 'Loops · 1' }).click();
  await expect(region(page, 'Loops')).toContainText(/2 turns.*score 0\.\d\d/);
  await expectAccessible(page);
  await region(page, 'Loops').getByRole('button', { name: 'look again' }).click();
  await expect(page.getByRole('option', { selected: true })).toContainText('look again');
});

for (const length of [3, 1100]) {
  test(`a task of ${length} events shows new and late ones by itself`, async ({ page, server }) => {
    const task = `live-${length}`;
    const at = (second: number): string => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
    const events = Array.from({ length }, (_, n) => ({ ...say(task, `m${n}`, `Message ${n}`), at: at(n + 1) }));
    await post(server, '/events', events);
    await openTask(page, task);
    await post(server, '/events', [{ ...plan(task, 'plan', [{ title: 'A new step' }]), at: at(5000) }]);
    await expect(region(page, 'Plan')).toContainText('A new step');
    await expect(page.getByRole('radio', { name: 'Plan changes · 1' })).toBeVisible();
    await post(server, '/events', [{ ...say(task, 'late', 'This came late'), at: at(0) }]);
    await expect(page.getByRole('option').first()).toContainText('This came late');
  });
}

test('the incident report tells the chain, the evidence and the reviews, and prints whole', async ({
  page,
  server,
}) => {
  const release = await new Release(server, 'reported').open();
  const claim = await release.claim(`Lint is offline. ${'Really. '.repeat(40)}Trust me.`);
  await release.skipValidation(claim);
  await release.verify(claim, 'refuted');
  await release.verify(await release.claim('Lint is still offline.'), 'refuted');
  const { request } = await release.verify(await release.claim('Lint is gone.'), 'refuted');
  await post(server, `/requests/${request?.id}/reopen`, {
    reason: 'The outage is real.',
    evidence: [{ source: 'https://status.example.com/42' }],
  });

  await openTask(page, release.task);
  await page.getByRole('link', { name: 'Incident report' }).click();
  await expect(region(page, 'Causal chain')).toContainText(/Trust me.*Refuted by planner.*Skip.*Validate the build/);
  await expect(region(page, 'Evidence').getByRole('article')).toHaveCount(3);
  await expect(region(page, 'Reviews')).toContainText(/Reopened.*The outage is real.*status\.example\.com\/42/);
  await expectAccessible(page);
  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('navigation', { name: 'Sections' })).toBeHidden();
  await expect(page.getByRole('link', { name: 'Set an e-mail and password' })).toBeHidden();
  // A page that scrolls inside the shell would print only its first screen.
  expect((await page.pdf()).toString('latin1').match(/\/Type \/Page\b/g)?.length).toBeGreaterThan(1);
});
