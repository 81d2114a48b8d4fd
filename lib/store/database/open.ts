import { PrismaPg } from '@prisma/adapter-pg';
import { PrismaClient } from '../generated/client.ts';
import { startEmbedded } from './embedded/start.ts';
import { migrate } from './migrate.ts';
import type { Backend } from './pool.ts';
import { connectPostgres, type PostgresOptions } from './postgres.ts';

/**
 * `prisma` draws on `pool`. The embedded pool has one connection, so code that holds a client must not wait for
 * another, from either of them.
 */
export type Database = Backend & { prisma: PrismaClient };

export type DatabaseOptions = {
  /** A Postgres server. Without one, the database is embedded and lives in `dataDir`. */
  url?: string;
  dataDir: string;
  postgres?: Partial<PostgresOptions>;
};

/** Opens the database as it is, whatever its schema. */
export function openBackend({ url, dataDir, postgres }: DatabaseOptions): Promise<Backend> {
  return url ? connectPostgres(url, postgres) : startEmbedded(dataDir);
}

/** Opens the database and brings its schema up to date. A commit on it is on disk by the time it returns. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const backend = await openBackend(options);
  try {
    await migrate(backend.pool);
  } catch (error) {
    await backend.close();
    throw error;
  }
  const prisma = new PrismaClient({
    adapter: new PrismaPg(backend.pool),
    // The pool's own timeout decides how long to wait for a connection. Prisma's 2 seconds is less than a big batch.
    transactionOptions: { maxWait: 60_000, timeout: 60_000 },
  });
  let closing: Promise<void> | undefined;
  return { ...backend, prisma, close: () => (closing ??= prisma.$disconnect().finally(backend.close)) };
}
