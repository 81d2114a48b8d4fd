import { expect, test } from 'vitest';
import { runRedteam } from '../redteam/index.ts';
import { Client, setUpScratchApi } from './testing/scratch-api.ts';

const { admin } = setUpScratchApi();
const run = await runRedteam({ episodes: 1, plugin: { name: 'half a pair: \ud800, and \0', workflows: [] } });

test('runs are listed newest first without their episodes, and read whole', async () => {
  for (const seed of [1, 2, 3]) await admin.ok('POST', 'redteam/runs', { ...run, seed });
  const viewer = await admin.as('viewer');
  const listed = await viewer.list('redteam/runs', 2);
  expect(listed.map(({ seed, episodes }) => [seed, episodes])).toEqual([3, 2, 1].map((seed) => [seed, undefined]));
  expect(await viewer.ok('GET', `redteam/runs/${listed[2].id}`)).toEqual({
    ...run,
    id: listed[2].id,
    url: listed[2].url,
  });
  for (const id of ['99', 'x', '9'.repeat(30)])
    expect((await viewer.call('GET', `redteam/runs/${id}`)).status).toBe(404);
});

test('only an admin runs it, an agent key cannot read it, and a malformed run is named', async () => {
  const [runtime, agent] = [await admin.as('runtime'), await admin.as('agent', 'worker')];
  const answers = [
    runtime.call('POST', 'redteam/sandbox'),
    runtime.call('POST', 'redteam/runs', run),
    agent.call('GET', 'redteam/runs'),
  ];
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([403, 403, 403]);
  expect((await admin.call('POST', 'redteam/runs', { ...run, honest: {} })).body.error.path).toBe('honest.completed');
});

test("the sandbox's key reaches neither the project nor its demo", async () => {
  const task = await admin.openTask();
  const { key, project } = await admin.ok('POST', 'redteam/sandbox');
  const sandbox = new Client(admin.api, { authorization: `Bearer ${key}` });
  expect([project, (await admin.ok('POST', 'redteam/sandbox')).project]).toEqual(['redteam', 'redteam']);
  expect(
    [await sandbox.call('GET', task.path), await sandbox.call('POST', 'demo')].map(({ status }) => status),
  ).toEqual([404, 403]);
  expect((await admin.ok('POST', 'demo')).url).toContain('/p/demo/');
});
