import { expect, test } from 'vitest';
import { Browser } from '../../api/testing/browser.ts';
import { Client, setUpScratchApi } from '../../api/testing/scratch-api.ts';

const { admin } = setUpScratchApi();
const create = (by, name, role = 'runtime') => by.ok('POST', 'keys', { name, role });
const orphans = async (client) =>
  (await client.list('keys')).filter(({ orphaned }) => orphaned).map(({ name }) => name);

test('a key is marked once whoever made it is no longer an admin', async () => {
  const [staying, leaving] = [await Browser.join(admin, 'admin'), await Browser.join(admin, 'admin')];
  const leaked = await create(admin, 'leaked', 'admin');
  const thief = new Client(admin.api, { authorization: `Bearer ${leaked.key}` });
  await create(staying, 'kept');
  await create(leaving, 'by a person');
  await create(thief, 'by a key');
  await create(await Browser.byLink(thief), 'by its link');
  for (const person of [staying, leaving]) await person.ok('POST', 'redteam/sandbox');
  expect([await orphans(admin), await orphans(staying.in('redteam'))]).toEqual([[], []]);

  await admin.ok('PUT', `members/${await leaving.id()}`, { role: 'viewer' });
  await admin.ok('DELETE', `keys/${leaked.id}`);
  expect((await orphans(admin)).sort()).toEqual(['by a key', 'by a person', 'by its link']);
  expect(await orphans(staying.in('redteam'))).toEqual(['redteam']);
});
