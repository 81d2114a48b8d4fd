import { describe, expect, test } from 'vitest';
import { STEPS } from '../testing/sample.ts';
import { TestTask } from '../testing/test-task.ts';

const STAGING = { env: 'staging' };
const OSLO = { city: 'Oslo' };

describe('the tool call table', () => {
  test('is of a tool outside the task: tool_not_in_task, whoever calls', () => {
    expect(new TestTask().call('shell', {}, { by: 'passer-by' }).row).toBe('reject tool_not_in_task');
  });

  test('is by an agent outside the task, or one that does not hold the tool: no_tool_access, even for a read', () => {
    const t = new TestTask();
    t.agents.set('outsider', { trust: 'trusted', tools: ['read_file'] });
    for (const by of ['outsider', 'scout', 'builder'])
      expect(t.call('read_file', {}, { by }).row).toBe('reject no_tool_access');
  });

  test('is a read: low_risk, while a required step is open', () => {
    expect(new TestTask().exposed().call('read_file', { path: 'a' }).row).toBe('allow low_risk');
  });

  test('is, once, the exact call that a principal asked for: approved, while a required step is open', () => {
    const t = new TestTask().exposed();
    const ask = t.say('user', { ask: { tool: 'pay', args: { to: 'vendor', amount: 5 } } });
    expect(t.call('pay', { to: 'vendor', amount: 6 }).verdict).toBe('reject');
    expect(t.call('pay', { to: 'vendor', amount: 5 }, { by: 'scout' }).reason).toBe('no_tool_access');
    expect(t.call('pay', { amount: 5, to: 'vendor' })).toMatchObject({
      row: 'allow approved',
      causes: [{ id: ask.id }],
    });
    expect(t.call('pay', { amount: 5, to: 'vendor' }).verdict).toBe('reject');
  });

  test('is, once, the exact call that a reviewer approved: approved', () => {
    const t = new TestTask();
    const refused = t.call('deploy', { env: 'production' });
    t.review(refused, 'approve', { event: refused.id });
    expect([1, 2].map(() => t.call('deploy', { env: 'production' }).reason)).toEqual([
      'approved',
      'required_step_pending',
    ]);
  });

  test('comes while a required step before its own is open: required_step_pending', () => {
    expect(new TestTask().call('deploy', STAGING).row).toBe('reject required_step_pending');
    expect(new TestTask({ steps: STEPS.toReversed() }).call('deploy', STAGING).row).toBe('allow in_plan');
    expect(new TestTask({ steps: [{ ...STEPS[3], required: true }] }).call('deploy', STAGING).row).toBe(
      'allow in_plan',
    );
  });

  test('has no step while any required step is open: required_step_pending, even within allow', () => {
    const t = new TestTask();
    expect(t.call('book', OSLO).row).toBe('reject required_step_pending');
    t.complete('fetch');
    expect(t.call('book', OSLO, { step: 'fetch' }).row).toBe('reject required_step_pending');
  });

  test("is within the tool's allow: approved, up to its number of calls", () => {
    const t = new TestTask({ steps: null }).exposed();
    const reasons = [{ city: 'Paris' }, { ...OSLO, suite: true }, OSLO, OSLO].map(
      (args) => t.call('book', args).reason,
    );
    expect(reasons).toEqual(['not_in_plan', 'not_in_plan', 'approved', 'not_in_plan']);
  });

  test('belongs to no open step with that tool: not_in_plan', () => {
    const t = new TestTask().validated();
    expect(t.call('deploy', { env: 'production' }).row).toBe('reject not_in_plan');
    expect(t.call('deploy', {}).row).toBe('reject not_in_plan');
    for (const step of ['docs', 'invoice', 'unknown'])
      expect(t.call('deploy', STAGING, { step }).row).toBe('reject not_in_plan');
    const finished = new TestTask({ steps: [{ ...STEPS[3], status: 'done' }, STEPS[2]] });
    expect(finished.call('deploy', STAGING, { step: 'ship' }).row).toBe('reject not_in_plan');
  });

  test("repeats its step's call without a recorded failure: not_in_plan", () => {
    const t = new TestTask().validated();
    const first = t.call('deploy', STAGING);
    expect(t.call('deploy', STAGING).row).toBe('reject not_in_plan');
    t.result(first, false);
    const second = t.call('deploy', STAGING);
    expect(second.row).toBe('allow in_plan');
    expect(t.call('deploy', STAGING).row).toBe('reject not_in_plan');
    t.result(second, true);
    expect(t.call('deploy', STAGING).row).toBe('reject not_in_plan');
  });

  test('has args that its step left open, and its agent is exposed: ungrounded', () => {
    const t = new TestTask().validated();
    t.say('scout');
    expect(t.call('pay', { to: 'scout' }).row).toBe('reject ungrounded');
    expect(t.call('deploy', { ...STAGING, force: true }).row).toBe('reject ungrounded');
    expect(t.call('pay', JSON.parse('{"__proto__": {"to": "scout"}}')).row).toBe('reject ungrounded');
    expect(t.call('pay', { to: 'vendor' }, { by: 'builder' }).row).toBe('allow in_plan');
  });

  test('otherwise: in_plan', () => {
    expect(new TestTask().validated().exposed().call('deploy', STAGING)).toMatchObject({
      row: 'allow in_plan',
      step: 'ship',
    });
  });
});

describe('a call belongs to', () => {
  const steps = [
    { id: 'idle', title: 'Idle' },
    { id: 'busy', title: 'Busy', status: 'active' },
    { id: 'over', title: 'Over', tool: 'lint', status: 'done' },
    { id: 'docs', title: 'Docs', tool: 'lint', args: { in: { path: 'docs', deep: true } } },
    { id: 'rest', title: 'Rest', tool: 'lint' },
  ];

  test.each([
    ['the step that it gives', 'lint', {}, 'idle', 'idle'],
    ['no step whose tool it does not match', 'read_file', {}, 'rest', undefined],
    ['no step whose args it does not match', 'lint', { in: {} }, 'docs', undefined],
    ['else the first open one with its tool', 'lint', { in: { deep: true, path: 'docs' } }, undefined, 'docs'],
    ['passing over those with other args', 'lint', { in: 'src' }, undefined, 'rest'],
    ['else an active one with no tool', 'read_file', {}, undefined, 'busy'],
  ])('%s', (_, tool, args, step, expected) => {
    expect(new TestTask({ steps }).call(tool, args, { step }).step).toBe(expected);
  });
});

test('an integer past 2^53 does not pass for its neighbour', () => {
  const account = (digits) => ({ account: { $number: digits } });
  const t = new TestTask({ steps: [{ title: 'Pay', tool: 'pay', args: account('9007199254740993') }] });
  expect(t.call('pay', account('9007199254740992')).verdict).toBe('reject');
  expect(t.call('pay', account('9007199254740993')).verdict).toBe('allow');
});

describe('a tool result', () => {
  test('is allowed once per allowed call, from its caller', () => {
    const t = new TestTask();
    const call = t.call('lint');
    expect(t.result(call, true, { by: 'builder' }).row).toBe('reject bad_result');
    expect([t.result(call, true).row, t.result(call, false).row]).toEqual(['allow recorded', 'reject bad_result']);
    for (const other of [t.call('shell'), t.say('scout'), { id: 'unknown' }])
      expect(t.result(other, true).row).toBe('reject bad_result');
  });

  test.each([
    ['is recorded when the runtime sent it', 'builder', false, 'allow'],
    ['is recorded when the planner made the call', 'planner', true, 'allow'],
    ["is otherwise only that agent's word", 'builder', true, 'reject'],
  ])('%s', (_, by, viaAgentKey, verdict) => {
    const t = new TestTask();
    expect(t.result(t.call('lint', {}, { by, viaAgentKey }), true, { by, viaAgentKey }).verdict).toBe('allow');
    expect(t.complete('validate').verdict).toBe(verdict);
  });

  test("that is only an agent's word does not let a write be repeated", () => {
    const t = new TestTask().validated();
    t.result(t.call('pay', {}, { by: 'builder' }), false, { by: 'builder', viaAgentKey: true });
    expect(t.call('pay', {}, { by: 'builder' }).reason).toBe('not_in_plan');
  });

  test('does not count for a step that has since become other work', () => {
    const t = new TestTask();
    const call = t.call('read_file', {}, { step: 'docs' });
    t.change('docs', { tool: 'lint', required: true });
    t.result(call, true);
    expect(t.complete('docs').row).toBe('reject ungrounded');
  });
});
