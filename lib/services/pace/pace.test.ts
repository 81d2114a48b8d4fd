import { setImmediate as poll } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { BulkLane } from './bulk-lane.ts';
import { giveWay } from './give-way.ts';

test('a sender with many slices waiting does not hold up one with few', async () => {
  const lane = new BulkLane(1, 1);
  const order = [];
  const send = (sender) => lane.run(sender, async () => void order.push(await poll(sender)));
  await Promise.all([...'aaaaabb'].map(send));
  expect(order.join('')).toBe('aababaa');
});

test('no more slices run than the lane allows, and one that fails frees its place', async () => {
  const lane = new BulkLane(2, 2);
  let [running, most] = [0, 0];
  const slices = Array.from({ length: 9 }, (_, index) =>
    lane.run(`key-${index % 3}`, async () => {
      most = Math.max(most, ++running);
      await poll();
      running--;
      if (index % 2) throw new Error('failed');
    }),
  );
  const ended = await Promise.allSettled(slices);
  expect([most, running]).toEqual([2, 0]);
  expect(ended.filter(({ status }) => status === 'fulfilled')).toHaveLength(5);
});

test('a sender whose slices are all stuck leaves a place for another', async () => {
  const lane = new BulkLane();
  for (let slice = 0; slice < 10; slice++) void lane.run('stuck', () => new Promise(() => {}));
  expect(await lane.run('other', async () => 'done')).toBe('done');
});

test('long work that gives way lets everything else run', async () => {
  let isHeard = false;
  const work = async () => {
    while (!isHeard) await giveWay();
  };
  const working = Promise.all([work(), work()]);
  for (let turn = 0; turn < 5; turn++) await poll();
  isHeard = true;
  await expect(working).resolves.toHaveLength(2);
});
