import pg from 'pg';

/** A pool, and the way to stop it along with whatever stands behind it. */
export type Backend = { pool: pg.Pool; close(): Promise<void> };

function ignore(): void {}

/**
 * A pool whose lost connections never crash the process. pg fails the queries of a lost connection, drops it from the
 * pool, and also emits `error`, which Node throws unless someone listens.
 */
export function createPool(config: pg.PoolConfig): pg.Pool {
  return new pg.Pool(config).on('error', ignore).on('connect', (client) => client.on('error', ignore));
}
