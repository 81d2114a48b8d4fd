import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Database } from './open.ts';
import { scratchDatabase } from './scratch.ts';
import { isDiskFull, isUnavailable } from './unavailable.ts';

let database: Database;

beforeAll(async () => {
  database = await scratchDatabase();
});
afterAll(() => database.close());

test.each([
  ['disk_full', true],
  ['out_of_memory', true],
  ['too_many_connections', true],
  ['admin_shutdown', true],
  ['cannot_connect_now', true],
  ['connection_failure', true],
  ['read_only_sql_transaction', true],
  ['protocol_violation', false],
  ['unique_violation', false],
  ['syntax_error', false],
])('%s is unavailable: %s, through pg and Prisma alike', async (condition, expected) => {
  const sql = `DO $$ BEGIN RAISE ${condition}; END $$`;
  const errors = [
    await database.pool.query(sql).catch((error) => error),
    await database.prisma.$executeRawUnsafe(sql).catch((error) => error),
  ];
  expect(errors.map(isUnavailable)).toEqual([expected, expected]);
  expect(errors.map(isDiskFull)).toEqual(errors.map(() => condition === 'disk_full'));
});

test('a pool with no connection to spare is unavailable', async () => {
  const { pool, prisma } = database;
  const held = await Promise.all(Array.from({ length: pool.options.max }, () => pool.connect()));
  const { connectionTimeoutMillis } = pool.options;
  pool.options.connectionTimeoutMillis = 1;
  try {
    await expect(pool.query('SELECT 1')).rejects.toSatisfy(isUnavailable);
    await expect(prisma.project.count()).rejects.toSatisfy(isUnavailable);
    await expect(prisma.$transaction(async () => {})).rejects.toSatisfy(isUnavailable);
  } finally {
    pool.options.connectionTimeoutMillis = connectionTimeoutMillis;
    for (const client of held) client.release();
  }
});

test('other errors and values are not', () => {
  expect([new TypeError('x is not a function'), { code: 20 }, 'ECONNRESET', null].filter(isUnavailable)).toEqual([]);
});
