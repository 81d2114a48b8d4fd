import { beforeAll, expect, test, vi } from 'vitest';
import { parseCheckpoint, VerifierKey } from '../proof/checkpoint.ts';
import { hashLeaf, verifyConsistency, verifyInclusion } from '../proof/merkle.ts';
import { canonicalJson } from '../protocol/json-value.ts';
import { checkProject } from '../services/proof/check.ts';
import { runToEnd } from '../services/proof/run-to-end.ts';
import { checkpointSender } from '../services/proof/send-checkpoints.ts';
import { Services } from '../services/services.ts';
import { inTransaction } from '../store/sql.ts';
import { check, exportOf, fillLog, PROJECT } from './testing/proofs.ts';
import { startReceiver } from './testing/receiver.ts';
import { note, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, database, another } = setUpScratchApi({ alertAllow: ['127.0.0.1'] });
beforeAll(() => fillLog(admin, database()));

test('each entry has a canonical leaf, and a proof under a signed checkpoint', async () => {
  const { checkpoint, key, size } = await admin.ok('GET', 'integrity/checkpoint');
  expect(VerifierKey.parse(key).hasSigned(checkpoint)).toBe(true);
  const kinds = new Set();
  await admin.openTask();
  for (let position = 0; position < size; position++) {
    const { leaf, proof } = await admin.ok('GET', `integrity/inclusion?position=${position}&size=${size}`);
    expect(verifyInclusion(position, hashLeaf(leaf), parseCheckpoint(checkpoint), proof)).toBe(true);
    expect(leaf).toBe(canonicalJson(JSON.parse(leaf)));
    kinds.add(JSON.parse(leaf).kind);
  }
  expect([...kinds].sort()).toEqual(['administration', 'decision', 'event', 'withdrawal']);
});

test('an event can be proved as soon as it is acknowledged, and the tree extends the one before it', async () => {
  const before = await admin.ok('GET', 'integrity/checkpoint');
  const task = await admin.openTask();
  const { position, size, leaf, proof } = await admin.ok('GET', `${task.path}/events/first-plan/inclusion`);
  const after = await admin.ok('GET', 'integrity/checkpoint');
  expect(JSON.parse(leaf)).toMatchObject({ task: task.id, id: 'first-plan', type: 'plan', seq: 2, position });
  expect(verifyInclusion(position, hashLeaf(leaf), { ...after, size }, proof)).toBe(true);
  const consistency = await admin.ok('GET', `integrity/consistency?from=${before.size}`);
  expect(verifyConsistency(before, after, consistency.proof)).toBe(true);
});

test.each([
  ['GET', 'integrity/inclusion?position=9999', 400],
  ['GET', 'integrity/inclusion?position=1&size=9999', 400],
  ['GET', 'integrity/consistency?from=0', 400],
  ['GET', 'integrity/consistency?from=5&to=4', 400],
  ['GET', 'tasks/guarded/events/none/inclusion', 404],
  ['POST', 'integrity/exports?task=none', 404],
  ['POST', 'integrity/exports?since=9999', 400],
])('%s %s is refused', async (method, path, status) => {
  expect((await admin.call(method, path)).status).toBe(status);
});

test.runIf(process.env.TEST_DATABASE_URL)(
  'an export waits for a task that is being written, and has its acknowledged events',
  async () => {
    const { pool } = database();
    const task = await admin.openTask();
    const isWaiting =
      "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid' AND query LIKE '%FROM tasks%FOR UPDATE%'";
    let exported: Buffer | undefined;
    const [exporting] = await inTransaction(pool, async (writer) => {
      // This lock lets the message in, and keeps the sequencer from the task as a writer's would.
      await writer.query('SELECT FROM tasks WHERE project_id = $1 AND id = $2 FOR KEY SHARE', [PROJECT, task.id]);
      await task.say({ text: 'Acknowledged before the export.' });
      const started = exportOf(admin).then((bytes) => (exported = bytes));
      await vi.waitUntil(async () => exported ?? (await pool.query(isWaiting)).rowCount, { timeout: 30_000 });
      return [started];
    });
    expect(String(await exporting).includes('Acknowledged before the export.')).toBe(true);
  },
);

test('an export is on the record, inside itself', async () => {
  const last = JSON.parse(
    String(await exportOf(await admin.as('viewer')))
      .trimEnd()
      .split('\n')
      .at(-1),
  );
  expect(last).toMatchObject({ entry: { type: 'export' }, actor: { name: 'viewer key' } });
});

test('a checkpoint follows new events unasked', async () => {
  await admin.openTask();
  await vi.waitFor(
    async () => expect(await admin.ok('GET', 'integrity')).toMatchObject({ uncovered: 0, refusal: null }),
    30_000,
  );
});

test('a webhook gets a signed checkpoint, and no other until its time has passed', async ({ onTestFinished }) => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const { pool } = database();
  const growAndSend = async () => {
    await admin.openTask();
    await admin.ok('GET', 'integrity/checkpoint');
    await checkpointSender.round(new Services(database(), console.error));
    return (await pool.query("SELECT FROM alerts WHERE key LIKE 'checkpoint:%'")).rowCount;
  };
  expect(await growAndSend()).toBe(0);
  await admin.ok('POST', 'alert-endpoints', {
    name: 'Copy',
    format: 'webhook',
    url: receiver.url,
    topics: ['checkpoint'],
  });
  expect([await growAndSend(), await growAndSend()]).toEqual([1, 1]);
  await pool.query("UPDATE checkpoints SET sent_at = sent_at - interval '11 minutes'");
  expect(await growAndSend()).toBe(2);

  await vi.waitFor(() => expect(receiver.received).toHaveLength(2), 30_000);
  const key = VerifierKey.parse((await admin.ok('GET', 'integrity')).key);
  for (const { body } of receiver.received) expect(key.hasSigned(JSON.parse(body).data.checkpoint)).toBe(true);
});

test('two servers under load grow one tree, which passes checks made meanwhile', async () => {
  const servers = [admin, await another()];
  const write = async (server, name) => {
    const task = await server.openTask();
    for (let batch = 0; batch < 6; batch++) {
      await server.ok(
        'POST',
        'events',
        Array.from({ length: 50 }, (_, index) => note(`${name}-${index % 25}`, `${batch}-${index}`)),
      );
      await task.claimOutage();
      await server.ok('GET', 'integrity/checkpoint');
    }
  };
  const [meanwhile] = await Promise.all([check(admin), ...servers.map(write)]);
  expect(meanwhile.breach).toBeNull();
  const [one, other] = await Promise.all(servers.map((server) => server.ok('GET', 'integrity/checkpoint')));
  expect(one).toEqual(other);
  const { tasks } = await admin.ok('GET', 'stats');
  expect(await check(admin)).toMatchObject({ breach: null, entries: one.size, tasks });
});

test("the demo's tasks pass the check", async () => {
  await admin.ok('POST', 'demo');
  const services = new Services(database(), console.error);
  const { id } = await database().prisma.project.findUniqueOrThrow({ where: { slug: 'demo' } });
  expect(await runToEnd(checkProject(services, id))).toMatchObject({ breach: null, tasks: 26 });
});
