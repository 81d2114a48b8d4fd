import { expect, test } from 'vitest';
import { note, setUpScratchApi } from '../api/testing/scratch-api.ts';
import { lagOf } from '../store/sequence.ts';
import { recordAdministration } from '../store/settings.ts';
import { catchUpLog } from './follow.ts';
import { Services } from './services.ts';

const { admin, database, another } = setUpScratchApi();
const PROJECT = 1;

function collector(name, entriesAStep, bodies = true) {
  const seen = [];
  return { name, seen, bodies, entriesAStep, takeIn: async (_sql, _project, entries) => void seen.push(...entries) };
}

async function drain(follower) {
  const services = new Services(database(), () => {});
  do await catchUpLog(services, PROJECT, follower);
  while ((await lagOf(database().pool, PROJECT, follower.name)) > 0);
}

test('followers in two processes get every entry once, in one order, while both are writing', async () => {
  const other = await another();
  const follower = collector('racing', 7);
  const writers = [admin, other].flatMap((client, server) =>
    ['a', 'b', 'c'].map(async (task) => {
      for (let turn = 20; turn > 0; turn--) {
        const at = new Date(turn * 1000).toISOString();
        await client.ok('POST', 'events', [note(task, `${server}-${turn}`, { at })]);
        if (turn % 5 === 0) await drain(follower);
      }
    }),
  );
  await Promise.all(writers);
  await recordAdministration(
    database().pool,
    PROJECT,
    { kind: 'server', id: 'server', name: 'Hearsay' },
    { kind: 'export', name: 'all', value: {} },
  );
  await (await admin.openTask('guarded')).exhaust();
  for (const task of ['a', 'b', 'c']) await admin.ok('GET', `tasks/${task}`);
  await drain(follower);

  const { seen } = follower;
  expect(seen.map(({ position }) => position)).toEqual([...seen.keys()]);
  for (const { id, head } of await database().prisma.task.findMany())
    expect(seen.filter(({ task }) => task === id).map(({ seq }) => seq - 1)).toEqual([...Array(head).keys()]);
  expect(new Set(seen.map(({ kind }) => kind))).toEqual(new Set(['setting', 'event', 'decision']));
  expect(seen.filter(({ kind }) => kind === 'setting')).toHaveLength(await database().prisma.setting.count());

  const late = collector('late', 1000);
  await drain(late);
  expect(late.seen).toEqual(seen);
});

test('a step of large events ends early, and the next goes on from there', async () => {
  const text = 'x'.repeat(3_000_000);
  await admin.ok(
    'POST',
    'events',
    [1, 2, 3, 4, 5].map((id) => note('large', `m${id}`, { text })),
  );
  const steps = [];
  await drain({
    ...collector('large', 1000),
    takeIn: async (_sql, _project, entries) => void steps.push(entries.filter(({ task }) => task === 'large').length),
  });
  expect(steps.filter(Boolean)).toEqual([3, 2]);
});

test('a follower that throws is given the same entries again', async () => {
  const follower = collector('failing', 1000, false);
  await expect(drain({ ...follower, takeIn: () => Promise.reject(new Error('no')) })).rejects.toThrow('no');
  await drain(follower);
  expect(follower.seen[0].position).toBe(0);
});
