// What a real server tells its operator, and what it keeps from them.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startReceiver } from '../api/testing/receiver.ts';
import { note, taskEvent } from '../api/testing/scratch-api.ts';
import { openDatabase } from '../store/database/open.ts';
import { scratchLocation } from '../store/database/scratch.ts';
import { scratchServer } from './scratch-server.ts';

const MARKER = 'zebra7marker';
const METRICS_KEY = `metrics-${MARKER}`;

/** Postgres then fails some writes, in each of the ways that quote the data. */
const SABOTAGE = `
  CREATE FUNCTION quote_it() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'Bad row: %', NEW; END $$;
  CREATE TRIGGER quote_it BEFORE INSERT ON saved_views FOR EACH ROW EXECUTE FUNCTION quote_it();
  CREATE TRIGGER quote_it BEFORE INSERT ON index_classes FOR EACH ROW EXECUTE FUNCTION quote_it();
  ALTER TABLE events ADD CONSTRAINT checked CHECK (id NOT LIKE 'checked%'),
    ADD CONSTRAINT casted CHECK (CASE WHEN id LIKE 'cast%' THEN id::int > 0 END)`;

let [location, server] = [];

beforeAll(async () => {
  location = await scratchLocation();
  const database = await openDatabase(location);
  await database.pool.query(SABOTAGE).finally(database.close);
  const env = { HEARSAY_METRICS_KEY: METRICS_KEY, HEARSAY_LOG_LEVEL: 'debug', HEARSAY_ALERT_ALLOW: '127.0.0.1' };
  server = await scratchServer({ location, key: `admin-${MARKER}`, env });
});
afterAll(() => server.stop().finally(location.remove));

const statusOf = async (method, path, body?) => (await server.call(method, `/api/v1/${path}`, body)).status;
const scrape = (key = METRICS_KEY) =>
  fetch(`${server.url}/api/metrics`, { headers: { authorization: `Bearer ${key}` } });
const metrics = async () => (await (await scrape()).text()).split('\n');

test('metrics need their own key', async () => {
  const statuses = [await scrape(), await scrape(server.key), await fetch(`${server.url}/api/metrics`)];
  expect(statuses.map(({ status }) => status)).toEqual([200, 401, 401]);
});

test('metrics count requests, decisions, the queue, alerts, failures and lag', async () => {
  const receiver = await startReceiver();
  await statusOf('POST', 'alert-endpoints', { name: MARKER, format: 'webhook', url: `${receiver.url}/${MARKER}` });
  const claim = { from: MARKER, text: MARKER, claim: { kind: 'tool_result', subject: MARKER } };
  await statusOf('PUT', `agents/${MARKER}`, { trust: 'peer' });
  await statusOf('POST', 'guard', { ...taskEvent(MARKER), agents: ['planner', MARKER] });
  for (const count of [1, 2, 3, 4, 4]) await statusOf('POST', 'guard', note(MARKER, `${MARKER}-${count}`, claim));
  await statusOf('GET', `tasks/no-${MARKER}`);

  await expect
    .poll(metrics, { timeout: 60_000 })
    .toEqual(
      expect.arrayContaining([
        'hearsay_request_duration_seconds_count{route="guard",status="200"} 6',
        'hearsay_request_duration_seconds_count{route="readTask",status="404"} 1',
        'hearsay_decisions_total{verdict="reject"} 3',
        'hearsay_decisions_total{verdict="closed"} 1',
        'hearsay_queue_size{mode="guarded"} 1',
        'hearsay_backlog{kind="events"} 0',
        'hearsay_alert_attempts_total{state="delivered"} 1',
        'hearsay_alerts_waiting{state="undelivered"} 0',
        'hearsay_database_up 1',
        'hearsay_log_lag{follower="Merkle tree"} 0',
        expect.stringMatching(/^hearsay_log_lag\{follower="index"} [1-9]/),
        expect.stringMatching(/^hearsay_job_failures_total\{what="The index could not follow the log"} [1-9]/),
        expect.stringMatching(/^hearsay_pool_connections\{pool="general",state="limit"} [1-9]/),
        expect.stringMatching(/^nodejs_eventloop_lag_p99_seconds /),
      ]),
    );
  await receiver.close();
});

test('neither the log nor the metrics hold text, ids, queries or keys, whatever fails', async () => {
  const raw = (path, init) => fetch(server.url + path, init).then(({ status }) => status);
  const json = { 'content-type': 'application/json' };
  expect([
    await statusOf('POST', 'guard', note(MARKER, `checked-${MARKER}`, { text: MARKER })),
    await statusOf('POST', 'events', [note(`other-${MARKER}`, `cast-${MARKER}`, { text: MARKER })]),
    await statusOf('POST', 'views', { list: 'messages', name: MARKER, query: `search=${MARKER}` }),
    await statusOf('GET', `messages?search=${MARKER}`),
    await statusOf('GET', `tasks?cursor=${MARKER}`),
    await statusOf('POST', `imports?name=${MARKER}`, MARKER),
    await statusOf('GET', `${MARKER}/%ff?${MARKER}`),
    await raw('/api/v1/stats', { headers: { authorization: `Bearer wrong-${MARKER}` } }),
    await raw('/api/v1/session', {
      method: 'POST',
      headers: json,
      body: JSON.stringify({ email: `${MARKER}@example.com`, password: MARKER }),
    }),
  ]).toEqual([500, 500, 500, 500, 400, 400, 404, 401, 401]);
  expect((await metrics()).join()).not.toContain(MARKER);

  expect(await server.stop()).toBe(0);
  expect(server.output()).not.toContain(MARKER);
  const lines = server.output().trim().split('\n');
  const entries = lines.filter((line) => !/^(Hearsay is listening|Data:)/.test(line)).map((line) => JSON.parse(line));
  for (const entry of [
    {
      level: 'error',
      msg: 'A request failed',
      error: expect.objectContaining({ code: '23514', constraint: 'checked' }),
    },
    { level: 'error', msg: 'A request failed', error: expect.objectContaining({ code: '22P02' }) },
    { level: 'error', error: expect.objectContaining({ type: expect.stringMatching(/^Prisma|Adapter/) }) },
    { level: 'error', msg: 'The index could not follow the log' },
    { level: 'debug', route: 'listTasks', status: 400 },
  ])
    expect(entries).toContainEqual(expect.objectContaining(entry));
});
