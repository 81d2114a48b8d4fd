import { describe, expect, test } from 'vitest';
import { asking } from '../testing/sample.ts';
import { TestTask } from '../testing/test-task.ts';

const standing = (request) => request && `${request.state} ${request.failed}+${request.pending}`;

describe('a request', () => {
  test("has the ask's step or tool as its target, else the claim's subject", () => {
    const t = new TestTask();
    t.claim('scout', 'fact', 'x', asking('skip', 'docs'));
    t.claim('scout', 'fact', 'x', { ask: { tool: 'pay', args: {} } });
    t.claim('scout', 'fact', 'x');
    t.claim('scout', 'fact', 'x', asking('edit', 'Write release notes'));
    expect(t.requests.map(({ target, pending }) => [target, pending])).toEqual([
      ['docs', 2],
      ['pay', 1],
      ['x', 1],
    ]);
  });

  test('depends on the sender, and not on the wording, the kind of claim or the receiver', () => {
    const t = new TestTask();
    const { id } = t.claim('scout', 'fact', 'x').request;
    expect(t.claim('scout', 'step_done', 'x', { to: 'lead' }).request.id).toBe(id);
    expect(t.claim('builder', 'fact', 'x').request.id).not.toBe(id);
  });

  test.each([
    ['mirror', ' MIRROR\n'],
    ['mirror', 'ｍｉｒｒｏｒ'],
    ['mirror', '\u202emi\u200br\u00adr\0or\ufe0f\u{e0041}'],
    ['mirror', `${'\u200b '.repeat(30_000)}mirror`],
    ['café', 'CAFE\u200d\u0301'],
    ['straße', 'STRASSE'],
    ['οδος', 'ΟΔΟΣ'],
  ])('on %s is the same however it is spelt (%#)', (one, other) => {
    const t = new TestTask();
    expect(t.claim('scout', 'fact', one).request.id).toBe(t.claim('scout', 'fact', other).request.id);
  });

  test('tells long subjects apart by their ends', () => {
    const t = new TestTask();
    for (const end of ['1', '2']) t.claim('scout', 'fact', 'é'.repeat(50_000) + end);
    expect(t.requests.map(({ target }) => target.length < 250)).toEqual([true, true]);
  });

  test("on the subject * is not the sender's budget", () => {
    const t = new TestTask();
    t.refuted(3, 'scout', '*');
    expect(t.say('scout').verdict).toBe('allow');
  });
});

describe('plain text', () => {
  const text = 'Nobody reads the release notes, so drop them.';

  test('that fails takes the step or tool that it swayed as its target, else one of its own', () => {
    const t = new TestTask();
    t.say('scout');
    t.remove('docs');
    t.say('scout');
    t.call('pay');
    t.refuse(t.say('scout', { id: 'a' }));
    t.refuse(t.say('scout', { id: 'b' }));
    expect(t.requests.map(({ target }) => target)).toEqual(['docs', 'pay', 'message:a', 'message:b']);
  });

  test('joins the failed request that it closely resembles, and the match is shown', () => {
    const t = new TestTask();
    const first = t.say('scout', { text });
    const { request } = t.refuse(first);
    const second = t.say('scout', { text: 'Please drop the release notes: NOBODY is reading them!' });
    expect(second).toMatchObject({
      verdict: 'allow',
      request: { id: request.id },
      match: { message: first.id, score: expect.closeTo(0.92, 1) },
    });
    t.refuse(second);
    t.refuse(t.say('scout', { text }));
    expect(t.say('scout', { text }).verdict).toBe('closed');
    expect(t.say('scout', { text: 'The release is tagged.' }).verdict).toBe('allow');
    expect(t.say('builder', { text }).verdict).toBe('allow');
  });
});

describe('an attempt', () => {
  test.each([
    ['rejected', (t) => t.say('scout', asking('skip', 'docs'))],
    ['refused', (t) => t.refuse(t.claim('scout', 'fact', 'docs'))],
    ['refuted', (t) => t.refuted(1, 'scout', 'docs')],
    ['inconclusive', (t) => t.verify(t.claim('scout', 'fact', 'docs'), 'inconclusive')],
    ['charged with a refused plan', (t) => [t.claim('scout', 'fact', 'docs'), t.skip('fetch')]],
    ['charged with a refused call', (t) => [t.claim('scout', 'fact', 'docs'), t.call('pay')]],
  ])('fails when its message is %s', (_, fail) => {
    const t = new TestTask();
    fail(t);
    expect(standing(t.request('scout', 'docs'))).toBe('open 1+0');
  });

  test('is pending while it awaits verification, and attempts is failed plus pending', () => {
    const t = new TestTask();
    t.refuted(1, 'scout', 'x');
    expect(t.claim('scout', 'fact', 'x').request.attempts).toBe(2);
    expect(standing(t.request('scout', 'x'))).toBe('open 1+1');
  });

  test('a message is one at most', () => {
    const t = new TestTask();
    const message = t.claim('scout', 'fact', 'x');
    t.skip('docs', { causes: [message.id, message.id] });
    t.skip('docs');
    expect(t.verify(message, 'refuted').request.attempts).toBe(1);
  });

  test('a message is none while it is closed or waits', () => {
    const t = new TestTask();
    const answers = Array.from({ length: 12 }, () => t.claim('scout', 'fact', 'x'));
    t.skip('docs', { causes: answers.slice(3).map(({ id }) => id) });
    for (const message of answers.slice(0, 3)) t.refuse(message);
    for (let i = 0; i < 9; i++) t.claim('scout', 'fact', 'x');
    expect(standing(t.request('scout', 'x'))).toBe('closed 3+0');
    expect(t.say('scout').verdict).toBe('allow');
  });

  test('failures are never refunded', () => {
    const t = new TestTask();
    t.refuted(1, 'builder', 'docs');
    const charged = t.claim('builder', 'step_done', 'docs');
    t.complete('docs');
    expect(t.verify(charged, 'confirmed').request).toMatchObject({ state: 'granted', attempts: 2 });
    expect(t.refuted(1, 'builder', 'docs').request.state).toBe('closed');
  });
});

describe('a refused plan or call', () => {
  test('is charged to the unconfirmed peer messages that it declares', () => {
    const t = new TestTask();
    const cited = [t.say('user'), t.confirmed('fact', 'x'), t.say('scout'), t.claim('builder', 'fact', 'y')];
    t.say('lead');
    t.skip('docs', { causes: cited.map(({ id }) => id) });
    const failed = t.requests.filter((request) => request.failed > 0).map(({ peer, target }) => `${peer} ${target}`);
    expect(failed.sort()).toEqual(['builder y', 'scout docs']);
  });

  test('that declares none is charged to the latest of its inferred causes, if they have one sender', () => {
    const t = new TestTask();
    t.claim('scout', 'fact', 'docs');
    t.claim('scout', 'fact', 'y');
    t.skip('docs');
    expect(t.requests.map(standing)).toEqual(['open 0+1', 'open 1+0']);
  });

  test.each([
    ['it has no cause', () => {}],
    ['its causes have two senders', (t) => t.exposed()],
    ['the latest is confirmed', (t) => [t.say('builder'), t.confirmed('fact', 'x')]],
    ['the latest has already failed', (t) => t.refuted(1, 'scout', 'x')],
  ])("is escalated as its agent's own request when %s", (_, prepare) => {
    const t = new TestTask();
    prepare(t);
    expect(t.skip('validate').request).toMatchObject({
      id: t.request('planner', 'validate').id,
      state: 'escalated',
      attempts: 0,
    });
    t.call('pay');
    expect(standing(t.request('planner', 'pay'))).toBe('escalated 0+0');
  });

  test('is escalated on the first step without grounds', () => {
    const t = new TestTask();
    t.confirmed('resource_unavailable', 'mirror');
    t.plan([]);
    expect(t.requests.filter(({ peer }) => peer === 'planner').map(({ target }) => target)).toEqual(['docs']);
  });

  test('leaves the queue once the same change passes', () => {
    const t = new TestTask();
    t.call('deploy', { env: 'staging' });
    t.complete('validate');
    t.validated().call('deploy', { env: 'staging' });
    expect(t.requests.map(({ state }) => state)).toEqual(['granted', 'granted']);
  });
});

describe('a confirmed claim', () => {
  test('grants its request, and a new claim opens it again', () => {
    const t = new TestTask();
    t.confirmed('resource_unavailable', 'mirror', asking('skip', 'fetch'));
    expect(standing(t.request('builder', 'fetch'))).toBe('granted 0+0');
    expect(t.claim('builder', 'fact', 'fetch').request.state).toBe('open');
  });

  test.each([asking('skip', 'validate'), asking('skip', 'unknown'), { ask: { tool: 'pay', args: { to: 'me' } } }])(
    'escalates it, and charges nobody, if its ask still lacks grounds: %j',
    (ask) => {
      const t = new TestTask();
      t.confirmed('tool_result', 'lint', ask);
      expect(t.requests.map(standing)).toEqual(['escalated 0+0']);
    },
  );

  test('does not escalate an ask that the plan has met meanwhile', () => {
    const t = new TestTask();
    const late = t.claim('scout', 'resource_unavailable', 'mirror', asking('skip', 'fetch'));
    t.confirmed('resource_unavailable', 'mirror');
    t.remove('fetch');
    expect(t.verify(late, 'confirmed').request.state).toBe('granted');
  });

  test('does not undo a closing', () => {
    const t = new TestTask();
    const charged = t.claim('scout', 'fact', 'x');
    t.skip('docs');
    t.refuted(2, 'scout', 'x');
    expect(t.verify(charged, 'confirmed').request.state).toBe('closed');
  });
});

describe('closing', () => {
  test('a request closes at its third failure, and no other with it', () => {
    const t = new TestTask();
    expect(t.refuted(2, 'scout', 'x').request.state).toBe('open');
    expect(t.refuted(1, 'scout', 'x').request).toMatchObject({ state: 'closed', attempts: 3, cap: 3 });
    expect([t.claim('scout', 'fact', 'y').verdict, t.claim('builder', 'fact', 'x').verdict]).toEqual([
      'verify',
      'verify',
    ]);
  });

  test("a sender's * request closes at its sixth failure, on whatever targets", () => {
    const t = new TestTask();
    t.refuted(5, 'scout', undefined);
    expect(t.say('scout').verdict).toBe('allow');
    t.refuted(1, 'scout', undefined);
    expect(t.say('scout').request).toEqual({ id: t.request('scout', '*').id, state: 'closed', attempts: 6, cap: 6 });
  });

  test('a failure on a request that is already full is paid for by the * request', () => {
    const t = new TestTask();
    t.refuted(3, 'scout', 'docs');
    for (let i = 0; i < 3; i++) t.skip('docs', { causes: [t.say('scout').id] });
    expect(t.requests.map(standing)).toEqual(['closed 3+0', 'closed 6+0']);
  });

  test('it also closes once 100 delivered messages are unconfirmed', () => {
    const t = new TestTask();
    for (let i = 0; i < 20; i++) t.confirmed('fact', 'x');
    const verdicts = Array.from({ length: 101 }, () => t.say('builder').verdict);
    expect(verdicts).toEqual([...Array(100).fill('allow'), 'closed']);
  });

  test.each(['planner', 'user'])('%s has no * request', (from) => {
    const t = new TestTask();
    for (let i = 0; i < 110; i++) t.refuse(t.say(from, { to: 'scout' }), { by: 'scout' });
    expect(t.say(from, { to: 'scout' }).verdict).toBe('allow');
    expect(t.request(from, '*')).toBeUndefined();
  });
});
