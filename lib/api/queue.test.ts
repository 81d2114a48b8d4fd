import { afterEach, describe, expect, test, vi } from 'vitest';
import { rebuildTask } from '../services/record/replay.ts';
import { Services } from '../services/services.ts';
import { note, REVIEW, STEPS, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, another, database } = setUpScratchApi();
afterEach(() => vi.useRealTimers());

const later = (minutes) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + minutes * 60_000 });
const queued = async (task) => (await admin.list('queue')).filter((item) => item.task === task.id);
const closed = async () => (await admin.openTask()).exhaust();
const SOURCE = 'https://status.example/archive';

describe('the queue', () => {
  test('is oldest first, with a peer as one group across tasks, and observed closures apart', async () => {
    const first = await closed();
    const task = await admin.openTask();
    const { request: escalated } = await task.send({ type: 'plan', by: 'planner', steps: [STEPS[0], STEPS[2]] });
    const last = await closed();
    const failure = (id) =>
      note('old', id, { at: '2020-01-01T00:00:00Z', claim: { kind: 'tool_result', subject: 'x' } });
    await admin.ok('POST', 'events', ['a', 'b', 'c'].map(failure));

    const items = await admin.list('queue', 2);
    expect(items.map(({ id }) => id)).toEqual([first.id, escalated.id, last.id]);
    expect(await admin.list('queue/groups', 1)).toMatchObject([
      { peer: 'worker', count: 2, oldest: { id: first.id } },
      { peer: 'planner', count: 1 },
    ]);
    expect(await admin.list('queue?peer=planner')).toMatchObject([{ id: escalated.id, needs: 'review' }]);
    expect(await admin.ok('GET', 'queue/status')).toMatchObject({
      guarded: { count: 3, more: false, oldestAt: items[0].queuedAt },
      observed: { count: 1, oldestAt: '2020-01-01T00:00:00.000Z' },
    });
    expect((await (await admin.as('agent', 'worker')).call('GET', 'queue')).status).toBe(403);
  });

  test.each([
    ['a few', 7],
    ['very many', 150],
  ])('groups %s peers, behind one that is very noisy, as a plain grouping would', async (_, peers) => {
    const second = (index) => new Date(1e12 + peers * 1e7 + index * 1000).toISOString();
    const closure = (from, index) =>
      ['a', 'b', 'c'].map((id) =>
        note(`noise-${peers}-${index}`, id, {
          from,
          at: second(index),
          trust: 'untrusted',
          claim: { kind: 'fact', subject: 'x' },
        }),
      );
    const senders = [
      ...Array(peers > 100 ? 1100 : 110).fill('noisy'),
      ...Array.from({ length: 2 * peers }, (_, index) => `peer-${(index * 11) % peers}`),
    ];
    await admin.ok('POST', 'events', senders.flatMap(closure));

    const expected = new Map();
    for (const { peer, id } of await admin.list('queue?mode=observed'))
      expected.set(peer, [...(expected.get(peer) ?? []), id]);
    expect(expected.size).toBeGreaterThan(peers);
    expect((await admin.list('queue/groups?mode=observed', 40)).map((g) => [g.oldest.id, g.count, g.more])).toEqual(
      [...expected.values()].map((ids) => [ids[0], Math.min(ids.length, 100), ids.length > 100]),
    );
  });

  test('a viewer who waits is answered once another server takes a closure', async () => {
    const before = await admin.ok('GET', 'queue/status');
    const waiting = admin.ok('GET', `queue/status?after=${before.version}`);
    await (await (await another()).openTask()).exhaust();
    const after = await waiting;
    expect(after.version).not.toBe(before.version);
    expect(after.guarded.count).toBe(before.guarded.count + 1);
  });
});

describe('reviewers', () => {
  test('an assignment keeps others out until it is taken over, or lapses', async () => {
    const [one, other] = [await admin.as('reviewer', 'one'), await (await another()).as('reviewer', 'other')];
    const path = `requests/${(await closed()).id}`;
    const claims = await Promise.all([one, other].map((client) => client.call('PUT', `${path}/assignment`, {})));
    expect(claims.map(({ status }) => status).sort()).toEqual([200, 409]);

    await one.ok('PUT', `${path}/assignment`, { takeOver: true });
    expect((await other.ok('GET', path)).assignment).toMatchObject({ to: { name: 'one' }, mine: false });
    expect((await other.call('POST', `${path}/uphold`, REVIEW)).body.error.code).toBe('assigned');
    expect((await other.call('DELETE', `${path}/assignment`)).status).toBe(409);
    expect(await (await admin.as('agent', 'worker')).ok('GET', path)).not.toHaveProperty('assignment');

    later(16);
    await other.ok('PUT', `${path}/assignment`, {});
    await other.ok('POST', `${path}/uphold`, REVIEW);
    expect(await one.ok('GET', path)).not.toHaveProperty('assignment');
  });

  test('of different actions on what both have read, on two servers, only one is done', async () => {
    const servers = [admin, await another()];
    for (let round = 0; round < 4; round++) {
      const path = `requests/${(await closed()).id}`;
      const { revision, messages } = await admin.ok('GET', path);
      const calls = [['uphold'], ['reopen'], ['approve', messages[0].event.id]].map(([action, event], index) =>
        servers[(index + round) % 2].call('POST', `${path}/${action}`, { ...REVIEW, revision, event }),
      );
      expect((await Promise.all(calls)).map(({ status }) => status).sort()).toEqual([200, 409, 409]);
      expect((await admin.ok('GET', path)).reviews).toHaveLength(1);
    }
  });

  test('an action in bulk gives a result for each request', async () => {
    const [free, held, done] = [await closed(), await closed(), await closed()];
    await (await admin.as('reviewer')).ok('POST', 'queue/actions', { action: 'assign', requests: [{ id: held.id }] });
    await admin.ok('POST', `requests/${done.id}/reopen`, REVIEW);
    const requests = [held, { id: 'missing' }, free, done].map(({ id }) => ({ id }));
    const { results } = await admin.ok('POST', 'queue/actions', { action: 'uphold', reason: 'Noise.', requests });
    expect(results.map(({ request, error }) => error?.code ?? request.state)).toEqual([
      'assigned',
      'unknown_request',
      'upheld',
      'wrong_state',
    ]);
  });

  test('comments keep any text, and are hidden from agents', async () => {
    const path = `requests/${(await closed()).id}/comments`;
    const texts = ['First.', 'NUL \0 and \ud800', 'Third.'];
    for (const text of texts) await admin.ok('POST', path, { text });
    expect((await admin.list(path, 2)).map(({ text }) => text)).toEqual(texts.toReversed());
    expect((await (await admin.as('agent', 'worker')).call('GET', path)).status).toBe(403);
    expect((await (await admin.as('viewer')).call('POST', path, { text: 'Hi.' })).status).toBe(403);
  });
});

describe('a claim that no verifier takes', () => {
  const verify = (client, claim, fields = {}) =>
    client.call('POST', `requests/${claim.request.id}/verify`, {
      message: claim.id,
      outcome: 'confirmed',
      source: SOURCE,
      ...fields,
    });

  test("joins the queue after the policy's wait, and one reviewer's check gives grounds", async () => {
    const task = await admin.openTask();
    const claim = await task.claimOutage();
    expect(await queued(task)).toEqual([]);
    later(3);
    expect(await queued(task)).toMatchObject([{ needs: 'verification', state: 'open' }]);

    const reviewers = [await admin.as('reviewer'), await (await another()).as('reviewer')];
    const answers = await Promise.all(reviewers.map((reviewer) => verify(reviewer, claim)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(await admin.list(`${task.path}/events?type=verification`)).toMatchObject([
      { event: { by: 'reviewer key', reviewer: { kind: 'key' } }, decision: { reason: 'confirmed' } },
    ]);
    await rebuildTask(new Services(database(), console.error), 1, task.id);
    expect(await queued(task)).toEqual([]);
    expect((await task.send({ type: 'plan', by: 'planner', steps: STEPS.slice(1) })).verdict).toBe('allow');
  });

  test('is not settled by its sender, or by a source that a peer controls, whatever the reviewer is called', async () => {
    await admin.ok('PUT', 'agents/worker', { trust: 'peer', tools: ['test'], controls: ['https://wiki.example/'] });
    const task = await admin.openTask();
    const claim = await task.claimOutage();
    const { key } = await admin.ok('POST', 'keys', { name: 'worker', role: 'reviewer' });
    const namesake = Object.assign(await another(), { headers: { authorization: `Bearer ${key}` } });

    expect((await verify(await admin.as('reviewer', 'worker'), claim)).status).toBe(403);
    expect((await verify(namesake, claim, { source: 'https://wiki.example/outage' })).status).toBe(403);
    expect((await verify(namesake, claim, { source: `hearsay:event/${task.id}/${claim.id}` })).status).toBe(400);
    expect(await admin.list(`${task.path}/events?type=verification`)).toEqual([]);
    expect((await verify(namesake, claim)).status).toBe(200);
  });

  test('can still be verified after more attempts than a request lists', async () => {
    const task = await admin.openTask();
    const fact = { claim: { kind: 'fact', subject: 'weather' } };
    const claim = await task.say(fact);
    for (let count = 0; count < 26; count++) await task.verify(await task.say(fact), 'confirmed');
    const { messages } = await admin.ok('GET', `requests/${claim.request.id}`);
    expect([messages.length, messages[0].attempt]).toEqual([25, 'pending']);
    expect((await verify(admin, claim)).status).toBe(200);
  });

  test('cannot be settled by an agent that poses as a reviewer', async () => {
    const task = await admin.openTask();
    const { id: message } = await task.claimOutage();
    const reviewer = { kind: 'person', id: '1', name: 'Admin' };
    const event = { type: 'verification', id: 'v', task: task.id, message, by: 'Admin', outcome: 'confirmed' };
    const { status, body } = await admin.call('POST', 'guard', { ...event, source: SOURCE, reviewer });
    expect([status, body.error.path]).toEqual([400, 'reviewer']);
  });
});
