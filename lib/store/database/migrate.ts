import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type pg from 'pg';
import { packageRoot } from './package-root.ts';

const MIGRATIONS_DIR = join(packageRoot, 'prisma', 'migrations');

// The lock and the table are those of `prisma migrate`, so that either tool can follow the other.
const ADVISORY_LOCK = 72707369;
const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

type Migration = { name: string; sql: string; checksum: string };
type Recorded = { name: string; checksum: string; finished: boolean };

/** Applies each migration that the store lacks, in a transaction of its own. Any number of processes may do so at once. */
export async function migrate(pool: pg.Pool, dir: string = MIGRATIONS_DIR): Promise<void> {
  const migrations = await readMigrations(dir);
  const client = await pool.connect();
  try {
    let next: Migration | undefined;
    do {
      await client.query('BEGIN ISOLATION LEVEL READ COMMITTED');
      await lockSchema(client);
      await client.query(CREATE_HISTORY);
      next = firstPending(migrations, await readHistory(client));
      if (next) await apply(client, next);
      await client.query('COMMIT');
    } while (next);
  } finally {
    // Ending the connection rolls back a failure, and drops whatever settings a migration made.
    client.release(true);
  }
}

/** The lock belongs to the transaction, which a connection pooler keeps on one server connection. */
export async function lockSchema(client: pg.ClientBase): Promise<void> {
  await client.query(`SELECT pg_advisory_xact_lock(${ADVISORY_LOCK})`);
}

/** Applies the pending migrations in the caller's transaction: all of them, or only those in a backup's history. */
export async function migrateWithin(
  client: pg.ClientBase,
  dir: string = MIGRATIONS_DIR,
  backup?: Recorded[],
): Promise<void> {
  const known = await readMigrations(dir);
  if (backup) firstPending(known, backup, 'backup');
  await client.query(CREATE_HISTORY);
  const applied = await readHistory(client);
  for (const migration of known) {
    const isIt = ({ name }: Recorded): boolean => name === migration.name;
    if (!applied.some(isIt) && (backup?.some(isIt) ?? true)) await apply(client, migration);
  }
}

async function readMigrations(dir: string): Promise<Migration[]> {
  const entries = await readdir(dir, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => {
      // A checkout with Windows line ends holds the same migration.
      const sql = (await readFile(join(dir, name, 'migration.sql'), 'utf8')).replaceAll('\r\n', '\n');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    }),
  );
}

export async function readHistory(client: pg.ClientBase): Promise<Recorded[]> {
  const { rows } = await client.query<Recorded>(
    `SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
     FROM _prisma_migrations WHERE rolled_back_at IS NULL ORDER BY migration_name`,
  );
  return rows;
}

function firstPending(migrations: Migration[], history: Recorded[], holder = 'database'): Migration | undefined {
  for (const { name, checksum, finished } of history) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) {
      throw new Error(
        `The ${holder} has migration ${name}, which this version of Hearsay does not know. Upgrade Hearsay.`,
      );
    }
    if (!finished) {
      throw new Error(`Migration ${name} was left unfinished. Settle it with "prisma migrate resolve".`);
    }
    if (checksum !== known.checksum) {
      throw new Error(`Migration ${name} has changed since it was applied to this ${holder}.`);
    }
  }
  return migrations.find((migration) => !history.some(({ name }) => name === migration.name));
}

async function apply(client: pg.ClientBase, { name, sql, checksum }: Migration): Promise<void> {
  await client.query(sql).catch((cause: Error) => {
    throw new Error(`Migration ${name} failed and was rolled back: ${cause.message}`, { cause });
  });
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksum, name],
  );
}
