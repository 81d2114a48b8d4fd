import { DEFAULT_POLICY } from '../lib/protocol/policy.ts';
import type { ReplayPage, ReplayProgress } from '../lib/protocol/policy-views.ts';
import type { Client } from './client.ts';
import { compare, millisecondsOf, ms, printTable, type Timing, times, whole } from './measure.ts';
import { claimAndCheck, ingest, inRequests, observedTask, observedTasks, openGuardedTask } from './workload.ts';

const DRAFT = { ...DEFAULT_POLICY, caps: { ...DEFAULT_POLICY.caps, requestFailures: 1 } };
const DECISIONS = 1000;

async function replay(client: Client, range: object, stopped = (): boolean => false): Promise<ReplayProgress> {
  for (let cursor: string | undefined; ; ) {
    const page = await client.json<ReplayPage>('POST', '/api/v1/policy/replay', { policy: DRAFT, cursor, ...range });
    if (page.next === null || stopped()) return page.progress;
    cursor = page.next;
  }
}

async function timeDecisions(client: Client): Promise<Timing> {
  const task = await openGuardedTask(client);
  let attempt = claimAndCheck(client, task, 'confirmed');
  const claim = (): Promise<unknown> => {
    attempt = claimAndCheck(client, task, 'confirmed');
    return attempt.claim();
  };
  return (await compare(DECISIONS, { claim, check: () => attempt.check() })).claim;
}

/** Whether a replay's time is linear, and what it does to the decisions beside it. */
export async function benchReplay(client: Client, events: number): Promise<void> {
  for (let stored = 0; stored < events; stored += 10_000)
    await ingest(client, inRequests(observedTasks(10_000, 20), 500));
  await ingest(client, inRequests(observedTask(5000, 'long'), 500), 1);
  await client.indexed();
  const until = new Date().toISOString();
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

  const idle = await timeDecisions(client);
  let done = false;
  const replaying = (async () => {
    while (!done) await replay(client, { until }, () => done);
  })();
  const busy = await timeDecisions(client).finally(() => {
    done = true;
  });
  await replaying;
  printTable('A decision during a replay', [
    ['', 'Idle', 'During a replay', 'Ratio'],
    ...(['median', 'p99'] as const).map((at) => [at, ms(idle[at]), ms(busy[at]), times(busy[at], idle[at])]),
  ]);
}
