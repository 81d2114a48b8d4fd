// Reads from a streaming replica that are never stale: each first sees it replay all that the primary had committed.
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { failureLog } from '../../telemetry/failure-log.ts';
import { replicaReads } from '../../telemetry/metrics.ts';

const MOST_WAIT_MS = 200;
const POLL_MS = 5;
/** After a miss, reads go straight to the primary for this long. */
const REST_MS = 2000;

const IDENTITY = "(SELECT system_identifier FROM pg_control_system()) || '/' || current_database()";
const WRITTEN = `SELECT pg_current_wal_flush_lsn() AS position, ${IDENTITY} AS identity`;
const REPLAYED = `SELECT pg_last_wal_replay_lsn() >= $1 AS fresh, pg_is_in_recovery() AND ${IDENTITY} = $2 AS follows`;

export class Replica {
  private restingUntil = 0;
  private readonly report: (what: string, error: unknown) => void = failureLog();

  constructor(
    readonly pool: pg.Pool,
    private readonly primary: pg.Pool,
  ) {}

  /**
   * Stands in for the primary's pool during one request. Lone statements go to the replica while it is up to date, and
   * to the primary if it fails them. Transactions go to the primary, and what is read after one sees what it wrote.
   */
  reader(): pg.Pool {
    let isFresh: Promise<boolean> | boolean | undefined;
    const query = async (statement: string | pg.QueryConfig, values?: unknown[]): Promise<pg.QueryResult> => {
      isFresh ??= this.catchesUp();
      const result = (await isFresh) && (await this.pool.query(statement, values).catch((error) => this.rest(error)));
      replicaReads.inc({ served_by: result ? 'replica' : 'primary' });
      if (!result) isFresh = false;
      return result || this.primary.query(statement, values);
    };
    const connect = async (): Promise<pg.PoolClient> => {
      const client = await this.primary.connect();
      const { release } = client;
      client.release = (broken) => {
        isFresh = undefined;
        release(broken);
      };
      return client;
    };
    return Object.create(this.primary, { query: { value: query }, connect: { value: connect } });
  }

  private async catchesUp(): Promise<boolean> {
    if (performance.now() < this.restingUntil) return false;
    const [{ position, identity }] = (await this.primary.query(WRITTEN)).rows;
    const end = performance.now() + MOST_WAIT_MS;
    const poll = async (): Promise<boolean> => {
      for (; performance.now() < end; await sleep(POLL_MS)) {
        const [{ fresh, follows }] = (await this.pool.query(REPLAYED, [position, identity])).rows;
        if (!follows) this.report('DATABASE_READ_URL is not a streaming replica of DATABASE_URL', undefined);
        if (fresh || !follows) return follows;
      }
      return false;
    };
    // A replica that is frozen, or has no connection free, holds no read for longer than one that lags.
    const polling = poll().catch((error) => this.rest(error));
    return (await Promise.race([polling, sleep(MOST_WAIT_MS, false, { ref: false })])) || this.rest();
  }

  private rest(error?: unknown): false {
    if (error) this.report('The replica failed a read, which went to the primary', error);
    this.restingUntil = performance.now() + REST_MS;
    return false;
  }
}
