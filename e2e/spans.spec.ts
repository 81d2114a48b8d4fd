import { expect } from '@playwright/test';
import type { ScratchServer } from '../lib/cli/scratch-server.ts';
import { expectAccessible } from './support/axe.ts';
import { openTask, post, region, test } from './support/fixtures.ts';

const hex = (number: number, length: number): string => number.toString(16).padStart(length, '0');

/** Each span is its name, and the number of its parent, counting from 1. */
async function sendTrace(server: ScratchServer, trace: number, task: string, rows: [string, number?][]): Promise<void> {
  const spans = rows.map(([name, parent], index) => ({
    traceId: hex(trace, 32),
    spanId: hex(index + 1, 16),
    parentSpanId: parent && hex(parent, 16),
    name,
    startTimeUnixNano: String(1_800_000_000_000_000_000n + BigInt(index) * 1000n),
    endTimeUnixNano: '1800000001000000000',
    attributes: [{ key: 'session.id', value: { stringValue: task } }],
    status: name === 'fetch' ? { code: 2, message: 'Timed out' } : {},
  }));
  const response = await server.call('POST', '/v1/traces', { resourceSpans: [{ scopeSpans: [{ spans }] }] });
  expect(response.status).toBe(200);
}

test('a trace with no agents opens on its spans, orphans and cycles too, and works by keyboard', async ({
  page,
  server,
}) => {
  await sendTrace(server, 1, 'bare', [['run'], ['fetch', 1], ['lost', 99], ['ping', 5], ['pong', 4]]);
  await openTask(page, 'bare');
  const rows = page.getByRole('treeitem');
  await expect(rows).toHaveText([/run/, /fetch.*Error/, /lost.*Parent missing/, /ping.*Parent cycle/, /pong/]);
  for (const key of ['j', 'ArrowRight']) await page.keyboard.press(key);
  await expect(region(page, 'Span')).toContainText(/Timed out.*session\.id/);
  await expectAccessible(page);
  for (const key of ['ArrowLeft', 'ArrowLeft']) await page.keyboard.press(key);
  await expect(rows).toHaveCount(4);

  await region(page, 'Span').getByText('Resource').click();
  await page.keyboard.press('j');
  await expect(page.getByRole('treeitem', { selected: true })).toContainText('lost');
});

test('an event and its span lead to each other, in a large trace, and missing text is explained', async ({
  page,
  server,
}) => {
  const task = 'linked';
  const meta = { trace: hex(2, 32), span: hex(1500, 16), missingText: 'CAPTURE_CONTENT=true' };
  const opening = { type: 'task', id: 't', task, goal: 'Look', planner: 'planner', agents: ['planner', 'scout'] };
  await post(server, '/guard', opening);
  await post(server, '/guard', { type: 'message', id: 'm', task, from: 'scout', to: 'planner', text: '', meta });
  await sendTrace(
    server,
    2,
    task,
    Array.from({ length: 2000 }, (_, n) => [`span ${n + 1}`, n ? 1 : undefined]),
  );

  await openTask(page, task, '?event=m');
  await expect(page.getByRole('status').filter({ hasText: 'no message text' })).toContainText('CAPTURE_CONTENT=true');
  await expect(region(page, 'Details')).toContainText('CAPTURE_CONTENT=true');
  await page.getByRole('button', { name: 'Show in the span tree' }).click();
  await expect(page.getByRole('treeitem', { selected: true, name: 'span 1500' })).toBeInViewport();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(80);
  await region(page, 'Span').getByRole('button', { name: 'scout' }).click();
  await expect(page.getByRole('option', { selected: true })).toContainText('No text in the trace');
});
