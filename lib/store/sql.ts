import type { Pool, PoolClient } from 'pg';

/** The pool, or a transaction's own connection. The embedded database has only one, so a transaction must use no other. */
export type Sql = Pool | PoolClient;

const DEADLOCK = '40P01';

export async function inTransaction<Result>(pool: Pool, work: (sql: Sql) => Promise<Result>): Promise<Result> {
  const client = await pool.connect();
  let broken = false;
  try {
    await client.query('BEGIN');
    const result = await work(client);
    await client.query('COMMIT');
    return result;
  } catch (error) {
    await client.query('ROLLBACK').catch(() => {
      broken = true;
    });
    throw error;
  } finally {
    client.release(broken);
  }
}

/** Two processes can take the same rows in different orders. Postgres then undoes one of them whole, and this is undefined. */
export function unlessDeadlocked<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error: { code?: string }) => {
    if (error.code === DEADLOCK) return undefined;
    throw error;
  });
}

/**
 * A `FROM` item under the table's own name: the row, if any, whose unique key (these columns, in its order) has these
 * expressions' values. It is a seek in that index. Given equalities, a planner that expects a project or a task to be
 * small takes any index that starts with it, and reads all of it for each look-up.
 */
export function rowWithKey(table: string, key: Record<string, string>): string {
  const [columns, values] = [Object.keys(key).join(', '), Object.values(key).join(', ')];
  return `LATERAL (SELECT * FROM (
    SELECT * FROM ${table} WHERE (${columns}) >= (${values}) ORDER BY ${columns} LIMIT 1
  ) AS next WHERE (${columns}) = (${values})) AS ${table}`;
}

/** An id as a `text` column can hold it, whatever its characters. */
export function escapeId(id: string): string {
  return JSON.stringify(id).slice(1, -1);
}

export function unescapeId(escaped: string): string {
  return JSON.parse(`"${escaped}"`);
}

/** For a statement that is put together from parts: each call appends a value to `values`, and returns its placeholder. */
export function binderOf(values: unknown[]): (value: unknown) => string {
  return (value) => `$${values.push(value)}`;
}
