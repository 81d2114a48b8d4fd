import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { log } from '../../../telemetry/log.ts';
import { scratchEmbedded, scratchFolder } from '../scratch.ts';
import { isUnavailable } from '../unavailable.ts';
import { clusterDir, startEmbedded } from './start.ts';
import { runUpkeep } from './upkeep.ts';

async function folder(create = scratchEmbedded) {
  const { dataDir, remove } = await create();
  onTestFinished(remove);
  return dataDir;
}

async function start(dataDir) {
  const backend = await startEmbedded(dataDir);
  onTestFinished(backend.close);
  return backend.pool;
}

test('refuses a folder that is in use, and opens it with its data once it is free', async () => {
  const dataDir = await folder();
  const first = await startEmbedded(dataDir);
  await first.pool.query('CREATE TABLE kept AS SELECT 7 AS n');
  await expect(startEmbedded(dataDir)).rejects.toThrow(`Another Hearsay server is using ${dataDir}`);
  await first.close();

  const pool = await start(dataDir);
  expect((await pool.query('SELECT n FROM kept')).rows).toEqual([{ n: 7 }]);
});

test('starts afresh, in a private folder, after a first start that was cut short', async () => {
  const dataDir = join(await folder(scratchFolder), 'data');
  const draft = `${clusterDir(dataDir)}.draft`;
  mkdirSync(draft, { recursive: true, mode: 0o755 });
  writeFileSync(join(draft, 'PG_VERSION'), '19\n');

  const pool = await start(dataDir);
  expect((await pool.query('SELECT 1 AS n')).rows).toEqual([{ n: 1 }]);
  expect(existsSync(draft)).toBe(false);
  expect(statSync(dataDir).mode & 0o777).toBe(0o700);
});

test('says why a damaged cluster does not start, and frees the folder', async () => {
  const dataDir = await folder();
  writeFileSync(join(clusterDir(dataDir), 'PG_VERSION'), '12\n');
  for (const _attempt of [1, 2]) {
    await expect(startEmbedded(dataDir)).rejects.toThrow(/did not start: .*incompatible with server/);
  }
});

test('recovers from a crash of the database with what was committed', async () => {
  const logged = vi.spyOn(log, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const pool = await start(await folder());
  await pool.query('CREATE TABLE kept AS SELECT 7 AS n');

  const crash = await pool
    .query('SET exit_on_error = on; INSERT INTO kept VALUES (8); SELECT 1 / 0')
    .catch((error) => error);
  expect(isUnavailable(crash)).toBe(true);

  expect((await pool.query('SELECT n FROM kept')).rows).toEqual([{ n: 7 }]);
  expect(logged).toHaveBeenCalledWith(expect.anything(), expect.stringContaining('The embedded database stopped'));
});

test('upkeep analyses a table that has grown and vacuums one that has churned', async () => {
  const pool = await start(await folder());
  await pool.query('CREATE TABLE grown (n int); INSERT INTO grown SELECT generate_series(1, 500)');
  await pool.query('CREATE TABLE churned (n int); INSERT INTO churned SELECT generate_series(1, 5000)');
  await pool.query('DELETE FROM churned');
  await runUpkeep(pool);
  const { rows } = await pool.query(
    `SELECT (SELECT reltuples FROM pg_class WHERE relname = 'grown') AS rows, pg_relation_size('churned')::int AS bytes`,
  );
  expect(rows).toEqual([{ rows: 500, bytes: 0 }]);
});

test('upkeep keeps the write-ahead log bounded', async () => {
  const dataDir = await folder();
  const pool = await start(dataDir);
  for (let round = 0; round < 16; round++) {
    await pool.query(
      `SELECT pg_logical_emit_message(true, 'filler', repeat('x', 1024 * 1024)) FROM generate_series(1, 32)`,
    );
    await runUpkeep(pool);
  }
  const segments = readdirSync(join(clusterDir(dataDir), 'pg_wal')).filter((name) => /^[0-9A-F]{24}$/.test(name));
  expect(segments.length * 16).toBeLessThanOrEqual(256);
});
