import { expect, test } from 'vitest';
import { note, setUpScratchApi } from '../api/testing/scratch-api.ts';
import { findEvents } from './log.ts';
import { inTransaction } from './sql.ts';
import { readTasks } from './tasks.ts';

const { admin, database } = setUpScratchApi();
const ROWS_READ = `SELECT sum(pg_stat_get_xact_tuples_returned(oid))::int AS rows FROM pg_class WHERE relname ~ '^(tasks|events)'`;

test('a look-up by id reads a row or two, though the planner last saw a nearly empty record', async () => {
  const { pool } = database();
  await admin.ok('POST', 'events', [note('first', 'm')]);
  await pool.query('ANALYZE');
  for (let count = 0; count < 10; count++) await readTasks(pool, 1, ['first']);
  const ids = Array.from({ length: 1500 }, (_, index) => `n${index}`);
  await admin.ok(
    'POST',
    'events',
    ids.flatMap((id) => [note(id, 'm'), note('long', id)]),
  );

  const wanted = ['n1', 'n1499', 'n2 is not this', 'z'];
  await inTransaction(pool, async (sql) => {
    const rowsRead = async () => (await sql.query(ROWS_READ)).rows[0].rows;
    const before = await rowsRead();
    expect([...(await readTasks(sql, 1, wanted)).keys()]).toEqual(['n1', 'n1499']);
    const events = await findEvents(
      sql,
      1,
      wanted.map((id) => ({ task: 'long', id })),
    );
    expect(Array.from(events, Boolean)).toEqual([true, true, false, false]);
    const read = (await rowsRead()) - before;
    expect(read).toBeGreaterThan(0);
    expect(read).toBeLessThan(50);
  });
});
