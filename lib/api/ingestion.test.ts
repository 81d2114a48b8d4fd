import { describe, expect, it } from 'vitest';
import { pruneIntake } from '../store/intake/write.ts';
import { Client, note, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, database } = setUpScratchApi();

async function sender(name, role = 'runtime') {
  const { id, key } = await admin.ok('POST', 'keys', { name, role });
  return { id, client: new Client(admin.api, { authorization: `Bearer ${key}` }) };
}
const sourcesOf = async (name, range = 'day') =>
  (await admin.ok('GET', `ingestion?range=${range}`)).sources.filter((source) => source.sender === name);
const faultsOf = async (name) => (await admin.list('ingestion/faults', 2)).filter((fault) => fault.sender === name);

describe('the record of ingestion', () => {
  it.each(['hour', 'day', 'week'])('counts batches and decisions by sender over the last %s', async (range) => {
    const { client } = await sender(range);
    await client.ok('POST', 'events', [note(range, 'a'), note(range, 'a'), note(range, 'b', { to: 7 })]);
    await client.openTask();
    const sources = await sourcesOf(range, range);
    expect(sources.find(({ channel }) => channel === 'events')).toMatchObject({ stored: 1, duplicates: 1, refused: 1 });
    expect(sources.find(({ channel }) => channel === 'guard')).toMatchObject({ stored: 2, refused: 0 });
    const all = await admin.ok('GET', `ingestion?range=${range}`);
    const total = (rows) => rows.reduce((sum, { stored }) => sum + stored, 0);
    expect(total(all.series)).toBe(total(all.sources));
    expect(await faultsOf(range)).toMatchObject([{ where: 'index 2', reason: expect.stringMatching(/^to: /) }]);
  });

  it('has each request that failed whole, once for each reason', async () => {
    const { client, id } = await sender('careless');
    for (const _ of [1, 2, 3]) await client.call('POST', 'events', 'plain', { 'content-encoding': 'gzip' });
    await client.call('POST', 'guard', '{"type":');
    await admin.ok('DELETE', `keys/${id}`);
    await client.call('POST', 'events', []);
    const faults = (await faultsOf('careless')).map(({ count, where, reason }) => `${count} ${where}: ${reason}`);
    expect(faults.sort()).toEqual([
      expect.stringMatching(/^1 whole request \(400\): .*JSON/),
      '1 whole request (401): The key has been revoked.',
      expect.stringMatching(/^3 whole request \(400\): .*not valid gzip/),
    ]);

    await (await sender('onlooker', 'viewer')).client.call('POST', 'events', []);
    expect(await faultsOf('onlooker')).toMatchObject([{ where: 'whole request (403)' }]);
  });

  it('says what is wrong with the address of an exporter that misses the route', async () => {
    const { client } = await sender('astray');
    expect((await client.call('POST', '/v1/traces/v1/traces', '{}')).status).toBe(404);
    expect(await faultsOf('astray')).toMatchObject([
      { channel: 'otlp', reason: expect.stringContaining('adds that path itself') },
    ]);
  });

  it("tells admins alone of strangers' requests, with none of their text", async () => {
    for (const headers of [{}, { authorization: 'Bearer SHOUT' }, { authorization: 'SHOUT' }])
      await new Client(admin.api, headers).call('POST', 'imports?name=SHOUT', 'SHOUT');
    const { body, text } = await admin.call('GET', 'ingestion');
    expect(body.strangers).toHaveLength(3);
    expect(text).not.toContain('SHOUT');
    expect((await (await admin.as('viewer')).ok('GET', 'ingestion')).strangers).toEqual([]);
  });

  it('takes any name for a file, and forgets old reasons', async () => {
    const { client } = await sender('inventive');
    await client.call('POST', 'imports?name=%00', '');
    expect(await faultsOf('inventive')).toMatchObject([{ source: '\uFFFD' }]);

    const { pool } = database();
    await pool.query("UPDATE input_faults SET last_at = last_at - interval '31 days' WHERE sender = 'inventive'");
    await pruneIntake(pool);
    expect(await faultsOf('inventive')).toEqual([]);
    expect(await faultsOf('careless')).toHaveLength(3);
  });
});
