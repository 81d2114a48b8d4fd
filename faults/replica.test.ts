import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { messageEvent, observedTask, taskEvent } from '../bench/workload.ts';
import { Deployment } from './deployment.ts';
import { hasPostgres } from './rig/cluster.ts';
import { until } from './rig/until.ts';

describe.runIf(hasPostgres)('with a streaming replica', () => {
  const deployment = new Deployment();
  let [primary, replica, client] = [];
  let serial = 0;

  beforeAll(async () => {
    primary = await deployment.cluster();
    replica = await deployment.cluster({ primary });
    const env = { DATABASE_READ_URL: replica.url(), HEARSAY_METRICS_KEY: 'metrics', DATABASE_TIMEOUT_SECONDS: '2' };
    await deployment.serve({ url: primary.url(), dataDir: await deployment.folder() }, env);
    client = deployment.client();
  });
  afterAll(() => deployment.remove());

  /** How many statements each database served while `work` ran, of those that the replica may serve. */
  async function served(work) {
    const read = async () => {
      const response = await fetch(`${deployment.server.url}/api/metrics`, {
        headers: { authorization: 'Bearer metrics' },
      });
      const text = await response.text();
      return (by) => Number(new RegExp(`served_by="${by}"} (\\d+)`).exec(text)?.[1] ?? 0);
    };
    const before = await read();
    await work();
    const after = await read();
    return { replica: after('replica') - before('replica'), primary: after('primary') - before('primary') };
  }

  /** The events arrive out of order and unindexed, so each read needs work done on the primary first. */
  async function writeAndRead() {
    const task = `task-${++serial}`;
    const [opening, ...rest] = observedTask(10, task);
    for (const events of [rest, [opening]]) await client.send('POST', '/api/v1/events', events);
    const { items } = await client.json('GET', `/api/v1/tasks/${task}/events`);
    expect(items.filter(({ decision }) => decision)).toHaveLength(10);
    const { items: messages } = await client.json('GET', '/api/v1/messages?limit=1000');
    expect(messages.filter((message) => message.task === task)).toHaveLength(8);
  }

  const backOnReplica = () =>
    until('reads to go to the replica', async () => {
      const counts = await served(writeAndRead);
      return counts.replica > 0 && counts.primary === 0;
    });

  test('the dashboard reads from it, and sees what was just sent', async () => {
    await backOnReplica();
    const scans = "SELECT sum(seq_scan + idx_scan)::int AS scans FROM pg_stat_user_tables WHERE relname = 'events'";
    await until('the replica to count its reads', async () => (await replica.query(scans)).rows[0].scans > 0);
    for (const path of ['tasks', 'overview', 'agents', 'influence', 'plan-changes/facets', 'messages?search=the'])
      await until(path, async () => (await served(() => client.send('GET', `/api/v1/${path}`))).replica > 0);
    expect(deployment.server.output()).not.toContain('"level":"error"');
  });

  test("decisions, access, the queue, proofs and agents' keys never use it", async () => {
    const counts = await served(async () => {
      for (const event of [taskEvent('guarded'), messageEvent('guarded', 'm')])
        await client.send('POST', '/api/v1/guard', event);
      for (const path of ['keys', 'queue', 'requests', 'integrity/checkpoint', 'tasks/guarded/events/m/inclusion'])
        await client.send('GET', `/api/v1/${path}`);
      for (const role of [{ role: 'agent', agent: 'planner' }, { role: 'runtime' }]) {
        const { key } = await client.json('POST', '/api/v1/keys', { name: 'key', ...role });
        const headers = { authorization: `Bearer ${key}` };
        expect((await fetch(`${deployment.server.url}/api/v1/tasks/guarded/events`, { headers })).status).toBe(200);
      }
    });
    expect(counts).toEqual({ replica: 0, primary: 0 });
  });

  test.each([
    ['lags', () => replica.query('SELECT pg_wal_replay_pause()'), () => replica.query('SELECT pg_wal_replay_resume()')],
    ['is frozen', () => replica.signal('SIGSTOP'), () => replica.signal('SIGCONT')],
    ['is dead', () => replica.kill(), () => replica.start()],
  ])('while it %s, the primary answers and nothing is stale', async (_, strike, mend) => {
    await strike();
    expect(await served(writeAndRead)).toEqual({ replica: 0, primary: expect.toSatisfy((count) => count > 0) });
    await mend();
    await backOnReplica();
  });

  test('one that has been promoted is no longer read, and the log says so', async () => {
    await replica.query('SELECT pg_promote()');
    expect(await served(writeAndRead)).toMatchObject({ replica: 0 });
    await until('the log', async () => {
      await client.send('GET', '/api/v1/tasks');
      return deployment.server.output().includes('is not a streaming replica');
    });
  });
});
