import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startEmbedded } from './embedded/start.ts';
import { migrate } from './migrate.ts';
import { connectPostgres } from './postgres.ts';
import { scratchLocation } from './scratch.ts';

async function emptyStore() {
  const { url, dataDir, remove } = await scratchLocation();
  onTestFinished(remove);
  const { pool, close } = await (url ? connectPostgres(url) : startEmbedded(dataDir));
  onTestFinished(close);
  const dir = join(dataDir, 'migrations');
  const write = (name, sql) => {
    mkdirSync(join(dir, name), { recursive: true });
    writeFileSync(join(dir, name, 'migration.sql'), sql);
  };
  const rows = async (sql) => (await pool.query(sql)).rows;
  return { dir, write, rows, run: () => migrate(pool, dir) };
}

test('applies each migration once and in order, however many start together, and records it as Prisma does', async () => {
  const { write, rows, run } = await emptyStore();
  write('2_fill', 'INSERT INTO notes VALUES (1)');
  write('1_create', 'CREATE TABLE notes (n int)');
  await Promise.all([run(), run(), run()]);
  write('3_more', 'INSERT INTO notes VALUES (2)');
  await run();

  expect(await rows('SELECT n FROM notes ORDER BY n')).toEqual([{ n: 1 }, { n: 2 }]);
  const history = await rows('SELECT * FROM _prisma_migrations ORDER BY finished_at');
  expect(history.map((row) => row.migration_name)).toEqual(['1_create', '2_fill', '3_more']);
  expect(history[0]).toMatchObject({
    checksum: createHash('sha256').update('CREATE TABLE notes (n int)').digest('hex'),
    finished_at: expect.any(Date),
    applied_steps_count: 1,
  });
});

test('a failing migration leaves nothing of itself, and keeps those before it', async () => {
  const { write, rows, run } = await emptyStore();
  write('1_create', 'CREATE TABLE notes (n int)');
  write('2_fill', 'INSERT INTO notes VALUES (1); SELECT 1 / 0');
  await expect(run()).rejects.toThrow('Migration 2_fill failed and was rolled back: division by zero');
  expect(await rows('SELECT n FROM notes')).toEqual([]);

  write('2_fill', 'INSERT INTO notes VALUES (1)');
  await run();
  expect(await rows('SELECT n FROM notes')).toEqual([{ n: 1 }]);
});

test('refuses a store whose history is not this version’s', async () => {
  const { dir, write, rows, run } = await emptyStore();
  write('1_create', 'CREATE TABLE notes (n int)');
  await run();

  write('1_create', 'CREATE TABLE notes (n bigint)');
  await expect(run()).rejects.toThrow('Migration 1_create has changed');

  await rows('UPDATE _prisma_migrations SET finished_at = NULL');
  await expect(run()).rejects.toThrow('Migration 1_create was left unfinished');

  rmSync(join(dir, '1_create'), { recursive: true });
  await expect(run()).rejects.toThrow('has migration 1_create, which this version of Hearsay does not know');
});
