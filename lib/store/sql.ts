import type { Pool, PoolClient } from 'pg';

/** The pool, or a transaction's own connection. The embedded database has only one, so a transaction must use no other. */
export type Sql = Pool | PoolClient;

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

/** An id as a `text` column can hold it, whatever its characters. */
export function escapeId(id: string): string {
  return JSON.stringify(id).slice(1, -1);
}
