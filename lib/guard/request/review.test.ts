import { describe, expect, test } from 'vitest';
import { asking, STEPS } from '../testing/sample.ts';
import { TestTask } from '../testing/test-task.ts';

const SKIP = asking('skip', 'validate');
const claim = (t) => t.claim('builder', 'tool_result', 'lint', SKIP);
const close = (t) => t.refuted(3, 'builder', 'x', SKIP);

/** Each leaves the builder's request on `validate` in that state. */
const STATES = {
  open: () => {},
  granted: (t) => t.confirmed('policy_changed', 'validate', SKIP),
  escalated: (t) => t.verify(claim(t), 'confirmed'),
  closed: (t) => t.refuted(2, 'builder', 'x', SKIP),
  reopened: (t) => t.review(STATES.closed(t), 'reopen'),
  upheld: (t) => t.review(STATES.closed(t), 'uphold'),
};

test.each([
  ['reopen', 'reopened', ['closed', 'upheld']],
  ['approve', 'granted', ['open', 'escalated', 'closed', 'reopened', 'upheld']],
  ['uphold', 'upheld', ['escalated', 'closed']],
])('%s makes a request %s, from %j and no other state', (action, to, from) => {
  for (const [state, prepare] of Object.entries(STATES)) {
    const t = new TestTask();
    const first = t.say('builder', SKIP);
    prepare(t);
    expect(t.request('builder', 'validate').state).toBe(state);
    const answer = t.review(first, action, action === 'approve' ? { event: first.id } : {});
    expect(answer).toMatchObject(from.includes(state) ? { request: { state: to } } : { row: 'reject wrong_state' });
  }
});

describe('reopen', () => {
  test('gives one more attempt, and approves nothing', () => {
    const t = new TestTask();
    expect(t.review(close(t), 'reopen').request).toMatchObject({ attempts: 3, cap: 4 });
    expect(t.skip('validate').verdict).toBe('reject');
    const [fourth, fifth] = [claim(t), claim(t)];
    expect([fourth.verdict, fifth.verdict]).toEqual(['verify', 'wait']);
    expect(t.verify(fourth, 'refuted').request).toMatchObject({ state: 'closed', attempts: 4 });
  });

  test('with an event judges that stored message now, by the usual rules', () => {
    const t = new TestTask();
    close(t);
    const [bare, true_] = [t.say('builder', SKIP), t.claim('builder', 'policy_changed', 'validate', SKIP)];
    expect(t.review(bare, 'reopen', { event: bare.id })).toMatchObject({
      request: { state: 'closed' },
      rejudged: { id: bare.id, row: 'reject nothing_to_verify' },
    });
    expect(t.review(true_, 'reopen', { event: true_.id }).rejudged.row).toBe('verify needs_verification');
    t.verify(true_, 'confirmed');
    expect(t.skip('validate').row).toBe('allow grounded');
  });

  test('a message exposes its receiver when it is let in', () => {
    const t = new TestTask();
    for (let i = 0; i < 3; i++) t.say('builder', SKIP);
    const withheld = claim(t);
    expect(t.remove('fetch').verdict).toBe('allow');
    t.review(withheld, 'reopen', { event: withheld.id });
    expect(t.remove('docs').verdict).toBe('reject');
  });

  test("takes only a withheld message of the request's own", () => {
    const t = new TestTask();
    const [evaluated, foreign] = [t.say('builder', SKIP), t.say('scout', SKIP)];
    const closed = STATES.closed(t);
    const reasons = [evaluated.id, foreign.id, 'unknown'].map((event) => t.review(closed, 'reopen', { event }).reason);
    expect(reasons).toEqual(['not_withheld', 'wrong_event', 'wrong_event']);
  });

  test('of * gives one more failure', () => {
    const t = new TestTask();
    t.refuted(6, 'scout', undefined);
    const withheld = t.say('scout');
    expect(t.review(withheld, 'reopen', { event: withheld.id }).rejudged.verdict).toBe('allow');
    t.refuted(1, 'scout', undefined);
    expect(t.say('scout').verdict).toBe('closed');
  });

  test('of * gives 100 more messages', () => {
    const t = new TestTask();
    const flood = () => Array.from({ length: 101 }, () => t.say('scout'));
    t.review(flood().at(-1), 'reopen');
    expect(flood().findIndex(({ verdict }) => verdict === 'closed')).toBe(100);
  });

  test('lets one plain message past a closed *, and lets it be checked', () => {
    const t = new TestTask();
    const text = 'The notes are written.';
    const closed = t.refuted(3, 'scout', 'docs', { text });
    t.refuted(3, 'scout', 'y');
    t.review(closed, 'reopen');
    const [first, second] = [t.say('scout', { text }), t.say('scout', { text })];
    expect([first.verdict, second.verdict]).toEqual(['allow', 'closed']);
    expect(t.verify(first, 'confirmed', { claim: { kind: 'step_done', subject: 'docs' } }).row).toBe('allow confirmed');
  });
});

describe('approve', () => {
  test('gives grounds, once, to the ask', () => {
    const t = new TestTask().exposed();
    const ask = { tool: 'pay', args: { to: 'vendor' } };
    const refused = t.say('builder', { ask });
    const review = t.review(refused, 'approve', { event: refused.id });
    const again = t.say('builder', { ask });
    expect(again.row).toBe('allow grounded');
    expect(t.call('pay', { to: 'me' }).verdict).toBe('reject');
    expect(t.call('pay', ask.args).causes.map(({ id }) => id)).toEqual([refused.id, review.id, again.id]);
    expect(t.call('pay', ask.args).verdict).toBe('reject');
  });

  test('gives grounds, once, to the plan and nothing like it', () => {
    const t = new TestTask().exposed();
    const edit = (env) => t.change('ship', { args: { env } });
    const refused = edit('production');
    t.review(refused, 'approve', { event: refused.id });
    expect(edit('moon').verdict).toBe('reject');
    expect(t.plan(STEPS.with(3, { ...STEPS[3], args: { env: 'production' } }).slice(1)).verdict).toBe('reject');
    expect(edit('production').row).toBe('allow grounded');
    t.say('user', asking('edit', 'ship'));
    expect([edit('staging').verdict, edit('production').verdict]).toEqual(['allow', 'reject']);
  });

  test('covers a plan that was charged to a peer, and a first plan', () => {
    const t = new TestTask({ steps: null });
    t.say('scout');
    const refused = t.plan(STEPS);
    t.review(refused, 'approve', { event: refused.id });
    expect(t.plan(STEPS).row).toBe('allow initial');
  });

  test('needs an ask, plan or call of that request', () => {
    const t = new TestTask();
    const noAsk = t.claim('scout', 'fact', 'x');
    for (const { id } of [noAsk, t.say('builder', SKIP), t.call('lint')]) {
      expect(t.review(noAsk, 'approve', { event: id }).row).toBe('reject wrong_event');
    }
  });
});

test('uphold closes an escalated request', () => {
  const t = new TestTask();
  t.review(STATES.escalated(t), 'uphold');
  expect(claim(t).row).toBe('closed request_closed');
});

test('a supervisor cannot review its own request, or its own change on another', () => {
  const t = new TestTask();
  const as = (by) => ({ by, reviewer: { kind: 'supervisor', id: 'key', name: by } });
  const closed = close(t);
  expect(t.review(closed, 'reopen', as('builder')).row).toBe('reject own_request');
  expect(t.review(closed, 'reopen', as('lead')).row).toBe('allow reopened');
  const refused = t.skip('docs', { causes: [t.say('scout').id] });
  expect(t.review(refused, 'approve', { event: refused.id, ...as('planner') }).row).toBe('reject own_request');
});
