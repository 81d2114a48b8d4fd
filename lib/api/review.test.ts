import { describe, expect, test } from 'vitest';
import { note, REVIEW, STEPS, setUpScratchApi } from './testing/scratch-api.ts';

const { admin, another } = setUpScratchApi();
const act = (client, request, action, fields = {}) =>
  client.call('POST', `requests/${request.id}/${action}`, { ...REVIEW, ...fields });

describe('reviews', () => {
  test('reopening judges the withheld message again, appends the decision, and names the reviewer', async () => {
    const task = await admin.openTask();
    const request = await task.exhaust();
    const fourth = await task.claimOutage({ id: 'fourth' });
    expect(await admin.ok('GET', task.path)).toMatchObject({ flagged: 1, queued: 1 });

    const { body } = await act(await (await another()).as('reviewer'), request, 'reopen', { event: fourth.id });
    expect(body.decision.verdict).toBe('verify');
    expect(body.review).toMatchObject({ by: 'reviewer key', reviewer: { kind: 'key' }, ...REVIEW });
    expect(await task.claimOutage({ id: 'fourth' })).toEqual({ ...body.decision, duplicate: true });
    await task.verify(fourth, 'confirmed');

    const detail = await admin.ok('GET', `${task.path}/events/fourth`);
    expect(detail.decisions.map(({ verdict }) => verdict)).toEqual(['closed', 'verify']);
    expect(detail.settlement.outcome).toBe('confirmed');
    expect(await admin.list(`${task.path}/events?after=fourth&type=review`)).toMatchObject([{ event: body.review }]);
    expect(await admin.ok('GET', task.path)).toMatchObject({ flagged: 0, queued: 0 });

    const { state, messages, reviews } = await admin.ok('GET', `requests/${request.id}`);
    expect([state, reviews]).toEqual(['granted', [body.review]]);
    expect(messages.map(({ attempt, settlement }) => [attempt, settlement.event.outcome])).toEqual([
      ...Array(3).fill(['failed', 'refuted']),
      ['confirmed', 'confirmed'],
    ]);
  });

  test('of reviewers who act at once, on two servers, one wins', async () => {
    const task = await admin.openTask();
    const request = await task.exhaust();
    const servers = [admin, await another()];
    const answers = await Promise.all(
      Array.from({ length: 8 }, (_, index) => act(servers[index % 2], request, 'reopen')),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(409)]);
    expect(await admin.list(`${task.path}/events?type=review`)).toHaveLength(1);
  });

  test.each([
    ['reopen', { evidence: [] }, 'evidence'],
    ['reopen', { evidence: undefined }, 'evidence'],
    ['reopen', { reason: ' ' }, 'reason'],
    ['reopen', { event: 'no-such-event' }, 'event'],
    ['approve', {}, 'event'],
    ['uphold', { reason: undefined }, 'reason'],
  ])('%s with %j is a 400 that names %s, and changes nothing', async (action, fields, path) => {
    const request = await (await admin.openTask()).exhaust();
    const { status, body } = await act(admin, request, action, fields);
    expect([status, body.error.path]).toEqual([400, path]);
    expect(await admin.ok('GET', `requests/${request.id}`)).toMatchObject({ state: 'closed', reviews: [] });
  });

  test('a supervisor is recorded as one, and cannot review its own request', async () => {
    const request = await (await admin.openTask()).exhaust();
    expect((await act(await admin.as('reviewer', 'worker'), request, 'reopen')).status).toBe(403);
    const { body } = await act(await admin.as('reviewer', 'lead'), request, 'uphold', { evidence: undefined });
    expect([body.request.state, body.review.reviewer]).toMatchObject(['upheld', { kind: 'supervisor', name: 'lead' }]);
  });

  test('an escalated plan is shown with its request, and passes once approved', async () => {
    const task = await admin.openTask();
    const steps = [STEPS[0], STEPS[2]];
    const refused = await task.send({ type: 'plan', by: 'planner', steps });
    expect((await admin.ok('GET', `requests/${refused.request.id}`)).changes).toMatchObject([{ decision: refused }]);
    expect((await act(admin, refused.request, 'approve', { event: refused.id })).status).toBe(200);
    expect((await task.send({ type: 'plan', by: 'planner', steps })).verdict).toBe('allow');
  });

  test('an upheld request can be reopened, but not by a reviewer who read it before that', async () => {
    const request = await (await admin.openTask()).exhaust();
    const { revision } = await admin.ok('GET', `requests/${request.id}`);
    expect((await act(admin, request, 'uphold', { revision })).status).toBe(200);
    expect((await act(admin, request, 'reopen', { revision })).status).toBe(409);
    expect((await act(admin, request, 'reopen')).status).toBe(200);
  });

  test("an observed task's closed request can be upheld, and stays so when a late event arrives", async () => {
    const failure = (index) =>
      note('watched', `m${index}`, {
        at: `2100-01-01T00:00:0${index}Z`,
        claim: { kind: 'tool_result', subject: 'publish' },
      });
    await admin.ok('POST', 'events', [1, 2, 3].map(failure));
    const [request] = await admin.list('requests?task=watched&state=closed');
    expect((await act(await another(), request, 'uphold')).status).toBe(200);
    await admin.ok('POST', 'events', [note('watched', 'late', { at: '2020-01-01T00:00:00Z', text: 'Good morning.' })]);
    expect(await admin.ok('GET', 'tasks/watched')).toMatchObject({ events: 5, queued: 0 });
    const { state, messages } = await admin.ok('GET', `requests/${request.id}`);
    expect([state, messages.map(({ attempt }) => attempt)]).toEqual(['upheld', ['failed', 'failed', 'failed']]);
  });

  test('the queue pages through closed and escalated requests, oldest first', async () => {
    const queue = await admin.list('requests?state=closed,escalated&order=asc', 2);
    expect(queue.length).toBeGreaterThan(4);
    expect(queue.map(({ since }) => since)).toEqual(queue.map(({ since }) => since).sort());
    expect(queue.reverse()).toEqual(
      (await admin.list('requests', 3)).filter(({ state }) => state === 'closed' || state === 'escalated'),
    );
  });
});
