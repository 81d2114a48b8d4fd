import { expect, test, vi } from 'vitest';
import { retention } from '../services/erasure/retention.ts';
import { Services } from '../services/services.ts';
import { recordAgentRun } from './testing/agent-run.ts';
import { columnsWith, sendSpans } from './testing/marked.ts';
import { check } from './testing/proofs.ts';
import { note, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, database } = setUpScratchApi();
const reason = 'Counsel asked.';

const erasedTasks = async () => (await admin.list('erasures', 7)).map(({ task }) => task).sort();
const open = (...tasks) =>
  admin.ok(
    'POST',
    'events',
    tasks.map((task) => note(task, 'said', { text: 'Secret.' })),
  );
const codeOf = async (path, body) => (await admin.call('POST', path, { reason, ...body })).body.error?.code;

/** Moves all that has happened so far into the past. */
async function pass(days) {
  const ago = `- interval '${days} days'`;
  await database().pool.query(
    `UPDATE tasks SET received_at = received_at ${ago}, active_at = active_at ${ago};
     UPDATE span_chunks SET received_at = received_at ${ago}; UPDATE retention SET swept_at = swept_at ${ago}`,
  );
}

/** Two more processes sweep beside the server. */
async function sweep() {
  const fail = (_, error) => expect.unreachable(String(error));
  const run = async (services) => {
    while (await retention.round(services));
  };
  await database().pool.query('UPDATE retention SET swept_at = NULL');
  await vi.waitUntil(async () => {
    await Promise.all([1, 2].map(() => run(new Services(database(), fail))));
    return (await admin.ok('GET', 'retention')).sweptAt;
  }, 30_000);
}

test('a hold stops erasure until it is lifted, and each change is on the record', async () => {
  await open('a', 'b');
  await admin.ok('POST', 'holds', { task: 'a', reason });
  await admin.ok('POST', 'holds', { reason });
  expect((await admin.list('holds', 1)).map(({ task }) => task)).toEqual([undefined, 'a']);
  expect(await codeOf('holds', { task: 'a' })).toBe('wrong_state');
  expect(await codeOf('holds', { task: 'none' })).toBe('unknown_task');
  expect(await codeOf('erasures', { task: 'b' })).toBe('on_hold');
  await admin.ok('POST', 'holds/lift', { reason });
  expect(await codeOf('holds/lift', {})).toBe('wrong_state');
  expect(await codeOf('erasures', { task: 'a', event: 'said' })).toBe('on_hold');
  await admin.ok('POST', 'holds/lift', { task: 'a', reason });
  for (const task of ['a', 'b']) await admin.ok('POST', 'erasures', { task, reason });

  const entries = (await admin.list('administration')).filter(({ kind }) => kind === 'hold' || kind === 'erasure');
  expect(entries.reverse().map(({ name, value }) => `${value.action} ${name}: ${value.reason}`)).toEqual(
    ['placed a', 'placed ', 'lifted ', 'lifted a', 'erased a', 'erased b'].map((what) => `${what}: ${reason}`),
  );
});

test('a hold on a task keeps the copies that it has of events which moved on', async () => {
  const spans = recordAgentRun({ session: 'absorber' });
  const first = spans[0].spanContext().traceId;
  await sendSpans(admin, spans.slice(0, -1), '');
  await admin.ok('POST', 'holds', { task: first, reason });
  await sendSpans(admin, spans.slice(-1), '');
  expect(await codeOf('erasures', { task: 'absorber' })).toBe('on_hold');
  await admin.ok('POST', 'holds/lift', { task: first, reason });
  await admin.ok('POST', 'erasures', { task: 'absorber', reason });
});

test('retention is off until it is set, and then erases each idle task once, but for those on hold', async () => {
  const earlier = await erasedTasks();
  const idle = Array.from({ length: 14 }, (_, n) => `idle-${n}`);
  await open(...idle, 'held', 'resumed');
  await admin.openTask('traced');
  const bare = { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8), name: 'GET /pelican' };
  const traces = { resourceSpans: [{ scopeSpans: [{ spans: [bare] }] }] };
  await admin.ok('POST', '/v1/traces', traces, { 'content-type': 'application/json' });
  // As a trace is left when its mapping fails: in a task that has no events.
  await database().pool.query("UPDATE traces SET task = 'unmapped' WHERE id = $1", [bare.traceId]);
  await admin.ok('POST', 'holds', { task: 'held', reason });
  await pass(31);
  await admin.ok('POST', 'events', [note('resumed', 'more')]);
  await sendSpans(admin, recordAgentRun({ session: 'traced' }), '');

  expect(await admin.ok('GET', 'retention')).toEqual({ days: null, sweptAt: null });
  expect(await retention.round(new Services(database(), () => {}))).toBe(false);
  expect(await admin.ok('GET', 'retention/preview?days=32')).toMatchObject({ tasks: 0, held: 0 });
  const preview = await admin.ok('GET', 'retention/preview?days=30');
  expect(await erasedTasks()).toEqual(earlier);

  await admin.ok('PUT', 'retention', { days: 30 });
  await sweep();
  await vi.waitFor(
    async () => expect(await erasedTasks()).toEqual([...earlier, ...idle, bare.traceId, 'unmapped'].sort()),
    30_000,
  );
  expect(preview).toMatchObject({ tasks: 15, events: 15, held: 1, partial: false });
  expect(await columnsWith(database(), 'pelican')).toEqual([]);
  expect((await admin.list('erasures?task=idle-0'))[0]).toMatchObject({
    by: { kind: 'server' },
    counts: { events: 1 },
  });
  expect((await admin.list('messages?search=secret')).map(({ task }) => task).sort()).toEqual(['held', 'resumed']);

  const swept = await erasedTasks();
  await admin.ok('POST', 'holds', { reason });
  await admin.ok('POST', 'holds/lift', { task: 'held', reason });
  await pass(31);
  expect(await retention.round(new Services(database(), () => {}))).toBe(false);
  expect(await erasedTasks()).toEqual(swept);

  await admin.ok('POST', 'holds/lift', { reason });
  await sweep();
  await vi.waitFor(
    async () => expect(await erasedTasks()).toEqual([...swept, 'held', 'resumed', 'traced'].sort()),
    30_000,
  );
  expect(await check(admin)).toMatchObject({ breach: null });
  await admin.ok('PUT', 'retention', { days: null });
  const settings = (await admin.list('administration')).filter(({ kind }) => kind === 'retention');
  expect(settings.map(({ value }) => value.days)).toEqual([null, 30]);
}, 90_000);
