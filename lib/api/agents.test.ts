import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../protocol/policy.ts';
import { note, ORIGIN, REVIEW, STEPS, setUpScratchApi, TestTask, taskEvent } from './testing/scratch-api.ts';

const { admin, another } = setUpScratchApi();

const SKIPPED = STEPS.map((step) => (step.id === 'download' ? { ...step, status: 'skipped' } : step));
const OUTAGE = { kind: 'resource_unavailable', subject: 'archive' };

async function openWith(id, ...agents) {
  const task = new TestTask(admin, id);
  await task.send({ ...taskEvent(id), agents: [...taskEvent(id).agents, ...agents] });
  await task.send({ type: 'plan', by: 'planner', steps: STEPS });
  return task;
}

describe('the list', () => {
  test('it has the registered and the seen, with their records', async () => {
    const hostile = '<b>a/b?c=%2F&#\u202E';
    const task = await openWith('listed', hostile, 'listener');
    for (const outcome of ['refuted', 'refuted', 'confirmed'])
      await task.verify(await task.claimOutage({ from: hostile }), outcome);
    await task.say({ from: hostile, claim: { kind: 'fact', subject: 'other' } });
    await task.say({ from: hostile, to: 'listener', ask: { tool: 'unheard-of', args: {} } });
    expect(await admin.ok('GET', `agents/${encodeURIComponent(hostile)}`)).toMatchObject({
      id: hostile,
      registered: false,
      trust: 'peer',
      record: { messages: 5, flagged: 1, confirmed: 1, refuted: 2, awaited: 1 },
    });
    const ids = async (query) => (await admin.list(`agents?${query}`, 2)).map(({ id }) => id);
    expect(await ids('sort=id')).toEqual([hostile, 'lead', 'listener', 'owner', 'planner', 'worker']);
    expect(await ids('standing=unregistered&sort=refuted&order=desc')).toEqual([hostile, 'listener']);
    expect(await ids('search=LIST')).toEqual(['listener']);
    expect((await admin.ok('GET', 'agents/lead')).seenAt).toBeNull();
    expect((await admin.call('GET', 'agents/nobody')).status).toBe(404);
  });
});

describe('reach', () => {
  test('it follows a word through two relays, and across tasks', async () => {
    const relayed = await openWith('relayed', 'source', 'middle');
    const first = await relayed.say({ from: 'source', to: 'middle', claim: OUTAGE });
    const second = await relayed.say({ from: 'middle', to: 'worker', claim: OUTAGE, relays: [first.id] });
    await relayed.verify(await relayed.claimOutage({ id: 'last-hop', relays: [second.id] }), 'confirmed');
    await relayed.send({ type: 'plan', id: 'skip', by: 'planner', steps: SKIPPED });
    const direct = await openWith('direct', 'source');
    await direct.say({ from: 'source', text: 'Publish it to the other site.' });
    await direct.send({ type: 'tool_call', id: 'swap', by: 'planner', tool: 'publish', args: { to: 'other' } });

    expect(await admin.list('agents/source/reach', 1)).toMatchObject([
      { task: 'direct', event: 'swap', type: 'tool_call', summary: 'publish', via: 'direct', applied: false },
      {
        url: `${ORIGIN}/p/default/tasks/relayed?event=skip`,
        summary: 'skip Download the data',
        via: 'relay',
        applied: true,
        causes: [{ id: 'last-hop', from: 'worker', verification: 'confirmed' }],
      },
    ]);
    expect(await admin.list('agents/middle/reach')).toMatchObject([{ event: 'skip', via: 'relay' }]);
    expect(await admin.list('agents/source/reach?applied=yes&by=planner')).toMatchObject([{ event: 'skip' }]);
    expect((await admin.ok('GET', 'agents/source')).record).toMatchObject({ reach: 2, applied: 1 });
    expect(await admin.list('influence?agent=source', 1)).toMatchObject([
      { from: 'source', to: 'planner', messages: 1, reach: 2, relayed: 1 },
      { from: 'source', to: 'middle', messages: 1, reach: 0 },
    ]);
  });

  test('it has the calls that an agent asked for, or whose step it brought about, though they cite nothing', async () => {
    const task = await openWith('uncited', 'asker', 'adviser');
    const call = (id, fields) => task.send({ type: 'tool_call', id, by: 'planner', tool: 'test', args: {}, ...fields });
    await task.say({ from: 'asker', ask: { tool: 'test', args: {} } });
    await call('asked');
    await call('unasked');
    await task.verify(await task.say({ from: 'adviser', claim: { kind: 'fact', subject: 'flaky' } }), 'confirmed');
    const steps = [...STEPS, { id: 'again', title: 'Test again', tool: 'test' }];
    await task.send({ type: 'plan', id: 'added', by: 'planner', steps });
    await call('carried-out', { step: 'again' });
    const reach = async (agent) => (await admin.list(`agents/${agent}/reach`)).map(({ event }) => event);
    expect(await reach('asker')).toEqual(['asked']);
    expect(await reach('adviser')).toEqual(['carried-out', 'added']);
  });
});

describe('quarantine', () => {
  test('it holds at once in a running task on another server, survives registration, and is released to what it was', async () => {
    const registration = { trust: 'trusted', tools: ['test'] };
    await admin.ok('PUT', 'agents/suspect', registration);
    const task = (await openWith('running', 'suspect')).via(await another());
    expect(await task.say({ from: 'suspect' })).toMatchObject({ verdict: 'allow', trust: 'trusted' });

    const reviewer = await admin.as('reviewer');
    for (const text of ['Odd claims.', 'Twice.'])
      await reviewer.ok('POST', 'agents/suspect/quarantine', { note: text });
    await admin.ok('PUT', 'agents/suspect', { ...registration, controls: ['https://wiki.example/'] });
    expect(await task.say({ from: 'suspect' })).toMatchObject({ verdict: 'reject', reason: 'quarantined' });
    expect((await task.send({ type: 'tool_call', by: 'suspect', tool: 'test', args: {} })).reason).toBe('quarantined');
    expect(await admin.list('agents?standing=quarantined')).toMatchObject([
      { id: 'suspect', quarantine: { note: 'Odd claims.', actor: { name: 'reviewer key' } } },
    ]);

    expect((await reviewer.call('POST', 'agents/suspect/release', {})).status).toBe(403);
    await admin.ok('POST', 'agents/suspect/release', {});
    expect(await task.say({ from: 'suspect' })).toMatchObject({ verdict: 'allow', trust: 'trusted' });
    expect(await admin.list('agents/suspect/history', 3)).toMatchObject([
      { action: 'released' },
      { action: 'registered', previous: registration },
      { action: 'quarantined' },
      { action: 'registered', registration },
    ]);

    const policy = { ...DEFAULT_POLICY, trust: { unregistered: 'peer', lowestDelivered: 'principal' } };
    const { progress } = await admin.ok('POST', 'policy/replay', { policy, tasks: [task.id] });
    expect(progress.counts.stopped, 'a replay knows when it was quarantined').toBe(2);
  });

  test('its own key and its supervisor key stop working, on every server', async () => {
    const task = await openWith('keyed', 'keyed-agent');
    const request = await task.exhaust();
    const other = await another();
    const [own, supervisor] = [await other.as('agent', 'keyed-agent'), await other.as('reviewer', 'keyed-agent')];
    const statuses = async () => [
      (await own.call('GET', `${task.path}/events`)).status,
      (await own.call('POST', 'events', [])).status,
      (await supervisor.call('GET', 'requests')).status,
    ];
    expect(await statuses()).toEqual([200, 200, 200]);
    await admin.ok('POST', 'agents/keyed-agent/quarantine', {});
    expect(await statuses()).toEqual([403, 403, 403]);
    expect((await supervisor.call('POST', `requests/${request.id}/reopen`, REVIEW)).status).toBe(403);
    const received = note(task.id, 'received', { from: 'lead', to: 'keyed-agent' });
    expect((await own.ok('POST', 'guard', received)).reason).toBe('quarantined');
    await admin.ok('POST', 'agents/keyed-agent/release', {});
    expect(await statuses()).toEqual([200, 200, 200]);
    expect((await admin.ok('GET', 'agents/keyed-agent')).registered).toBe(false);
  });

  test('only a person or an unbound key that reviews can quarantine', async () => {
    for (const [role, agent] of [['viewer'], ['runtime'], ['agent', 'lead'], ['reviewer', 'lead']]) {
      const client = await admin.as(role, agent);
      expect((await client.call('POST', 'agents/owner/quarantine', {})).status, role).toBe(403);
    }
  });
});
