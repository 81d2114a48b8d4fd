import type { Database } from '../../store/database/open.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';

/** Works as someone who owns the database, with the triggers off. */
export function asInsider<Result>({ pool }: Database, work: (sql: Sql) => Promise<Result>): Promise<Result> {
  return inTransaction(pool, async (sql) => {
    await sql.query('SET LOCAL session_replication_role = replica');
    return work(sql);
  });
}
