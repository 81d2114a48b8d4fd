import type pg from 'pg';
import { type Backend, createPool } from './pool.ts';
import { Replica } from './replica.ts';
import { ABANDONED_AFTER, Watchdog } from './watchdog.ts';

const OLDEST_VERSION = 15;

export type PostgresOptions = {
  /** A streaming replica, for the dashboard's reads. */
  readUrl?: string;
  poolSize: number;
  decisionPoolSize: number;
  /** How long a server that has fallen silent, or a free connection, is waited for. */
  timeoutMs: number;
};

export const POSTGRES_DEFAULTS: PostgresOptions = { poolSize: 10, decisionPoolSize: 4, timeoutMs: 10_000 };

type ServerFacts = { version: number; encoding: string };

// Every other value of synchronous_commit flushes locally, and some promise more than `on`, so only `off` is raised.
// Prisma reads timestamps as UTC whatever offset they carry.
// The planner overestimates queries made of many seeks, and compiling one takes a hundred times as long as running it.
const SESSION_SETTINGS = `
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
  SET jit = off;
  SET TIME ZONE 'UTC'`;

/** Postgres ends the session of a client that is lost, and frees its locks. */
function limitsOf(timeoutMs: number, isPatient: boolean): string {
  const abandonedMs = ABANDONED_AFTER * timeoutMs;
  return `
    SET idle_in_transaction_session_timeout = ${abandonedMs};
    SET tcp_user_timeout = ${abandonedMs};
    SET tcp_keepalives_idle = ${Math.ceil(timeoutMs / 1000)};
    SET tcp_keepalives_interval = ${Math.ceil(timeoutMs / 2000)};
    ${isPatient ? '' : `SET statement_timeout = ${timeoutMs}`}`;
}

/** It connects only when it is used. */
function watchedPool(url: string, max: number, timeoutMs: number, isPatient: boolean): pg.Pool {
  const config = {
    connectionString: url,
    application_name: 'hearsay',
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  };
  const watchdog = new Watchdog(config, timeoutMs, isPatient);
  return createPool({
    ...config,
    Client: watchdog.Client,
    max,
    min: 1,
    connectionTimeoutMillis: timeoutMs,
    idleTimeoutMillis: 300_000,
    async onConnect(client) {
      await watchdog.watch(client);
      await client.query(`${SESSION_SETTINGS}; ${limitsOf(timeoutMs, isPatient)}`);
    },
  });
}

/** Connects to a Postgres server, or throws an error that says why it will not do. No error holds the password. */
export async function connectPostgres(url: string, options: Partial<PostgresOptions> = {}): Promise<Backend> {
  const { readUrl, poolSize, decisionPoolSize, timeoutMs } = { ...POSTGRES_DEFAULTS, ...options };
  const pool = watchedPool(url, poolSize, timeoutMs, true);
  try {
    assertSupported(await readFacts(pool, url));
  } catch (error) {
    await pool.end();
    throw error;
  }
  const decisions = watchedPool(url, decisionPoolSize, timeoutMs, false);
  const replica = readUrl ? new Replica(watchedPool(readUrl, poolSize, timeoutMs, true), pool) : undefined;
  const close = async (): Promise<void> => void (await Promise.all([pool.end(), decisions.end(), replica?.pool.end()]));
  return { pool, decisions, replica, close };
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
