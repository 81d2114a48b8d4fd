import { beforeAll, describe, expect, test } from 'vitest';
import { note, ORIGIN, setUpScratchApi, taskEvent } from './testing/scratch-api.ts';

const { admin } = setUpScratchApi();
const idsOf = async (query, limit = 2) => (await admin.list(`tasks?${query}`, limit)).map(({ id }) => id);

beforeAll(async () => {
  const notes = (task, count, fields?) => Array.from({ length: count }, (_, index) => note(task, `m${index}`, fields));
  await admin.ok('POST', 'events', [...notes('one', 1), ...notes('100%', 3), ...notes('three', 3)]);
  await admin.ok('POST', 'events', [
    { ...taskEvent('four'), goal: 'Übersetze\0 den Bericht' },
    ...notes('four', 1, { from: 'outsider' }),
  ]);
  await (await admin.openTask('five')).exhaust();
});

describe('GET /tasks', () => {
  test('lists the newest first, each with its page', async () => {
    expect(await idsOf('')).toEqual(['five', 'four', 'three', '100%', 'one']);
    expect((await admin.ok('GET', 'tasks/100%25')).url).toBe(`${ORIGIN}/p/default/tasks/100%25`);
    expect(await admin.ok('GET', 'stats')).toMatchObject({ tasks: 5, events: 17, spans: 0, backlog: 0 });
  });

  test.each([
    ['order=asc', ['one', '100%', 'three', 'four', 'five']],
    ['sort=events', ['five', 'three', '100%', 'four', 'one']],
    ['sort=flagged', ['four', 'five', 'three', '100%', 'one']],
    ['sort=active', ['five', 'four', 'three', '100%', 'one']],
    ['mode=guarded', ['five']],
    ['has=flagged', ['four']],
    ['has=queued', ['five']],
    ['search=BERICHT', ['four']],
    ['search=%25', ['100%']],
    ['search=_', []],
  ])('?%s', async (query, ids) => {
    for (const limit of [1, 2, 100]) expect(await idsOf(query, limit)).toEqual(ids);
  });
});

test.each([
  ['tasks?limit=1001', 400, 'limit'],
  ['tasks?cursor=nonsense', 400, 'cursor'],
  ['tasks/five/events?cursor=WyJ4IiwxXQ', 400, 'cursor'],
  ['requests?state=lost', 400, 'state[0]'],
  ['tasks/a%00b/plan', 400, 'task'],
  ['tasks/nowhere/plan', 404, 'task'],
  ['tasks/five/plan?at=nothing', 404, undefined],
  ['requests/nothing', 404, undefined],
  ['nothing', 404, undefined],
])('GET %s is a %d', async (path, status, field) => {
  const answer = await admin.call('GET', path);
  expect([answer.status, answer.body.error.path]).toEqual([status, field]);
});
