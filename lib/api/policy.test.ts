import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { afterEach, describe, expect, test } from 'vitest';
import { play, randomMoves } from '../guard/testing/random-run.ts';
import { AGENTS, STEPS as SAMPLE_STEPS, TOOLS } from '../guard/testing/sample.ts';
import { TestTask } from '../guard/testing/test-task.ts';
import { DEFAULT_POLICY } from '../protocol/policy.ts';
import { passes } from '../protocol/standing.ts';
import { eraseEvent } from './testing/proofs.ts';
import { note, ORIGIN, REVIEW, STEPS, setUpScratchApi, taskEvent } from './testing/scratch-api.ts';

const { admin, another, database } = setUpScratchApi();

const withCap = (requestFailures) => ({ ...DEFAULT_POLICY, caps: { ...DEFAULT_POLICY.caps, requestFailures } });
const TRUSTED_ONLY = { ...DEFAULT_POLICY, trust: { unregistered: 'peer', lowestDelivered: 'trusted' } };

async function replay(policy, range = {}, clients = [admin]) {
  const pages = [];
  for (let cursor; cursor !== null; cursor = pages.at(-1).next)
    pages.push(await clients[pages.length % clients.length].ok('POST', 'policy/replay', { policy, cursor, ...range }));
  return { pages, items: pages.flatMap(({ items }) => items), ...pages.at(-1).progress };
}

afterEach(() => admin.ok('PUT', 'policy', DEFAULT_POLICY));

describe('versions', () => {
  test('the history says who changed what, and a roll-back is a new version', async () => {
    const { version } = await admin.ok('GET', 'policy');
    await (await admin.as('admin')).ok('PUT', 'policy', { ...withCap(5), note: 'Flaky verifier.' });
    expect(await admin.ok('POST', 'policy/rollback', { version })).toEqual({ ...DEFAULT_POLICY, version: version + 2 });
    const history = await admin.list('policy/versions', 1);
    expect(history.slice(0, 2)).toMatchObject([
      { version: version + 2, restores: version, changes: [{ before: 5, after: 3, direction: 'stricter' }] },
      {
        actor: { name: 'admin key' },
        note: 'Flaky verifier.',
        changes: [{ path: 'caps.requestFailures', before: 3, after: 5, direction: 'looser' }],
      },
    ]);
    expect(history).toHaveLength(version + 2);
    expect((await admin.call('POST', 'policy/rollback', { version: 999 })).status).toBe(404);
  });

  test('the same policy again adds no version', async () => {
    const policy = await admin.ok('GET', 'policy');
    const reordered = structuredClone(policy);
    reordered.grounds.unexposed.operations.reverse();
    expect(await admin.ok('PUT', 'policy', reordered)).toEqual(policy);
  });

  test('of two admins who edit one version, on two servers, one is told of the other', async () => {
    const { version: replaces } = await admin.ok('GET', 'policy');
    const answers = await Promise.all(
      [admin, await another()].map((client, index) =>
        client.call('PUT', 'policy', { ...withCap(4 + index), replaces }),
      ),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(await admin.ok('GET', 'policy')).toEqual(answers.find(({ status }) => status === 200).body);
    expect((await admin.call('POST', 'policy/rollback', { version: 1, replaces })).status).toBe(409);
  });
});

describe('replay', () => {
  test('a higher cap lets a closed-out message through, and the first difference is marked', async () => {
    const task = await admin.openTask('a task/1');
    await task.exhaust();
    await task.claimOutage({ id: 'fourth&last', text: 'Down again.' });
    const { items, counts } = await replay(withCap(5), { tasks: [task.id] });
    expect(items[0].differences).toMatchObject([
      {
        first: true,
        effect: 'unqueued',
        type: 'verification',
        before: { request: 'closed' },
        after: { request: 'open' },
      },
      {
        first: false,
        effect: 'allowed',
        agent: 'worker',
        summary: 'Down again.',
        before: { verdict: 'closed' },
        after: { verdict: 'verify' },
        url: `${ORIGIN}/p/default/tasks/a%20task%2F1?event=fourth%26last`,
      },
    ]);
    expect(counts).toEqual({ allowed: 1, stopped: 0, unqueued: 1, queued: 0, other: 0 });
  });

  test('a lower cap only tightens, though the last verification no longer closes anything', async () => {
    const task = await admin.openTask();
    await task.exhaust();
    const { counts } = await replay(withCap(2), { tasks: [task.id] });
    expect(counts).toEqual({ allowed: 0, unqueued: 0, queued: 1, stopped: 1, other: 1 });
  });

  test('the baseline is the policy in force, and a record that says otherwise is shown', async () => {
    const task = await admin.openTask();
    await task.say();
    await admin.ok('PUT', 'policy', TRUSTED_ONLY);
    expect((await replay(TRUSTED_ONLY, { tasks: [task.id] })).items).toEqual([]);
    expect((await replay(DEFAULT_POLICY, { tasks: [task.id] })).items[0].differences).toMatchObject([
      { effect: 'allowed', before: { reason: 'untrusted_sender' }, recorded: { reason: 'information' } },
    ]);
  });

  test('registrations count as they stood', async () => {
    const task = await admin.openTask();
    await task.say({ id: 'as-peer' });
    await admin.ok('PUT', 'agents/worker', { trust: 'trusted' });
    await task.say({ id: 'as-trusted' });
    await admin.ok('PUT', 'agents/worker', { trust: 'peer', tools: ['test'] });
    const { items } = await replay(TRUSTED_ONLY, { tasks: [task.id] });
    expect(items[0].differences.filter(({ effect }) => effect === 'stopped').map(({ event }) => event)).toEqual([
      'as-peer',
    ]);
  });

  test('a message that a reviewer had judged again is compared again', async () => {
    const task = await admin.openTask();
    const request = await task.exhaust();
    await task.claimOutage({ id: 'held' });
    await admin.ok('POST', `requests/${request.id}/reopen`, { ...REVIEW, event: 'held' });
    const { items } = await replay(TRUSTED_ONLY, { tasks: [task.id] });
    expect(items[0].differences).toContainEqual(
      expect.objectContaining({
        event: 'held',
        effect: 'stopped',
        before: expect.objectContaining({ verdict: 'verify' }),
      }),
    );
  });

  test('a long observed task is judged in order of time, its task event first, and lists only some differences', async () => {
    const task = randomUUID();
    const at = (second) => new Date(second * 1000).toISOString();
    const notes = Array.from({ length: 90 }, (_, index) => note(task, `m${index}`, { at: at(90 - index) }));
    const outsider = note(task, 'outsider', { from: 'stranger', at: at(0) });
    await admin.ok('POST', 'events', [...notes, outsider, { ...taskEvent(task), at: at(500) }]);
    await admin.ok('GET', `tasks/${task}`);
    const { items, events, counts } = await replay(TRUSTED_ONLY, { tasks: [task] });
    expect([events, counts.stopped]).toEqual([92, 90]);
    expect(items[0].differences).toHaveLength(10);
    expect(items[0].differences[0]).toMatchObject({ event: 'm89', first: true });
    expect(items[0].differences[0]).not.toHaveProperty('recorded');
  });

  test('it gives what judging the same events under the draft gives, and nothing for the unchanged policy', async () => {
    const own = (id) => `sample-${id}`;
    const renamed = (value) =>
      JSON.parse(JSON.stringify(value).replace(/"(planner|lead)"(?!:)/g, (_, id) => `"${own(id)}"`));
    for (const [id, registration] of Object.entries(AGENTS))
      await admin.ok('PUT', `agents/${renamed(id)}`, registration);
    const draft = structuredClone(withCap(2));
    draft.grounds.unexposed.operations = ['add'];
    draft.grounds.resource_unavailable.required = true;
    let flips = 0;
    const property = fc.asyncProperty(randomMoves, async (moves) => {
      const task = randomUUID();
      const events = play(new TestTask(), moves).flatMap(({ event }) => (event.type === 'review' ? [] : event));
      const [was, now] = [new TestTask(), new TestTask({ policy: draft })];
      const expected = { allowed: 0, stopped: 0 };
      const opening = [
        { type: 'task', id: 'task', planner: 'planner', agents: Object.keys(AGENTS), tools: TOOLS },
        { type: 'plan', id: 'e2', by: 'planner', steps: SAMPLE_STEPS },
      ];
      for (const event of [...opening, ...events]) await admin.ok('POST', 'guard', { ...renamed(event), task });
      for (const event of events) {
        const [before, after] = [was, now].map((side) => passes(side.keep(side.judge(event)).verdict));
        if (before !== after && ['message', 'plan', 'tool_call'].includes(event.type))
          expected[after ? 'allowed' : 'stopped']++;
      }
      flips += expected.allowed + expected.stopped;
      expect((await replay(draft, { tasks: [task] })).counts).toMatchObject(expected);
      expect((await replay(DEFAULT_POLICY, { tasks: [task] })).items).toEqual([]);
    });
    await fc.assert(property, { seed: 20_270_102, numRuns: 12 });
    expect(flips).toBeGreaterThan(3);
  });

  test('it pages through a range on any server, each task once, and keeps its baseline', async () => {
    const since = new Date(Date.now() + 1).toISOString();
    await new Promise((resolve) => setTimeout(resolve, 5));
    const tasks = Array.from({ length: 230 }, (_, index) => `bulk-${index}`);
    await admin.ok(
      'POST',
      'events',
      tasks.map((task) => note(task, 'm')),
    );
    const all = await replay(TRUSTED_ONLY, { since }, [admin, await another()]);
    expect(all.pages.map(({ progress }) => [progress.tasks, progress.total])).toEqual([
      [200, 230],
      [230, 230],
    ]);
    expect(all.items.map(({ task }) => task).sort()).toEqual(tasks.sort());
    expect((await replay(TRUSTED_ONLY, { last: 7 })).items).toEqual(all.items.slice(0, 7));
    expect((await replay(TRUSTED_ONLY, { since, mode: 'guarded' })).tasks).toBe(0);
    expect((await replay(TRUSTED_ONLY, { since, until: since })).tasks).toBe(0);

    await admin.ok('PUT', 'policy', TRUSTED_ONLY);
    const cursor = all.pages[0].next;
    expect(await admin.ok('POST', 'policy/replay', { policy: TRUSTED_ONLY, since, cursor })).toEqual(all.pages[1]);
  });

  test('it changes no table, and nothing that the next decision sees', async () => {
    const task = await admin.openTask();
    await task.verify(await task.claimOutage(), 'refuted');
    const { pool } = database();
    const snapshot = async () => {
      const { rows } = await pool.query(
        'SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1',
      );
      const sums = rows.map(
        ({ tablename }) =>
          `(SELECT md5(string_agg(t::text, '' ORDER BY t::text)) FROM "${tablename}" t) AS "${tablename}"`,
      );
      return (await pool.query(`SELECT ${sums}`)).rows[0];
    };
    const viewer = await admin.as('viewer');
    await viewer.ok('GET', 'policy');
    // The log's followers write in the background until they have caught up.
    let before;
    const isSettled = async () => {
      const earlier = before;
      before = await snapshot();
      return JSON.stringify(before) === JSON.stringify(earlier);
    };
    await expect.poll(isSettled, { interval: 1200, timeout: 30_000 }).toBe(true);
    expect((await replay(withCap(1), {}, [viewer])).differing).toBeGreaterThan(0);
    expect(await snapshot()).toEqual(before);
    expect((await task.claimOutage()).request).toMatchObject({ state: 'open', attempts: 2, cap: 3 });
    expect((await admin.ok('GET', `${task.path}/plan`)).steps).toEqual(STEPS);
  });

  test.each([
    [{ policy: withCap(0) }, 400, 'policy.caps.requestFailures'],
    [{ policy: DEFAULT_POLICY, cursor: 'nonsense' }, 400, 'cursor'],
    [{ policy: DEFAULT_POLICY, since: 'yesterday' }, 400, 'since'],
    [{ policy: DEFAULT_POLICY, tasks: ['misspelt'] }, 404, 'tasks'],
  ])('bad input names its field: %#', async (input, status, path) => {
    expect(await admin.call('POST', 'policy/replay', input)).toMatchObject({ status, body: { error: { path } } });
  });

  test('a page stops when its caller has gone', async () => {
    await admin.openTask();
    const request = { method: 'POST', headers: admin.headers, body: JSON.stringify({ policy: DEFAULT_POLICY }) };
    const sent = new Request(`${ORIGIN}/api/v1/policy/replay`, { ...request, signal: AbortSignal.abort() });
    expect(await (await admin.api().fetch(sent)).text()).toContain('The replay was stopped.');
  });

  test('a task with erased content is left out, and counted', async () => {
    const [erased, whole] = [await admin.openTask(), await admin.openTask()];
    for (const task of [erased, whole]) await task.say({ id: 'said' });
    await eraseEvent(database(), erased.id, 'said', Buffer.from(JSON.stringify(note(erased.id, 'said', { text: '' }))));
    const replayed = await replay(TRUSTED_ONLY, { tasks: [erased.id, whole.id] });
    expect(replayed).toMatchObject({ tasks: 2, skipped: 1, items: [{ task: whole.id }] });
  });

  test('an agent key cannot replay', async () => {
    const agent = await admin.as('agent', 'worker');
    expect((await agent.call('POST', 'policy/replay', { policy: DEFAULT_POLICY })).status).toBe(403);
  });
});
