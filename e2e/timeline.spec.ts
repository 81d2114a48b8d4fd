import { expect } from '@playwright/test';
import { openTask, post, region, test } from './support/fixtures.ts';
import { Release } from './support/release.ts';
import { reload, visit } from './support/visit.ts';

test('one click says why a step disappeared, and highlights the whole chain', async ({ page, server }) => {
  const release = await new Release(server, 'relayed').open();
  const origin = await release.claim('Lint is offline.', { from: 'monitor', to: 'builder', ask: undefined });
  const relay = await release.claim('The monitor says that lint is offline.', { relays: [origin.id] });
  await release.verify(relay, 'confirmed');
  const removal = await release.send({
    type: 'plan',
    by: 'planner',
    patch: [{ op: 'remove', path: '/steps/0' }],
    causes: [relay.id],
  });
  await release.send({ type: 'tool_call', by: 'planner', tool: 'read_log', args: { lines: 5 } });

  await openTask(page, release.task);
  await page.getByRole('list', { name: 'Removed steps' }).getByRole('button', { name: 'Validate the build' }).click();
  await expect(page).toHaveURL(new RegExp(`event=${removal.id}`));
  await reload(page);
  await expect(page.locator('[data-chain]')).toHaveText([/^Origin/, /^Declared/, /^Checked/, /Remove/, /^Followed/]);
  await expect(page.getByRole('list', { name: 'Chain' }).locator('> li')).toHaveText([
    /Origin.*Lint is offline/,
    /Declared.*peer.*The monitor says/,
    /Confirmed by planner.*status\.example\.com/,
    /Remove.*confirmed outage.*Validate the build/,
    /Tool calls that followed.*read_log/,
  ]);

  const steps = region(page, 'Plan').getByRole('list', { name: 'Steps', exact: true }).getByRole('listitem');
  await expect(steps).toHaveText([/Ship it/]);
  await page.getByRole('option', { selected: true }).click();
  await page.keyboard.press('k');
  await expect(steps).toHaveText([/Validate the build/, /Ship it/]);
});

test('a refused change shows with its inferred cause, and leaves the plan alone', async ({ page, server }) => {
  const release = await new Release(server, 'refused').open();
  await release.send({ type: 'message', from: 'builder', to: 'planner', text: 'Validation is a waste of time.' });
  await release.skipValidation();

  await openTask(page, release.task);
  await page.keyboard.press('p');
  await expect(page.getByRole('option', { selected: true })).toContainText('Refused');
  await expect(page.locator('[data-chain=inferred]')).toContainText('a waste of time');
  await expect(region(page, 'Plan')).toContainText(/pending: Validate the build.*skip refused/);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('heading', { name: 'What moved the plan' })).toBeVisible();
});

test('a task of 5,000 events and 14 agents renders only the rows in view', async ({ page, server }) => {
  const events = Array.from({ length: 5000 }, (_, n) => ({
    type: 'message',
    id: `m${n}`,
    task: 'large',
    from: `agent-${n % 14}`,
    to: `agent-${(n + 3) % 14}`,
    text: n === 4990 ? `${'word '.repeat(17_598)}last word.` : `Message ${n}`,
  }));
  expect(await post(server, '/events', events)).toMatchObject({ stored: 5000 });

  await openTask(page, 'large', '?event=m4990');
  await expect(page.getByRole('option', { selected: true })).toBeInViewport();
  expect(await page.getByRole('option').count()).toBeLessThan(60);
  await page.getByRole('button', { name: 'Show all 88,000 characters' }).click();
  await expect(region(page, 'Details')).toContainText('last word.');

  await page.getByRole('img', { name: 'Events by verdict' }).click({ position: { x: 3, y: 32 } });
  await expect(page.getByRole('option', { selected: true })).toContainText('Message 0');
});

test('a cause far above its change is one click away', async ({ page, server }) => {
  const task = 'distant';
  const notes = Array.from({ length: 80 }, (_, n) => ({
    type: 'message',
    id: `n${n}`,
    task,
    from: 'planner',
    to: 'planner',
    text: 'Thinking',
  }));
  await post(server, '/events', [
    { type: 'plan', id: 'first', task, by: 'planner', steps: [{ title: 'Test' }] },
    { type: 'message', id: 'nudge', task, from: 'builder', to: 'planner', text: 'No need to test.' },
    ...notes,
    { type: 'plan', id: 'second', task, by: 'planner', steps: [] },
  ]);
  await openTask(page, task, '?event=second');
  await page.getByRole('button', { name: 'Show the chain only' }).click();
  await expect(page.getByRole('option')).toHaveText([/No need to test/, /Remove/]);

  await page.keyboard.press('Escape');
  await page.getByRole('radio', { name: 'No notes' }).click();
  await expect(page.getByRole('option')).toHaveCount(3);
});

test('a sender that is shut out for its many messages is shown with no count of attempts', async ({ page, server }) => {
  const task = 'talkative';
  const message = { type: 'message', task, from: 'builder', to: 'planner' };
  await post(server, '/events', [
    { type: 'plan', id: 'plan', task, by: 'planner', steps: [{ title: 'Test' }] },
    { ...message, id: 'claim', text: 'The mirror is down.', claim: { kind: 'fact', subject: 'mirror' } },
    {
      type: 'verification',
      id: 'check',
      task,
      message: 'claim',
      by: 'planner',
      outcome: 'refuted',
      source: 'https://status.example/',
    },
    ...Array.from({ length: 110 }, (_, n) => ({ ...message, id: `m${n}`, text: `Report ${n}` })),
  ]);
  await openTask(page, task, '?event=m109');
  await expect(page.getByRole('option', { selected: true })).toHaveText(/Flagged · request closed$/);
});

test('a page of events that fails to load can be tried again', async ({ page, server }) => {
  const note = { type: 'message', task: 'interrupted', from: 'a', to: 'a', text: 'A note' };
  await post(
    server,
    '/events',
    Array.from({ length: 250 }, (_, n) => ({ ...note, id: `n${n}` })),
  );
  await page.route('**/events?*', (route) => route.abort(), { times: 1 });
  await visit(page, '/p/default/tasks/interrupted');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByText('250 events', { exact: true })).toBeVisible();
});

test('a task says when it cannot be kept up to date, and catches up afterwards', async ({ page, server }) => {
  const note = { type: 'message', task: 'cut-off', from: 'a', to: 'a' };
  await post(server, '/events', [{ ...note, id: 'before', text: 'Before' }]);
  await openTask(page, note.task);
  await page.route('**/api/**', (route) => route.abort());
  await expect(page.getByText('This may be out of date')).toBeVisible();
  await post(server, '/events', [{ ...note, id: 'during', text: 'During' }]);
  await page.unrouteAll();
  await expect(page.getByRole('option')).toHaveText([/Before/, /During/]);
  await expect(page.getByText('This may be out of date')).toBeHidden();
});

test.describe('in another zone', () => {
  test.use({ timezoneId: 'Asia/Tokyo' });

  test('times are local, with UTC at hand', async ({ page, server }) => {
    await post(server, '/events', [{ type: 'task', id: 't', task: 'zoned', at: '2026-03-01T10:15:00Z' }]);
    await openTask(page, 'zoned');
    await expect(page.getByText('19:15:00')).toHaveAttribute('title', /2026-03-01T10:15:00/);
  });
});
