import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { verifyExport } from '../proof/verify-export.ts';
import { entrySchema } from '../protocol/views.ts';
import { checkProject } from '../services/proof/check.ts';
import { rebuildProject } from '../services/proof/rebuild.ts';
import { runToEnd } from '../services/proof/run-to-end.ts';
import { Services } from '../services/services.ts';
import { restoreBackup } from '../store/backup/restore-backup.ts';
import { writeBackup } from '../store/backup/write-backup.ts';
import { openBackend, openDatabase } from '../store/database/open.ts';
import { scratchLocation } from '../store/database/scratch.ts';
import { recordAgentRun } from './testing/agent-run.ts';
import { asInsider } from './testing/insider.ts';
import { columnsWith, markedEvents, plantGuarded, sendSpans } from './testing/marked.ts';
import { check, exportOf, PROJECT } from './testing/proofs.ts';
import { note, REVIEW, STEPS, setUpScratchApi, taskEvent } from './testing/scratch-api.ts';

const { admin, database, another } = setUpScratchApi();

const erase = (task, event) => admin.ok('POST', 'erasures', { task, event, reason: 'A request from its subject.' });
const rebuild = () => rebuildProject(new Services(database(), () => {}), PROJECT);
const row = ({ verdict, reason }) => `${verdict} ${reason}`;

async function find(marker) {
  await admin.ok('GET', 'messages?search=anything');
  return columnsWith(database(), marker);
}

async function expectProofsHold() {
  expect(await check(admin)).toMatchObject({ breach: null });
  expect((await verifyExport([await exportOf(admin)])).erased).toBeGreaterThan(0);
}

test('a marker in every field of every kind of input is in no table afterwards, and the proofs hold', async () => {
  const marker = 'ZeBrAfIsH';
  const spans = recordAgentRun({ session: 'traced' });
  const late = markedEvents('late', marker).map((event, n) => ({ ...event, at: `2027-01-01T09:00:${10 + n}Z` }));
  const transcript = [
    { role: 'user', content: `Find the ${marker}.` },
    {
      role: 'assistant',
      content: marker,
      tool_calls: [{ id: 'c', function: { name: 'look', arguments: `{"for":"${marker}"}` } }],
    },
    { role: 'tool', tool_call_id: 'c', content: marker },
  ];
  const file = `${JSON.stringify(note('filed', 'one', { text: marker }))}\n{"type": ${marker}}\n`;
  const sendAll = async () => {
    // Without the root, which names the session, the events go to the trace's own task, and are later withdrawn from it.
    for (const part of [spans.slice(0, -1), spans.slice(-1)]) await sendSpans(admin, part, marker);
    const batches = [];
    for (const part of [late.slice(2), late.slice(0, 2)]) {
      batches.push(await admin.ok('POST', 'events', part));
      await admin.ok('GET', 'tasks/late');
    }
    return [...batches, await admin.ok('POST', 'imports?task=chat', transcript)];
  };
  await admin.openTask('bystander');
  const guarded = await plantGuarded(admin, 'guarded', marker);
  await sendSpans(admin, recordAgentRun({ session: 'guarded' }), marker);
  await sendAll();
  await admin.ok('POST', 'imports', file);
  await admin.ok('GET', 'ingestion/faults');

  expect(await find(marker)).toEqual([
    'comments.text',
    'events.decision',
    'events.body',
    'evidence_files.name',
    'evidence_files.body',
    'facts.key',
    'facts.value',
    'imports.report',
    'input_faults.reason',
    'later_decisions.decision',
    'plan_changes.steps',
    'requests.fact',
    'span_chunks.body',
    'tasks.goal',
    'traces.carried',
    'withdrawn_events.decision',
    'withdrawn_events.body',
    'search_pages.postings',
  ]);
  const before = await admin.list('tasks');

  expect((await erase('guarded')).counts).toEqual({ events: 18, spans: 6, files: 1, comments: 1 });
  for (const task of ['traced', 'late', 'chat', 'filed']) await erase(task);
  expect(await find(marker)).toEqual([]);
  expect(await admin.list(`tasks?search=${marker}`)).toEqual([]);
  const counts = ({ goal, ...rest }) => rest;
  expect((await admin.list('tasks')).map(counts)).toEqual(before.map(counts));
  await expectProofsHold();

  for (const { stored, errors = [] } of await sendAll()) expect([stored, errors]).toEqual([0, []]);
  for (const event of markedEvents('guarded', marker)) expect((await guarded.send(event)).duplicate).toBe(true);
  expect(await rebuild()).toMatchObject({ failures: [] });
  expect(await find(marker)).toEqual([]);
  await expectProofsHold();

  for (const task of ['guarded', 'traced', 'late', 'chat']) {
    for (const entry of await admin.list(`tasks/${task}/events`)) {
      expect(entrySchema.safeParse(entry).error).toBeUndefined();
      expect(entry.erased).toEqual({ by: expect.objectContaining({ kind: 'key' }), at: expect.any(String) });
    }
    for (const path of ['plan', 'plan-changes', 'spans']) await admin.ok('GET', `tasks/${task}/${path}`);
  }
  for (const { id } of await admin.list('requests')) await admin.ok('GET', `requests/${id}`);
  const { version, ...policy } = await admin.ok('GET', 'policy');
  expect((await admin.ok('POST', 'policy/replay', { policy })).progress).toMatchObject({ tasks: 6, skipped: 5 });
}, 60_000);

describe('erasing one event', () => {
  test('leaves the others as they were sent, but for what their decisions quote of it', async () => {
    const task = await admin.openTask();
    const plan = (id, steps) => task.send({ type: 'plan', id, by: 'planner', steps });
    await plan('with', [...STEPS, { title: 'Phone Narwhal' }]);
    await task.say({ id: 'ask', from: 'owner', text: 'Drop that.', ask: { step: 'download', action: 'skip' } });
    await plan('without', STEPS);
    const before = await admin.list(`${task.path}/events`);
    expect(await find('narwhal')).toContain('search_pages.postings');

    await erase(task.id, 'with');
    expect(await find('narwhal')).toEqual([]);
    const after = await admin.list(`${task.path}/events`);
    expect(after.filter(({ erased }) => erased).map(({ event }) => event.id)).toEqual(['with']);
    expect(after.toSpliced(2, 1).map(({ event }) => event)).toEqual(before.toSpliced(2, 1).map(({ event }) => event));
    expect(after.map(({ decision }) => row(decision))).toEqual(before.map(({ decision }) => row(decision)));
    expect(await admin.list('plan-changes?search=remove')).toContainEqual(expect.objectContaining({ id: 'without' }));
    expect(row(await plan('next', STEPS.slice(1)))).toBe('allow grounded');
    await expectProofsHold();
  });

  test('does not take another event that repeats its words, until that is erased too', async () => {
    const task = await admin.openTask();
    const claim = { kind: 'fact', subject: 'okapi' };
    for (const id of ['first', 'again']) await task.say({ id, text: 'An okapi.', claim });
    await erase(task.id, 'first');
    expect((await admin.list('messages?search=okapi')).map(({ id }) => id)).toEqual(['again']);
    await erase(task.id, 'again');
    expect(await find('okapi')).toEqual([]);
    await expectProofsHold();
  });

  test('from a trace takes its spans, and late ones change nothing', async () => {
    const spans = recordAgentRun({ session: 'one-of-many' });
    await sendSpans(admin, spans.slice(1), 'quagga');
    const before = await admin.list('tasks/one-of-many/events');
    await erase('one-of-many', before.find(({ event }) => event.text?.includes('linter')).event.id);
    await sendSpans(admin, spans, 'quagga');
    expect(await admin.list('tasks/one-of-many/spans')).toEqual([]);
    const after = await admin.list('tasks/one-of-many/events');
    expect(after.map(({ event }) => event.id)).toEqual(before.map(({ event }) => event.id));
    expect(await find('linter quagga')).not.toContain('events.body');

    await sendSpans(admin, recordAgentRun({ session: 'one-of-many', second: 1_700_000_000 }), 'tapir');
    expect(await admin.list('tasks/one-of-many/spans')).toHaveLength(spans.length);
    expect(await admin.list('tasks/one-of-many/events')).toEqual(expect.arrayContaining(after));
    await expectProofsHold();
  });
});

describe('after an erasure, on a server that held the task before it', () => {
  test('counts stand, a closed request is closed, and a reviewer can still reopen it', async () => {
    const task = (await admin.openTask()).via(await another());
    const claim = () => task.say({ claim: { kind: 'fact', subject: 'Wombat' } });
    for (const _ of [1, 2]) await task.verify(await claim(), 'refuted');
    await erase(task.id);
    const { request } = await task.verify(await claim(), 'refuted');
    expect(request).toMatchObject({ state: 'closed', attempts: 3 });
    const gone = await claim();
    await erase(task.id);
    expect(await find('wombat')).toEqual([]);

    const withheld = await claim();
    expect([row(withheld), withheld.request.id]).toEqual(['closed request_closed', request.id]);
    const reopen = ({ id }) => admin.call('POST', `requests/${request.id}/reopen`, { ...REVIEW, event: id });
    expect((await reopen(gone)).status).toBe(409);
    expect((await reopen(withheld)).body.decision.verdict).toBe('verify');
    expect(await rebuild()).toMatchObject({ failures: [] });
    await expectProofsHold();
  });

  test('the plan still binds, and an erased id lends its allow to nothing', async () => {
    const task = (await admin.openTask()).via(await another());
    const call = (tool, args, id) => task.send({ type: 'tool_call', by: 'planner', tool, args, ...id });
    await call('test', {}, { id: 'read' });
    await erase(task.id);
    expect(row(await call('publish', { to: 'site' }))).toBe('reject required_step_pending');
    expect(row(await task.send({ type: 'plan', by: 'planner', steps: [] }))).toBe('reject erased');
    expect(await call('publish', {}, { id: 'read' })).toMatchObject({ reason: 'erased', duplicate: true });
    expect(row(await call('test', {}))).toBe('allow low_risk');
  });

  test('judging a backlog does not write the words back', async () => {
    const other = await another();
    const plan = (id, second, steps) => ({
      type: 'plan',
      id,
      task: 'stale',
      by: 'planner',
      steps,
      at: `2027-01-01T09:00:0${second}Z`,
    });
    await other.ok('POST', 'events', [taskEvent('stale'), plan('p1', 2, [{ title: 'Feed the ocelot' }])]);
    await erase('stale', 'p1');
    for (const event of [plan('p2', 3, []), plan('p0', 1, STEPS)]) {
      await other.ok('POST', 'events', [event]);
      await other.ok('GET', 'tasks/stale');
    }
    expect(await find('ocelot')).toEqual([]);
    await expectProofsHold();
  });
});

test('a backup of an erased record restores to one that passes the full check', async () => {
  const location = await scratchLocation();
  const target = await openBackend(location);
  await restoreBackup(target.pool, [await buffer(writeBackup(database().pool, null, { tables: 0, rows: 0 }))]);
  await target.close();
  const restored = await openDatabase(location);
  const result = await runToEnd(checkProject(new Services(restored, () => {}), PROJECT));
  await restored.close().finally(location.remove);
  expect(result).toMatchObject({ breach: null });
  expect(result.erased).toBeGreaterThan(50);
}, 60_000);

test('bad orders are refused, and erase nothing', async () => {
  const task = await admin.openTask();
  const codeOf = async (body) =>
    (await admin.call('POST', 'erasures', { task: task.id, reason: 'Why not.', ...body })).body.error.code;
  expect(await codeOf({ evnt: 'first-plan' })).toBe('invalid_input');
  expect(await codeOf({ reason: ' ' })).toBe('invalid_input');
  expect(await codeOf({ event: 'none' })).toBe('unknown_event');
  expect(await codeOf({ task: 'none' })).toBe('unknown_task');
  expect(await admin.list(`erasures?task=${task.id}`)).toEqual([]);
});

test('an erased row cannot be rewritten again by SQL, and a changed baseline fails the check', async () => {
  await expect(database().pool.query("UPDATE events SET body = '{}' WHERE salt IS NULL")).rejects.toThrow(
    'append-only',
  );
  const loosen = `UPDATE baselines SET body = replace(body, '"required":true', '"required":false') WHERE task = 'guarded'`;
  await asInsider(database(), (sql) => sql.query(loosen));
  expect((await check(admin)).breach).toContain('another baseline');
  const again = await admin.call('POST', 'erasures', { task: 'guarded', reason: 'To cover it up.' });
  expect(again.body.error.code).toBe('integrity_breach');
});
