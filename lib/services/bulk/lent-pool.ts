// The bulk thread runs its statements on the server's pool. So there is one pool to size and to watch, and the embedded
// database, which has one connection, needs no path of its own.
import type { Pool, PoolClient, QueryConfig, QueryResult } from 'pg';
import { unpackRow } from './link.ts';

type Statement = Pick<QueryConfig, 'name' | 'text'>;
type Rows = Pick<QueryResult, 'rows' | 'rowCount'>;

export type Lender = {
  /** Returns the number of a connection. */
  connect(): Promise<number>;
  /** With no connection, on any. */
  query(connection: number | undefined, statement: Statement, ...values: unknown[]): Promise<Rows>;
  release(connection: number, isBroken: boolean): void;
};

/** `recall` ends the connections that are out, and so undoes their transactions. */
export function lendPool(pool: Pool): Lender & { recall(): void } {
  const lent = new Map<number, PoolClient>();
  let [count, isRecalled] = [0, false];
  const release = (connection: number, isBroken: boolean): void => {
    lent.get(connection)?.release(isBroken);
    lent.delete(connection);
  };
  return {
    async connect() {
      const client = await pool.connect();
      if (isRecalled) client.release();
      else lent.set(++count, client);
      return count;
    },
    async query(connection, statement, ...values) {
      const sql = connection === undefined ? pool : (lent.get(connection) as PoolClient);
      const { rows, rowCount } = await sql.query({ ...statement, values });
      return { rows, rowCount };
    },
    release,
    recall() {
      isRecalled = true;
      for (const connection of lent.keys()) release(connection, true);
    },
  };
}

/**
 * As much of a pool as the store's writers use: `query`, and `connect` for a transaction. A large Buffer among a
 * statement's values is given away, so it must have been made for that statement.
 */
export function borrowPool(lender: Lender): Pool {
  const queryOn =
    (connection?: number) =>
    async (config: string | QueryConfig, given: unknown[] = []): Promise<Rows> => {
      const { name, text, values = given }: QueryConfig = typeof config === 'string' ? { text: config } : config;
      const result = await lender.query(connection, { name, text }, ...values);
      result.rows.forEach(unpackRow);
      return result;
    };
  const connect = async (): Promise<object> => {
    const connection = await lender.connect();
    return { query: queryOn(connection), release: (isBroken = false) => lender.release(connection, isBroken) };
  };
  return { query: queryOn(), connect } as Pool;
}
