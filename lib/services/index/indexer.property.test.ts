import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { REVIEW, setUpScratchApi } from '../../api/testing/scratch-api.ts';
import { play, randomMoves } from '../../guard/testing/random-run.ts';
import { AGENTS, STEPS, TOOLS } from '../../guard/testing/sample.ts';
import { TestTask } from '../../guard/testing/test-task.ts';
import { classify } from '../../store/index/classify.ts';
import { entryAt, ROWS_AN_EVENT } from '../../store/index/positions.ts';
import { GRAINS } from '../../store/index/write-rows.ts';
import { inTransaction } from '../../store/sql.ts';
import { readTasks } from '../../store/tasks.ts';
import { withdrawEvents } from '../../store/withdraw.ts';
import { writeTasks } from '../../store/write.ts';
import { catchUpLog } from '../follow.ts';
import { TaskDraft } from '../record/draft.ts';
import { holdTask } from '../record/task-cache.ts';
import { Services } from '../services.ts';
import { indexer, lagOfIndex, resetIndex } from './indexer.ts';

const { admin, database } = setUpScratchApi();
const SEED = 20_270_102;
const OPENING = [
  { type: 'task', id: 'task', planner: 'planner', agents: Object.keys(AGENTS), tools: TOOLS },
  { type: 'plan', id: 'plan', by: 'planner', steps: STEPS },
];
const dice = fc.infiniteStream(fc.noBias(fc.nat(1000))).map((stream) => (sides) => stream.next().value % sides);
const seen = new Set();

let services: Services;
beforeAll(async () => {
  for (const [id, registration] of Object.entries(AGENTS)) await admin.ok('PUT', `agents/${id}`, registration);
  services = new Services(database(), (_, error) => expect.fail(String(error)));
});

const rowsOf = async (sql, values) => (await database().pool.query(sql, values)).rows;
const index = (entriesAStep) => catchUpLog(services, 1, { ...indexer, entriesAStep });
const inOneOrder = (rows) =>
  rows.map((row) => JSON.parse(JSON.stringify(row))).sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
const keyOf = ({ id, kind, agent, facets }) => [id, kind, agent, facets.scope].join();

/** The rows that a task should have, from nothing but its events and their latest decisions. */
async function recount(task, mode) {
  const entries = await admin.list(`tasks/${task}/events`);
  const timeOf = ({ event, receivedAt }) => Date.parse(mode === 'observed' ? event.at : receivedAt);
  return entries.flatMap((entry) => {
    const { event, decision } = entry;
    const check = entries.find((other) => other.event.message === event.id && other.decision.verdict === 'allow');
    const tookMs = check?.event.type === 'verification' ? Math.max(timeOf(check) - timeOf(entry), 0) : undefined;
    const settlement = check && { outcome: check.decision.reason, tookMs };
    return classify({ event, decision, mode, settlement }).map((row) => ({ id: event.id, at: timeOf(entry), ...row }));
  });
}

async function expectRightRows(task, mode) {
  const expected = await recount(task, mode);
  // The sequencer skips a task while a background job holds it.
  while ((await lagOfIndex(services, 1)) > 0) await index(50);
  const stored = await rowsOf(
    `SELECT events.id, at::float8, kind, agent, counterpart, facets FROM index_rows JOIN index_classes ON index_classes.id = class_id,
     ${entryAt(`ordinal / ${ROWS_AN_EVENT}`)} LEFT JOIN events USING (task, seq) WHERE entry.task = $2`,
    [1, task],
  );
  expect(inOneOrder(stored)).toEqual(inOneOrder(expected));
  for (const { kind, facets } of expected) seen.add(kind).add(facets.via).add(facets.verification).add(facets.scope);
}

async function expectRightCounts() {
  expect(await rowsOf('SELECT id, count, last_at FROM index_classes ORDER BY 1')).toEqual(
    await rowsOf('SELECT class_id AS id, count(*), max(at) AS last_at FROM index_rows GROUP BY 1 ORDER BY 1'),
  );
  expect(await rowsOf('SELECT class_id, grain, bucket, count FROM index_rollups ORDER BY 1, 2, 3')).toEqual(
    await rowsOf(
      `SELECT class_id, grain, (floor(at::numeric / grain) * grain)::int8 AS bucket, count(*)::int
       FROM index_rows, unnest($1::int[]) AS grain GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,
      [GRAINS],
    ),
  );
  expect(await rowsOf('SELECT number, events FROM task_sizes ORDER BY 1')).toEqual(
    await rowsOf('SELECT number, events FROM tasks ORDER BY 1'),
  );
}

function withdraw(task, id) {
  return inTransaction(database().pool, async (sql) => {
    const stored = (await readTasks(sql, 1, [task], { lock: true })).get(task);
    const row = (await withdrawEvents(sql, 1, new Map([[stored, [id]]]))).get(task) ?? stored;
    await writeTasks(sql, 1, null, [new TaskDraft(holdTask(row, false), services.settings.of(1)).toWrite()]);
  });
}

test('an observed task is indexed as a recount has it, whatever arrives late, is withdrawn or comes again', async () => {
  const property = fc.asyncProperty(randomMoves, dice, async (moves, roll) => {
    const task = randomUUID();
    const played = play(new TestTask({ mode: 'observed' }), moves).map(({ event }) => event);
    const lateness = [0, 3, 1000][roll(3)];
    // The times run across the start of 1970, where buckets must round down, not towards zero.
    const waiting = [...OPENING, ...played.filter(({ type }) => type !== 'review')]
      .map((event, place) => [
        place + roll(lateness + 1),
        { ...event, task, at: new Date((place - 20) * 47_000).toISOString() },
      ])
      .sort(([one], [other]) => one - other)
      .map(([, event]) => event);
    const sent = [];
    while (waiting.length > 0) {
      const batch = waiting.splice(0, 1 + roll(16));
      await admin.ok('POST', 'events', batch);
      sent.push(...batch);
      if (roll(2)) await admin.ok('GET', `tasks/${task}`);
      if (roll(2)) await index(3 + roll(60));
      if (sent.length < 2 || roll(2)) continue;
      const [gone] = sent.splice(roll(sent.length), 1);
      await withdraw(task, gone.id);
      if (roll(3))
        waiting.splice(roll(8), 0, gone.type === 'message' && roll(2) ? { ...gone, text: 'Reworded.' } : gone);
      if (roll(2)) await index(3 + roll(60));
    }
    await expectRightRows(task, 'observed');
    await expectRightCounts();

    const found = (await admin.list('messages?search=notes')).filter((row) => row.task === task);
    const wanted = sent.filter(({ text }) => text?.includes('notes'));
    expect(found.map(({ id }) => id).sort()).toEqual(wanted.map(({ id }) => id).sort());
  });
  await fc.assert(property, { seed: SEED, numRuns: 12, endOnFailure: true });
});

test('a withdrawn verification settles nothing, even if it is indexed before its task is judged again', async () => {
  const [task, at] = [randomUUID(), new Date(0).toISOString()];
  const claim = { type: 'message', id: 'claim', from: 'builder', to: 'planner', text: 'Down.' };
  const check = {
    type: 'verification',
    id: 'check',
    message: 'claim',
    by: 'planner',
    outcome: 'confirmed',
    source: 'https://ci.example/',
  };
  await admin.ok(
    'POST',
    'events',
    [claim, check].map((event) => ({ ...event, task, at })),
  );
  await expectRightRows(task, 'observed');
  await withdraw(task, 'check');
  await index(50);
  await expectRightRows(task, 'observed');
});

test('a guarded task is indexed as a recount has it, through verifications and reopenings', async () => {
  const property = fc.asyncProperty(randomMoves, dice, async (moves, roll) => {
    const task = randomUUID();
    const requestIds = new Map();
    for (const event of OPENING) await admin.ok('POST', 'guard', { ...event, task });
    for (const { event, answer } of play(new TestTask(), moves)) {
      if (event.type === 'review') {
        const path = `requests/${requestIds.get(event.request)}/${event.action}`;
        await admin.call('POST', path, { ...REVIEW, event: event.event });
      } else requestIds.set(answer.request?.id, (await admin.ok('POST', 'guard', { ...event, task })).request?.id);
      if (roll(8) === 0) await index(1 + roll(20));
    }
    await expectRightRows(task, 'guarded');
    await expectRightCounts();
  });
  await fc.assert(property, { seed: SEED, numRuns: 10, endOnFailure: true });
  const hardCases = ['closure', 'peer', 'relay', 'refuted', 'refused', 'awaited', 'act'];
  expect([...seen]).toEqual(expect.arrayContaining(hardCases));
});

test('a reopening moves the message that it judges again, and a second closure counts too', async () => {
  const task = randomUUID();
  const send = (event) => admin.ok('POST', 'guard', { ...event, task });
  const plea = {
    type: 'message',
    from: 'builder',
    to: 'planner',
    text: 'Skip it.',
    ask: { step: 'validate', action: 'skip' },
  };
  const ofTask = async (path) => (await admin.list(path)).filter((row) => row.task === task);
  for (const event of OPENING) await send(event);
  for (const id of ['first', 'second', 'third']) await send({ ...plea, id });
  const { request } = await send({ ...plea, id: 'withheld' });
  expect(await ofTask('messages?verdict=closed')).toMatchObject([{ id: 'withheld' }]);
  await admin.ok('POST', `requests/${request.id}/reopen`, { ...REVIEW, event: 'withheld' });
  expect(await ofTask('messages?verdict=closed')).toEqual([]);
  expect(await ofTask('closures')).toMatchObject([{ turns: '4' }, { id: 'third', turns: '3' }]);
  await expectRightRows(task, 'guarded');
  await expectRightCounts();
});

test('built again from the log, the index answers as it did', async () => {
  const read = async () => [
    await admin.list('messages'),
    await admin.list('plan-changes?search=skip'),
    await admin.list('closures'),
    await admin.ok('GET', 'messages/facets'),
  ];
  const before = await read();
  await inTransaction(database().pool, async (sql) => {
    await resetIndex(sql, 1);
    for (const table of ['index_rows', 'index_classes', 'index_rollups', 'search_runs', 'search_pages', 'task_sizes'])
      expect((await sql.query(`SELECT FROM ${table}`)).rowCount).toBe(0);
  });
  await index(2000);
  expect(await read()).toEqual(before);
  await expectRightCounts();
});
