import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { scratchEmbedded, scratchFolder } from '../scratch.ts';
import { openCluster } from './cluster.ts';
import { clusterDir } from './start.ts';

afterEach(() => vi.restoreAllMocks());

/** The inodes of the files and directories that reach the real fsync. */
function watchSyncs() {
  const synced = new Set();
  const fsync = fs.fsyncSync;
  vi.spyOn(fs, 'fsyncSync').mockImplementation((fd) => {
    fsync(fd);
    synced.add(fs.fstatSync(fd).ino);
  });
  return synced;
}

async function open(create) {
  const { dataDir, remove } = await create();
  onTestFinished(remove);
  const dir = clusterDir(dataDir);
  const pglite = await openCluster(dir, () => {});
  onTestFinished(() => pglite.close());
  const inode = (path) => fs.statSync(join(dir, path)).ino;
  const value = async (sql) => Object.values((await pglite.query(sql)).rows[0])[0];
  return { pglite, inode, value };
}

test('a commit syncs the write-ahead log, and a checkpoint syncs tables and directories', async () => {
  const { pglite, inode, value } = await open(scratchEmbedded);
  await pglite.exec('CREATE TABLE notes (n int)');
  const synced = watchSyncs();

  for (const n of [1, 2, 3]) {
    synced.clear();
    await pglite.query('INSERT INTO notes VALUES ($1)', [n]);
    expect(synced).toContain(inode(`pg_wal/${await value('SELECT pg_walfile_name(pg_current_wal_lsn())')}`));
  }

  await pglite.exec('CHECKPOINT');
  for (const path of [await value(`SELECT pg_relation_filepath('notes')`), 'global/pg_control', 'pg_xact']) {
    expect(synced, path).toContain(inode(path));
  }
});

test('a new cluster is on disk before it is used', async () => {
  const synced = watchSyncs();
  const { inode, value } = await open(scratchFolder);
  for (const path of [await value(`SELECT pg_relation_filepath('pg_proc')`), 'PG_VERSION', 'base', '.', '..']) {
    expect(synced, path).toContain(inode(path));
  }
});
