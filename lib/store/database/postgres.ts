import type pg from 'pg';
import { type Backend, createPool } from './pool.ts';

const OLDEST_VERSION = 15;

type ServerFacts = { version: number; encoding: string };

// Every other value of synchronous_commit flushes locally, and some promise more than `on`, so only `off` is raised.
// Prisma reads timestamps as UTC whatever offset they carry.
// The planner overestimates queries made of many seeks, and compiling one takes a hundred times as long as running it.
const SESSION_SETTINGS = `
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
  SET jit = off;
  SET TIME ZONE 'UTC'`;

/** Connects to a Postgres server, or throws an error that says why it will not do. No error holds the password. */
export async function connectPostgres(url: string): Promise<Backend> {
  const pool = createPool({
    connectionString: url,
    application_name: 'hearsay',
    connectionTimeoutMillis: 10_000,
    idleTimeoutMillis: 300_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
    onConnect: (client) => client.query(SESSION_SETTINGS),
  });
  try {
    assertSupported(await readFacts(pool, url));
  } catch (error) {
    await pool.end();
    throw error;
  }
  return { pool, close: () => pool.end() };
}

/** Names a server and database, leaving out the credentials and the parameters, which may hold them too. */
export function describePostgres(url: string): string {
  const { host, pathname } = URL.parse(url) ?? { host: '', pathname: '' };
  return host ? `Postgres at ${host}${pathname}` : 'Postgres';
}

export function assertSupported({ version, encoding }: ServerFacts): void {
  if (version < OLDEST_VERSION) {
    throw new Error(`The database is Postgres ${version}. Hearsay needs ${OLDEST_VERSION} or later.`);
  }
  if (encoding !== 'UTF8') {
    throw new Error(`The database's encoding is ${encoding}. Hearsay needs one created with ENCODING 'UTF8'.`);
  }
}

async function readFacts(pool: pg.Pool, url: string): Promise<ServerFacts> {
  try {
    const { rows } = await pool.query<ServerFacts>(
      `SELECT current_setting('server_version_num')::int / 10000 AS version,
              current_setting('server_encoding') AS encoding`,
    );
    return rows[0] as ServerFacts;
  } catch (cause) {
    // A host with several addresses fails with an AggregateError, which has a code and no message.
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot connect to ${describePostgres(url)}: ${message || code}`, { cause });
  }
}
