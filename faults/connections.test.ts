import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { spanRequests } from '../bench/spans.ts';
import { createApi } from '../lib/api/app.ts';
import { ADMIN_KEY, Client, ORIGIN } from '../lib/api/testing/scratch-api.ts';
import { spansOfOtlpProtobuf } from '../lib/importers/traces/otlp-protobuf.ts';
import { openDatabase } from '../lib/store/database/open.ts';
import { connectPostgres } from '../lib/store/database/postgres.ts';
import { isUnavailable } from '../lib/store/database/unavailable.ts';
import { ABANDONED_AFTER } from '../lib/store/database/watchdog.ts';
import { inTransaction } from '../lib/store/sql.ts';
import { Deployment } from './deployment.ts';
import { hasPostgres } from './rig/cluster.ts';
import { until } from './rig/until.ts';

const timeoutMs = 1000;
const LONGER_MS = (ABANDONED_AFTER + 1) * timeoutMs;

describe.runIf(hasPostgres)('connections to Postgres', () => {
  const deployment = new Deployment();
  let cluster;
  beforeAll(async () => {
    cluster = await deployment.cluster();
  });
  afterAll(() => deployment.remove());

  async function connect(port?) {
    const backend = await connectPostgres(cluster.url(port), { timeoutMs });
    deployment.undo(backend.close);
    return backend;
  }

  test.concurrent('a long statement and a long pause in a transaction go on, but not for a decision', async () => {
    const { pool, decisions } = await connect();
    const slow = `SELECT pg_sleep(${LONGER_MS / 1000})`;
    const [statement, transaction, decision] = await Promise.allSettled([
      pool.query(slow),
      inTransaction(pool, () => sleep(LONGER_MS)),
      decisions.query(slow),
    ]);
    expect([statement, transaction]).toMatchObject([{ status: 'fulfilled' }, { status: 'fulfilled' }]);
    expect(decision.reason).toSatisfy(isUnavailable);
  });

  test.concurrent.for([
    ['between statements', 1, ''],
    // A Parse message for an empty statement, with no Sync after it.
    ['in the middle of one', 2, 'P\0\0\0\x08\0\0\0\0'],
  ])('the locks of a client that is lost %s are freed', async ([, lock, lastBytes]) => {
    const cable = await deployment.cable(cluster);
    const [lost, other] = [await (await connect(cable.port)).pool.connect(), await connect()];
    await lost.query(`BEGIN; SELECT pg_advisory_xact_lock(${lock})`);
    lost.connection.stream.write(lastBytes);
    const state = `SELECT FROM pg_stat_activity WHERE pid = ${lost.processID} AND state = 'active'`;
    if (lastBytes) await until('the statement to begin', async () => (await other.pool.query(state)).rowCount);
    cable.blackHole();
    await expect(lost.query('SELECT')).rejects.toSatisfy(isUnavailable);
    lost.release(true);
    await other.pool.query(`SELECT pg_advisory_xact_lock(${lock})`);
  });

  test('a queue behind a frozen server fails together, and not one time-out after another', async () => {
    const { decisions } = await connect();
    await decisions.query('SELECT');
    cluster.signal('SIGSTOP');
    onTestFinished(() => cluster.signal('SIGCONT'));
    // One after another, these would outlast the test.
    for (let count = 0; count < 500; count++) await expect(decisions.query('SELECT')).rejects.toSatisfy(isUnavailable);
  });

  test("a decision waits for no other work's connection, even behind spans of its own task", async () => {
    const database = await openDatabase({ url: cluster.url(), dataDir: '', postgres: { timeoutMs: 600_000 } });
    const api = await createApi({ database, origin: ORIGIN, adminKey: ADMIN_KEY });
    deployment.undo(() => api.close().finally(database.close));
    const admin = new Client(() => api, { authorization: `Bearer ${ADMIN_KEY}` });
    const [spans] = spanRequests(20, 20, 'dense');
    const [{ traceId }] = spansOfOtlpProtobuf(spans);
    const [task, runtime] = [await admin.openTask(traceId), await admin.as('runtime')];

    // From the moment that the spans are stored, nobody gets a connection from the general pool.
    const { pool } = database;
    const [connect, waiting] = [pool.connect.bind(pool), []];
    const query = pool.query.bind(pool);
    const starved = new Promise((resolve) => {
      pool.query = async (statement, values) => {
        const result = await query(statement, values);
        if (statement.name !== 'append-chunks') return result;
        pool.connect = (done) => new Promise((resume) => waiting.push(resume)).then(() => connect(done));
        setTimeout(resolve, 100);
        return result;
      };
    });
    const feed = () => {
      pool.connect = connect;
      for (const resume of waiting) resume();
    };
    onTestFinished(feed);
    const sending = admin.call('POST', '/v1/traces', spans, { 'content-type': 'application/x-protobuf' });
    await starved;

    // The key has not been looked up yet, and the retry reads the log.
    expect(await task.via(runtime).say({ id: 'm' })).toMatchObject({ verdict: 'allow' });
    expect(await task.via(runtime).say({ id: 'm' })).toMatchObject({ duplicate: true });
    feed();
    expect((await sending).status).toBe(200);
  });
});
