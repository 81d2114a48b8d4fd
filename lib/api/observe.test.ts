import { randomUUID } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { note, STEPS, setUpScratchApi, taskEvent } from './testing/scratch-api.ts';

const { admin, another, database } = setUpScratchApi();
const at = (second) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
const idsOf = async (task, limit?) => (await admin.list(`tasks/${task}/events`, limit)).map(({ event }) => event.id);

describe('POST /events', () => {
  test('a late message is judged in the background, and the plan that it swayed gets a new decision', async () => {
    const task = randomUUID();
    const plan = (id, second, steps) => ({ type: 'plan', id, task, at: at(second), by: 'planner', steps });
    await admin.ok('POST', 'events', [plan('p1', 1, STEPS), plan('p2', 3, STEPS.slice(1))]);
    await (await another()).ok('POST', 'events', [note(task, 'late', { at: at(2) })]);
    await vi.waitUntil(async () => (await admin.ok('GET', 'stats')).backlog === 0, { timeout: 30_000 });

    const { decisions, decision } = await admin.ok('GET', `tasks/${task}/events/p2`);
    expect(decisions.map(({ reason }) => reason)).toEqual(['grounded', 'ungrounded']);
    expect(decision).toMatchObject({ applied: true, causes: [{ id: 'late', attribution: 'inferred' }] });
    expect((await admin.ok('GET', `tasks/${task}/events/p1`)).decisions).toHaveLength(1);
  });

  test('a registration counts as it stood when the event arrived, however often the task is judged again', async () => {
    const task = randomUUID();
    await admin.ok('PUT', 'agents/climber', { trust: 'peer' });
    await admin.ok('POST', 'events', [note(task, 'before', { from: 'climber', at: at(5) })]);
    await admin.ok('PUT', 'agents/climber', { trust: 'principal' });
    await admin.ok('POST', 'events', [note(task, 'after', { from: 'climber', at: at(1) })]);
    expect((await admin.list(`tasks/${task}/events`)).map(({ decision }) => [decision.id, decision.trust])).toEqual([
      ['after', 'principal'],
      ['before', 'peer'],
    ]);
  });

  test('a task event holds for the events before it', async () => {
    const task = randomUUID();
    await admin.ok('POST', 'events', [note(task, 'm', { from: 'outsider', at: at(1) })]);
    await admin.ok('POST', 'events', [{ ...taskEvent(task), at: at(9) }]);
    expect((await admin.ok('GET', `tasks/${task}/events/m`)).decision.reason).toBe('out_of_scope');
  });

  test('order goes by `at` to the nanosecond, across zones, and by arrival without it', async () => {
    const task = randomUUID();
    const times = {
      c: '2026-01-01T00:00:00.000000002Z',
      e: undefined,
      b: '2026-01-01T01:00:00.000000001+01:00',
      f: undefined,
      a: '0001-01-01T00:00:00Z',
      d: '2026-01-01t00:00:01z',
      g: '9999-01-01T00:00:00Z',
    };
    await admin.ok(
      'POST',
      'events',
      Object.entries(times).map(([id, time]) => note(task, id, { at: time })),
    );
    expect((await idsOf(task, 2)).join('')).toBe('abcdefg');
  });

  test('each bad line costs only itself, and its error names the field and the cause', async () => {
    const task = randomUUID();
    const line = (id, fields?) => Buffer.from(`${JSON.stringify(note(task, id, fields))}\r\n`);
    const lines = [
      Buffer.from('{"type": "message", "text": "cut off\n'),
      line('a'),
      line('b', { to: undefined }),
      line('a', { text: 'Other words.' }),
      Buffer.from('{"text":"\xe9"}\n', 'latin1'),
      line('c', { meta: JSON.parse(`${'['.repeat(64)}${']'.repeat(64)}`) }),
      line('d', { text: 'x'.repeat(4 << 20) }),
      line('e'.repeat(201)),
      line('f', { type: 'review' }),
      line('a'),
      line('g'),
    ];
    const { stored, duplicates, errors } = (
      await admin.call('POST', 'events', gzipSync(Buffer.concat(lines)), { 'content-encoding': 'gzip' })
    ).body;
    expect([stored, duplicates, await idsOf(task)]).toEqual([2, 1, ['a', 'g']]);
    expect(errors.map(({ index, code, message }) => [index, code, message])).toEqual([
      [0, 'invalid_json', expect.stringContaining('Not valid JSON')],
      [2, 'invalid_input', 'to: is required'],
      [3, 'id_conflict', expect.stringContaining('other content')],
      [4, 'invalid_json', expect.stringContaining('UTF-8')],
      [5, 'too_deep', expect.stringContaining('64 levels')],
      [6, 'too_large', expect.stringContaining('4 MiB')],
      [7, 'invalid_input', expect.stringMatching(/^id: .*200 characters/)],
      [8, 'invalid_input', expect.stringMatching(/^type: /)],
    ]);
  });

  test.each([
    ['a cut-off array', '[{"type":"message"},{"ty', {}, 400, 'cut off'],
    ['UTF-16', Buffer.from('\uFEFF{"type":"message"}', 'utf16le'), {}, 400, 'UTF-16'],
    ['broken gzip', 'plain', { 'content-encoding': 'gzip' }, 400, 'gzip'],
    ['another encoding', 'plain', { 'content-encoding': 'br' }, 415, 'gzip'],
    ['a gzip bomb', gzipSync(Buffer.alloc(65 << 20, ' ')), { 'content-encoding': 'gzip' }, 413, '64 MiB'],
    ['too many events', '0\n'.repeat(500_001), {}, 413, '500,000'],
  ])('%s is refused with its cause', async (_, body, headers, status, cause) => {
    const answer = await admin.call('POST', 'events', body, headers);
    expect([answer.status, answer.body.error.message]).toEqual([status, expect.stringContaining(cause)]);
  });

  test('overlapping batches on two servers store each event once', async () => {
    const tasks = Array.from({ length: 6 }, () => randomUUID());
    const events = tasks.flatMap((task) =>
      Array.from({ length: 120 }, (_, index) => note(task, `m${index}`, { at: at(index) })),
    );
    const servers = [admin, await another()];
    const batches = [events, events.toReversed(), events.slice(100, 400), events.slice(300).reverse()];
    const answers = await Promise.all(batches.map((batch, index) => servers[index % 2].ok('POST', 'events', batch)));
    expect(answers.reduce((total, { stored }) => total + stored, 0)).toBe(events.length);
    for (const task of tasks) expect(await idsOf(task)).toEqual(Array.from({ length: 120 }, (_, index) => `m${index}`));
  });

  test('past a thousand errors, a repeat points to the first like it', async () => {
    const { errors } = await admin.ok('POST', 'events', `${'0\n'.repeat(1001)}{"type":"task"}`);
    expect(errors.slice(999).map(({ index, code, message }) => [index, code, message])).toEqual([
      [999, 'invalid_input', errors[0].message],
      [1000, 'invalid_input', 'As at index 0.'],
      [1001, 'invalid_input', 'id: is required'],
    ]);
  });

  test('small patches to a large plan are written in several statements, and all take effect', async () => {
    const task = randomUUID();
    const steps = Array.from({ length: 24 }, (_, index) => ({ id: `s${index}`, title: 'x'.repeat(40_000) }));
    const plan = (id, fields) => ({ type: 'plan', id, task, by: 'planner', ...fields });
    const start = (index) => ({ patch: [{ op: 'add', path: `/steps/${index}/status`, value: 'active' }] });
    await admin.ok('POST', 'events', [
      plan('first', { steps }),
      ...steps.map(({ id }, index) => plan(id, start(index))),
    ]);
    const changes = await admin.list(`tasks/${task}/plan-changes`);
    expect(changes.slice(1).map(({ diff }) => diff[0].step)).toEqual(steps.map(({ id }) => id));
    expect((await admin.ok('GET', `tasks/${task}/plan`)).steps.filter(({ status }) => status)).toHaveLength(24);
    for (const id of ['s0', 's23'])
      expect((await admin.ok('GET', `tasks/${task}/events/${id}`)).decisions).toHaveLength(1);
    const { rows } = await database().pool.query(
      'SELECT DISTINCT xmin::text, cmin::text FROM plan_changes WHERE task = $1',
      [task],
    );
    expect(rows.length).toBeGreaterThan(2);
  });

  test("a task's requests, and its agents' keys, do not wait for the backlog", async () => {
    const task = randomUUID();
    const [worker, stopped] = [await admin.as('agent', 'worker'), await another()];
    await stopped.api().close();
    await stopped.ok('POST', 'events', [note(task, 'first', { at: at(5) })]);
    await stopped.ok('POST', 'events', [taskEvent(task)]);
    expect((await worker.ok('POST', 'events', [note(task, 'own', { from: 'lead', to: 'worker' })])).stored).toBe(1);
    await stopped.ok('POST', 'events', [note(task, 'late', { at: at(1), claim: { kind: 'fact', subject: 's' } })]);
    expect(await stopped.list(`requests?task=${task}`)).toMatchObject([{ target: 's' }]);
  });

  test('a page of large events ends early, and loses none', async () => {
    const task = randomUUID();
    const ids = Array.from({ length: 8 }, (_, index) => `m${index}`);
    await admin.ok(
      'POST',
      'events',
      ids.map((id) => note(task, id, { text: 'x'.repeat(3 << 20), meta: 1 })),
    );
    expect((await admin.ok('GET', `tasks/${task}/events`)).items.length).toBeLessThan(8);
    const entries = await admin.list(`tasks/${task}/events?excerpt=5`);
    expect(entries.map(({ event, excerpted }) => [event, excerpted])).toEqual(
      ids.map((id) => [note(task, id, { text: 'xxxxx' }), true]),
    );
  });
});

describe('POST /imports', () => {
  test('protocol events are imported once, from a gzipped file too', async () => {
    const file = [note('from-file', 'a'), { type: 'message' }, note('from-file', 'b')]
      .map((event) => JSON.stringify(event))
      .join('\n');
    expect(await admin.ok('POST', 'imports', file)).toMatchObject({
      tasks: ['from-file'],
      stored: 2,
      skipped: [{ where: 'line 2' }],
    });
    expect(await admin.ok('POST', 'imports', gzipSync(file))).toMatchObject({
      tasks: ['from-file'],
      stored: 0,
      duplicates: 2,
    });
  });

  test('a file with nothing to keep is a 400 that names the cause', async () => {
    const { status, body } = await admin.call('POST', 'imports', JSON.stringify([note('t', 'a', { from: undefined })]));
    expect([status, body.error.message]).toEqual([400, expect.stringContaining('from: is required')]);
  });
});
