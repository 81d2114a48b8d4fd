import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { note, setUpScratchApi, taskEvent } from '../../api/testing/scratch-api.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { isUnavailable } from '../../store/database/unavailable.ts';
import { Bulk } from './bulk.ts';

const { admin, database } = setUpScratchApi();
// Its jobs would judge the backlogs that these tests leave.
beforeAll(() => admin.api().close());

const CALLER = {
  project: { id: 1, slug: 'default' },
  role: 'runtime',
  id: 'key',
  actor: { kind: 'key', id: 'key', name: 'key' },
};
const batch = (...events) => Buffer.from(JSON.stringify(events));
const at = (second) => ({ at: `2027-01-02T09:00:0${second}Z` });

function onThread(pool = database().pool) {
  const notices = { onBacklog: vi.fn(), onFault: vi.fn() };
  const bulk = new Bulk(pool, notices);
  bulk.moveToThread();
  onTestFinished(() => bulk.close());
  return { bulk, notices };
}

test('the thread tells of a backlog, and judges it from the log', async () => {
  const { bulk, notices } = onThread();
  await bulk.run('observeBatch', CALLER, batch(taskEvent('late'), note('late', 'second', at(2))));
  expect(notices.onBacklog).not.toHaveBeenCalled();
  await bulk.run('observeBatch', CALLER, batch(note('late', 'first', at(1))));
  expect(notices.onBacklog).toHaveBeenCalledWith('events');
  await bulk.run('catchUp', 1, ['late']);
  expect((await database().pool.query("SELECT backlog, messages FROM tasks WHERE id = 'late'")).rows).toEqual([
    { backlog: 0, messages: 2 },
  ]);
});

test('a large lone event keeps its bytes when its first write is refused', async () => {
  const sent = JSON.stringify({ ...taskEvent('lone'), goal: 'Publish. '.repeat(2000) });
  await onThread().bulk.run('observeBatch', CALLER, batch(note('lone', 'early')));
  // This thread does not hold the task, and first tries it as new.
  const { bulk } = onThread();
  expect(await bulk.run('observeBatch', CALLER, Buffer.from(sent))).toEqual({ stored: 1, duplicates: 0, errors: [] });
  const { rows } = await database().pool.query("SELECT body FROM events WHERE task = 'lone' AND type = 'task'");
  expect(rows.map(({ body }) => body.toString())).toEqual([sent]);
  expect(await onThread().bulk.run('observeBatch', CALLER, Buffer.from(sent))).toMatchObject({ duplicates: 1 });
});

test("a caller's error and the database's both come back as what they are", async () => {
  const refusal = await onThread()
    .bulk.run('observeBatch', CALLER, Buffer.from('[{'))
    .catch((error) => error);
  expect(refusal).toBeInstanceOf(HearsayError);
  expect(refusal.code).toBe('invalid_json');

  const full = { query: () => Promise.reject(Object.assign(new Error('no space'), { code: '53100' })) };
  const failure = await onThread(full)
    .bulk.run('observeBatch', CALLER, batch(taskEvent('full')))
    .catch((error) => error);
  expect([failure.code, isUnavailable(failure)]).toEqual(['53100', true]);
});

test('a thread that stops in a transaction gives its connection back, and the next work starts another', async () => {
  const { pool } = database();
  const { bulk } = onThread({
    query: (...values) => pool.query(...values),
    async connect() {
      const client = await pool.connect();
      const query = async (statement) => {
        const result = await client.query(statement);
        if (statement.text.includes('FOR UPDATE')) await bulk.close();
        return result;
      };
      return { query, release: client.release };
    },
  });
  await bulk.run('observeBatch', CALLER, batch(note('cut', 'second', at(2))));
  await bulk.run('observeBatch', CALLER, batch(note('cut', 'first', at(1))));
  await expect(bulk.run('catchUp', 1, ['cut'])).rejects.toMatchObject({ code: 'unavailable' });
  expect(await bulk.run('observeBatch', CALLER, batch(note('cut', 'after')))).toMatchObject({ stored: 1 });
});

test('a lull comes when the work has ended, or else after the longest wait', async () => {
  let answer;
  const answering = new Promise((resolve) => {
    answer = resolve;
  });
  const bulk = new Bulk({ query: () => answering }, {});
  const working = bulk.run('catchUp', 1, ['task']);
  await bulk.lull(1);
  const lull = bulk.lull(600_000);
  answer({ rows: [] });
  await expect(Promise.all([working, lull])).resolves.toHaveLength(2);
});
