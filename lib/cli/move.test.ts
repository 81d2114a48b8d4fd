// From the embedded database to the one under test, and on to an auditor, by the commands alone.
import { execFile } from 'node:child_process';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packageRoot } from '../store/database/package-root.ts';
import { scratchEmbedded, scratchFolder, scratchLocation } from '../store/database/scratch.ts';
import { scratchServer } from './scratch-server.ts';

const KEY = 'admin-key-of-the-tests';
let [source, target, folder, server, before] = [];

function hearsay(line, env = {}) {
  const cleared = { HEARSAY_KEY: '', DATABASE_URL: '', HEARSAY_DATA_DIR: folder.dataDir };
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [join(packageRoot, 'dist', 'cli.js'), ...line.split(' ')],
      { cwd: folder.dataDir, env: { ...process.env, ...cleared, ...env } },
      (_, stdout, stderr) => resolve({ code: child.exitCode, output: stdout + stderr }),
    );
  });
}
const on = ({ url = '', dataDir }) => ({ DATABASE_URL: url, HEARSAY_DATA_DIR: dataDir });
const client = () => ({ HEARSAY_URL: server.url, HEARSAY_KEY: KEY });
const file = (name) => join(folder.dataDir, name);
const checkpoint = async () => (await server.call('GET', '/api/v1/integrity/checkpoint')).json();
const send = (task) =>
  server.call('POST', '/api/v1/events', [{ type: 'message', id: 'm', task, from: 'a', to: 'b', text: 'Hello.' }]);
const ends = (code, text) => ({ code, output: expect.stringContaining(text) });

beforeAll(async () => {
  [source, target, folder] = await Promise.all([scratchEmbedded(), scratchLocation(), scratchFolder()]);
  server = await scratchServer({ location: source, key: KEY });
  await send('first');
  before = await checkpoint();
  // As a Windows editor would save it.
  await writeFile(file('earlier.txt'), `\uFEFF${before.checkpoint.replaceAll('\n', '\r\n')}`);
  await writeFile(file('key.json'), JSON.stringify(before));
});

afterAll(async () => {
  await server.stop();
  await Promise.all([source, target, folder].map(({ remove }) => remove()));
});

test('a backup needs a database, and the embedded one to itself', async () => {
  expect(await hearsay('backup --out backup.gz')).toEqual(ends(1, 'There is no database in'));
  expect(await hearsay('backup --out backup.gz', on(source))).toEqual(ends(1, 'stop that server first'));
  expect((await readdir(folder.dataDir)).sort()).toEqual(['earlier.txt', 'key.json']);
});

test('the record moves with the same root and key, after a backup that was cut off is refused', async () => {
  await server.stop();
  expect(await hearsay('backup --out backup.gz', on(source))).toEqual(ends(0, 'holds the signing key'));
  await writeFile(file('cut.gz'), (await readFile(file('backup.gz'))).subarray(0, -4));
  expect(await hearsay('restore cut.gz', on(target))).toEqual(ends(1, 'cut off or damaged'));
  expect(await hearsay('restore backup.gz', on(target))).toEqual(ends(0, 'Restored'));
  for (const secret of [file('backup.gz'), join(target.dataDir, 'signing-key.pem')])
    expect((await stat(secret)).mode & 0o777).toBe(0o600);

  expect(await hearsay('rebuild', on(target))).toEqual(ends(0, 'Rebuilt 1 task'));
  expect(await hearsay('verify --key key.json --checkpoint earlier.txt', on(target))).toEqual(
    ends(0, `Root: ${before.root}`),
  );
  server = await scratchServer({ location: target, key: KEY });
  expect(await checkpoint()).toEqual(before);
});

test('the moved record grows, and an export of it verifies against what the auditor kept', async () => {
  expect((await send('second')).status).toBe(200);
  expect(await hearsay('verify --checkpoint earlier.txt', client())).toEqual(ends(0, 'the tables of 2 tasks'));
  expect(await hearsay('export --out all.jsonl.gz', client())).toEqual(ends(0, before.key));
  const pinned = await hearsay(`verify all.jsonl.gz --key ${before.key} --checkpoint earlier.txt`);
  expect(pinned).toEqual(ends(0, 'extends the earlier checkpoint'));
  expect(pinned.output).not.toContain('Not proved');

  await hearsay('export --task second --since earlier.txt --out task.jsonl', client());
  expect(await hearsay('verify task.jsonl --checkpoint earlier.txt')).toEqual(
    ends(0, 'Not proved: who made this file'),
  );
  await writeFile(file('task.jsonl'), String(await readFile(file('task.jsonl'))).replace('Hello.', 'Bye.'));
  expect(await hearsay('verify task.jsonl')).toEqual(ends(1, '(event "m" in task "second"): its event was changed'));
  expect(await hearsay('export --task none --out task.jsonl', client())).toEqual(ends(1, 'There is no task "none"'));
});
