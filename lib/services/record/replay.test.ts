import { beforeAll, expect, test } from 'vitest';
import { note, setUpScratchApi, taskEvent } from '../../api/testing/scratch-api.ts';
import { inTransaction } from '../../store/sql.ts';
import { readTasks } from '../../store/tasks.ts';
import { withdrawEvents } from '../../store/withdraw.ts';
import { writeTasks } from '../../store/write.ts';
import { observeBatch } from '../observe.ts';
import { appendObserved } from './append-observed.ts';
import { BulkRecorder } from './recorder.ts';
import { catchUp } from './replay.ts';

const { admin, database } = setUpScratchApi();
// Its jobs would judge the backlog.
beforeAll(() => admin.api().close());

const CALLER = { project: { id: 1, slug: 'default' }, role: 'runtime', id: 'key' };

test('what another recorder derived from an event goes when the event is withdrawn', async () => {
  const { pool } = database();
  const [one, other] = [1, 2].map(() => new BulkRecorder(pool, { onBacklog() {}, onFault() {} }));
  const send = (recorder, ...events) => observeBatch(recorder, CALLER, Buffer.from(JSON.stringify(events)));
  const planChanges = async () => (await pool.query('SELECT FROM plan_changes')).rowCount;

  await send(one, taskEvent('task'), note('task', 'first'));
  await send(other, {
    type: 'plan',
    id: 'plan',
    task: 'task',
    by: 'planner',
    steps: [{ id: 'write', title: 'Write' }],
  });
  await catchUp(other, 1, ['task']);
  expect(await planChanges()).toBe(1);

  await inTransaction(pool, async (sql) => {
    const stored = (await readTasks(sql, 1, ['task'], { lock: true })).get('task');
    const shortened = (await withdrawEvents(sql, 1, new Map([[stored, ['plan']]]))).get('task');
    await writeTasks(sql, 1, null, [appendObserved(one, 1, shortened, []).toWrite()]);
  });
  await catchUp(one, 1, ['task']);
  expect(await planChanges()).toBe(0);
});
