import pg from 'pg';
import type { Replica } from './replica.ts';

/** The pools, and the way to stop them along with whatever stands behind them. */
export type Backend = {
  pool: pg.Pool;
  /** Connections that only guard decisions use, so that they wait for no other work. Embedded, it is `pool`. */
  decisions: pg.Pool;
  replica?: Replica;
  close(): Promise<void>;
};

function ignore(): void {}

/**
 * A pool whose lost connections never crash the process. pg fails the queries of a lost connection, drops it from the
 * pool, and also emits `error`, which Node throws unless someone listens.
 */
export function createPool(config: pg.PoolConfig): pg.Pool {
  return new pg.Pool(config).on('error', ignore).on('connect', (client) => client.on('error', ignore));
}
