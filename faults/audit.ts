// Compares the record with what the clients were told.
import assert from 'node:assert/strict';
import type { Client } from '../bench/client.ts';
import type { Delivery } from '../lib/protocol/alerts.ts';
import type { Integrity } from '../lib/protocol/integrity.ts';
import { DEFAULT_POLICY } from '../lib/protocol/policy.ts';
import type { SpanSummary } from '../lib/protocol/span-views.ts';
import type { Entry, Page, Stats } from '../lib/protocol/views.ts';
import type { Load } from './load.ts';
import { until } from './rig/until.ts';

async function listAll<Item>(client: Client, path: string): Promise<Item[]> {
  const items: Item[] = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page: Page<Item> = await client.json('GET', `/api/v1/${path}?limit=1000&cursor=${cursor}`);
    items.push(...page.items);
    cursor = page.next;
  }
  return items;
}

/** Returns how many events the tasks hold. */
async function auditTasks(client: Client, load: Load): Promise<number> {
  let events = 0;
  const entriesOf = async (task: string): Promise<Entry[]> => {
    const entries = await listAll<Entry>(client, `tasks/${task}/events`);
    events += entries.length;
    return entries;
  };
  for (const [task, told] of load.guarded) {
    const recorded = (await entriesOf(task)).map(({ event, decision }) => [event.id, decision?.verdict]);
    assert.deepEqual(recorded.sort(), [...told].sort(), `The decisions of ${task} are not those that were given.`);
    const attempts = [...told.values()].filter((verdict) => verdict === 'reject').length;
    assert.equal(attempts, DEFAULT_POLICY.caps.requestFailures, `The cap did not hold exactly in ${task}.`);
  }
  for (const [task, ids] of load.observed) {
    const judged = (await entriesOf(task)).flatMap(({ event, decision }) => (decision ? event.id : []));
    assert.deepEqual(judged, ids, `The events of ${task} are not those that were acknowledged.`);
  }
  // Every trace has one shape, and the first came before any fault.
  let shape: string[] | undefined;
  for (const [trace, ids] of load.traces) {
    const stored = (await listAll<SpanSummary>(client, `tasks/${trace}/spans`)).map(({ spanId }) => spanId);
    assert.deepEqual(stored.sort(), ids.toSorted(), `The spans of ${trace} are not those that were acknowledged.`);
    const types = (await entriesOf(trace)).map(({ event }) => event.type);
    shape ??= types;
    assert.deepEqual(types, shape, `The spans of ${trace} were mapped to other events.`);
  }
  return events;
}

/** Call it once the load has finished. It throws at the first difference, and returns the totals. */
export async function audit(client: Client, load: Load): Promise<Stats> {
  const stats = await until('the backlog and the index to drain', async () => {
    const now = await client.json<Stats>('GET', '/api/v1/stats');
    return now.backlog + now.unindexed === 0 ? now : undefined;
  });
  const tasks = load.guarded.size + load.observed.size + load.traces.size;
  const [events, spans] = [await auditTasks(client, load), [...load.traces.values()].flat().length];
  assert.deepEqual(stats, { ...stats, tasks, events, spans }, 'The totals are not those of what was sent.');

  const alerted = await until('an alert for each closed request', async () => {
    const deliveries = await listAll<Delivery>(client, 'alert-deliveries');
    return deliveries.length >= load.guarded.size ? deliveries : undefined;
  });
  assert.deepEqual(alerted.map(({ alert }) => 'task' in alert && alert.task).sort(), [...load.guarded.keys()].sort());

  await client.send('POST', '/api/v1/integrity/checks');
  const check = await until('the full check', async () => {
    const { running, lastCheck } = await client.json<Integrity>('GET', '/api/v1/integrity');
    return running ? undefined : lastCheck;
  });
  assert.deepEqual(check, { ...check, breach: null, tasks });
  return stats;
}
