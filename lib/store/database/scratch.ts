import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { waitForLock } from 'fs-native-extensions';
import pg from 'pg';
import manifest from '#package' with { type: 'json' };
import { clusterDir, startEmbedded } from './embedded/start.ts';
import { type Database, type DatabaseOptions, openDatabase } from './open.ts';
import { packageRoot } from './package-root.ts';

/** Where an empty database is, for tests and benchmarks that open it more than once or from another process. */
export type ScratchLocation = DatabaseOptions & { remove(): Promise<void> };

/** A fresh, migrated database that `close` removes. */
export async function scratchDatabase(): Promise<Database> {
  const location = await scratchLocation();
  try {
    const database = await openDatabase(location);
    return { ...database, close: () => database.close().finally(location.remove) };
  } catch (error) {
    await location.remove();
    throw error;
  }
}

/** A new database on the Postgres at `TEST_DATABASE_URL` if that is set, else an embedded one. */
export function scratchLocation(): Promise<ScratchLocation> {
  const server = process.env.TEST_DATABASE_URL;
  return server ? scratchPostgres(server) : scratchEmbedded();
}

export async function scratchEmbedded(): Promise<ScratchLocation> {
  const location = await scratchFolder();
  await cp(await emptyCluster(), clusterDir(location.dataDir), { recursive: true });
  return location;
}

/** `clause` is added to `CREATE DATABASE`. */
export async function scratchPostgres(server: string, clause = ''): Promise<ScratchLocation> {
  const name = `hearsay_scratch_${randomBytes(8).toString('hex')}`;
  await runOn(server, `CREATE DATABASE ${name} ${clause}`);
  const url = new URL(server);
  url.pathname = name;
  const folder = await scratchFolder();
  return {
    url: url.href,
    dataDir: folder.dataDir,
    remove: () => runOn(server, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`).finally(folder.remove),
  };
}

export async function scratchFolder(): Promise<ScratchLocation> {
  const dataDir = await mkdtemp(join(tmpdir(), 'hearsay-'));
  return { dataDir, remove: () => rm(dataDir, { recursive: true, force: true }) };
}

async function runOn(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** Creating a cluster takes several times as long as copying one, so one is kept for each version of PGlite. */
async function emptyCluster(): Promise<string> {
  const version = manifest.dependencies['@electric-sql/pglite'];
  const dataDir = join(packageRoot, 'node_modules', '.cache', 'hearsay', `pglite-${version}`);
  await mkdir(dataDir, { recursive: true });
  const turn = await open(join(dataDir, 'turn'), 'a');
  try {
    await waitForLock(turn.fd);
    if (!existsSync(clusterDir(dataDir))) await (await startEmbedded(dataDir)).close();
  } finally {
    await turn.close();
  }
  return clusterDir(dataDir);
}
