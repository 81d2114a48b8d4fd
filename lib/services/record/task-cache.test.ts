import { expect, test } from 'vitest';
import { newTaskRow } from '../../store/tasks.ts';
import { holdTask, TaskCache } from './task-cache.ts';

test('a task larger than the cache is kept beside small ones, until others as large displace it', () => {
  const cache = new TaskCache();
  const add = (id, bytes) => cache.set(1, { ...holdTask(newTaskRow(id, 'observed'), true), bytes });
  const held = () => ['small', 'huge', 'second', 'third'].filter((id) => cache.get(1, id));
  add('small', 1000);
  add('huge', 2 ** 30);
  expect(held()).toEqual(['small', 'huge']);
  add('second', 2 ** 30);
  add('third', 2 ** 30);
  expect(held()).toEqual(['second', 'third']);
});
