import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Database } from './open.ts';
import { scratchDatabase } from './scratch.ts';

let database: Database;

beforeAll(async () => {
  database = await scratchDatabase();
  await database.pool.query('CREATE TABLE notes (id int PRIMARY KEY, body bytea)');
});
afterAll(() => database.close());

const insert = (id, body = null) => ({
  name: 'insert-note',
  text: 'INSERT INTO notes VALUES ($1, $2)',
  values: [id, body],
});
const has = async (id) => (await database.pool.query('SELECT FROM notes WHERE id = $1', [id])).rowCount === 1;

test('keeps 8 MB of bytes exactly', async () => {
  const body = randomBytes(8 * 1024 * 1024);
  await database.pool.query(insert(1, body));
  const { rows } = await database.pool.query('SELECT body FROM notes WHERE id = 1');
  expect(body.equals(rows[0].body)).toBe(true);
});

test('answers each statement in turn after failures in parsing, binding and executing', async () => {
  const client = await database.pool.connect();
  try {
    await client.query(insert(10));
    for (let round = 0; round < 1000; round++) {
      await expect(client.query(insert(10))).rejects.toMatchObject({ code: '23505' });
      await expect(client.query('SELEC $1', [1])).rejects.toMatchObject({ code: '42601' });
      await expect(client.query(insert('ten'))).rejects.toMatchObject({ code: '22P02' });
      await expect(client.query('SELECT 1 / 0')).rejects.toMatchObject({ code: '22012' });
      expect((await client.query('SELECT $1::int AS round', [round])).rows).toEqual([{ round }]);
    }
  } finally {
    client.release();
  }
});

test('commits, rolls back, and refuses statements in a failed transaction', async () => {
  const client = await database.pool.connect();
  await client.query('BEGIN');
  await client.query(insert(20));
  await client.query('COMMIT');
  await client.query('BEGIN');
  await client.query(insert(21));
  await expect(client.query(insert(20))).rejects.toMatchObject({ code: '23505' });
  await expect(client.query(insert(22))).rejects.toMatchObject({ code: '25P02' });
  await client.query('ROLLBACK');
  await client.query(insert(23));
  client.release();
  expect(await Promise.all([20, 21, 22, 23].map(has))).toEqual([true, false, false, true]);
});

test('a replaced client leaves no transaction, prepared statement or setting behind', async () => {
  const client = await database.pool.connect();
  await client.query(`SET search_path = pg_catalog, public; SET work_mem = '77MB'`);
  await client.query('BEGIN');
  await client.query(insert(30));
  client.release(true);

  await database.pool.query(insert(31));
  expect(await Promise.all([30, 31].map(has))).toEqual([false, true]);
  expect((await database.pool.query('SHOW work_mem')).rows).not.toEqual([{ work_mem: '77MB' }]);
});

test('parallel callers each get their own answer while failures replace the client', async () => {
  const ids = Array.from({ length: 200 }, (_, id) => id);
  const answers = await Promise.all(
    ids.map((id) =>
      database.pool
        .query({ name: 'divide', text: 'SELECT $1::int / $2::int AS id', values: [id, Math.sign(id % 5)] })
        .then(
          ({ rows }) => rows[0].id,
          (error) => error.code,
        ),
    ),
  );
  expect(answers).toEqual(ids.map((id) => (id % 5 ? id : '22012')));
});

test('Prisma shares the database, and rolls back a transaction that throws', async () => {
  await database.prisma.$executeRaw`INSERT INTO notes VALUES (40)`;
  const failing = database.prisma.$transaction(async (transaction) => {
    await transaction.$executeRaw`INSERT INTO notes VALUES (41)`;
    throw new Error('changed my mind');
  });
  await expect(failing).rejects.toThrow('changed my mind');
  expect(await Promise.all([40, 41].map(has))).toEqual([true, false]);
});

test('commits are durable and times are in UTC', async () => {
  const { rows } = await database.pool.query(
    `SELECT current_setting('synchronous_commit') AS commit, extract(timezone FROM now())::int AS offset`,
  );
  expect(rows).toEqual([{ commit: 'on', offset: 0 }]);
});

test('deeply nested input is an ordinary error', async () => {
  const parsing = database.pool.query('SELECT $1::jsonb', ['['.repeat(100_000)]);
  await expect(parsing).rejects.toMatchObject({ severity: 'ERROR' });
});
