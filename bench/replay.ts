import { DEFAULT_POLICY } from '../lib/protocol/policy.ts';
import type { ReplayPage, ReplayProgress } from '../lib/protocol/policy-views.ts';
import type { Client } from './client.ts';
import { millisecondsOf, ms, printTable, whole } from './measure.ts';
import { ingest, inRequests, observedTask, observedTasks } from './workload.ts';

const DRAFT = { ...DEFAULT_POLICY, caps: { ...DEFAULT_POLICY.caps, requestFailures: 1 } };

export async function replay(client: Client, range: object): Promise<ReplayProgress> {
  for (let cursor: string | undefined; ; ) {
    const page = await client.json<ReplayPage>('POST', '/api/v1/policy/replay', { policy: DRAFT, cursor, ...range });
    if (page.next === null) return page.progress;
    cursor = page.next;
  }
}

/** Whether a replay's time is linear. proof.ts measures its memory. */
export async function benchReplay(client: Client, events: number): Promise<void> {
  for (let stored = 0; stored < events; stored += 10_000)
    await ingest(client, inRequests(observedTasks(10_000, 20), 500));
  await ingest(client, inRequests(observedTask(5000, 'long'), 500), 1);
  await client.indexed();
  const short = { until: (await client.json<{ createdAt: string }>('GET', '/api/v1/tasks/long')).createdAt };
  const ranges = {
    'A tenth of the tasks': { ...short, last: Math.ceil(events / 200) },
    'Every task': short,
    'One long task': { tasks: ['long'] },
  };

  await replay(client, { last: 200 });
  const rows = [['Replay', 'Events', 'Time', 'Events/s']];
  for (const [name, range] of Object.entries(ranges)) {
    let replayed = 0;
    const took = await millisecondsOf(async () => {
      replayed = (await replay(client, range)).events;
    });
    rows.push([name, whole(replayed), ms(took), whole((1000 * replayed) / took)]);
  }
  printTable('Policy replay', rows);
}
