import { createHash } from 'node:crypto';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { fillLog } from '../../api/testing/proofs.ts';
import { note, setUpScratchApi } from '../../api/testing/scratch-api.ts';
import { readHistory } from '../database/migrate.ts';
import { openBackend } from '../database/open.ts';
import { packageRoot } from '../database/package-root.ts';
import { scratchLocation } from '../database/scratch.ts';
import { HISTORY_TABLE, readForeignKeys, readSequences, readTables } from './catalogue.ts';
import { restoreBackup } from './restore-backup.ts';
import { writeBackup } from './write-backup.ts';

const { admin, database } = setUpScratchApi();
let backup;
let target;

const backUp = (pool) => buffer(writeBackup(pool, null, { tables: 0, rows: 0 }));

async function emptyDatabase() {
  const location = await scratchLocation();
  const { pool, close } = await openBackend(location);
  return { pool, dataDir: location.dataDir, remove: () => close().finally(location.remove) };
}

async function contentsOf(pool) {
  const contents = {
    sequences: await readSequences(pool),
    keys: (await readForeignKeys(pool)).map(({ add }) => add).sort(),
  };
  for (const { name, quoted } of await readTables(pool)) {
    const { rows } = await pool.query(`SELECT md5(each::text) AS row FROM ${quoted} AS each ORDER BY 1`);
    if (name !== HISTORY_TABLE) contents[name] = rows;
  }
  return contents;
}

/** The backup with its text edited, under a hash that matches. */
function resealed(edit) {
  const text = edit(String(backup).replace(/\{"sha256".*\n$/, ''));
  return Buffer.from(`${text}{"sha256":"${createHash('sha256').update(text).digest('hex')}"}\n`);
}

beforeAll(async () => {
  await fillLog(admin, database());
  await admin.ok('POST', 'demo');
  await admin.ok('POST', 'events', [
    ...Array.from({ length: 2100 }, (_, index) => note('many', `m${index}`)),
    ...['one', 'two'].map((id) => note('large', id, { meta: { padding: 'x'.repeat(2_500_000) } })),
  ]);
  await admin.api().close();
  backup = await backUp(database().pool);
  target = await emptyDatabase();
});
afterAll(() => target.remove());

test.each([
  ['cut inside a line', () => backup.subarray(0, 20_000), 'cut off'],
  ['cut after a line', () => backup.subarray(0, backup.lastIndexOf('{"sha256"')), 'cut off'],
  [
    'edited',
    () => Buffer.from(String(backup).replace('Publish the report', 'Publish the secret')),
    'does not match its hash',
  ],
  ['followed by more', () => Buffer.concat([backup, backup]), 'more follows'],
  ['from a newer version', () => resealed((text) => text.replace('_init"', '_future"')), 'Upgrade Hearsay'],
  ['in a newer format', () => resealed((text) => text.replace('backup/1', 'backup/2')), 'newer version'],
  ['an export', () => Buffer.from('{"checkpoint":"","format":"hearsay-export/1"}\n'), 'not a backup'],
  ['empty', () => Buffer.alloc(0), 'not a backup'],
])('a file that is %s is refused, and leaves the database empty', async (_, bytes, cause) => {
  await expect(restoreBackup(target.pool, [bytes()])).rejects.toThrow(cause);
  expect(await readTables(target.pool)).toEqual([]);
});

test('every row, sequence and constraint comes back, the log is append-only again, and a second restore is refused', async () => {
  const foreign = '{"table":"visitors","columns":["id"]}\n["1"]\n';
  const { skipped } = await restoreBackup(target.pool, [resealed((text) => text + foreign)]);
  expect(skipped).toEqual(['visitors']);
  await expect(target.pool.query('DELETE FROM settings')).rejects.toThrow('append-only');
  await expect(restoreBackup(target.pool, [backup])).rejects.toThrow('not empty');
  expect(await contentsOf(target.pool)).toEqual(await contentsOf(database().pool));
});

test('a backup from an older version is restored, and then migrated', async () => {
  const fresh = await emptyDatabase();
  onTestFinished(fresh.remove);
  const newer = join(fresh.dataDir, 'migrations');
  await cp(join(packageRoot, 'prisma', 'migrations'), newer, { recursive: true });
  await mkdir(join(newer, '9_later'));
  await writeFile(join(newer, '9_later', 'migration.sql'), 'ALTER TABLE tasks RENAME id TO renamed');

  await restoreBackup(fresh.pool, [await backUp(database().pool)], newer);
  expect((await readHistory(fresh.pool)).slice(0, -1)).toEqual(await readHistory(database().pool));
  const { rows } = await database().pool.query('SELECT id FROM tasks ORDER BY id');
  expect(rows).not.toEqual([]);
  expect((await fresh.pool.query('SELECT renamed AS id FROM tasks ORDER BY id')).rows).toEqual(rows);
});

// The embedded database has one connection, so nothing can write beside a backup.
test.runIf(process.env.TEST_DATABASE_URL)('what is written during a backup is not in it', async () => {
  const { pool } = database();
  const chunks = writeBackup(pool, null, { tables: 0, rows: 0 });
  await chunks.next();
  await pool.query("UPDATE tasks SET goal = 'Written meanwhile'");
  expect(String(await buffer(chunks))).not.toContain('Written meanwhile');
  expect(String(await backUp(pool))).toContain('Written meanwhile');
});
