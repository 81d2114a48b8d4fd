// Stored data keeps opening. If this fails, a change has broken what a released version wrote: add a migration, and never
// edit one. Only the sample of a version that is not yet released may be written again, with `npm run sample-store`.
import { readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '#package' with { type: 'json' };
import { openDatabase } from '../../store/database/open.ts';
import { scratchLocation } from '../../store/database/scratch.ts';
import { scratchServer } from '../scratch-server.ts';
import { ask, bodyOf, falseClaim, hearsay, PERSON, SAMPLES, SETTINGS } from './sample.ts';

test('this version has a sample', () => {
  expect(readdirSync(SAMPLES)).toContain(manifest.version);
});

describe.each(readdirSync(SAMPLES))('the store that %s wrote', (version) => {
  const file = (name) => join(SAMPLES, version, name);
  const text = (name) => readFileSync(file(name), 'utf8').trim();
  const pinned = ['--key', file('checkpoint.json'), '--checkpoint', file('checkpoint.json')];
  let location, server;

  beforeAll(async () => {
    location = await scratchLocation();
    await hearsay(location, 'restore', file('backup.jsonl'));
    // No address is allowed, so no alert goes to the port that its receiver once had.
    server = await scratchServer({ location, env: { ...SETTINGS, HEARSAY_ALERT_ALLOW: '' } });
  });
  afterAll(async () => {
    await server?.stop();
    await location.remove();
  });

  test('gives every answer that it gave then, though fields may be added', async () => {
    for (const line of text('answers.jsonl').split('\n')) {
      const answer = JSON.parse(line);
      const { path } = answer;
      expect.soft({ path, body: await ask(server, 'GET', path) }, path).toMatchObject(answer);
    }
  });

  test('still knows its key and its person', async () => {
    const headers = { authorization: `Bearer ${text('throwaway-key.txt')}` };
    expect(await bodyOf(await fetch(`${server.url}/api/v1/tasks/closed`, { headers }))).toMatchObject({ id: 'closed' });
    expect((await server.call('POST', '/api/v1/session', { ...PERSON, password: 'not the password' })).status).toBe(
      401,
    );
    expect((await server.call('POST', '/api/v1/session', PERSON)).status).toBe(200);
  });

  test('holds each cap where it stood', async () => {
    const claim = (task, id) => ask(server, 'POST', 'guard', falseClaim(task, id));
    expect(await claim('one-attempt-left', 'claim-2')).toMatchObject({ duplicate: true });
    expect(await claim('one-attempt-left', 'claim-3')).toMatchObject({ verdict: 'reject', request: { attempts: 3 } });
    for (const task of ['one-attempt-left', 'closed', 'reviewed'])
      expect(await claim(task, 'again'), task).toMatchObject({ verdict: 'closed' });
  });

  test('has grown from its checkpoint, by an export and by a full check', async () => {
    const exported = join(location.dataDir, 'export.jsonl');
    await writeFile(exported, (await server.call('POST', '/api/v1/integrity/exports')).body);
    await server.stop();
    const verified = await hearsay(location, 'verify', exported, ...pinned);
    expect(verified).toContain(`extends the earlier checkpoint, of size ${JSON.parse(text('checkpoint.json')).size}`);
    expect(verified).toContain('was erased, on the record');
    expect(await hearsay(location, 'verify', '--project', 'default', ...pinned)).toMatch(/the tables of \d+ tasks/);
  });

  test('is refused once a newer version has migrated it', async () => {
    await server.stop();
    const database = await openDatabase(location);
    await database.pool
      .query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
         VALUES ('newer', '', '99990101000000_newer', now())`,
      )
      .finally(database.close);
    await expect(scratchServer({ location, env: SETTINGS })).rejects.toThrow(
      /code 1:\nerror: The database has migration 99990101000000_newer, which this version of Hearsay does not know. Upgrade Hearsay.\n$/,
    );
  });
});
